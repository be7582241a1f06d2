"""Applies edits, such as a known mistake's, to the text of one definition."""

import ast
import functools
from collections.abc import Iterable

from autograder.data.course import definitions


@functools.cache
def _spans(source: str) -> dict[str, tuple[int, int | None]]:
    return {name: (node.lineno - 1, node.end_lineno) for name, node in definitions(ast.parse(source)).items()}


def split(source: str, function: str) -> tuple[str, str, str]:
    """The module's text before, of and after one definition."""
    start, end = _spans(source)[function]
    lines = source.splitlines(keepends=True)
    return "".join(lines[:start]), "".join(lines[start:end]), "".join(lines[end:])


def edit_definition(source: str, function: str, edits: Iterable[tuple[str, str]]) -> str | None:
    """The definition with each old text replaced by the new, or None if the edits no longer fit it."""
    text = split(source, function)[1]
    for old, new in edits:
        if old not in text:
            return None
        text = text.replace(old, new)
    return text


def edit_module(source: str, function: str, edits: Iterable[tuple[str, str]]) -> str | None:
    before, _, after = split(source, function)
    text = edit_definition(source, function, edits)
    return text and before + text + after
