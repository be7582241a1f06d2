"""Turns histories into the output folder's files: applies the overrides, then writes the pages and the CSV files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder import __version__
from autograder.errors import Unusable
from autograder.judge import Result, to_json
from rnnlab import sheets
from rnnlab.files import write_file
from rnnlab.grading import overrides
from rnnlab.grading.folder import GradedFolder, sealed
from rnnlab.grading.hand_edits import require_grades_unedited, require_pages_unedited
from rnnlab.grading.history import NOTHING, Basis, History
from rnnlab.grading.marks import TOTAL, Cells, cells_of, grades_csv, marks_of, unsettled
from rnnlab.grading.noted import apply_noted, read_noted
from rnnlab.grading.rules import ClassRules, read_rules
from rnnlab.grading.state import ScoreTable
from rnnlab.grading.teams import results_of
from rnnlab.grading.work import fingerprint
from rnnlab.intake.students import name_key, safe_name
from rnnlab.pages import render as pages
from rnnlab.pages.report import report
from rnnlab.terminal import say


class Change(NamedTuple):
    student: str
    exercise: str
    old: float | str
    new: float | str


@dataclass
class Publisher:
    """Its caller holds the folder's lock."""

    outputs: GradedFolder
    rules: ClassRules
    taken_back: set[str] = field(default_factory=set)
    _left_behind: dict[str, dict[str, Basis]] = field(default_factory=dict)  # the rows of those who were retired

    def __post_init__(self) -> None:
        self._noted = read_noted(self.outputs.folder)

    def retire(self, known: Iterable[str]) -> None:
        """Remove those who handed in nothing and have left the roster, or whose work has come under another name."""
        for student in known:
            history = None if self.rules.roster.is_student(student) else self.outputs.history(student)
            if history and history.upload == NOTHING:
                self._left_behind[name_key(student)] = history.rows
                self.outputs.remove(student)

    def open(self, student: str) -> History:
        history = self.outputs.open(student, self.rules.state)
        if not history.rows and (listed := self.rules.roster.listed.get(student)):
            history.rows = self._left_behind.get(name_key(safe_name(listed.name)), {})
        apply_noted(history, self._noted, self.rules.overrides)
        for name, basis in history.rows.items():
            whose = basis.whose or student
            if name not in self.rules.overrides.get(whose, overrides.Given()).rows:
                self.taken_back.add(overrides.as_row(whose, name, basis.row))
        if history.namesake not in self.rules.overrides:
            history.namesake = None
        return history

    def team(self, histories: list[History]) -> list[Result]:
        """Store their results, and return them cut to what the class's files need: a failed check, the open holds."""
        results = results_of(histories, self.rules)
        for history, result in zip(histories, results, strict=True):
            self.outputs.store(history, result, self._page(history, result))
        for result in results:
            for exercise in result.exercises:
                exercise.checks = [check for check in exercise.checks if not check.passed][:1]
            result.holds = unsettled(result)
        return results

    def _page(self, history: History, result: Result) -> bytes:
        """Making a page takes longer than all the rest, so the stored one stays if it was made of the same."""
        terms, page = self.rules.state.terms, self.outputs.page(result.student)
        content = to_json([__version__, terms, result])
        if history.page != fingerprint([content, page]):
            page = sealed(pages.feedback(result, terms).encode())
            history.page = fingerprint([content, page])
        return page

    def republish(self, names: Iterable[str]) -> list[Result]:
        """The pages and results of these students or groups, and of their partners. The class's files stay behind."""
        teams = self.rules.teams(names)
        require_pages_unedited(self.outputs, (student for team in teams for student in team), self.rules)
        return [result for team in teams for result in self.team(list(map(self.open, team)))]

    def write_grades(self, results: Iterable[Result]) -> None:
        """Bring these students' rows of grades.csv up to date."""
        fresh = {result.student: cells_of(result) for result in results if not result.is_group}
        table = (self.rules.state.listed or {}) | fresh
        require_grades_unedited(self.outputs, table, self.rules)
        self._write_table({student: cells for student, cells in table.items() if self.rules.roster.is_student(student)})

    def write_report(self, results: Iterable[Result]) -> None:
        state = self.rules.state
        write_file(self.outputs.folder / "report.html", report(people_in(results), state.points, state.terms))

    def whole_class(self, results: list[Result]) -> list[Change] | None:
        """Writes the class's files from the people's results. Returns the changes since the release before."""
        folder, state = self.outputs.folder, self.rules.state
        absent = (name for name in state.listed or () if not self.rules.roster.is_student(name))
        gone = sorted(name for name in absent if self.outputs.versions(name).exists())
        self.write_report(results)
        if not (folder / overrides.FILE).exists():
            write_file(folder / overrides.FILE, sheets.authored([overrides.COLUMNS]))
        changes = None if state.earlier is None else list(_changes(state.earlier, results))
        if changes is not None:
            write_file(folder / "changes.csv", sheets.authored([Change._fields, *changes]))
        self.taken_back |= set(state.general_rows).difference(overrides.general_rows(self.rules.overrides))
        self._write_table({result.student: cells_of(result) for result in results})
        if gone:
            say(f"Left out, since their result was deleted; versions/ keeps their work: {', '.join(gone)}", "yellow")
        if self.taken_back:
            say(f"Taken back, since {overrides.FILE} no longer has these rows:", "yellow")
            say("\n".join(f"  {row}" for row in sorted(self.taken_back)))
        return changes

    def _write_table(self, table: dict[str, Cells]) -> None:
        state = self.rules.state
        state.listed = {student: table[student] for student in sorted(table, key=_order)}
        state.general_rows = overrides.general_rows(self.rules.overrides)
        state.has_roster = bool(self.rules.roster.listed)
        write_file(self.outputs.folder / "grades.csv", grades_csv(state.listed, state.columns))
        self.outputs.save(state)


def people_in(results: Iterable[Result]) -> list[Result]:
    """By name, and without the submissions that bear a group's."""
    return sorted((result for result in results if not result.is_group), key=lambda each: _order(each.student))


def _order(student: str) -> tuple[str, str]:
    return name_key(student), student


def _changes(earlier: ScoreTable, results: list[Result]) -> Iterator[Change]:
    for result in results:
        if (old := earlier.get(result.student)) is not None:
            new = marks_of(result)
            for name in sorted(new | old, key=lambda name: name == TOTAL):
                if old.get(name) != new.get(name):
                    yield Change(result.student, name, old.get(name, ""), new.get(name, ""))


def publish_all(outputs: GradedFolder) -> tuple[ClassRules, list[Result]]:
    """The results under the roster and the overrides as they are now. The folder's files are brought up to date too."""
    state, students = outputs.required_state(), outputs.students()
    outputs.require_finished(state)
    rules = read_rules(outputs, state)
    stored = require_pages_unedited(outputs, sorted({*students, *rules.roster.students}), rules)
    if damaged := [student for student in students if student not in stored]:
        raise Unusable(f"The result of {damaged[0]} in {outputs.folder} is damaged. Run `rnnlab grade` again.")
    state.listed = require_grades_unedited(outputs, stored, rules)
    outputs.save(state)
    publisher = Publisher(outputs, rules)
    publisher.retire(students)
    teams = rules.teams(rules.roster.students)
    results = people_in(result for team in teams for result in publisher.team(list(map(publisher.open, team))))
    publisher.whole_class(results)
    return rules, results
