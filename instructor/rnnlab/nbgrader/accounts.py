"""Keeps the answers from the machine's other accounts. On JupyterHub, students share the instructor's environment."""

import os
import shlex
import stat
import sys
from contextlib import suppress
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from autograder.errors import Unusable
from rnnlab.built_in import BUILT_IN, IN_CHECKOUT, answer_folders, installed_from
from rnnlab.nbgrader.assignment import ANSWER_STEPS, STUDENTS_STEPS, Assignment, ours

NO_STUDENTS = "RNNLAB_NO_STUDENT_ACCOUNTS"


def close_course(course: CourseDirectory) -> list[str]:
    """A reinstall, a copy or a checkout opens the folders again. Returns what to tell the instructor."""
    for assignment in ours(course):
        close_folders(assignment)
    return close_installation(course)


def close_installation(course: CourseDirectory) -> list[str]:
    """Close the installed answers, or raise Unusable. Returns what to tell the instructor."""
    if os.environ.get(NO_STUDENTS):
        return []
    group, said = _instructors(course), []
    # A checkout's modes are its owner's business, and git would not keep them.
    outside = dict.fromkeys(answer_folders(BUILT_IN) if IN_CHECKOUT else installed_from())
    if exposed := [
        path for path in outside if _is_reachable(path) and _is_open(path, group) and not _has_own_group(path)
    ]:
        advice = f"Run: chmod go-rwx {shlex.join(map(str, exposed))}"
        said.append(f"Other accounts on this machine can read the answers in {exposed[0].parent}. {advice}")
        if IN_CHECKOUT and all(_is_reachable(Path(each, "bin")) for each in (sys.prefix, sys.base_prefix)):
            raise Unusable(f"{said[0]}\nIf no student has an account here, set {NO_STUDENTS}=1 instead.")
    if not IN_CHECKOUT and _is_reachable(BUILT_IN) and _is_open(BUILT_IN, group) and not _has_own_group(BUILT_IN):
        _close(BUILT_IN, group, 0o750)
        said.append(f"Closed the installed answers, {BUILT_IN}, to other accounts. Reinstalling rnnlab opens them.")
    return said


def close_release(private: Path, course: CourseDirectory) -> list[str]:
    """The release that is being added holds the answers too."""
    group = _instructors(course)
    if not (_is_reachable(private) and _is_open(private, group)):
        return []
    _close(private, group, 0o750)
    return [f"Closed {private} to other accounts."]


def close_folders(assignment: Assignment) -> None:
    """The private half, the model answers, and the students' own work."""
    group = _instructors(assignment.course)
    for folder in (assignment.home.parent, *map(assignment.folder, ANSWER_STEPS)):
        if _is_open(folder, group):
            _close(folder, group, 0o2770)
    for step in STUDENTS_STEPS:
        for folder in (assignment.folder(step, student) for student in assignment.students(step)):
            if _is_open(folder, group):
                with suppress(Unusable):  # another instructor's, whose next run closes it
                    _close(folder, group, 0o2770)


def _instructors(course: CourseDirectory) -> int | None:
    """The group that shares the course."""
    return Path(course.root).stat().st_gid if course.groupshared and Path(course.root).exists() else None


def _is_reachable(path: Path) -> bool:
    with suppress(OSError):
        return all(folder.stat().st_mode & 0o011 for folder in path.resolve().parents)
    return False


def _is_open(path: Path, instructors: int | None) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    return bool(status.st_mode & (stat.S_IRWXO | stat.S_IRWXG * (status.st_gid != instructors)))


def _has_own_group(path: Path) -> bool:
    """Whether it is open only to a group that someone chose for it, as for the instructors of several courses."""
    status = path.stat()
    return not status.st_mode & stat.S_IRWXO and status.st_gid != path.parent.stat().st_gid


def _close(folder: Path, instructors: int | None, shared_mode: int) -> None:
    try:
        if instructors is not None:
            os.chown(folder, -1, instructors)
        folder.chmod(0o700 if instructors is None else shared_mode)
    except OSError as error:
        name = shlex.quote(str(folder))
        raise Unusable(
            f"Other accounts can read the answers in {folder}, and it cannot be closed from this account "
            f"({error.strerror}). Have its owner run: chmod 700 {name}\n"
            f"Or, to leave it to a group of instructors: chgrp GROUP {name} && chmod 750 {name}"
        ) from None
