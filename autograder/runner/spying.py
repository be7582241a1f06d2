"""Finds out how an adapter calls the student's function, by giving it a spy in that function's place."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.data import codec
from autograder.data.show import EXACT, show

TRACE = "?"  # before an adapter's name in a call, it asks for the trace
WHOLE, START, MEASURE = "whole", "start", "measure"  # what an adapter returns of the function's result
_LARGEST_SHOWN = 2000


def trace(adapter: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """The arguments of the adapter's first call, what it returns, and which of its own it passes on."""
    own: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
    first: list[dict[int | str, tuple[str, int | str | None]]] = []

    def returns(result: Any) -> Any:
        def spy(*args: Any, **kwargs: Any) -> Any:
            if not first:
                passed: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
                first.append({key: (_as_text(value), _source(key, value, own)) for key, value in passed.items()})
            return result

        with suppress(Exception):  # most adapters that measure something trip over the spy's result
            return adapter(spy, *args, **kwargs)
        return None

    members = tuple(object() for _ in range(20))
    made = returns(members)
    others = np.eye(3) / 7, [0.5, 0.25, 0.75], {"b": 0.5, "a": 0.25}, 1 / 7, "Some text "
    if made is members and all(repr(other) == repr(returns(other)) for other in others):
        relation = WHOLE
    elif (
        isinstance(made, tuple)
        and 0 < len(made) < len(members)
        and list(map(id, made)) == list(map(id, members))[: len(made)]
    ):
        relation = START
    else:
        relation = MEASURE
    return [[[key, *rest] for key, rest in first[0].items()], relation] if first else None


def _source(key: int | str, value: Any, own: dict[Any, Any]) -> int | str | None:
    """Equal small numbers are one object, so the same position goes first."""
    return next((each for each in [key, *own] if each in own and own[each] is value), None)


def _as_text(value: Any) -> str:
    is_tensor = type(value).__name__ == "Tensor"
    if (is_tensor or isinstance(value, np.ndarray)) and np.prod(value.shape) > _LARGEST_SHOWN:
        return f"<{'a tensor' if is_tensor else 'an array'} of shape {tuple(value.shape)}>"
    if is_tensor:
        return f"torch.tensor({show(value.tolist(), 400, EXACT)})"
    try:
        return show(codec.loads_ours(codec.dumps(value)), 400, EXACT)
    except codec.NotPlain:
        name = getattr(value, "__name__", "")
        if not name:
            return f"<{type(value).__name__} object>"
        return f"<the function {name}>" if name.isidentifier() else "<a function>"
