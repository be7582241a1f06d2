"""How names, numbers and sentences are written on a page."""

import re
from urllib.parse import quote

from markupsafe import Markup, escape

# Controls, the marks that reorder text, and bytes that were no text. Joiners and wide spaces stay: names hold them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_QUOTED = re.compile("`([^`]+)`")


def visible(value: object) -> object:
    """Text with the characters spelled out that could hide or rearrange it."""
    if not isinstance(value, str) or isinstance(value, Markup) or value.isprintable():
        return value
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], value)


def prose(text: str) -> Markup:
    """A sentence, with what stands between backticks set as code."""
    return Markup(_QUOTED.sub(r"<code>\1</code>", str(escape(visible(text)))))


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


def feedback_link(student: str) -> str:
    return f"feedback/{quote(student, safe='', errors='surrogateescape')}.html"
