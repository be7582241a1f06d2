"""All that is known of one student: each version of the work with its marks, and what each override was about.

A student's result is worked out from this and from overrides.csv, so no run needs to undo what another did.
"""

from datetime import datetime
from typing import NamedTuple

import msgspec

from autograder.judge import ExerciseId, Hold, Result

HISTORY_FORMAT = 2
UNKNOWN = ""  # an upload that is known only by its result, as those of 0.1.0 are
NOTHING = "nothing"  # the upload of a student who is known from the roster alone


class ByHand(NamedTuple):
    """A row of overrides.csv."""

    score: float
    reason: str
    percent: bool = False


class KeptFile(msgspec.Struct):
    path: str  # in the submission
    digest: str


class Version(msgspec.Struct, kw_only=True):
    number: int
    code: str = UNKNOWN  # a digest
    files: dict[str, KeptFile] = {}  # by their name in the version's folder
    work: dict[ExerciseId, str] = {}  # a digest for each exercise
    among_strangers: bool = False  # it came with what looks like another class
    submitted: datetime | None = None  # as the roster had it while this was the latest upload
    loose: dict[str, str] = {}  # the student's writing that is under no question, by path
    result: Result

    @property
    def writing(self) -> tuple[dict[ExerciseId, str], dict[str, str]]:
        return self.result.answers, self.loose

    def to_mark(self, question: ExerciseId) -> str:
        """What a marker reads for this question: its answer or, with none, all that is under no question."""
        return self.result.answers.get(question) or "\n\n".join(self.loose.values())


class Basis(msgspec.Struct):
    """How things stood when a row of overrides.csv was written."""

    row: ByHand
    marks: dict[ExerciseId, float | None] = {}  # those that it replaces
    work: dict[ExerciseId, str] = {}
    holds: list[str] = []
    uploads: list[str] = []
    floor: float | None = None  # what a row for everyone gave
    whose: str = ""  # the partner or the group that the row names, if not this student
    partners: list[str] = []  # the uploads of the group's members


class History(msgspec.Struct, kw_only=True):
    format: int = HISTORY_FORMAT
    student: str
    release: str  # the one that the class is graded with
    upload: str = UNKNOWN  # what was handed in last: a version's number, or a digest of why it got no mark
    latest: int = 0  # the version that was handed in last
    inputs: str = ""  # a digest of those files, the release and the limits: while it holds, nothing is graded again
    page: str = ""  # a digest of the feedback and what it was made of: while it holds, the page is not made again
    failure: Result | None = None  # if what was handed in last got no mark
    doubts: list[Hold] = []  # about the upload, not the code
    namesake: str | None = None  # who may be this student under an earlier name
    lms_id: str | None = None
    lms_folder: str | None = None
    lms_files: list[str] = []
    rows: dict[str, Basis] = {}
    versions: list[Version] = []

    def version(self, number: int) -> Version:
        return next(version for version in self.versions if version.number == number)

    @property
    def is_new(self) -> bool:
        """Whether something was handed in, and nothing is known of it yet."""
        return not (self.versions or self.failure or self.upload == NOTHING)

    @property
    def uploads(self) -> list[str]:
        return sorted({self.upload, *(str(version.number) for version in self.versions)})


def lower_in(new: Result, old: Result) -> list[ExerciseId]:
    scores = {exercise.name: exercise.score for exercise in old.exercises}
    return [exercise.name for exercise in new.exercises if exercise.score < scores.get(exercise.name, 0)]
