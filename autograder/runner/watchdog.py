"""Limits for code that runs in this process: the kit's checks and the release's proof. It works on Windows too."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from autograder.data.limits import Limits

_WATCH_SECONDS = 0.1
debugging = threading.Event()  # set once a debugger has the terminal


class OutOfTime(KeyboardInterrupt):
    """Raised in the main thread. As a KeyboardInterrupt it gets past `except Exception`."""


def _in_a_debugger() -> bool:
    editors = sys.modules.get("pydevd")  # a Jupyter kernel imports it even if nobody is debugging
    return debugging.is_set() or bool(editors and editors.get_global_debugger())


def address_space() -> int:
    """This process's size in bytes, on Linux."""
    import resource

    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


@contextmanager
def memory_limit(megabytes: int) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    if before[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (address_space() + megabytes * 2**20, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


@contextmanager
def time_limit(limits: Limits, filenames: set[str]) -> Iterator[Callable[[], None]]:
    """Raise OutOfTime in the code of `filenames` once the time is up, and again until that code gives way.

    It yields a function that starts the clock anew.
    """
    done, expired = threading.Event(), threading.Event()
    main, restarted = threading.get_ident(), False

    def restart() -> None:
        nonlocal restarted
        restarted = True

    def watch() -> None:
        nonlocal restarted
        started, ticks = time.process_time(), 0
        while not done.wait(_WATCH_SECONDS):
            if restarted:
                started, ticks, restarted = time.process_time(), 0, False
            ticks += 1
            busy = time.process_time() - started
            # Idle threads of NumPy's BLAS add CPU time, so the wall clock has to agree.
            late = (
                min(busy, ticks * _WATCH_SECONDS) > limits.seconds
                or ticks * _WATCH_SECONDS > limits.idle_seconds + 5 * busy
            )
            if late and not _in_a_debugger():
                expired.set()
                if sys.platform == "win32":
                    signal.raise_signal(signal.SIGINT)
                else:
                    signal.pthread_kill(main, signal.SIGINT)

    def refuse(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line" and frame.f_code.co_filename in filenames:
            raise OutOfTime
        return refuse

    def interrupt(number: int, frame: FrameType | None) -> None:
        if not expired.is_set():
            raise KeyboardInterrupt
        inside = False
        while frame:
            if frame.f_code.co_filename in filenames:
                inside, frame.f_trace = True, refuse  # so that a bare `except:` raises as well
            frame = frame.f_back
        if inside:
            sys.settrace(lambda *_: None)
            raise OutOfTime

    tracer, handler = sys.gettrace(), signal.signal(signal.SIGINT, interrupt)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield restart
    finally:
        done.set()
        watcher.join()
        signal.signal(signal.SIGINT, handler)
        if expired.is_set():
            sys.settrace(tracer)
