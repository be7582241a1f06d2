"""Writes the engine's marks and feedback into a rebuilt notebook. All but the code is plain text."""

from collections.abc import Iterable, Mapping
from textwrap import fill

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_output

from autograder.judge import ExerciseResult, Result, Status, wording
from rnnlab.nbgrader.cells import ADDED, Notebook, grade_id
from rnnlab.nbgrader.markup import code_output, literal
from rnnlab.nbgrader.rebuild import Rebuilt, Workbook, text_cell
from rnnlab.pages import code, text
from rnnlab.releasing.workbooks import graded_cell_id

_WIDTH = 110


def marked(workbook: Workbook, rebuilt: Rebuilt, result: Result, doubts: Mapping[str, list[str]]) -> Notebook:
    """`doubts` are the reasons, by grade id, for which a marker should look at a cell."""
    exercises = {graded_cell_id(exercise.name): exercise for exercise in result.exercises}
    cells = []
    for cell in rebuilt.cells:
        name = grade_id(cell)
        said = _lines(f"For the marker: {cause}." for cause in doubts.get(name, []))
        if name in exercises:
            cells.append(cell | {"outputs": _outputs(exercises[name], result, said)})
        else:
            cells += [cell] + [text_cell(literal(said))] * bool(said)
    if notes := rebuilt.notes + result.notes:
        cells.insert(0, text_cell(literal(_lines(f"Note: {note}" for note in notes))))
    # nbgrader's own table of contents calls every exercise "Test cell".
    short = [name for name in map(grade_id, cells) if name in exercises and exercises[name].status is not Status.PASSED]
    if short and result.graded:
        links = (f"[`{exercises[name].name.function}`](#{name})" for name in short)
        cells.insert(0, text_cell(f"**What to look at:** {', '.join(links)}"))
    notebook = nbformat.from_dict(workbook.notebook | {"cells": cells, "nbformat_minor": 5})
    for number, cell in enumerate(notebook.cells):
        if cell.get("id", ADDED) == ADDED:
            cell.id = f"{ADDED}-{number}"
    return notebook


def _outputs(exercise: ExerciseResult, result: Result, for_marker: str) -> list[NotebookNode]:
    """Outputs in which stock nbgrader would read the same mark: a leading number, or 0 for anything on stderr."""
    if not result.graded:
        cause = _lines([f"Your submission could not be graded: {wording.why_not_graded(result)}"])
        return [new_output("stream", name="stderr", text="\n\n".join(filter(None, [cause, for_marker])))]
    mark = f"Automatic mark: {text.number(exercise.score)} of {text.number(exercise.max_score)}"
    said = [for_marker, *(_lines([sentence]) for sentence in wording.explanation(exercise, result.exercises))]
    outputs = [new_output("execute_result", {"text/plain": repr(float(exercise.score)), "text/html": f"<b>{mark}</b>"})]
    checks = _lines(wording.breakdown(exercise))
    if exercise.listings:
        plain = "\n".join(line for listing in exercise.listings for line in wording.code_as_text(listing))
        outputs += [*_stream(said), code_output(code.listings(exercise.listings), plain), *_stream([checks])]
    else:
        outputs += _stream([*said, checks])
    if snippet := wording.first_snippet(exercise):
        outputs.append(code_output(code.snippet(snippet), "\n".join([f"{wording.SEE_IT_AGAIN}:", *snippet])))
    return outputs


def _stream(paragraphs: list[str]) -> list[NotebookNode]:
    return [new_output("stream", text="\n\n".join(filter(None, paragraphs)))] if any(paragraphs) else []


def _lines(lines: Iterable[str]) -> str:
    """Wrapped, since nbgrader's pages do not wrap."""
    whole = str(text.visible("\n".join(lines))).split("\n")
    return "\n".join(fill(line, _WIDTH, subsequent_indent=" " * 8) if len(line) > _WIDTH else line for line in whole)
