"""Explains a submission's wrong exercises, and settles what a confirmed slip costs."""

import functools
import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from autograder.checks.marking import fails_a_check
from autograder.data import replies
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import Exercise
from autograder.data.edits import Definition, Edit, Facts, Splice, line_key, reach
from autograder.data.failures import Failure, FailureKind
from autograder.data.holds import Ground
from autograder.data.ids import ExerciseId
from autograder.data.results import total
from autograder.data.status import Status
from autograder.explain import listing
from autograder.explain.diagnosis import Comparison
from autograder.explain.explanation import Effort, Explainer, Explanation
from autograder.explain.outcomes import Outcomes
from autograder.judge.attempts import Attempter, Marked
from autograder.judge.reference import ConfinedReference
from autograder.runner.attempting import Session

_USED_BY_RIGHT_CODE, _USED_BY_WRONG_CODE_ALONE = 1.5, -2.5  # what an edit of a shared definition costs extra


@dataclass
class _SandboxedCode:
    attempter: Attempter
    exercise: Exercise
    definitions: dict[Definition, float]
    in_place: list[Splice]
    helpers: Mapping[ExerciseId, str]
    suits_others: Callable[[Sequence[Splice]], bool]
    handed_out: set[str]  # the keys of lines that are not the student's, and so are never edited

    def bench(self) -> Session:
        return self.attempter.bench(self.exercise, self.helpers, self.in_place)

    def edits(self, tried: Sequence[Splice], facts: Facts, count: int) -> list[Edit]:
        doubts = {key: doubt for key, doubt in facts.doubts.items() if key not in self.handed_out}
        return self.attempter.edits(self.exercise, self.in_place, tried, facts._replace(doubts=doubts), count)

    def attempt(self, splices: Sequence[Splice]) -> Attempt:
        return self.attempter.confirm(self.exercise, self.helpers, [*self.in_place, *splices])


class Explaining:
    """`marks` are changed in place. `helpers` are the exercises for which the reference may stand in."""

    def __init__(
        self,
        attempter: Attempter,
        reference: ConfinedReference,
        kind: str,
        marks: dict[ExerciseId, Marked],
        helpers: Mapping[ExerciseId, str],
    ) -> None:
        self._attempter, self._reference, self._kind = attempter, reference, kind
        self._marks, self._helpers = marks, helpers
        self._wrong = [name for name, marked in marks.items() if marked.result.status.went_wrong]
        exercises = [reference.exercises[name] for name in self._wrong]
        outline = attempter.outline(exercises) if exercises else []
        functions = {name.function for name in reference.exercises}
        self._reach = {name: reach(outline, name) for name in marks}
        self._own = {name: reach(outline, name, functions) for name in marks}  # short of other exercises
        self._mended: dict[ExerciseId, tuple[Edit, ...]] = {}

    def explain_all(self) -> None:
        for name in self._wrong:
            self._settle(name)
        for name in self._wrong:  # a later exercise may have shown the slip that this one shares
            if name not in self._mended and self._marks[name].result.status.went_wrong and self._mend_shared(name):
                self._settle(name)

    def _settle(self, name: ExerciseId) -> None:
        self._mend_shared(name)
        exercise, marked = self._reference.exercises[name], self._marks[name]
        result, tried = marked.result, marked.attempt
        if not result.status.went_wrong:
            return
        checks = self._reference.bank.checks(name)
        comparison = None if tried.stop else Comparison(exercise, checks, tried)
        found = Explanation()
        if marked.own_doing:
            found = self._explain(exercise, marked, comparison)
        listing.fill_in(result, found, self._own[name])
        result.repairs = listing.repairs(found.edits)
        result.behaviour = comparison.behaviour() if comparison and not found.is_foreseen else None
        if found.edits:
            self._mended[name] = found.edits
        kept = round(found.share * exercise.points, 2)
        if kept > result.score:
            result.score, result.near_miss = kept, total([kept, -result.score])
        if found.ran_out_of_time and not found.edits and result.score < exercise.near_miss * exercise.points:
            marked.stops.append(Stop(Status.LIMIT, "it is too slow to be searched for a slip", doubt=Ground.TOO_SLOW))

    def _explain(self, exercise: Exercise, marked: Marked, comparison: Comparison | None) -> Explanation:
        name, reference = exercise.name, self._reference
        outcomes = Outcomes(exercise, reference.bank.checks(name), marked.attempt, self._kind)
        definitions = {each: self._extra_cost(each, name) for each in self._own[name]}
        # Once it is mended it may get further, to code that it has not yet met.
        mended = self._edits_for(name) if exercise.near_miss else {}
        in_place, helpers = _joined([marked.splices, *mended.values()]), self._helpers_of(name, mended)
        suits_others = functools.partial(self._suits_others, name, in_place)
        handed_out = {line_key(each.module, line) for each in definitions for line in reference.handed_out(each)}
        code = _SandboxedCode(self._attempter, exercise, definitions, in_place, helpers, suits_others, handed_out)
        explainer = Explainer(outcomes, code, reference.consultant(exercise), self._effort_for(name))
        return explainer.explain(comparison, reference.suspects(comparison) if comparison else [])

    def _effort_for(self, name: ExerciseId) -> Effort:
        """No mistake is settled while its edit could mend another exercise."""
        effort, own = Effort(), {each.place for each in self._own[name]}
        if any(each.place in own for other in self._wrong if other != name for each in self._reach[other]):
            return effort._replace(on_a_settled_mistake=effort.on_a_placed_mistake)
        return effort

    def _suits_others(self, name: ExerciseId, in_place: list[Splice], splices: Sequence[Splice]) -> bool:
        edited = {each.place for each in splices}
        for other in self._wrong:
            is_open = other != name and other not in self._mended and self._marks[other].result.status.went_wrong
            if is_open and edited.intersection(each.place for each in self._own[other]):
                exercise, checks = self._reference.exercises[other], self._reference.bank.checks(other)
                helpers = self._helpers_of(other, [name])
                tried = self._attempter.confirm(exercise, helpers, [*in_place, *splices])
                if tried.stop or fails_a_check(exercise, checks, tried, self._kind):
                    return False
        return True

    def _extra_cost(self, definition: Definition, name: ExerciseId) -> float:
        others = [
            self._marks[other].result for other, used in self._own.items() if other != name and definition in used
        ]
        if any(each.status is Status.PASSED and not each.follow_through and not each.charged_in for each in others):
            return _USED_BY_RIGHT_CODE
        return _USED_BY_WRONG_CODE_ALONE * any(each.name in self._wrong for each in others)

    def _mend_shared(self, name: ExerciseId) -> bool:
        """Mark it again with the edits that mend other exercises, if it uses what they edit and they help it."""
        exercise, marked = self._reference.exercises[name], self._marks[name]
        answered = marked.attempt.used_helpers if marked.helped and marked.own_doing else []
        own = {each.place for each in self._own[name]}
        mended = self._edits_for(name)
        new = [
            other
            for other, splices in mended.items()
            if other not in marked.tried_with and (other not in answered or any(each.place in own for each in splices))
        ]
        if not new or not exercise.near_miss:
            return False
        marked.tried_with += new
        splices = _joined([marked.splices, *(mended[other] for other in new)])
        helpers = self._helpers_of(name, marked.tried_with)
        checks = self._reference.bank.checks(name)
        again = self._attempter.mark(exercise, checks, self._kind, helpers, True, splices=splices)
        earned = total([marked.result.score, -marked.result.near_miss])
        is_no_worse = again.result.score > earned or (again.result.score == earned and not marked.result.near_miss)
        if not is_no_worse or again.attempt.replies == marked.attempt.replies:
            return False
        again.tried_with, again.result.charged_in = marked.tried_with, [*marked.result.charged_in, *new]
        again.result.follow_through = list(again.attempt.used_helpers)
        self._marks[name] = _keeping_the_edit_secret(again, marked)
        return True

    def _edits_for(self, name: ExerciseId) -> dict[ExerciseId, list[Splice]]:
        """Those of other exercises, in code that this one uses."""
        reached = {each.place for each in self._reach[name]}
        found = {
            other: [edit.splice for edit in edits if edit.splice.place in reached]
            for other, edits in self._mended.items()
        }
        return {other: splices for other, splices in found.items() if splices and other != name}

    def _helpers_of(self, name: ExerciseId, mended: Collection[ExerciseId]) -> dict[ExerciseId, str]:
        earlier = itertools.takewhile(name.__ne__, self._marks)
        return {each: self._helpers[each] for each in earlier if each in self._helpers and each not in mended}


def _joined(groups: list[list[Splice]]) -> list[Splice]:
    """Where two groups edit one definition, the first counts."""
    joined: list[Splice] = []
    for group in groups:
        taken = {each.place for each in joined}
        joined += [each for each in group if each.place not in taken]
    return joined


def _keeping_the_edit_secret(mended: Marked, as_written: Marked) -> Marked:
    """Edited code can read its own edit, so none of its words are kept. A failure is shown as the student has it."""
    for check, own in zip(mended.result.checks, as_written.result.checks, strict=True):
        check.failure = check.failure and (own.failure or Failure(FailureKind.OTHER, detail="this does not hold"))
    for answers in mended.attempt.replies:
        answers[:] = map(replies.wordless, answers)
    mended.as_written = as_written.as_written or as_written
    mended.attempt.refusal, mended.stops = as_written.attempt.refusal, as_written.stops
    return mended
