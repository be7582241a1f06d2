"""Grades a synthetic class as modules and in three forms of notebook, and compares the marks and the time.

Run: python -m benchmarks.notebooks [--students 20]
"""

import ast
import base64
import csv
import json
import random
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat
import typer
from nbconvert import PythonExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from benchmarks.measure import measure
from benchmarks.peers import tool
from benchmarks.synthetic_class import Modules, synthetic_class
from tests.support import rnnlab, write

_OPENING = "!pip install -q numpy\n%matplotlib inline\nfrom google.colab import drive\ndrive.mount('/content/drive')"
_TRAINING = "%%time\nlosses = []\nwhile True:\n    losses.append(0)"
_PLOT = base64.b64encode(b"\x89PNG" + random.Random(0).randbytes(60_000)).decode()  # the size of a real one


def _statements(module: str) -> Iterator[tuple[str, str]]:
    """The text of each top-level statement, after the name of the function that it defines, if any."""
    lines, start = module.split("\n"), 0
    for node in ast.parse(module).body:
        yield node.name if isinstance(node, ast.FunctionDef) else "", "\n".join(lines[start : node.end_lineno])
        start = node.end_lineno or start


def from_scratch(modules: Modules) -> nbformat.NotebookNode:
    """All units in one namespace, a cell to a statement, among cells that must never be run."""
    cells = [new_code_cell(_OPENING)]
    for unit, module in modules.items():
        cells.append(new_markdown_cell(f"# {unit}"))
        for function, text in _statements(module):
            cells.append(new_code_cell(text))
            if function:
                cells.append(new_code_cell(f'check("{function}")\n{function} = {function}(0)'))
        cells.append(new_code_cell(_TRAINING))
    return new_notebook(cells=cells)


def worked_through(release: Path, modules: Modules, answers: Mapping[str, str] = {}) -> str:
    """The release's student.ipynb with this code, a plot below each lesson, and answers by their cells' ids."""
    notebook = json.loads((release / "student.ipynb").read_text("utf-8"))
    stubs = {}
    for cell in notebook["cells"]:
        cell["source"] = source = answers.get(cell["id"]) or "".join(cell["source"])
        if source.startswith("%%lesson"):
            cell["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": {"image/png": _PLOT}}]
        elif stub := re.match(r"def (\w+)", source):
            stubs[stub[1]] = cell
    for module in modules.values():
        code = ""
        for function, text in _statements(module):  # imports and helpers share the cell of the next exercise
            code += text + "\n"
            if function in stubs:
                last, stubs[function]["source"], code = stubs[function], code, ""
        last["source"] += code
    return json.dumps(notebook, indent=1)


def forms_of(release: Path, modules: Modules) -> dict[str, dict[str, str]]:
    notebook = from_scratch(modules)
    return {
        "modules": {f"{unit}.py": text for unit, text in modules.items()},
        "student.ipynb with plots": {"student.ipynb": worked_through(release, modules)},
        "notebooks from scratch": {"Untitled.ipynb": nbformat.writes(notebook)},
        "exports of those": {"hw1.py": PythonExporter().from_notebook_node(notebook)[0]},
    }


def main(students: int = 20, seed: int = 0, keep: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        if not (release := folder / "release").exists():
            rnnlab("release", release, "--seed", 0)
        work = {name: forms_of(release, modules) for name, modules in synthetic_class(release, students, seed).items()}
        marks = {}
        for form in next(iter(work.values())):
            for student, forms in work.items():
                write(folder / form / student, forms[form])
            cost = measure([tool("rnnlab"), "grade", release, folder / form, "--out", folder / f"{form}-marks"])
            print(f"{form}: {cost.wall:.1f} s, {cost.cpu:.1f} s of CPU time", flush=True)
            with (folder / f"{form}-marks" / "grades.csv").open(encoding="utf-8", newline="") as sheet:
                marks[form] = list(csv.DictReader(sheet))
    differing = [
        f"{ours['student']}, {column}: {ours.get(column)!r} as modules, {theirs.get(column)!r} as {form}"
        for form, rows in marks.items()
        for ours, theirs in zip(marks["modules"], rows, strict=True)
        for column in ours | theirs
        if ours.get(column, "") != theirs.get(column, "")
    ]
    print(f"{len(differing)} marks or notes of {students} students differ", *differing, sep="\n")
    raise typer.Exit(bool(differing))


if __name__ == "__main__":
    typer.run(main)
