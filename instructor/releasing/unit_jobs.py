"""Runs a job on each unit of a course, side by side, each in an interpreter of its own."""

import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from autograder import interpreter
from autograder.course import Course
from autograder.errors import GraderFault, Unusable
from instructor.terminal import track


def for_each_unit(
    module: str, description: str, course: Course, units: list[str], seed: int, old: Path | None = None
) -> list[dict[str, Any]]:
    """`module` ends in `autograder.proof.serve`. `old` is the private half of a release whose cases are kept."""

    def run(unit: str) -> dict[str, Any]:
        target = Path(scratch, f"{unit}.json")
        process = interpreter.start(
            module,
            *(course.root, unit, seed, old or "", target),
            env={"HYPOTHESIS_STORAGE_DIRECTORY": str(Path(scratch, unit))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        complaint = process.communicate()[1].decode(errors="replace")
        if process.returncode:
            raise GraderFault(f"{description} broke down in {unit}:\n{complaint[-2000:]}")
        outcome = json.loads(target.read_text())
        if "failure" in outcome:
            raise Unusable(f"{description} failed, and nothing was written. {outcome['failure']}")
        return outcome

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(interpreter.cores()) as pool:
        return list(track(pool.map(run, units), description, len(units)))
