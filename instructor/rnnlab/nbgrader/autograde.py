"""`nbgrader autograde`: the engine grades our assignments, and nbgrader any others."""

import glob
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import ClearOutputPreprocessor, ExecutePreprocessor
from nbgrader import preprocessors as stock
from nbgrader.converters import NbGraderException

from autograder.errors import Unconfined, Unusable
from autograder.judge import harmless
from rnnlab.nbgrader.accounts import close_course, close_folders
from rnnlab.nbgrader.assignment import asked_for
from rnnlab.nbgrader.marking import AssignmentRun
from rnnlab.nbgrader.others import ConfinedAutograde

# The steps whose work is done by the engine, by rebuilding the notebooks, or by `Book`.
_REPLACED = (
    *(ExecutePreprocessor, ClearOutputPreprocessor, stock.DeduplicateIds, stock.OverwriteKernelspec),
    *(stock.OverwriteCells, stock.CheckCellMetadata, stock.SaveAutoGrades),
)


class EngineAutograde(ConfinedAutograde):
    def init_notebooks(self) -> None:
        self._ours = {each: each.students("submitted", self.coursedir.student_id) for each in asked_for(self.coursedir)}
        folders = {each.folder("submitted", student) for each, students in self._ours.items() for student in students}
        asked = glob.glob(self._format_source(self.coursedir.assignment_id, self.coursedir.student_id))  # noqa: PTH207
        self.assignments: dict[str, list[str]] = {}
        if not folders or set(map(Path, asked)) - folders:
            try:
                super().init_notebooks()
            except NbGraderException:  # it found no notebooks, and our submissions need none
                if not folders:
                    raise
            self.assignments = {path: found for path, found in self.assignments.items() if Path(path) not in folders}

    def convert_notebooks(self) -> None:
        self.faults, self.warnings = [], []
        try:
            self.warnings += close_course(self.coursedir)
            for assignment, students in self._ours.items():
                try:
                    if students:
                        AssignmentRun(self, assignment, self._own_steps()).mark_all(students)
                        close_folders(assignment)
                except Unconfined as cause:
                    self.faults.append(f"{cause} That is an option of `rnnlab nbgrader`.")
                except Unusable as cause:
                    self.faults.append(str(cause))
            super().convert_notebooks()
        except Unusable as cause:
            self.faults += str(cause).splitlines()
        finally:  # last, so that they are seen
            for warning in self.warnings:
                self.log.warning("%s", harmless(warning))
            for fault in self.faults:
                self.log.error("%s", harmless(fault))
        if self.faults:
            raise NbGraderException("\n".join(map(harmless, self.faults)))

    def _own_steps(self) -> list[Any]:
        """The course's preprocessors that still have work to do."""
        self.exporter._preprocessors = []
        for step in (*self.sanitize_preprocessors, *self.autograde_preprocessors):
            self.exporter.register_preprocessor(step)
        return [step for step in self.exporter._preprocessors if not isinstance(step, _REPLACED)]
