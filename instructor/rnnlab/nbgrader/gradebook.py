"""Stores one assignment's marks in nbgrader's gradebook: over one connection, and each student's in one transaction."""

from collections.abc import Collection, Mapping
from datetime import datetime

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    Notebook,
    SubmittedAssignment,
    SubmittedNotebook,
)

from autograder.errors import Unusable
from autograder.judge import Result
from rnnlab.nbgrader.cells import grade_id, role
from rnnlab.nbgrader.rebuild import Rebuilt, Workbook
from rnnlab.releasing.workbooks import graded_cell_id


class Book:
    def __init__(self, gradebook: Gradebook, assignment: str, workbooks: Mapping[str, Workbook], remedy: str) -> None:
        self.gradebook, self._assignment = gradebook, assignment
        try:
            notebooks = gradebook.find_assignment(assignment).notebooks
        except MissingEntry:
            notebooks = []
        graded = [(each.name, cell) for each in notebooks for cell in (*each.grade_cells, *each.task_cells)]
        released = {
            (name, grade_id(cell)): role(cell)["points"]
            for name, workbook in workbooks.items()
            for cell in workbook.cells
            if role(cell).get("grade") or role(cell).get("task")
        }
        if {(name, cell.name): cell.max_score for name, cell in graded} != released:
            raise Unusable(f"The gradebook and the released notebooks of {assignment} do not agree. {remedy}")
        self._notebooks = {each.id: each.name for each in notebooks}
        self._answers = {cell.id: cell.name for each in notebooks for cell in each.solution_cells}
        self._answers_graded = {cell.id for _, cell in graded if cell.name in self._answers.values()}
        self._graded = {cell.id: cell.name for _, cell in graded}

    def enter(self, student: str, timestamp: datetime | None, enrol: bool) -> float:
        """Enter a submission, and tell how many seconds late it is."""
        gradebook = self.gradebook
        try:
            (gradebook.update_or_create_student if enrol else gradebook.find_student)(student)
        except MissingEntry:
            raise Unusable("the student is not in the gradebook, and Autograde.create_student is off") from None
        dated = {"timestamp": timestamp} if timestamp else {}
        with gradebook.db.no_autoflush:  # else SQLAlchemy warns of the rows that nbgrader is still putting together
            return gradebook.update_or_create_submission(self._assignment, student, **dated).total_seconds_late

    def store(self, result: Result, pages: Mapping[str, Rebuilt]) -> None:
        """Set the automatic marks of these notebooks, for the caller to commit. Manual marks stay."""
        session, answered = self.gradebook.db, {}
        submission = self.gradebook.find_submission(self._assignment, result.student)
        for notebook in session.query(SubmittedNotebook).filter_by(assignment_id=submission.id):
            if page := pages.get(self._notebooks[notebook.notebook_id]):
                notebook.late_submission_penalty = None
                answered[notebook.id] = page.answered
        scores = {graded_cell_id(each.name): each for each in result.exercises}
        for grade in session.query(Grade).filter(Grade.notebook_id.in_(answered)):
            name = self._graded[grade.cell_id]
            if exercise := scores.get(name):
                grade.auto_score = exercise.score if result.graded else None
            else:
                grade.auto_score = self._unanswered(grade.cell_id, name, answered[grade.notebook_id])
        for comment in session.query(Comment).filter(Comment.notebook_id.in_(answered)):
            if name := self._answers.get(comment.cell_id, ""):
                comment.auto_comment = None if name in answered[comment.notebook_id] else "No response."

    def _unanswered(self, cell: str, name: str, answered: Collection[str]) -> float | None:
        """0 for a question that was left blank; no score for what a marker has to read."""
        return 0.0 if cell in self._answers_graded and name not in answered else None


def grades_of(gradebook: Gradebook, assignment: str, student: str) -> dict[tuple[str, str], Grade]:
    """A student's grades, by workbook and grade id, in one query."""
    rows = (
        gradebook.db.query(Notebook.name, BaseCell.name, Grade)
        .select_from(Grade)
        .join(BaseCell, BaseCell.id == Grade.cell_id)
        .join(Notebook, Notebook.id == BaseCell.notebook_id)
        .join(Assignment, Assignment.id == Notebook.assignment_id)
        .join(SubmittedNotebook, SubmittedNotebook.id == Grade.notebook_id)
        .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
        .filter(Assignment.name == assignment, SubmittedAssignment.student_id == student)
    )
    return {(workbook, name): grade for workbook, name, grade in rows}
