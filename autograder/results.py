"""The record of a graded submission. The terminal, the JSON files and the pages all render this one record."""

from dataclasses import dataclass, field

FORMAT = 1


@dataclass
class CheckResult:
    title: str
    passed: bool
    message: str = ""
    points: float = 0.0
    input: str = ""  # the smallest failing call


@dataclass
class Override:
    reason: str
    automatic_score: float


@dataclass
class ExerciseResult:
    name: str
    score: float
    max_score: float
    status: str  # passed, failed, not_started, error or limit
    diagnosis: str | None = None
    follow_through: list[str] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)
    behaviour: str | None = None  # equal for failures with equal outputs, where no diagnosis explains them
    override: Override | None = None


@dataclass(kw_only=True)
class Result:
    format: int = FORMAT
    student: str
    release: str
    score: float
    max_score: float
    exercises: list[ExerciseResult]
    notes: list[str] = field(default_factory=list)  # for the student
    attention: list[str] = field(default_factory=list)  # why the mark should not be used before an instructor looks
    graded: bool = True  # False if the submission could not be read, or the grader failed on it
    late: bool | None = None  # None where the download does not show it
    lms_id: str | None = None
    lms_folder: str | None = None  # Moodle's name for the submission, which its feedback files must repeat
    override: Override | None = None  # of the total
    submission: str = ""  # a digest of all that decided the marks


def total(scores: list[float]) -> float:
    return round(float(sum(scores)), 6)
