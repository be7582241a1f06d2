"""Draws each check's cases once, and records what the reference does on them."""

import ast
import hashlib
from collections.abc import Callable
from typing import Any

import hypothesis

from autograder.checks import assertions
from autograder.checks.assertions import Exchange
from autograder.checks.declarations import Check
from autograder.data import cases, codec
from autograder.data.bank import Exercise, Trial
from autograder.data.course import Course, parse
from autograder.errors import Unusable

HIDDEN_CASES = 50
PUBLIC_CASES = 6  # of each hidden check; they are drawn with the others, and set aside for the kit

Answer = Callable[[str], str]  # from a call to the reference's reply


def configure_hypothesis() -> None:
    """Call this before the checks are imported: `@given` takes the settings that hold at that moment."""
    hypothesis.settings.register_profile(
        "release",
        max_examples=4 * (HIDDEN_CASES + PUBLIC_CASES),  # repeats are dropped, and drawing ends when there are enough
        phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        database=None,
        deadline=None,
        derandomize=False,
    )
    hypothesis.settings.load_profile("release")


class _Enough(BaseException):
    """Ends Hypothesis's run without counting as a failure."""


def draw(check: Check, exercise: Exercise, reference: Answer, seed: str) -> tuple[list[Trial], list[Trial]]:
    """The check's trials, and a few others that the kit may show."""
    if check.test is check.body:
        return [_record(check, exercise, reference, {})], []
    trials: dict[tuple[str, ...], Trial] = {}
    explicit = len(getattr(check.test, "hypothesis_explicit_examples", ()))

    def collect(student: None, **case: Any) -> None:
        trial = _record(check, exercise, reference, case)
        trials.setdefault(tuple(trial.calls), trial)
        if len(trials) == explicit + HIDDEN_CASES + PUBLIC_CASES:
            raise _Enough

    check.test.hypothesis.inner_test = collect
    try:
        hypothesis.seed(f"{seed} {check.exercise} {check.body.__name__}")(check.test)(student=None)
    except _Enough:
        pass
    finally:
        check.test.hypothesis.inner_test = check.body
    drawn = list(trials.values())[explicit:]
    count = min(PUBLIC_CASES, len(drawn) // 2)
    public = [drawn[(2 * index + 1) * len(drawn) // (2 * count)] for index in range(count)]
    return smallest_first([trial for trial in trials.values() if trial not in public]), public


def record_again(check: Check, exercise: Exercise, reference: Answer, old: list[Trial]) -> list[Trial]:
    """The cases of an earlier release, with today's reference."""
    return [_run(check, exercise, reference, cases.restore(trial.case))._replace(case=trial.case) for trial in old]


def smallest_first(trials: list[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: sum(map(len, trial.calls)))


def _record(check: Check, exercise: Exercise, reference: Answer, case: dict[str, Any]) -> Trial:
    arguments, text = cases.start_recording(case)
    return _run(check, exercise, reference, arguments)._replace(case=text())


def _run(check: Check, exercise: Exercise, reference: Answer, case: dict[str, Any]) -> Trial:
    calls, expected = [], []

    def ask(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exchange:
        if name not in exercise.parameters:
            raise Unusable(f"student.{name} is neither {exercise.function} nor an adapter of its unit")
        calls.append(codec.dumps([name, list(args), kwargs]))
        expected.append(reference(calls[-1]))
        return Exchange(calls[-1], expected[-1], expected[-1])

    with assertions.answered_by(ask, exercise.tolerance) as student:
        check.body(student=student, **case)
        if not calls:
            raise Unusable("it never calls the student's function")
        return Trial("", calls, expected, assertions.agreements() == len(calls))


class Fingerprints:
    """Tells whether a check has changed: a digest of its code and of all the code that it names, strategies too."""

    def __init__(self, course: Course, unit: str) -> None:
        shared = sorted((course.root / "grading_tests" / "strategies").glob("*.py"))
        paths = [
            path for path in shared if path.stem == unit or not course.stub(path.stem).exists() or "__" in path.stem
        ]
        self._nodes: dict[str, list[ast.stmt]] = {}
        for path in [*paths, course.checks("hidden", unit)]:
            for node in parse(path).body:
                if isinstance(node, ast.FunctionDef):  # a new title or other points need no new cases
                    node.body = node.body[1:] if ast.get_docstring(node) else node.body
                    node.decorator_list = [d for d in node.decorator_list if not ast.unparse(d).startswith("check(")]
                for name in _defined(node):
                    self._nodes.setdefault(name, []).append(node)

    def of(self, check: Check) -> str:
        seen, names = {}, [check.body.__name__]
        while names:
            name = names.pop()
            if name not in seen and name in self._nodes:
                seen[name] = [ast.unparse(node) for node in self._nodes[name]]
                parts = (part for node in self._nodes[name] for part in ast.walk(node))
                names += [getattr(part, "id", None) or getattr(part, "attr", "") for part in parts]
        return hashlib.sha256(repr(sorted(seen.items())).encode()).hexdigest()[:16]


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        return [part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
    return []
