"""The judge's end of the sandbox: starts the clean parent, has it fork, and reads lines from a child with care."""

import json
import math
import select
import signal
import socket
import subprocess
import time
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

from autograder.data.attempts import Stop
from autograder.data.holds import Ground
from autograder.data.limits import Limits
from autograder.data.status import Status
from autograder.errors import GraderFault
from autograder.sandbox import fresh_python, scratch
from autograder.sandbox.stopwatch import TICK, CallLimit, Stopwatch, cpu_seconds, megabytes, too_slow

MAX_TOTAL_BYTES = 16_000_000


class Ending(NamedTuple):
    code: int | None  # None if the child was still running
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
        greeting = self._receive()
        if "fault" in greeting:
            raise GraderFault(greeting["fault"])
        return greeting

    @cached_property
    def size_mb(self) -> float:
        """Asked only after a fork, when the libraries are loaded."""
        return megabytes(self._process.pid)

    def fork(self, allowance: float, uses_files: bool = True) -> "Child":
        """The scratch folder is emptied whenever the last child that `uses_files` ends."""
        folder = self.greeting["scratch"]
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [json.dumps(uses_files).encode()], [theirs.fileno()])
        return Child(self, self._receive(), ours, folder, allowance)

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

    def __init__(self, zygote: Zygote, pid: int, connection: socket.socket, folder: str, allowance: float) -> None:
        self.zygote, self._pid, self._socket, self._scratch = zygote, pid, connection, folder
        self._socket.setblocking(False)
        self._lines: list[str] = []  # complete and unread, last first
        self._partial = ""
        self._received, self.jobs = 0, 1
        self._limit = CallLimit(zygote.limits.seconds, zygote.limits.idle_seconds)
        self.stopwatch = Stopwatch(pid, self._limit, allowance)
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

    @property
    def cpu(self) -> float:
        return cpu_seconds(self._pid)

    @property
    def grown_mb(self) -> float:
        return megabytes(self._pid) - self.zygote.size_mb

    def next_job(self, allowance: float = math.inf) -> None:
        self._received, self.jobs = 0, self.jobs + 1
        self.stopwatch = Stopwatch(self._pid, self._limit, allowance, self.cpu)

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
        while True:
            started = time.monotonic()
            ready = any(select.select(reading, writing, [], self._until_look))
            self._until_look = max(self._until_look - (time.monotonic() - started), 0)
            if ready:
                return
            self._until_look = TICK
            self.stopwatch.look()
            self.check_scratch()

    def check_scratch(self) -> None:
        if scratch.is_overfull(self._scratch):
            raise Stop(Status.LIMIT, "it wrote too many files, or too large ones", doubt=Ground.SURROUNDINGS)

    def _why_it_ended(self) -> Exception:
        ending = self.close(patience=2)
        if ending.code == -signal.SIGPROF:
            return self.stopwatch.hang()
        if ending.code == -signal.SIGXCPU:
            return too_slow()
        if ending.code != -signal.SIGKILL:
            return Stop(Status.ERROR, "it ended the process that it ran in, by an exit or a crash")
        if ending.grown_mb > self.zygote.limits.memory_mb / 4:  # the machine ran out before the limit did
            return Stop(Status.LIMIT, "the grader's machine ran out of memory for it", doubt=Ground.SURROUNDINGS)
        return GraderFault("something outside the grader killed the student's process")

    def close(self, patience: float = 0) -> Ending:
        if self._ending is None:
            self._ending = self.zygote.end(self._pid, patience)
            self._socket.close()
        return self._ending
