"""The case bank: each check's cases, the calls that they lead to, and the replies of the reference and the mistakes.

It is a zip of JSON files, read one exercise at a time. The kit's bank has the same form, for the public checks.
"""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from autograder.data.course import ADAPTERS, GIVEN, given_module
from autograder.data.ids import ExerciseId
from autograder.data.limits import MAX_REPLY_BYTES

HIDDEN, PUBLIC = "hidden", "public"  # the two kinds of checks, each with a bank of its own
# The names of the public checks that a release makes: examples, their shapes alone, and a hidden check that is shared.
RECORDED, RECORDED_SHAPES, SHARED = "recorded", "recorded shapes", "shared "


class Tolerance(NamedTuple):
    absolute: float = 1e-9
    relative: float = 1e-9


class Exercise(NamedTuple):
    name: ExerciseId
    points: float
    tolerance: Tolerance
    early: bool
    libraries: list[str]
    parameters: dict[str, list[str]]  # of the function, of each adapter, and of each method, such as `Adam.step`
    neighbours: list[str]  # the names of all the unit's stubs
    near_miss: float = 0.0  # the share of its points that one slip leaves; format 1 has none
    given: Sequence[str] = ()  # the modules and data files that come with it, by their path in exercises/
    changes: Sequence[str] = ()  # the parameters that it is meant to change in place
    open_checks: Sequence[str] = ()  # the checks that may accept other results than the reference's
    several_results: bool = False  # a call has more than one right result, so no value is ever named as due
    any_length: bool = False  # right results differ in length, so the checks alone judge a result's shape
    largest_reply: int = MAX_REPLY_BYTES
    guards: Sequence[str] = ()  # the checks that ask only that the arguments stay as they are

    @property
    def unit(self) -> str:
        return self.name.unit

    @property
    def function(self) -> str:
        return self.name.function

    @property
    def is_class(self) -> bool:
        return f"{self.function}.__init__" in self.parameters

    @property
    def given_modules(self) -> list[str]:
        """Those that are the course's, whatever a student hands in."""
        return [GIVEN, ADAPTERS, *(given_module(path) for path in self.given if path.endswith(".py"))]

    def is_own(self, target: str) -> bool:
        """Whether a call's target is the exercise itself or a member of its class, and so no adapter."""
        return target.partition(".")[0] == self.function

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
