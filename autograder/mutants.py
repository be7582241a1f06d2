"""Applies a known mistake's edits to the text of the reference."""

import ast
import functools

from autograder.course import definitions
from autograder.declarations import Mistake


@functools.cache
def _spans(source: str) -> dict[str, tuple[int, int | None]]:
    return {name: (node.lineno - 1, node.end_lineno) for name, node in definitions(ast.parse(source)).items()}


def split(source: str, function: str) -> tuple[str, str, str]:
    """The module's text before, of and after one definition."""
    start, end = _spans(source)[function]
    lines = source.splitlines(keepends=True)
    return "".join(lines[:start]), "".join(lines[start:end]), "".join(lines[end:])


def definition(mistake: Mistake, source: str) -> str | None:
    """The exercise's definition with the mistake in it, or None if the edits no longer fit its text."""
    text = split(source, mistake.exercise.partition(".")[2])[1]
    for old, new in mistake.edits:
        if old not in text:
            return None
        text = text.replace(old, new)
    return text


def apply(mistake: Mistake, source: str) -> str | None:
    """The whole module with the mistake in it."""
    before, _, after = split(source, mistake.exercise.partition(".")[2])
    text = definition(mistake, source)
    return text and before + text + after
