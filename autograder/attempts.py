"""One attempt at an exercise: load the student's module, then make the stored calls of each check."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol

MAX_SKIPS = 10
OUT_OF_MEMORY = "it used more memory than the limit allows"

Place = tuple[str, int]  # a module and a line


@dataclass(frozen=True)
class Limits:
    """What one attempt at one exercise may use."""

    seconds: int = 3
    memory_mb: int = 512

    @property
    def idle_seconds(self) -> int:
        """The wall-clock backstop, for code that waits and so uses no CPU time."""
        return self.seconds + 2

    @property
    def out_of_time(self) -> str:
        return f"it did not finish within the limit of {self.seconds} s; look for an endless loop or a wait"


class Stop(Exception):
    """The attempt ended early: the code is missing, hit a limit or took its process down."""

    def __init__(self, status: str, reason: str, call: int | None = None, place: Place | None = None) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason
        self.call = call  # its position among the check's calls, if one was under way
        self.place = place  # the top-level statement, if one was under way


class Session(Protocol):
    """A student's code for one exercise, in this process or in a confined one."""

    notes: list[str]
    used_helpers: list[str]

    def load(self) -> None: ...
    def answer(self, calls: list[str]) -> list[str]: ...
    def close(self) -> None: ...


@dataclass
class Attempt:
    replies: list[list[str]] = field(default_factory=list)  # for each check that ran to its end
    stop: Stop | None = None
    notes: list[str] = field(default_factory=list)
    used_helpers: list[str] = field(default_factory=list)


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
        if result.stop is None or result.stop.place is None:
            return result
        if not skips.add(result.stop.place):
            module, line = result.stop.place
            skips.lost[unit] = Stop(result.stop.status, f"{module}.py would not load: at line {line}, {result.stop}")
    return Attempt(stop=skips.lost[unit])
