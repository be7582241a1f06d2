"""What comes back from one call, and its form as one line of text. Only this module knows that form."""

import builtins
import functools
from typing import Any, NamedTuple

from autograder.data import codec
from autograder.data.failures import Frame
from autograder.data.limits import MAX_REPLY_BYTES
from autograder.data.stubs import is_stub_exception
from autograder.data.text import printable, steady

_RETURNED, _CHANGED, _RAISED, _REFUSED = "=", "~", "!", "#"


class Returned(NamedTuple):
    value: Any
    changed: tuple[int | str, ...] = ()  # the positions or keywords of the arguments that the call changed


class Raised(NamedTuple):
    kinds: list[str]  # the exception's class, then its bases
    message: str
    frames: list[Frame]  # the student's own lines, outermost first

    @property
    def by_a_stub(self) -> bool:
        return is_stub_exception(self.kinds[0], self.message)


class Refused(NamedTuple):
    """The call returned something that cannot cross the pipe."""

    what: str
    too_large: bool


Reply = Returned | Raised | Refused


def encode(reply: Reply) -> str:
    if isinstance(reply, Returned):
        return _CHANGED + codec.dumps(list(reply)) if reply.changed else _RETURNED + codec.dumps(reply.value)
    if isinstance(reply, Raised):
        return _RAISED + codec.dumps([reply.kinds, reply.message, [[*vars(frame).values()] for frame in reply.frames]])
    return _REFUSED + codec.dumps(list(reply))


def decode(line: str) -> Reply:
    """Read a line that may be hostile. What is not a well-formed reply is a refused one."""
    try:
        content = codec.loads(line[1:])
    except codec.NotPlain:
        return Refused("something that is not plain data", False)
    if line[0] == _RETURNED:
        return Returned(content)
    match content:
        case list([value, tuple(changed)]) if line[0] == _CHANGED and len(changed) < 50:
            if {*map(type, changed)} <= {int, str}:
                return Returned(value, changed)
        case list([list(kinds), str(message), list(frames)]) if line[0] == _RAISED and {*map(type, kinds)} == {str}:
            kinds = [printable(kind, 160) for kind in kinds[:8]]
            return Raised(kinds, printable(steady(message)), list(filter(None, map(_frame, frames[:8]))))
        case list([str(what), bool(too_large)]) if line[0] == _REFUSED:
            return Refused(printable(what), too_large)
    return Refused("something that is not plain data", False)


# Every student is compared with the same replies of the reference. What this returns must not be changed.
decode_expected = functools.lru_cache(maxsize=20_000)(decode)


def _frame(entry: Any) -> Frame | None:
    match entry:
        case list([str(file), int(line), str(function), str(code)]) if 0 <= line < 10**9:
            return Frame(printable(file, 80), line, printable(function, 80), printable(code, 160))
    return None


# These spare decoding a line.
def is_reply(line: str) -> bool:
    return line.startswith((_RETURNED, _CHANGED, _RAISED, _REFUSED))


def is_clean_return(line: str) -> bool:
    return line.startswith(_RETURNED)


def returns(line: str) -> bool:
    return line.startswith((_RETURNED, _CHANGED))


def changed_an_argument(line: str) -> bool:
    return line.startswith(_CHANGED)


def is_exception(line: str) -> bool:
    return line.startswith(_RAISED)


def without_change(line: str) -> str:
    """As if the call had left its arguments alone."""
    reply = decode(line) if changed_an_argument(line) else None
    return encode(Returned(reply.value)) if isinstance(reply, Returned) else line


def wordless(line: str) -> str:
    """Without the names of the student's own choosing that a diagnosis would quote."""
    reply = None if is_clean_return(line) else decode(line)
    if isinstance(reply, Raised):
        kinds = [kind for kind in reply.kinds if hasattr(builtins, kind)] or ["Exception"]
        return encode(Raised(kinds, reply.message, [] if reply.by_a_stub else reply.frames))
    if isinstance(reply, Returned):
        return encode(Returned(reply.value, tuple(key for key in reply.changed if key in range(20))))
    return line


def without_source(line: str) -> str:
    """For a reply that is handed out: its frames would quote the reference. It keeps that it raised on purpose."""
    if not is_exception(line) or not isinstance(reply := decode(line), Raised):
        return line
    on_purpose = reply.frames and reply.frames[-1].code.startswith("raise ")
    return encode(reply._replace(frames=[Frame("", 0, "", "raise …")] if on_purpose else []))


def bounded(line: str, expected: str) -> str:
    """The reply, unless it is so much longer than the reference's that decoding it would waste the judge's time."""
    return within(line, 16_000 + 30 * len(expected))


def within(line: str, limit: int = MAX_REPLY_BYTES) -> str:
    return line if len(line) < limit else encode(Refused(f"{len(line) // 1000:,} kB of data", True))
