"""A course's experiments, and which of them a kit gets."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Unusable
from autograder.judge import by_unit
from autograder.proof import Course, definitions, parse, withheld
from rnnlab.assignment.outline import exercise_names
from rnnlab.built_in import BUILT_IN
from rnnlab.files import read_tree
from rnnlab.releasing.lessons import lesson_of

FOLDER = "exercises/experiments"


class Experiment(NamedTuple):
    name: str
    path: Path
    summary: str
    units: list[str]  # whose modules it runs on


def experiments(course: Course) -> dict[str, Experiment]:
    """The experiments in the order of the course. They are read as text, so none is imported."""
    order = {unit.name: unit.order for unit in course.units()}
    found = [_describe(path) for path in sorted((course.root / FOLDER).glob("[!_.]*.py"))]
    found.sort(key=lambda each: max((order.get(unit, 0) for unit in each.units), default=0))
    return {each.name: each for each in found}


def _describe(path: Path) -> Experiment:
    tree = parse(path)
    run = definitions(tree).get("run")
    if not isinstance(run, ast.FunctionDef) or "plot" not in definitions(tree):
        raise Unusable(f"The experiment {path} needs functions `run` and `plot`. A helper's name starts with `_`.")
    summary = (ast.get_docstring(tree) or "").partition("\n")[0]
    return Experiment(path.stem.replace("_", "-"), path, summary, [each.arg for each in run.args.args])


def experiment_files(course: Course, units: list[str]) -> dict[str, bytes]:
    """For the kit: the experiments that its exercises can run or its workbooks show, and the files that those name."""
    files = read_tree(course.root / FOLDER, "*")
    shown = set(re.findall(r"\w+", _workbook_code(course, units).replace("-", "_")))
    chosen = [name for name in files if name[0] == "_" and Path(name).stem in shown]
    for each in (each for each in experiments(course).values() if set(each.units) <= set(units)):
        code = b"".join(files[name] for name in _with_helpers([each.path.name], files)).decode(errors="replace")
        lacks = any(re.search(rf"\b{re.escape(name)}\b", code) for name in withheld(course))
        chosen += [each.path.name] if each.path.stem in shown or not lacks else []
    chosen = _with_helpers(chosen, files)
    frame = files.get("__init__.py") or (BUILT_IN / FOLDER / "__init__.py").read_bytes()
    # Outside exercises/, so that they are neither handed in nor taken for the student's work.
    return {f"experiments/{name}": files[name] for name in chosen} | {"experiments/__init__.py": frame}


def _workbook_code(course: Course, units: list[str]) -> str:
    exercises = [name for unit in units for name in exercise_names(course, unit)]
    lessons = (lesson_of(course, unit, exercises) for unit in by_unit(exercises))
    return "\n".join(passage.source for lesson in lessons for passage in lesson.passages if passage.is_code)


def _with_helpers(names: list[str], files: dict[str, bytes]) -> list[str]:
    for name in names:
        words = set(re.findall(r"\w+", files[name].decode(errors="replace"))) if name.endswith(".py") else set()
        names += [other for other in files if other[0] == "_" and Path(other).stem in words and other not in names]
    return names
