"""Makes one attempt at an exercise: loads the student's module, then makes the stored calls of each check."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol

from autograder.data.attempts import Attempt, Place, Stop
from autograder.data.holds import Ground
from autograder.data.ids import ExerciseId
from autograder.runner.compiling import file_of

MAX_SKIPS = 10


class Session(Protocol):
    """A student's code for one exercise, in this process or in a confined one."""

    notes: list[str]
    used_helpers: list[ExerciseId]

    @property
    def refusal(self) -> str: ...
    @property
    def seconds(self) -> float: ...
    def load(self) -> None: ...
    def answer(self, calls: list[str]) -> list[str]: ...
    def close(self) -> None: ...


@dataclass
class Skips:
    """A submission's top-level statements that never finish, so that each costs one limit and no marks."""

    places: list[Place] = field(default_factory=list)
    lost: dict[str, Stop] = field(default_factory=dict)

    def add(self, place: Place) -> bool:
        if place in self.places or len(self.places) >= MAX_SKIPS:
            return False
        self.places.append(place)
        return True


def attempt(unit: str, batches: list[list[str]], start: Callable[[], Session], skips: Skips) -> Attempt:
    while unit not in skips.lost:
        with closing(start()) as session:
            result = Attempt(notes=session.notes, used_helpers=session.used_helpers)
            try:
                session.load()
                for calls in batches:
                    result.replies.append(session.answer(calls))
            except Stop as stop:
                result.stop = stop
            result.refusal, result.seconds = session.refusal, session.seconds
        if result.stop is None or result.stop.place is None or result.stop.doubt:
            return result
        if not skips.add(result.stop.place):
            module, line = result.stop.place
            reason = f"{file_of(module)} would not load: at line {line}, {result.stop}"
            skips.lost[unit] = Stop(result.stop.status, reason, doubt=Ground.UNREADABLE)
    return Attempt(stop=skips.lost[unit])
