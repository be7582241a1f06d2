"""Values and students' text in a form that is short, safe to print and the same on every run."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

CUT = " …"
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{6,}")
_FOLDERS = re.compile(r"(?<![\w.)\]])(?:/[\w.@+-]+)+/(?=[\w.-])")


def printable(text: str, limit: int = 300) -> str:
    """The text on one line, with control characters spelled out."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:limit])
    return shown + (CUT if len(text) > limit else "")


def steady(text: str) -> str:
    """The text without the object addresses and folders that differ from run to run."""
    return _FOLDERS.sub("…/", _ADDRESS.sub("0x…", text[:2000]))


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
