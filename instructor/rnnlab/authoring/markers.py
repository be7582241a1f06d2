"""Reads a script or a notebook, and finds the lines between nbgrader's markers."""

import ast
import re
import tokenize
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Unusable

MAX_BYTES = 20 * 2**20

_MARKER = re.compile(r"\s*#+\s*(BEGIN|END)[ _]+(SOLUTION|HIDDEN[ _]+TESTS?)\b[\s#]*$", re.IGNORECASE)
_LOOKS_LIKE_ONE = re.compile(r"#.*\b(?:BEGIN|START|END)[ _]*(?:OF )?(?:SOL|HIDDEN)|# SOLUTION\b")


class MarkedRegion(NamedTuple):
    first: int  # the lines of its two markers, from 1
    last: int
    is_solution: bool  # or else hidden tests


class MarkedFile:
    def __init__(self, path: Path) -> None:
        self.path, self._cells = path, list[int]()  # a notebook's cell for each line
        if path.stat().st_size > MAX_BYTES:
            raise Unusable(f"{path} is larger than 20 MB. Clear its outputs, or split it.")
        is_notebook = path.suffix.lower() == ".ipynb"
        try:
            self.lines = self._read_cells() if is_notebook else decode_source(path.read_bytes()).split("\n")
        except (SyntaxError, ValueError, AttributeError) as error:
            advice = "Save it again in Jupyter." if is_notebook else "Save it as UTF-8."
            raise Unusable(f"{path} cannot be read: {str(error)[:100]}. {advice}") from None
        self.text = "\n".join(self.lines)
        try:
            self.body = ast.parse(self.text).body
        except (SyntaxError, ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "this is not Python")
            raise Unusable(f"{self.place(getattr(error, 'lineno', 0) or 1)}: {cause}.") from None
        self.regions = list(self._regions())

    def place(self, line: int) -> str:
        if not self._cells:
            return f"{self.path}, line {line}"
        cell = self._cells[min(line, len(self._cells)) - 1]
        return f"{self.path}, cell {cell}, line {line - self._cells.index(cell)}"

    def around(self, node: ast.stmt) -> list[MarkedRegion]:
        return [each for each in self.regions if each.first < node.lineno < each.last]

    def within(self, node: ast.stmt) -> list[MarkedRegion]:
        return [each for each in self.regions if node.lineno < each.first < (node.end_lineno or 0)]

    def _read_cells(self) -> list[str]:
        import nbformat  # it is slow to import

        lines: list[str] = []
        for number, cell in enumerate(nbformat.reads(self.path.read_text("utf-8-sig"), 4).cells, 1):
            if cell.cell_type == "code":
                code = re.sub(r"(?m)^[%!].*", "", cell.source).split("\n")
                if cell.metadata.get("nbgrader", {}).get("solution") and not any(map(_MARKER.match, code)):
                    code = ["### BEGIN SOLUTION", *code, "### END SOLUTION"]  # nbgrader clears such a cell whole
                lines += [*code, "", ""]
                self._cells += [number] * (len(code) + 2)
        return lines

    def _regions(self) -> Iterator[MarkedRegion]:
        """A marker that is not understood is refused, since the answer below it would go to the students."""
        opened, in_solution = 0, False  # the line of the open marker, and its kind
        for token in tokenize.generate_tokens((f"{line}\n" for line in self.lines).__next__):
            if token.type != tokenize.COMMENT:
                continue
            line = token.start[0]
            if found := _MARKER.match(self.lines[line - 1]):
                begins, is_solution = found[1].upper() == "BEGIN", found[2].upper() == "SOLUTION"
                if begins and not opened:
                    opened, in_solution = line, is_solution
                elif opened and not begins and is_solution == in_solution:
                    yield MarkedRegion(opened, line, is_solution)
                    opened = 0
                else:
                    cause = f"the marker of line {opened} is still open" if opened else "nothing has begun"
                    raise Unusable(f"{self.place(line)}: {cause}. Each BEGIN needs its own END.")
            elif _LOOKS_LIKE_ONE.search(token.string):
                raise Unusable(f"{self.place(line)}: write ### BEGIN SOLUTION or ### END SOLUTION, alone on a line.")
        if opened:
            raise Unusable(f"{self.place(opened)}: this marker has no END. Put one after the last line to hide.")
