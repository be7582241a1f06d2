"""How wrong results differ from the right ones, where that is the same for all of them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checks.compare import WrongShape, alike, conform
from autograder.data.bank import Tolerance

Pairs = list[tuple[Any, Any]]  # the student's value and the reference's

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_FEWEST = 5  # wrong results, for a direction to be more than chance
_MAX_ITEMS = 2000


def describe(pairs: Pairs, tolerance: Tolerance) -> str | None:
    """A clause that holds for each of these wrong results."""
    with np.errstate(all="ignore"):
        return next(_clauses(pairs, tolerance), None)


def _clauses(pairs: Pairs, tolerance: Tolerance) -> Iterator[str]:
    kinds = {(_kind(actual), _kind(expected)) for actual, expected in pairs}
    if len(kinds) > 1:
        if all(actual != expected for actual, expected in kinds):
            yield "it is of the wrong type"
        return
    [(got, due)] = kinds
    if got != due and {got, due} - {"a list", "a tuple", "an array"}:
        yield f"it is {got} where {due} is due"
    elif due == "a tuple":
        yield from _of_outputs(pairs, tolerance)
    elif due == "a dict":
        yield from _of_dicts(pairs)
    elif due in ("a number", "True or False"):
        yield from _of_numbers(pairs)
    elif due == "an array" and not any(_fits(*pair) for pair in pairs):
        yield "it has the wrong shape" if got == due else f"it is {got}, and not an array of the right shape"
    if due in ("a list", "a string", "a tuple") and got in (due, "a tuple", "a list"):
        yield from _of_sequences(pairs, "characters" if due == "a string" else "items")


def _kind(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "an array" if value.ndim else "a number"
    kinds = {bool: "True or False", str: "a string", list: "a list", tuple: "a tuple", dict: "a dict"}
    return "None" if value is None else kinds.get(type(value), "a number")


def _fits(actual: Any, expected: Any) -> bool:
    try:
        conform(actual, expected)
    except WrongShape:
        return False
    return True


def _of_outputs(pairs: Pairs, tolerance: Tolerance) -> Iterator[str]:
    sizes = {len(expected) for _, expected in pairs}
    if len(sizes) == 1 and 1 < (size := sizes.pop()) <= len(_ORDINALS) and all(len(a) == size for a, _ in pairs):
        wrong = [_ORDINALS[i] for i in range(size) if not all(alike(a[i], e[i], tolerance) for a, e in pairs)]
        if len(wrong) < size:
            *others, last = wrong
            yield (
                f"only the {', '.join(others)} and {last} outputs differ"
                if others
                else f"only the {last} output differs"
            )


def _of_dicts(pairs: Pairs) -> Iterator[str]:
    if all(actual.keys() == expected.keys() for actual, expected in pairs):
        yield "the keys are right, and some values are not"
    elif all(actual.keys() < expected.keys() for actual, expected in pairs):
        yield "keys are missing from it"
    elif all(actual.keys() > expected.keys() for actual, expected in pairs):
        yield "it has keys that do not belong in it"


def _of_numbers(pairs: Pairs) -> Iterator[str]:
    if isinstance(pairs[0][1], bool):
        if len(answers := {actual for actual, _ in pairs}) == 1:
            yield f"it is {answers.pop()}"
        return
    if len(pairs) >= _FEWEST and all(abs(actual) < 1e300 for actual, _ in pairs):
        errors = {float(actual) - float(expected) for actual, expected in pairs}
        if errors in ({1}, {-1}):
            yield f"it is one too {'high' if errors == {1} else 'low'}"
        elif all(error > 0 for error in errors) or all(error < 0 for error in errors):
            yield f"it is too {'high' if min(errors) > 0 else 'low'}"


def _of_sequences(pairs: Pairs, items: str) -> Iterator[str]:
    if any(len(value) > _MAX_ITEMS or isinstance(value, np.ndarray) for pair in pairs for value in pair):
        return
    if any(isinstance(item, (float, np.ndarray)) for _, expected in pairs for item in expected):
        return  # these are equal within a tolerance
    counts = [[Counter(repr(_plain(item)) for item in value) for value in pair] for pair in pairs]
    if all(got == due for got, due in counts):
        yield f"it has the right {items} in the wrong order"
    elif all(got < due for got, due in counts):
        yield f"{items} are missing from it"
    elif all(got > due for got, due in counts):
        yield f"it has {items} that do not belong in it"
    elif all(len(actual) < len(expected) for actual, expected in pairs):
        yield "it is too short"
    elif all(len(actual) > len(expected) for actual, expected in pairs):
        yield "it is too long"
    elif all(len(actual) == len(expected) for actual, expected in pairs) and len(pairs) >= _FEWEST:
        yield f"it has the right length, but not the right {items} in the right order"


def _plain(item: Any) -> Any:
    if isinstance(item, (list, tuple)):
        return [_plain(part) for part in item]
    return int(item) if isinstance(item, float) and item.is_integer() else item
