"""Plain data as one line of JSON: the only form in which values cross a process or are stored.

A list is a JSON array. Tuples, dicts and NumPy arrays are JSON objects, so each arrives as what it was.
"""

import binascii
import collections
import functools
import json
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

MAX_DEPTH = 20
MAX_ENTRIES = 500_000
MAX_AXES = 8

_SCALARS = frozenset({float, str, bool, type(None)})
_DTYPES = {np.dtype(code).str: np.dtype(code) for code in "?bBhHiIqQefd"}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class NotPlain(ValueError):
    """The value, or the text, is not plain data."""


class TooLarge(NotPlain):
    """The value is too large or nested too deeply."""


def dumps(value: Any) -> str:
    tree = _pack(value, MAX_DEPTH)
    if type(tree) is dict and "array" in tree:  # most results are one array, and the encoder is slow to start
        return f'{{"array":"{tree["array"]}","as":"{tree["as"]}","in":[{",".join(map(str, tree["in"]))}]}}'
    return str(tree) if type(tree) is int else _encode(tree)


def loads(text: str) -> Any:
    """Decode text that may be hostile. A named tuple becomes a bare one, so no student makes us build a class."""
    try:
        value, end = _decode_bare(text)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise NotPlain("it is not well-formed data") from error
    if end != len(text) or (text.count("[") > MAX_DEPTH and _deeper(value, MAX_DEPTH)):
        raise NotPlain("text follows the value, or it is nested too deeply")
    return value


def target_of(call: str) -> str:
    """The function or adapter that one of our calls is for. Its arguments are not decoded."""
    return str(_decode_bare(call, 1)[0])


def holds_an_array(text: str) -> bool:
    return '{"array":' in text


def reader(records: Mapping[str, Any]) -> Callable[[str], Any]:
    """A decoder for the grader's own text. A named tuple becomes the class of its name in `records`, or one like it."""
    decode = json.JSONDecoder(object_hook=functools.partial(_unpack, records)).raw_decode
    return lambda text: decode(text)[0]


def _pack(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        return value if -(2**63) <= value < 2**63 else _nearest_float(value)
    if depth == 0:
        raise TooLarge(f"a value nested more than {MAX_DEPTH} deep")
    if isinstance(value, np.ndarray):
        return _pack_array(value if kind is np.ndarray else np.asarray(value), depth)
    if isinstance(value, (list, tuple, range, collections.deque)):
        if len(value) > MAX_ENTRIES:
            raise TooLarge(f"a sequence of {len(value):,} entries")
        items = [item if type(item) in _SCALARS else _pack(item, depth - 1) for item in value]
        if not isinstance(value, tuple):
            return items
        if hasattr(kind, "_fields"):
            return {"tuple": items, "name": kind.__name__, "fields": kind._fields}
        return {"tuple": items}
    if isinstance(value, Mapping):
        return {"keys": _pack(list(value), depth), "values": _pack(list(value.values()), depth)}
    return _pack(_simpler(value), depth - 1)


def _simpler(value: Any) -> Any:
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        return float(value)
    if type(value).__module__.startswith("torch") and hasattr(value, "detach"):
        return value.detach().numpy()
    raise NotPlain(f"an object of type {type(value).__name__}")


def _nearest_float(value: int) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _pack_array(array: np.ndarray, depth: int) -> Any:
    if (not 0 < array.size <= MAX_ENTRIES or array.ndim > MAX_AXES) and _too_large(array.shape):
        raise TooLarge(f"an array of shape {array.shape}")
    if dtype := _CODES.get(array.dtype):
        return {"array": binascii.b2a_base64(array.tobytes(), newline=False).decode(), "as": dtype, "in": array.shape}
    if array.dtype.kind in "iuf":
        return _pack_array(array.astype(np.float64), depth)
    return _pack(array.tolist(), depth - 1)


def _too_large(shape: Any) -> bool:
    # An empty array of shape (10**9, 0) takes no bytes, yet has a billion rows to walk.
    return len(shape) > MAX_AXES or math.prod(max(length, 1) for length in shape) > MAX_ENTRIES


def _unpack(records: Mapping[str, Any] | None, tree: dict[str, Any]) -> Any:
    if "array" in tree:
        array = np.frombuffer(binascii.a2b_base64(tree["array"]), _DTYPES[tree["as"]]).reshape(tree["in"])
        if (array.size == 0 or array.ndim > MAX_AXES) and _too_large(array.shape):
            raise NotPlain("an array with too many rows or axes")
        return array.copy()
    if "tuple" not in tree:
        return dict(zip(_as_list(tree["keys"]), _as_list(tree["values"]), strict=True))
    if records is None or "name" not in tree:
        return tuple(_as_list(tree["tuple"]))
    return (records.get(tree["name"]) or _record(tree["name"], tuple(tree["fields"])))(*tree["tuple"])


def _as_list(items: Any) -> list[Any]:
    if type(items) is not list:  # an array here could have half a million empty rows
        raise NotPlain("a list is missing")
    return items


def _deeper(value: Any, depth: int) -> bool:
    if not isinstance(value, (list, tuple, dict)):
        return False
    items = [*value, *value.values()] if isinstance(value, dict) else value
    return depth == 0 or any(_deeper(item, depth - 1) for item in items)


@functools.cache
def _record(name: str, fields: tuple[str, ...]) -> Any:
    return collections.namedtuple(name, fields)


_decode_bare = json.JSONDecoder(object_hook=functools.partial(_unpack, None)).raw_decode
loads_ours = reader({})
