"""How names, numbers and the engine's messages are written on a page."""

import re
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

ONE_LINE = 72  # the longest call that is not broken into its arguments

# Controls, the marks that reorder text, and bytes that were no text. Joiners and wide spaces stay: names hold them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COMPARISON = re.compile(r"expected (?!\w+, but it )(.+?)(?: at (\[[\d, ]+\]))?, got (.+)")
_CALL_PART = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[()…]|, (?=\w+=)""")
_GRADER_FAULT = "the grader failed"


class Message(NamedTuple):
    headline: str
    traceback: str
    expected: str = ""
    actual: str = ""
    place: str = ""  # the entry that was compared, if not the whole value


def visible(value: object) -> object:
    """Text with the characters spelled out that could hide or rearrange it."""
    if type(value) is not str or value.isprintable():
        return value
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], value)


def prose(text: str) -> Markup:
    """A sentence, with what stands between backticks set as code."""
    parts = re.split("`([^`]+)`", text)
    pattern = "{}" + "<code>{}</code>{}" * (len(parts) // 2)
    return Markup(pattern).format(*map(visible, parts))


def number(value: float) -> str:
    return f"{value:.10g}"


def percent(part: int, whole: int) -> str:
    """Only all is 100%, and only none is 0%."""
    if not whole:
        return "–"
    rounded = round(100 * part / whole)
    return f"{min(max(rounded, 1), 99) if 0 < part < whole else rounded}%"


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def function(exercise: str) -> str:
    return exercise.rpartition(".")[2]


def feedback_link(student: str) -> str:
    return f"feedback/{quote(student, safe='', errors='surrogateescape')}.html"


def message(text: str) -> Message:
    """A failed check's message in its parts. One that is no plain comparison keeps its own words."""
    headline, _, traceback = text.partition("\n")
    if headline.count(", got ") == 1 and (match := _COMPARISON.fullmatch(headline)):
        return Message(headline, traceback, match[1], match[3], match[2] or "")
    return Message(headline, traceback)


def call(text: str) -> str:
    """A long call with each argument on a line of its own. Only white space changes."""
    name, opening, arguments = text.partition("(")
    if len(text) <= ONE_LINE or not opening:
        return text
    depth = 0

    def laid_out(match: re.Match[str]) -> str:
        nonlocal depth
        depth = {"(": depth + 1, ")": depth - 1, "…": 0}.get(match[0], depth)  # a value cut short never closes
        return ",\n  " if match[0] == ", " and depth == 0 else match[0]

    return f"{name}(\n  {_CALL_PART.sub(laid_out, arguments)}"


def cause(attention: list[str]) -> str:
    """Why a submission was not graded, for the student. A fault's details may quote the hidden checks."""
    first = attention[0] if attention else "the cause was not recorded"
    return "the grader failed, which is no fault of yours" if first.startswith(_GRADER_FAULT) else first
