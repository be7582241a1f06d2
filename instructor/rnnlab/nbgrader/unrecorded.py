"""Format 1 kept no history. Its first version is taken from autograded/, before a regrade replaces that folder."""

from collections.abc import Mapping

from nbgrader.api import Gradebook

from autograder.judge import Release, find_modules
from rnnlab.files import read_tree
from rnnlab.nbgrader.assignment import Assignment
from rnnlab.nbgrader.generate import read_notebooks
from rnnlab.nbgrader.gradebook import grades_of
from rnnlab.nbgrader.history import (
    CellRecord,
    HistoryFolder,
    Work,
    answer_texts,
    code_of,
    folder_fingerprint,
    stored_result,
)
from rnnlab.nbgrader.rebuild import Workbook
from rnnlab.nbgrader.review import timestamp


def keep_unrecorded(
    assignment: Assignment, student: str, release: Release, workbooks: Mapping[str, Workbook], gradebook: Gradebook
) -> None:
    history = HistoryFolder(assignment, student)
    if history.record.versions or not (result := stored_result(assignment.result_file(student))):
        return
    if not (grades := grades_of(gradebook, assignment.name, student)):
        return
    folder = assignment.folder("autograded", student)
    files = read_tree(folder, "**/*.py")
    code = code_of(find_modules(files, release.manifest.points), files)
    answers = {name: answer_texts(each.cells) for name, each in read_notebooks(folder).items() if name in workbooks}
    blank = {name: answer_texts(workbook.cells) for name, workbook in workbooks.items()}
    answered = {
        name: sorted(cell for cell, text in texts.items() if text != blank[name].get(cell))
        for name, texts in answers.items()
    }
    then, now = (timestamp(assignment, step, student) for step in ("autograded", "submitted"))
    handed_in = folder_fingerprint(assignment.folder("submitted", student)) if then == now else ""
    work = Work(result, code, answers, answered, then, handed_in)
    history.keep(work, gradebook.find_submission(assignment.name, student).total_seconds_late > 0, grades)
    for workbook, name in grades:
        if workbook in answers:
            history.record.cells.setdefault(workbook, {})[name] = CellRecord(work.grounds(workbook, name))
    history.save()
