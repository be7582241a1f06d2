"""What the class report says of the class: the spread of marks, pass rates, and who needs a look."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from autograder.judge import ExerciseResult, Ground, Result, Status, total
from rnnlab.grading.marks import has_mark, is_marked, needs_a_look

BINS = 10
_NO_CRASH = (Ground.UNREADABLE, Ground.SURROUNDINGS, Ground.TOO_SLOW)


class Spread(NamedTuple):
    students: int
    mean: float
    median: float
    lowest: float
    highest: float
    bins: list[int]  # students in each tenth of the maximum


class QuestionMarks(NamedTuple):
    blank: int
    waiting: int
    marked: int
    mean: float | None


class UnitScore(NamedTuple):
    name: str
    score: float
    max_score: float
    exercises: list[ExerciseResult]


def marked_exercises(result: Result) -> list[ExerciseResult]:
    """An exercise for which no code could be run is a placeholder, not a zero, unless an instructor marked it."""
    return [each for each in result.exercises if is_marked(each, result) and (each.override or not each.skipped)]


def units_of(exercises: Iterable[ExerciseResult]) -> list[UnitScore]:
    members: dict[str, list[ExerciseResult]] = {}
    for exercise in exercises:
        members.setdefault(exercise.name.unit, []).append(exercise)
    return [
        UnitScore(name, total([each.score for each in own]), total([each.max_score for each in own]), own)
        for name, own in members.items()
    ]


def outcome(exercise: ExerciseResult) -> str:
    """full, part, zero or unstarted. It goes by the mark, so that overrides count."""
    if exercise.score > 0:
        return "full" if exercise.score >= exercise.max_score else "part"
    return "unstarted" if exercise.status is Status.NOT_STARTED else "zero"


def spread(results: list[Result]) -> Spread | None:
    marked = [result for result in results if has_mark(result)]
    if not marked:
        return None
    bins = [0] * BINS
    for result in marked:
        tenth = int(round(BINS * result.score / result.max_score, 6)) if result.max_score else 0
        bins[min(max(tenth, 0), BINS - 1)] += 1
    scores = [result.score for result in marked]
    return Spread(len(scores), statistics.fmean(scores), statistics.median(scores), min(scores), max(scores), bins)


def outcomes(results: list[Result], exercises: Iterable[str]) -> dict[str, Counter[str]]:
    """For each of these exercises, how many students had each outcome. The one that fewest passed comes first."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in exercises}
    for result in filter(has_mark, results):
        for exercise in marked_exercises(result):
            if exercise.name in counts:  # a result from an earlier release may hold others
                counts[exercise.name][outcome(exercise)] += 1
    return dict(sorted(counts.items(), key=lambda item: _pass_rate(item[1])))


def _pass_rate(counts: Counter[str]) -> float:
    return counts["full"] / counts.total() if counts else math.inf


def overridden(result: Result) -> bool:
    """For this student, and not for the whole class."""
    return any(each and not each.for_all for each in (result.override, *(each.override for each in result.exercises)))


def untouched(result: Result) -> bool:
    """Whether nothing is started, as when the kit is handed in in place of the work, and nobody has looked yet."""
    idle = all(each.status is Status.NOT_STARTED and not each.skipped for each in result.exercises)
    return result.graded and idle and not (overridden(result) or result.answers)


def stopped(result: Result) -> dict[Status, list[ExerciseResult]]:
    """By status, those that hit a limit or never gave all their outputs, unless a hold or an override says more."""
    by_status: dict[Status, list[ExerciseResult]] = {}
    explained = {name for hold in result.holds if hold.ground in _NO_CRASH for name in hold.exercises}
    for exercise in (each for each in marked_exercises(result) if each.name not in explained):
        no_outputs = exercise.status.went_wrong and not (exercise.diagnosis or exercise.behaviour)
        if (exercise.status is Status.LIMIT or no_outputs) and not (exercise.override or result.override):
            by_status.setdefault(exercise.status, []).append(exercise)
    return by_status


def needing_a_look(results: list[Result]) -> list[Result]:
    """Those with no mark come first, then those with a doubtful one, then untouched kits, then limits and crashes."""

    def causes(result: Result) -> tuple[bool, ...]:
        held = bool(needs_a_look(result))
        return held and not has_mark(result), held, untouched(result), bool(stopped(result))

    return sorted((result for result in results if any(causes(result))), key=causes, reverse=True)


def handed_in(result: Result) -> bool:
    return not any(hold.ground is Ground.NOT_HANDED_IN for hold in result.holds)


def question_marks(results: list[Result], question: str) -> QuestionMarks:
    """Work that partners share is counted once, as it is marked once."""
    works = {result.work_of or result.student: result for result in results if result.graded}
    works |= {result.student: result for result in results if result.graded and not result.work_of}
    own = [(result, each) for result in works.values() for each in result.questions if each.name == question]
    waiting = sum(each.waits for _, each in own)
    scores = [each.score for result, each in own if not each.waits and (each.override or result.answers.get(each.name))]
    return QuestionMarks(
        len(own) - waiting - len(scores), waiting, len(scores), statistics.fmean(scores) if scores else None
    )
