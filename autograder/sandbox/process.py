"""The judge's end of the sandbox: starts the clean parent, has it fork, and reads lines from a child with care."""

import json
import os
import select
import signal
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from autograder.data.attempts import Stop
from autograder.data.limits import OUT_OF_MEMORY, Limits
from autograder.data.status import Status
from autograder.errors import GraderFault
from autograder.sandbox import fresh_python

MAX_TOTAL_BYTES = 16_000_000
MAX_SCRATCH_FILES = 5000
MAX_SCRATCH_BYTES = 200 * 2**20
TICK = 0.1


class Ending(NamedTuple):
    code: int | None  # None if the child was still running
    seconds: float
    grown_mb: float
    progress: list[int]


class Zygote:
    def __init__(self, limits: Limits, libraries: list[str], trust: bool) -> None:
        self.limits = limits
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = fresh_python.start(
                "autograder.sandbox.confined.zygote",
                json.dumps([theirs.fileno(), asdict(limits), libraries, trust]),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )
        self._answers = self._control.makefile("rb")

    @cached_property
    def greeting(self) -> dict[str, Any]:
        return self._receive()

    def fork(self) -> "Child":
        scratch = self.greeting["scratch"]
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"fork"], [theirs.fileno()])
        return Child(self, self._receive(), ours, scratch)

    def end(self, pid: int, patience: float) -> Ending:
        self._control.sendall(json.dumps([pid, patience]).encode())
        return Ending(*self._receive())

    def _receive(self) -> Any:
        line = self._answers.readline()
        if not line:
            raise GraderFault("the sandbox's parent process has ended")
        return json.loads(line)

    def close(self) -> None:
        self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()


class Child:
    """A confined process. Whatever it sends or fails to send, a read ends in bounded time and memory."""

    def __init__(self, zygote: Zygote, pid: int, connection: socket.socket, scratch: str) -> None:
        self._zygote, self._pid, self._socket, self._scratch = zygote, pid, connection, scratch
        self._socket.setblocking(False)
        self._lines: list[str] = []  # complete and unread, last first
        self._partial = ""
        self._received = 0
        self.idle_seconds: float = zygote.limits.idle_seconds  # what is left of them
        self._until_look = TICK
        self._ending: Ending | None = None

    def send(self, *lines: str) -> None:
        data = memoryview("\n".join([*lines, ""]).encode())
        while data:
            try:
                data = data[self._socket.send(data) :]
            except BlockingIOError:
                self._wait([], [self._socket])
            except ConnectionError:
                return  # what it said before it went is still there to read

    def read(self, limit: int) -> str:
        while not self._lines:
            if len(self._partial) > limit or self._received > max(MAX_TOTAL_BYTES, limit):
                raise Stop(Status.LIMIT, "it sent back far more data than the answer holds")
            self._wait([self._socket], [])
            try:
                chunk = self._socket.recv(1 << 17)
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise self._why_it_ended()
            self._received += len(chunk)
            *lines, self._partial = (self._partial + chunk.decode("ascii", errors="replace")).split("\n")
            self._lines = lines[::-1]
        line = self._lines.pop()
        if len(line) > limit:
            raise Stop(Status.LIMIT, "it sent back far more data than the answer holds")
        return line

    def _wait(self, reading: list[socket.socket], writing: list[socket.socket]) -> None:
        """Only time that the child spends asleep counts here, so a busy machine changes no mark."""
        while True:
            started = time.monotonic()
            ready = any(select.select(reading, writing, [], self._until_look))
            self._until_look = max(self._until_look - (time.monotonic() - started), 0)
            if ready:
                return
            self._until_look = TICK
            self.idle_seconds -= TICK * self._is_asleep()
            if self.idle_seconds < 0:
                raise Stop(Status.LIMIT, self._zygote.limits.out_of_time)
            self.check_scratch()

    def check_scratch(self) -> None:
        with os.scandir(self._scratch) as entries, suppress(FileNotFoundError):
            sizes = [entry.stat().st_size for entry in islice(entries, MAX_SCRATCH_FILES + 1)]
            if len(sizes) > MAX_SCRATCH_FILES or sum(sizes) > MAX_SCRATCH_BYTES:
                raise Stop(Status.LIMIT, "it wrote too many files, or too large ones")

    def _is_asleep(self) -> bool:
        try:
            return Path(f"/proc/{self._pid}/stat").read_bytes().rpartition(b")")[2].split()[0] not in (b"R", b"D")
        except OSError:  # no /proc, as on macOS
            return True

    def _why_it_ended(self) -> Exception:
        limits, ending = self._zygote.limits, self.close(patience=1)
        if ending.code in (-signal.SIGPROF, -signal.SIGXCPU) or ending.seconds > 2 * limits.seconds:
            return Stop(Status.LIMIT, limits.out_of_time)
        if ending.code != -signal.SIGKILL:
            return Stop(Status.ERROR, "it ended the process that it ran in, by an exit or a crash")
        if ending.grown_mb > limits.memory_mb / 4:  # the machine ran out before the limit did
            return Stop(Status.LIMIT, OUT_OF_MEMORY)
        return GraderFault("something outside the grader killed the student's process")

    def close(self, patience: float = 0) -> Ending:
        if self._ending is None:
            self._ending = self._zygote.end(self._pid, patience)
            self._socket.close()
        return self._ending
