"""Turns an attempt's replies into marks, by replaying each check over them."""

import importlib
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any, NamedTuple

from autograder.checks import assertions, declarations
from autograder.checks.assertions import NO_REASON, CheckFailed, Demand, Exchange, UnexplainedFailure
from autograder.data import cases, codec, replies
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import Exercise, StoredCheck, Trial
from autograder.data.failures import Failure, FailureKind
from autograder.data.replies import Raised, Returned
from autograder.data.results import CheckResult, ExerciseResult, total
from autograder.data.status import Status
from autograder.data.text import printable
from autograder.errors import GraderFault


class Witness(NamedTuple):
    """A case on which a check failed."""

    kind: str
    check: StoredCheck  # with this one trial
    answers: list[str]  # none for a call that never returned

    @property
    def trial(self) -> Trial:
        return self.check.trials[0]


@dataclass
class RawFailure(Failure):
    """As marking leaves it: its values may be any that the check compared. `explain.evidence` makes it fit to show."""

    witness: Witness | None = None


class _Failed(NamedTuple):
    error: CheckFailed
    witness: Witness | None = None


def mark_attempt(exercise: Exercise, checks: list[StoredCheck], attempt: Attempt, kind: str) -> ExerciseResult:
    """Mark an attempt by the `kind` of checks, hidden or public, that `checks` were stored from."""
    if unstarted := _unstarted(attempt):
        results = [CheckResult(check.title, check.points, unstarted) for check in checks]
        return ExerciseResult(exercise.name, 0.0, exercise.points, Status.NOT_STARTED, checks=results)
    failed = [_replay(exercise, *pair, kind) for pair in zip(checks, attempt.replies, strict=False)]
    _charge_changed_argument(exercise, checks, attempt, failed, kind)
    if attempt.stop:
        failed += _stopped(attempt.stop, checks[len(failed) :], kind)
    results = [
        CheckResult(check.title, check.points, each and RawFailure(**vars(each.error.failure), witness=each.witness))
        for check, each in zip(checks, failed, strict=True)
    ]
    statuses = {each.error.status for each in failed if each}
    status = next((status for status in Status if status in statuses), Status.PASSED)
    score = total([result.points for result in results if result.passed])
    return ExerciseResult(exercise.name, score, exercise.points, status, checks=results)


def fails_a_check(exercise: Exercise, checks: list[StoredCheck], attempt: Attempt, kind: str) -> bool:
    """What `mark_attempt` would find, without the cost of describing every failure."""
    if attempt.stop or any(replies.changed_an_argument(line) for answers in attempt.replies for line in answers):
        return True
    return any(_replay(exercise, *pair, kind) for pair in zip(checks, attempt.replies, strict=True))


def changed_names(exercise: Exercise, call: str, reply: Returned) -> str:
    names = dict(enumerate(exercise.parameters.get(codec.loads(call)[0], [])))
    return " and ".join(f"`{printable(str(names.get(key, key)), 40)}`" for key in reply.changed)  # type: ignore[arg-type]


def run_trial(
    exercise: Exercise, body: Callable[..., None] | None, trial: Trial, answers: list[str], any_shape: bool = False
) -> None:
    """Run a check's body on one stored case, with the student's stored replies. Raises CheckFailed."""
    exchanges = map(Exchange, trial.calls, answers, trial.expected)
    if body is None:
        for exchange in exchanges:
            assertions.agree(exchange, exercise.tolerance)
        return

    def ask(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exchange:
        if exchange := next(exchanges, None):
            return exchange
        failure = Failure(FailureKind.OTHER, detail=NO_REASON)  # these replies led it to a further call
        raise UnexplainedFailure(failure, None).asking(Demand.PROPERTY)

    with warnings.catch_warnings(), assertions.answered_by(ask, exercise.tolerance, any_shape) as student:
        warnings.simplefilter("ignore")  # or the user's filters could change a mark
        body(student=student, **cases.restore(trial.case))


def _replay(exercise: Exercise, check: StoredCheck, answers: list[str], kind: str) -> _Failed | None:
    end = 0
    for trial in check.trials:
        start, end = end, end + len(trial.calls)
        if answers[start:end] == trial.expected:
            continue  # the release proved that these very replies pass
        body = None if trial.agrees_only else body_of(exercise, check, kind)
        try:
            run_trial(exercise, body, trial, answers[start:end])
        except CheckFailed as failed:
            try:
                if isinstance(failed, UnexplainedFailure):
                    run_trial(exercise, body, trial, trial.expected)
            except CheckFailed as error:
                raise _broken(exercise, check, error.__cause__ or error) from error
            return _Failed(failed, Witness(kind, check._replace(trials=[trial]), answers[start:end]))
    return None


def _one_call(kind: str, check: StoredCheck, position: int, answers: list[str]) -> Witness:
    trial = Trial("", [check.calls[position]], [check.expected[position]], agrees_only=False)
    return Witness(kind, check._replace(trials=[trial]), answers)


_bodies: dict[tuple[str, str], Callable[..., None]] = {}


def body_of(exercise: Exercise, check: StoredCheck, kind: str) -> Callable[..., None]:
    module = f"grading_tests.{kind}.test_{exercise.unit}"
    if (module, check.name) not in _bodies:
        try:
            _import_as_written(module)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise _broken(exercise, check, error) from error
        _bodies.update({(each.body.__module__, each.body.__name__): each.body for each in declarations.CHECKS})
    return _bodies[module, check.name]


def _import_as_written(name: str) -> None:
    """Past pytest, which would rewrite the asserts' messages, so that the kit and the grader said different things."""
    if name not in sys.modules:
        spec = PathFinder.find_spec(name, importlib.import_module(name.rpartition(".")[0]).__path__)
        if not spec or not spec.loader:
            raise ModuleNotFoundError(f"there is no module {name}")
        module = sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise


def _broken(exercise: Exercise, check: StoredCheck, error: BaseException) -> GraderFault:
    return GraderFault(f"the check {check.name} of {exercise.name} is broken: {error!r}")


def _charge_changed_argument(
    exercise: Exercise, checks: list[StoredCheck], attempt: Attempt, failed: list[_Failed | None], kind: str
) -> None:
    """A changed argument is one mistake, so it costs one check: the first that shows it and fails for nothing else."""
    for index, (check, answers) in enumerate(zip(checks, attempt.replies, strict=False)):
        position = next((position for position, line in enumerate(answers) if replies.changed_an_argument(line)), None)
        if position is None or failed[index]:
            continue
        exchange = Exchange(check.calls[position], answers[position], check.expected[position])
        failed[index] = _Failed(
            changed_argument(exercise, exchange), _one_call(kind, check, position, [exchange.reply])
        )
        return


def changed_argument(exercise: Exercise, exchange: Exchange) -> CheckFailed:
    reply = replies.decode(exchange.reply)
    names = changed_names(exercise, exchange.call, reply) if isinstance(reply, Returned) else ""
    return CheckFailed(Failure(FailureKind.CHANGED_ARGUMENT, got=names), exchange)


def _stopped(stop: Stop, unfinished: list[StoredCheck], kind: str) -> list[_Failed]:
    calls, failure = unfinished[0].calls, Failure(FailureKind.OTHER, detail=stop.reason)
    if stop.call is None or not 0 <= stop.call < len(calls):
        return [_Failed(CheckFailed(failure, None, stop.status)) for _ in unfinished]
    rest = [_Failed(CheckFailed(Failure(FailureKind.NOT_RUN), None, stop.status)) for _ in unfinished[1:]]
    return [_Failed(CheckFailed(failure, None, stop.status), _one_call(kind, unfinished[0], stop.call, [])), *rest]


def _unstarted(attempt: Attempt) -> Failure | None:
    """Why the exercise counts as not started, if it does: it is missing, or every call meets the stub's `raise`."""
    if attempt.stop:
        missing = attempt.stop.status is Status.NOT_STARTED
        return Failure(FailureKind.OTHER, detail=attempt.stop.reason) if missing else None
    if not all(replies.is_exception(line) for answers in attempt.replies for line in answers):
        return None
    for reply in map(replies.decode, {line for answers in attempt.replies for line in answers}):
        if not isinstance(reply, Raised) or not reply.by_a_stub or len(reply.frames) > 1:
            return None
    return Failure(FailureKind.UNWRITTEN)
