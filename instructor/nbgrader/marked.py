"""Writes the engine's marks and feedback into a rebuilt notebook, as plain text, which nbgrader's pages escape."""

from collections.abc import Iterable, Iterator
from textwrap import fill, indent
from typing import Any

import nbformat

from autograder.results import ExerciseResult, Result
from instructor.nbgrader.cells import Notebook, exercise_id, grade_id
from instructor.nbgrader.markup import literal
from instructor.nbgrader.rebuild import Rebuilt, Workbook, text_cell
from instructor.pages import text

_WIDTH = 110


def marked(workbook: Workbook, rebuilt: Rebuilt, result: Result) -> Notebook:
    exercises = {exercise_id(exercise.name): exercise for exercise in result.exercises}
    cells = [
        cell | {"outputs": _outputs(exercises[grade_id(cell)], result)} if grade_id(cell) in exercises else cell
        for cell in rebuilt.cells
    ]
    if notes := rebuilt.notes + result.notes:
        cells.insert(0, text_cell(literal(_lines(f"Note: {note}" for note in notes))))
    # nbgrader's own table of contents calls every exercise "Test cell".
    short = [name for name in map(grade_id, cells) if name in exercises and exercises[name].status != "passed"]
    if short and result.graded:
        links = (f"[`{text.function(exercises[name].name)}`](#{name})" for name in short)
        cells.insert(0, text_cell(f"**What to look at:** {', '.join(links)}"))
    notebook = nbformat.from_dict(workbook.notebook | {"cells": cells, "nbformat_minor": 5})
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"added-{number}")
    return notebook


def _outputs(exercise: ExerciseResult, result: Result) -> list[dict[str, Any]]:
    """Outputs in which stock nbgrader would read the same mark: a leading number, or 0 for anything on stderr."""
    if not result.graded:
        cause = _lines([f"Your submission could not be graded: {text.cause(result.attention)}"])
        return [{"output_type": "stream", "name": "stderr", "text": cause}]
    score = {"text/plain": repr(float(exercise.score))}
    return [
        {"output_type": "execute_result", "data": score, "metadata": {}, "execution_count": None},
        {"output_type": "stream", "name": "stdout", "text": _lines(_feedback(exercise))},
    ]


def _feedback(exercise: ExerciseResult) -> Iterator[str]:
    if exercise.status == "not_started":
        yield ": ".join(filter(None, ["Not started", *(check.message for check in exercise.checks[:1])]))
        return
    if exercise.diagnosis:
        yield f"{exercise.diagnosis}\n"
    if helpers := " and ".join(map(text.function, exercise.follow_through)):
        yield f"This calls your {helpers}, which went wrong. You are not charged for that again.\n"
    said = ""
    for check in exercise.checks:
        points = f"{text.number(check.points * check.passed)} / {text.number(check.points)}"
        yield f"{'✓' if check.passed else '✗'} {check.title} ({points})"
        evidence = "\n".join(filter(None, [check.message, check.input and f"in the call {text.call(check.input)}"]))
        if not check.passed and evidence not in ("", said):
            said = evidence
            yield indent(evidence, "    ")


def _lines(lines: Iterable[str]) -> str:
    """Wrapped, since nbgrader's pages do not wrap."""
    whole = str(text.visible("\n".join(lines))).split("\n")
    return "\n".join(fill(line, _WIDTH, subsequent_indent=" " * 8) if len(line) > _WIDTH else line for line in whole)
