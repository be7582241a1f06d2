"""The course that a command works on, and the way back from a copy's lines to those of the instructor's files."""

import difflib
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import Unusable
from autograder.proof import Course
from rnnlab.authoring.layering import Layering
from rnnlab.built_in import BUILT_IN
from rnnlab.files import write_tree
from rnnlab.releasing.choosing import require_torch

MARKER = "rnnlab-course.txt"  # a course that has it builds on the built-in one
_PLACE = re.compile(r"(?<![\w/.-])((?:exercises|solutions|grading_tests)/[\w/.-]+), line (\d+)")


def is_layered(root: Path) -> bool:
    return (root / MARKER).is_file()


class CourseSource:
    def __init__(self, root: Path | None, scratch: Path) -> None:
        """If the course builds on the built-in one, the two are put together in `scratch`."""
        self.root = (root or BUILT_IN).resolve()
        self.is_layered = is_layered(self.root)
        self.course, self._faults = Course(self.root), dict[str, str]()
        self.own_units: list[str] = []
        if self.is_layered:
            layering = Layering(self.course)
            write_tree(scratch, layering.files)
            self.course, self._faults = Course(scratch.resolve()), layering.faults
            self.own_units = [unit.name for unit in self.course.units() if unit.name not in layering.untouched_units]

    @property
    def default_units(self) -> str | None:
        """The instructor's own: those that are finished, if any is."""
        finished = [unit for unit in self.own_units if not self.course.fault(unit)]
        return ",".join(finished or self.own_units) or None

    def require_whole(self, units: list[str]) -> None:
        """Raises Unusable if their files could not be joined to the built-in ones, or if torch is missing."""
        others = {unit.name for unit in self.course.units()} - set(units)
        if fault := next((fault for module, fault in self._faults.items() if module not in others), None):
            raise Unusable(fault)
        require_torch(self.course, units)

    @contextmanager
    def naming_places(self, copy: Course | None = None) -> Iterator[None]:
        """An error from within names the instructor's own file and line."""
        try:
            yield
        except Unusable as error:
            raise type(error)(self.relocated(str(error), copy or self.course)) from error

    def relocated(self, message: str, copy: Course) -> str:
        def place(found: re.Match[str]) -> str:
            return "{}, line {}".format(*self.origin(found[1], int(found[2]), copy))

        if copy.root == self.root:
            return message
        return _PLACE.sub(place, message.replace(f"{copy.root}/", "")).replace(str(copy.root), str(self.root))

    def origin(self, name: str, line: int, copy: Course | None = None) -> tuple[str, int]:
        """Where a line of the copy was written."""
        lines = _lines((copy or self.course).root / name)
        for root, label in [(self.root, name), *[(BUILT_IN, f"the built-in {name}")] * self.is_layered]:
            blocks = difflib.SequenceMatcher(None, lines, _lines(root / name), autojunk=False).get_matching_blocks()
            if found := [block.b + line - block.a for block in blocks if block.a < line <= block.a + block.size]:
                return label, found[0]
        return name, line


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.is_file() else []


@contextmanager
def opened_course(root: Path | None) -> Iterator[CourseSource]:
    with tempfile.TemporaryDirectory(prefix="rnnlab-") as scratch:
        source = CourseSource(root, Path(scratch))
        with source.naming_places():
            yield source
