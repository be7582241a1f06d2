"""Names a place in a result: by the indices that lead to it, and by what the stub's docstring calls it."""

import re
from typing import Any

import numpy as np

from autograder.checks.compare import Keys
from autograder.data.show import show

_NAMES = r"\(([A-Za-z_][\w']{0,30}(?:, [A-Za-z_][\w']{0,30})+)\)"
_IN_ARGUMENTS_ORDER = "in the order of the arguments"


def docstring(source: str, function: str) -> str:
    """On one line. It is read from the text, since in the kit the source is the student's and may not parse."""
    pattern = rf'^(?:def|class) {re.escape(function)}\b(?:(?!^def |^class |""").)*?:\s*\n\s+r?"""(.*?)"""'
    found = re.search(pattern, source, re.MULTILINE | re.DOTALL)
    return " ".join(found[1].split()) if found else ""


def indexed(result: Any, place: Keys) -> str:
    """Python for that place in the student's result, which may have lists where the reference has arrays."""
    text = "result"
    for depth, key in enumerate(place):
        if isinstance(result, np.ndarray):
            return f"{text}[{', '.join(map(str, place[depth:]))}]"
        text, result = f"{text}[{show(key)}]", result[key]
    return text


def named(right: Any, place: Keys, doc: str, arguments: dict[str, Any], is_start: bool = False) -> tuple[str, int]:
    """The name of the innermost part on the way to `place` that has one, and how many keys lead to that part.

    `right` has the reference's named tuples. With `is_start`, it is only the first members of the result.
    """
    name, owner, depth = "", "", 0
    for level, key in enumerate(place):
        if isinstance(right, tuple) and (names := _members(right, doc, level == 0, is_start)):
            name, depth = f"the {owner}'s {names[key]}" if owner else names[key], level + 1
        elif isinstance(right, (list, tuple)) and (owners := _owners(right, doc, arguments)):
            owner = owners[key]
        elif isinstance(right, np.ndarray):
            break
        right = right[key]
    return name, depth


def _members(value: tuple[Any, ...], doc: str, is_result: bool, is_start: bool) -> list[str]:
    """From `Returns (a, b)`, from `Record(a, b)`, or else a named tuple's own fields."""
    fields = list(getattr(value, "_fields", ()))
    patterns = [rf"\bReturns? {_NAMES}"] * is_result + [rf"\b{type(value).__name__}{_NAMES}"] * bool(fields)
    for pattern in patterns:
        if len(found := set(re.findall(pattern, doc))) == 1:
            names = found.pop().split(", ")
            is_a_shape = all(name.isupper() and len(name) == 1 for name in names)
            if not is_a_shape and (len(names) == len(value) or (is_start and is_result and len(names) > len(value))):
                return names
    return fields


def _owners(records: Any, doc: str, arguments: dict[str, Any]) -> list[str]:
    """The arguments that a list of named tuples answers one by one, if the docstring says that it does."""
    kinds = {type(each).__name__ for each in records if hasattr(each, "_fields")}
    owners = [name for name, value in arguments.items() if {type(value).__name__} == kinds]
    return owners if len(owners) == len(records) and _IN_ARGUMENTS_ORDER in doc else []
