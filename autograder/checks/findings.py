"""What a failed check says of the student's own calls.

A check may compare anything: a part of a result, a sorted copy, the difference of two results. A finding speaks only of
what calls returned, and names a value as due only if any right answer gives it.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from autograder.checks.compare import Difference, Keys, WrongShape, at, conform, mismatch
from autograder.checks.failing import NO_REASON, CheckFailed, Demand, Exchange
from autograder.checks.marking import Witness, body_of, changed_argument, run_trial
from autograder.checks.pinning import pinned_within, with_part
from autograder.data import effects, replies
from autograder.data.bank import Exercise, Tolerance
from autograder.data.failures import Failure, FailureKind
from autograder.data.replies import Raised, Returned

_EXACTLY = Tolerance(0, 0)
_MOST_PARTS = 40  # that are tried one by one
_USUAL_EXCEPTIONS = (ValueError, TypeError, KeyError, IndexError, RuntimeError, ZeroDivisionError, AssertionError)
_CHANGES = (lambda x: 2 * x, lambda x: x + 1, lambda x: 0 * x, operator.not_)

Passes = Callable[[dict[int, str]], bool]  # on the reference's replies, with others in these positions


class Due(NamedTuple):
    """What any right answer has in this place of its result."""

    place: Keys
    value: Any
    tolerance: Tolerance


@dataclass
class Finding:
    failure: Failure  # with no call yet, and for a `difference` no values
    exchanges: dict[int, Exchange]  # by position in the case. Only a rejected property has several
    difference: Difference | None = None
    due: Due | None = None
    exceptions: list[str] = field(default_factory=list)  # any one of these is due
    wants_integers: bool = False
    wrong_type: Keys | None = None  # where a rejected result has the right values
    wrong_object: tuple[str, Keys] | None = None  # the note of its effects that is wrong, and for which argument

    @property
    def exchange(self) -> Exchange:
        return self.exchanges[max(self.exchanges)]


def examine(exercise: Exercise, witness: Witness, one_result: bool) -> Finding | None:
    """None if the case passes. `one_result` says that other checks hold the exercise to the reference's results."""
    trial = witness.trial
    exchanges = list(map(Exchange, trial.calls, witness.answers, trial.expected))

    def run(answers: list[str]) -> CheckFailed | None:
        body = None if trial.agrees_only else body_of(exercise, witness.check, witness.kind)
        try:
            run_trial(exercise, body, trial, answers)
        except CheckFailed as failed:
            return failed
        return None

    def passes(others: dict[int, str]) -> bool:
        return not run([others.get(position, line) for position, line in enumerate(trial.expected)])

    if (trial.agrees_only or trial.case) and (failed := run(witness.answers)):
        failed.exchanges = exchanges if trial.agrees_only else failed.exchanges
        return finding_of(exercise, failed, passes, one_result)
    for position, exchange in enumerate(exchanges):
        if replies.changed_an_argument(exchange.reply):
            return Finding(changed_argument(exercise, exchange).failure, {position: exchange})
    return None


def finding_of(exercise: Exercise, failed: CheckFailed, passes: Passes, one_result: bool) -> Finding:
    if failed.demand is Demand.PROPERTY or not failed.exchange:
        return _of_a_property(exercise, failed, passes, one_result)
    position, exchange = failed.exchanges.index(failed.exchange), failed.exchange
    finding = Finding(failed.failure, {position: exchange}, wants_integers=failed.demand is Demand.INTEGERS)
    reply, right = replies.decode(exchange.reply), replies.decode_expected(exchange.expected)
    if isinstance(right, Raised):
        named = failed.failure.should_raise if failed.demand is Demand.AGREEMENT else ""
        finding.exceptions = [named] if named else _accepted_exceptions(right, position, passes)
        finding.failure = replace(failed.failure, should_raise=" or ".join(finding.exceptions))
    elif isinstance(right, Returned):
        tolerance = failed.compared.tolerance if failed.compared else exercise.tolerance
        if one_result or failed.demand is not Demand.LIKE_ENDING:
            finding.due = Due((), right.value, tolerance)
        if isinstance(reply, Returned):
            finding.difference = mismatch(reply.value, right.value, tolerance)
    return finding


def narrowed(finding: Finding, place: Keys) -> Finding | None:
    """The finding for this part of the result alone, if that part is due and wrong too."""
    if not finding.due or not finding.difference or finding.difference.in_shape:
        return None
    if finding.difference.place[: len(place)] == place:
        return finding
    if finding.due.place or place not in parts(finding.due.value):
        return None
    value, tolerance = finding.due.value, finding.due.tolerance
    found = mismatch(returned(finding.exchange.reply), value, tolerance, place)
    return found and replace(finding, difference=found, due=Due(place, at(value, place), tolerance))


def returned(line: str) -> Any:
    """None also if the call raised."""
    reply = replies.decode(line)
    return reply.value if isinstance(reply, Returned) else None


def parts(value: Any, place: Keys = ()) -> Iterator[Keys]:
    """The places of a result's separate things: arrays, flat lists and dicts, and the members of tuples."""
    items = dict(enumerate(value)) if isinstance(value, (list, tuple)) else {}
    items = {key: value[key] for key in effects.compared(value)} if isinstance(value, dict) else items
    is_flat = not any(isinstance(item, (np.ndarray, list, tuple, dict)) for item in items.values())
    if not items or (is_flat and not isinstance(value, tuple) and not effects.has_effects(value)):
        yield place
    else:
        for key, item in items.items():
            yield from parts(item, (*place, key))


def _accepted_exceptions(right: Raised, position: int, passes: Passes) -> list[str]:
    """The broadest of the reference's classes that the check takes, and any usual one that it takes beside."""

    def takes(kinds: list[str]) -> bool:
        return passes({position: replies.encode(right._replace(kinds=kinds))})

    depth = next((depth for depth in reversed(range(len(right.kinds) - 1)) if takes(right.kinds[depth:])), 0)
    broadest = right.kinds[depth]
    usual = ([base.__name__ for base in kind.__mro__[:-1]] for kind in _USUAL_EXCEPTIONS)
    return [broadest, *(kinds[0] for kinds in usual if broadest not in kinds and takes(kinds))]


def _of_a_property(exercise: Exercise, failed: CheckFailed, passes: Passes, one_result: bool) -> Finding:
    tolerance, compared = exercise.tolerance, failed.compared
    reason = "" if compared or failed.failure.detail == NO_REASON else failed.failure.detail
    wrong_value = Failure(FailureKind.WRONG_VALUE, detail="" if failed.shows_values else reason)
    if finding := _with_other_objects(failed, passes):
        return finding
    if exercise.several_results and not one_result:
        return _rejected(exercise, failed, passes, reason)
    if finding := _compared_as_it_is(exercise, failed, wrong_value):
        return finding
    if compared:
        tolerance = Tolerance(*map(max, tolerance, compared.tolerance))
    if culprit := _culprit(failed.exchanges, tolerance, passes):
        position, place, difference = culprit
        exchange = failed.exchanges[position]
        actual, right = returned(exchange.reply), returned(exchange.expected)
        if one_result:
            place = () if mismatch(actual, right, tolerance).place == difference.place else place  # type: ignore[union-attr]
            return Finding(wrong_value, {position: exchange}, difference, Due(place, at(right, place), tolerance))

        def accepts(value: Any) -> bool:
            return passes({position: replies.encode(Returned(value))})

        is_alone = not is_relational([each.expected for each in failed.exchanges], passes)
        if is_alone and (within := pinned_within(accepts, right, difference, exercise.tolerance)):
            due = Due(difference.place, difference.expected, within)
            return Finding(wrong_value, {position: exchange}, difference, due)
    return _rejected(exercise, failed, passes, reason)


def is_relational(expected: list[str], passes: Passes) -> bool:
    """Whether a check only compares results with one another: it also passes if all are changed alike."""
    for change in _CHANGES if len(expected) > 1 else ():
        values = {at: _changed(returned(line), change) for at, line in enumerate(expected) if replies.returns(line)}
        lines = {at: replies.encode(Returned(value)) for at, value in values.items()}
        if any(mismatch(value, returned(expected[at]), _EXACTLY) for at, value in values.items()) and passes(lines):
            return True
    return False


def _changed(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {**value, **{key: _changed(value[key], change) for key in effects.compared(value)}}
    if isinstance(value, (list, tuple)):
        return [_changed(item, change) for item in value]
    if isinstance(value, bool):  # as a number, it would stay as true or false as it was
        return not value if change is operator.not_ else value
    if value is None or change is operator.not_:
        return value
    return value * 2 if isinstance(value, str) else change(value)


def _with_other_objects(failed: CheckFailed, passes: Passes) -> Finding | None:
    """If the check fails even on the right values, because of which array is which."""
    for position, actual, right in _results(failed.exchanges):
        for note in (effects.REPLACED, effects.RETURNED) if effects.has_effects(right) else ():
            differing = effects.notes(actual, note) ^ effects.notes(right, note)
            if differing and not passes({position: replies.encode(Returned({**right, note: actual[note]}))}):
                arguments = {key: value for key, value in right.items() if isinstance(key, tuple)}
                if place := next((each for each in effects.objects_in(arguments) if repr(each) in differing), None):
                    exchanges = {position: failed.exchanges[position]}
                    return Finding(Failure(FailureKind.OTHER), exchanges, wrong_object=(note, place))
    return None


def _compared_as_it_is(exercise: Exercise, failed: CheckFailed, failure: Failure) -> Finding | None:
    """If `assert_close` got a result itself, or a part of one, and held it to the reference's."""
    if not (compared := failed.compared):
        return None
    for actual, right, exchange in failed.results:
        if mismatch(returned(exchange.reply), actual, _EXACTLY) or mismatch(
            right, returned(exchange.expected), _EXACTLY
        ):
            continue  # the check has changed them, as `sort` does
        places = {place[:depth]: None for place in islice(parts(right), _MOST_PARTS) for depth in range(len(place) + 1)}
        for place in (place for place in places if at(actual, place) is compared.actual):
            tolerance = compared.tolerance
            if mismatch(at(right, place), compared.expected, tolerance):
                continue
            if compared.expected is not at(right, place) and len(failed.exchanges) > 1:  # it may be another result
                tolerance = Tolerance(*map(max, tolerance, exercise.tolerance))
            if difference := mismatch(returned(exchange.reply), right, tolerance, place):
                position = failed.exchanges.index(exchange)
                return Finding(failure, {position: exchange}, difference, Due(place, at(right, place), tolerance))
    return None


def _results(exchanges: list[Exchange]) -> Iterator[tuple[int, Any, Any]]:
    """Of the calls that did not give the reference's very reply: the position, the result and the reference's."""
    for position, (_, line, expected) in enumerate(exchanges):
        reply, right = replies.decode(line), replies.decode_expected(expected)
        if line != expected and isinstance(reply, Returned) and isinstance(right, Returned):
            with suppress(WrongShape):  # a check may catch that, and go on
                yield position, conform(reply.value, right.value), right.value


def _culprit(exchanges: list[Exchange], tolerance: Tolerance, passes: Passes) -> tuple[int, Keys, Difference] | None:
    """A wrong part of a result: if possible, one that fails the check when all else is right."""
    first = None
    for position, actual, right in _results(exchanges):
        for place in islice(parts(right), _MOST_PARTS):
            if difference := mismatch(actual, right, tolerance, place):
                first = first or (position, place, difference)
                if not passes({position: replies.encode(Returned(with_part(right, place, at(actual, place))))}):
                    return position, place, difference
        if not first and (difference := mismatch(actual, right, tolerance)):
            first = position, (), difference
    return first


def _rejected(exercise: Exercise, failed: CheckFailed, passes: Passes, reason: str) -> Finding:
    failure = Failure(FailureKind.REJECTED, detail=reason)
    if failed.compared:
        failure.derived = failed.failure.expected, failed.failure.got
    for position, actual, right in _results(failed.exchanges):
        for place in islice(parts(right), _MOST_PARTS):
            own, due = at(actual, place), at(right, place)
            if _is_retyped(own, due, exercise.tolerance):
                retyped = with_part(right, place, np.asarray(due).astype(np.asarray(own).dtype)[()])
                if not passes({position: replies.encode(Returned(retyped))}):
                    return Finding(failure, {position: failed.exchanges[position]}, wrong_type=place)
    nothing = replies.encode(Returned(None))  # as from making an object, which the later calls show anyway
    telling = {at: each for at, each in enumerate(failed.exchanges) if each.reply != nothing or not exercise.is_class}
    return Finding(failure, telling or dict(enumerate(failed.exchanges)))


def _is_retyped(own: Any, due: Any, tolerance: Tolerance) -> bool:
    if not isinstance(due, (np.ndarray, int, float)) or mismatch(own, due, tolerance):
        return False
    return bool(np.asarray(own).dtype != np.asarray(due).dtype)
