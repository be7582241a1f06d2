"""Compiles a module one top-level statement at a time, so that a fault in one statement spares the others."""

import __future__

import ast
import bisect
import re
import warnings
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from types import CodeType
from typing import NamedTuple

from autograder.data.stubs import mark_leftover

MAX_BLOCKS_IN_A_STATEMENT = 200

_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r" {0,3}(?:def|class)\s+(\w+)")
_GOES_ON = re.compile("triple-quoted|never closed|unexpected EOF")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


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


def compile_files(files: Mapping[str, bytes]) -> dict[str, Program]:
    return {name: compile_module(f"exercises/{name}.py", data) for name, data in files.items()}


def compile_module(filename: str, data: bytes) -> Program:
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):  # a stray byte in a comment should cost nothing
        text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    program = Program(filename, text.split("\n"), [])
    if "\0" in text:
        program.statements.append(Statement(1, None, ("*",), "it is not UTF-8 text; save it as UTF-8"))
        return program
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            program.statements.extend(_compile(program, 0, len(program.lines)))
        except _UNREADABLE:
            program.statements.extend(_salvage(program))
    return program


def _compile(program: Program, start: int, end: int) -> list[Statement]:
    lines = program.lines[start:end]
    try:
        tree = ast.parse("\n" * start + "\n".join(lines) + "\n")
    except IndentationError:  # a body typed with tabs, under a docstring that is indented with spaces
        tree = ast.parse("\n" * start + "\n".join(line.expandtabs(4) for line in lines) + "\n")
    statements = []
    for node in _single_imports(tree.body):
        mark_leftover(node)
        # Annotations are never evaluated, so one that names a missing package does no harm.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([node], []), program.filename, "exec", flags, dont_inherit=True)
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
        return tuple(alias.asname or alias.name.partition(".")[0] for alias in node.names if alias.name != "*")
    if isinstance(node, ast.Assign):
        return tuple(target.id for target in node.targets if isinstance(target, ast.Name))
    return (node.name,) if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else ()


def _acts(node: ast.stmt) -> bool:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return False
    return any(isinstance(part, (ast.Call, ast.For, ast.While, ast.comprehension)) for part in ast.walk(node))


def _salvage(program: Program) -> Iterator[Statement]:
    """Compile a faulty module in blocks, each of which starts at an unindented line."""
    lines = program.lines
    ends = [index for index, line in enumerate(lines) if _STARTS_BLOCK.match(line)] + [len(lines)]
    start, in_a_string = 0, False
    defined: set[str] = set()
    while start < len(lines):
        first = bisect.bisect_right(ends, start)
        statements, start = _next_block(program, start, ends[first : first + MAX_BLOCKS_IN_A_STATEMENT])
        for statement in statements:
            # Neither a broken draft nor one in a string that was never closed replaces a function above it.
            if not defined.intersection(statement.names) or not (statement.fault or in_a_string):
                defined.update(statement.names)
                yield statement
            elif statement.fault:
                yield statement._replace(names=())
            in_a_string |= "triple-quoted" in statement.fault and not statement.names


def _next_block(program: Program, start: int, ends: list[int]) -> tuple[list[Statement], int]:
    lines = program.lines
    faults: list[tuple[int, str, int]] = []
    for end in ends:
        try:
            return _compile(program, start, end), end
        except _UNREADABLE as error:
            reported = min(getattr(error, "lineno", None) or 0, end)
            line = next((line for line in range(reported, start, -1) if lines[line - 1].strip()), start + 1)
            reason = getattr(error, "msg", "it is nested too deeply")
            if isinstance(error, IndentationError) and line > start + 1 and _is_misplaced(lines[start:line]):
                return _next_block(program, start, [line - 1])
            if lines[start].startswith("@") and not any(map(_DEFINITION.match, lines[start:end])) and end != ends[-1]:
                continue
            faults.append((line, reason, end))
            if not _GOES_ON.search(reason):
                break
    line, fault, end = faults[0]
    defined = next(filter(None, map(_DEFINITION.match, lines[start:end])), None)
    return [Statement(line, None, (defined[1],) if defined else (), fault)], end


def _is_misplaced(lines: list[str]) -> bool:
    """Whether the last line starts a new function that was indented by a slip, so the lines above it are whole."""
    return lines[-1].lstrip().startswith("def ") and not lines[0].startswith("class ")
