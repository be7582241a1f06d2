"""Mistakes that can happen in any exercise. Each sentence states only what holds for every output."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from autograder.checks.compare import WrongShape, alike, conform
from autograder.data import replies
from autograder.data.bank import Tolerance
from autograder.data.replies import Raised, Returned
from autograder.runner.unset_memory import FILLER

Pairs = list[tuple[Any, Any]]  # the student's value and the reference's

_MAX_BYTES = 1_000_000  # decoding can expand a reply many times over


class Slip(NamedTuple):
    advice: str
    is_near: bool = True  # the outputs show that the work itself is right


def recognise(lines: list[str], expected: list[str], wrong: list[int], tolerance: Tolerance) -> Slip | None:
    if helper := _unwritten_helper({lines[index] for index in wrong}):
        return Slip(f"It calls `{helper}`, which still raises NotImplementedError; write that first.", False)
    if all(replies.is_exception(expected[index]) for index in wrong):
        advice = _about_exceptions([(lines[index], expected[index]) for index in wrong])
        return Slip(advice) if advice else None
    if sum(map(len, lines)) > _MAX_BYTES + 3 * sum(map(len, expected)):
        return None
    pairs = []
    for index, (line, model) in enumerate(zip(lines, expected, strict=True)):
        reply, reference = replies.decode(line), replies.decode(model)
        if isinstance(reference, Returned) and isinstance(reply, Returned):
            pairs.append((reply.value, reference.value))
        elif index in wrong and not (isinstance(reply, Returned) and reply.value is None and not reply.changed):
            return None
    with np.errstate(all="ignore"):
        if advice := _about_none(pairs, tolerance):
            return Slip(advice, False)
        found = itertools.chain(_about_returns(pairs, tolerance), _about_layout(pairs, tolerance))
        advice = next(found, None) or _about_values(pairs, tolerance)
        return Slip(advice) if advice else None


def _unwritten_helper(wrong: set[str]) -> str | None:
    names = set()
    for reply in map(replies.decode, wrong):
        if not isinstance(reply, Raised) or not reply.by_a_stub or len(reply.frames) < 2:
            return None
        names.add(reply.frames[-1].function)
    return names.pop() if len(names) == 1 else None


def _about_exceptions(wrong: list[tuple[str, str]]) -> str | None:
    outcomes = {(_kind(line), _kind(expected)) for line, expected in wrong}
    if len({wanted for _, wanted in outcomes}) > 1:
        return None
    wanted = next(iter(outcomes))[1]
    raised = sorted({kind for kind, _ in outcomes if kind})
    if not raised:
        return f"Valid input gets right results, but some invalid input gets a result; the task asks for {wanted}."
    if all(kind for kind, _ in outcomes):
        return f"Invalid input raises {' or '.join(raised[:3])}; the task asks for {wanted}."
    return f"Valid input gets right results, but invalid input does not always raise {wanted}."


def _kind(line: str) -> str | None:
    reply = replies.decode(line)
    return reply.kinds[0] if isinstance(reply, Raised) else None


def _about_none(pairs: Pairs, tolerance: Tolerance) -> str | None:
    if all(actual is None for actual, _ in pairs):
        return "Your function gives back None where the result is due."
    if all(actual is None or alike(actual, expected, tolerance) for actual, expected in pairs):
        return "For some inputs your function gives back None where a result is due."
    return None


def _about_returns(pairs: Pairs, tolerance: Tolerance) -> Iterator[str]:
    sizes = {len(expected) if isinstance(expected, tuple) else 0 for _, expected in pairs}
    size = sizes.pop() if len(sizes) == 1 else 0
    for first, second in itertools.combinations(range(size), 2):
        order = [{first: second, second: first}.get(index, index) for index in range(size)]
        if all(alike(actual, [expected[index] for index in order], tolerance) for actual, expected in pairs):
            yield "Your outputs are right, but they are returned in the wrong order."
    for index in range(size):
        if all(alike(actual, expected[index], tolerance) for actual, expected in pairs):
            yield f"You return only one of the {size} outputs that the task asks for."
    if all(isinstance(actual, tuple) and any(alike(part, e, tolerance) for part in actual) for actual, e in pairs):
        yield "The right result is there, but inside a tuple; return it alone."


def _swapped(first: int, second: int) -> Callable[[np.ndarray], np.ndarray]:
    return lambda array: array.swapaxes(first, second) if array.ndim > 1 else array


_LAYOUTS: list[tuple[Callable[[np.ndarray], np.ndarray], str]] = [
    (np.squeeze, "Your values are right, but axes of length 1 are dropped from the result."),
    (np.transpose, "Your values are right, but the result is transposed."),
    (_swapped(0, 1), "Your values are right, but the first two axes of the result are swapped."),
    (_swapped(-1, -2), "Your values are right, but the last two axes of the result are swapped."),
    (np.ravel, "Your values are right, but the result is flattened to one axis."),
    (lambda array: array[::-1] if array.ndim else array, "Your result is in reverse order along its first axis."),
    (lambda array: array[..., ::-1] if array.ndim else array, "Your result is in reverse order along its last axis."),
]


def _about_layout(pairs: Pairs, tolerance: Tolerance) -> Iterator[str]:
    for change, advice in _LAYOUTS:
        if all(alike(actual, _each_array(expected, change), tolerance) for actual, expected in pairs):
            yield advice
    if all(isinstance(expected, list) and alike(actual, expected[::-1], tolerance) for actual, expected in pairs):
        yield "Your result is in reverse order."
    if all(alike(_each_array(a, np.ravel), _each_array(e, np.ravel), tolerance) for a, e in pairs):
        yield "Your values are right, but the result does not always have the shape that the task states."


def _each_array(value: Any, change: Callable[[np.ndarray], np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        return change(value)
    if isinstance(value, (list, tuple)):
        return [_each_array(item, change) for item in value]
    return change(np.array(value)) if isinstance(value, float) else value


def _about_values(pairs: Pairs, tolerance: Tolerance) -> str | None:
    try:
        shaped = [conform(actual, expected) for actual, expected in pairs]
        leaves = list(_numbers(shaped))
        got = np.concatenate(leaves).astype(np.float64)
        wanted = np.concatenate(list(_numbers([expected for _, expected in pairs]))).astype(np.float64)
    except (WrongShape, ValueError):  # another shape, or no numbers
        return None
    finite = np.isfinite(got)
    if not finite.all() and alike(got[finite], wanted[finite], tolerance):
        what = "NaN" if np.isnan(got).any() else "infinity"
        return f"Where your result is wrong it holds {what}; look for an overflow, a zero divisor or a log of zero."
    if any(leaf.dtype in (np.float16, np.float32) for leaf in leaves) and is_close(got, wanted):
        return "Your result has less precision than float64; something is cast to a smaller float type."
    if alike(got, wanted, Tolerance(1e-4 if tolerance.absolute else 0, 1e-4)) and (wanted != wanted.round()).any():
        return "Every value is close to right, but not close enough; look for rounding, a clamp or an added epsilon."
    if len(set(wanted.tolist())) < 3 or not got.any():
        return None
    anchor = np.argmin(np.where(wanted == 0, np.inf, abs(np.log(abs(wanted)))))  # the entry nearest to ±1
    factor, offset = got[anchor] / wanted[anchor], got[anchor] - wanted[anchor]
    loose = Tolerance(tolerance.absolute * 10, max(tolerance.relative * 10, 1e-9))
    if alike(got, -wanted, loose):
        return "Every value has the wrong sign."
    if abs(factor - 1) > 1e-3 and alike(got, wanted * factor, loose):
        return f"Every value is {factor:.4g} times what it should be; look for a constant factor."
    if abs(offset) > 1e-3 and alike(got, wanted + offset, loose):
        return f"Every value is {abs(offset):.4g} too {'high' if offset > 0 else 'low'}."
    return None


def has_non_finite(value: Any) -> bool:
    try:
        return not all(np.isfinite(leaf).all() for leaf in _numbers(value))
    except (TypeError, ValueError):
        return False


def has_filler(value: Any, kinds: str) -> bool:
    """Among its numbers of these NumPy kinds."""
    try:
        return any(np.array(FILLER).astype(leaf.dtype) in leaf for leaf in _numbers(value) if leaf.dtype.kind in kinds)
    except (TypeError, ValueError):
        return False


def has_fractions(value: Any) -> bool:
    try:
        return any((leaf * 8 != np.round(leaf * 8)).any() for leaf in _numbers(value))
    except (TypeError, ValueError):
        return False


def variety(value: Any) -> int:
    """How many of its numbers differ from the one before."""
    try:
        return sum(int((leaf[1:] != leaf[:-1]).sum()) for leaf in _numbers(value))
    except (TypeError, ValueError):
        return 0


def is_close(actual: Any, expected: Any) -> bool:
    """As a narrow float would be."""
    return alike(actual, expected, Tolerance(1e-3, 1e-2))


def _numbers(value: Any) -> Iterator[np.ndarray]:
    if isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item)
    elif isinstance(value, str):
        raise ValueError("not a number")
    elif value is not None:
        yield np.ravel(value)
