"""Turns results into the output folder's files: applies the overrides, then writes the pages and the CSV files."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autograder.errors import Unusable
from autograder.judge import EARLIER_RELEASE, ExerciseId, Result
from rnnlab import sheets
from rnnlab.files import write_file
from rnnlab.grading import overrides
from rnnlab.grading.folder import TOTAL, GradedFolder, ScoreTable, State, marks_of, unsettled
from rnnlab.intake.students import name_key
from rnnlab.pages import render as pages


class Change(NamedTuple):
    student: str
    exercise: str
    old: float | str
    new: float | str


@dataclass
class Publisher:
    outputs: GradedFolder
    state: State
    by_hand: overrides.Overrides

    def student(self, result: Result) -> Result:
        """Store a result. What comes back is as much as the class's files need, with only the unsettled holds."""
        overrides.apply_overrides(result, self.by_hand.get(result.student, {}))
        result.holds = [hold for hold in result.holds if hold != EARLIER_RELEASE]
        if result.graded and result.release != self.state.release:
            result.holds.append(EARLIER_RELEASE)
        self.outputs.store(result, pages.feedback(result))
        for exercise in result.exercises:
            exercise.checks = [check for check in exercise.checks if not check.passed][:1]
        result.holds = unsettled(result)
        return result

    def whole_class(self, results: list[Result]) -> list[Change] | None:
        """Sorts the results. Returns the changes since the release before, if there was one."""
        folder = self.outputs.folder
        results.sort(key=lambda result: name_key(result.student))
        write_file(folder / "grades.csv", sheets.authored(_grade_rows(results, self.state.points)))
        write_file(folder / "report.html", pages.report(results, self.state.points))
        if not (folder / overrides.FILE).exists():
            write_file(folder / overrides.FILE, sheets.authored([overrides.COLUMNS]))
        if self.state.earlier is None:
            return None
        changes = list(_changes(self.state.earlier, results))
        write_file(folder / "changes.csv", sheets.authored([Change._fields, *changes]))
        return changes


def _grade_rows(results: list[Result], points: dict[ExerciseId, float]) -> Iterator[list[str | float]]:
    late = any(result.late is not None for result in results)
    notes = any(map(_note, results))
    yield ["student", "score", "max_score", *points, *["late"] * late, *["note"] * notes]
    for result in results:
        marks = marks_of(result)
        yield [
            *(result.student, marks.get(TOTAL, ""), result.max_score),
            *(marks.get(name, "") for name in points),
            *[{True: "yes", False: "no", None: ""}[result.late]] * late,
            *[_note(result)] * notes,
        ]


def _note(result: Result) -> str:
    by_hand = {str(exercise.name): exercise.override for exercise in result.exercises} | {TOTAL: result.override}
    reasons = [f"{name} set by hand: {override.reason}" for name, override in by_hand.items() if override]
    return "; ".join(result.attention + reasons)


def _changes(earlier: ScoreTable, results: list[Result]) -> Iterator[Change]:
    for result in results:
        if (old := earlier.get(result.student)) is not None:
            new = marks_of(result)
            for name in sorted(new | old, key=lambda name: name == TOTAL):
                if old.get(name) != new.get(name):
                    yield Change(result.student, name, old.get(name, ""), new.get(name, ""))


def current_results(outputs: GradedFolder) -> list[Result]:
    """The results under the overrides as they are now. The folder's files are brought up to date too."""
    state, students = outputs.state(), outputs.students()
    assert state
    if state.pending:
        raise Unusable(f"Grading into {outputs.folder} was interrupted. Run `rnnlab grade` again; it carries on.")
    if damaged := next((student for student in students if not outputs.load(student)), None):
        raise Unusable(f"The result of {damaged} in {outputs.folder} is damaged. Run `rnnlab grade` again.")
    publisher = Publisher(outputs, state, overrides.read_overrides(outputs.folder, students, state.points))
    results = [publisher.student(result) for result in map(outputs.load, students) if result]
    publisher.whole_class(results)
    return results
