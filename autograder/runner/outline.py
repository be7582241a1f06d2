"""Lists the definitions of compiled modules, and applies edits to them. It runs none of their code."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType

from autograder.data.course import ADAPTERS, GIVEN
from autograder.data.edits import Definition, Splice
from autograder.runner.statements import Program, compile_lines

MAX_DEFINITIONS = 500
MAX_LINES = 400  # of one definition
MAX_WIDTH = 200


def outline(programs: Mapping[str, Program]) -> list[Definition]:
    found = []
    for module, program in programs.items():
        for each in program.statements if module not in (GIVEN, ADAPTERS) else ():
            if each.names and (each.span or not each.code):
                first, last = each.span or _around(program, each.line)
                numbers = (number for number in range(first, last + 1)[:MAX_LINES] if number not in range(*each.prose))
                shown = tuple((n, text[:MAX_WIDTH]) for n in numbers for text in program.lines[n - 1 : n])
                uses = tuple(dict.fromkeys(_names_used(each.code))) if each.code else ()
                found.append(Definition(module, first, last, each.names, uses, shown, 0 if each.code else each.line))
    return found[-MAX_DEFINITIONS:]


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
