"""The units that a command works on, and their files."""

from importlib import util

from autograder.errors import Unusable
from autograder.judge import HIDDEN
from autograder.proof import Course, left_out
from rnnlab.files import read_tree


def choose_units(course: Course, wanted: str | None) -> list[str]:
    units = course.units()
    names = {name.strip() for name in (wanted or "").lower().split(",")} - {""}
    if unknown := sorted(names - {"all", "core", *(unit.name for unit in units)}):
        if course.stub(unknown[0]).is_file():
            raise Unusable(f"The unit {unknown[0]} has no checks: {course.checks(HIDDEN, unknown[0])} is missing.")
        raise Unusable(f"There is no unit {unknown[0]!r}. The units are {', '.join(unit.name for unit in units)}.")
    names = names or {"core"}
    chosen = [unit.name for unit in units if names & {unit.name, "all"} or (unit.core and "core" in names)]
    if not chosen:
        raise Unusable(f"The course {course.root} has no core unit. Name the units with --units.")
    for unit in chosen:
        if "torch" in course.libraries(unit) and not util.find_spec("torch"):
            raise Unusable(f"The unit {unit} needs torch. Install rnnlab with its extra `torch`.")
    return chosen


def course_files(course: Course, units: list[str] | None = None) -> dict[str, bytes]:
    """The course's own files: all, or all that these units need."""
    files = read_tree(course.root, "exercises/**/*", "solutions/**/*", "grading_tests/**/*")
    others = left_out(course, units) if units else set()
    return {name: data for name, data in files.items() if name not in others}
