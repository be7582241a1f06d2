"""The files of source/<assignment>/: the student's kit, with the model answers in its workbooks."""

import json
import re
import zipfile

from autograder.course import Course
from autograder.errors import Unusable
from autograder.release import Release
from instructor.nbgrader.cells import is_answer, question_number
from instructor.nbgrader.generate import GUARD
from instructor.releasing.workbooks import read_answers

_SECTION = re.compile(r"^## Question (\d+).*\n", re.MULTILINE)
_HANDING_IN = b"""\
> This course uses nbgrader. Hand in with **Submit**, or `nbgrader submit`; you need no zip. Your code is graded from
> `exercises/`. Save the workbooks first and keep their names, since your feedback comes back under those names.

"""


def source_files(release: Release, questions: bool) -> dict[str, bytes]:
    with zipfile.ZipFile(release.private / "student.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for unit in release.units:
        if f"{unit}.ipynb" not in files:
            raise Unusable(f"The release has no workbook {unit}.ipynb. Release the course again.")
        files[f"{unit}.ipynb"] = _workbook(files[f"{unit}.ipynb"], _model_answers(release, unit), questions)
    return files | {"README.md": _HANDING_IN + files.get("README.md", b"")}


def _model_answers(release: Release, unit: str) -> dict[int, str]:
    parts = _SECTION.split(read_answers(Course(release.private / "course"), unit))
    return {int(number): text.strip() for number, text in zip(parts[1::2], parts[2::2], strict=True)}


def _workbook(data: bytes, answers: dict[int, str], questions: bool) -> bytes:
    notebook = json.loads(data)
    notebook["metadata"]["kernelspec"]["language"] = GUARD
    notebook["cells"] = [cell for cell in notebook["cells"] if questions or not question_number(cell)]
    for cell in filter(is_answer, notebook["cells"]):
        if answer := answers.get(question_number(cell) or 0):
            cell["source"] = answer.splitlines(keepends=True)
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
