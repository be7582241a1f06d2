"""The kit's copy of the hidden checks that say `public=True`: their code and what it names, without Hypothesis."""

import ast
from collections.abc import Collection
from pathlib import Path

from autograder.data.bank import HIDDEN
from autograder.data.course import Course
from autograder.data.source_files import imports, parse
from autograder.proof.fingerprints import defined
from autograder.proof.shipping import files_named, withheld

_HEAD = '"""Checks that decide part of your mark. In grading they run on other cases too."""'


def shared_checks(course: Course, unit: str) -> dict[str, bytes]:
    """By its path in the kit, if the unit has any."""
    path, left_out = course.checks(HIDDEN, unit), withheld(course)
    checks = []
    for node in parse(path).body:
        if isinstance(node, ast.FunctionDef) and (exercise := _shared_for(node)) and exercise not in left_out:
            node.decorator_list = [ast.parse(f"check({exercise!r})", mode="eval").body]
            checks.append(node)
    if not checks:
        return {}
    needed = _providing(course.root, path, {name for node in checks for name in _used(node)} - {"check"})
    text = "\n\n".join(
        [_HEAD, "from autograder.api import check", *dict.fromkeys(map(ast.unparse, [*needed, *checks]))]
    )
    return {f"grading_tests/public/shared_{unit}.py": f"{text}\n".encode()}


def _shared_for(node: ast.FunctionDef) -> str | None:
    for each in node.decorator_list:
        match each:
            case ast.Call(ast.Name("check") | ast.Attribute(_, "check"), [ast.Constant(str(exercise)), *_], keywords):
                if any(keyword.arg == "public" and ast.unparse(keyword.value) == "True" for keyword in keywords):
                    return exercise
    return None


def _used(node: ast.AST) -> set[str]:
    """The names of its module that a statement may use."""
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    return {name.id for name in names if isinstance(name.ctx, ast.Load)} - (
        own if isinstance(node, ast.FunctionDef) else set()
    )


def _providing(root: Path, path: Path, wanted: Collection[str]) -> list[ast.stmt]:
    """The module's statements that these names need. What it imports from a hidden helper is copied in."""
    body, names = parse(path).body, set(wanted)
    while more := {name for node in body if names.intersection(defined(node)) for name in _used(node)} - names:
        names |= more
    found: list[ast.stmt] = []
    for node in body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            node.names = [each for each in node.names if (each.asname or each.name).split(".")[0] in {*names, "*"}]
            files = [file for each in imports(node) for file in files_named(root, path, each)]
            if files and files[-1].is_relative_to(root / "grading_tests") and isinstance(node, ast.ImportFrom):
                found += _providing(root, files[-1], names.union(each.name for each in node.names))
                found += [ast.parse(f"{each.asname} = {each.name}").body[0] for each in node.names if each.asname]
            elif node.names:
                found.append(node)
        elif names.intersection(defined(node)):
            found.append(node)
    return found
