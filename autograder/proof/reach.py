"""Refuses a course's code that needs a module or a file which will not be there when the code runs."""

import ast
import os
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from autograder.data.bank import HIDDEN, Exercise
from autograder.data.course import PACKAGES, Course
from autograder.data.replies import Raised, Reply, Returned
from autograder.data.source_files import Import, imports, needed_imports, parse
from autograder.errors import Unusable
from autograder.proof.places import place
from autograder.proof.probing import probe
from autograder.proof.shipping import files_named, with_imported
from autograder.runner.libraries import missing
from autograder.runner.statements import Program

_IN_A_KIT = {*sys.stdlib_module_names, "numpy", "pytest"}
_SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr")


def refuse_beside_student(course: Course, path: Path, programs: Mapping[str, Program], exercise: Exercise) -> None:
    """For a stub, a reference, an adapter or the given code, which runs with nothing but these `programs`."""
    needed = [each for each in needed_imports(path) if each.package not in ("torch", "__future__")]
    statements = [_statement(each) for each in needed]
    for each, statement, reply in zip(needed, statements, probe(programs, exercise, "", statements), strict=True):
        if not isinstance(reply, Returned):
            raise Unusable(
                f"{place(course.root, path, each.line)}: `{statement}` fails where students' code runs. "
                f"{_why_not(course, each, reply)}"
            )
    if path == course.stub(exercise.unit):  # what fails in the other files makes a check fail on the reference
        _refuse_failing_assignments(course, path, programs, exercise)
    data = {file.name for file in _data_files(course)} - {Path(name).name for name in exercise.given}
    for number, line in enumerate(path.read_text("utf-8", "replace").split("\n"), 1):
        if named := data.intersection(re.findall(r"[\w-]+(?:\.[\w-]+)+", line.partition("#")[0])):
            raise Unusable(
                f"{place(course.root, path, number)}: the file {min(named)} is not there when students' code is graded."
                " Put it in exercises/data/, and read it from beside `__file__`."
            )


def _why_not(course: Course, found: Import, reply: Reply) -> str:
    if "solutions" in found.parts or found.package == "grading_tests":
        return "Put what is shared in a module of exercises/; a reference imports another as `from .name import …`."
    if unit := next((each.name for each in course.units() if each.name in found.parts), None):
        return f"It needs the unit {unit}: release that too, or put what is shared in a module of exercises/."
    cause = f"{reply.kinds[0]}: {reply.message}. " if isinstance(reply, Raised) else ""
    return f"{cause}Correct the name, or put the module in exercises/."


def refuse_missing_libraries(course: Course, unit: str) -> None:
    if library := missing(course.libraries(unit)):
        paths = [course.stub(unit), *course.root.glob("exercises/**/*.py"), course.solution(unit)]
        paths += [*course.root.glob("solutions/*.py"), *course.root.glob("grading_tests/adapters/*.py")]
        path, line = next((p, each.line) for p in paths for each in imports(parse(p)) if each.package == library)
        raise Unusable(
            f"{place(course.root, path, line)}: there is no module {library}. Install it if it is a library, "
            "and put it in exercises/ if it is your own."
        )


def _refuse_failing_assignments(
    course: Course, path: Path, programs: Mapping[str, Program], exercise: Exercise
) -> None:
    """The loader leaves out a top-level line that raises, such as one that reads a file, and goes on."""
    lines: dict[str, int] = {}
    for node in parse(path).body:
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.With)) and getattr(node, "value", True):
            names = (part for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))
            local = {id(part) for scope in ast.walk(node) if hasattr(scope, "generators") for part in ast.walk(scope)}
            lines |= {name.id: node.lineno for name in names if id(name) not in local}
    statements = [f"from exercises.{path.stem} import {name}" for name in lines]
    for line, reply in zip(lines.values(), probe(programs, exercise, "", statements), strict=True):
        if not isinstance(reply, Returned):
            raise Unusable(
                f"{place(course.root, path, line)}: this line fails where students' code runs. If it reads a file, "
                "put that in exercises/data/, name it in full, and find it from `__file__`."
            )


def _statement(found: Import) -> str:
    if found.name and found.name != "*":
        return f"from {found.module} import {found.name}"
    return f"__import__({found.module!r})" if not found.package else f"import {found.module}"


def _data_files(course: Course) -> Iterator[Path]:
    for path in (path for package in PACKAGES for path in (course.root / package).rglob("*.*")):
        if path.suffix not in (".py", ".md") and not path.is_relative_to(course.root / "exercises" / "experiments"):
            yield path


def refuse_in_public_checks(course: Course, checks: Path, exercise: Exercise) -> None:
    folder = course.root / "grading_tests" / "public"
    names = ["exercises/__init__.py", "grading_tests/__init__.py", *(f"exercises/{name}" for name in exercise.given)]
    shared, libraries = [course.root / name for name in names], exercise.libraries
    for path in with_imported(course.root, [checks]):
        for found in needed_imports(path) if path.is_relative_to(folder) else ():
            files = list(files_named(course.root, path, found))
            if files or found.package in (*PACKAGES, ""):
                own = (each in (checks, *shared) or is_public_helper(folder, each) for each in files)
                fine = _exists(course, path, found) and all(own)
            else:
                fine = found.package in {*_IN_A_KIT, *libraries} or found.parts[:2] == ["autograder", "api"]
            if not fine:
                raise Unusable(
                    f"{place(course.root, path, found.line)}: `{_statement(found)}` fails in the kit. A public check "
                    "has the standard library, pytest, the unit's libraries and given modules, and helpers in "
                    "grading_tests/public/. To use Hypothesis, write it among the hidden checks with `public=True`."
                )


def is_public_helper(folder: Path, path: Path) -> bool:
    return path.is_relative_to(folder) and not path.name.startswith("test_")


def refuse_in_hidden_checks(course: Course, unit: str) -> None:
    """Also an import that only a wrong answer leads to."""
    for path in with_imported(course.root, [course.checks(HIDDEN, unit)]):
        for found in needed_imports(path) if path.is_relative_to(course.root / "grading_tests") else ():
            if not _exists(course, path, found):
                raise Unusable(
                    f"{place(course.root, path, found.line)}: there is no module {found.module}. A release holds "
                    "exercises/, solutions/ and grading_tests/, and a helper's name starts with its folder's."
                )


def _exists(course: Course, importer: Path, found: Import) -> bool:
    if found.package and found.package not in PACKAGES:
        return found.package in sys.modules or find_spec(found.package) is not None
    dots = len(found.module) - len(found.module.lstrip("."))
    module = (importer.parents[dots - 1] if dots else course.root).joinpath(*found.module.split("."))
    return module.is_dir() or module.with_suffix(".py").is_file()


class OutsideReads:
    """Notes a file that the course's code reads from outside `root`: it is here today, but no release holds it."""

    def __init__(self, root: Path, home: Path) -> None:
        self.root, self.first = root, ""
        installed = [sys.prefix, sys.base_prefix, *filter(None, sys.path), os.environ["HYPOTHESIS_STORAGE_DIRECTORY"]]
        self._there = tuple(f"{Path(folder)}{os.sep}" for folder in [str(root), str(home), *installed, *_SYSTEM])
        self._written: set[str] = set()
        sys.addaudithook(self._notice)

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or self.first:
            return
        name = os.path.normpath(Path(os.fsdecode(arguments[0])).absolute())
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._written.add(name)
        elif not name.startswith(self._there) and name not in self._written and Path(name).is_file():
            for frame, line in traceback.walk_stack(sys._getframe(1)):
                code = Path(frame.f_code.co_filename)
                if code.is_relative_to(self.root):
                    self.first = f"{place(self.root, code, line)}: it reads {name}"
                if self.first or frame.f_code.co_name == "<module>":  # a library may read what it likes as it loads
                    return

    def refuse(self) -> None:
        if self.first:
            raise Unusable(
                f"{self.first}, which no release holds. Put the file in grading_tests/, and find it from `__file__`."
            )
