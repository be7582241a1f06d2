"""Writes the engine's marks and feedback into a rebuilt notebook, as plain text, which nbgrader's pages escape."""

from collections.abc import Iterable
from textwrap import fill
from typing import Any

import nbformat

from autograder.judge import ExerciseResult, Result, Status, wording
from rnnlab.nbgrader.cells import Notebook, grade_id
from rnnlab.nbgrader.markup import literal
from rnnlab.nbgrader.rebuild import Rebuilt, Workbook, text_cell
from rnnlab.pages import text
from rnnlab.releasing.workbooks import graded_cell_id

_WIDTH = 110


def marked(workbook: Workbook, rebuilt: Rebuilt, result: Result) -> Notebook:
    exercises = {graded_cell_id(exercise.name): exercise for exercise in result.exercises}
    cells = [
        cell | {"outputs": _outputs(exercises[grade_id(cell)], result)} if grade_id(cell) in exercises else cell
        for cell in rebuilt.cells
    ]
    if notes := rebuilt.notes + result.notes:
        cells.insert(0, text_cell(literal(_lines(f"Note: {note}" for note in notes))))
    # nbgrader's own table of contents calls every exercise "Test cell".
    short = [name for name in map(grade_id, cells) if name in exercises and exercises[name].status is not Status.PASSED]
    if short and result.graded:
        links = (f"[`{exercises[name].name.function}`](#{name})" for name in short)
        cells.insert(0, text_cell(f"**What to look at:** {', '.join(links)}"))
    notebook = nbformat.from_dict(workbook.notebook | {"cells": cells, "nbformat_minor": 5})
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"added-{number}")
    return notebook


def _outputs(exercise: ExerciseResult, result: Result) -> list[dict[str, Any]]:
    """Outputs in which stock nbgrader would read the same mark: a leading number, or 0 for anything on stderr."""
    if not result.graded:
        cause = _lines([f"Your submission could not be graded: {wording.why_not_graded(result)}"])
        return [{"output_type": "stream", "name": "stderr", "text": cause}]
    score = {"text/plain": repr(float(exercise.score))}
    return [
        {"output_type": "execute_result", "data": score, "metadata": {}, "execution_count": None},
        {"output_type": "stream", "name": "stdout", "text": _lines(wording.as_text(exercise))},
    ]


def _lines(lines: Iterable[str]) -> str:
    """Wrapped, since nbgrader's pages do not wrap."""
    whole = str(text.visible("\n".join(lines))).split("\n")
    return "\n".join(fill(line, _WIDTH, subsequent_indent=" " * 8) if len(line) > _WIDTH else line for line in whole)
