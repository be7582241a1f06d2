"""Wall time, CPU time and peak memory of a command and all that it starts."""

import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(*commands: Sequence[object], statuses: tuple[int, ...] = (0,), **options: Any) -> Cost:
    """Run the commands one after another."""
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.2):
            with suppress(psutil.Error):  # a process ended while it was being looked at
                peak = max(peak, sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)))

    watcher = threading.Thread(target=watch)
    watcher.start()
    cpu, started = _children_cpu(), time.perf_counter()
    try:
        for command in commands:
            with tempfile.TemporaryFile() as log:
                status = subprocess.call(list(map(str, command)), stdout=log, stderr=log, **options)
                if status not in statuses:
                    log.seek(0)
                    raise SystemExit(f"{command} ended with status {status}:\n{log.read().decode()[-3000:]}")
        wall = time.perf_counter() - started
    finally:
        done.set()
        watcher.join()
    return Cost(wall, _children_cpu() - cpu, peak / 2**20)


def median(run: Callable[[int], Cost], times: int) -> Cost:
    """The run with the median wall time. Each run gets its number, to name a fresh output folder by."""
    return sorted(map(run, range(times)))[times // 2]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
