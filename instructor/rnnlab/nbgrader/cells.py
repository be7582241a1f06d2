"""What the cells of a workbook are to nbgrader, and whether they agree with a release."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from nbformat import NotebookNode

from autograder.errors import Unusable
from autograder.judge import ExerciseId
from rnnlab.releasing.workbooks import graded_cell_id

Cell = dict[str, Any]
Notebook = NotebookNode

ADDED = "added"  # how the id begins of a cell in a marked notebook that is not one of the released cells

_QUESTION = re.compile(r"\w+-question-(\d+)(-prompt)?")


def role(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def grade_id(cell: Cell) -> str:
    return role(cell).get("grade_id", "")


def is_answer(cell: Cell) -> bool:
    return bool(role(cell).get("solution"))


def is_automatic(cell: Cell) -> bool:
    """Whether stock nbgrader would score the cell by running it."""
    return bool(role(cell).get("grade")) and not is_answer(cell) and cell["cell_type"] == "code"


def question_number(cell: Cell) -> int | None:
    """For the prompt and the answer of one of the release's written questions."""
    match = _QUESTION.fullmatch(grade_id(cell))
    return int(match[1]) if match else None


def answers_in(cells: Sequence[Cell]) -> dict[str, list[Cell]]:
    """Each answer in a rebuilt notebook, by grade id: its cell, with the student's own cells around it."""

    def own(places: range) -> list[Cell]:
        return list(takewhile(lambda cell: cell.get("id", "").startswith(ADDED), (cells[place] for place in places)))

    return {
        grade_id(cell): [*reversed(own(range(place - 1, -1, -1))), cell, *own(range(place + 1, len(cells)))]
        for place, cell in enumerate(cells)
        if is_answer(cell)
    }


def require_points(cells: Iterable[Cell], points: Mapping[ExerciseId, float], where: object, remedy: str) -> None:
    """Make sure that the automatically graded cells are the exercises, each once and with its points."""
    found = sorted((grade_id(cell), float(role(cell)["points"])) for cell in cells if is_automatic(cell))
    wanted = {graded_cell_id(name): worth for name, worth in points.items()}
    for name, worth in found:
        if name not in wanted:
            raise Unusable(
                f"In {where}, the autograded cell {name} is not an exercise of the release, or not its only cell, and "
                f"no kernel runs this assignment. {remedy}"
            )
        if worth != (due := wanted.pop(name)):
            raise Unusable(f"In {where}, {name} is worth {worth:g} points, but the release says {due:g}. {remedy}")
    if wanted:
        raise Unusable(f"In {where}, the graded cell {next(iter(wanted))} is missing. {remedy}")
