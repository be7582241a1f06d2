"""`rnnlab export`: writes the marks and the feedback as an LMS imports them."""

from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import Result
from rnnlab.extras import require_extra
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.publishing import publish_all
from rnnlab.grading.remarks import listing, remarks
from rnnlab.lms.columns import doubt_about_column
from rnnlab.lms.entering import Account, ClassMarks, fill, say_list, tell
from rnnlab.lms.feedback import FeedbackFiles, for_canvas, for_moodle
from rnnlab.lms.gradebooks import CANVAS, MOODLE, Gradebook, read_gradebook
from rnnlab.lms.uploads import Upload
from rnnlab.terminal import say

_MOODLE_SKIPS = (
    "Moodle skips each row that was graded after this worksheet was downloaded, also by an earlier upload. To change "
    "such a mark, download the worksheet again and export with that. Or tick the box 'Allow updating records that have "
    "been modified more recently in Moodle than in the spreadsheet', which undoes all changes since the download."
)


def export_marks(
    folder: Path, lms: str, gradebook: Path, target: Path, column: str | None, assignment: str | None = None
) -> int:
    """Returns the exit status, which is 1 if a mark could not be entered."""
    outputs, upload = GradedFolder(folder), Upload(target, gradebook)
    if not (state := outputs.state()):
        return _export_course(folder, lms, gradebook, upload, column, assignment)
    if assignment:
        raise Unusable(f"--assignment is for an nbgrader course, and {folder} holds one assignment. Use --column.")
    book = read_gradebook(lms, gradebook, column, state.terms.title)
    with outputs.taken():
        rules, results = publish_all(outputs)
        marks = ClassMarks(results, state.terms.title, "give a mark in overrides.csv, or grade again")
        marks.needs_times = rules.charges_lateness
        account = fill(book, marks)
        feedback = for_moodle(account, outputs) if lms == MOODLE else for_canvas(account, outputs, rules)
        _write(upload, book, account, feedback)
    for remark in remarks(rules, results):
        say(remark, "yellow")
    escape = f"add this row to overrides.csv and export again:\n  *,penalty,0,{lms.title()} takes off for lateness"
    return _finish(upload, book, marks, account, feedback, escape)


def _export_course(
    folder: Path, lms: str, gradebook: Path, upload: Upload, column: str | None, assignment: str | None
) -> int:
    if not any((folder / name).exists() for name in ("nbgrader_config.py", "rnnlab-private")):
        raise Unusable(
            f"{folder} holds no marks. Name the folder that `rnnlab grade --out` wrote, or an nbgrader course."
        )
    require_extra("nbgrader", "nbgrader", f"The course in {folder}")
    from rnnlab.nbgrader.to_lms import marks_of_course

    marks = marks_of_course(folder, assignment)
    book = read_gradebook(lms, gradebook, column, marks.title)
    account, feedback = fill(book, marks), FeedbackFiles()
    _write(upload, book, account, feedback)
    say("From an nbgrader course, the feedback goes out with `nbgrader release_feedback`.")
    return _finish(upload, book, marks, account, feedback, "turn nbgrader's penalty off and autograde with --force")


def _write(upload: Upload, book: Gradebook, account: Account, feedback: FeedbackFiles) -> None:
    upload.write(book.upload(person for _, person in account.entered), book.sheet.to_bytes(), feedback.files)


def _finish(
    upload: Upload, book: Gradebook, marks: ClassMarks, account: Account, feedback: FeedbackFiles, escape: str
) -> int:
    tell(account, book, marks)
    for cause, students in feedback.without.items():
        whose = "anyone" if len(students) == len(account.entered) else listing(students)
        say(f"No feedback file for {whose}, since {cause}. Their pages are in feedback/.", "yellow")
    entered = list({result.student: result for result, _ in account.entered}.values())
    if late := [each.student for each in entered if each.late and each.penalty and each.penalty.points]:
        say(
            f"These marks already have a penalty, and the work is late ({len(late)}): {listing(late)}\n"
            f"If {book.lms.title()} has a late policy of its own, it will take points off a second time. Turn it off "
            f"before you upload, or {escape}.",
            "red",
        )
    if book.lms == CANVAS:
        heading = (
            "In a group assignment Canvas gives all members one mark, unless you tick 'Assign grades to each student "
            "individually'. Tick it before you upload, since the members of these groups differ"
        )
        say_list(heading, _uneven_groups(marks.results, entered))
        if doubt := doubt_about_column(book.assignments, book.column, marks.title, marks.results[0].max_score):
            say(doubt, "yellow")
    else:
        say(_MOODLE_SKIPS)
    say(f"Gradebook  {upload.path}" + f"\nFeedback   {upload.feedback}" * bool(feedback.files))
    return 0 if account.is_whole else 1


def _uneven_groups(results: list[Result], entered: list[Result]) -> list[str]:
    scores = {result.student: result.score for result in entered}
    by_group: dict[str, set[float | None]] = {}
    for result in results:
        if result.group:
            by_group.setdefault(result.group, set()).add(scores.get(result.student))
    return [group for group, own in by_group.items() if len(own) > 1]
