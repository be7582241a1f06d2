"""Files and folders: none is ever half written, none of the user's is overwritten, and two runs take turns."""

import fcntl
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.errors import Unusable

PARTIAL = ".partial"
_OURS = ".rnnlab-"
_READY = f"{_OURS}ready{PARTIAL}"  # a staging folder once it is whole
_MOVING = f"{_OURS}moving"  # in it, the list of all that it held


class Busy(Unusable):
    """Another rnnlab holds the folder."""


def write_file(path: Path, content: str | bytes) -> None:
    """Replace the file in one step. One that already has this content is left alone."""
    data = content.encode() if isinstance(content, str) else content
    if (exists := path.is_file()) and path.read_bytes() == data:
        return
    if not exists and not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{_OURS}{threading.get_native_id()}{PARTIAL}")
    try:
        partial.write_bytes(data)
        if exists:
            shutil.copymode(path, partial)
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def remove_partial_files(folder: Path, unmarked_too: bool) -> None:
    """Remove what a killed `write_file` left. In 0.1.0 such a file's name was unmarked: a number alone."""
    for path in folder.glob(f".*{PARTIAL}"):
        if (match := re.fullmatch(r"\.(rnnlab-)?\d+", path.stem)) and (match[1] or unmarked_too) and path.is_file():
            path.unlink()


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def read_tree(root: Path, *patterns: str) -> dict[str, bytes]:
    """The files that match, by their path under `root`."""
    paths = {path for pattern in patterns for path in root.glob(pattern) if path.is_file()}
    names = sorted(path.relative_to(root).as_posix() for path in paths)
    wanted = (name for name in names if not any(part.startswith((".", "__pycache__")) for part in name.split("/")))
    return {name: (root / name).read_bytes() for name in wanted}


def read_text(path: Path, called: object) -> str:
    """A text that the user wrote, with plain line ends. `called` names it in a message."""
    try:
        return path.read_text(json.detect_encoding(path.read_bytes()))  # Notepad also saves UTF-16
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unusable(f"{called}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def zip_bytes(
    files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED, compresslevel: int | None = None
) -> bytes:
    """A zip with no dates in it, so the same files give the same bytes."""
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in sorted(files.items()):
                info = zipfile.ZipInfo(name)
                info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
                archive.writestr(info, data, method, compresslevel)
        return buffer.getvalue()


def kit_around(path: Path) -> Path | None:
    """The students' kit that this path is, or lies in. Whatever is written there may be handed out."""
    path = path.resolve()
    return next((each for each in (path, *path.parents) if (each / "grading_tests/recorded.zip").is_file()), None)


@contextmanager
def locked(folder: Path, briefly: bool = False) -> Iterator[None]:
    """Keep every other rnnlab out of the folder. One that holds it only `briefly` is waited for, and any other is not.

    A brief hold is a shared lock, which is how it is told apart. So brief holders must take turns among themselves.
    """
    lock = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Busy(f"Another rnnlab is at work in {folder}.") from None
        if not briefly:
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Wait until no other thread or process has its turn on this file, which is made if need be and stays empty."""
    lock = os.open(path, os.O_RDONLY | os.O_CREAT, 0o666)  # it may be another user's
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


def require_empty(folder: Path) -> None:
    """What a killed `new_folder` left does not count."""
    if folder.exists() and (not folder.is_dir() or set(folder.iterdir()).difference(_left_behind(folder))):
        raise Unusable(f"{folder} already holds other work. Name a new or empty folder.")


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """A folder to fill. What is in it goes to `target`, which is new or empty, only if all goes well."""
    require_empty(target)
    made = [folder for folder in (target, *target.parents) if not folder.exists()]
    target.mkdir(parents=True, exist_ok=True)
    with locked(target):
        require_empty(target)
        _clear(target)
        try:
            with _staging(target) as staging:
                yield staging
                names = sorted(path.name for path in staging.iterdir())
                (staging / _MOVING).write_text(json.dumps(names))
                ready = staging.rename(target / _READY)
            for name in names:
                (ready / name).rename(target / name)
            shutil.rmtree(ready)
        except BaseException:
            _clear(target)
            with suppress(OSError):
                for folder in made:
                    folder.rmdir()
            raise


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """It may hold the answers. So a shell waits to remove it, which outlives us even if we are killed."""
    staging = Path(tempfile.mkdtemp(prefix=_OURS, suffix=PARTIAL, dir=target.absolute()))
    command = ["/bin/sh", "-c", 'read -r _; rm -rf -- "$0"', str(staging)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True):
        yield staging


def _left_behind(folder: Path) -> list[Path]:
    """The staging folders, and what had been moved out of one if that was not all."""
    ready, moved = folder / _READY, []
    if (ready / _MOVING).is_file():
        names = json.loads((ready / _MOVING).read_text())
        moved = [folder / name for name in names if not (ready / name).exists()]
        moved = moved if len(moved) < len(names) else []
    return [*moved, *folder.glob(f"{_OURS}*{PARTIAL}")]


def _clear(folder: Path) -> None:
    for path in _left_behind(folder):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
