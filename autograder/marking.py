"""Turns an attempt's replies into marks, by running each check on them."""

import importlib
from collections.abc import Callable
from typing import Any

from autograder import assertions, cases, declarations, plain, replies
from autograder.assertions import Exchange, Failed
from autograder.attempts import Attempt, Stop
from autograder.bank import Exercise, StoredCheck, Trial
from autograder.errors import GraderFault
from autograder.replies import Raised, Returned
from autograder.results import CheckResult, ExerciseResult, total
from autograder.show import show
from autograder.source import LEFTOVER
from autograder.text import printable

HIDDEN, PUBLIC = "hidden", "public"


def mark(exercise: Exercise, checks: list[StoredCheck], attempt: Attempt, kind: str) -> ExerciseResult:
    """Mark an attempt by the `kind` of checks, hidden or public, that `checks` were stored from."""
    if unstarted := _unstarted(attempt):
        results = [CheckResult(check.title, False, unstarted, check.points) for check in checks]
        return ExerciseResult(exercise.name, 0.0, exercise.points, "not_started", checks=results)
    failures = [_failure(exercise, *pair, kind) for pair in zip(checks, attempt.replies, strict=False)]
    _charge_changed_argument(exercise, checks, attempt, failures)
    if attempt.stop:
        failures += _stopped(attempt.stop, checks[len(failures) :])
    results = [
        CheckResult(check.title, False, failure.reason, check.points, show_call(exercise, failure.exchange))
        if failure
        else CheckResult(check.title, True, "", check.points)
        for check, failure in zip(checks, failures, strict=True)
    ]
    statuses = {failure.status for failure in failures if failure}
    status = next((status for status in ("limit", "error", "failed") if status in statuses), "passed")
    score = total([result.points for result in results if result.passed])
    return ExerciseResult(exercise.name, score, exercise.points, status, checks=results)


def first_failure(exercise: Exercise, checks: list[StoredCheck], attempt: Attempt, kind: str) -> Failed | None:
    failures = (_failure(exercise, *pair, kind) for pair in zip(checks, attempt.replies, strict=False))
    return next(filter(None, failures), None)


def show_call(exercise: Exercise, exchange: Exchange | None) -> str:
    if exchange is None:
        return ""
    target, args, kwargs = plain.loads_ours(exchange.call)
    names = exercise.parameters.get(target, [])
    labelled = [(f"{names[i]}=" if i < len(names) else "", value) for i, value in enumerate(args)]
    labelled += [(f"{name}=", value) for name, value in kwargs.items()]
    return f"{target}({', '.join(label + show(value, 400, 12) for label, value in labelled)})"


def changed_names(exercise: Exercise, call: str, reply: Returned) -> str:
    names = dict(enumerate(exercise.parameters.get(plain.loads(call)[0], [])))
    return " and ".join(f"`{printable(str(names.get(key, key)), 40)}`" for key in reply.changed)  # type: ignore[arg-type]


def run_trial(exercise: Exercise, body: Callable[..., None] | None, trial: Trial, answers: list[str]) -> None:
    """Run a check's body on one stored case, with the student's stored replies. Raises Failed."""
    exchanges = map(Exchange, trial.calls, answers, trial.expected)
    if body is None:
        for exchange in exchanges:
            assertions.agree(exchange, exercise.tolerance)
        return

    def ask(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exchange:
        return next(exchanges)

    with assertions.student(ask, exercise.tolerance) as student:
        body(student=student, **cases.restore(trial.case))


def _failure(exercise: Exercise, check: StoredCheck, answers: list[str], kind: str) -> Failed | None:
    end = 0
    for trial in check.trials:
        start, end = end, end + len(trial.calls)
        if answers[start:end] == trial.expected:
            continue  # the release proved that these very replies pass
        body = None if trial.agrees_only else _body(exercise, check, kind)
        try:
            run_trial(exercise, body, trial, answers[start:end])
        except Failed as failure:
            return failure
        except Exception:
            # A bare `assert`, or arithmetic on odd values. The student is to blame only if the reference still passes.
            try:
                run_trial(exercise, body, trial, trial.expected)
            except Exception as error:
                raise GraderFault(f"the check {check.name} of {exercise.name} is broken: {error!r}") from error
            return Failed("this does not hold", Exchange(trial.calls[0], answers[start], trial.expected[0]))
    return None


_bodies: dict[tuple[str, str], Callable[..., None]] = {}


def _body(exercise: Exercise, check: StoredCheck, kind: str) -> Callable[..., None]:
    module = f"grading_tests.{kind}.test_{exercise.unit}"
    if (module, check.name) not in _bodies:
        importlib.import_module(module)
        _bodies.update({(each.body.__module__, each.body.__name__): each.body for each in declarations.CHECKS})
    return _bodies[module, check.name]


def _charge_changed_argument(
    exercise: Exercise, checks: list[StoredCheck], attempt: Attempt, failures: list[Failed | None]
) -> None:
    """A changed argument is one mistake, so it costs one check: the first that shows it and fails for nothing else."""
    for index, (check, answers) in enumerate(zip(checks, attempt.replies, strict=False)):
        position = next((position for position, line in enumerate(answers) if line.startswith("~")), None)
        if position is None or failures[index]:
            continue
        exchange = Exchange(check.calls[position], answers[position], check.expected[position])
        reply = replies.decode(exchange.reply)
        names = changed_names(exercise, exchange.call, reply) if isinstance(reply, Returned) else ""
        failures[index] = Failed(f"it changed its argument {names}", exchange)
        return


def _stopped(stop: Stop, unfinished: list[StoredCheck]) -> list[Failed]:
    calls = unfinished[0].calls
    if stop.call is None or not 0 <= stop.call < len(calls):
        return [Failed(stop.reason, None, stop.status) for _ in unfinished]
    rest = [Failed("not run, because the check above ended the attempt", None, stop.status) for _ in unfinished[1:]]
    return [Failed(stop.reason, Exchange(calls[stop.call], "", ""), stop.status), *rest]


def _unstarted(attempt: Attempt) -> str | None:
    """Why the exercise counts as not started, if it does: it is missing, or every call meets the stub's `raise`."""
    if attempt.stop:
        return attempt.stop.reason if attempt.stop.status == "not_started" else None
    if not all(line.startswith("!") for answers in attempt.replies for line in answers):
        return None
    for line in {line for answers in attempt.replies for line in answers}:
        reply = replies.decode(line)
        if not isinstance(reply, Raised) or reply.kinds[0] != "NotImplementedError" or len(reply.frames) > 1:
            return None
        if reply.message == LEFTOVER:
            return None
    return "it still raises NotImplementedError"
