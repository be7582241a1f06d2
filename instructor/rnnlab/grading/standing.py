"""Works out a student's result: which version counts, what the instructor changed, and what waits for a look."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from autograder.judge import (
    EARLIER_RELEASE,
    Adjustment,
    ExerciseId,
    Ground,
    Hold,
    Override,
    Result,
    total,
    wording,
)
from rnnlab.grading.history import UNKNOWN, Basis, ByHand, History, Version, lower_in
from rnnlab.grading.marks import BONUS, PENALTY, TOTAL, VERSION, has_mark, is_marked, marks_of

Rows = Mapping[str, ByHand]  # one student's, by the word in the column `exercise`

_MOST_NAMED = 3
_CONFIRM = "In overrides.csv, edit the row's score or reason to confirm it, or delete the row"


class _Standing(NamedTuple):
    result: Result  # a copy, with no mark set by hand
    work: dict[ExerciseId, str]
    of_upload: list[Hold]  # those of its holds that each new upload raises anew


def note_rows(history: History, rows: Rows) -> None:
    """Record how things stand for each row that is new or edited: an edit is how a row is confirmed."""
    history.rows = {name: basis for name, basis in history.rows.items() if rows.get(name) == basis.row}
    if not rows or not (history.versions or history.failure):
        return
    if VERSION in rows:  # first, since the others are about the version that it chooses
        history.rows.setdefault(VERSION, Basis(rows[VERSION], uploads=history.uploads))
    standing = _standing(history, rows)
    for name in rows:
        now = _basis(name, rows, standing, history)
        basis = history.rows.setdefault(name, now)
        if UNKNOWN in basis.uploads:
            basis.uploads = now.uploads
        basis.work = basis.work or now.work
    history.rows = dict(sorted(history.rows.items()))


def result_under(history: History, rows: Rows) -> Result:
    """The rows have been noted."""
    standing = _standing(history, rows)
    result = standing.result
    set_marks = [name for name in (*(each.name for each in result.exercises), TOTAL) if name in rows]
    outdated = {
        name: hold
        for name in set_marks
        if (hold := _outdated(name, history.rows[name], _basis(name, rows, standing, history)))
    }

    def answers(hold: Hold, name: str) -> bool:
        if name not in set_marks or name in outdated or _key(hold) not in history.rows[name].holds:
            return False
        return hold not in standing.of_upload or history.upload in history.rows[name].uploads

    def covered(hold: Hold, by: Callable[[str], bool]) -> bool:
        return by(TOTAL) or all(map(by, hold.exercises or [each.name for each in result.exercises]))

    holds = [replace(hold, settled=covered(hold, partial(answers, hold))) for hold in result.holds]
    later = [hold for hold in holds if not hold.settled and covered(hold, rows.__contains__)]
    result.holds = [*holds, *outdated.values()]
    if later and not outdated:
        cause = f"that came after the mark was set by hand. {_CONFIRM}"
        result.holds.append(Hold(Ground.OUTDATED_OVERRIDE, cause, later[0].exercises))
    _set_by_hand(result, rows, set(outdated))
    return result


def history_from(result: Result) -> tuple[History, Rows]:
    """The history of a student who has only a result, as under 0.1.0, and the rows that it shows."""
    rows = {each.name: ByHand(each.score, each.override.reason) for each in result.exercises if each.override} | (
        {TOTAL: ByHand(result.subtotal, result.override.reason)} if result.override else {}
    )
    exercises = [
        replace(each, score=each.override.automatic_score, override=None) if each.override else each
        for each in result.exercises
    ]
    holds = [replace(hold, settled=False) for hold in result.holds]
    apart = (Ground.HANDED_IN_TWICE, Ground.EARLIER_RELEASE, Ground.OUTDATED_OVERRIDE)
    automatic = replace(result, exercises=exercises, override=None, penalty=None, bonus=None, version=None, seal="")
    automatic.score = total([each.score for each in exercises])
    automatic.holds = [hold for hold in holds if hold.ground not in apart]
    history = History(
        student=result.student,
        release="" if EARLIER_RELEASE in holds else result.release,
        doubts=[hold for hold in holds if hold.ground is Ground.HANDED_IN_TWICE],
        lms_id=result.lms_id,
        lms_folder=result.lms_folder,
    )
    if result.graded:
        history.latest = result.version or 1
        history.versions = [Version(number=history.latest, result=automatic)]
    else:
        history.failure = automatic
    note_rows(history, rows)
    for name, override in [*((each.name, each.override) for each in result.exercises), (TOTAL, result.override)]:
        if override and override.outdated:
            history.rows[name].marks = {}
    return history, rows


def _standing(history: History, rows: Rows) -> _Standing:
    if history.versions:
        version, of_upload = _counted(history, rows.get(VERSION))
        source, work = replace(version.result, version=version.number), version.work
        holds = source.holds + of_upload
    else:
        assert history.failure
        source, work = history.failure, {}
        holds = of_upload = source.holds
    holds = [*holds, *history.doubts, *[EARLIER_RELEASE] * (source.graded and source.release != history.release)]
    if history.namesake:
        cause = (
            f"its code is that of {history.namesake}, who has rows in overrides.csv and is no longer among the "
            "submissions. If this is one student, move the rows to the new name; if not, set the total"
        )
        holds.append(Hold(Ground.HANDED_IN_TWICE, cause))
    result = replace(source, holds=holds, lms_id=history.lms_id, lms_folder=history.lms_folder)
    result.exercises = [replace(exercise) for exercise in source.exercises]
    if history.versions and history.failure:
        result.notes = [f"Your latest upload was not graded: {wording.why_not_graded(history.failure)}", *source.notes]
    if VERSION in rows:
        chosen = f"Your instructor chose version {result.version} of your work. {rows[VERSION].reason}"
        result.notes = [chosen, *result.notes]
    elif result.version and result.version != history.latest:
        result.notes = ["This page shows another version of your work than the one graded last.", *result.notes]
    return _Standing(result, work, [*of_upload, *history.doubts])


def _counted(history: History, choice: ByHand | None) -> tuple[Version, list[Hold]]:
    """The latest version, unless it lowers a mark. Then the best one stands until the instructor has chosen."""
    latest = history.version(history.latest)
    if choice:
        counted, others = history.version(int(choice.score)), []
        if history.upload in history.rows[VERSION].uploads:
            return counted, []
        advice = f"Version {counted.number} was chosen before that. Edit the row `version` in overrides.csv"
    else:
        others = [each for each in history.versions if each is not latest]
        others = [each for each in others if latest.among_strangers or lower_in(latest.result, each.result)]
        counted = max([latest, *others], key=lambda version: version.result.score)
        if not others and not history.failure:
            return counted, []
        advice = f"To choose, add a row such as {history.student},{VERSION},{counted.number},REASON to overrides.csv"
    if history.failure:
        first = history.failure.holds[0]
        cause = f"the latest upload has no mark ({first.cause}), and {_earns(counted)}"
        if first.ground is Ground.GRADER_FAULT:
            return counted, [Hold(first.ground, f"{cause}. Grade again")]
        return counted, [Hold(Ground.RESUBMITTED, f"{cause}. {advice}")]
    cause = _comparison(latest, counted, others)
    differing = {
        name
        for version in (counted, *others)
        for name in lower_in(latest.result, version.result) + lower_in(version.result, latest.result)
    }
    names = tuple(each.name for each in counted.result.exercises if each.name in differing)
    return counted, [Hold(Ground.RESUBMITTED, f"{cause}. {advice}", names)]


def _comparison(latest: Version, counted: Version, others: list[Version]) -> str:
    other = counted if counted is not latest else max(others or [latest], key=lambda version: version.result.score)
    what = "the latest upload" if latest.number > other.number else "this upload, perhaps from an older download,"
    what = "the same code, graded again," if other.code == latest.code else what
    cause = f"{what} is version {latest.number} and {_earns(latest, named=False)}, but {_earns(other)}"
    if counted is latest and (lower := lower_in(latest.result, other.result)):
        cause += f", with more in {_some(lower)}"
    if latest.among_strangers:
        cause += ". It came with what looks like another class, so it may be another student's of this name"
    return cause


def _earns(version: Version, named: bool = True) -> str:
    earns = f"earns {version.result.score:g}" if has_mark(version.result) else "has no mark"
    return f"version {version.number} {earns}" if named else earns


def _some(names: list[ExerciseId]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _key(hold: Hold) -> str:
    """Without the cause, which another rnnlab may word differently."""
    return " ".join([hold.ground.value, *hold.exercises])


def _basis(name: str, rows: Rows, standing: _Standing, history: History) -> Basis:
    result = standing.result
    under = [each for each in result.exercises if name in (each.name, TOTAL)]
    marks = {each.name: each.score if is_marked(each, result) else None for each in under}
    if name == TOTAL:
        marks |= {each: rows[each].score for each in marks if each in rows}
    work = {each: standing.work[each] for each in marks if each in standing.work}
    return Basis(rows[name], marks, work, [_key(hold) for hold in result.holds], history.uploads)


def _outdated(name: str, then: Basis, now: Basis) -> Hold | None:
    def mark(basis: Basis) -> str:
        marks = [each for each in basis.marks.values() if each is not None]
        return f"{total(marks):g}" if marks else "no mark"

    if not then.marks:
        change = "what it was about has changed"
    elif then.marks != now.marks:
        moved = [each for each in now.marks | then.marks if then.marks.get(each) != now.marks.get(each)]
        change = f"the mark that it replaces has gone from {mark(then)} to {mark(now)}"
        change += f", through {_some(moved)}" if name == TOTAL else ""
    elif other := [each for each, work in now.work.items() if then.work.get(each, work) != work]:
        change = f"other work has been handed in for {_some(other)}"
    else:
        return None
    cause = f"{name} was set to {now.row.score:g} by hand, and since then {change}. {_CONFIRM}"
    return Hold(Ground.OUTDATED_OVERRIDE, cause, () if name == TOTAL else tuple(now.marks))


def _set_by_hand(result: Result, rows: Rows, outdated: set[str]) -> None:
    automatic = result.score
    for exercise in result.exercises:
        if row := rows.get(exercise.name):
            replaced = exercise.score if result.graded and not exercise.skipped else None
            exercise.override = Override(row.reason, exercise.score, replaced, exercise.name in outdated)
            exercise.score = row.score
    result.score = total([exercise.score for exercise in result.exercises])
    if row := rows.get(TOTAL):
        result.override = Override(row.reason, automatic, marks_of(result).get(TOTAL), TOTAL in outdated)
        result.score = row.score
    if not has_mark(result):
        return
    subtotal = result.score
    if row := rows.get(PENALTY):
        result.penalty = _adjustment(row, subtotal)
        result.penalty.points = min(result.penalty.points, subtotal)
        result.score = total([result.score, -result.penalty.points])
    if row := rows.get(BONUS):
        result.bonus = _adjustment(row, subtotal)
        result.score = total([result.score, result.bonus.points])


def _adjustment(row: ByHand, subtotal: float) -> Adjustment:
    points = subtotal * row.score / 100 if row.percent else row.score
    return Adjustment(total([points]), row.score if row.percent else None, row.reason)
