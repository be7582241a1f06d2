"""Which of a submission's marks go before a marker, why, and whether a marker has dealt with them since."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from nbgrader.api import Grade, Gradebook, MissingEntry

from autograder.errors import Unusable
from autograder.judge import Result
from rnnlab.nbgrader.assignment import Assignment
from rnnlab.nbgrader.history import CellRecord, HistoryFolder, Record, Work, folder_fingerprint
from rnnlab.releasing.workbooks import graded_cell_id

Doubts = dict[str, list[str]]  # causes, by grade id


def review_all(work: Work, history: HistoryFolder, grades: Mapping[tuple[str, str], Grade], penalised: bool) -> None:
    """Flag those of these grades that need a marker, and note why in the record. `work` is the latest version."""
    of_exercises = _exercise_doubts(work.result, history, penalised)
    for (workbook, name), grade in grades.items():
        doubts = of_exercises.get(name) or _answer_doubts(workbook, history).get(name, [])
        if workbook in work.unread and name in work.answers[workbook]:
            doubts = [*doubts, "an answer may lie in a notebook that cannot be read"]
        cells = history.record.cells.setdefault(workbook, {})
        cells[name] = _review(grade, work.grounds(workbook, name), doubts, cells.get(name))


def _exercise_doubts(result: Result, history: HistoryFolder, penalised: bool) -> Doubts:
    """The engine's holds, and what a new version has lost against an earlier one."""
    doubts: Doubts = defaultdict(list)
    everything = [each.name for each in result.exercises]
    short = [each.name for each in result.exercises if each.score < each.max_score]
    for hold in result.holds if result.graded else []:  # with no mark at all, each cell says why already
        for name in hold.exercises or short or everything:
            doubts[graded_cell_id(name)].append(hold.cause.rstrip("."))
    earlier = history.earlier()
    # By each exercise's share, since a corrected release may have changed the points.
    shares = {
        number: {each.name: each.score / each.max_score for each in old.exercises if each.max_score}
        for number, _, old in earlier
    }
    scores = {
        number: [round(share.get(each.name, 0) * each.max_score, 6) for each in result.exercises]
        for number, share in shares.items()
    }
    best = max(scores, key=lambda number: sum(scores[number]), default=None)
    if best and round(sum(scores[best]), 4) > round(result.score, 4):
        for exercise, before in zip(result.exercises, scores[best], strict=True):
            if before > round(exercise.score, 6):
                doubts[graded_cell_id(exercise.name)].append(
                    f"version {best} of this submission earned {before:g} here"
                )
    if penalised and (on_time := [number for number, version, _ in earlier if not version.late]):
        doubts[graded_cell_id(everything[0])].append(f"this version is late, but version {on_time[-1]} was on time")
    return doubts


def _answer_doubts(workbook: str, history: HistoryFolder) -> Doubts:
    """The questions that were answered once, and are blank now."""
    *earlier, now = history.record.versions
    return {
        name: [f"version {number} of this submission had an answer here"]
        for number, version in enumerate(earlier, 1)
        for name in version.answered.get(workbook, [])
        if name not in now.answered.get(workbook, [])
    }


def _review(grade: Grade, grounds: str, doubts: list[str], before: CellRecord | None) -> CellRecord:
    """Flag the grade if it needs a marker. What a marker decided stands for as long as its grounds do."""
    by_hand = grade.manual_score is not None or bool(grade.extra_credit)
    if by_hand and before and before.grounds != grounds:
        doubts = [*doubts, "the work or its automatic mark has changed since it was marked by hand"]
    elif by_hand and before and _is_held(grade, before):
        return before
    elif grade.manual_score is not None:
        doubts = []
    # With no record of its grounds, a manual mark is put up for review as in stock nbgrader.
    unscored = grade.auto_score is None and grade.manual_score is None
    grade.needs_manual_grade = bool(doubts) or unscored or (by_hand and not before)
    return CellRecord(grounds, doubts, grade.manual_score)


def _is_held(grade: Grade, record: CellRecord) -> bool:
    """Formgrader clears the flag when a mark is typed or confirmed. A script may only set the mark."""
    return bool(record.doubts and grade.needs_manual_grade and grade.manual_score == record.manual_score)


def out_of_date(assignment: Assignment, student: str, record: Record, gradebook: Gradebook) -> str:
    """Why the gradebook's marks are not those of what lies in submitted/. Empty if they are."""
    try:
        submission = gradebook.find_submission(assignment.name, student)
    except MissingEntry:
        return "it has not been autograded"
    if not any(assignment.folder("autograded", student).glob("*.ipynb")):
        return "it has not been autograded"
    if not record.cells:  # graded by an earlier rnnlab
        new, old = (timestamp(assignment, step, student) for step in ("submitted", "autograded"))
        return "it has changed since it was autograded" * (new != old)
    if record.handed_in != folder_fingerprint(assignment.folder("submitted", student)):
        return "it has changed since it was autograded"
    return "its due date has changed since it was autograded" * (record.seconds_late != submission.total_seconds_late)


def timestamp(assignment: Assignment, step: str, student: str) -> datetime | None:
    try:
        return assignment.course.get_existing_timestamp(str(assignment.folder(step, student)))
    except (AttributeError, ValueError, OverflowError):  # nbgrader's own report of it raises AttributeError
        raise Unusable(f"its timestamp.txt in {step}/ holds no date") from None


def open_doubts(cells: Mapping[str, Mapping[str, CellRecord]], grades: Mapping[tuple[str, str], Grade]) -> list[str]:
    """The causes that no marker has dealt with yet."""
    records = {(workbook, name): record for workbook, each in cells.items() for name, record in each.items()}
    held = [record for key, record in records.items() if key in grades and _is_held(grades[key], record)]
    return list(dict.fromkeys(cause for record in held for cause in record.doubts))
