"""student.ipynb: the whole assignment in one notebook, made of the same stubs and workbooks as the kit."""

import ast
import base64
import hashlib
import io
import json
import lzma
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.judge import ExerciseId, by_unit
from autograder.proof import HANDED_OUT, KIT_BANK, Course
from rnnlab.assignment.terms import Terms
from rnnlab.files import zip_bytes
from rnnlab.releasing.kit import libraries_of, rendered
from rnnlab.releasing.workbooks import SHARED_IMPORTS, WorkbookCell, graded_cell_id, lesson_cells, notebook_of
from rnnlab.statements import TopLevel, statements

MAX_BYTES = 950_000  # Kaggle takes a notebook of up to 1 MB

_FOLDERS = ("autograder/", "exercises/", "experiments/", "grading_tests/")
_EFFORTS = (1, 6)  # at compressing; the second is several times slower, and saves a tenth
_LONGEST_GIVEN = 8_000  # characters; a longer file is only named
_SETUP = """\
# @title Setup: run this cell first. You need not read it.
# rnnlab setup begins
_CARRIED = "{carried}"


{code}

_set_up_kit({fingerprint!r}, {url!r}, _CARRIED)
del _set_up_kit, _CARRIED

import numpy as np

from autograder.kit.notebook import start
from autograder.kit.workbook import check, hint, standing
{shared}

start()
# rnnlab setup ends"""


class StudentNotebook:
    def __init__(
        self, course: Course, points: Mapping[ExerciseId, float], terms: Terms, facts: Mapping[str, object]
    ) -> None:
        """`facts` are what the kit's templates are given."""
        self._course, self._points, self._terms, self._facts = course, points, terms, facts
        self._units = by_unit(points)
        self._lessons = {unit: list(lesson_cells(course, unit, points, [], terms)) for unit in self._units}
        self._stubs = {unit: _stub_cells(course.stub(unit), names) for unit, names in self._units.items()}

    def kit_files(self) -> dict[str, bytes]:
        """What the kit must know of the notebooks, to tell the student's cells from those that were given."""
        handed_out = {
            "heading": self._terms.heading,
            "ending": self._text("ending"),
            "exercises": list(self._points),
            "stubs": {unit: "".join(each.text for each in statements(self._course.stub(unit))) for unit in self._units},
            "stub_cells": [source for cells in self._stubs.values() for source in cells.values()],
            "lessons": {
                unit: [cell.source for cell in cells if cell.kind == "code" and not cell.nbgrader]
                for unit, cells in self._lessons.items()
            },
        }
        return {HANDED_OUT: json.dumps(handed_out, indent=0).encode()}

    def to_bytes(self, kit: Mapping[str, bytes], remarks: list[str]) -> bytes:
        body = [*self._given(), *(cell for unit in self._units for cell in self._unit(unit))]
        body += [WorkbookCell("markdown", self._text("ending")), WorkbookCell("code", "standing()")]
        carried = _carried(kit, room=MAX_BYTES - len(notebook_of(body)) - 20_000)
        if not carried and not self._terms.kit_url:
            remarks.append(
                "The kit is too large for student.ipynb to carry, so its students also need student.zip. "
                "To spare them the upload, give its address as kit_url in the assignment file."
            )
        opening = self._text("opening", is_carried=bool(carried))
        code = Path(__file__).with_name("notebook_setup.py").read_text("utf-8").partition("\n\n\n")[2]
        setup = _SETUP.format(
            carried=carried, code=code, fingerprint=_fingerprint(kit), url=self._terms.kit_url, shared=SHARED_IMPORTS
        )
        folded = {"cellView": "form", "jupyter": {"source_hidden": True}, "_kg_hide-input": True}
        return notebook_of([WorkbookCell("markdown", opening), WorkbookCell("code", setup, metadata=folded), *body])

    def _text(self, part: str, **more: object) -> str:
        units, libraries = list(self._units), libraries_of(self._course, list(self._units))
        return rendered(f"parts/notebook-{part}.md", units=units, libraries=libraries, **self._facts, **more).strip()

    def _given(self) -> Iterator[WorkbookCell]:
        """The student has no folder in which to look these up."""
        files = {name: data for unit in self._units for name, data in self._course.given(unit).items()}
        shown = [
            f"`exercises/{name}`:\n\n````python\n{data.decode(errors='replace').strip()}\n````"
            if name.endswith(".py") and len(data) <= _LONGEST_GIVEN
            else f"`exercises/{name}` comes with the checks."
            for name, data in files.items()
        ]
        if shown:
            yield WorkbookCell("markdown", "\n\n".join(["## What you are given", *shown]))

    def _unit(self, unit: str) -> Iterator[WorkbookCell]:
        title, *cells = self._lessons[unit]
        stubs = {graded_cell_id(ExerciseId.of(unit, name)): source for name, source in self._stubs[unit].items()}
        yield title
        if opening := self._stubs[unit][""]:
            yield WorkbookCell("code", opening)
        for cell in cells:
            if cell.kind != "code":
                yield cell
            elif cell.nbgrader:  # a check. Nothing here goes through nbgrader, and a locked cell only hinders
                yield from (WorkbookCell("code", stubs[cell.nbgrader["grade_id"]]), cell._replace(nbgrader=None))
            elif cell.source.startswith("%%needs"):
                yield cell._replace(source=cell.source.replace("%%needs", f"%%lesson {unit} needs", 1))
            elif cell.source.startswith("%%"):
                yield cell
            else:
                yield cell._replace(source=f"%%lesson {unit}\n{cell.source}")
        if len(self._units) > 1:
            yield WorkbookCell("code", f'standing("{unit}")')


def _stub_cells(path: Path, exercises: list[ExerciseId]) -> dict[str, str]:
    """By function. The docstring, the imports and the helpers are under "", but for those that need an exercise."""
    functions = {name.function for name in exercises}
    cells: dict[str, list[TopLevel]] = {"": []}
    for statement in statements(path):
        if isinstance(statement.node, ast.If) and "__name__" in ast.unparse(statement.node.test):
            continue  # a notebook would run it
        needing = [name for name, parts in cells.items() if name and any(statement.uses & each.names for each in parts)]
        cells.setdefault(min(statement.names & functions, default=["", *needing][-1]), []).append(statement)
    return {name: "".join(each.text for each in parts).strip() for name, parts in cells.items()}


def _fingerprint(kit: Mapping[str, bytes]) -> str:
    """As the setup cell takes it."""
    with zipfile.ZipFile(io.BytesIO(kit[KIT_BANK])) as bank:
        return hashlib.sha256(b"".join([kit[HANDED_OUT], *map(bank.read, sorted(bank.namelist()))])).hexdigest()[:16]


def _carried(kit: Mapping[str, bytes], room: int) -> str:
    """The kit as text, or nothing if it does not fit."""
    packed = zip_bytes({name: data for name, data in kit.items() if name.startswith(_FOLDERS)}, zipfile.ZIP_STORED)
    if len(packed) > 20 * MAX_BYTES:  # no effort would do
        return ""
    texts = (base64.b64encode(lzma.compress(packed, preset=effort)).decode() for effort in _EFFORTS)
    return next((text for text in texts if len(text) <= room), "")
