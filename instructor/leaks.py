"""The last part of a release's proof: no body of a solution or of a hidden check is among the files handed out."""

import ast
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.course import Course, parse
from autograder.errors import Unusable

_SHORTEST_BODY = 16  # `return x` gives nothing away


def prove_no_leak(course: Course, units: list[str], handed_out: Mapping[str, bytes]) -> None:
    texts = {name: _searchable(name, data) for name, data in handed_out.items() if not name.endswith(".zip")}
    for unit in units:
        for path, keep_title in ((course.solution(unit), False), (course.checks("hidden", unit), True)):
            for function, body in _bodies(path, keep_title):
                if leaky := next((name for name, text in texts.items() if body in text), None):
                    raise Unusable(
                        f"The kit's {leaky} holds the body of {function} from {path.parent.name}/{path.name}."
                    )


def _bodies(path: Path, keep_title: bool) -> Iterator[tuple[str, str]]:
    for node in ast.walk(parse(path)):
        if isinstance(node, ast.FunctionDef):
            steps = node.body[1:] if ast.get_docstring(node) and not keep_title else node.body
            body = _squeezed("".join(map(ast.unparse, steps)))
            if len(body) >= _SHORTEST_BODY:
                yield node.name, body


def _searchable(name: str, data: bytes) -> str:
    text = data.decode(errors="replace")
    if name.endswith(".ipynb"):
        text = "".join(line for cell in json.loads(text)["cells"] for line in cell["source"])
    elif name.endswith(".py") and not name.startswith("autograder/"):
        text += ast.unparse(ast.parse(data))  # the same code under other comments or line breaks
    return _squeezed(text)


def _squeezed(code: str) -> str:
    return "".join(code.split()).replace('"', "").replace("'", "")
