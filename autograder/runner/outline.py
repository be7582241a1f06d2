"""Lists the definitions of compiled modules, and applies edits to them. It runs none of their code."""

import ast
import inspect
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType

from autograder.data.course import ADAPTERS, GIVEN
from autograder.data.edits import Definition, Splice
from autograder.runner.operations import operations
from autograder.runner.statements import UNCOMPILABLE, Program, Statement, compile_lines

MAX_DEFINITIONS = 500
MAX_LINES = 400  # of one definition
MAX_SOURCES = 2000  # likewise
MAX_WIDTH = 200


def outline(programs: Mapping[str, Program]) -> list[Definition]:
    found: list[Definition] = []
    for module, program in programs.items():
        for each in program.statements if module not in (GIVEN, ADAPTERS) else ():
            if each.names and (each.span or not each.code):
                found.append(_definition(module, program, each))
            elif each.names:  # an import hides what was defined above it
                found = [other for other in found if (other.module, other.names) != (module, each.names)]
    return found[-MAX_DEFINITIONS:]


def _definition(module: str, program: Program, statement: Statement) -> Definition:
    first, last = statement.span or _around(program, statement.line)
    numbers = (number for number in range(first, last + 1)[:MAX_LINES] if number not in range(*statement.prose))
    shown = tuple((number, text[:MAX_WIDTH]) for number in numbers for text in program.lines[number - 1 : number])
    if not statement.code:
        return Definition(module, first, last, statement.names, (), shown, broken_at=statement.line)
    found = Definition(module, first, last, statement.names, tuple(dict.fromkeys(_names_used(statement.code))), shown)
    try:
        tree = ast.parse("\n" * (first - 1) + "\n".join(program.lines[first - 1 : last][:MAX_LINES]))
        is_constant = not any(isinstance(node, (ast.FunctionDef, ast.ClassDef)) for node in ast.walk(tree))
        return found._replace(operations=operations(tree), is_constant=is_constant, sources=_sources(tree))
    except UNCOMPILABLE:
        return found


def _sources(tree: ast.AST) -> tuple[tuple[int, int], ...]:
    reading, writing = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(name, ast.Store())
                | ast.Subscript(ast.Name(name), _, ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))  # such as `items.append(item)`
            ):
                writing[name].add(node.lineno)
            case ast.Name(name):
                reading[name].add(node.lineno)
    pairs = {pair for name, lines in reading.items() for pair in itertools.product(lines, writing[name])}
    return tuple(sorted((line, source) for line, source in pairs if line != source))[:MAX_SOURCES]


def _around(program: Program, line: int) -> tuple[int, int]:
    return max(line - 2, 1), min(line + 2, len(program.lines))


def _names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names_used(inner)


def spliced(programs: Mapping[str, Program], splices: Iterable[Splice]) -> dict[tuple[str, int, int], str]:
    """The new text of each definition that is edited, by its module, first line and last line."""
    texts: dict[tuple[str, int, int], str] = {}
    for module, first, last, start, end, new in splices:
        if module in programs:
            text = texts.get((module, first, last)) or "\n".join(programs[module].lines[first - 1 : last])
            texts[module, first, last] = text[:start] + new + text[end:]
    return texts


def with_splices(programs: Mapping[str, Program], splices: Iterable[Splice]) -> dict[str, Program]:
    """For edits that keep the number of lines."""
    edited = dict(programs)
    for (module, first, last), text in spliced(programs, splices).items():
        filename, lines, statements = edited[module]
        edited[module] = Program(
            filename,
            [*lines[: first - 1], *text.split("\n"), *lines[last:]],
            [
                *(each for each in statements if each.line < first),
                *compile_lines(filename, first - 1, text.split("\n")),
                *(each for each in statements if each.line > last),
            ],
        )
    return edited
