"""The files that came with the kit. The checks use the kit's own copies, as grading uses the release's."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from autograder.data.bank import Exercise
from autograder.data.course import GIVEN, given_module, original_of
from autograder.runner.compiling import compile_module
from autograder.runner.statements import Program


class GivenFiles:
    def __init__(self, root: Path, exercises: Iterable[Exercise]) -> None:
        names = sorted({name for exercise in exercises for name in exercise.given})
        self.paths = [f"exercises/{name}" for name in names]
        self.programs: dict[str, Program] = {}
        self.notes: list[str] = []
        for name in names:
            original, own = root / original_of(name), root / "exercises" / name
            if name.endswith(".py"):  # under the name that it has in grading, so that it finds its data beside it
                self.programs[given_module(name)] = compile_module(str(own), original.read_bytes())
            if name == f"{GIVEN}.py" and f"exercises.{GIVEN}" not in sys.modules:
                _import_original(original, own)
            if own.is_file() and own.read_bytes().split() == original.read_bytes().split():
                continue
            if name.endswith(".py"):
                self.notes.append(f"{name} was changed; the checks and the grader use the original")
            else:
                self.notes.append(f"{name} was changed; the grader uses the original, so copy {original_of(name)} back")


def _import_original(original: Path, own: Path) -> None:
    """So that the public checks and the workbooks, which import given.py, get it as it was handed out."""
    module = sys.modules[f"exercises.{GIVEN}"] = ModuleType(f"exercises.{GIVEN}")
    module.__file__, module.__package__ = str(own), "exercises"
    with suppress(OSError, ImportError):  # it needs a file that is gone, of which a note tells
        exec(compile(original.read_bytes(), own, "exec"), vars(module))
