"""A judge's process: it reads a `Setup` and then jobs, and answers each. worker.py is the other end."""

import os
import queue
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from autograder.data.bank import Bank
from autograder.data.course import Course
from autograder.errors import GraderFault, Unusable
from autograder.judge.messages import Job, Judgement, Setup
from autograder.judge.stored import from_json, to_json
from autograder.runner.libraries import missing
from autograder.sandbox.sandboxes import Sandboxes


def _start_loading_libraries(bank: Path, sandboxes: Sandboxes) -> None:
    """torch takes seconds, in which the judge can start and mark the units that do without it."""
    for libraries in dict.fromkeys(tuple(exercise.libraries) for exercise in Bank(bank).exercises):
        if not missing(list(libraries)):
            sandboxes.start(list(libraries))


def _serve(output: BinaryIO) -> None:
    first = sys.stdin.buffer.readline()
    if not first.endswith(b"\n"):  # the caller died as this process started
        return
    setup = msgspec.json.decode(first, type=Setup)
    private = Path(setup.private)
    secrets = [private / "hidden.zip", *private.glob("course/solutions/*.py"), *map(Path, setup.secrets)]
    sandboxes = Sandboxes(setup.limits, setup.trust, secrets)
    _start_loading_libraries(private / f"{setup.kind}.zip", sandboxes)
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            for line in sys.stdin.buffer:
                jobs.put(line)
            sandboxes.close()
        finally:
            os._exit(0)  # also in the middle of a submission

    threading.Thread(target=listen, daemon=True).start()
    # Only now, so that these and NumPy load while the sandbox starts.
    from autograder.judge.notebooks import read_confined
    from autograder.judge.submission import Judge

    judge = None
    while True:
        line = jobs.get()
        try:
            job = from_json(line, Job)
            judge = judge or Judge(private, setup.kind, sandboxes)
            sandboxes.zygote(["numpy"])
            if job.notebooks:
                names = [exercise.name for exercise in judge.bank.exercises]
                judgement = read_confined(job, Course(private / "course"), names, sandboxes)
            else:
                judgement = judge.mark_submission(job)
        except (Unusable, GraderFault) as error:
            judgement = Judgement(fault=str(error), error=type(error).__name__)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            judgement = Judgement(fault=f"{error!r} in {Path(place.filename).name}, line {place.lineno}")
        with suppress(BrokenPipeError):
            output.write(to_json(judgement) + b"\n")


def main() -> None:
    marks_pipe = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # a print in a check must not land among the marks
    _serve(marks_pipe)


main()
