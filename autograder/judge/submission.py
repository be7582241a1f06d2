"""Marks one submission after another against a release. It holds the answers, and never runs a student's code."""

import hashlib
from contextlib import closing
from pathlib import Path

import msgspec
import numpy as np

from autograder.checks.marking import mark_attempt
from autograder.data import replies
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import PUBLIC, Bank, Exercise, StoredCheck, in_grading_order
from autograder.data.course import Course
from autograder.data.holds import Ground, Hold
from autograder.data.ids import ExerciseId
from autograder.data.replies import Returned
from autograder.data.results import ExerciseResult
from autograder.data.status import Status
from autograder.errors import Unusable
from autograder.explain import wording
from autograder.judge.attempts import Attempter, Marked
from autograder.judge.doubts import Doubt, Doubts
from autograder.judge.evidence import Witnessing
from autograder.judge.explaining import Explaining
from autograder.judge.messages import Job, Judgement, Ruling
from autograder.judge.parts import key_of, split
from autograder.judge.reference import ConfinedReference
from autograder.runner.libraries import missing
from autograder.sandbox.sandboxes import Sandboxes

_FROM_THE_KIT = "Install what the kit's requirements.txt lists."


class Judge:
    def __init__(self, private: Path, kind: str, sandboxes: Sandboxes) -> None:
        self.kind = kind
        self.bank, self.public = Bank(private / f"{kind}.zip"), Bank(private / f"{PUBLIC}.zip")
        if library := missing(sorted({library for exercise in self.bank.exercises for library in exercise.libraries})):
            how = "In rnnlab's clone, run: pip install '.[torch]'" if library == "torch" else _FROM_THE_KIT
            raise Unusable(f"This release needs {library}. {how}")
        course = Course(private / "course")
        course.activate()
        self.reference = ConfinedReference(course, self.bank, sandboxes)
        self.witnessing = Witnessing(course, self.bank, self.public, kind, sandboxes.limits)
        self._passing: set[bytes] = set()  # digests of an exercise's replies

    def mark(self, exercise: Exercise, tried: Attempt) -> ExerciseResult:
        """Students who round alike give the same replies, and once those have passed they need no replay."""
        checks = self.bank.checks(exercise.name)
        digest = hashlib.sha256("\n".join([exercise.name, *tried.lines]).encode()).digest()
        if digest in self._passing:
            tried = Attempt([check.expected for check in checks])
        result = mark_attempt(exercise, checks, tried, self.kind)
        if result.status is Status.PASSED:
            self._passing.add(digest)
        return result

    def mark_submission(self, job: Job) -> Judgement:
        marker = _SubmissionMarker(self, job)
        parts = {marker.key_of(part): part for part in split(in_grading_order(self.bank.exercises), marker.attempter)}
        known = {key: job.earlier[key] for key in parts if key in job.earlier}
        with closing(marker.attempter):
            rulings = marker.rulings([part for key, part in parts.items() if key not in known])
        if known and marker.met_a_limit:  # the parts share their time, so now each may bear on the others
            return self.mark_submission(msgspec.structs.replace(job, earlier={}))
        rulings |= {each.result.name: each for part in known.values() for each in part}
        judgement = self._judgement(rulings)
        if job.units and not marker.met_a_limit:
            judgement.parts = {key: [rulings[each.name] for each in part] for key, part in parts.items()}
        return judgement

    def _judgement(self, rulings: dict[ExerciseId, Ruling]) -> Judgement:
        in_order = [rulings[each.name] for each in in_grading_order(self.bank.exercises)]
        held: dict[Doubt, list[ExerciseId]] = {}
        for each in in_order:
            if each.doubt:
                held.setdefault(each.doubt, []).append(each.result.name)
        holds = [Hold(ground, f"{', '.join(names)} {cause}", tuple(names)) for (ground, cause), names in held.items()]
        notes = dict.fromkeys(note for each in in_order for note in each.notes)
        return Judgement([rulings[each.name].result for each in self.bank.exercises], list(notes)[:50], holds)


class _SubmissionMarker:
    def __init__(self, judge: Judge, job: Job) -> None:
        self.judge, self.job, self.attempter = judge, job, Attempter(job, judge.reference)
        self.doubts = Doubts(job, self.attempter, judge.public)
        # The exercises for which the reference may stand in, each with the kind of value that it is to give.
        self.helpers: dict[ExerciseId, str] = {}
        self.right_helpers: set[ExerciseId] = set()  # their values are right, but in no array of numbers
        self.one_hit_a_limit = False

    @property
    def met_a_limit(self) -> bool:
        return self.one_hit_a_limit or self.attempter.was_held_up

    def key_of(self, part: list[Exercise]) -> str:
        sandboxes = self.judge.reference.sandboxes
        return key_of(part, self.job, self.attempter, self.doubts, (self.judge.kind, sandboxes.limits, sandboxes.trust))

    def rulings(self, parts: list[list[Exercise]]) -> dict[ExerciseId, Ruling]:
        judge = self.judge
        exercises = [each for each in in_grading_order(judge.bank.exercises) if any(each in part for part in parts)]
        shared = {} if self.job.apart else self.attempter.attempt_plain(exercises)
        marks = {each.name: self._mark(each, shared.get(each.name)) for each in exercises}
        notes = {name: list(marked.attempt.notes) for name, marked in marks.items()}
        for part in parts:
            own = {each.name: marks[each.name] for each in part}
            Explaining(self.attempter, judge.reference, judge.kind, own, self.helpers).explain_all()
            marks |= own
        failed = (each for each in exercises if marks[each.name].result.status is not Status.PASSED)
        doubts = {each.name: self.doubts.about(each, marks[each.name]) for each in failed}
        judge.witnessing.add_evidence(marks, self.attempter, self.helpers)
        return {name: Ruling(marked.result, notes[name], doubts.get(name)) for name, marked in marks.items()}

    def _mark(self, exercise: Exercise, shared: Attempt | None) -> Marked:
        checks = self.judge.bank.checks(exercise.name)
        marked = (shared and self._if_settled(exercise, shared)) or self._better_attempt(exercise, checks)
        result, tried = marked.result, marked.attempt
        if result.status.went_wrong:
            self.helpers[exercise.name] = _kind_returned(tried.replies)
            self.one_hit_a_limit |= result.status is Status.LIMIT
        elif result.status is Status.PASSED and _is_list_for_array(tried.replies[0][-1], checks[0].expected[-1]):
            self.helpers[exercise.name] = ""
            self.right_helpers.add(exercise.name)
        return marked

    def _if_settled(self, exercise: Exercise, shared: Attempt) -> Marked | None:
        """From a shared process only a pass or a stub counts, and only where follow-through would add nothing."""
        result, modules = self.judge.mark(exercise, shared), self.attempter.modules_of(exercise.unit)
        may_be_helped = any(helper.unit in modules for helper in self.helpers)
        if result.status is Status.PASSED:
            is_settled = not (may_be_helped and self.one_hit_a_limit)
        else:
            is_settled = result.status is Status.NOT_STARTED and not may_be_helped
        return Marked(result, shared, True, [], False, []) if is_settled else None

    def _better_attempt(self, exercise: Exercise, checks: list[StoredCheck]) -> Marked:
        """Follow-through: an exercise that calls a wrong helper is also tried with the reference in its place."""
        help_first = self.one_hit_a_limit  # or a helper's endless loop would be waited out again
        first = self.attempter.mark(exercise, checks, self.judge.kind, self.helpers, help_first)
        if not first.attempt.used_helpers or (first.result.status is Status.PASSED and not help_first):
            return first
        if first.result.status is Status.PASSED:
            return self._followed_through(first)
        second = self.attempter.mark(exercise, checks, self.judge.kind, self.helpers, not help_first)
        own, helped = (second, first) if help_first else (first, second)
        if (helped.attempt.replies, helped.result.checks) == (own.attempt.replies, own.result.checks):
            own.own_doing = helped.own_doing
            return own
        only_right_ones = self.right_helpers.issuperset(helped.attempt.used_helpers)
        is_better = helped.result.score > own.result.score or (
            helped.result.score == own.result.score and not only_right_ones
        )
        chosen = self._followed_through(helped) if is_better else own
        if not own.stops and any(stop.status is Status.LIMIT for stop in helped.stops):
            chosen.stops.append(
                Stop(Status.LIMIT, "with a correct helper in place, it hit a limit", doubt=Ground.TOO_SLOW)
            )
        return chosen

    def _followed_through(self, helped: Marked) -> Marked:
        for helper in helped.attempt.used_helpers:
            if helper in self.right_helpers:
                helped.attempt.notes.append(wording.not_an_array(helper))
            else:
                helped.result.follow_through.append(helper)
        return helped


def _kind_returned(answers: list[list[str]]) -> str:
    returned = (replies.decode(lines[-1]) for lines in answers)
    return next((type(reply.value).__name__ for reply in returned if isinstance(reply, Returned)), "")


def _is_list_for_array(line: str, expected: str) -> bool:
    """An array of objects arrives as a list too. Both pass, but arithmetic on them can fail in a caller."""
    if line == expected:
        return False
    reply, model = replies.decode(line), replies.decode_expected(expected)
    if not isinstance(reply, Returned) or not isinstance(model, Returned):
        return False
    return isinstance(reply.value, list) and isinstance(model.value, np.ndarray)
