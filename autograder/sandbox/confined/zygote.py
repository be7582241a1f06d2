"""The clean parent. It has the libraries loaded, never sees an answer or a student's code, and forks on request."""

import gc
import importlib
import json
import mmap
import os
import resource
import signal
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from autograder.data.limits import Limits
from autograder.runner.libraries import preload
from autograder.sandbox.confined import child
from autograder.sandbox.confined.confinement import Confinement, Unavailable, die_with_parent, resource_limits
from autograder.sandbox.scratch import empty

CHILD_SOCKET = 3
# What solutions commonly import, or NumPy does on first use. Each child would otherwise pay for it again.
_PRELOADED = ("collections", "dataclasses", "heapq", "numpy.linalg", "numpy.ma", "numpy.random", "numpy.typing")


def main(control: socket.socket, limits: Limits, libraries: list[str], trust: bool) -> None:
    try:
        scratch = Path(tempfile.mkdtemp(prefix="rnnlab-"))
    except OSError as error:
        _send(control, {"fault": f"no temporary folder can be made ({error.strerror}); name another place in TMPDIR"})
        return
    children: dict[int, memoryview] = {}
    using_files: set[int] = set()
    try:
        os.chdir(scratch)
        os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
        gc.disable()  # imports make many objects and little garbage
        packages = _load(libraries)
        try:
            confinement = None if trust else Confinement(scratch, packages)
        except Unavailable as error:
            _send(control, {"unavailable": str(error)})
            return
        with suppress(OSError):  # if memory runs out, the kernel should end a student's process before the judge
            Path("/proc/self/oom_score_adj").write_text("500")
        empty(scratch)
        bounds = resource_limits(limits)
        threading.stack_size(2 * 2**20)  # so that many threads fit within the memory limit
        gc.freeze()  # so that a child's collector does not copy every page
        gc.enable()
        _send(control, {"scratch": str(scratch), "without_landlock": confinement and confinement.without_landlock})
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, 64, 1)
            if not request:
                return
            if descriptors:
                progress = memoryview(mmap.mmap(-1, mmap.PAGESIZE)).cast("i")
                if (pid := os.fork()) == 0:
                    _become_child(descriptors[0], progress, bounds, confinement)
                os.close(descriptors[0])
                children[pid] = progress
                if json.loads(request):
                    using_files.add(pid)
                _send(control, pid)
            else:
                pid, patience = json.loads(request)
                ending = _end(pid, patience)
                progress = children.pop(pid)
                using_files.discard(pid)
                if not using_files:
                    empty(scratch)
                _send(control, [*ending, progress[:3].tolist()])
    except ConnectionError:
        pass  # the judge is gone
    finally:
        for pid in children:
            with suppress(ProcessLookupError, ChildProcessError):
                _end(pid, 0)
        empty(scratch)
        scratch.rmdir()


def _load(libraries: list[str]) -> list[Path]:
    """Import the libraries, and return the files and folders of the installed packages that they brought in."""
    before = set(sys.modules) - set(libraries)
    for module in _PRELOADED:
        importlib.import_module(module)
    for library in libraries:
        preload(library)
    names = {name for name in set(sys.modules) - before - sys.stdlib_module_names if "." not in name}
    files = [Path(file) for name in names if (file := getattr(sys.modules[name], "__file__", None))]
    packages = [file.parent if file.stem == "__init__" else file for file in files]
    return packages + [libs for folder in {package.parent for package in packages} for libs in folder.glob("*.libs")]


def _become_child(
    descriptor: int, progress: memoryview, bounds: dict[int, tuple[int, int]], confinement: Confinement | None
) -> NoReturn:
    try:
        die_with_parent()
        for kind, bound in bounds.items():
            resource.setrlimit(kind, bound)
        if confinement:
            confinement.restrict_files()
        os.dup2(descriptor, CHILD_SOCKET)
        os.closerange(CHILD_SOCKET + 1, 1024)
        os.dup2(1, 2)  # both lead nowhere
        if confinement:
            confinement.restrict_calls()  # last: newer Pythons close descriptors by a call that it refuses
        child.serve(CHILD_SOCKET, progress)
    finally:
        os._exit(1)


def _end(pid: int, patience: float) -> tuple[int | None, float]:
    """Kill a child unless it ends by itself in time. Returns its own exit code, and its growth in megabytes."""
    deadline = time.monotonic() + patience
    while not (ended := os.wait4(pid, os.WNOHANG))[0] and time.monotonic() < deadline:
        time.sleep(0.001)
    code = os.waitstatus_to_exitcode(ended[1]) if ended[0] else None
    if code is None:
        os.kill(pid, signal.SIGKILL)
        ended = os.wait4(pid, 0)
    usage, own = ended[2], resource.getrusage(resource.RUSAGE_SELF)
    return code, (usage.ru_maxrss - own.ru_maxrss) / 1024


def _send(control: socket.socket, message: object) -> None:
    control.sendall(json.dumps(message).encode() + b"\n")


if __name__ == "__main__":
    descriptor, limits, libraries, trust = json.loads(sys.argv.pop())
    main(socket.socket(fileno=descriptor), Limits(**limits), libraries, trust)
    os._exit(0)  # unloading torch takes a while, and nothing is left to save
