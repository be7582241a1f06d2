"""Watches a student's calls of earlier exercises and, for follow-through, has the reference answer them."""

import functools
import inspect
from collections.abc import Callable, Set, ValuesView
from typing import Any

import numpy as np

from autograder.data import codec, effects, replies
from autograder.data.calls import CallStep, Place
from autograder.data.ids import ExerciseId
from autograder.data.limits import MAX_REPLY_BYTES
from autograder.data.replies import Raised, Returned
from autograder.runner.loader import Loader

AskReference = Callable[[str], str]  # from a call to the reference's reply


class _Watched:
    """Passes for the student's function, with whatever else that has, such as `cache_info`."""

    def __init__(self, own: Any, watched: Callable[..., Any]) -> None:
        functools.update_wrapper(self, own, updated=())
        self._own, self._watched = own, watched

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._watched(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_own":
            raise AttributeError(name)
        return getattr(self._own, name)


def watch(
    loader: Loader,
    helper: ExerciseId,
    on_use: Callable[[ExerciseId], None],
    ask: AskReference | None = None,
    kind: str = "",
) -> None:
    """Report the helper's first call. With `ask` the reference answers, as the `kind` of value the student's gives."""
    unit, name = helper.unit, helper.function
    used = False

    def wrap(own: Any) -> Any:
        def watched(*args: Any, **kwargs: Any) -> Any:
            nonlocal used
            if loader.loaded and not used:  # a call from scratch code at the top level is not the exercise's
                used = True
                on_use(helper)
            call, passed = _as_call(name, own, args, kwargs) if ask else (None, {})
            reply = replies.decode(ask(call)) if ask and call else None
            if isinstance(reply, Returned) and effects.has_effects(reply.value):
                return effects.take_effect(reply.value, passed)
            if isinstance(reply, Returned):
                return _as_kind(reply.value, kind)
            for error in (ValueError, IndexError):
                if isinstance(reply, Raised) and error.__name__ in reply.kinds:
                    raise error(f"{name} does not accept these arguments")
            return own(*args, **kwargs)  # also for a call that only the student's own version understands

        return _Watched(own, watched)

    loader.wrappers.setdefault(unit, {})[name] = wrap


def _as_call(name: str, own: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[str | None, dict[Place, Any]]:
    """The call as plain data, or None if it cannot be, and its arguments by their places."""
    try:
        if kwargs:  # the student may have renamed the parameters
            bound = inspect.signature(own).bind(*args, **kwargs)
            args, kwargs = bound.args, bound.kwargs
        call = codec.dumps([name, list(map(_listed, args)), {key: _listed(value) for key, value in kwargs.items()}])
    except (TypeError, ValueError):
        return None, {}
    passed = {(0, key): value for key, value in CallStep(name, list(args), kwargs).arguments.items()}
    return call if len(call) < MAX_REPLY_BYTES - 1000 else None, passed


def _listed(argument: Any) -> Any:
    return list(argument) if isinstance(argument, (Set, ValuesView)) else argument


def _as_kind(value: Any, kind: str) -> Any:
    if kind == "ndarray" and isinstance(value, list) and not any(isinstance(item, np.ndarray) for item in value):
        return np.array(value, dtype=None if value else int)
    if kind == "list" and isinstance(value, np.ndarray):
        return value.tolist()
    # The pipe turns NumPy's numbers into Python's, which raise on a division by zero where NumPy's do not.
    return np.float64(value) if type(value) is float else value
