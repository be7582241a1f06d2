"""`rnnlab new`: a course of one unit that builds on the built-in course, or a copy of that whole course."""

import keyword
import re
import shlex
import sys
from pathlib import Path

import jinja2

from autograder.errors import Unusable
from autograder.judge import HIDDEN, ExerciseId
from autograder.proof import Course, nearest
from rnnlab.assignment.outline import exercise_names
from rnnlab.authoring.marked_source import split_source
from rnnlab.authoring.source import MARKER, is_layered
from rnnlab.built_in import BUILT_IN
from rnnlab.files import new_folder, write_file, write_tree
from rnnlab.releasing.choosing import course_files
from rnnlab.statements import module_bytes, needed_by, statements
from rnnlab.terminal import say

_BUILT_IN = Course(BUILT_IN)
_TEMPLATES = Path(__file__).with_name("templates")
_RESERVED = {"all", "core", "given", "experiments", "workbooks", "hints", "exercises", "solutions", "numpy", "torch"}
_ABOUT = b"""This file makes the folder build on rnnlab's built-in course: it holds only your own units and changes.
`rnnlab list --course FOLDER` shows them all together. The folder holds answers, so keep it from students.
"""
_PYTEST_INI = b"""# With this file here, pytest never takes its settings from the folder named by --submission.
[pytest]
addopts = --import-mode=importlib
"""


def start_course(folder: Path, name: str | None, source: Path | None) -> None:
    """`name` is that of a new unit, or of a built-in exercise to replace."""
    release = f"rnnlab release DIR --course {shlex.quote(str(folder))}"
    if name is None and source:
        name = _as_name(source.stem)
    if name is None:
        with new_folder(folder) as staging:
            write_tree(staging, course_files(_BUILT_IN))
        say(f"Copied the course, answers included, to {folder}.\nRelease it with: {release}")
        return
    unit, remarks = _unit_name(name), list[str]()
    paths, is_copy = _paths(Course(folder), unit), name != unit and not source
    if is_copy:
        contents = [_with_copy(ExerciseId(name), *both) for both in zip(_paths(_BUILT_IN, unit), paths, strict=True)]
    elif taken := next(filter(Path.exists, paths), None):
        raise Unusable(f"{taken} is there already. Add to that file, or name another unit.")
    else:
        contents = split_source(source, unit, remarks) if source else _sample(unit)
    _write(folder, {path.relative_to(folder).as_posix(): data for path, data in zip(paths, contents, strict=True)})
    for path, what in zip(paths, ("what students fill in", "your answer", "what earns the points"), strict=True):
        say(f"Wrote {path}  ({what})")
    for remark in remarks:
        say(remark, "yellow")
    say(f"Edit them, and then: {release} --units {unit}")


def _paths(course: Course, unit: str) -> list[Path]:
    return [course.stub(unit), course.solution(unit), course.checks(HIDDEN, unit)]


def _as_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower().removesuffix(".py")).strip("_")


def _unit_name(name: str) -> str:
    if "." in name and not name.endswith(".py"):
        known = [each for unit in _BUILT_IN.units() for each in exercise_names(_BUILT_IN, unit.name)]
        if name not in known:
            advice = f"Did you mean {meant}?" if (meant := nearest(name, known)) else "`rnnlab list` shows them."
            raise Unusable(f"There is no built-in exercise {name!r} to replace. {advice}")
        return ExerciseId(name).unit
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        meant = re.sub(r"^(?=\d)", "unit_", _as_name(name))[:40] or "activations"
        raise Unusable(f"{name!r} cannot name a unit, which is a Python module. Give --unit {meant}.")
    if name in _RESERVED or name in sys.stdlib_module_names or keyword.iskeyword(name) or name.startswith("test_"):
        raise Unusable(f"The name {name} is taken. Give another, such as --unit my_{name}.")
    return name


def _sample(unit: str) -> list[bytes]:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_TEMPLATES), keep_trailing_newline=True)
    values = {"unit": unit, "title": unit.replace("_", " ").capitalize()}
    stub, *rest = (templates.get_template(f"{each}.py.jinja").render(values) for each in ("stub", "solution", "checks"))
    if _BUILT_IN.stub(unit).is_file():
        stub = stub.partition("\n\n")[2]  # a built-in unit has its docstring
    return [text.encode() for text in (stub, *rest)]


def _with_copy(name: ExerciseId, built_in: Path, own: Path) -> bytes:
    """The instructor's file, if there is one, and then the exercise with what it needs but for the other exercises."""
    there = statements(own) if own.exists() else []
    if any(name.function in each.names or each.declares == name for each in there):
        raise Unusable(f"{name.function} is there already, in {own}. Edit it there.")
    parts, functions = statements(built_in), {each.function for each in exercise_names(_BUILT_IN, name.unit)}
    copied = [each for each in parts if name.function in each.names or each.declares == name]
    copied += needed_by(copied, [each for each in parts if not each.names & functions and not each.declares])
    defined = {word for each in there for word in each.names}
    added = [
        each for each in parts if (each in copied or each.is_import) and not (each.names and each.names <= defined)
    ]
    return (own.read_bytes() + b"\n\n" if own.exists() else b"") + module_bytes(added)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    if is_layered(folder) or (folder / "grading_tests" / "hidden").is_dir():
        for name, data in files.items():
            write_file(folder / name, data)
    else:
        with new_folder(folder) as staging:
            write_tree(staging, files | {MARKER: _ABOUT, "grading_tests/pytest.ini": _PYTEST_INI})
