"""Limits for code that runs in this process: the kit's checks and the release's proof.

They work on Windows too, and where Python has no threads or signals, as in a browser.
"""

import dis
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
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
    with ExitStack() as stack:
        try:
            restart = stack.enter_context(_watched_by_a_thread(limits, filenames))
        except (AttributeError, OSError, RuntimeError, ValueError):  # no threads, no signals, or not the main thread
            restart = stack.enter_context(_watched_line_by_line(limits, filenames))
        yield restart


@contextmanager
def _watched_by_a_thread(limits: Limits, filenames: set[str]) -> Iterator[Callable[[], None]]:
    done, expired = threading.Event(), threading.Event()
    restarted = False
    send = signal.raise_signal if sys.platform == "win32" else partial(signal.pthread_kill, threading.get_ident())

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
                send(signal.SIGINT)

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

    with ExitStack() as undo:
        tracer = sys.gettrace()
        undo.callback(lambda: sys.settrace(tracer) if expired.is_set() else None)
        undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        undo.callback(watcher.join)
        undo.callback(done.set)
        yield restart


class _OutOfTimeOnALine(OutOfTime):
    """Raising it ends the tracing. If a bare `except` swallows it, `trace_again` starts that anew."""

    def __init__(self, trace_again: Callable[[], None]) -> None:
        super().__init__()
        self.args, self._trace_again = (), trace_again

    def __del__(self) -> None:
        self._trace_again()


@lru_cache(maxsize=256)
def jumps_on_the_spot(bytecode: bytes) -> bool:
    """As `while True: pass` does, which before Python 3.12 never begins a new line. `dis` is too slow for a search."""
    if "JUMP_BACKWARD" in dis.opmap:
        return bytes([dis.opmap["JUMP_BACKWARD"], 1]) in bytecode
    pairs = enumerate(zip(bytecode[::2], bytecode[1::2], strict=True))
    return any(pair == (dis.opmap["JUMP_ABSOLUTE"], index % 256) for index, pair in pairs)


@contextmanager
def _watched_line_by_line(limits: Limits, filenames: set[str]) -> Iterator[Callable[[], None]]:
    """Looks at the clock before each line of the code. That is slower, and cannot end one endless call of a library."""
    deadline, in_force = 0.0, True
    tracer, sleep = sys.gettrace(), time.sleep

    def restart() -> None:
        nonlocal deadline
        deadline = time.monotonic() + limits.idle_seconds

    def trace_again(frame: FrameType | None) -> None:
        if in_force:
            while frame:
                frame.f_trace = look if frame.f_code.co_filename in filenames else frame.f_trace
                frame = frame.f_back
            sys.settrace(enter)

    def enter(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename not in filenames:
            return None
        frame.f_trace_opcodes = jumps_on_the_spot(frame.f_code.co_code)
        return look

    def look(frame: FrameType, event: str, argument: Any) -> Any:
        if event in ("line", "opcode") and time.monotonic() > deadline and not _in_a_debugger():
            raise _OutOfTimeOnALine(lambda: trace_again(sys._getframe()))
        return look

    def sleep_in_time(seconds: float) -> None:
        if in_force and time.monotonic() + seconds > deadline:
            raise OutOfTime
        sleep(seconds)

    restart()
    time.sleep = sleep_in_time  # type: ignore[assignment]
    if not _in_a_debugger():
        sys.settrace(enter)
    try:
        yield restart
    finally:
        in_force, time.sleep = False, sleep
        sys.settrace(tracer)
