"""The stubs and the notebooks' cells as they were handed out, since the student edits the kit's own copies."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.data.ids import ExerciseId
from autograder.data.listings import CellName
from autograder.data.notebooks import CodeCell, NotebookCode, Reading
from autograder.kit import HANDED_OUT


class HandedOut:
    def __init__(self, root: Path) -> None:
        stored = json.loads((root / HANDED_OUT).read_bytes())
        self.heading: str = stored["heading"]  # the assignment's title and course
        self.ending: str = stored["ending"]  # the last text of student.ipynb
        self.stubs: dict[str, str] = stored["stubs"]
        self.exercises = [*map(ExerciseId, stored["exercises"])]
        self.lessons: dict[str, list[str]] = stored["lessons"]  # the code cells of each unit's workbook, but checks
        self._cells = {*stored["stub_cells"], *(cell for cells in self.lessons.values() for cell in cells)}

    def cell(self, source: str, number: CellName) -> CodeCell:
        return CodeCell(source, number, given=source.strip() in self._cells)

    def read(self, notebooks: Sequence[NotebookCode], modules: Mapping[str, str] = {}) -> Reading:
        """As the grader does."""
        from autograder.runner.notebook.rivals import read_notebooks  # a workbook need not wait for it

        return read_notebooks(notebooks, self.stubs, self.exercises, modules)
