"""Jobs for a confined child: proving its confinement, compiling modules and answering an exercise's calls."""

import binascii
import json
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from autograder.data import replies
from autograder.data.attempts import Stop
from autograder.data.bank import Exercise
from autograder.data.edits import Splice
from autograder.data.ids import ExerciseId
from autograder.data.limits import MAX_REPLY_BYTES
from autograder.data.status import Status
from autograder.data.text import printable, steady
from autograder.errors import DiskFull, GraderFault, Unconfined
from autograder.sandbox import protocol
from autograder.sandbox.process import Child, Zygote
from autograder.sandbox.spare import Spare
from autograder.sandbox.stopwatch import CallLimit

_T = TypeVar("_T")

MAX_PROGRAM_BYTES = 50_000_000
_NOISE = "it wrote to the grader's connection, which is for results only"


class Timing(NamedTuple):
    first_call: CallLimit
    each_call: CallLimit
    allowance: float  # for all the calls that return
    seconds_to_load: float | None = None  # if not the whole time limit


def start_child(
    zygote: Zygote, job: dict[str, object], *lines: str, allowance: float = math.inf, uses_files: bool = True
) -> Child:
    process = zygote.fork(allowance, uses_files)
    try:
        process.read(len(protocol.READY))
        process.send(json.dumps(job), *lines)
    except Stop as stop:
        process.close()
        raise GraderFault("a confined process could not be started") from stop
    return process


def prove_confinement(zygote: Zygote, secrets: list[Path]) -> None:
    """Have a confined child try to read the secrets. Raises Unconfined unless it cannot."""
    cause = zygote.greeting.get("unavailable")
    if not cause:
        try:
            with closing(start_child(zygote, {"probe": list(map(str, secrets))})) as process:
                cause = json.loads(process.read(MAX_REPLY_BYTES)[1:])
        except (GraderFault, Stop):
            cause = "the kernel refused to restrict a process"
        if cause and zygote.greeting["without_landlock"]:
            cause = f"{zygote.greeting['without_landlock']}, and as an unprivileged user {cause}"
    if cause:
        raise Unconfined(
            f"Students' code cannot be confined here: {cause}. Grade on Linux 5.13 or later with Landlock switched on, "
            "or in Docker or Podman: type `scripts/container` of rnnlab's clone in place of `rnnlab` "
            "(docs/container.md). If the code is your own, you can pass --trust-submissions: it could then read the "
            "answers and change your files."
        )


def notebooks_confined(zygote: Zygote, request: Sequence[object]) -> bytes:
    """The modules that notebooks stand for, as JSON, from a child that runs none of their code. Raises Stop."""
    with closing(start_child(zygote, {"notebooks": request})) as process:
        return process.read(MAX_PROGRAM_BYTES)[1:].encode()


class Confined:
    """A session in a confined child. With `data`, the child gets those files and the programs' own in its folder.

    The reference gets the unit's `given_data` alone, since a student's process may share that folder.
    `helpers` are the exercises to watch, each with the kind of value that it returns. `reference` answers their calls.
    On a `bench` it answers those of `data.traces`. It takes the `spare` child if there is one, and leaves its own.
    """

    def __init__(
        self,
        zygote: Zygote,
        programs: Mapping[str, str],
        exercise: Exercise,
        skipped: Collection[tuple[str, int]] = (),
        helpers: Mapping[ExerciseId, str] = {},
        reference: Callable[[ExerciseId, str], str] | None = None,
        timing: Timing | None = None,
        data: Mapping[str, bytes] | None = None,
        splices: Sequence[Splice] = (),
        bench: bool = False,
        given_data: Mapping[str, bytes] = {},
        spare: Spare | None = None,
    ) -> None:
        self.notes: list[str] = []
        self.used_helpers: list[ExerciseId] = []
        self._modules, self._helpers, self._reference = list(programs), helpers, reference
        self.refusal, self._largest = "", exercise.largest_reply
        self.on_close: Callable[[], None] = lambda: None
        limit = CallLimit(zygote.limits.seconds, zygote.limits.idle_seconds)
        self._timing = timing = timing or Timing(limit, limit, zygote.limits.submission_seconds)
        job: dict[str, object] = {
            "exercise": exercise,
            "seconds_to_load": timing.seconds_to_load or zygote.limits.seconds,
            "seconds_at_first": timing.first_call.seconds,
            "seconds": timing.each_call.seconds,
            "data": {name: binascii.b2a_base64(each).decode() for name, each in {**(data or {}), **given_data}.items()},
            "at_home": data is not None,
            "modules": self._modules,
            "skipped": list(skipped),
            "helpers": dict(helpers),
            "help": reference is not None,
            "splices": splices,
            "bench": bench,
        }
        if child := spare and spare.take(zygote):
            child.next_job(timing.allowance)
            child.send(protocol.NEXT_JOB, json.dumps(job), *programs.values())
        else:
            uses_files = not spare or spare.uses_files
            child = start_child(zygote, job, *programs.values(), allowance=timing.allowance, uses_files=uses_files)
        self._child, self._stopwatch, self._spare = child, child.stopwatch, spare
        self._awaits_calls = self._is_closed = False

    @property
    def seconds(self) -> float:
        return self._stopwatch.seconds

    def load(self) -> None:
        try:
            notes = decode(self._next(lambda line: line.startswith(protocol.DONE)), list[str])
            self._child.check_scratch()
        except Stop as stop:
            progress = self._child.close().progress
            module = self._modules[progress[protocol.MODULE] % len(self._modules)]
            raise stop.at(place=(module, progress[protocol.LINE])) from None
        self.notes += [printable(steady(note), 400) for note in notes[:20]]
        self._stopwatch.next_call(self._timing.first_call)

    def answer(self, calls: list[str]) -> list[str]:
        try:
            self._awaits_calls = False
            self._child.send(str(len(calls)), *calls)
            answers = []
            for _ in calls:
                answers.append(self._next(replies.is_reply))
                self._stopwatch.next_call(self._timing.each_call)
            self._child.check_scratch()  # here too, so that the outcome does not hang on the moment of a look
            self._awaits_calls = True
            return answers
        except Stop as stop:
            raise stop.at(call=self._child.close().progress[protocol.CALL]) from None

    def _next(self, is_awaited: Callable[[str], bool]) -> str:
        while True:
            line = self._child.read(self._largest)
            if is_awaited(line):
                return line
            name, _, call = line[1:].partition(" ")
            kind, helper = line[:1], ExerciseId(name)
            if kind == protocol.USES_HELPER and helper in self._helpers and helper not in self.used_helpers:
                self.used_helpers.append(helper)
            elif kind == protocol.ASKS_HELPER and helper in self._helpers and self._reference:
                self._spare = None  # it now knows right results of another exercise
                self._child.send(self._reference(helper, call))
            elif kind == protocol.REFUSED:
                self.refusal = printable(steady(decode(line, str)), 400)
            elif line == protocol.DISK_FULL:
                raise DiskFull("the temporary folder's disk is full; make room, or name another folder in TMPDIR")
            elif kind == protocol.STOPPED:
                status, reason = decode(line, tuple[Status, str])
                raise Stop(
                    status if status in (Status.LIMIT, Status.NOT_STARTED) else Status.ERROR,
                    printable(steady(reason), 400),
                )
            else:
                raise Stop(Status.ERROR, _NOISE)

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        if self._spare and self._awaits_calls:
            self._spare.keep(self._child)
        else:
            self._child.close()
        self.on_close()


def decode(line: str, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(line[1:], type=kind)
    except (msgspec.DecodeError, RecursionError):
        raise Stop(Status.ERROR, _NOISE) from None
