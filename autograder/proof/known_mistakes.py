"""Proves that each known mistake of an exercise loses marks, and records what diagnosis needs of it."""

import functools
import itertools
from collections.abc import Callable
from pathlib import Path

from autograder.checks.declarations import Mistake
from autograder.checks.marking import fails_a_check
from autograder.data.bank import HIDDEN, PUBLIC, StoredCheck, StoredMistake
from autograder.errors import Unusable
from autograder.explain.combining import share_changed
from autograder.explain.diagnosis import Comparison, same
from autograder.proof.mistaken import Mistaken
from autograder.proof.places import place

WITNESSES = 4
SMALL_CHANGE = 0.4  # of the reference's body


class Survivor(Unusable):
    """A known mistake passes the cases that were drawn."""

    def __init__(self, message: str, fails: Callable[[StoredCheck], bool]) -> None:
        super().__init__(message)
        self.fails = fails  # tries the mistake on other cases


class MistakeProof:
    """The public bank holds each mistake's wrong outputs on all the public calls; the kit gets their fingerprint.

    Running every mistake on every hidden case would take most of a release's time. So the hidden bank holds a
    mistake's code and a few of its wrong outputs, and the judge runs it in full for a student who shares those.
    """

    def __init__(self, root: Path, mistaken: Mistaken, checks: dict[str, list[StoredCheck]]) -> None:
        self.root, self.exercise, self.checks, self._mistaken = root, mistaken.exercise, checks, mistaken
        self.stale = list(map(self._which, mistaken.stale))
        self.stored: dict[str, list[StoredMistake]] = {HIDDEN: [], PUBLIC: []}
        self.twins: list[str] = []  # a remark on each mistake that behaves like an earlier one
        self.count = len(mistaken.codes)
        self._sample, self._positions = _sample(checks[HIDDEN])
        self._attempt = mistaken.attempt
        self._in_full = functools.cache(lambda code: self._attempt(code, checks[HIDDEN]))

    def run(self) -> None:
        for mistake, code in self._mistaken.codes:
            self._prove(mistake, code)

    def _which(self, mistake: Mistake) -> str:
        return f'{place(self.root, *mistake.declared_at)}: the known mistake of {mistake.exercise}, "{mistake.advice}",'

    def _fails(self, code: str, check: StoredCheck) -> bool:
        return fails_a_check(self.exercise, [check], self._attempt(code, [check]), HIDDEN)

    def _prove(self, mistake: Mistake, code: str) -> None:
        if faults := [step.fault for step in self._mistaken.module_with(code).statements if step.fault]:
            raise Unusable(f"{self._which(mistake)} does not compile: {faults[0]}. Correct its edit.")
        checks, positions, tried = self._sample, self._positions, self._attempt(code, self._sample)
        if not fails_a_check(self.exercise, checks, tried, HIDDEN):
            checks, positions, tried = self.checks[HIDDEN], [], self._in_full(code)
            if not fails_a_check(self.exercise, checks, tried, HIDDEN):
                message = f"{self._which(mistake)} loses no marks. Strengthen the checks, or delete it."
                raise Survivor(message, functools.partial(self._fails, code))
        public = self._attempt(code, self.checks[PUBLIC])
        if tried.stop or public.stop:
            return
        differing = Comparison(self.exercise, checks, tried).differences().items()
        witnesses = {positions[index] if positions else index: line for index, line in list(differing)[:WITNESSES]}
        shown = Comparison(self.exercise, self.checks[PUBLIC], public)
        stored = StoredMistake(mistake.advice, witnesses, code, *self._share(mistake, code))
        for earlier in filter(functools.partial(self._are_twins, stored), self.stored[HIDDEN]):
            self.twins.append(f'{self._which(mistake)} behaves like "{earlier.advice}", so neither is named.')
        self.stored[HIDDEN].append(stored)
        self.stored[PUBLIC].append(StoredMistake(mistake.advice, shown.differences(), ""))

    def _share(self, mistake: Mistake, code: str) -> tuple[float, bool]:
        if mistake.share is not None:
            return mistake.share, True
        return self.exercise.near_miss * (share_changed(self._mistaken.definition, code) <= SMALL_CHANGE), False

    def _are_twins(self, one: StoredMistake, other: StoredMistake) -> bool:
        """Whether the hidden cases cannot tell them apart. Only a pair with the same witnesses is run in full."""
        if one.advice == other.advice or one.replies.keys() != other.replies.keys():
            return False
        if not all(same(line, other.replies[at], self.exercise.tolerance) for at, line in one.replies.items()):
            return False
        attempts = [self._in_full(each.code) for each in (one, other)]
        if any(each.stop for each in attempts):
            return False
        ours, theirs = (Comparison(self.exercise, self.checks[HIDDEN], each) for each in attempts)
        both = [one._replace(replies=ours.differences()), other._replace(replies=theirs.differences())]
        return bool(ours.wrong) and ours.match(both[1]) and ours.known_mistake(both) is None


def _sample(checks: list[StoredCheck]) -> tuple[list[StoredCheck], list[int]]:
    """The checks with three cases each, and the positions of those cases' calls among all the calls."""
    sample, positions, counter = [], [], itertools.count()
    for check in checks:
        chosen = {len(check.trials) * quarter // 4 for quarter in (1, 2, 3)}
        sample.append(check._replace(trials=[trial for index, trial in enumerate(check.trials) if index in chosen]))
        for index, trial in enumerate(check.trials):
            own = [next(counter) for _ in trial.calls]
            positions += own if index in chosen else []
    return sample, positions
