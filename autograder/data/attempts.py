"""What came of running a student's code on one exercise's stored calls."""

from dataclasses import dataclass, field

from autograder.data.failures import FailureKind
from autograder.data.holds import Ground
from autograder.data.ids import ExerciseId
from autograder.data.results import ExerciseResult
from autograder.data.status import Status

Place = tuple[str, int]  # a module and a line


class Stop(Exception):
    """The attempt ended early: the code is missing, hit a limit or took its process down."""

    def __init__(self, status: Status, reason: str, *, hung: bool = False, doubt: Ground | None = None) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason
        self.hung = hung  # a call did not return
        self.doubt = doubt  # why right code could have stopped so, if it could
        self.call: int | None = None  # its position among the check's calls, if one was under way
        self.place: Place | None = None  # the top-level statement, if one was under way

    def at(self, *, call: int | None = None, place: Place | None = None) -> "Stop":
        self.call, self.place = call, place
        return self


@dataclass
class Attempt:
    replies: list[list[str]] = field(default_factory=list)  # for each check that ran to its end
    stop: Stop | None = None
    notes: list[str] = field(default_factory=list)
    used_helpers: list[ExerciseId] = field(default_factory=list)
    refusal: str = ""  # an error that may be due to the code's surroundings
    seconds: float = 0.0  # in the calls that returned, roughly

    @property
    def lines(self) -> list[str]:
        """All the replies, in the order of the calls."""
        return [line for answers in self.replies for line in answers]

    def refusal_in(self, result: ExerciseResult) -> str:
        """The refusal, unless wrong values alone cost the marks."""
        kinds = {check.failure.kind for check in result.checks if check.failure}
        return self.refusal if result.status.went_wrong and kinds & {FailureKind.RAISED, FailureKind.OTHER} else ""
