"""Proves or mutates the units of a course side by side, each in an interpreter of its own."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from autograder.data.bank import HIDDEN, PUBLIC, Exercise, StoredCheck, pack_bank
from autograder.data.course import Course
from autograder.data.ids import ExerciseId
from autograder.data.status import Status
from autograder.errors import GraderFault, Unusable
from autograder.judge.stored import to_json
from autograder.proof.apportioning import apportion
from autograder.sandbox import fresh_python

Track = Callable[[Iterator[Any], str, int], Iterable[Any]]  # shows progress, given the items, a label and their number


@dataclass
class Plan:
    """What each unit's interpreter is told."""

    root: str  # of the course
    units: list[str]
    seed: int
    cases_from: str = ""  # the private half of a release whose cases are kept
    originals: tuple[str, ...] = ()  # courses that this one may be an edited copy of


@dataclass
class Proof:
    exercises: list[Exercise]
    members: dict[str, dict[str, Any]]  # of the hidden bank and of the public one
    checks: int  # each was shown to fail on a wrong reply
    examples: int  # the exercises whose worked example was run
    mistakes: int
    stale: list[str]  # the known mistakes whose edits no longer fit the reference
    remarks: list[str]

    @property
    def points(self) -> dict[ExerciseId, float]:
        """As the checks declare them."""
        return {each.name: each.points for each in self.exercises}

    def banks(self, points: Mapping[ExerciseId, float]) -> dict[str, bytes]:
        """With each exercise worth these points. Its checks keep their proportions."""
        members = {kind: dict(each) for kind, each in self.members.items()}
        for name, worth in points.items():
            checks = [StoredCheck(*check) for check in members[HIDDEN][f"{name}.checks"]]
            shares = zip(checks, apportion(worth, [check.points for check in checks]), strict=True)
            members[HIDDEN][f"{name}.checks"] = [check._replace(points=share) for check, share in shares]
        index = [each._replace(points=points[each.name]) for each in self.exercises]
        return {kind: pack_bank({"index": index} | each) for kind, each in members.items()}


class MutantOutcome(NamedTuple):
    definition: ExerciseId  # or a helper's name, in the same form
    line: int
    before: str
    after: str
    status: Status


def prove(plan: Plan, track: Track, scratch: Path) -> Proof:
    """Raises Unusable if the proof fails. The seed and the hidden cases are left in `scratch`."""
    proofs = _for_each_unit("autograder.proof.unit", "Proving the units", plan, track, scratch)
    index = [Exercise.restore(exercise) for proof in proofs for exercise in proof["exercises"]]
    members = {kind: {name: part for each in proofs for name, part in each[kind].items()} for kind in (HIDDEN, PUBLIC)}
    counts = {name: sum(proof[name] for proof in proofs) for name in ("checks", "examples", "mistakes")}
    stale, remarks = ([line for proof in proofs for line in proof[name]] for name in ("stale", "remarks"))
    return Proof(index, members, **counts, stale=stale, remarks=remarks)


def prove_kit(kit: Path, scratch: Path) -> None:
    """Raises Unusable if a public check cannot run on the files of this folder."""
    if fault := _run("autograder.proof.finished_kit", "Proving the kit", [kit], scratch):
        raise Unusable(f"Proving the kit failed, and nothing was written. {fault}")


def mark_mutants(course: Course, units: list[str], seed: int, track: Track) -> dict[str, list[MutantOutcome]]:
    plan = Plan(str(course.root), units, seed)
    with tempfile.TemporaryDirectory() as scratch:
        found = _for_each_unit("autograder.proof.mutation", "Marking the mutants", plan, track, Path(scratch))
    return {
        unit: [
            MutantOutcome(ExerciseId.of(unit, name), line, before, after, Status(status))
            for name, line, before, after, status in sorted(each["mutants"], key=lambda mutant: mutant[1])
        ]
        for unit, each in zip(units, found, strict=True)
    }


def _for_each_unit(module: str, description: str, plan: Plan, track: Track, scratch: Path) -> list[dict[str, Any]]:
    """`module` ends in `autograder.proof.unit.serve`."""

    def run(unit: str) -> dict[str, Any]:
        outcome = json.loads(_run(module, f"{description}, in {unit},", [stored, unit], scratch))
        if "failure" in outcome:
            raise Unusable(f"{description} failed, and nothing was written. {outcome['failure']}")
        return outcome

    with ThreadPoolExecutor(fresh_python.cores()) as pool:
        stored = scratch / "plan.json"  # a command line would show the seed to every account
        stored.write_bytes(to_json(plan))
        return list(track(pool.map(run, plan.units), description, len(plan.units)))


def _run(module: str, description: str, arguments: list[object], scratch: Path) -> str:
    """What the module writes to the file that its last argument names."""
    outcome = Path(tempfile.mkdtemp(dir=scratch), "outcome")
    process = fresh_python.start(
        module,
        *arguments,
        outcome,
        env={"HYPOTHESIS_STORAGE_DIRECTORY": os.devnull},  # it would keep the constants of the reference
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    complaint = process.communicate()[1].decode(errors="replace")
    if process.returncode or not outcome.exists():
        raise GraderFault(f"{description} broke down:\n{complaint[-2000:]}")
    return outcome.read_text("utf-8")
