"""`nbgrader generate_assignment`: stock, but for two guards that keep nbgrader from going on without the engine.

Without its configuration nbgrader would run the workbooks in a kernel, and store marks that mean nothing. So the source
notebooks and the gradebook each hold a value that stock nbgrader refuses, and prints: the value is the message.
"""

import json
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException

from autograder.errors import Unusable
from autograder.judge import open_release
from autograder.proof import count_stubs
from rnnlab.files import read_tree
from rnnlab.nbgrader.accounts import close_course
from rnnlab.nbgrader.assignment import PRIVATE, Assignment, asked_for
from rnnlab.nbgrader.cells import Notebook, is_answer, question_number, require_points, role
from rnnlab.nbgrader.leftovers import added_texts, drop_leftovers, hidden_pictures
from rnnlab.releasing.leaks import prove_no_leak
from rnnlab.releasing.workbooks import UNANSWERED

_UNPLUGGED = "rnnlab grades this assignment, but is not plugged in"  # how the guard of every format begins
GUARD = (
    f"{_UNPLUGGED}: nbgrader_config.py is missing, broken or from another version of rnnlab, "
    f"rnnlab is not installed beside nbgrader, or {PRIVATE}/ is gone. Mend that, and run `rnnlab nbgrader` again"
)


class GuardedGenerate(GenerateAssignment):
    def convert_notebooks(self) -> None:
        self._ours = {assignment.name: assignment for assignment in asked_for(self.coursedir)}
        try:
            for sentence in close_course(self.coursedir):
                self.log.warning("%s", sentence)
            for assignment in self._ours.values():
                _check_source(assignment)
        except Unusable as cause:
            self.log.error("%s", cause)
            raise NbGraderException(str(cause)) from None
        self.exporter._preprocessors.insert(0, self._for_students)
        self.exporter._preprocessors.append(self._without_leftovers)
        super().convert_notebooks()

    def _for_students(self, notebook: Notebook, resources: dict[str, Any]) -> tuple[Notebook, dict[str, Any]]:
        if resources["nbgrader"]["assignment"] in self._ours:
            if notebook["metadata"].get("kernelspec", {}).get("language", "").startswith(_UNPLUGGED):
                notebook["metadata"]["kernelspec"]["language"] = "python"
            for cell in notebook["cells"]:
                if is_answer(cell) and question_number(cell):  # also in a course that has no ClearSolutions
                    cell["source"] = UNANSWERED
        return notebook, resources

    def _without_leftovers(self, notebook: Notebook, resources: dict[str, Any]) -> tuple[Notebook, dict[str, Any]]:
        if resources["nbgrader"]["assignment"] in self._ours:
            drop_leftovers(notebook)
        return notebook, resources

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        """The last step for each assignment."""
        if assignment := self._ours.get(assignment_id):
            source, release = assignment.folder("source"), assignment.folder("release")
            for path in hidden_pictures(release, read_notebooks(source).values(), read_notebooks(release).values()):
                self.log.warning("Left out %s, since only a model answer shows it", path.relative_to(release))
                path.unlink()
        super().set_permissions(assignment_id, student_id)

    def write_single_notebook(self, output: str, resources: dict[str, Any]) -> None:
        names = resources["nbgrader"]
        if names["assignment"] in self._ours and not self.no_database:
            with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
                # Not a kernel's name but a malformed kernelspec, which stops `autograde --no-execute` too.
                gradebook.find_notebook(names["notebook"], names["assignment"]).kernelspec = json.dumps(GUARD)
                gradebook.db.commit()
        super().write_single_notebook(output, resources)


def read_notebooks(folder: Path) -> dict[str, Notebook]:
    """The instructor's notebooks in a folder, by name."""
    notebooks = {}
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebooks[path.stem] = nbformat.read(path, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise Unusable(f"{path} is not a notebook: {error}") from None
    return notebooks


def _check_source(assignment: Assignment) -> None:
    source = assignment.folder("source")
    cells = [cell for notebook in read_notebooks(source).values() for cell in notebook["cells"]]
    remedy = "Undo the edit, or delete the workbook and run `rnnlab nbgrader` again."
    release = open_release(assignment.private)
    require_points(cells, release.manifest.points, source, remedy)
    # In nbgrader, source/ is where solutions belong. But it strips them from notebooks only.
    course, texts = release.course, read_tree(source, "exercises/*.py")
    for unit in release.units:
        stub, now = course.stub(unit).read_bytes(), texts.get(f"exercises/{unit}.py", b"")
        if count_stubs(now) < count_stubs(stub) or b"BEGIN SOLUTION" in now:
            raise Unusable(
                f"{source / 'exercises' / unit}.py is missing or has solutions in it, which nbgrader would hand out. "
                "Move it away, and run `rnnlab nbgrader` again."
            )
    added = added_texts(assignment)
    shown = [cell for cell in cells if not is_answer(cell) and not role(cell).get("task")]  # nbgrader strips the rest
    prove_no_leak(course, release.units, added | {"*.ipynb": json.dumps({"cells": shown}).encode()})
