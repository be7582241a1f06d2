"""A module as its top-level statements, each compiled apart, so that a fault in one spares the others."""

import __future__

import ast
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from autograder.data.stubs import mark_leftover

MAX_STATEMENT_CHARS = 500_000
UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Statement(NamedTuple):
    line: int
    code: CodeType | None  # None if it does not compile
    names: tuple[str, ...]  # what it defines or imports
    fault: str = ""
    acts: bool = False  # it calls or loops, where others only define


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
    statements = []
    for node in _single_imports(tree.body):
        mark_leftover(node)
        # Annotations are never evaluated, so one that names a missing package does no harm.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
        statements.append(Statement(node.lineno, code, _names(node), acts=_acts(node)))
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
        return tuple(target.id for target in node.targets if isinstance(target, ast.Name))
    return (node.name,) if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else ()


def _acts(node: ast.stmt) -> bool:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return False
    return any(isinstance(part, (ast.Call, ast.For, ast.While, ast.comprehension)) for part in ast.walk(node))
