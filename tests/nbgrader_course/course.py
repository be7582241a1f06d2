"""An nbgrader course to test with, and ways to spoil a workbook."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

from tests.support import write

QUESTION = "cells-question-1"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


@dataclass
class Course:
    root: Path

    def run(self, *arguments, status=0, cwd=None):
        """A real nbgrader command. Returns all that it printed."""
        command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=cwd or self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def config(self):
        return PyFileConfigLoader("nbgrader_config.py", str(self.root)).load_config()

    def api(self):
        """What formgrader's buttons call."""
        config = self.config()
        config.CourseDirectory.root = str(self.root)
        return NbGraderAPI(config=config)

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")

    def grades(self, student, assignment="rnn"):
        with self.gradebook() as gradebook:
            submissions = [each for each in gradebook.assignment_submissions(assignment) if each.student_id == student]
            return {
                grade.name: grade.to_dict() for each in submissions for book in each.notebooks for grade in book.grades
            }

    def marks(self, student, assignment="rnn"):
        """The exercises' automatic scores, under the engine's names."""
        grades = self.grades(student, assignment).items()
        return {name.replace("-", "."): grade["auto_score"] for name, grade in grades if "-question-" not in name}

    def hand_in(self, student, modules, assignment="rnn", when="2030-01-01 10:00:00 UTC"):
        """A submission as `collect` leaves it."""
        folder = self.root / "submitted" / student / assignment
        shutil.copytree(self.root / "release" / assignment, folder, dirs_exist_ok=True)
        write(folder / "exercises", modules)
        return write(folder, {"timestamp.txt": when, "submission_secret.txt": student})


def isolate(patch, folder):
    """Keep nbgrader and Jupyter away from the settings and the exchange of whoever runs the tests."""
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        patch.setenv(name, str(folder / name.lower()))
    patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def edit_cells(path, change):
    """Call `change` with the notebook's cells, and with a function that finds one by its id."""
    notebook = json.loads(path.read_text())
    cells = notebook["cells"]
    change(cells, lambda name: next(cell for cell in cells if cell["id"] == name))
    path.write_text(json.dumps(notebook))


def answer(path, text):
    edit_cells(path, lambda cells, find: find(QUESTION).update(source=text))


def ordinary_notebook():
    """A stock assignment, which only a kernel can grade."""

    def cell(source, name, **role):
        flags = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": flags | {"grade_id": name} | role}, id=name)

    cells = [
        cell("### BEGIN SOLUTION\nx = 42\n### END SOLUTION", "work", solution=True),
        cell("assert x == 42", "right", grade=True, locked=True, points=3),
        cell("assert x == 41", "wrong", grade=True, locked=True, points=2),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return json.dumps(new_notebook(cells=cells, metadata={"kernelspec": kernel}))
