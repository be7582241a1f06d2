"""Why a check failed, as data. `explain.wording` puts it into words."""

from dataclasses import dataclass, field
from enum import Enum


class FailureKind(str, Enum):
    WRONG_VALUE = "wrong_value"  # `expected` and `got`, perhaps at a `place`
    RAISED = "raised"  # `got` is the exception
    RETURNED = "returned"  # `got`, where an exception was due
    NOT_PLAIN = "not_plain"  # `got` cannot cross the pipe
    TOO_LARGE = "too_large"  # likewise
    CHANGED_ARGUMENT = "changed_argument"  # `got` names it
    UNWRITTEN = "unwritten"  # it is still the stub
    NOT_RUN = "not_run"
    OTHER = "other"  # `detail` says it all


@dataclass(frozen=True)
class Frame:
    """A line of the student's that an exception passed through."""

    file: str
    line: int
    function: str
    code: str


@dataclass(frozen=True)
class ShownCall:
    function: str
    arguments: list[str]  # each as `name=value`


@dataclass
class Failure:
    """Values are held as the short text that is shown."""

    kind: FailureKind
    call: ShownCall | None = None  # the smallest one that fails
    expected: str = ""
    got: str = ""
    place: str = ""  # the entry that was compared, if not the whole value
    should_raise: str = ""
    frames: list[Frame] = field(default_factory=list)  # outermost first
    detail: str = ""
    reproduce: str = ""  # Python that, run in the kit's folder, raises on this code and passes on right code
