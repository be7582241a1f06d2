"""Makes a unit's notebook from its workbook text, with the cell metadata that stock nbgrader expects."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course import Course
from autograder.errors import Unusable
from autograder.kit.workbook import qualified

QUESTION_POINTS = 2
UNANSWERED = "YOUR ANSWER HERE"

_CHECK = re.compile(r"""check\(["'](\w+)["']\)""")
_NEEDS = re.compile(r"%%needs\b(.*)")
_QUESTION = re.compile(r"#+ Question\b *\d*")
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_HOW_TO = """\
Write your code in `exercises/{unit}.py`, not here. Save that file and run a cell again: it loads what you saved. A \
`check` cell runs one exercise's public checks; hidden ones decide the mark. A `%%needs` cell puts your functions to \
work once they pass, and you are welcome to change it. In cells of your own, your module is `{unit}`."""
_SETUP = """\
import numpy as np

from autograder.kit.workbook import check, standing, start
from experiments import BLUE, CELL_COLOURS, GREEN, GREY, ORANGE, PURPLE, QUICK, RED, SKY, panels, progress, table

start("{unit}")"""


class Cell(NamedTuple):
    kind: str  # "markdown" or "code"
    source: str
    nbgrader: dict[str, Any] | None = None


def notebooks(course: Course, points: Mapping[str, float], remarks: list[str]) -> dict[str, bytes]:
    """One notebook for each unit of these exercises. What had to be left out is added to `remarks`."""
    units = dict.fromkeys(name.partition(".")[0] for name in points)
    return {f"{unit}.ipynb": _notebook(_cells(course, unit, points, remarks)) for unit in units}


def answers_path(course: Course, unit: str) -> Path:
    return course.root / "solutions" / "answers" / f"{unit}.md"


def read_answers(course: Course, unit: str) -> str:
    path = answers_path(course, unit)
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def read_workbook(path: Path) -> list[Cell]:
    # With Jupyter installed, jsonschema spends 0.6 s on a grammar of web addresses, of which a notebook needs none.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    import jupytext

    try:
        text = path.read_text(encoding="utf-8-sig")
        cells = jupytext.reads(text, {"extension": ".md", "split_at_heading": True}).cells
    except Exception as error:  # jupytext passes on whatever its parsers raise
        raise Unusable(f"The workbook {path} cannot be read: {error}") from error
    return [Cell(cell.cell_type, cell.source.strip()) for cell in cells if cell.source.strip()]


def _cells(course: Course, unit: str, points: Mapping[str, float], remarks: list[str]) -> Iterator[Cell]:
    path = course.root / "exercises" / "workbooks" / f"{unit}.md"
    written = read_workbook(path) if path.exists() else []
    has_title = written and written[0].kind == "markdown" and not _QUESTION.match(written[0].source)
    yield written.pop(0) if has_title else Cell("markdown", f"# {unit.replace('_', ' ').capitalize()}")
    yield Cell("markdown", _HOW_TO.format(unit=unit))
    yield Cell("code", _SETUP.format(unit=unit))
    unchecked = [name for name in points if name.startswith(f"{unit}.")]
    released, questions = {name.partition(".")[0] for name in points}, 0
    for cell in written:
        if cell.kind == "markdown" and _QUESTION.match(cell.source):
            questions += 1
            yield from _question(unit, questions, cell.source)
        elif cell.kind == "code" and (call := _CHECK.fullmatch(cell.source)):
            if (name := f"{unit}.{call[1]}") in unchecked:
                unchecked.remove(name)
                yield _graded(name, points[name])
            else:
                why = "it is checked twice" if name in points else "there is no such exercise"
                remarks.append(f"workbooks/{path.name}: {call[0]} was left out, since {why}.")
        elif cell.kind == "code" and (magic := _NEEDS.match(cell.source)):
            missing = [name for name in qualified(unit, magic[1]) if name not in points]
            if unknown := [name for name in missing if name.partition(".")[0] in released]:
                remarks.append(f"workbooks/{path.name}: a cell was left out, since there is no exercise {unknown[0]}.")
            elif missing:
                yield Cell(
                    "markdown", f"*This step needs the unit `{missing[0].partition('.')[0]}`, which you do not have.*"
                )
            else:
                yield cell
        else:
            yield cell
    answers = len(re.findall(f"(?m)^{_QUESTION.pattern}", read_answers(course, unit)))
    if answers != questions:
        remarks.append(f"workbooks/{path.name} has {questions} questions, but answers/{path.name} has {answers}.")
    for name in unchecked:
        yield Cell(
            "markdown", f"## `{name.partition('.')[2]}`\n\nIts docstring in `exercises/{unit}.py` states the task."
        )
        yield _graded(name, points[name])
    yield Cell("markdown", "## Where you stand")
    yield Cell("code", f'standing("{unit}")')


def _graded(name: str, points: float) -> Cell:
    return Cell("code", f'check("{name}")', _metadata(name.replace(".", "-"), points))


def _question(unit: str, number: int, text: str) -> Iterator[Cell]:
    name = f"{unit}-question-{number}"
    yield Cell("markdown", _QUESTION.sub(f"### Question {number}", text, count=1), _metadata(f"{name}-prompt"))
    yield Cell("markdown", UNANSWERED, _metadata(name, QUESTION_POINTS, solution=True))


def _metadata(grade_id: str, points: float | None = None, solution: bool = False) -> dict[str, Any]:
    flags = {"grade": points is not None, "locked": not solution, "solution": solution, "task": False}
    return {"grade_id": grade_id, "schema_version": 3, **flags} | ({} if points is None else {"points": points})


def _notebook(cells: Iterator[Cell]) -> bytes:
    stored = []
    for position, cell in enumerate(cells):
        entry: dict[str, Any] = {"cell_type": cell.kind, "id": f"cell-{position}", "metadata": {}}
        entry["source"] = cell.source.splitlines(keepends=True)
        if cell.kind == "code":
            entry |= {"execution_count": None, "outputs": []}
        if cell.nbgrader:
            entry["id"] = cell.nbgrader["grade_id"][-64:]  # the most that the format allows
            entry["metadata"] = {"nbgrader": cell.nbgrader, "deletable": False, "editable": cell.nbgrader["solution"]}
        stored.append(entry)
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    notebook = {"cells": stored, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
