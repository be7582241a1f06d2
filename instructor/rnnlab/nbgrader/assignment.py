"""One of our assignments in a course: where its files lie, and how it is graded."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec
from nbgrader.coursedir import CourseDirectory

from autograder.errors import Unusable
from autograder.judge import Limits
from rnnlab.intake.sizes import Sizes

PRIVATE = "rnnlab-private"  # in the course's root, from where nbgrader releases nothing
_SETTINGS = "settings.json"


class AssignmentSettings(msgspec.Struct):
    limits: Limits = Limits()
    trust: bool = False
    questions: bool = True
    files: dict[str, str] = {}  # a digest of each source file as the release gave it, to tell the instructor's edits
    sizes: Sizes = Sizes()


@dataclass(frozen=True)
class Assignment:
    course: CourseDirectory
    name: str

    @property
    def home(self) -> Path:
        return Path(self.course.root, PRIVATE, self.name)

    @property
    def private(self) -> Path:
        """The private half of the release."""
        return self.home / "private"

    @property
    def settings_file(self) -> Path:
        return self.home / _SETTINGS

    @property
    def results(self) -> Path:
        return self.home / "results"

    def result_file(self, student: str) -> Path:
        return self.results / f"{student}.json"

    def folder(self, step: str, student: str = ".") -> Path:
        """The folder of one of nbgrader's steps: source, release, submitted or autograded."""
        return Path(self.course.format_path(getattr(self.course, f"{step}_directory"), student, self.name))

    def settings(self) -> AssignmentSettings:
        try:
            return msgspec.json.decode(self.settings_file.read_bytes(), type=AssignmentSettings)
        except msgspec.DecodeError as error:
            advice = "Restore it, or delete it and run `rnnlab nbgrader` again."
            raise Unusable(f"{self.settings_file} is damaged ({error}). {advice}") from None


def asked_for(course: CourseDirectory) -> list[Assignment]:
    """Those of our assignments that the running nbgrader command names, perhaps by a pattern."""
    names = sorted(path.parent.name for path in Path(course.root, PRIVATE).glob(f"*/{_SETTINGS}"))
    return [Assignment(course, name) for name in names if fnmatchcase(name, course.assignment_id)]
