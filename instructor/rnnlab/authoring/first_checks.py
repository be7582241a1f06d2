"""Writes a new unit's first checks: from the asserts that its source had, or else ones to fill in."""

import ast
import copy
import textwrap
from collections.abc import Sequence

from rnnlab.statements import TopLevel, needed_by

_HEAD = """\
from hypothesis import given
from hypothesis import strategies as st

from autograder.api import assert_agrees, check
"""
_ARRAYS = "generators.map(lambda rng: floats(rng, 2, 3))"
_STRATEGIES = {
    "int": "st.integers(1, 9)",
    "float": "st.floats(0.1, 2)",
    "bool": "st.booleans()",
    "str": 'st.text("abc")',
}
_UNFINISHED = 'raise NotImplementedError("choose the cases above, and delete this line")'


def first_checks(
    unit: str,
    exercises: Sequence[ast.FunctionDef | ast.ClassDef],
    tests: list[TopLevel],
    definitions: list[TopLevel],
    remarks: list[str],
) -> str:
    """The text of the hidden checks. `definitions` are the rest of the source, which its `tests` may use."""
    steps = [step for each in tests for step in _unwrapped(each)]
    steps_of = _steps_by_exercise(steps, {each.name for each in exercises})
    checks = []
    for exercise in exercises:
        if own := steps_of[exercise.name]:
            nodes = (_ThroughStudent(exercise.name).visit(copy.deepcopy(each.node)) for each in steps if each in own)
            checks.append(_check(unit, exercise.name, "\n".join(map(ast.unparse, nodes))))
        else:
            remarks.append(f"The check of {exercise.name} is yours to fill in. Until then, `release` stops at it.")
            checks.append(_to_fill_in(unit, exercise))
    used = set().union(*steps_of.values())
    if unused := [each for each in steps if each not in used and _asserts(each)]:
        remarks.append(f"{len(unused)} of the file's asserts do not call exactly one exercise, and were left out.")
    needed = needed_by(used, [each for each in definitions if each.node not in exercises])
    head = "".join(f"{each.text}\n" for each in needed if each.is_import)
    head += _HEAD if any("@given" in each for each in checks) else "from autograder.api import check\n"
    if any(_ARRAYS in each for each in checks):
        head += "from grading_tests.strategies import floats, generators\n"
    return "\n\n".join([head, *(f"{each.text}\n" for each in needed if not each.is_import), *checks])


def _unwrapped(test: TopLevel) -> list[TopLevel]:
    """The statements in `if __name__ == "__main__":` or in a test function stand for themselves."""
    node = test.node
    if (isinstance(node, ast.If) and "__main__" in ast.unparse(node.test)) or (
        isinstance(node, ast.FunctionDef) and node.name.startswith("test") and not node.args.args
    ):
        return [TopLevel(ast.unparse(step), step) for step in node.body]
    return [test]


def _asserts(step: TopLevel) -> bool:
    return not isinstance(step.node, (ast.FunctionDef, ast.Import, ast.ImportFrom)) and "assert" in step.text


def _steps_by_exercise(steps: list[TopLevel], exercises: set[str]) -> dict[str, set[TopLevel]]:
    """The asserts that call this exercise and no other, with the steps that lead up to them."""
    found: dict[str, set[TopLevel]] = {name: set() for name in exercises}
    for position in (index for index, step in enumerate(steps) if _asserts(step)):
        path, wanted = [steps[position]], steps[position].uses
        for step in reversed(steps[:position]):
            if wanted & step.names or ((wanted & step.uses) - exercises and _may_change(step)):
                path.append(step)
                wanted = (wanted - step.names) | step.uses
        if len(called := wanted & exercises) == 1:
            found[called.pop()].update(path)
    return found


def _may_change(step: TopLevel) -> bool:
    """As `stack.push(3)` and `x[0] = 1` do."""
    match step.node:
        case ast.Expr(ast.Call(ast.Attribute())) | ast.Assign([ast.Subscript() | ast.Attribute()]):
            return not _asserts(step) and "plt." not in step.text
    return False


class _ThroughStudent(ast.NodeTransformer):
    """Turns `name` into `student.name`."""

    def __init__(self, name: str) -> None:
        self.name = name

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Attribute(ast.Name("student", ast.Load()), node.id, ast.Load()) if node.id == self.name else node


def _to_fill_in(unit: str, exercise: ast.FunctionDef | ast.ClassDef) -> str:
    if isinstance(exercise, ast.ClassDef) or not exercise.args.args:
        body = f"# Call student.{exercise.name}(...), and assert something of what it does.\n"
        body += _UNFINISHED.replace("choose the cases above", "write the check here")
        return _check(unit, exercise.name, body, title="does what its docstring says")
    kinds = {each.arg: ast.unparse(each.annotation) if each.annotation else "" for each in exercise.args.args}
    strategies = "".join(f"    {name}={_STRATEGIES.get(kind, _ARRAYS)},\n" for name, kind in kinds.items())
    above = f"@given(  # These are guesses. Make them draw what the docstring allows.\n{strategies})\n"
    body = f"{_UNFINISHED}\nassert_agrees(student.{exercise.name}, {', '.join(kinds)})"
    return _check(unit, exercise.name, body, above, list(kinds))


def _check(
    unit: str, name: str, body: str, above: str = "", drawn: Sequence[str] = (), title: str = "gives the right results"
) -> str:
    parameters = ", ".join(["student", *drawn])
    head = f'@check("{unit}.{name}", points=1)\n{above}def test_{name}({parameters}):\n    """{title}"""\n'
    return f"{head}{textwrap.indent(body, '    ')}\n"
