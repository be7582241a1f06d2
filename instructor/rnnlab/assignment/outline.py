"""A unit's exercises, as its files' text shows them. Nothing is imported, so an unfinished unit harms no other."""

import ast
from typing import NamedTuple

from autograder.judge import HIDDEN, ExerciseId, total
from autograder.proof import Course, count_stubs, definitions, parse
from rnnlab.statements import TopLevel, needed_by, statements


class Outlined(NamedTuple):
    name: ExerciseId
    points: float | None  # None if a check computes its points
    summary: str
    builds_on: list[str]  # the exercises that its reference calls


def exercise_names(course: Course, unit: str) -> list[ExerciseId]:
    checked = {each.checks for each in statements(course.checks(HIDDEN, unit))}
    stubs = {ExerciseId.of(unit, name): node for name, node in definitions(parse(course.stub(unit))).items()}
    return [name for name, node in stubs.items() if name in checked or count_stubs(ast.unparse(node).encode())]


def outline(course: Course, unit: str) -> list[Outlined]:
    names, stubs = exercise_names(course, unit), definitions(parse(course.stub(unit)))
    checks, reference = statements(course.checks(HIDDEN, unit)), statements(course.solution(unit))
    helpers = [each for each in reference if not each.names & {name.function for name in names}]
    found = []
    for name in names:
        own = [each for each in reference if name.function in each.names]
        used = {word for each in [*own, *needed_by(own, helpers)] for word in each.uses}
        summary = _summary(stubs[name.function])
        builds_on = [other.function for other in names if other != name and other.function in used]
        found.append(Outlined(name, usual_points(checks, name), summary, builds_on))
    return found


def unit_summary(course: Course, unit: str) -> str:
    return _summary(parse(course.stub(unit)))


def _summary(node: ast.Module | ast.FunctionDef | ast.ClassDef) -> str:
    return " ".join((ast.get_docstring(node) or "").partition("\n\n")[0].split())


def usual_points(checks: list[TopLevel], name: ExerciseId) -> float | None:
    """The sum over its checks, if each states its points as a plain number."""
    points = []
    for call in (each.declaration for each in checks if each.declaration and each.checks == name):
        match [*call.args[1:], *(keyword.value for keyword in call.keywords if keyword.arg == "points")]:
            case [ast.Constant(int(number) | float(number)), *_]:
                points.append(number)
            case _:
                return None
    return total(points) if points else None
