"""Follows one call of a student's code: counts its steps, and notes a signature of each value that it computes."""

import ast
import functools
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from autograder.data.edits import line_key
from autograder.data.traces import CHANGES_AN_ARGUMENT, LOOPS_FOREVER, RAN, Event, expression_key, variable_key
from autograder.runner.watchdog import jumps_on_the_spot

NOTE = "_note_value_"  # the name by which instrumented code reports
MAX_EVENTS = 1500
_WEIGHTS = 1.5 + np.sin(np.arange(2048) * 2.4) / 2
_FIRST_NAME = re.compile(r"\s*(\w*)")
_EXPRESSIONS = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.IfExp),
    *(ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp, ast.SetComp),
)


class OutOfSteps(BaseException):
    """Raising it ends the tracing. If a bare `except` swallows it, `when_dropped` starts that again."""

    def __init__(self, when_dropped: Callable[[], None]) -> None:
        super().__init__()
        self.args, self._when_dropped = (), when_dropped

    def __del__(self) -> None:
        self._when_dropped()


def signature(value: Any) -> str:
    """Equal for the same numbers in the same order, in any container. Empty for what is common by chance."""
    if isinstance(value, (int, np.integer, np.bool_)) and -20 < value < 20:
        return ""
    if isinstance(value, tuple) and all(type(item) is int and item < 20 for item in value[:9]):  # such as a shape
        return ""
    try:
        parts = list(_numbers(value, 3))
        numbers = (parts[0] if len(parts) == 1 else np.concatenate(parts))[: len(_WEIGHTS)]
        total = float(numbers @ _WEIGHTS[: len(numbers)])
    except Exception:
        return ""
    return f"{total:.6g}" if total else ""


def _numbers(value: Any, depth: int) -> Iterator[np.ndarray]:
    if _is_tensor(value):
        value = value.detach().numpy()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        yield value.reshape(-1) if value.size <= len(_WEIGHTS) else value.flat[: len(_WEIGHTS)]
    elif isinstance(value, (int, float, np.integer, np.floating, np.bool_)):
        yield np.array([float(value)])
    elif isinstance(value, str):
        yield np.array([float(zlib.crc32(value[:200].encode()))])
    elif isinstance(value, (list, tuple, dict)) and depth and len(value) <= 60:
        for item in sorted(value.items()) if isinstance(value, dict) else value:
            yield from _numbers(item, depth - 1)
    else:
        raise TypeError


def _is_huge(value: Any) -> bool:
    """An edit may make a loop double a value, which would fill the memory within few steps."""
    kind = type(value)
    if kind is int:
        return value.bit_length() > 100_000
    return len(value) > 1_000_000 if kind in (str, list, tuple) else kind is np.ndarray and value.size > 10_000_000


def _is_tensor(value: Any) -> bool:
    return type(value).__module__.startswith("torch") and hasattr(type(value), "detach")


def kind_of(value: Any) -> str:
    """A word for its type and, for an array, its dtype and the length of each axis."""
    if (isinstance(value, np.ndarray) and value.ndim) or _is_tensor(value):
        word = "tensor" if _is_tensor(value) else "array"
        return " ".join([word, _name_of(value.dtype), *map(str, value.shape)])
    if isinstance(value, (np.ndarray, np.generic)):
        return f"{type(value.item()).__name__} {_name_of(value.dtype)}"
    if isinstance(value, int) and abs(value) > 2000:
        return "int large"
    if isinstance(value, tuple):
        return " ".join(["tuple", *getattr(value, "_fields", ())])
    return "function" if callable(value) else type(value).__name__[:30]


def holder_of(event: Event) -> tuple[str, int]:
    """Of a value that a line leaves: its variable, if any, and the line that called the function, or 0."""
    found = re.fullmatch(r"in (\w*) from ([0-9]{1,8})", event.kind)
    return (found[1], int(found[2])) if found else ("", 0)


@functools.lru_cache(maxsize=100)  # NumPy is slow to spell one out
def _name_of(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


class Instrumenter(ast.NodeTransformer):
    """Has each expression report its value."""

    def __init__(self, module: str) -> None:
        self._module = module

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, (ast.JoinedStr, ast.pattern, ast.arguments)):
            return node
        callee = node.func if isinstance(node, ast.Call) else None
        self.generic_visit(node)
        if isinstance(node, ast.Call) and callee and node.func is not callee:
            node.func = callee
        if not isinstance(node, _EXPRESSIONS) or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return node
        if isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts):
            return node
        at: Any = {"lineno": node.lineno, "col_offset": 0, "end_lineno": node.lineno, "end_col_offset": 0}
        place: Any = (self._module, node.lineno, expression_key(self._module, node))
        return ast.Call(ast.Name(NOTE, ast.Load(), **at), [ast.Constant(place, **at), node], [], **at)


class Tracer:
    """`modules` are named by their file names. With their `lines`, it notes what each line leaves in a variable."""

    def __init__(
        self, modules: Mapping[str, str], fuel: int, lines: Mapping[str, list[str]] | None, fine: bool
    ) -> None:
        self._modules, self._fuel, self._lines, self._fine = modules, fuel, lines, fine
        self.steps, self._is_running = 0, False
        self.events: list[Event] = []
        self._keys: set[str] = set()
        self._late_lines: set[tuple[int, str, int]] = set()
        self._is_changed: Callable[[], bool] | None = None

    def run(self, call: Callable[[], Any], is_changed: Callable[[], bool]) -> Any:
        self._is_changed, before = is_changed if self._fine else None, sys.gettrace()
        self._is_running = True
        sys.settrace(self._enter)
        try:
            return call()
        finally:
            self._is_running = False
            sys.settrace(before)
            if self.steps > self._fuel and self._late_lines:
                _, module, line = min(self._late_lines)
                self.events.append(Event(module, line, LOOPS_FOREVER))

    def _trace_again(self, frame: FrameType, step: Any) -> None:
        if self._is_running:
            frame.f_trace = step
            sys.settrace(self._enter)

    def note(self, place: tuple[str, int, str], value: Any) -> Any:
        module, line, key = place
        if len(self.events) < MAX_EVENTS or key not in self._keys:
            self._keys.add(key)
            with suppress(Exception):  # an object of the student's may raise when it is looked at
                self.events.append(Event(module, line, key, signature(value), kind_of(value)))
        return value

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        module = self._modules.get(frame.f_code.co_filename)
        if module is None:
            return None
        frame.f_trace_opcodes = jumps_on_the_spot(frame.f_code.co_code)
        previous, entered, held = 0, self.steps, dict[str, Any]()

        def step(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal previous
            self.steps += 1
            if self.steps % 8 == 0 and any(map(_is_huge, frame.f_locals.values())):
                self.steps += self._fuel
            if self.steps > self._fuel:
                raise OutOfSteps(lambda: self._trace_again(frame, step))
            if self._lines and len(self.events) < MAX_EVENTS:
                self._note_variables(frame, module, previous, held, argument if event == "return" else None)
            if self._fine:
                self._note_more(frame, module, previous, event)
                if entered < self._fuel / 2 < self.steps:
                    self._late_lines.add((-entered, module, frame.f_lineno))
            previous = frame.f_lineno
            return step

        return step

    def _note_variables(self, frame: FrameType, module: str, line: int, held: dict[str, Any], result: Any) -> None:
        assert self._lines
        text = "".join(self._lines[module][line - 1 : line])
        touched = _FIRST_NAME.match(text)[1]  # type: ignore[index]
        new = {name: value for name, value in frame.f_locals.items() if held.get(name) is not value or name == touched}
        held.update(new)
        back = frame.f_back if self._fine else None
        caller = back.f_lineno if back and back.f_code.co_filename in self._modules else 0
        for name, value in (*new.items(), ("", result)) if line else ():
            if mark := value is not None and signature(value):
                self.events.append(Event(module, line, "", mark, f"in {name} from {caller}" if back else ""))

    def _note_more(self, frame: FrameType, module: str, previous: int, event: str) -> None:
        if (key := line_key(module, frame.f_lineno)) not in self._keys:
            self._keys.add(key)
            self.events.append(Event(module, frame.f_lineno, RAN))
        if self._is_changed and previous and self.steps < MAX_EVENTS and self._is_changed():
            self._is_changed = None
            self.events.append(Event(module, previous, CHANGES_AN_ARGUMENT))
        for name, value in frame.f_locals.items() if event == "return" else ():
            fields = getattr(value, "_fields", ()) if isinstance(value, tuple) else ()
            for label, part in [(name, value), *((f"{name}.{field}", getattr(value, field)) for field in fields)]:
                if (key := variable_key(module, frame.f_code.co_name, label)) not in self._keys:
                    self._keys.add(key)
                    with suppress(Exception):
                        self.events.append(Event(module, 0, key, "", kind_of(part)))
