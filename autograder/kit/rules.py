"""Refuses in the kit what the sandbox refuses in grading, so that a student learns of it before handing in.

It is a courtesy and no guard: it sees only what Python's audit events show.
"""

import errno
import functools
import os
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

_NEVER = frozenset(
    [
        "socket.__new__",
        "socket.getaddrinfo",
        "socket.gethostbyname",
        "subprocess.Popen",
        "_winapi.CreateProcess",
        "_posixsubprocess.fork_exec",
        "os.fork",
        "os.forkpty",
        "os.exec",
        "os.posix_spawn",
        "os.spawn",
        "os.kill",
        "os.killpg",
        "resource.setrlimit",
        "os.chmod",
        "os.chown",
        "os.utime",
        "os.link",
        "os.symlink",
    ]
)
_WRITING = frozenset({"os.mkdir", "os.remove", "os.rmdir", "os.rename"})
_UNSEEN_CHANGES = frozenset({"os.system", "os.truncate", "sqlite3.connect"})
_WATCHED = _NEVER | _WRITING | _UNSEEN_CHANGES | {"open"}
_ON_ANOTHERS_BEHALF = ("<frozen importlib", "bdb.py", "pdb.py", "pydevd", "linecache.py")

_in_force: list["Rules"] = []


class Rules:
    """`handed_in` are the files that will be there in grading, and `written` those that the code has made."""

    def __init__(self, root: Path, handed_in: Collection[str], written: Collection[str]) -> None:
        self.root = root
        self.handed_in = {(root / name).resolve() for name in handed_in}
        self.written = {(root / name).resolve() for name in written}
        self._filenames: Collection[str] = ()
        self._since, self._read_only = time.time(), False

    @contextmanager
    def in_force(self, filenames: Collection[str], read_only: bool = False) -> Iterator[None]:
        """For the code of these files. As in grading, it starts in the kit's folder."""
        _listen()
        self._filenames, self._read_only, before = filenames, read_only, Path.cwd()
        os.chdir(self.root)
        _in_force.append(self)
        try:
            with _sparing_this_process():
                yield
        finally:
            _in_force.pop()
            os.chdir(before)

    def is_the_students(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code.co_filename not in self._filenames:
            if any(part in frame.f_code.co_filename for part in _ON_ANOTHERS_BEHALF):
                return False
            frame = frame.f_back
        return frame is not None

    def require_allowed(self, event: str, arguments: tuple[Any, ...]) -> None:
        # Edited code may take a number for a path, and so close this process's output.
        if event in _NEVER or (self._read_only and (event in _UNSEEN_CHANGES or isinstance(arguments[0], int))):
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
        if event in _UNSEEN_CHANGES or isinstance(arguments[0], int):
            return
        name = os.fsdecode(arguments[0])
        path = Path(name).resolve()
        is_own = any(map(path.is_relative_to, (self.root, *_temporary_folders())))
        if event in _WRITING or arguments[2] & (os.O_WRONLY | os.O_RDWR):
            if (self._read_only or not is_own) and name != os.devnull:
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
            self.written.add(Path(os.fsdecode(arguments[1])).resolve() if event == "os.rename" else path)
        elif is_own and path.is_file() and path.stat().st_mtime > self._since:
            self.written.add(path)  # by a library that Python does not audit, such as torch
        elif path.is_file() and not self._may_read(path):
            number = errno.ENOENT if is_own else errno.EACCES
            raise OSError(number, os.strerror(number), name)

    def _may_read(self, path: Path) -> bool:
        if path in self.handed_in or path in self.written or path.parent in _temporary_folders():
            return True
        libraries = (
            Path(folder).resolve() for folder in sys.path if "python" in folder.lower() or "-packages" in folder
        )
        return any(path.is_relative_to(folder) and not self.root.is_relative_to(folder) for folder in libraries)


@contextmanager
def _sparing_this_process() -> Iterator[None]:
    """In grading, the code has a process to itself. Here it must not end ours, keep it alive or close its output."""
    streams = {name: getattr(sys, name) for name in ("stdout", "stderr")}
    leave, start = os._exit, threading.Thread.start

    def start_as_daemon(thread: threading.Thread) -> None:
        thread.daemon = True
        start(thread)

    os._exit, threading.Thread.start = sys.exit, start_as_daemon  # type: ignore[assignment]
    try:
        yield
    finally:
        os._exit, threading.Thread.start = leave, start  # type: ignore[method-assign]
        for name, stream in streams.items():
            wrapper = getattr(sys, name)
            if wrapper is not stream and getattr(wrapper, "buffer", None) is getattr(stream, "buffer", stream):
                wrapper.detach()
                setattr(sys, name, stream)


@functools.cache
def _temporary_folders() -> tuple[Path, ...]:
    return Path(tempfile.gettempdir()).resolve(), Path("/tmp").resolve()


@functools.cache  # a hook cannot be taken away again
def _listen() -> None:
    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _WATCHED and _in_force and _in_force[-1].is_the_students(sys._getframe(1)):
            _in_force[-1].require_allowed(event, arguments)

    _temporary_folders()  # finding them opens a file
    sys.addaudithook(audit)
