"""Makes one module of a built-in one and an instructor's of the same name."""

import ast
from collections.abc import Set
from pathlib import Path

from autograder.errors import Unusable
from rnnlab.statements import TopLevel


def join(below: list[TopLevel], own: list[TopLevel], own_path: Path, replaceable: Set[str]) -> list[TopLevel]:
    """A definition of a `replaceable` name takes the place of the built-in one. No other name may mean two things."""
    joined, waiting = list(below), list[TopLevel]()  # helpers wait, and go in above the next replacement or at the end
    built_in = {ast.dump(each.node) for each in below}
    for each in own:
        namesakes = [other for other in joined if other.names & each.names]
        taken = {name for other in namesakes for name in other.names}
        if each.names & replaceable and namesakes and not each.is_import:
            position = joined.index(namesakes[0])
            joined[position : position + 1], waiting = _spaced([*waiting, each]), []
        elif each.is_import and all(_same_import(each, other) for other in namesakes):
            if each.names - taken:
                last = max((index for index, other in enumerate(joined) if other.is_import), default=-1)
                joined.insert(0 if is_future(each) else last + 1, TopLevel(each.text.lstrip("\n"), each.node))
        elif ast.dump(each.node) in built_in:
            continue
        elif namesakes:
            raise Unusable(
                f"{own_path}, line {each.node.lineno}: the built-in file of this name has another "
                f"`{min(each.names & taken)}`, which its own exercises need. Rename yours."
            )
        else:
            waiting.append(each)
    return joined + _spaced(waiting)


def is_future(statement: TopLevel) -> bool:
    return isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__"


def _same_import(one: TopLevel, other: TopLevel) -> bool:
    """Whether each name that the two share stands for the same thing."""
    mine, theirs = _imported(one.node), _imported(other.node)
    return all(mine[name] == theirs.get(name) for name in one.names & other.names)


def _imported(node: ast.stmt) -> dict[str, str]:
    """For each name that an import binds, the full name of what it stands for."""
    if isinstance(node, ast.ImportFrom):
        return {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
    aliases = node.names if isinstance(node, ast.Import) else []
    packages = [each.name.partition(".")[0] for each in aliases if not each.asname]
    return {name: name for name in packages} | {each.asname: each.name for each in aliases if each.asname}


def _spaced(parts: list[TopLevel]) -> list[TopLevel]:
    return [
        each if each.text.startswith("\n") or not each.text else TopLevel(f"\n\n{each.text}", each.node)
        for each in parts
    ]
