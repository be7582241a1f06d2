"""Searches for the few edits that make one program behave like another. Counts bound it, and never the clock.

It runs both ways: from a student's code to right behaviour, and from the reference to the student's behaviour.
"""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from autograder.data import codec, replies
from autograder.data.edits import Splice
from autograder.data.traces import Detail, Run
from autograder.explain.benches import BenchClient, Case, spread

Step = TypeVar("Step")

MOST_MISTAKES = 3  # that are sought in one exercise
FUEL = 12_000  # steps of one call
LEAST_FUEL = 800  # for edited code, which often never ends
STEPS_OF_A_CALL = 240  # what compiling and calling cost, in steps
MAX_CONFIRMATIONS = 5
_COST_WITHOUT_ARRAYS = 0.5
_CHUNK, _PANEL, _FOLLOWED = 32, 8, 3


class Goal(Protocol[Step]):
    detail: Detail  # in which a step's values are traced

    def steps(self, path: tuple[Step, ...], case: Case, count: int) -> Sequence[Step]:
        """Those that may follow the path and mend the case, the likeliest first. No more than `count` are tried."""

    def splices(self, path: tuple[Step, ...]) -> tuple[Splice, ...]: ...

    def is_met(self, case: Case, answers: list[str]) -> bool: ...

    def values(self, case: Case) -> set[str]:
        """The signatures of what the other program computes."""

    def own_values(self, path: tuple[Step, ...], case: Case) -> set[str]:
        """Those of what this one computes."""

    def unmet(self, path: tuple[Step, ...]) -> list[Case]:
        """Of all the cases."""

    def is_final(self, path: tuple[Step, ...]) -> bool:
        """For a path that meets them all. If not, a better one is still sought."""


class _Lead(NamedTuple):
    """A path that does better than the one that it extends."""

    rank: tuple[float, ...]
    path: tuple
    unmet: list[Case]
    tries: int = 0  # how many of those cases it has been extended on


class _Progress(NamedTuple):
    """Of a path, beside the one that it extends."""

    cases: int  # that it meets, more
    values: int  # of the other program's that it computes, more
    path: tuple
    unmet: list[Case] | None = None  # None until it has been tried on the panel


class Search(Generic[Step]):
    def __init__(self, bench: BenchClient, goal: Goal[Step], unmet: list[Case], met: list[Case]) -> None:
        self._bench, self._goal = bench, goal
        self._unmet = spread(unmet, _PANEL)
        pairs = itertools.zip_longest(spread(met, _PANEL), self._unmet)
        self._panel = [case for pair in pairs for case in pair if case]
        self._left, self._confirmations, self._order = 0.0, MAX_CONFIRMATIONS, itertools.count()
        self._leads = [_Lead((0.0, 0.0, 0.0), (), self._unmet)] * bool(self._unmet)
        self._seen: set[tuple[Splice, ...]] = set()
        self._second_best: tuple[Step, ...] = ()
        self.best: tuple[Step, ...] = ()  # each of its steps met more of the panel

    def find(self, depth: int, calls: int, each: int) -> tuple[Step, ...]:
        """At most `depth` steps, within about so many `calls`, of which `each` extend one path on one case."""
        self._left = calls
        while self._leads and self._may_go_on() and not self._second_best:
            lead = heapq.heappop(self._leads)
            if found := self._extend(lead, len(lead.path) + 1 < depth, each):
                return found
            if depth > 1 and lead.tries + 1 < min(len(lead.unmet), 3):
                rank = (lead.rank[0] + 1, lead.rank[1], next(self._order))
                heapq.heappush(self._leads, lead._replace(rank=rank, tries=lead.tries + 1))
        return self._second_best

    def shortened(self, path: tuple[Step, ...], calls: int) -> tuple[Step, ...]:
        """Of three steps, two may partly undo each other. One step then does what they do together."""
        self._left = calls
        for step in path if len(path) > 2 else ():
            if found := self._extend(_Lead((), (step,), self._unmet), False, calls):
                return found
        return path

    def _may_go_on(self) -> bool:
        return self._left > 0 and self._confirmations > 0 and not self._bench.gave_up

    def _extend(self, lead: _Lead, is_partial: bool, count: int) -> tuple[Step, ...] | None:
        case, until = lead.unmet[lead.tries], self._left - count
        affordable = int(min(count, self._left) / (_cost_of_a_call(case) * len(case.trial.calls))) + _CHUNK
        paths = [(*lead.path, step) for step in self._goal.steps(lead.path, case, affordable)]
        values = self._goal.values(case)
        detail = self._goal.detail if values and is_partial else Detail.REPLY
        [base] = self._run([lead.path], case, detail, FUEL)
        fuel = _fuel(base, values)
        if not lead.path and self._goal.is_met(case, [run.reply for run in base]):
            return None  # the bench does not show the failure, so any edit would seem to mend it
        before = _signatures(base) & values
        new = values - self._goal.own_values(lead.path, case) if detail else set()
        better: list[_Progress] = []
        for chunk in _chunks(paths):
            if not self._may_go_on() or self._left < until:
                break
            tried = list(zip(chunk, self._run(chunk, case, detail, fuel), strict=True))
            gains = {path: _gain(runs, before, new) + _raises(base) for path, runs in tried}
            meeting = [path for path, runs in tried if self._goal.is_met(case, [run.reply for run in runs])]
            for path, unmet in self._screen(meeting, lead.unmet, is_partial).items():
                if not unmet and self._confirmations > 0 and not (unmet := self._confirm(path)):
                    if self._goal.is_final(path):
                        return path
                    self._second_best = self._second_best or path
                better.append(_Progress(len(lead.unmet) - len(unmet), gains[path], path, unmet))
            better += [_Progress(0, gain, path) for path, gain in gains.items() if gain > 0 and path not in meeting]
        if is_partial:
            self._follow(lead, better)
        return None

    def _follow(self, lead: _Lead, better: list[_Progress]) -> None:
        followed = 0
        for _, gain, path, unmet in sorted(better, key=lambda each: (-each.cases, -each.values))[: 3 * _FOLLOWED]:
            unmet = unmet or self._screen([path], lead.unmet, True).get(path)
            if unmet and followed < _FOLLOWED and (splices := self._goal.splices(path)) not in self._seen:
                self._seen.add(splices)
                new = _Lead((followed - len(path), -gain, next(self._order)), path, unmet)
                heapq.heappush(self._leads, new)
                followed += 1
                if len(unmet) < (len(lead.unmet) if lead.path == self.best else 0):
                    self.best = path

    def _screen(
        self, paths: list[tuple[Step, ...]], unmet_before: list[Case], is_partial: bool
    ) -> dict[tuple[Step, ...], list[Case]]:
        """The paths that break no case of the panel, each with the cases that it still does not meet."""
        left: dict[tuple[Step, ...], list[Case]] = {path: [] for path in paths}
        excused = {case.start for case in unmet_before} if is_partial else set()
        for case in self._panel:
            tried = self._run(list(left), case, Detail.REPLY, 10 * FUEL, cost=0.3)  # they are compiled already
            for path, runs in zip(list(left), tried, strict=True):
                if not self._goal.is_met(case, [run.reply for run in runs]):
                    left[path].append(case)
                    if case.start not in excused:
                        del left[path]
        return left

    def _confirm(self, path: tuple[Step, ...]) -> list[Case]:
        self._confirmations -= 1
        unmet = self._goal.unmet(path)
        self._panel[:0] = light = spread(unmet, 3)
        return light or unmet[:1]

    def _run(
        self, paths: list[tuple[Step, ...]], case: Case, detail: Detail, fuel: int, cost: float = 1
    ) -> list[list[Run]]:
        if not paths:
            return []
        calls, cost = case.trial.calls, cost * _cost_of_a_call(case)
        runs = self._bench.run([(self._goal.splices(path), call, detail, fuel) for path in paths for call in calls])
        self._left -= sum(cost + min(run.steps, 2 * FUEL) / STEPS_OF_A_CALL for run in runs)
        return [runs[start : start + len(calls)] for start in range(0, len(runs), len(calls))]


def _chunks(items: list[Step]) -> Iterator[list[Step]]:
    """Small ones first, since the step that is sought is mostly among the likeliest."""
    bounds = [0, _CHUNK // 4, *range(_CHUNK, len(items), _CHUNK), len(items)]
    return filter(None, (items[low:high] for low, high in itertools.pairwise(bounds)))


def _cost_of_a_call(case: Case) -> float:
    return 1 if any(map(codec.holds_an_array, case.trial.calls)) else _COST_WITHOUT_ARRAYS


def _fuel(base: list[Run], values: set[str]) -> int:
    """Enough for an edit of this code that ends. Most edits of an endless loop are endless too."""
    steps = max(run.steps for run in base)
    needed = 0 if steps > FUEL else FUEL // 3 if _raises(base) else 6 * steps
    return min(FUEL, max(LEAST_FUEL, needed, 6 * len(values)))


def _gain(runs: list[Run], before: set[str], new: set[str]) -> int:
    """The `new` values that the runs compute, less those from `before` that they lose. To raise is to lose one."""
    computed = _signatures(runs)
    return len(computed & new) - len(before - computed) - _raises(runs)


def _raises(runs: list[Run]) -> bool:
    return not all(replies.returns(run.reply) for run in runs)


def _signatures(runs: list[Run]) -> set[str]:
    return {event.signature for run in runs for event in run.events}
