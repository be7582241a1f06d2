"""What a kernel of another assignment may do with the files of a course that holds our answers."""

import ctypes
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir
from nbgrader.coursedir import CourseDirectory

import autograder
import rnnlab
from autograder.errors import Unconfined
from autograder.judge import MANIFEST
from rnnlab.built_in import BUILT_IN, IN_CHECKOUT, answer_folders, installed_from
from rnnlab.nbgrader.assignment import ANSWER_STEPS, PRIVATE, STEPS, STUDENTS_STEPS, folders_of, ours
from rnnlab.nbgrader.configuration import CONFIG


class Access(Enum):
    NONE = "none"
    READ = "read"
    ALL = "all"


def course_access(course: CourseDirectory, exchange: Path) -> dict[Path, Access]:
    """The paths that a kernel may not use freely."""
    # nbgrader and rnnlab read these later, unconfined, and would follow a link or run code that was left there.
    fixed = [Path(course.root, CONFIG), Path(autograder.__file__).parent, Path(rnnlab.__file__).parent]
    fixed += [path for step, students in STEPS.items() for _, path in folders_of(course, step, students, "*")]
    elsewhere = {path.resolve() for path in _copies(course, exchange) if os.path.lexists(path)}
    closed = {path.resolve() for path in _in_course(course)} | elsewhere - set(Path(course.root).resolve().parents)
    readable = [path for path in map(Path.resolve, fixed) if closed.isdisjoint(path.parents)]
    return dict.fromkeys(readable, Access.READ) | dict.fromkeys(closed, Access.NONE)


def _in_course(course: CourseDirectory) -> Iterator[Path]:
    """With the folders that do not exist yet, since a student's process may outlive its kernel."""
    yield from (Path(course.root, PRIVATE), Path(course.root, ".git"))
    if course.db_url.startswith("sqlite:///"):
        yield Path(course.db_url.removeprefix("sqlite:///"))
    for assignment in ours(course):
        yield from (assignment.folder(step) for step in ANSWER_STEPS)
        for step in STUDENTS_STEPS:
            students = {student for student, _ in folders_of(course, step, "*", "*")}
            yield from (assignment.folder(step, student) for student in {*students, "a later student"})


def _copies(course: CourseDirectory, exchange: Path) -> Iterator[Path]:
    """The other places that are known to hold answers or students' work, or a way to them."""
    yield from answer_folders(BUILT_IN) if IN_CHECKOUT else [BUILT_IN]
    yield from installed_from()
    yield from (exchange / course.course_id / "inbound", exchange / course.course_id / "feedback")
    yield Path(course.root, "downloaded")  # zip_collect's
    yield Path(jupyter_runtime_dir())  # it holds the keys to the instructor's servers and kernels
    origins = [Path(origin) for assignment in ours(course) for origin in assignment.settings().origins]
    yield from origins
    root = Path(course.root)
    yield from (folder / ".git" for folder in root.parents)
    for folder in {root, root.parent, *(origin.parent.parent for origin in origins)}:
        for beside in (folder, *_entries(folder)):
            with suppress(OSError):
                if (beside / "private" / MANIFEST).exists():
                    yield beside / "private"
                if (beside / "grading_tests" / "hidden").exists():
                    yield from answer_folders(beside)


def require_landlock() -> None:
    cause = "that needs Linux"
    if sys.platform == "linux":
        from landlock import landlock_abi_version

        try:
            ctypes.set_errno(0)  # the library takes any leftover value for a failure
            landlock_abi_version()
            return
        except (OSError, ValueError):  # the second, as the library words the first for some kernels
            cause = "this kernel offers no Landlock"
    raise Unconfined(
        f"Notebooks of other assignments were not run: they cannot be kept from rnnlab's answers, since {cause}. Grade "
        "on another machine or, if you trust the code, run `rnnlab nbgrader` again with --trust-submissions."
    )


def holders(access: Mapping[Path, Access]) -> set[Path]:
    """The folders above the listed paths. Landlock cannot open a folder but for a part, so nothing is made in these."""
    return {folder for path in access for folder in path.parents}


def restrict(access: Mapping[Path, Access]) -> None:
    """Hold this process and its children to `access`. The nearest listed folder decides, and all else stays open."""
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)
    # From ABI 2 these include REFER. Without it, no file could move from one folder to another.
    handled = FSAccess.all() & ~FSAccess.READ_DIR & ~FSAccess.IOCTL_DEV & ~FSAccess.EXECUTE
    ruleset, above = Ruleset(handled), holders(access)
    # Landlock can only allow, so it is given all that lies beside the way down to each listed path.
    for path in {*access, *(entry for folder in above for entry in _entries(folder))} - above:
        level = next((access[each] for each in (path, *path.parents) if each in access), Access.ALL)
        rights = FSAccess.READ_FILE if level is Access.READ else handled
        with suppress(OSError):  # it is gone or out of reach, so it stays closed
            if level is not Access.NONE and not path.is_symlink():
                rights = rights if path.is_dir() else rights & FSAccess.all_file()
                ctypes.set_errno(0)
                ruleset.allow(path, rules=rights)
    ctypes.set_errno(0)
    ruleset.apply()


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []
