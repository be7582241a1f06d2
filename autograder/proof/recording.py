"""Draws each check's cases once, and records what the reference does on them."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import hypothesis
from hypothesis.errors import UnsatisfiedAssumption

from autograder.checks import assertions
from autograder.checks.declarations import Check
from autograder.checks.failing import Exchange
from autograder.checks.marking import run_body
from autograder.checks.student import Function
from autograder.data import cases, codec, replies
from autograder.data.bank import Exercise, Trial
from autograder.data.replies import Raised, Refused
from autograder.errors import Unusable
from autograder.proof.declared import parametrized
from autograder.proof.places import raised_by_the_reference
from autograder.proof.scripting import PLAIN_DATA, Script, changed_by

HIDDEN_CASES = 50
PUBLIC_CASES = 6  # of each hidden check; they are drawn with the others, and set aside for the kit
_FEWEST_CASES = 8  # for each row of a check that is also parametrized
_CHECK_BYTES = 2_000_000  # of calls and results, after which a check gets no further cases
_ACCIDENTS = {"NameError", "ImportError", "OSError", "SyntaxError"}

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


def _hide_the_engine() -> None:
    """Hypothesis also draws the literals of each module whose file lies outside site-packages.

    With the engine's among them, a seed would give other cases in an editable install.
    """
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("autograder", "__main__"):
            vars(module).pop("__file__", None)


class ChangesArguments(Exception):
    """The reference changed these parameters, so the calls have to be recorded again with an eye on them."""

    def __init__(self, names: list[str], reply: str) -> None:
        self.names, self.reply = names, reply


class _Enough(BaseException):
    """Ends Hypothesis's run without counting as a failure."""


class Drawing(NamedTuple):
    trials: list[Trial]
    public: list[Trial]  # a few others, which the kit may show
    optional: list[Trial]  # those of the trials that the author did not ask for, by an example or a row


def draw(check: Check, exercise: Exercise, reference: Answer, seed: str) -> Drawing:
    runs = parametrized(check)
    if check.test is check.body:
        return Drawing([_record(check, exercise, reference, run) for run in runs], [], [])
    count = max((HIDDEN_CASES + PUBLIC_CASES) // len(runs), _FEWEST_CASES)
    explicit, drawn = [], []
    _hide_the_engine()
    for position, run in enumerate(runs):
        own_seed = f"{seed} {check.exercise} {check.body.__name__}" + "+" * position
        trials = _draw(check, exercise, reference, own_seed, run, count)
        explicit += trials[: _examples(check)]
        drawn += trials[_examples(check) :]
    count = min(PUBLIC_CASES, len(drawn) // 2)
    public = [drawn[(2 * index + 1) * len(drawn) // (2 * count)] for index in range(count)]
    explicit, drawn = ([trial for trial in each if trial not in public] for each in (explicit, drawn))
    return Drawing(smallest_first(explicit + drawn), public, drawn if len(runs) == 1 else [])


def _examples(check: Check) -> int:
    return len(getattr(check.test, "hypothesis_explicit_examples", ()))


def _draw(
    check: Check, exercise: Exercise, reference: Answer, seed: str, fixed: dict[str, Any], count: int
) -> list[Trial]:
    trials: dict[tuple[str, ...], Trial] = {}
    errors: list[BaseException] = []
    sizes: list[int] = []

    def collect(student: None, **case: Any) -> None:
        try:
            trial = _record(check, exercise, reference, case)
        except Exception as error:
            if isinstance(error.__cause__, UnsatisfiedAssumption):
                raise error.__cause__ from None
            errors.append(error)  # kept from Hypothesis, which would run the case again and wrap the error
            raise _Enough from None
        if trials.setdefault(tuple(trial.calls), trial) is trial:
            sizes.append(sum(map(len, trial.calls + trial.expected)))
        is_heavy = sum(sizes) * len(parametrized(check)) > _CHECK_BYTES and len(trials) >= _examples(check) + 2
        if len(trials) == _examples(check) + count or is_heavy:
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


def repeats(check: Check, exercise: Exercise, trial: Trial) -> bool:
    """Whether the check makes the same calls from its stored case, as it must to judge the replies to them."""
    stored, same = zip(trial.calls, trial.expected, strict=True), list[bool]()

    def reference(call: str) -> str:
        before, line = next(stored, ("", trial.expected[-1]))
        same.append(call == before)
        return line

    with suppress(Exception):  # if it fails on the same calls, the proof says how
        _run(check, exercise, reference, cases.restore(trial.case))
    return all(same)


def smallest_first(trials: list[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: sum(map(len, trial.calls)))


def _record(check: Check, exercise: Exercise, reference: Answer, case: dict[str, Any]) -> Trial:
    try:
        arguments, text = cases.start_recording(case)
    except codec.NotPlain as error:
        raise Unusable(
            f"its case holds {error}. Cases are random generators and plain data: {PLAIN_DATA}. Draw or list plain "
            "values, and build anything else inside the check"
        ) from None
    return _run(check, exercise, reference, arguments)._replace(case=text())


def _run(check: Check, exercise: Exercise, reference: Answer, case: dict[str, Any]) -> Trial:
    calls, expected, script = [], [], Script(exercise)

    def ask(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exchange:
        calls.append(script.write(function, args, kwargs))
        expected.append(reference(calls[-1]))
        if names := changed_by(exercise, calls[-1], expected[-1]):
            raise ChangesArguments(names, expected[-1])
        _refuse_broken_reference(expected[-1])
        script.ended(expected[-1])
        return Exchange(calls[-1], expected[-1], expected[-1])

    with assertions.answered_by(ask, exercise, on_effect=script.taken_effect) as student:
        run_body(check.body, student, case)
        agreements = assertions.agreements()
    if not calls:
        raise Unusable(f"it never calls student.{exercise.function}. Call that, and not a function that you import")
    return Trial("", calls, expected, agreements == len(calls))


def _refuse_broken_reference(line: str) -> None:
    """Or `assert_agrees` would ask students for the same crash."""
    reply = None if replies.returns(line) else replies.decode(line)
    if isinstance(reply, Refused) and reply.too_large:
        raise Unusable(f"the reference returns {reply.what}, which is too large. Use arrays of 100,000 entries at most")
    if isinstance(reply, Refused):
        raise Unusable(f"the reference gives {reply.what}. Convert it to plain data ({PLAIN_DATA}), or use an adapter")
    if isinstance(reply, Raised):
        is_meant = bool(reply.frames) and reply.frames[-1].code.startswith("raise ")
        if reply.by_a_stub or (_ACCIDENTS.intersection(reply.kinds) and not is_meant):
            raise Unusable(raised_by_the_reference(reply))
