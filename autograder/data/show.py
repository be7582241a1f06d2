"""Values as short text, for feedback."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.data.text import CUT, printable


def show(value: Any, limit: int = 160, digits: int = 4) -> str:
    text = ""
    for piece in _pieces(value, digits):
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


def _pieces(value: Any, digits: int) -> Iterator[str]:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if isinstance(value, (np.ndarray, list, tuple, dict)):
        fields = getattr(value, "_fields", ())
        opening, closing = "{}" if isinstance(value, dict) else "()" if isinstance(value, tuple) else "[]"
        yield (type(value).__name__ if fields else "") + opening
        for index, item in enumerate(value):
            yield (", " if index else "") + (f"{fields[index]}=" if fields else "")
            yield from _pieces(item, digits)
            if isinstance(value, dict):
                yield ": "
                yield from _pieces(value[item], digits)
        yield closing
    elif isinstance(value, float):
        yield repr(float(f"{value:.{digits}g}"))
    else:
        yield printable(repr(value), 60)
