"""What a confined process does with its job."""

import binascii
import builtins
import functools
import importlib
import json
import signal
import socket
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from autograder.data.attempts import Place, Stop
from autograder.data.bank import Exercise
from autograder.data.course import ADAPTERS
from autograder.data.edits import Facts, Splice
from autograder.data.ids import ExerciseId
from autograder.runner.bench import Bench
from autograder.runner.calling import Caller
from autograder.runner.compiling import compile_files
from autograder.runner.editing import small_edits
from autograder.runner.follow_through import watch
from autograder.runner.importing import PACKAGE
from autograder.runner.loader import Loader
from autograder.runner.outline import outline, with_splices
from autograder.runner.statements import Program
from autograder.runner.surroundings import is_disk_full
from autograder.sandbox.confined import home, notebooks
from autograder.sandbox.protocol import (
    ASKS_HELPER,
    CALL,
    DISK_FULL,
    DONE,
    LINE,
    MODULE,
    NEXT_JOB,
    READY,
    REFUSED,
    STOPPED,
    USES_HELPER,
    pack,
    unpack,
)

_SECONDS_BETWEEN_WRITES = 0.05
_NOWHERE = SimpleNamespace(write=len, flush=int)


class _Pipe:
    def __init__(self, descriptor: int) -> None:
        self._in = open(descriptor, "rb", 1 << 16, closefd=False)  # noqa: SIM115
        self._out = open(descriptor, "wb", 1 << 16, closefd=False)  # noqa: SIM115
        self.turn = threading.RLock()  # a student's threads may all call a helper

    def read(self) -> str:
        line = self._in.readline()
        if not line:
            raise EOFError
        return line[:-1].decode()

    def write(self, *lines: str) -> None:
        with self.turn:
            self._out.write("\n".join([*lines, ""]).encode())
            self._out.flush()


def serve(descriptor: int, progress: memoryview) -> None:
    pipe = _Pipe(descriptor)
    pipe.write(READY)  # no student's code has run yet, so a failure before this line is the grader's
    job = json.loads(pipe.read())
    if "probe" in job:
        pipe.write(DONE + json.dumps(_probe(job["probe"])))
    elif "notebooks" in job:
        pipe.write(DONE + notebooks.read(job["notebooks"]))
    elif "compile" in job or "read" in job:
        while True:
            for name, data in job.get("compile", {}).items():
                pipe.write(DONE + pack(compile_files({name: binascii.a2b_base64(data)})[name]))
            if "read" in job:
                pipe.write(DONE + json.dumps(_read(_programs(pipe, job), job["read"])))
            job = json.loads(pipe.read())
    else:
        try:
            while True:
                _answer_calls(pipe, progress, job)
                job = json.loads(pipe.read())
        except Stop as stop:
            pipe.write(STOPPED + json.dumps([stop.status, stop.reason]))


def _programs(pipe: _Pipe, job: dict[str, Any]) -> dict[str, Program]:
    programs = {name: unpack(pipe.read()) for name in job["modules"]}
    return with_splices(programs, [Splice(*each) for each in job["splices"]])


def _read(programs: dict[str, Program], wanted: list[Any] | None) -> list[Any]:
    if not wanted:
        return outline(programs)
    splices, facts, count = wanted
    return small_edits(programs, [Splice(*each) for each in splices], Facts(*facts), count)


def _answer_calls(pipe: _Pipe, progress: memoryview, job: dict[str, Any]) -> None:
    names = job["modules"]

    def note_place(place: Place) -> None:
        progress[MODULE], progress[LINE] = names.index(place[0]), place[1]

    @functools.lru_cache(maxsize=20_000)
    def ask(helper: str, call: str) -> str:
        with pipe.turn:
            pipe.write(f"{ASKS_HELPER}{helper} {call}")
            return pipe.read()

    def blame_a_full_disk(error: BaseException) -> None:
        if is_disk_full(error):
            pipe.write(DISK_FULL)

    builtins.print = _quiet_print
    programs = _programs(pipe, job)
    files = {f"{PACKAGE}/{name}": binascii.a2b_base64(data) for name, data in job["data"].items()}
    if job["at_home"]:
        files |= {each.filename: "\n".join(each.lines).encode() for name, each in programs.items() if name != ADAPTERS}
    home.lay_out(files, blame_a_full_disk)
    if job["at_home"]:
        home.redirect_tmp()
        home.be_a_user()
    loader = Loader(programs, Exercise.restore(job["exercise"]), [tuple(place) for place in job["skipped"]], note_place)
    loader.on_error = blame_a_full_disk
    for helper, kind in job["helpers"].items():
        reference = functools.partial(ask, helper) if job["help"] else None
        watch(loader, ExerciseId(helper), lambda name: pipe.write(USES_HELPER + name), reference, kind)
    caller = Bench(loader) if job["bench"] else Caller(loader)
    signal.setitimer(signal.ITIMER_PROF, job["seconds_to_load"])
    try:
        caller.load()
    finally:
        pipe.write(*_refusal(caller), DONE + json.dumps(list(dict.fromkeys(loader.notes))[:20]))
    seconds = job["seconds_at_first"]
    while (count := pipe.read()) != NEXT_JOB:
        unsent, sent_at = [], time.monotonic()
        for position, call in enumerate([pipe.read() for _ in range(int(count))]):
            progress[CALL] = position
            signal.setitimer(signal.ITIMER_PROF, seconds)
            unsent.append(caller.answer(call))
            # The judge times each call by the replies, so it gets the first at once, and slow ones as they come.
            if seconds != job["seconds"] or time.monotonic() - sent_at > _SECONDS_BETWEEN_WRITES:
                pipe.write(*_refusal(caller), *unsent)
                unsent, sent_at, seconds = [], time.monotonic(), job["seconds"]
        if unsent:
            pipe.write(*_refusal(caller), *unsent)


def _refusal(caller: Caller) -> list[str]:
    return [REFUSED + json.dumps(caller.refusal)] if caller.refusal else []


def _quiet_print(*values: object, file: Any = None, _print: Any = print, **options: Any) -> None:
    """Printing an array costs more than most exercises do, and no one would read it."""
    to_nowhere = (sys.stdout if file is None else file) in (sys.__stdout__, sys.__stderr__)
    _print(*(() if to_nowhere else values), file=_NOWHERE if to_nowhere else file, **options)


def _probe(secrets: list[str]) -> str:
    """What is wrong with this process's confinement, if anything."""
    for secret in map(Path, secrets):
        try:
            secret.open("rb").close()
            return f"a student's code could read {secret}"
        except OSError:
            pass
    try:
        socket.socket(socket.AF_UNIX).close()
        return "a student's code could open a socket"
    except OSError:
        pass
    try:
        for module in ("colorsys", "cmath", "numpy.polynomial"):
            importlib.import_module(module)
    except (ImportError, OSError) as error:
        return f"a student's code could not use Python's own libraries ({error})"
    return ""
