"""A module's top-level definitions, and small edits of their text."""

from collections.abc import Collection, Iterable
from enum import Enum
from typing import NamedTuple

from autograder.data.attempts import Place
from autograder.data.ids import ExerciseId


class Definition(NamedTuple):
    """A function, a class or a constant."""

    module: str
    first: int
    last: int
    names: tuple[str, ...]
    uses: tuple[str, ...]
    shown: tuple[tuple[int, str], ...]  # its numbered lines, without the docstring
    operations: int = 0
    is_constant: bool = False
    sources: tuple[tuple[int, int], ...] = ()  # a line, and another that gives a value to a variable which it reads
    broken_at: int = 0  # the line of its syntax error

    @property
    def place(self) -> tuple[str, int, int]:
        return self.module, self.first, self.last

    def holds(self, module: str, line: int) -> bool:
        return module == self.module and self.first <= line <= self.last


class Splice(NamedTuple):
    """New text for a slice of the text of the lines from `first` to `last`. Several apply one after another."""

    module: str
    first: int
    last: int
    start: int
    end: int
    text: str

    @property
    def place(self) -> tuple[str, int, int]:
        return self.module, self.first, self.last


class EditKind(str, Enum):
    """What an edit mends."""

    VARIABLE = "variable"
    FUNCTION = "function"
    OPERATOR = "operator"
    SIGN = "sign"
    ARITHMETIC = "arithmetic"  # a sign or an operator among whole numbers
    COMPARISON = "comparison"
    BOUNDARY = "boundary"
    CONDITION = "condition"
    CONSTANT = "constant"
    OFF_BY_ONE = "off_by_one"
    INDEX = "index"
    POSITION = "position"
    MISSING_KEY = "missing_key"
    REMEMBERED = "remembered"
    GENERATOR = "generator"
    AXIS = "axis"
    TRANSPOSE = "transpose"
    SHAPE = "shape"
    TYPE = "type"
    ORDER = "order"
    DIRECTION = "direction"
    BRACKETS = "brackets"
    ARGUMENT = "argument"
    MISSING_TERM = "missing_term"
    EXTRA_TERM = "extra_term"
    EXTRA_OUTPUT = "extra_output"
    ZERO_DIVISOR = "zero_divisor"
    IGNORED = "ignored"
    MISSING_STEP = "missing_step"
    EXTRA_STEP = "extra_step"
    IN_PLACE = "in_place"
    UPDATE = "update"
    NOT_KEPT = "not_kept"
    NOT_RETURNED = "not_returned"
    PLACEMENT = "placement"
    TOO_EARLY = "too_early"
    FLOW = "flow"
    EXTRA_STATEMENT = "extra_statement"
    PARENT_INIT = "parent_init"

    @property
    def adds_work(self) -> bool:
        return self in (EditKind.MISSING_TERM, EditKind.MISSING_STEP)


class Edit(NamedTuple):
    splice: Splice
    kind: EditKind
    cost: float  # the less likely a student is to need it, the higher
    line: int
    columns: tuple[int, int]  # of what is at fault, within `before`
    before: str  # that line
    after: str  # the lines that it changes

    @property
    def at(self) -> Place:
        return self.splice.module, self.line


class Facts(NamedTuple):
    """What a failing call showed of the code. They only choose among the edits, and none of their text enters one."""

    kinds: dict[str, str]  # of each expression and variable, by its key
    doubts: dict[str, float]  # for each line that ran, by its key: what an edit of it costs extra
    right: list[str]  # the expressions with floats that the reference computes too


def line_key(module: str, line: int) -> str:
    return f"{module}:{line}"


def sources_of(definitions: Iterable[Definition], place: Place) -> list[Place]:
    module, line = place
    own = (each for each in definitions if each.holds(module, line))
    return [(module, source) for each in own for reader, source in each.sources if reader == line]


def reach(definitions: Iterable[Definition], exercise: ExerciseId, apart: Collection[str] = ()) -> list[Definition]:
    """The exercise's definition, then all that it may use by name, short of the names that are kept `apart`."""
    latest = {(each.module, name): each for each in definitions for name in each.names}

    def meant_by(module: str, name: str) -> Definition | None:
        imported = (each for (_, defined), each in latest.items() if defined == name)
        return latest.get((module, name)) or next(imported, None)

    found = list(filter(None, [meant_by(exercise.unit, exercise.function)]))
    for user in found:
        for name in user.uses:
            used = meant_by(user.module, name)
            if used and used not in found and name not in apart:
                found.append(used)
    return found
