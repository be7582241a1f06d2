"""Which of an exercise's cases and calls an attempt gets right."""

import functools
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from autograder.checks.compare import alike
from autograder.checks.marking import fails_a_check
from autograder.data import effects, replies
from autograder.data.attempts import Attempt
from autograder.data.bank import Exercise, StoredCheck
from autograder.data.calls import read
from autograder.data.replies import Raised, Returned
from autograder.explain import slips, traits
from autograder.explain.benches import Case, cases_of
from autograder.explain.diagnosis import open_positions, same

MANY = 6  # different results that took work: too many to agree by chance
_VARIED = 100  # changes from one number to the next: likewise


class Outcomes:
    def __init__(self, exercise: Exercise, checks: list[StoredCheck], attempt: Attempt, kind: str) -> None:
        self.exercise, self.checks, self.attempt, self.kind = exercise, checks, attempt, kind
        self._verdicts: dict[tuple[Any, ...], bool] = {}
        self.cases = cases_of(checks)
        self.calls = [call for check in checks for call in check.calls]
        self.expected = [line for check in checks for line in check.expected]
        self.open = open_positions(exercise, checks)
        self._has_many_calls = len(set(self.calls)) >= MANY
        self.lines = attempt.lines  # fewer, after a stop
        # Beside wrong values a changed argument is a mistake of its own, which would hide the search's progress.
        self.forgives_changes = True
        self.failing = self.failing_in(attempt)
        if not self.wrong:
            self.forgives_changes, self._verdicts = False, {}
            self.failing = self.failing_in(attempt)
        elif not self._may_change_an_argument():
            self.forgives_changes = False  # a change would be an edit's own doing
        failing = {case.start for case in self.failing}
        self.passing = [case for case in self.cases if case.start < len(self.lines) and case.start not in failing]

    def _may_change_an_argument(self) -> bool:
        """A call that does not return hides whether it did."""
        all_return = not self.attempt.stop and all(replies.returns(self.lines[index]) for index in self.wrong)
        return not all_return or self.changing(self.attempt) is not None

    def passes(self, case: Case, answers: list[str]) -> bool:
        key, trial = (case.start, *answers), case.trial
        if key not in self._verdicts:
            answers = list(map(replies.without_change, answers)) if self.forgives_changes else answers
            if answers == trial.expected or any(map(replies.changed_an_argument, answers)):
                verdict = answers == trial.expected
            elif trial.agrees_only and not all(map(self._same, answers, trial.expected)):
                verdict = False
            else:
                check = case.check._replace(trials=[trial])
                answers = list(map(replies.bounded, answers, trial.expected))
                verdict = not fails_a_check(self.exercise, [check], Attempt([answers]), self.kind)
            self._verdicts[key] = verdict
        return self._verdicts[key]

    @property
    def can_tell_edits(self) -> bool:
        """Of hundreds of edits, one passes a few calls by chance, unless their results are long and varied."""
        due = (reply.value for reply in map(replies.decode_expected, self.expected) if isinstance(reply, Returned))
        return self._has_many_calls or sum(map(slips.variety, due)) >= _VARIED

    def is_mended(self, case: Case, answers: list[str]) -> bool:
        """With few calls to pass is not enough: the results must be the reference's."""
        return self.passes(case, answers) and (
            self._has_many_calls or all(map(self._same, answers, case.trial.expected))
        )

    @staticmethod
    def changing(attempt: Attempt) -> int | None:
        """The first call that changes an argument."""
        lines = attempt.lines
        return next((index for index, line in enumerate(lines) if replies.changed_an_argument(line)), None)

    def _same(self, line: str, expected: str) -> bool:
        return same(replies.bounded(line, expected), expected, self.exercise.tolerance)

    def failing_in(self, attempt: Attempt) -> list[Case]:
        """After a stop, the case that it was in counts, and none after it."""
        lines = attempt.lines
        done = (case for case in self.cases if case.start < len(lines))
        failing = [case for case in done if not self.passes(case, [lines[index] for index in case.positions])]
        if attempt.stop:
            position = min(len(lines) + max(attempt.stop.call or 0, 0), len(self.calls) - 1)
            failing += [case for case in self.cases if position in case.positions]
        return failing

    @functools.cached_property
    def wrong(self) -> list[int]:
        """The calls that differ from the reference's, in cases that fail."""
        positions = (index for case in self.failing for index in case.positions if index < len(self.lines))
        return [index for index in positions if not self._same(self.lines[index], self.expected[index])]

    @functools.cached_property
    def right(self) -> list[int]:
        return [index for case in self.passing for index in case.positions]

    @property
    def meets_only_stubs(self) -> bool:
        """Every wrong call ends in a function that is not written yet."""
        wrong = map(replies.decode, {self.lines[index] for index in self.wrong})
        return bool(self.wrong) and all(isinstance(reply, Raised) and reply.by_a_stub for reply in wrong)

    @functools.cached_property
    def does_nothing(self) -> bool:
        """It returns wrong results, and never one that takes work."""
        returned = [index for index, line in enumerate(self.lines) if not replies.is_exception(line)]
        return not set(returned).isdisjoint(self.wrong) and not any(map(self.took_work, returned))

    def results_among(self, positions: Iterable[int]) -> int:
        """How many different results that took work these calls have. Few could be chance, or a guess."""
        return len({self.lines[index] for index in positions if index not in self.open and self.took_work(index)})

    def is_telling(self, explained: Collection[int], results: "Outcomes | None" = None) -> bool:
        """Whether a cause that accounts for these calls is a real one. Whole numbers and words may agree by chance."""
        results = results or self
        inexact = results.inexact(index for index in self.wrong if index in explained)
        return results.results_among(inexact) >= max(MANY, len(self.wrong) / 4)

    def inexact(self, positions: Iterable[int]) -> list[int]:
        """Those of these calls whose results hold fractions."""
        decoded = ((index, replies.decode(self.lines[index])) for index in positions)
        return [index for index, reply in decoded if isinstance(reply, Returned) and slips.has_fractions(reply.value)]

    def case_of(self, index: int) -> Case:
        return next(case for case in self.cases if index in case.positions)

    def split(self, chosen: list[int], among: Collection[int]) -> traits.Split | None:
        """A plain condition that sets the chosen calls apart."""
        calls = {index: self.calls[index] for index in sorted({*chosen, *among})}
        return traits.split(calls, chosen, self.exercise.parameters, self.exercise.function)

    def took_work(self, index: int) -> bool:
        """The reply is no argument, no array of one number throughout, and not the attempt's commonest."""
        reply = replies.decode(self.lines[index])
        if not isinstance(reply, Returned) or self.lines[index] == self._commonest:
            return False
        arguments = [value for step in read(self.calls[index]).steps for value in step.arguments.values()]
        arguments += [part for each in arguments if isinstance(each, tuple) for part in each]

        def is_idle(value: Any) -> bool:
            if value is None or any(alike(value, each, self.exercise.tolerance) for each in arguments):
                return True
            if effects.has_effects(value):
                return all(is_idle(value[key]) for key in effects.compared(value))
            if isinstance(value, np.ndarray) and value.ndim:
                return value.size == 0 or (
                    (value == value.flat[0]).all() and (value.size > 1 or value.flat[0] in (0, 1))
                )
            is_sequence = isinstance(value, (list, tuple))
            return is_sequence and all(is_idle(part) or _is_plain(part) for part in value)

        return not is_idle(reply.value)

    @functools.cached_property
    def _commonest(self) -> str:
        return Counter(line for line in self.lines if not replies.is_exception(line)).most_common(1)[0][0]


def _is_plain(value: Any) -> bool:
    return isinstance(value, (int, float)) and value == 0
