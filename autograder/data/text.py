"""Students' text in a form that is safe to print and the same on every run."""

import re

CUT = " …"
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{6,}")
_FOLDERS = re.compile(r"(?<![\w.)\]])(?:/[\w.@+-]+)+/(?=[\w.-])")


def harmless(text: str) -> str:
    """The text on one line, with its control characters spelled out."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable(text: str, limit: int = 300) -> str:
    return harmless(text[:limit]) + (CUT if len(text) > limit else "")


def steady(text: str) -> str:
    """The text without the object addresses and folders that differ from run to run."""
    return _FOLDERS.sub("…/", _ADDRESS.sub("0x…", text[:2000]))
