"""What the instructor has laid down, as far as it bears on one student."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.judge import Comment, ExerciseId, Hold
from rnnlab.grading.history import ByHand
from rnnlab.grading.lateness import HandInTimes

Rows = Mapping[str, ByHand]  # by the word in the column `exercise` of overrides.csv


@dataclass(frozen=True)
class StudentRules:
    rows: Rows = field(default_factory=dict)
    whose: Mapping[str, str] = field(default_factory=dict)  # for each of the rows that names a partner or the group
    for_all: Rows = field(default_factory=dict)
    comments: list[Comment] = field(default_factory=list)
    questions: Mapping[ExerciseId, float] = field(default_factory=dict)  # the points of each, which may be 0
    timing: HandInTimes = field(default_factory=HandInTimes)
    doubts: list[Hold] = field(default_factory=list)  # about the group's uploads
    partners: list[str] = field(default_factory=list)  # what each of the group has handed in

    @property
    def counted(self) -> list[ExerciseId]:
        return [name for name, points in self.questions.items() if points]
