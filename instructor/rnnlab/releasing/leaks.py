"""The last part of a release's proof: no solution, hidden check or model answer is among the files handed out."""

import ast
import contextlib
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.errors import Unusable
from autograder.proof import Course, parse
from rnnlab.assignment.outline import exercise_names
from rnnlab.releasing.hints import hint_texts
from rnnlab.releasing.workbooks import answers_path, read_answers

_SHORTEST_BODY = 16  # `return x` gives nothing away
_SHORTEST_SENTENCE = 10  # words; a shorter one can recur by chance


def prove_no_leak(course: Course, units: list[str], handed_out: Mapping[str, bytes]) -> None:
    texts = {name: _searchable(name, data) for name, data in _unpacked({**hint_texts(handed_out), **handed_out})}
    for unit in units:
        for path, line, what, secret in _secrets(course, unit):
            shared = f"grading_tests/public/shared_{unit}.py" * (path == course.checks("hidden", unit))  # on purpose
            if leaky := next((name for name, text in texts.items() if secret in text and name != shared), None):
                raise Unusable(
                    f"The kit's {leaky} holds {what} from {path.relative_to(course.root).as_posix()}, line {line}. "
                    "Take it out of what students get, or word one of the two differently."
                )


def _secrets(course: Course, unit: str) -> Iterator[tuple[Path, int, str, str]]:
    exercises = {name.function for name in exercise_names(course, unit)}
    given = {(node.name, body) for node, body in _bodies(course.stub(unit), False) if node.name not in exercises}
    for path, keep_title in ((course.solution(unit), False), (course.checks("hidden", unit), True)):
        for node, body in _bodies(path, keep_title):
            if (node.name, body) not in given:  # a helper that the stub comes with
                yield path, node.lineno, f"the body of {node.name}", body
    # Headings, quotations and questions may repeat the workbook.
    prose = re.sub(r"(?m)^[#>].*", "", read_answers(course, unit))
    for sentence in re.split(r"(?<=[.?!])\s+|\n\s*\n", prose):
        if len(words := sentence.split()) >= _SHORTEST_SENTENCE and not words[-1].endswith("?"):
            line = prose.count("\n", 0, prose.index(sentence.strip())) + 1
            what = f'the model answer "{" ".join(words[:6])} …"'
            yield answers_path(course, unit), line, what, _squeezed("".join(words).rstrip(".!"))


def _bodies(path: Path, keep_title: bool) -> Iterator[tuple[ast.FunctionDef, str]]:
    for node in ast.walk(parse(path)):
        if isinstance(node, ast.FunctionDef):
            steps = node.body[1:] if ast.get_docstring(node) and not keep_title else node.body
            body = _squeezed("".join(map(ast.unparse, steps)))
            if len(body) >= _SHORTEST_BODY:
                yield node, body


def _unpacked(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    for name, data in files.items():
        if not name.endswith(".zip"):
            yield name, data
            continue
        # A data file of the course may be broken, or need a password.
        with contextlib.suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from ((f"{name}/{member}", archive.read(member)) for member in archive.namelist())


def _searchable(name: str, data: bytes) -> str:
    text = data.decode(errors="replace")
    if name.endswith(".ipynb"):
        sources = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
        text = "".join(source + _without_comments(re.sub(r"(?m)^[%!].*", "", source)) for source in sources)
    elif name.endswith(".py") and not name.startswith("autograder/"):
        text += _without_comments(text)
    return _squeezed(text)


def _without_comments(code: str) -> str:
    """The code as `_bodies` would spell it, or nothing if it is not Python."""
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.unparse(ast.parse(code.removeprefix("\ufeff")))
    return ""


def _squeezed(code: str) -> str:
    return "".join(code.split()).replace('"', "").replace("'", "")
