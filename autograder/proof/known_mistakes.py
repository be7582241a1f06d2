"""Proves that each known mistake of an exercise loses marks, and records what diagnosis needs of it."""

import functools
import itertools
from collections.abc import Mapping

from autograder.checks import declarations
from autograder.checks.declarations import Mistake
from autograder.checks.marking import mark_attempt
from autograder.data.attempts import Attempt
from autograder.data.bank import HIDDEN, PUBLIC, Exercise, StoredCheck, StoredMistake
from autograder.data.status import Status
from autograder.errors import Unusable
from autograder.explain.diagnosis import Comparison
from autograder.proof import edits
from autograder.runner.compiling import compile_module
from autograder.runner.in_process import attempt_here
from autograder.runner.statements import Program

WITNESSES = 4


class Survivor(Unusable):
    """A known mistake passes the cases that were drawn."""


class MistakeProof:
    """The kit gets each mistake's outputs on all the public calls.

    Running every mistake on every hidden case would take most of a release's time. So the hidden bank holds a
    mistake's code and a few of its wrong outputs, and the judge runs it in full for a student who shares those.
    """

    def __init__(self, exercise: Exercise, programs: Mapping[str, Program], checks: dict[str, list[StoredCheck]]):
        self.exercise, self.programs, self.checks = exercise, programs, checks
        self.stored: dict[str, list[StoredMistake]] = {HIDDEN: [], PUBLIC: []}
        self.remarks: list[str] = []
        self.count = 0
        self._sample, self._positions = _sample(checks[HIDDEN])
        self._in_full = functools.cache(lambda code: self._attempt(code, checks[HIDDEN]))
        self._compiled = functools.cache(self._compile)

    def run(self) -> None:
        source = "\n".join(self.programs[self.exercise.unit].lines)
        for mistake in declarations.MISTAKES:
            if mistake.exercise == self.exercise.name:
                if code := edits.edit_definition(source, self.exercise.function, mistake.edits):
                    self._prove(mistake, code)
                else:
                    self.remarks.append(f"{_which(mistake)} is left out: its edit no longer fits the reference.")

    def _prove(self, mistake: Mistake, code: str) -> None:
        if faults := [step.fault for step in self._compiled(code).statements if step.fault]:
            raise Unusable(f"{_which(mistake)} does not compile: {faults[0]}.")
        checks, positions, tried = self._sample, self._positions, self._attempt(code, self._sample)
        if mark_attempt(self.exercise, checks, tried, HIDDEN).status is Status.PASSED:
            checks, positions, tried = self.checks[HIDDEN], [], self._in_full(code)
            if mark_attempt(self.exercise, checks, tried, HIDDEN).status is Status.PASSED:
                raise Survivor(f"{_which(mistake)} loses no marks. Strengthen the checks.")
        self.count += 1
        public = self._attempt(code, self.checks[PUBLIC])
        if tried.stop or public.stop:
            return
        differing = Comparison(self.exercise, checks, tried).differences().items()
        witnesses = {positions[index] if positions else index: line for index, line in list(differing)[:WITNESSES]}
        shown = Comparison(self.exercise, self.checks[PUBLIC], public)
        self._look_for_twin(mistake, code, shown)
        self.stored[HIDDEN].append(StoredMistake(mistake.advice, witnesses, code))
        self.stored[PUBLIC].append(StoredMistake(mistake.advice, shown.differences(), ""))

    def _look_for_twin(self, mistake: Mistake, code: str, shown: Comparison) -> None:
        for hidden, public in zip(self.stored[HIDDEN], self.stored[PUBLIC], strict=True):
            if hidden.advice != mistake.advice and shown.wrong and list(public.replies) == shown.wrong:
                if not shown.match(public) or self._in_full(code).stop or self._in_full(hidden.code).stop:
                    continue
                ours, theirs = (
                    Comparison(self.exercise, self.checks[HIDDEN], self._in_full(each)) for each in (code, hidden.code)
                )
                both = [
                    StoredMistake(mistake.advice, ours.differences(), ""),
                    hidden._replace(replies=theirs.differences()),
                ]
                if ours.match(both[1]) and ours.known_mistake(both) is None:
                    self.remarks.append(f'{_which(mistake)} behaves like "{hidden.advice}", so neither is named.')

    def _compile(self, code: str) -> Program:
        """The reference's module with this definition after it."""
        base = self.programs[self.exercise.unit]
        extra = compile_module(base.filename, ("\n" * len(base.lines) + code).encode())
        return base._replace(lines=base.lines + code.split("\n"), statements=base.statements + extra.statements)

    def _attempt(self, code: str, checks: list[StoredCheck]) -> Attempt:
        return attempt_here({**self.programs, self.exercise.unit: self._compiled(code)}, self.exercise, checks)


def _which(mistake: Mistake) -> str:
    return f'The known mistake of {mistake.exercise}, "{mistake.advice}",'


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
