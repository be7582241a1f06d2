"""What a graded folder knows of the class as a whole, in OUT/.rnnlab.json."""

import msgspec

from autograder.judge import ExerciseId
from rnnlab.assignment.terms import Terms
from rnnlab.grading.history import History
from rnnlab.grading.marks import Cells
from rnnlab.intake.kinds import canvas_readings
from rnnlab.intake.students import Submission

STATE = ".rnnlab.json"

ScoreTable = dict[str, dict[str, float]]  # by student, then by exercise or TOTAL


class Origin(msgspec.Struct, omit_defaults=True):
    """What a download said of whose a submission is."""

    lms_id: str | None = None
    in_moodle: bool = False
    doubtful: bool = False  # in Canvas's team_1_101_9001_work.zip, the user may be 1 or 101


def origin_of(work: Submission | History) -> Origin:
    return Origin(work.lms_id, bool(work.lms_folder), len(canvas_readings(work.lms_files)) > 1)


class State(msgspec.Struct):
    release: str
    points: dict[ExerciseId, float]
    earlier: ScoreTable | None = None  # kept apart from the results, so that an interrupted regrade still knows them
    pending: list[str] = []  # the students of a run that has not reached its end
    family: list[str] = []  # the releases that were used here, and those that they correct
    whole_family: bool = False  # none of those used is of format 1, which does not say what it corrects
    listed: dict[str, Cells] | None = None  # what grades.csv was last known to say; 0.1.0 did not note it
    terms: Terms = Terms()
    handed_in: dict[str, Origin] = {}  # the students who have a submission of their own
    has_roster: bool = False
    general_rows: list[str] = []  # the comments and the rows for everyone, as they were last applied

    @property
    def columns(self) -> list[ExerciseId]:
        """The exercises, and the questions that count."""
        return [*self.points, *(question.id for question in self.terms.questions if question.points)]
