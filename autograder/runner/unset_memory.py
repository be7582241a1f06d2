"""Fills the memory that NumPy and torch hand out unset, so that code which reads it fails alike on every run.

The student's calls are wrapped as they are compiled. The libraries stay as they are, and other calls cost nothing.
"""

import ast
import re
import sys
from collections.abc import Callable
from typing import Any

FILLING = "_filling_"  # the name by which compiled code finds `filling`
# Finite, since unset memory nearly always is: `p * np.log(p, where=p > 0)` works, and should go on working.
FILLER = 77.77
_MOST_FILLED = 100_000  # entries, so that a generous buffer stays cheap

_OF_TORCH = ("empty", "empty_like", "Tensor", "FloatTensor", "DoubleTensor", "LongTensor")
_MAKERS = (*_OF_TORCH, "new_empty", "ndarray")
MAY_LEAVE_UNSET = re.compile(rf"\b(({'|'.join(_MAKERS)}) *\(|where *=)")


def wrap_calls(tree: ast.AST) -> None:
    """Makes `_filling_(np.empty)(3)` of `np.empty(3)`."""
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
        if name in _MAKERS or any(keyword.arg == "where" for keyword in call.keywords):
            wrapper = ast.copy_location(ast.Name(FILLING, ast.Load()), call.func)
            call.func = ast.copy_location(ast.Call(wrapper, [call.func], []), call.func)


def filling(function: Any) -> Callable[..., Any]:
    """A function of the student's own that has such a name is left alone."""
    np, torch = sys.modules["numpy"], sys.modules.get("torch")

    def make_array(*args: Any, **options: Any) -> Any:
        array = function(*args, **options)
        if array.base is None and array.dtype.kind in "biufc":  # it is no view of a buffer
            array.flat[:_MOST_FILLED] = FILLER
        return array

    def apply_where(*args: Any, **options: Any) -> Any:
        result = function(*args, **options)
        if len(args) > function.nin or options.get("out") is not None or type(result).__module__ != "numpy":
            return result
        return np.where(options.get("where", True), result, np.array(FILLER).astype(result.dtype))[()]

    def make_tensor(*args: Any, **options: Any) -> Any:
        tensor = function(*args, **options)
        is_given_data = isinstance(function, type) and set(map(type, args)) != {int}
        if not is_given_data and tensor.numel() <= _MOST_FILLED:
            tensor.detach().fill_(FILLER)
        return tensor

    if any(function is maker for maker in (np.empty, np.empty_like, np.ndarray)):
        return make_array
    if isinstance(function, np.ufunc):
        return apply_where
    if torch and any(function is getattr(torch, name) for name in _OF_TORCH):
        return make_tensor
    if torch and getattr(function, "__qualname__", "").endswith(("Tensor.new_empty", "Parameter.new_empty")):
        return make_tensor
    return function
