"""The record of a graded submission. The terminal, the JSON files and the pages all render this one record."""

from dataclasses import dataclass, field

from autograder.data.failures import Failure
from autograder.data.holds import Hold
from autograder.data.ids import ExerciseId
from autograder.data.status import Status


@dataclass
class CheckResult:
    title: str
    points: float = 0.0
    failure: Failure | None = None

    @property
    def passed(self) -> bool:
        return self.failure is None


@dataclass
class Override:
    reason: str
    automatic_score: float


@dataclass
class ExerciseResult:
    name: ExerciseId
    score: float
    max_score: float
    status: Status
    diagnosis: str | None = None
    follow_through: list[ExerciseId] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)
    behaviour: str | None = None  # equal for failures with equal outputs, where no diagnosis explains them
    override: Override | None = None

    @property
    def first_failed(self) -> CheckResult | None:
        return next((check for check in self.checks if check.failure), None)


@dataclass(kw_only=True)
class Result:
    student: str
    release: str
    score: float
    max_score: float
    exercises: list[ExerciseResult]
    notes: list[str] = field(default_factory=list)  # for the student
    holds: list[Hold] = field(default_factory=list)
    graded: bool = True  # False if the submission could not be read, or the grader failed on it
    late: bool | None = None  # None where the download does not show it
    lms_id: str | None = None
    lms_folder: str | None = None  # Moodle's name for the submission, which its feedback files must repeat
    override: Override | None = None  # of the total
    submission: str = ""  # a digest of all that decided the marks

    @property
    def attention(self) -> list[str]:
        return [hold.cause for hold in self.holds]


def total(scores: list[float]) -> float:
    return round(float(sum(scores)), 6)
