"""One call of edited code on the bench: what is asked, and what comes back."""

import ast
import json
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from autograder.data import replies
from autograder.data.attempts import Place
from autograder.data.edits import Splice
from autograder.data.replies import Refused, Returned

RAN, CHANGES_AN_ARGUMENT, LOOPS_FOREVER = "ran", "changes an argument", "loops forever"  # keys of events of a line
_NO_REPLY = replies.encode(Refused("nothing", False))


class Detail(IntEnum):
    REPLY = 0
    VARIABLES = 1  # also the values that each line leaves in variables
    EXPRESSIONS = 2  # also those of every expression, and the events of lines


Request = tuple[tuple[Splice, ...], str, Detail, int]  # the edits, a call, what to trace, and its most steps


class Stretch(NamedTuple):
    """Of a module's text. Each end is a line and a column."""

    start: tuple[int, int]
    end: tuple[int, int]

    def holds(self, other: "Stretch") -> bool:
        return self.start <= other.start and other.end <= self.end


class Event(NamedTuple):
    """A value that the code computed, or something that a line did."""

    module: str
    line: int
    key: str  # of the expression, of the variable, or of what the line did; none for a value that a line leaves
    signature: str = ""
    kind: str = ""

    @property
    def place(self) -> Place:
        return self.module, self.line

    @property
    def is_left_in_a_variable(self) -> bool:
        return not self.key

    @property
    def stretch(self) -> Stretch | None:
        """Of an expression in trusted code."""
        match self.key.split(":"):
            case [_, first, start, last, end]:
                return Stretch((int(first), int(start)), (int(last), int(end)))
        return None


def expression_key(module: str, node: ast.expr) -> str:
    return f"{module}:{node.lineno}:{node.col_offset}:{node.end_lineno}:{node.end_col_offset}"


def variable_key(module: str, function: str, name: str) -> str:
    return f"{module}:{function}:{name}"


class Run(NamedTuple):
    reply: str = _NO_REPLY
    steps: int = 0
    events: Sequence[Event] = ()


def encode_request(request: Request) -> str:
    return json.dumps(request)


def decode_request(line: str) -> Request:
    splices, call, detail, fuel = json.loads(line)
    return tuple(Splice(*each) for each in splices), call, Detail(detail), fuel


def encode_run(run: Run) -> str:
    events = "\n".join("\t".join(map(str, event)) for event in run.events)
    return replies.within(replies.encode(Returned([run.reply, run.steps, events])))


def decode_run(line: str) -> Run:
    """The line may be hostile."""
    match replies.decode(line):
        case Returned([str(reply), int(steps), str(events)]) if replies.is_reply(reply):
            return Run(reply, max(steps, 0), list(filter(None, map(_event, events.split("\n")))))
    return Run()


def _event(text: str) -> Any:
    match text.split("\t"):
        case [module, line, *rest] if len(rest) == 3 and line.isascii() and line.isdigit() and len(line) < 9:
            return Event(module, int(line), *rest)
    return None
