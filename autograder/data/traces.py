"""One call of edited code on the bench: what is asked, and what comes back."""

import json
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from autograder.data import replies
from autograder.data.edits import Splice
from autograder.data.replies import Refused, Returned

RAN, CHANGES_AN_ARGUMENT, LOOPS_FOREVER = "ran", "changes an argument", "loops forever"  # keys of events of a line
_NO_REPLY = replies.encode(Refused("nothing", False))


class Detail(IntEnum):
    REPLY = 0
    VARIABLES = 1  # also the values that each line leaves in variables
    EXPRESSIONS = 2  # also those of every expression, and the events of lines


Request = tuple[tuple[Splice, ...], str, Detail, int]  # the edits, a call, what to trace, and its most steps


class Event(NamedTuple):
    module: str
    line: int
    key: str  # of an expression, if the value is one's
    signature: str = ""
    kind: str = ""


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
