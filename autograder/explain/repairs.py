"""Small edits of the student's own code. One is confirmed when a fresh process passes every case with it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from autograder.data import replies
from autograder.data.attempts import Attempt, Place
from autograder.data.edits import Definition, Edit, Facts, Splice, line_key, sources_of
from autograder.data.traces import RAN, Detail, Event, Run
from autograder.explain.benches import BenchClient, Case
from autograder.explain.outcomes import Outcomes
from autograder.explain.search import FUEL
from autograder.runner.attempting import Session
from autograder.runner.compiling import module_of

EventsOf = Callable[[Case], list[Event]]

_NO_EVIDENCE, _RIGHT, _FURTHER_DOWN, _SUSPECTED = 0.3, 1.2, 0.25, -0.7  # what an edit of such a line costs extra


class StudentsCode(Protocol):
    """For one exercise, in the sandbox or in the kit."""

    definitions: dict[Definition, float]  # those that it reaches, each with what an edit of it costs extra

    def bench(self) -> Session: ...
    def edits(self, tried: Sequence[Splice], facts: Facts, count: int) -> list[Edit]: ...
    def attempt(self, splices: Sequence[Splice]) -> Attempt: ...
    def suits_others(self, splices: Sequence[Splice]) -> bool:
        """Whether the other wrong exercises that use the edited code pass with it too."""


def traced(bench: BenchClient, definitions: Sequence[Definition], splices: Sequence[Splice], case: Case) -> list[Run]:
    """With the value of every expression in these definitions."""
    every = (*untouched(definitions), *splices)
    return bench.run([(every, call, Detail.EXPRESSIONS, FUEL) for call in case.trial.calls])


def untouched(definitions: Sequence[Definition]) -> list[Splice]:
    return [Splice(each.module, each.first, each.last, 0, 0, "") for each in definitions if not each.broken_at]


class Mending:
    """The goal of a search: the student's code passes."""

    detail = Detail.VARIABLES

    def __init__(
        self,
        code: StudentsCode,
        bench: BenchClient,
        outcomes: Outcomes,
        reference: EventsOf,
        close_benches: Callable[[], None],
    ) -> None:
        self._code, self._bench, self._outcomes, self._reference = code, bench, outcomes, reference
        self._close_benches = close_benches
        self.attempts: dict[tuple[Edit, ...], Attempt] = {}
        self.shared = {each.place for each, extra in code.definitions.items() if extra < 0}  # with wrong exercises
        self._has_mended_shared_code = False
        self.suspected: list[Place] = []

    def steps(self, path: tuple[Edit, ...], case: Case, count: int) -> list[Edit]:
        definitions = list(self._code.definitions)
        runs = traced(self._bench, definitions, self.splices(path), case)
        events, values = [event for run in runs for event in run.events], self.values(case)
        kinds = {event.key: event.kind for event in reversed(events) if event.key and event.kind}
        wrong = {event.key for event in events if event.signature not in values}
        facts = Facts(
            kinds,
            self._extra_costs(runs, case),
            [key for key, kind in kinds.items() if key not in wrong and "float" in kind],
        )
        count *= 2 if path and path[-1].kind.adds_work else 1  # some of them will only rework it
        edits = self._code.edits([*untouched(definitions), *self.splices(path)], facts, count)
        return [edit for edit in edits if not (path and _reworks(edit.splice, path[-1]))]

    def _extra_costs(self, runs: list[Run], case: Case) -> dict[str, float]:
        """Of editing each line that ran, by its key. A shared definition's own extra cost is added."""
        costs = self._costs_by_values([event for run in runs for event in run.events], case)
        for reply in (replies.decode(run.reply) for run in runs):
            costs |= {(module_of(frame.file), frame.line): 0 for frame in getattr(reply, "frames", ())}
        costs |= {source: _SUSPECTED / 2 for place in self.suspected for source in self._sources_above(place)}
        costs |= dict.fromkeys(self.suspected, _SUSPECTED)
        found: dict[str, float] = {}
        for each, extra in self._code.definitions.items():
            own = {line: cost for (module, line), cost in costs.items() if each.holds(module, line)}
            own.setdefault(each.first, min(costs.values(), default=0) if each.is_constant else _RIGHT)
            found |= {line_key(each.module, line): cost + extra for line, cost in own.items()}
        return found

    def _costs_by_values(self, events: list[Event], case: Case) -> dict[Place, float]:
        """The first line to leave a value that the reference never computes is the likeliest."""
        values = self.values(case)
        kept = {event.signature for event in self._reference(case) if event.is_left_in_a_variable}
        left = [event for event in events if event.is_left_in_a_variable and values]
        costs = {event.place: _NO_EVIDENCE for event in events if event.key == RAN}
        costs |= {event.place: _RIGHT for event in left if event.signature in kept}
        unknown = dict.fromkeys(event.place for event in left if event.signature not in values)
        right = [place for place, cost in costs.items() if cost == _RIGHT and place not in unknown]
        for place in right:  # what leads to a right value is right, in whatever way it is computed
            right += [source for source in self._sources_above(place) if source not in right]
        costs |= {place: _RIGHT for place in right if place in costs}
        doubtful = (place for place in unknown if place not in right)
        return costs | {place: min(rank * _FURTHER_DOWN, 1) for rank, place in enumerate(doubtful)}

    def _sources_above(self, place: Place) -> list[Place]:
        return [source for source in sources_of(self._code.definitions, place) if source < place]

    def splices(self, path: tuple[Edit, ...]) -> tuple[Splice, ...]:
        return tuple(edit.splice for edit in path)

    def is_met(self, case: Case, answers: list[str]) -> bool:
        return self._outcomes.is_mended(case, answers)

    def values(self, case: Case) -> set[str]:
        return {event.signature for event in self._reference(case) if event.signature}

    def own_values(self, path: tuple[Edit, ...], case: Case) -> set[str]:
        runs = traced(self._bench, list(self._code.definitions), self.splices(path), case)
        return {event.signature for run in runs for event in run.events}

    def unmet(self, path: tuple[Edit, ...]) -> list[Case]:
        return self._outcomes.failing_in(self.attempt(path))

    def attempt(self, path: tuple[Edit, ...]) -> Attempt:
        self._close_benches()  # the files that edited code wrote are deleted once no process is left
        self.attempts[path] = self._code.attempt(self.splices(path))
        return self.attempts[path]

    def is_final(self, path: tuple[Edit, ...]) -> bool:
        """An edit of shared code gives way to one that mends more exercises, and to no other."""
        if self.shared.isdisjoint(edit.splice.place for edit in path):
            return not self._has_mended_shared_code
        self._has_mended_shared_code = True
        return self._code.suits_others(self.splices(path))


def _reworks(splice: Splice, earlier: Edit) -> bool:
    """An edit of what the search itself has added says nothing about the student's code."""
    start, end = earlier.splice.start, earlier.splice.start + len(earlier.splice.text)
    return (
        earlier.kind.adds_work and splice.place == earlier.splice.place and splice.start < end and start <= splice.end
    )
