"""Finds the students in a folder of submissions, and reads their Python files."""

import zipfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import Unusable
from autograder.modules import is_junk, is_python


class Unreadable(Exception):
    """One student's submission cannot be read. The message names the cause."""


@dataclass(frozen=True)
class Sizes:
    """The most that one submission may hold."""

    megabytes: int = 500
    files: int = 50_000


@dataclass(frozen=True)
class Submission:
    student: str  # unique, and fit to be a file's name
    read: Callable[[], dict[str, bytes]]  # the Python files, by their path within it; raises Unreadable
    late: bool | None = None
    lms_id: str | None = None
    lms_folder: str | None = None


def read_submission(path: Path, sizes: Sizes) -> dict[str, bytes]:
    if path.is_dir():
        return {
            file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if is_python(file.name)
        }
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist() if is_python(name)}
    except zipfile.BadZipFile as error:
        raise Unreadable(f"{path.name} is not a folder or a whole zip") from error


def find_submissions(source: Path, sizes: Sizes, ignored: Collection[Path] = ()) -> list[Submission]:
    """The class, sorted by name. `ignored` are the release and the output folder, should they lie in `source`."""
    entries = [path for path in sorted(source.iterdir()) if not is_junk(path.name) and path.resolve() not in ignored]
    if not entries:
        raise Unusable(f"{source} holds no submissions. It should hold one folder or zip for each student.")
    return [
        Submission(path.name.removesuffix(".zip"), lambda path=path: read_submission(path, sizes))  # type: ignore[misc]
        for path in entries
    ]
