"""One of our assignments in a course: where its files lie, and how it is graded."""

import glob
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec
from nbgrader.coursedir import CourseDirectory

from autograder.errors import Unusable
from autograder.judge import Limits
from rnnlab.intake.sizes import Sizes

PRIVATE = "rnnlab-private"  # in the course's root, from where nbgrader releases nothing
STUDENTS_STEPS = ("submitted", "autograded", "feedback")
ANSWER_STEPS = ("source", "source_with_tests", "solution")
STEPS = dict.fromkeys([*ANSWER_STEPS, "release"], ".") | dict.fromkeys(STUDENTS_STEPS, "*")  # with their students
_SETTINGS = "settings.json"


class AssignmentSettings(msgspec.Struct):
    limits: Limits = Limits()
    trust: bool = False
    questions: bool = True
    files: dict[str, str] = {}  # a digest of each source file as the release gave it, to tell the instructor's edits
    sizes: Sizes = Sizes()
    origins: list[str] = []  # the private folders of the releases that were added, which hold the answers too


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

    def history(self, student: str) -> Path:
        return self.home / "history" / student

    def folder(self, step: str, student: str = ".") -> Path:
        """The folder of one of nbgrader's STEPS."""
        return Path(self.course.format_path(getattr(self.course, f"{step}_directory"), student, self.name))

    def students(self, step: str, pattern: str = "*") -> list[str]:
        """Those who have a folder in this step, with or without a notebook in it."""
        return sorted(student for student, _ in folders_of(self.course, step, pattern, glob.escape(self.name)))

    def settings(self) -> AssignmentSettings:
        try:
            return msgspec.json.decode(self.settings_file.read_bytes(), type=AssignmentSettings)
        except msgspec.DecodeError as error:
            advice = "Restore it, or delete it and run `rnnlab nbgrader` again."
            raise Unusable(f"{self.settings_file} is damaged ({error}). {advice}") from None


def ours(course: CourseDirectory) -> list[Assignment]:
    return [Assignment(course, path.parent.name) for path in sorted(Path(course.root, PRIVATE).glob(f"*/{_SETTINGS}"))]


def asked_for(course: CourseDirectory) -> list[Assignment]:
    """Those of our assignments that the running nbgrader command names, perhaps by a pattern."""
    return [each for each in ours(course) if fnmatchcase(each.name, course.assignment_id)]


def folders_of(course: CourseDirectory, step: str, students: str, assignments: str) -> list[tuple[str, Path]]:
    """The folders of a step that match these patterns, each with its student."""
    directory = getattr(course, f"{step}_directory")
    layout = course.format_path(directory, "(?P<student>[^/]*)", "[^/]*", escape=True)
    paths = glob.glob(course.format_path(directory, students, assignments))  # noqa: PTH207
    return [
        (match["student"], Path(path))
        for path in paths
        if Path(path).is_dir() and (match := re.fullmatch(layout, path))
    ]
