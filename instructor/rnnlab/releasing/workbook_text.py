"""Reads a unit's workbook into passages, each with what it needs."""

import ast
import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from autograder.errors import Unusable
from autograder.proof import Course
from rnnlab.files import read_text
from rnnlab.statements import bound_names

QUESTION = re.compile(r"#+ Question\b *\d*")
_NAME = "exercises/workbooks/{}.md"
_CHECK = re.compile(r"""check\(["'](\w+)["']\)""")
_NEEDS = re.compile(r"%%needs\b(.*)")
_MARKER = re.compile(r"(?m)^<!-- *needs\b(.*?)-->[ \t]*\n?")
_MINUTES = re.compile(r"(?m)^<!-- *minutes (\d{1,4}) *-->[ \t]*\n*")
_HEADING = re.compile(r"#+ .*\n*")


class Purpose(Enum):
    HEADING = auto()
    TEXT = auto()
    QUESTION = auto()
    CHECK = auto()
    NEEDS = auto()  # code that calls the student's
    CODE = auto()


@dataclass(eq=False)
class Passage:
    purpose: Purpose
    source: str
    place: str
    cell: int  # the passages of a text cell share it
    section: int
    needs: list[str] | None = None  # the words of its check, its `%%needs` or its marker
    number: int = 0  # a question's, which it keeps whatever else is left out
    takes_from: list["Passage"] = field(default_factory=list)  # the cells whose variables it uses

    @property
    def is_code(self) -> bool:
        return self.purpose in (Purpose.CHECK, Purpose.NEEDS, Purpose.CODE)


def read_workbook(course: Course, unit: str) -> list[Passage]:
    return _parsed(_text(course, unit), _NAME.format(unit))


@functools.cache  # a release asks for each workbook several times
def _parsed(text: str, name: str) -> list[Passage]:
    try:
        passages = list(_passages(text, name))
    except Exception as error:  # jupytext passes on whatever its parsers raise
        raise Unusable(f"The workbook {name} cannot be read: {error}") from error
    _link_variables(passages)
    return passages


def minutes_of(course: Course, unit: str) -> int | None:
    """How long the whole unit takes, if its workbook says."""
    return int(found[1]) if (found := _MINUTES.search(_text(course, unit))) else None


def _text(course: Course, unit: str) -> str:
    name = _NAME.format(unit)
    return read_text(course.root / name, name) if (course.root / name).exists() else ""


def _passages(text: str, name: str) -> Iterator[Passage]:
    import jupytext  # it is slow to import

    position = section = number = start = 0

    def passage(purpose: Purpose, source: str, needs: str | None = None) -> Passage:
        nonlocal start
        start = max(start, text.find(source.partition("\n")[0], start))
        place = f"{name}, line {text.count(chr(10), 0, start) + 1}"
        words = None if needs is None else needs.replace(",", " ").split()
        return Passage(purpose, source, place, position, section, words, number if purpose is Purpose.QUESTION else 0)

    for cell in jupytext.reads(text, {"extension": ".md", "split_at_heading": True}).cells:
        position += 1
        if not (source := _MINUTES.sub("", cell.source).strip()):
            continue
        if cell.cell_type == "code":
            found = _CHECK.fullmatch(source) or _NEEDS.match(source)
            purpose = Purpose.CODE if not found else Purpose.CHECK if found.re is _CHECK else Purpose.NEEDS
            yield passage(purpose, source, found[1] if found else None)
        elif QUESTION.match(source):
            number += 1
            yield passage(Purpose.QUESTION, _MARKER.sub("", source), " ".join(_MARKER.findall(source)) or None)
        else:
            if heading := _HEADING.match(source):
                section += 1
                yield passage(Purpose.HEADING, heading[0].strip())
            parts = [None, *_MARKER.split(source[heading.end() if heading else 0 :])]
            for needs, part in zip(parts[::2], parts[1::2], strict=True):
                if part and part.strip():
                    yield passage(Purpose.TEXT, part.strip("\n"), needs)


def _link_variables(passages: list[Passage]) -> None:
    makers: dict[str, Passage] = {}
    for passage in (each for each in passages if each.purpose in (Purpose.NEEDS, Purpose.CODE)):
        with suppress(SyntaxError):
            for statement in ast.parse(re.sub(r"(?m)^[%!].*", "", passage.source)).body:
                passage.takes_from += [
                    makers[name] for name in _free(statement) if makers.get(name, passage) is not passage
                ]
                makers |= dict.fromkeys(bound_names(statement), passage)


def _free(statement: ast.stmt) -> set[str]:
    """The names that it reads and does not first bind itself."""
    nodes = list(ast.walk(statement))
    read = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    scopes: list[ast.AST] = [each.target for each in nodes if isinstance(each, ast.comprehension)]
    scopes += [] if isinstance(statement, (ast.Assign, ast.AugAssign)) else [statement]
    scopes += [part for each in nodes if isinstance(each, ast.FunctionDef) for part in each.body]
    own = {each.arg for each in nodes if isinstance(each, ast.arg)}
    return read - own.union(*map(bound_names, scopes))
