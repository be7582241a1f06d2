"""Values as short text, for feedback."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.data.text import CUT, printable

EXACT = 17  # digits


def show(value: Any, limit: int = 160, digits: int = 4) -> str:
    """Unless it had to be cut, the text is Python for the value."""
    text = ""
    for piece in pieces(value, digits):
        piece = printable(piece, 60)
        if len(text) + len(piece) > limit:
            return text.rstrip(", ") + CUT
        text += piece
    return text


def describe(value: Any) -> str:
    """The kind and shape of a value."""
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    if isinstance(value, (list, tuple, dict)):
        return f"a {'tuple' if isinstance(value, tuple) else type(value).__name__} of {len(value)}"
    if value is None:
        return "None"
    return "a string" if isinstance(value, str) else "one number"


def pieces(value: Any, digits: int = EXACT, as_lists: bool = False) -> Iterator[str]:
    """Python for plain data, in pieces between which a line may break. `as_lists` is for where any sequence will do."""
    is_number = isinstance(value, np.ndarray) and value.ndim == 0 and (as_lists or digits != EXACT)
    if is_number or isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray) and not (as_lists and value.size):
        yield from _array(value, digits)
    elif isinstance(value, (np.ndarray, list, tuple, dict)):
        fields = () if as_lists else getattr(value, "_fields", ())
        opening, closing = "{}" if isinstance(value, dict) else "()" if isinstance(value, tuple) else "[]"
        yield (type(value).__name__ if fields else "") + opening
        for index, item in enumerate(value):
            yield from [", "] * bool(index) + [f"{field}=" for field in fields[index : index + 1]]
            yield from pieces(item, digits, as_lists)
            if isinstance(value, dict):
                yield ": "
                yield from pieces(value[item], digits, as_lists)
        yield "," * (closing == ")" and len(value) == 1 and not fields) + closing
    elif isinstance(value, float):
        rounded = float(f"{value:.0f}" if 10**digits <= abs(value) < 1e16 else f"{value:.{digits}g}")  # no false zeros
        yield repr(rounded if math.isfinite(rounded) else value).replace("inf", "np.inf").replace("nan", "np.nan")
    else:
        yield repr(value)


def _array(array: np.ndarray, digits: int) -> Iterator[str]:
    is_implied = array.dtype == np.float64 or (array.size and array.dtype in (np.int64, np.bool_))
    dtype = "" if is_implied else f", dtype={'bool' if array.dtype == np.bool_ else f'np.{array.dtype.name}'}"
    if not array.size:
        yield f"np.zeros({array.shape}{dtype})"
        return
    if array.size > 200 and array.tobytes() == array.flat[:1].tobytes() * array.size:
        yield from [f"np.full({array.shape}, ", *pieces(array.flat[0], digits), f"{dtype})"]
        return
    rows = len(array) if array.ndim else 0
    is_tiled = rows > 12 and array.tobytes() == array[:1].tobytes() * rows
    yield "np.tile(" * is_tiled + "np.array("
    yield from pieces(array[:1] if is_tiled else array, digits, as_lists=True)
    yield f"{dtype})" + f", {(rows, *[1] * (array.ndim - 1))})" * is_tiled
