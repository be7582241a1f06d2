"""Times `rnnlab grade` on regrades, on a class with hangs, and from a cold start.

Run: python -m benchmarks.marking [--whole RELEASE]
"""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.measure import Cost, measure, median
from benchmarks.peers import tool
from benchmarks.synthetic_class import synthetic_class
from rnnlab.files import read_tree, write_tree
from tests.support import edited, write

RNNLAB = tool("rnnlab")
HANGS = [  # on every call, and on an edge that several checks try
    ("cells.sigmoid", "while True: pass"),
    ("gradients.gradient_factor", "while steps == 0: pass"),
]

Class = dict[str, dict[str, str]]  # each student's files


def main(
    mixed: Annotated[int, typer.Option(help="Submissions with mistakes, for the regrades and the hangs.")] = 20,
    whole: Annotated[Path | None, typer.Option(help="A release of all units, for the cold start.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        measure([RNNLAB, "release", folder / "release", "--seed", 0])
        print("| `rnnlab grade` | submissions | wall s | CPU s |\n|---|--:|--:|--:|")
        students = _class(folder, mixed)
        _row("with mistakes", mixed, _grade(folder, "mixed", students))
        _row("the same, and one in ten hangs", mixed, _grade(folder, "hangs", _with_hangs(students)))
        _regrades(folder, students)
        if whole:
            _row("all units, from a cold start", 1, _cold_start(folder, whole))


def _class(folder: Path, size: int) -> Class:
    students = synthetic_class(folder / "release", size, 0)
    return {name: {f"{unit}.py": text for unit, text in modules.items()} for name, modules in students.items()}


def _with_hangs(students: Class) -> Class:
    hanging = {}
    for number, name in enumerate(list(students)[::10]):
        exercise, line = HANGS[number % len(HANGS)]
        hanging[name] = edited(students[name], exercise, first=line)
    return students | hanging


def _regrades(folder: Path, students: Class) -> None:
    """Each starts from the marks of the class with mistakes."""
    for name in ("resubmitted", "corrected"):
        shutil.copytree(folder / "mixed-out", folder / f"{name}-out")
    changed = {name: files | {"padding.py": files["padding.py"] + "# again\n"} for name, files in students.items()}
    _row("again, after all resubmit one module", len(students), _grade(folder, "resubmitted", changed))
    measure([RNNLAB, "new", folder / "course"])
    checks = folder / "course/grading_tests/hidden/test_padding.py"
    checks.write_text(re.sub(r'(?s)(@check\(.*?""")', r"\1Corrected: ", checks.read_text(), count=1))
    measure([RNNLAB, "release", folder / "fixed", "--course", folder / "course", "--cases-from", folder / "release"])
    _row("again, after one check is corrected", len(students), _grade(folder, "corrected", students, "fixed"))


def _cold_start(folder: Path, release: Path) -> Cost:
    write_tree(folder / "one/ada", read_tree(release / "private/course/solutions", "[!_]*.py"))
    return median(lambda n: measure([RNNLAB, "grade", release, folder / "one", "--out", folder / f"one-out{n}"]), 3)


def _grade(folder: Path, name: str, students: Class, release: str = "release") -> Cost:
    for student, files in students.items():
        write(folder / name / student, files)
    return measure([RNNLAB, "grade", folder / release, folder / name, "--out", folder / f"{name}-out"])


def _row(what: str, submissions: int, cost: Cost) -> None:
    print(f"| {what} | {submissions} | {cost.wall:.2f} | {cost.cpu:.2f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
