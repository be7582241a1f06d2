"""The `student` that a check calls, and the assertions that it makes on what comes back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from autograder import replies
from autograder.compare import Tolerance, WrongShape, conform, first_difference
from autograder.replies import Raised, Refused, Reply, Returned
from autograder.show import describe, show
from autograder.text import CUT


class Exchange(NamedTuple):
    """One call, with the student's reply and the reference's, each as a line of plain data."""

    call: str
    reply: str
    expected: str


Ask = Callable[[str, tuple[Any, ...], dict[str, Any]], Exchange]


class Failed(AssertionError):
    """A check failed, for a reason that is fit for the student to read."""

    def __init__(self, reason: str, exchange: Exchange | None, status: str = "failed") -> None:
        super().__init__(reason)
        self.reason, self.exchange, self.status = reason, exchange, status


@dataclass
class _Run:
    ask: Ask
    tolerance: Tolerance
    results: list[tuple[Any, Exchange]] = field(default_factory=list)
    agreements: int = 0

    def source_of(self, actual: Any) -> Exchange | None:
        """The call that gave this value or, if that cannot be told, the latest."""
        wanted = {id(actual), id(getattr(actual, "base", actual))} - {id(None)}
        for value, exchange in reversed(self.results):
            if any(id(part) in wanted for part in (value, *(value if isinstance(value, (list, tuple)) else ()))):
                return exchange
        return self.results[-1][1] if self.results else None


_run: ContextVar[_Run] = ContextVar("run")


class Function(NamedTuple):
    name: str

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return with_reference(self, *args, **kwargs)[0]


class Student:
    """Stands for the student's module: `student.name(...)` calls the exercise, or an adapter."""

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)
        return Function(name)


@contextmanager
def student(ask: Ask, tolerance: Tolerance) -> Iterator[Student]:
    token = _run.set(_Run(ask, tolerance))
    try:
        yield Student()
    finally:
        _run.reset(token)


def agreements() -> int:
    """How often the running check has called `assert_agrees`."""
    return _run.get().agreements


def with_reference(function: Function, /, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
    """Return the student's result and the reference's, for a check of one part of it."""
    return _values(_run.get().ask(function.name, args, kwargs))


def assert_agrees(function: Function, /, *args: Any, **kwargs: Any) -> None:
    """The call returns what the reference returns, or raises what it raises."""
    run = _run.get()
    run.agreements += 1
    agree(run.ask(function.name, args, kwargs), run.tolerance)


def assert_raises(kind: type[BaseException], function: Function, /, *args: Any, **kwargs: Any) -> None:
    _expect_raised(kind.__name__, _run.get().ask(function.name, args, kwargs))


def assert_integer_array(function: Function, /, *args: Any, **kwargs: Any) -> None:
    """The call agrees with the reference, and returns a NumPy array of integers."""
    run = _run.get()
    exchange = run.ask(function.name, args, kwargs)
    agree(exchange, run.tolerance)
    value = _returned(exchange)
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "iu":
        got = f"an array of {value.dtype}" if isinstance(value, np.ndarray) else describe(value)
        raise Failed(f"expected an array of integers, got {got}", exchange)


def assert_close(actual: Any, expected: Any, absolute: float | None = None, relative: float | None = None) -> None:
    """The shapes are the same, and the values are within the exercise's tolerance unless another is given."""
    run = _run.get()
    tolerance = Tolerance(
        run.tolerance.absolute if absolute is None else absolute,
        run.tolerance.relative if relative is None else relative,
    )
    if reason := _mismatch(actual, expected, tolerance):
        raise Failed(reason, run.source_of(actual))


def agree(exchange: Exchange, tolerance: Tolerance) -> None:
    expected = replies.decode_expected(exchange.expected)
    if isinstance(expected, Raised):
        _expect_raised(expected.kinds[0], exchange)
    elif reason := _mismatch(_returned(exchange), _reference_value(expected), tolerance):
        raise Failed(reason, exchange)


def _values(exchange: Exchange) -> tuple[Any, Any]:
    expected = _reference_value(replies.decode(exchange.expected))
    actual = _returned(exchange)
    try:
        shaped = conform(actual, expected)
    except WrongShape as wrong:
        raise Failed(_wrong_shape(wrong, actual, expected), exchange) from None
    _run.get().results.append((shaped, exchange))
    return shaped, expected


def _reference_value(reply: Reply) -> Any:
    if not isinstance(reply, Returned):
        raise ValueError(f"the reference {_outcome(reply)}")
    return reply.value


def _returned(exchange: Exchange) -> Any:
    reply = replies.decode(exchange.reply)
    if isinstance(reply, Returned):
        return reply.value
    status = "error" if isinstance(reply, Raised) else "limit" if reply.too_large else "failed"
    raise Failed(_outcome(reply), exchange, status)


def _expect_raised(kind: str, exchange: Exchange) -> None:
    reply = replies.decode(exchange.reply)
    if not isinstance(reply, Raised) or kind not in reply.kinds:
        raise Failed(f"expected {kind}, but it {_outcome(reply)}", exchange)


def _outcome(reply: Reply) -> str:
    if isinstance(reply, Returned):
        return f"returned {show(reply.value)}"
    if isinstance(reply, Refused):
        why = "far larger than the answer" if reply.too_large else "not plain data (numbers, strings, lists, arrays)"
        return f"returned {reply.what}, which is {why}"
    headline = f"raised {reply.kinds[0]}" + (f": {reply.message}" if reply.message else "")
    return "\n".join([headline, *reply.frames])


def _mismatch(actual: Any, expected: Any, tolerance: Tolerance) -> str | None:
    try:
        difference = first_difference(conform(actual, expected), expected, tolerance)
    except WrongShape as wrong:
        return _wrong_shape(wrong, actual, expected)
    if difference is None:
        return None
    wanted, got = show(expected, 70), show(actual, 70)
    if wanted != got and not (wanted.endswith(CUT) or got.endswith(CUT)):
        return f"expected {wanted}, got {got}"
    digits = 4 if show(difference.expected) != show(difference.actual) else 17
    place = f" at {show(list(difference.place))}" if difference.place else ""
    return f"expected {show(difference.expected, 70, digits)}{place}, got {show(difference.actual, 70, digits)}"


def _wrong_shape(wrong: WrongShape, actual: Any, expected: Any) -> str:
    if isinstance(wrong.expected, np.ndarray) and wrong.expected.ndim:
        inside = "" if wrong.expected is expected else " within the result"
        return f"expected {describe(wrong.expected)}{inside}, got {describe(wrong.actual)}"
    if isinstance(actual, np.ndarray) and actual.ndim and not isinstance(expected, list):
        return f"expected {describe(expected)}, got {describe(actual)}"
    return f"expected {show(expected, 100)}, got {show(actual, 100)}"
