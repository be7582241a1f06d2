"""The student's side of a call: finds the function, calls it and reports what happened."""

import inspect
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Set, ValuesView
from typing import Any

import numpy as np

from autograder import plain, replies
from autograder.attempts import Stop
from autograder.loader import Loader, text_of
from autograder.replies import Raised, Refused, Reply, Returned

GIVEN = "given"
ADAPTERS = "<adapters>"  # no student's file can take this name
OUT_OF_MEMORY = "it used more memory than the limit allows"

_LEAVING_THE_DEBUGGER = ("BdbQuit", "Exit")


class Caller:
    """Loads one exercise's module, and answers calls of the exercise and of its adapters."""

    def __init__(self, loader: Loader, exercise: str) -> None:
        self.loader = loader
        self.unit, self.name = exercise.split(".")
        given = vars(loader.module(GIVEN)) if GIVEN in loader.programs else {}
        self.records = {
            name: kind for name, kind in given.items() if isinstance(kind, type) and issubclass(kind, tuple)
        }
        self._filenames = {program.filename: name for name, program in loader.programs.items() if name != ADAPTERS}

    def load(self) -> None:
        if self.unit not in self.loader.programs:
            raise Stop("not_started", f"there is no file {self.unit}.py")
        _reset_global_state()
        self.function = vars(self.loader.module(self.unit)).get(self.name)
        self.loader.loaded = True
        _reset_global_state()
        if not callable(self.function):
            unbound = self.loader.unbound
            if cause := unbound.get((self.unit, self.name)) or unbound.get((self.unit, "*")):
                raise Stop("error", cause)
            raise Stop("not_started", f"{self.unit}.py defines no {self.name}; keep the names of the stubs")

    def bind(self, call: str) -> tuple[Callable[..., Any], list[Any], dict[str, Any]]:
        """The function that a call is for, and its arguments, freshly built."""
        target, args, kwargs = plain.loads(call, self.records)
        if target == self.name:
            return self.function, args, kwargs  # type: ignore[return-value]
        adapter = getattr(self.loader.module(ADAPTERS), target)
        return lambda *args, **kwargs: adapter(self.function, *args, **kwargs), args, kwargs

    def answer(self, call: str) -> str:
        function, args, kwargs = self.bind(call)
        arguments: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        before = [_snapshot(value) for value in arguments.values()]
        try:
            value = function(*args, **kwargs)
            changed = tuple(key for key, old in zip(arguments, before, strict=True) if _snapshot(arguments[key]) != old)
            return _encoded(Returned(value, changed))
        except MemoryError:
            pass  # leaving the handler first frees what the student's frames hold
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) or type(error).__name__ in _LEAVING_THE_DEBUGGER:
                raise
            if "can't allocate memory" not in text_of(error):  # torch raises no MemoryError
                return _encoded(self._raised(error))
        raise Stop("limit", OUT_OF_MEMORY)

    def _raised(self, error: BaseException) -> Raised:
        frames, module = [], self.unit
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename in self._filenames:
                module = self._filenames[frame.f_code.co_filename]
                text = "".join(self.loader.programs[module].lines[(line or 0) - 1 : line]).strip()
                frames.append(f"{module}.py, line {line}, in {frame.f_code.co_name}: {text[:160]}")
        message = text_of(error)
        if isinstance(error, NameError) and (cause := self.loader.unbound.get((module, error.name or ""))):
            message += f" ({cause})"
        return Raised([kind.__name__ for kind in type(error).__mro__[:-1]], message, list(dict.fromkeys(frames))[-4:])


def watch_helpers(
    loader: Loader, helpers: list[str], on_use: Callable[[str], None], ask: Callable[[str, str], str] | None = None
) -> None:
    """Report the first call of each of these exercises. With `ask`, the reference answers in their place."""
    for helper in helpers:
        unit, name = helper.split(".")
        loader.wrappers.setdefault(unit, {})[name] = _wrapper(loader, helper, on_use, ask)


def _wrapper(
    loader: Loader, helper: str, on_use: Callable[[str], None], ask: Callable[[str, str], str] | None
) -> Callable[[Any], Any]:
    name = helper.partition(".")[2]
    used = False

    def wrap(own: Any) -> Any:
        def watched(*args: Any, **kwargs: Any) -> Any:
            nonlocal used
            if loader.loaded and not used:  # a call from scratch code at the top level is not the exercise's
                used = True
                on_use(helper)
            call = _as_call(name, own, args, kwargs) if ask else None
            return (
                _outcome(replies.decode(ask(helper, call)), own, args, kwargs) if ask and call else own(*args, **kwargs)
            )

        return watched

    return wrap


def _as_call(name: str, own: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str | None:
    """The call as plain data, or None if it cannot be."""
    try:
        if kwargs and not args:  # the student may have renamed the parameters
            bound = inspect.signature(own).bind(**kwargs)
            args, kwargs = bound.args, bound.kwargs
        call = plain.dumps([name, list(map(_listed, args)), {key: _listed(value) for key, value in kwargs.items()}])
    except (TypeError, ValueError):
        return None
    return call if len(call) < replies.MAX_REPLY_BYTES - 1000 else None


def _listed(argument: Any) -> Any:
    return list(argument) if isinstance(argument, (Set, ValuesView)) else argument


def _outcome(reply: Reply, own: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if isinstance(reply, Returned):
        # The pipe turns NumPy's numbers into Python's, which raise on a division by zero where NumPy's do not.
        return np.float64(reply.value) if type(reply.value) is float else reply.value
    for kind in (ValueError, IndexError):
        if isinstance(reply, Raised) and kind.__name__ in reply.kinds:
            raise kind("the helper does not accept these arguments")
    return own(*args, **kwargs)  # a call that only the student's own version understands


def _encoded(reply: Reply) -> str:
    try:
        line = replies.encode(reply)
    except plain.NotPlain as error:
        return replies.encode(Refused(str(error)[:200], isinstance(error, plain.TooLarge)))
    if len(line) >= replies.MAX_REPLY_BYTES:
        return replies.encode(Refused(f"{len(line) // 1000:,} kB of data", True))
    return line


def _snapshot(value: Any) -> Any:
    if type(value) is np.ndarray:
        return value.shape, value.tobytes()
    if isinstance(value, (list, tuple)):
        return [item if type(item) in (int, float, str) else _snapshot(item) for item in value]
    if isinstance(value, dict):
        return {key: item if type(item) is int else _snapshot(item) for key, item in value.items()}
    return value


def _reset_global_state() -> None:
    np.seterr(divide="warn", over="warn", under="ignore", invalid="warn")
    warnings.simplefilter("ignore")
    random.seed(0)
    np.random.seed(0)
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.manual_seed(0)
