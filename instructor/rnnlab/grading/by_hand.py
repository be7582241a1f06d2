"""Puts the instructor's marks into a result: rows for the student and for everyone, then a penalty and a bonus."""

from collections.abc import Collection

from autograder.judge import Adjustment, Override, QuestionResult, Result, total
from rnnlab.grading.history import ByHand
from rnnlab.grading.marks import BONUS, PENALTY, TOTAL, has_mark, marks_of, unmarked_answers, unsettled
from rnnlab.grading.student_rules import StudentRules
from rnnlab.pages.text import counted


def set_by_hand(result: Result, setting: StudentRules, outdated: Collection[str]) -> None:
    automatic, rows = result.score, setting.rows
    for exercise in result.exercises:
        if row := rows.get(exercise.name):
            replaced = exercise.score if result.graded and not exercise.skipped else None
            exercise.override = Override(row.reason, exercise.score, replaced, exercise.name in outdated)
            exercise.score = row.score
    for_all = setting.for_all if has_mark(result) or TOTAL in rows else {}  # it makes no mark out of none
    for exercise in (each for each in result.exercises if result.graded and not each.override):
        if (row := for_all.get(exercise.name)) and row.score > exercise.score:
            replaced = None if exercise.skipped else exercise.score
            exercise.override = Override(row.reason, exercise.score, replaced, for_all=True)
            exercise.score = row.score
    _mark_questions(result, setting, outdated)
    result.comments = setting.comments
    result.score = total([each.score for each in result.exercises] + [each.score for each in result.questions])
    if row := rows.get(TOTAL):
        result.override = Override(row.reason, automatic, marks_of(result).get(TOTAL), TOTAL in outdated)
        result.score = row.score
    elif (row := for_all.get(TOTAL)) and row.score > result.score:
        result.override = Override(row.reason, automatic, result.score, for_all=True)
        result.score = row.score
    if has_mark(result):
        _adjust(result, setting)


def _mark_questions(result: Result, setting: StudentRules, outdated: Collection[str]) -> None:
    commented = {comment.about for comment in setting.comments}
    in_doubt = {name for hold in unsettled(result) for name in hold.exercises}
    marked = has_mark(result)
    result.questions = []
    for name, points in setting.questions.items():
        question = QuestionResult(name, 0.0, points)
        if row := setting.rows.get(name):
            question.score, question.override = row.score, Override(row.reason, 0.0, outdated=name in outdated)
        elif points and marked:
            if row := setting.for_all.get(name):
                question.score, question.override = row.score, Override(row.reason, 0.0, for_all=True)
            # Where the work could not be read, a missing answer is not known to be blank.
            may_earn = bool(result.answers.get(name, "").strip()) or name in in_doubt or not result.graded
            question.waits = may_earn and question.score < points
        if points or name in commented:
            result.questions.append(question)
    result.max_score = total([result.max_score, *setting.questions.values()])
    if (waiting := tuple(each.name for each in result.questions if each.waits)) and TOTAL not in setting.rows:
        result.holds.append(unmarked_answers(len(waiting), waiting))


def _adjust(result: Result, setting: StudentRules) -> None:
    subtotal, lateness = result.score, result.lateness
    is_late = bool(result.late and setting.timing.rule)
    penalty = setting.rows.get(PENALTY) or (setting.for_all.get(PENALTY) if is_late else None)
    if not penalty and lateness and lateness.percent:
        lateness.charged = True
        penalty = ByHand(lateness.percent, f"Handed in {counted(lateness.days, 'day')} late.", percent=True)
    if penalty:
        result.penalty = _adjustment([penalty], subtotal)
        result.penalty.points = min(result.penalty.points, subtotal)
        result.score = total([result.score, -result.penalty.points])
    if bonuses := [rows[BONUS] for rows in (setting.rows, setting.for_all) if BONUS in rows]:
        result.bonus = _adjustment(bonuses, subtotal)
        result.score = total([result.score, result.bonus.points])


def _adjustment(rows: list[ByHand], subtotal: float) -> Adjustment:
    points = total([subtotal * row.score / 100 if row.percent else row.score for row in rows])
    percent = total([row.score for row in rows]) if all(row.percent for row in rows) else None
    return Adjustment(points, percent, " ".join(row.reason for row in rows))
