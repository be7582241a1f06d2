"""Places in a student's code, and the parts of it that feedback shows."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class CodeLine:
    file: str
    line: int


@dataclass(frozen=True)
class ListedLine:
    number: int
    text: str
    marked: bool = False
    columns: tuple[int, int] | None = None  # the part of a marked line that is at fault, as a slice of `text`


@dataclass
class Listing:
    """A definition of the student's. Its docstring is left out, so the numbers may skip."""

    file: str
    lines: list[ListedLine] = field(default_factory=list)


@dataclass(frozen=True)
class Repair:
    """A change with which the code passes. It is for the instructor alone."""

    file: str
    line: int
    before: str
    after: str
