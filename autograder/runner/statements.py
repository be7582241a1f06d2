"""A module as its top-level statements, each compiled apart, so that a fault in one spares the others."""

import __future__

import ast
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from autograder.data.stubs import mark_leftover
from autograder.runner.unset_memory import MAY_LEAVE_UNSET, wrap_calls

MAX_STATEMENT_CHARS = 500_000
UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Statement(NamedTuple):
    line: int
    code: CodeType | None  # None if it does not compile
    names: tuple[str, ...]  # what it defines or imports
    fault: str = ""
    acts: bool = False  # it calls or loops, where others only define
    span: tuple[int, int] | None = None  # the first and last line of a function, a class or a constant
    prose: tuple[int, int] = (0, 0)  # the range of lines of its docstring


class Program(NamedTuple):
    filename: str
    lines: list[str]
    statements: list[Statement]


def compile_lines(filename: str, start: int, lines: list[str]) -> list[Statement]:
    """These lines, which have `start` others above them."""
    try:
        tree = ast.parse("\n" * start + "\n".join(lines) + "\n")
    except IndentationError:  # a body typed with tabs, under a docstring that is indented with spaces
        tree = ast.parse("\n" * start + "\n".join(line.expandtabs(4) for line in lines) + "\n")
    if any(map(MAY_LEAVE_UNSET.search, lines)):
        wrap_calls(tree)
    statements = []
    for node in _single_imports(tree.body):
        mark_leftover(node)
        # Annotations are never evaluated, so one that names a missing package does no harm.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
        statements.append(Statement(node.lineno, code, _names(node), "", _acts(node), _span(node), _prose(node)))
    return statements


def _single_imports(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (ast.copy_location(ast.ImportFrom(node.module, [a], node.level), node) for a in node.names)
        else:
            yield node


def _names(node: ast.stmt) -> tuple[str, ...]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return tuple(alias.asname or alias.name.partition(".")[0] for alias in node.names)
    if isinstance(node, ast.Assign):
        targets = (part for target in node.targets for part in getattr(target, "elts", [target]))
        return tuple(target.id for target in targets if isinstance(target, ast.Name))
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.value:
        return (node.target.id,)
    if isinstance(node, ast.Try) or (isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test)):
        return tuple(each.name for each in node.body if isinstance(each, (ast.FunctionDef, ast.ClassDef)))
    return (node.name,) if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else ()


def _span(node: ast.stmt) -> tuple[int, int] | None:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return None
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]), node.end_lineno or node.lineno


def _prose(node: ast.stmt) -> tuple[int, int]:
    match node:
        case ast.FunctionDef(body=[first, *_]) | ast.ClassDef(body=[first, *_]) if first.lineno > node.lineno:
            if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant):
                return first.lineno, (first.end_lineno or 0) + 1
    return 0, 0


def _acts(node: ast.stmt) -> bool:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return False
    return any(isinstance(part, (ast.Call, ast.For, ast.While, ast.comprehension)) for part in ast.walk(node))
