"""Knows a mistake by three numbers, which stand for all of its wrong replies. The replies would triple the kit."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from autograder.data import effects, replies
from autograder.data.bank import StoredMistake, Tolerance
from autograder.data.replies import Raised, Returned
from autograder.explain.diagnosis import Comparison, reason_of, traits_of

_TOTALS = 10**8  # so two lists of numbers get neighbouring totals by chance three times in 100 million
_FINEST, _COARSEST = 1e-12, 1e-5  # the unit of a total is the exercise's relative tolerance, within these


class Fingerprint(NamedTuple):
    outline: int  # a checksum of which calls go wrong, and of all in their replies but the numbers
    total: int  # a weighted sum of the numbers. Rounding would upset a checksum, and moves this by 1 at most
    traits: int  # a checksum of which arguments are changed, and which results are arrays of integers

    def is_like(self, other: "Fingerprint") -> bool:
        return self.outline == other.outline and (self.total - other.total + 1) % _TOTALS <= 2


def suspects(comparison: Comparison, known: Iterable[tuple[str, Sequence[int]]]) -> list[StoredMistake]:
    """The known mistakes that reply as this attempt does, and whose replies are therefore the attempt's own."""
    differences = comparison.differences()
    own = fingerprint(differences, comparison.expected, comparison.exercise.tolerance)
    prints = ((advice, Fingerprint(*numbers)) for advice, numbers in known)
    alike = [(advice, each) for advice, each in prints if each.is_like(own)]
    closer = [(advice, each) for advice, each in alike if each.traits == own.traits]
    chosen = closer or (alike if comparison.wrong else [])  # if the values are right, the traits are the mistake
    return [StoredMistake(advice, differences, "") for advice, _ in chosen]


def fingerprint(differences: Mapping[int, str], expected: Sequence[str], tolerance: Tolerance) -> Fingerprint:
    """Of the replies that differ from the `expected` ones, by their position."""
    parts: list[Any] = []
    outline = [(at, _outline_of_reply(line, expected[at], parts)) for at, line in differences.items()]
    reasons = [*map(reason_of, differences.values())] if all(map(replies.is_exception, differences.values())) else []
    numbers = np.concatenate([[], *parts], axis=None)
    finite = np.isfinite(numbers)
    not_finite = np.flatnonzero(~finite).tolist(), numbers[~finite].tolist()
    traits = [*map(traits_of, differences.values())]
    return Fingerprint(_checksum([outline, reasons, not_finite]), _total(numbers[finite], tolerance), _checksum(traits))


def _outline_of_reply(line: str, expected: str, numbers: list[Any]) -> object:
    reply, due = replies.decode(line), replies.decode_expected(expected)
    if not isinstance(reply, Returned):
        return ("raised", reply.kinds[0]) if isinstance(reply, Raised) else line
    if effects.has_effects(reply.value) and isinstance(due, Returned) and effects.has_effects(due.value):
        return _outline([reply.value.get(key) for key in effects.compared(due.value)], numbers)
    return _outline(reply.value, numbers)


def _outline(value: Any, numbers: list[Any]) -> object:
    """The value less its numbers, which are added to `numbers`. Lists, tuples and arrays of one shape look alike."""
    if isinstance(value, (np.ndarray, int, float)):
        numbers.append(value)
        outline: object = float
        for length in reversed(np.shape(value)):
            outline = [(length, outline)]
        return outline
    if isinstance(value, (list, tuple)):
        runs = groupby([_outline(item, numbers) for item in value])
        return [(len(list(run)), outline) for outline, run in runs] or [(0, float)]
    if isinstance(value, dict):
        return {key: _outline(value[key], numbers) for key in sorted(value, key=ascii)}
    return value


def _total(numbers: np.ndarray, tolerance: Tolerance) -> int:
    """The numbers are summed on a scale on which the tolerance is as wide for the large ones as for the small."""
    relative = max(tolerance.relative, _FINEST)
    knee = max(tolerance.absolute, 1e-300) / relative  # the scale is linear below this, and logarithmic above
    scaled = np.sign(numbers) * (np.log(np.abs(numbers) + knee) - np.log(knee))
    weights = 1 + np.sin(np.arange(len(numbers))) / 2  # no two are equal, so the order counts
    return round(float(scaled @ weights) / min(relative, _COARSEST)) % _TOTALS


def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())
