"""The case bank: each check's cases, the calls that they lead to, and the replies of the reference and the mistakes.

It is a zip of JSON files, read one exercise at a time. The kit's bank has the same form, for the public checks.
"""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from autograder.data.ids import ExerciseId

HIDDEN, PUBLIC = "hidden", "public"  # the two kinds of checks, each with a bank of its own


class Tolerance(NamedTuple):
    absolute: float = 1e-9
    relative: float = 1e-9


class Exercise(NamedTuple):
    name: ExerciseId
    points: float
    tolerance: Tolerance
    early: bool
    libraries: list[str]
    parameters: dict[str, list[str]]  # of the function, and of each adapter that its checks call
    neighbours: list[str]  # the names of all the unit's stubs
    near_miss: float = 0.0  # the share of its points that one slip leaves; format 1 has none

    @property
    def unit(self) -> str:
        return self.name.unit

    @property
    def function(self) -> str:
        return self.name.function

    @classmethod
    def restore(cls, stored: list[Any]) -> "Exercise":
        name, points, tolerance, *rest = stored
        return cls(ExerciseId(name), points, Tolerance(*tolerance), *rest)


class Trial(NamedTuple):
    case: str
    calls: list[str]
    expected: list[str]
    agrees_only: bool  # the check asks only that each call agree with the reference, so its body need not run


class StoredCheck(NamedTuple):
    name: str
    title: str
    points: float
    trials: list[Trial]  # smallest first

    @property
    def calls(self) -> list[str]:
        return [call for trial in self.trials for call in trial.calls]

    @property
    def expected(self) -> list[str]:
        return [reply for trial in self.trials for reply in trial.expected]


class StoredMistake(NamedTuple):
    advice: str
    replies: dict[int, str]  # where it differs from the reference, by position among all the exercise's calls
    code: str  # in the hidden bank, which holds only a few of its replies; the judge runs it for the others
    share: float = 0.0  # of the points, which it leaves at least
    is_share_stated: bool = False  # by its author, so that it holds even for one confirmed slip


class Bank:
    def __init__(self, path: Path) -> None:
        self._archive = zipfile.ZipFile(path)
        self._checks: dict[str, list[StoredCheck]] = {}
        self._mistakes: dict[str, list[StoredMistake]] = {}
        self.exercises = list(map(Exercise.restore, self._read("index")))

    def _read(self, name: str) -> Any:
        return json.loads(self._archive.read(f"{name}.json"))

    def checks(self, exercise: str) -> list[StoredCheck]:
        if exercise not in self._checks:
            self._checks[exercise] = [
                StoredCheck(name, title, points, [Trial(*trial) for trial in trials])
                for name, title, points, *_, trials in self._read(f"{exercise}.checks")  # format 1 has one more field
            ]
        return self._checks[exercise]

    def mistakes(self, exercise: str) -> list[StoredMistake]:
        if exercise not in self._mistakes:
            self._mistakes[exercise] = [
                StoredMistake(advice, {int(position): reply for position, reply in replies.items()}, *rest)
                for advice, replies, *rest in self._read(f"{exercise}.mistakes")
            ]
        return self._mistakes[exercise]


def in_grading_order(exercises: list[Exercise]) -> list[Exercise]:
    """An exercise can be a helper of those that follow it in this order."""
    units = [exercise.unit for exercise in exercises]
    return sorted(exercises, key=lambda exercise: (units.index(exercise.unit), not exercise.early))


def pack_bank(members: Mapping[str, Any]) -> bytes:
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in members.items():
                text = json.dumps(content, separators=(",", ":"))
                archive.writestr(zipfile.ZipInfo(f"{name}.json"), text, zipfile.ZIP_DEFLATED, compresslevel=3)
        return buffer.getvalue()
