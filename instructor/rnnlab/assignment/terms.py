"""What a release says beside its exercises: its title, its deadline and its written questions."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from autograder.judge import ExerciseId, Release, from_json

TERMS = "assignment.json"  # in the private half


class LateRule(msgspec.Struct, frozen=True):
    percent_per_day: float = 0.0
    grace_minutes: float = 0.0


class Question(msgspec.Struct, frozen=True):
    id: ExerciseId  # such as cells.question_1
    prompt: str
    model_answer: str
    points: float = 0.0  # 0 if the assignment file does not count the questions


class Terms(msgspec.Struct, frozen=True):
    title: str = ""
    course: str = ""
    instructions: str = ""  # Markdown
    due: datetime | None = None  # with its offset
    late: LateRule | None = None
    kit_url: str = ""
    total: float | None = None  # if the assignment file fixes it
    questions: list[Question] = []

    @property
    def deadline(self) -> str:
        """As students read it."""
        return f"{self.due:%A} {self.due.day} {self.due:%B %Y, %H:%M} ({self.due.tzname()})" if self.due else ""

    @property
    def heading(self) -> str:
        return " · ".join(filter(None, (self.title, self.course)))

    def in_brief(self, for_code: float) -> Iterator[str]:
        """For the instructor to confirm, beside the exercises' points."""
        if self.heading:
            yield f"Title: {self.heading}"
        if written := sum(question.points for question in self.questions):
            each, count = self.questions[0].points, len(self.questions)
            yield f"Written questions: {count}, at {each:g} points each. In all: {for_code + written:g} points"
        if self.due:
            yield f"Due: {self.deadline}"
        if self.late:
            yield f"Late: {self.late.percent_per_day:g}% a day, after {self.late.grace_minutes:g} minutes of grace"


def terms_of(release: Release) -> Terms:
    if TERMS in release.manifest.files:
        return from_json((release.private / TERMS).read_bytes(), Terms)
    from rnnlab.releasing.workbooks import questions_of  # format 1 has only the workbooks; jupytext is slow to import

    return Terms(questions=questions_of(release.course, release.manifest.points))
