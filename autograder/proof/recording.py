"""Draws each check's cases once, and records what the reference does on them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import hypothesis
from hypothesis.errors import UnsatisfiedAssumption

from autograder.checks import assertions
from autograder.checks.assertions import Exchange
from autograder.checks.declarations import Check
from autograder.data import cases, codec
from autograder.data.bank import Exercise, Trial
from autograder.errors import Unusable
from autograder.proof.declared import parametrized

HIDDEN_CASES = 50
PUBLIC_CASES = 6  # of each hidden check; they are drawn with the others, and set aside for the kit
_FEWEST_CASES = 8  # for each row of a check that is also parametrized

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
    runs = parametrized(check)
    if check.test is check.body:
        return [_record(check, exercise, reference, run) for run in runs], []
    count = max((HIDDEN_CASES + PUBLIC_CASES) // len(runs), _FEWEST_CASES)
    explicit, drawn = [], []
    for position, run in enumerate(runs):
        own_seed = f"{seed} {check.exercise} {check.body.__name__}" + "+" * position
        trials = _draw(check, exercise, reference, own_seed, run, count)
        explicit += trials[: _examples(check)]
        drawn += trials[_examples(check) :]
    count = min(PUBLIC_CASES, len(drawn) // 2)
    public = [drawn[(2 * index + 1) * len(drawn) // (2 * count)] for index in range(count)]
    return smallest_first([trial for trial in explicit + drawn if trial not in public]), public


def _examples(check: Check) -> int:
    return len(getattr(check.test, "hypothesis_explicit_examples", ()))


def _draw(
    check: Check, exercise: Exercise, reference: Answer, seed: str, fixed: dict[str, Any], count: int
) -> list[Trial]:
    trials: dict[tuple[str, ...], Trial] = {}
    errors: list[BaseException] = []

    def collect(student: None, **case: Any) -> None:
        try:
            trial = _record(check, exercise, reference, case)
        except Exception as error:
            if isinstance(error.__cause__, UnsatisfiedAssumption):
                raise error.__cause__ from None
            errors.append(error)  # kept from Hypothesis, which would run the case again and wrap the error
            raise _Enough from None
        trials.setdefault(tuple(trial.calls), trial)
        if len(trials) == _examples(check) + count:
            raise _Enough

    check.test.hypothesis.inner_test = collect
    try:
        with suppress(_Enough):
            hypothesis.seed(seed)(check.test)(student=None, **fixed)
    finally:
        check.test.hypothesis.inner_test = check.body
    if errors:
        raise errors[0]
    return list(trials.values())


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
        agreements = assertions.agreements()
    if not calls:
        raise Unusable("it never calls the student's function")
    return Trial("", calls, expected, agreements == len(calls))
