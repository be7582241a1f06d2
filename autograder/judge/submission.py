"""Grades one submission after another against a release. It holds the answers, and never runs a student's code."""

from collections.abc import Mapping
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from autograder.checks.marking import mark_attempt
from autograder.data import replies
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import Bank, Exercise, StoredCheck, in_grading_order
from autograder.data.course import Course
from autograder.data.ids import ExerciseId
from autograder.data.replies import Returned
from autograder.data.results import ExerciseResult, total
from autograder.data.status import Status
from autograder.errors import Unusable
from autograder.explain.diagnosis import Comparison
from autograder.judge.reference import ConfinedReference
from autograder.runner.attempting import Skips, attempt
from autograder.runner.finding import reachable
from autograder.sandbox.sandboxes import Sandboxes
from autograder.sandbox.session import Confined, compile_confined

# After a limit or a crash the remaining checks still run, so that a hang on one edge case costs one check.
RESTARTS, SECONDS_AFTER_A_STOP = 2, 0.4


class Judge:
    def __init__(self, private: Path, kind: str, sandboxes: Sandboxes) -> None:
        self.kind, self.sandboxes = kind, sandboxes
        self.bank = Bank(private / f"{kind}.zip")
        for library in {library for exercise in self.bank.exercises for library in exercise.libraries}:
            if not find_spec(library):
                raise Unusable(f"This release needs {library}. Install rnnlab with its extra `{library}`.")
        course = Course(private / "course")
        course.activate()
        self.reference = ConfinedReference(course, self.bank, sandboxes)

    def mark_submission(
        self, files: Mapping[str, bytes], undecided: Mapping[str, str]
    ) -> tuple[list[ExerciseResult], list[str]]:
        """Each exercise's result, and notes on the submission. `files` are its modules by name."""
        submission = _SubmissionMarker(self, files)
        submission.skips.lost.update({unit: Stop(Status.ERROR, cause) for unit, cause in undecided.items()})
        results = {each.name: submission.mark_exercise(each) for each in in_grading_order(self.bank.exercises)}
        return [results[each.name] for each in self.bank.exercises], list(submission.notes)[:50]


class _Marked(NamedTuple):
    result: ExerciseResult
    attempt: Attempt
    own_doing: bool  # no wrong helper had a part in its replies


class _SubmissionMarker:
    def __init__(self, judge: Judge, files: Mapping[str, bytes]) -> None:
        self.judge, self.files = judge, files
        self.programs = compile_confined(judge.sandboxes.zygote(["numpy"]), files)
        self.skips = Skips()
        self.notes: dict[str, None] = {}
        self.wrong: dict[
            ExerciseId, str
        ] = {}  # exercises that were attempted and failed, with the kind of value they return
        self.one_hit_a_limit = False

    def mark_exercise(self, exercise: Exercise) -> ExerciseResult:
        checks = self.judge.bank.checks(exercise.name)
        result, tried, own_doing = self._better_attempt(exercise, checks)
        if result.status.went_wrong:
            self.wrong[exercise.name] = _kind_returned(tried)
            self.one_hit_a_limit |= result.status is Status.LIMIT
            if not tried.stop:
                comparison = Comparison(exercise, checks, tried)
                result.diagnosis = comparison.diagnose(self.judge.reference.suspects(comparison)) if own_doing else None
                result.behaviour = None if result.diagnosis else comparison.behaviour()
        return result

    def _better_attempt(self, exercise: Exercise, checks: list[StoredCheck]) -> _Marked:
        """Follow-through: an exercise that calls a wrong helper is also tried with the reference in its place."""
        help_first = self.one_hit_a_limit  # or a helper's endless loop would be waited out again
        first = self._attempt(exercise, checks, help_first)
        if first.result.status is Status.PASSED or not first.attempt.used_helpers:
            return first
        second = self._attempt(exercise, checks, not help_first)
        own, helped = (second, first) if help_first else (first, second)
        if (helped.attempt.replies, helped.result.checks) == (own.attempt.replies, own.result.checks):
            return own._replace(own_doing=helped.own_doing)
        return helped if helped.result.score >= own.result.score else own

    def _attempt(self, exercise: Exercise, checks: list[StoredCheck], helped: bool, restarts: int = 0) -> _Marked:
        judge = self.judge
        programs = {name: self.programs[name] for name in reachable([exercise.unit], self.files)}
        if not programs:
            self.skips.lost.setdefault(exercise.unit, Stop(Status.NOT_STARTED, f"there is no file {exercise.unit}.py"))
        with closing(judge.reference.stand_in()) as stand_in:

            def start() -> Confined:
                zygote, given = judge.sandboxes.zygote(exercise.libraries), judge.reference.given(exercise.unit)
                reference, seconds = stand_in if helped else None, SECONDS_AFTER_A_STOP if restarts else None
                return Confined(zygote, programs | given, exercise, self.skips.places, self.wrong, reference, seconds)

            tried = attempt(exercise.unit, [check.calls for check in checks], start, self.skips)
        for answers, check in zip(tried.replies, checks, strict=False):
            answers[:] = map(replies.bounded, answers, check.expected)
        self.notes.update(dict.fromkeys(tried.notes))
        result = mark_attempt(exercise, checks, tried, judge.kind)
        rest = checks[len(tried.replies) + 1 :]
        if tried.stop and tried.stop.call is not None and rest and restarts < RESTARTS:
            later = self._attempt(exercise, rest, helped, restarts + 1)
            result.checks[-len(rest) :] = later.result.checks
            result.score = total([result.score, later.result.score])
            tried.used_helpers = list(dict.fromkeys(tried.used_helpers + later.attempt.used_helpers))
        result.follow_through = tried.used_helpers if helped else []
        return _Marked(result, tried, stand_in.answered >= set(tried.used_helpers))


def _kind_returned(tried: Attempt) -> str:
    returned = (replies.decode(answers[-1]) for answers in tried.replies)
    return next((type(reply.value).__name__ for reply in returned if isinstance(reply, Returned)), "")
