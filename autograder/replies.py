"""What comes back from one call, and its form as one line of text."""

import functools
from typing import Any, NamedTuple

from autograder import plain
from autograder.text import printable, steady

MAX_REPLY_BYTES = 256_000


class Returned(NamedTuple):
    value: Any
    changed: tuple[int | str, ...] = ()  # the positions or keywords of the arguments that the call changed


class Raised(NamedTuple):
    kinds: list[str]  # the exception's class, then its bases
    message: str
    frames: list[str]  # the student's own lines, outermost first


class Refused(NamedTuple):
    """The call returned something that cannot cross the pipe."""

    what: str
    too_large: bool


Reply = Returned | Raised | Refused


def encode(reply: Reply) -> str:
    if isinstance(reply, Returned):
        return "~" + plain.dumps(list(reply)) if reply.changed else "=" + plain.dumps(reply.value)
    return ("!" if isinstance(reply, Raised) else "#") + plain.dumps(list(reply))


def decode(line: str) -> Reply:
    """Read a line that may be hostile. What is not a well-formed reply is a refused one."""
    try:
        content = plain.loads(line[1:])
    except plain.NotPlain:
        return Refused("something that is not plain data", False)
    match line[0], content:
        case "=", value:
            return Returned(value)
        case "~", list([value, tuple(changed)]) if len(changed) < 50 and {*map(type, changed)} <= {int, str}:
            return Returned(value, changed)
        case "!", list([list(kinds), str(message), list(frames)]) if kinds and {*map(type, kinds + frames)} == {str}:
            return Raised(_lines(kinds), printable(steady(message)), _lines(frames))
        case "#", list([str(what), bool(too_large)]):
            return Refused(printable(what), too_large)
    return Refused("something that is not plain data", False)


# Every student is compared with the same replies of the reference. What this returns must not be changed.
decode_expected = functools.lru_cache(maxsize=20_000)(decode)


def _lines(texts: list[str]) -> list[str]:
    return [printable(text, 160) for text in texts[:8]]


def bounded(line: str, expected: str) -> str:
    """The reply, unless it is so much longer than the reference's that decoding it would waste the judge's time."""
    return within(line, 16_000 + 30 * len(expected))


def within(line: str, limit: int = MAX_REPLY_BYTES) -> str:
    return line if len(line) < limit else encode(Refused(f"{len(line) // 1000:,} kB of data", True))
