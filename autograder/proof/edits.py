"""Applies edits, such as a known mistake's, to the text of one definition."""

import ast
import builtins
import functools
import symtable
from collections.abc import Iterable, Iterator

from autograder.data.source_files import definitions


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


def unknown_names(source: str, definition: str) -> set[str]:
    """The names that a definition uses and its module lacks, as when an edit brings back a variable's old name."""
    try:
        used = set(_globals_used(symtable.symtable(definition, "edited", "exec")))
    except SyntaxError:
        return set()
    return set() if "import *" in source else used - _module_names(source) - set(vars(builtins))


@functools.cache
def _module_names(source: str) -> set[str]:
    symbols = symtable.symtable(source, "reference", "exec").get_symbols()
    return {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}


def _globals_used(scope: symtable.SymbolTable) -> Iterator[str]:
    for inner in scope.get_children():
        # A name that starts with two underscores is the compiler's own.
        names = (each.get_name() for each in inner.get_symbols() if each.is_global() and not each.is_assigned())
        yield from (name for name in names if not name.startswith("__"))
        yield from _globals_used(inner)
