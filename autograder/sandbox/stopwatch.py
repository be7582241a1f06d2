"""Times a confined child from outside. Waiting for a core does not count, so a busy machine changes no mark."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from autograder.data.attempts import Stop
from autograder.data.holds import Ground
from autograder.data.limits import out_of_time
from autograder.data.status import Status

TICK = 0.1
MAX_THREADS = 200
TOO_SLOW = "it is too slow to be checked in full"


class CallLimit(NamedTuple):
    seconds: float  # of CPU time
    idle_seconds: float


class Stopwatch:
    def __init__(self, pid: int, limit: CallLimit, allowance: float, before: float = 0.0) -> None:
        self._pid, self.limit, self._allowance = pid, limit, allowance
        self._asleep = 0.0
        self._at_start = before, 0.0  # the CPU time and the time asleep before the call under way
        self._new_call = False
        self._before = before  # the CPU time of the process's earlier jobs

    @property
    def seconds(self) -> float:
        """Spent in the calls that have returned."""
        return sum(self._at_start) - self._before

    def next_call(self, limit: CallLimit) -> None:
        self._new_call, self.limit = True, limit

    def hang(self) -> Stop:
        return Stop(Status.LIMIT, out_of_time(self.limit.seconds), hung=True)

    def look(self) -> None:
        """Call this for each TICK of waiting. Raises Stop."""
        cpu, threads, running = _state(self._pid)
        self._asleep += TICK * (not running)
        if self._new_call:
            self._at_start, self._new_call = (cpu, self._asleep), False
        # The child's own timer is exact. This is for code that stops it.
        if (
            cpu - self._at_start[0] > 2 * self.limit.seconds + 1
            or self._asleep - self._at_start[1] > self.limit.idle_seconds
        ):
            raise self.hang()
        if self.seconds > self._allowance:
            raise too_slow()
        if threads > MAX_THREADS:
            raise Stop(Status.LIMIT, f"it started more than {MAX_THREADS} threads", doubt=Ground.SURROUNDINGS)


def too_slow() -> Stop:
    return Stop(Status.LIMIT, TOO_SLOW, doubt=Ground.TOO_SLOW)


def cpu_seconds(pid: int) -> float:
    return _state(pid)[0]


def megabytes(pid: int) -> float:
    """The size of its address space, which is what the memory limit counts."""
    try:
        return int(_fields(Path(f"/proc/{pid}/stat"))[20]) / 2**20
    except OSError:
        return 0.0


def _state(pid: int) -> tuple[float, int, bool]:
    """The process's CPU time, its number of threads, and whether any of them wants a core or the disk."""
    try:
        fields = _fields(Path(f"/proc/{pid}/stat"))
    except OSError:  # no /proc, as on macOS
        return 0.0, 1, False
    threads, states = int(fields[17]), {fields[0]}
    for task in Path(f"/proc/{pid}/task").glob("*/stat") if 1 < threads <= MAX_THREADS else ():
        with suppress(OSError, IndexError):  # it has just ended
            states.add(_fields(task)[0])
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), threads, bool(states & {b"R", b"D"})


def _fields(stat: Path) -> list[bytes]:
    return stat.read_bytes().rpartition(b")")[2].split()
