"""Imports a unit's checks and mistakes, and refuses declarations that would be dropped or could not be replayed."""

import ast
import functools
import importlib
import inspect
import sys
from collections import Counter
from typing import Any

from autograder import api
from autograder.checks import declarations, plain_asserts
from autograder.checks.declarations import Check, ExerciseOptions
from autograder.data.bank import HIDDEN, PUBLIC, Exercise
from autograder.data.calls import INIT
from autograder.data.course import Course
from autograder.data.ids import ExerciseId
from autograder.data.names import nearest
from autograder.data.results import total
from autograder.data.source_files import definitions, parse
from autograder.data.stubs import count_stubs
from autograder.errors import Unusable
from autograder.proof.places import cause_of, place, place_of_check, place_of_error
from autograder.proof.shipping import withheld


def import_unit(course: Course, unit: str) -> None:
    course.activate()
    plain_asserts.install()
    for module in (f"hidden.test_{unit}", f"public.test_{unit}", f"mistakes.{unit}"):
        name = f"grading_tests/{module.replace('.', '/')}.py"
        if (course.root / name).exists():
            try:
                importlib.import_module(f"grading_tests.{module}")
            except BaseException as error:
                where = place_of_error(course.root, error) or name
                cause = cause_of(error).rstrip(".")
                raise Unusable(f"{where}: the file cannot be imported: {cause}.{_advice(error)}") from error


def _advice(error: BaseException) -> str:
    name = getattr(error, "name", None) or ""
    if isinstance(error, NameError) and name in api.__all__:
        return f" Add `from autograder.api import {name}`."
    if isinstance(error, ImportError) and name == api.__name__:
        return f" It has {', '.join(api.__all__)}."
    return " Install it, or correct the name." * isinstance(error, ModuleNotFoundError)


def declared_checks(kind: str, exercise: ExerciseId) -> list[Check]:
    module = _module(kind, exercise.unit)
    return [each for each in declarations.CHECKS if each.exercise == exercise and each.body.__module__ == module]


def _module(kind: str, unit: str) -> str:
    return f"grading_tests.{kind}.test_{unit}"


def describe_exercises(course: Course, unit: str) -> list[Exercise]:
    """The unit's exercises in the order of their stubs. Its checks must have been imported."""
    stubs = definitions(parse(course.stub(unit)))
    adapters = definitions(parse(course.adapters(unit))) if course.adapters(unit).exists() else {}
    libraries, given = course.libraries(unit), list(course.given(unit))
    exercises = []
    for function, stub in stubs.items():
        name = ExerciseId.of(unit, function)
        if checks := declared_checks(HIDDEN, name):
            parameters = {adapter: _parameters(node)[1:] for adapter, node in adapters.items()}
            parameters |= {function: _parameters(stub), **_members(stub, stubs)}
            options, points = options_of(name), total([check.points for check in checks])
            usual = name, points, options.tolerance, options.early, libraries, parameters, list(stubs)
            exercises.append(Exercise(*usual, options.near_miss, given, any_length=options.any_length))
        elif count_stubs(ast.unparse(stub).encode()):
            where = place(course.root, course.stub(unit), stub.lineno)
            raise Unusable(f"{where}: {name} has no hidden check. Add one to grading_tests/hidden/test_{unit}.py.")
    return exercises


def options_of(name: ExerciseId) -> ExerciseOptions:
    options = declarations.OPTIONS.get(name, ExerciseOptions())
    is_by_unit = options.one_result is None and name.unit in declarations.ONE_RESULT
    return options._replace(one_result=True) if is_by_unit else options


def _parameters(node: ast.FunctionDef | ast.ClassDef) -> list[str]:
    return [each.arg for each in node.args.posonlyargs + node.args.args] if isinstance(node, ast.FunctionDef) else []


def _members(stub: ast.FunctionDef | ast.ClassDef, others: dict[str, Any]) -> dict[str, list[str]]:
    """The parameters of each of a class's methods, with those that it inherits from a class beside it."""
    if isinstance(stub, ast.FunctionDef):
        return {}
    classes, found = [stub], dict[str, list[str]]()
    for each in classes:
        bases = (others.get(ast.unparse(base)) for base in each.bases)
        classes += [base for base in bases if isinstance(base, ast.ClassDef) and base not in classes]
        for node in each.body:
            marks = " ".join(map(ast.unparse, getattr(node, "decorator_list", [])))
            if isinstance(node, ast.FunctionDef) and "property" not in marks and ".setter" not in marks:
                found.setdefault(node.name, _parameters(node)["staticmethod" not in marks :])
    found.setdefault(INIT, [ast.unparse(node.target) for node in stub.body if isinstance(node, ast.AnnAssign)])
    return {f"{stub.name}.{name}": parameters for name, parameters in found.items()}


def refuse_declarations(course: Course, unit: str) -> None:
    _refuse_undeclared_tests(course, unit)
    _refuse_unknown_names(course, unit)
    counts = Counter((check.body.__module__, check.body.__name__) for check in declarations.CHECKS)
    for check in declarations.CHECKS:
        if fault := _fault(check, counts[check.body.__module__, check.body.__name__]):
            raise Unusable(f"{describe_check(course, check)} {fault}.")


def _refuse_unknown_names(course: Course, unit: str) -> None:
    stubs = [ExerciseId.of(unit, function) for function in definitions(parse(course.stub(unit)))]
    known = {*(name for name in stubs if declared_checks(HIDDEN, name)), *withheld(course)}
    checks = (each for each in declarations.CHECKS if each.exercise not in known)
    named = [(each.exercise, place_of_check(course.root, each)) for each in checks]
    named += [(each.exercise, place(course.root, *each.declared_at)) for each in declarations.MISTAKES]
    named += [(name, place(course.root, *options.declared_at)) for name, options in declarations.OPTIONS.items()]
    for name, where in named:
        if name in known or (name.unit != unit and name.function and course.solution(name.unit).is_file()):
            continue
        if name in stubs:
            raise Unusable(f"{where}: {name} has no hidden check. Add one to grading_tests/hidden/test_{unit}.py.")
        meant = nearest(name.function or name, [each.function for each in stubs])
        advice = f'Did you mean "{unit}.{meant}"?' if meant else f"Add its stub to exercises/{unit}.py."
        raise Unusable(f"{where}: there is no exercise {name}. {advice}")


def describe_check(course: Course, check: Check, where: str | None = None) -> str:
    return f"{where or place_of_check(course.root, check)}: the check {check.body.__name__} of {check.exercise}"


def _refuse_undeclared_tests(course: Course, unit: str) -> None:
    for kind in (HIDDEN, PUBLIC):
        if _module(kind, unit) in sys.modules:
            own = {check.body.__name__ for check in declarations.CHECKS if check.body.__module__ == _module(kind, unit)}
            tests = [node for node in parse(course.checks(kind, unit)).body if isinstance(node, ast.FunctionDef)]
            seen = Counter[str]()
            for node in tests:
                seen[node.name] += 1
                bare = node.name not in own or (seen[node.name] > 1 and not node.decorator_list)
                if node.name.startswith("test") and bare:
                    where = place(course.root, course.checks(kind, unit), node.lineno)
                    raise Unusable(f'{where}: {node.name} would never run. Put @check("{unit}.NAME") above it.')


def _fault(check: Check, namesakes: int) -> str | None:
    hidden, public = (check.body.__module__ == _module(kind, check.exercise.unit) for kind in (HIDDEN, PUBLIC))
    if not hidden and not public:
        return f"belongs in the hidden or the public test_{check.exercise.unit}.py. Move it there"
    if namesakes > 1:
        return "has the name of another check. Rename one"
    if not check.title:
        return "needs a docstring: it is the title that students read"
    if check.public and not hidden:
        return "is public already. Leave out `public=True`"
    if hidden and not check.points > 0:
        return f'is hidden, so it needs points: @check("{check.exercise}", points=1)'
    if inspect.isgeneratorfunction(check.body):
        return "yields, so it would never run. Use `assert`"
    parameters = inspect.signature(check.test).parameters
    if "student" not in parameters:
        return "needs the parameter `student`"
    needed = {name for name, each in parameters.items() if each.default is each.empty and each.kind != each.VAR_KEYWORD}
    try:
        rows = parametrized(check)
    except (TypeError, ValueError):
        return 'has a `parametrize` whose rows do not fit its names. Write it as ("a, b", [(1, 2), (3, 4)])'
    if not rows:
        return "has a `parametrize` that is empty or indirect. List its rows"
    if extra := sorted(set(rows[0]) - set(inspect.signature(check.body).parameters)):
        return f"is parametrized with `{extra[0]}`. Add that to its parameters"
    if lacking := sorted(needed - {"student", *rows[0]}):
        return f"gets no `{lacking[0]}`. Grading runs no fixtures: give it by @given, below @check, or by parametrize"
    return None


@functools.cache  # the values may come from an iterator
def parametrized(check: Check) -> list[dict[str, object]]:
    """The arguments of each run that `pytest.mark.parametrize` asks for. Without that mark there is one, with none."""
    runs: list[dict[str, object]] = [{}]
    module = sys.modules[check.body.__module__]
    for marks in (getattr(owner, "pytestmark", []) for owner in (check.test, module)):
        for mark in marks if isinstance(marks, list) else [marks]:
            if mark.name == "parametrize":
                rows = _rows(*mark.args, **mark.kwargs)
                runs = [run | row for run in runs for row in rows]
    return runs


def _rows(argnames: str | list[str], argvalues: list, indirect: object = False, **labels: object) -> list[dict]:
    single = isinstance(argnames, str) and "," not in argnames
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    rows = [row.values if hasattr(row, "marks") else [row] if single else row for row in argvalues]  # pytest.param
    return [] if indirect else [dict(zip(names, row, strict=True)) for row in rows]
