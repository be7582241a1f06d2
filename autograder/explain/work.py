"""Tells an attempt from a guess. A guess may be right by chance, or one edit from right, and keeps nothing for it."""

from collections.abc import Iterable, Sequence

from autograder.data.edits import Definition, Edit, EditKind
from autograder.explain.outcomes import MANY, Outcomes

_PART_OF_THE_REFERENCE, _ALWAYS_ENOUGH = 0.4, 4  # in operations
_LOSING_THE_RESULT = (EditKind.NOT_RETURNED, EditKind.NOT_KEPT)


class WorkDone:
    def __init__(self, outcomes: Outcomes, own: Iterable[Definition], reference: Iterable[Definition]) -> None:
        self._outcomes, self._operations = outcomes, sum(each.operations for each in own)
        needed = _PART_OF_THE_REFERENCE * sum(each.operations for each in reference)
        self.is_an_attempt = self._operations >= max(1, min(needed, _ALWAYS_ENOUGH))

    def outweighs(self, edits: Sequence[Edit]) -> bool:
        """The edits mend the student's work, and do not do it."""
        adds = any(edit.kind.adds_work for edit in edits)
        return self._operations >= len(edits) and (self.is_an_attempt or not adds)

    def deserves_a_share(self, edits: Sequence[Edit]) -> bool:
        if not self._outcomes.does_nothing:
            return self.outweighs(edits) if edits else self.is_an_attempt
        if len(edits) != 1 or edits[0].kind.adds_work:
            return False
        return self._operations >= (1 if edits[0].kind in _LOSING_THE_RESULT else 2)  # one slip hides all the work

    def share_for_right_calls(self) -> float:
        """What it keeps for the calls that it gets right: all of a near miss's share if it misses one case alone."""
        outcomes = self._outcomes
        right = outcomes.results_among(outcomes.right)
        if right < MANY // 2 or not outcomes.wrong or outcomes.attempt.stop:
            return 0.0
        split, part = outcomes.split(outcomes.wrong, outcomes.right), right / len(set(outcomes.expected))
        is_exact = bool(split and split.is_exact)
        # A bank keeps few cases of one kind, such as one shape. Fractions are not right by chance.
        if right < MANY and not (is_exact and outcomes.results_among(outcomes.inexact(outcomes.right)) >= MANY // 2):
            return 0.0
        return outcomes.exercise.near_miss * (1 if is_exact else min(2 * part, 1) * (part >= 0.2))
