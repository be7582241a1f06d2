"""A judge in an interpreter of its own, since one interpreter holds one course. Jobs and marks are lines of JSON."""

import subprocess
from contextlib import suppress

from autograder import errors
from autograder.errors import GraderFault
from autograder.judge.messages import Job, Judgement, Setup
from autograder.judge.stored import from_json, to_json
from autograder.sandbox import fresh_python


class Worker:
    """The caller's end. The process starts at once, and ends when it is closed or the caller dies."""

    def __init__(self, setup: Setup) -> None:
        self._process = fresh_python.start(
            "autograder.judge", stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._send(setup)

    def ask(self, job: Job) -> Judgement:
        """Raises Unusable before any student's code has run. After a GraderFault the worker is spent."""
        assert self._process.stdout
        self._send(job)
        line = self._process.stdout.readline()
        if not line.endswith(b"\n"):
            raise GraderFault("the judge's process ended")
        judgement = from_json(line, Judgement)
        if judgement.fault:
            raise getattr(errors, judgement.error)(judgement.fault)
        return judgement

    def _send(self, message: Setup | Job) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError, ValueError):  # it has ended or was closed; the next read says so
            self._process.stdin.write(to_json(message) + b"\n")
            self._process.stdin.flush()

    def close(self) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        self._process.wait()
