"""Makes a stub, a reference and first checks from a file with nbgrader's `### BEGIN SOLUTION` markers."""

import ast
import copy
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Unusable
from rnnlab.authoring.first_checks import first_checks
from rnnlab.authoring.markers import MarkedFile, MarkedRegion
from rnnlab.statements import TopLevel, needed_by

_Definition = ast.FunctionDef | ast.ClassDef
_Value = ast.Assign | ast.AnnAssign
_DECLARATION = _Definition | _Value | ast.Import | ast.ImportFrom | ast.Try


class _Cut(NamedTuple):
    first: int
    last: int
    instead: str = ""


def split_source(path: Path, unit: str, remarks: list[str]) -> list[bytes]:
    """The unit's stub, reference and hidden checks."""
    file = MarkedFile(path)
    exercises = [node for node in file.body if isinstance(node, _Definition) and _is_exercise(file, node)]
    if not exercises:
        raise Unusable(f"{path} has no function with a line ### BEGIN SOLUTION. Put the two markers around its body.")
    kept, tests = _kept_and_tests(file, exercises)
    cuts = [_cut_of(each.node) for each in tests]
    for region in file.regions:
        markers = [_Cut(region.first, region.first), _Cut(region.last, region.last)]
        cuts += markers if region.is_solution else [_Cut(region.first, region.last)]
    solution = _without(file, cuts)
    stub = _without(file, [*cuts, *_answers(file, kept, exercises)])
    checks = first_checks(unit, exercises, tests, kept, remarks)
    for node in (each.node for each in kept if isinstance(each.node, _Value) and file.around(each.node)):
        remarks.append(
            f"{file.place(node.lineno)}: this is left out of the stub. Only functions and classes get marks."
        )
    return [text.encode() for text in (stub, solution, checks)]


def _is_exercise(file: MarkedFile, node: _Definition) -> bool:
    return any(each.is_solution for each in [*file.around(node), *file.within(node)]) and not node.name.startswith("_")


def _kept_and_tests(file: MarkedFile, exercises: list[_Definition]) -> tuple[list[TopLevel], list[TopLevel]]:
    """The statements that make the module, and those that only try it out, with the values that these alone use."""
    parts, tests = [TopLevel(ast.unparse(node), node) for node in file.body], set()
    from_exercises = {each.name for each in exercises}  # and the variables that hold their results
    for part in parts:
        node = part.node
        if part is parts[0] and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue  # the docstring
        is_test = any(not each.is_solution for each in file.around(node)) or not isinstance(node, _DECLARATION)
        if isinstance(node, ast.FunctionDef):
            is_test |= node.name.startswith("test") and node not in exercises
        elif not isinstance(node, ast.ClassDef) and (is_test or part.uses & from_exercises):
            is_test = True
            from_exercises |= part.names & part.uses  # its variables, and not its imports
        if is_test:
            tests.add(part)
    values = [each for each in parts if each not in tests and isinstance(each.node, _Value)]
    in_module = needed_by(set(parts) - tests - set(values), values, in_words=True)
    tests |= set(needed_by(tests, values)) - set(in_module)
    return [each for each in parts if each not in tests], [each for each in parts if each in tests]


def _answers(file: MarkedFile, kept: list[TopLevel], exercises: list[_Definition]) -> Iterator[_Cut]:
    """What the stub lacks."""
    yield from (_Cut(region.first, region.last) for region in file.regions)
    for node in (each.node for each in kept):
        if not isinstance(node, _Definition):
            continue
        if node not in exercises:
            yield from [_cut_of(node)] if file.within(node) else []  # a private helper
        elif file.around(node):
            yield _cut_of(node, "\n".join(_emptied(file, node)))
        else:
            for region in (each for each in file.within(node) if each.is_solution):
                indent = _indent_in(file, region)
                yield _Cut(region.first, region.last, f"{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError()")


def _cut_of(node: ast.stmt, instead: str = "") -> _Cut:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return _Cut(first, node.end_lineno or first, instead)


def _indent_in(file: MarkedFile, region: MarkedRegion) -> str:
    code = (line for line in file.lines[region.first : region.last - 1] if line.strip()[:1] not in ("", "#"))
    return re.sub(r"\S.*", "", next(code, file.lines[region.first - 1]))


def _emptied(file: MarkedFile, node: _Definition) -> Iterator[str]:
    """A definition that is marked as a whole keeps its signature, its docstring and its public methods."""
    indent, bare = " " * node.col_offset, copy.copy(node)
    bare.body = [ast.Pass()]
    yield from (indent + line for line in ast.unparse(bare).strip("\n").split("\n")[:-1])
    if ast.get_docstring(node) is not None:
        yield f"{indent}    {ast.get_source_segment(file.text, node.body[0])}"
    members = node.body if isinstance(node, ast.ClassDef) else []
    methods = [each for each in members if isinstance(each, ast.FunctionDef) and not re.match("_[^_]", each.name)]
    for method in methods:
        yield from ("", *_emptied(file, method))
    if not methods:
        yield f"{indent}    raise NotImplementedError"


def _without(file: MarkedFile, cuts: list[_Cut]) -> str:
    """Of two cuts at one line, the later counts."""
    lines: list[str | None] = list(file.lines)
    for first, last, instead in cuts:
        lines[first - 1 : last] = [instead or None, *[None] * (last - first)]
    text = re.sub(r"\n{4,}", "\n\n\n", "\n".join(line for line in lines if line is not None)).strip("\n") + "\n"
    if not _is_python(text):
        broken = (each for each in file.regions if not _holds_statements(file, each))
        place = file.place(next(broken, file.regions[-1]).first)
        raise Unusable(f"{place}: the rest is not Python without these lines. Mark whole statements.")
    return text


def _holds_statements(file: MarkedFile, region: MarkedRegion) -> bool:
    return _is_python("\n ".join(["if 1:", *file.lines[region.first : region.last - 1]]))


def _is_python(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True
