"""Proves or mutates the units of a course side by side, each in an interpreter of its own."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from autograder.data.bank import HIDDEN, PUBLIC, Exercise, pack_bank
from autograder.data.course import Course
from autograder.data.ids import ExerciseId
from autograder.data.status import Status
from autograder.errors import GraderFault, Unusable
from autograder.sandbox import fresh_python

Track = Callable[[Iterator[Any], str, int], Iterable[Any]]  # shows progress, given the items, a label and their number


@dataclass
class Proof:
    points: dict[ExerciseId, float]
    banks: dict[str, bytes]  # the hidden one and the public one
    mistakes: int
    remarks: list[str]


class MutantOutcome(NamedTuple):
    definition: ExerciseId  # or a helper's name, in the same form
    line: int
    before: str
    after: str
    status: Status


def prove(course: Course, units: list[str], seed: int, old: Path | None, track: Track) -> Proof:
    """`old` is the private half of a release whose cases are kept. Raises Unusable if the proof fails."""
    proofs = _for_each_unit("autograder.proof.unit", "Proving the units", course, units, seed, old, track)
    index = [Exercise.restore(exercise) for proof in proofs for exercise in proof["exercises"]]
    banks = {
        kind: pack_bank({"index": index} | {name: part for proof in proofs for name, part in proof[kind].items()})
        for kind in (HIDDEN, PUBLIC)
    }
    remarks = [remark for proof in proofs for remark in proof["remarks"]]
    return Proof({each.name: each.points for each in index}, banks, sum(proof["mistakes"] for proof in proofs), remarks)


def mark_mutants(course: Course, units: list[str], seed: int, track: Track) -> dict[str, list[MutantOutcome]]:
    found = _for_each_unit("autograder.proof.mutation", "Marking the mutants", course, units, seed, None, track)
    return {
        unit: [
            MutantOutcome(ExerciseId.of(unit, name), line, before, after, Status(status))
            for name, line, before, after, status in sorted(each["mutants"], key=lambda mutant: mutant[1])
        ]
        for unit, each in zip(units, found, strict=True)
    }


def _for_each_unit(
    module: str, description: str, course: Course, units: list[str], seed: int, old: Path | None, track: Track
) -> list[dict[str, Any]]:
    """`module` ends in `autograder.proof.unit.serve`."""

    def run(unit: str) -> dict[str, Any]:
        target = Path(scratch, f"{unit}.json")
        process = fresh_python.start(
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

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(fresh_python.cores()) as pool:
        return list(track(pool.map(run, units), description, len(units)))
