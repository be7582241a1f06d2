"""Runs a submission once more, for the evidence of its failures. This is not the student's time, and moves no mark."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.data.bank import PUBLIC, Bank, Exercise
from autograder.data.course import GIVEN, Course
from autograder.data.ids import ExerciseId
from autograder.data.limits import Limits
from autograder.data.status import Status
from autograder.errors import DiskFull
from autograder.explain.evidence import Evidence, Help, Run
from autograder.explain.showing import Sources
from autograder.explain.snippets import Setting
from autograder.judge.attempts import Attempter, Marked


class Witnessing:
    def __init__(self, course: Course, bank: Bank, public: Bank, kind: str, limits: Limits) -> None:
        self._course, self._bank, self._limits = course, bank, limits
        self._public = None if kind == PUBLIC else public
        self._exercises = {exercise.name: exercise for exercise in bank.exercises}

    def add_evidence(
        self, marks: Mapping[ExerciseId, Marked], attempter: Attempter, helpers: Mapping[ExerciseId, str]
    ) -> None:
        """`marks` are final. `helpers` are the exercises for which the reference could stand in."""
        stopped = False  # a run that does not end costs a time limit, so there is only one

        def runner(exercise: Exercise, answered: Sequence[ExerciseId] = ()) -> Run:
            def run(calls: list[str]) -> list[str] | None:
                nonlocal stopped
                stand_ins = {helper: helpers[helper] for helper in answered}
                lines = None if stopped else attempter.answer(exercise, calls, stand_ins)
                stopped = lines is None
                return lines

            return run

        wrong = [marked for marked in marks.values() if marked.result.status.went_wrong]
        for marked in sorted(wrong, key=lambda marked: marked.helped):  # a helper's snippet may be needed
            shown = marked.as_written or marked
            name, answered = marked.result.name, shown.attempt.used_helpers * shown.helped
            exercise, public = self._exercises[name], self._public.checks(name) if self._public else []
            setting = Setting(self._sources(name.unit), self._limits, slow_to_load=attempter.skips_a_line)
            evidence = Evidence(exercise, self._bank.checks(name), public, setting, runner(exercise))
            if answered:
                culprits = [marks[each].result for each in answered]
                failures = (check.failure for result in culprits for check in result.checks if check.failure)
                evidence.help = Help(
                    [each.function for each in answered],
                    runner(exercise, answered),
                    next(filter(None, (failure.reproduce for failure in failures)), ""),
                    may_hang=any(result.status is Status.LIMIT for result in culprits),
                )
            try:
                evidence.add_to(marked.result)
            except DiskFull:
                raise  # the job is tried again
            except Exception:  # a check can do anything; its failures then show no call, and the mark stands
                continue

    def _sources(self, unit: str) -> Sources:
        return Sources(*map(_text, (self._course.stub(unit), self._course.adapters(unit), self._course.stub(GIVEN))))


@functools.cache
def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""
