"""The folder that `grade` writes: each student's result and feedback, and the marks under the release before."""

import fcntl
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from autograder.errors import Unusable
from autograder.judge import (
    ExerciseId,
    Hold,
    LaterFormat,
    Release,
    Result,
    by_unit,
    dump_result,
    from_json,
    load_result,
    to_json,
)
from rnnlab.files import PARTIAL, write_file

TOTAL = "total"
_STATE = ".rnnlab.json"
_WRITTEN = ("grades.csv", "report.html", "changes.csv", "results", "feedback", "ungraded")

ScoreTable = dict[str, dict[str, float]]  # by student, then by exercise or TOTAL


class State(msgspec.Struct):
    release: str
    points: dict[ExerciseId, float]
    earlier: ScoreTable | None = None  # kept apart from the results, so that an interrupted regrade still knows them
    pending: list[str] = []  # the students of a run that has not reached its end


def has_mark(result: Result) -> bool:
    return result.graded or result.override is not None or all(each.override for each in result.exercises)


def marks_of(result: Result) -> dict[str, float]:
    """The scores that were earned or set by hand. The zeros of an ungraded submission are neither."""
    marks: dict[str, float] = {
        exercise.name: exercise.score for exercise in result.exercises if result.graded or exercise.override
    }
    return marks | {TOTAL: result.score} if has_mark(result) else marks


def unsettled(result: Result) -> list[Hold]:
    """What still needs a look. A total set by hand settles every hold, and exercises set by hand their own."""
    automatic = {exercise.name for exercise in result.exercises if not exercise.override}
    if result.override or not automatic:
        return []
    return [hold for hold in result.holds if not hold.exercises or automatic.intersection(hold.exercises)]


class GradedFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def students(self) -> list[str]:
        paths = (path for part in ("results", "ungraded") for path in (self.folder / part).glob("*.json"))
        return sorted({path.name.removesuffix(".json") for path in paths})

    def load(self, student: str) -> Result | None:
        """The stored result, or None if there is none or it is damaged."""
        for part in ("results", "ungraded"):
            try:
                if result := load_result((self.folder / part / f"{student}.json").read_bytes()):
                    return result
            except FileNotFoundError:
                continue
            except LaterFormat:
                raise Unusable(f"{self.folder} was written by a later rnnlab. Upgrade rnnlab.") from None
        return None

    def store(self, result: Result, feedback: str) -> None:
        """A student with no mark gets no file in results/, so that no script takes it for a zero."""
        here, not_here = ("results", "ungraded") if has_mark(result) else ("ungraded", "results")
        write_file(self.feedback(result.student), feedback)
        write_file(self.folder / here / f"{result.student}.json", dump_result(result))
        (self.folder / not_here / f"{result.student}.json").unlink(missing_ok=True)

    def feedback(self, student: str) -> Path:
        return self.folder / "feedback" / f"{student}.html"

    def require_fit_for(self, release: Release) -> None:
        if self.folder.exists() and not self.folder.is_dir():
            raise Unusable(f"{self.folder} is a file. --out names a folder.")
        state = self.state()
        taken = [name for name in _WRITTEN if (self.folder / name).exists()]
        if state is None and taken and not any(map(self.load, self.students())):
            raise Unusable(f"{self.folder} holds a {taken[0]} that rnnlab did not write. Name another folder.")
        if state and set(by_unit(state.points)) != set(release.units):
            raise Unusable(f"{self.folder} holds the marks of another assignment, with other units. Name a new folder.")

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Keep every other rnnlab out of the folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Unusable(f"Another rnnlab is at work in {self.folder}.") from None
            for partial in (*self.folder.glob(f".*{PARTIAL}"), *self.folder.glob(f"*/.*{PARTIAL}")):
                partial.unlink()  # left by a run that was killed
            yield
        finally:
            os.close(lock)

    def begin(self, release: Release, students: Collection[str]) -> State:
        state = self.state() or State("", {})
        if state.release != release.id and not (state.pending and state.earlier):
            stored = filter(None, map(self.load, self.students()))
            state.earlier = {result.student: marks_of(result) for result in stored} or None
        state = State(release.id, release.manifest.points, state.earlier, sorted({*state.pending, *students}))
        self.save(state)
        return state

    def save(self, state: State) -> None:
        write_file(self.folder / _STATE, to_json(state))

    def state(self) -> State | None:
        try:
            return from_json((self.folder / _STATE).read_bytes(), State)
        except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            return None
