"""Works out a student's result: what the instructor changed, whether that still fits, and what waits for a look."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec

from autograder.judge import EARLIER_RELEASE, ExerciseId, Ground, Hold, Result, total, wording
from rnnlab.grading.by_hand import set_by_hand
from rnnlab.grading.choosing import counted_version, doubts_about, some
from rnnlab.grading.history import NOTHING, UNKNOWN, Basis, ByHand, History, Version
from rnnlab.grading.marks import ACCEPT, TOTAL, VERSION, has_mark, is_marked
from rnnlab.grading.student_rules import StudentRules
from rnnlab.grading.work import fingerprint

_CONFIRM = "In overrides.csv, edit the row's score or reason to confirm it, or delete the row"


class _Standing(NamedTuple):
    """How a student's work stands before any mark is set by hand."""

    result: Result
    work: dict[ExerciseId, str]
    of_upload: list[Hold]  # those of its holds that each new upload raises anew


def note_rows(history: History, setting: StudentRules) -> None:
    """Record how things stand for each row that is new or edited: an edit is how a row is confirmed."""
    rows = setting.rows
    history.rows = {
        name: msgspec.structs.replace(basis, whose=setting.whose.get(name, ""))
        for name, basis in history.rows.items()
        if rows.get(name) == basis.row
    }
    if not rows or not (history.versions or history.failure):
        return
    if VERSION in rows and VERSION not in history.rows:  # first, since the others are about the version that it chooses
        whose = setting.whose.get(VERSION, "")
        history.rows[VERSION] = Basis(rows[VERSION], uploads=history.uploads, whose=whose, partners=setting.partners)
    standing = _standing(history, setting)
    for name in rows:
        now = _basis(name, setting, standing, history)
        basis = history.rows.setdefault(name, now)
        if UNKNOWN in basis.uploads:
            basis.uploads = now.uploads
        basis.work = basis.work or now.work
    history.rows = dict(sorted(history.rows.items()))


def result_under(history: History, setting: StudentRules) -> Result:
    """With the marks set by hand, and the holds that those leave. `note_rows` must have run."""
    standing, rows = _standing(history, setting), setting.rows
    result = standing.result
    exercises = [each.name for each in result.exercises]
    set_marks = [name for name in (*exercises, *setting.counted, TOTAL) if name in rows]
    outdated = {
        name: hold
        for name in set_marks
        if (hold := _outdated(name, history.rows[name], _basis(name, setting, standing, history), setting))
    }
    most = {each.name: each.max_score for each in result.exercises if has_mark(result)} | dict(setting.questions)
    full_for_all = {
        name
        for name, points in most.items()
        if name in setting.for_all and name not in rows and setting.for_all[name].score >= points
    }

    def answers(hold: Hold, name: str) -> bool:
        """Whether the row of this name was written with the hold in view."""
        if name not in rows or name in outdated:
            return name in full_for_all
        basis = history.rows[name]
        partner_has_new_work = hold in setting.doubts and not set(setting.partners) <= set(basis.partners)
        if _key(hold) not in basis.holds or partner_has_new_work:
            return False
        return hold not in standing.of_upload or history.upload in basis.uploads

    def covered(hold: Hold, by: Callable[[str], bool]) -> bool:
        """No mark answers a doubt about the time, since the late rule applies to whatever the total is."""
        return hold.ground is not Ground.TIME_UNKNOWN and (by(TOTAL) or all(map(by, hold.exercises or exercises)))

    def settled(hold: Hold) -> bool:
        return covered(hold, partial(answers, hold)) or (has_mark(result) and answers(hold, ACCEPT))

    holds = [replace(hold, settled=settled(hold)) for hold in result.holds]
    later = [hold for hold in holds if not hold.settled and covered(hold, rows.__contains__)]
    result.holds = [*holds, *outdated.values()]
    if later and not outdated:
        cause = f"that came after the mark was set by hand. {_CONFIRM}"
        result.holds.append(Hold(Ground.OUTDATED_OVERRIDE, cause, later[0].exercises))
    result.exercises = [replace(each) for each in result.exercises]  # the version keeps its automatic marks
    set_by_hand(result, setting, outdated)
    return result


def history_from(result: Result) -> History:
    """The history of a student who has only a result, as under 0.1.0, with the rows that it shows."""
    by_hand = {str(each.name): (each.score, each.override) for each in result.exercises}
    by_hand[TOTAL] = result.subtotal, result.override
    rows = {name: ByHand(score, each.reason) for name, (score, each) in by_hand.items() if each and not each.for_all}
    exercises = [
        replace(each, score=each.override.automatic_score, override=None) if each.override else each
        for each in result.exercises
    ]
    holds = [replace(hold, settled=False) for hold in result.holds]
    apart = {Ground.HANDED_IN_TWICE, Ground.EARLIER_RELEASE, Ground.OUTDATED_OVERRIDE}
    apart |= {Ground.UNMARKED_ANSWERS, Ground.GROUP_DIFFERS, Ground.TIME_UNKNOWN}  # each is worked out anew
    automatic = replace(result, exercises=exercises, override=None, penalty=None, bonus=None, version=None, seal="")
    automatic.score = total([each.score for each in exercises])
    automatic.max_score = total([result.max_score, *(-each.max_score for each in result.questions)])
    automatic.holds = [hold for hold in holds if hold.ground not in apart]
    history = History(
        student=result.student,
        release="" if EARLIER_RELEASE in holds else result.release,
        doubts=[hold for hold in holds if hold.ground is Ground.HANDED_IN_TWICE],
        lms_id=result.lms_id,
        lms_folder=result.lms_folder,
        lms_files=result.lms_files,
    )
    if result.work_of or any(hold.ground is Ground.NOT_HANDED_IN for hold in holds):
        history.upload = NOTHING
        return history
    if result.graded:
        history.latest = result.version or 1
        history.versions = [Version(number=history.latest, result=automatic)]
    else:
        history.failure = automatic
    note_rows(history, StudentRules(rows))
    for name, (_, override) in by_hand.items():
        if override and override.outdated:
            history.rows[name].marks = {}
    return history


def _standing(history: History, setting: StudentRules) -> _Standing:
    rows, timing = setting.rows, setting.timing
    if version := counted_version(history, setting) if history.versions else None:
        source, work = replace(version.result, version=version.number), version.work
        of_upload = doubts_about(version, history, setting)
        holds = source.holds + of_upload
    else:
        assert history.failure
        source, work = history.failure, {}
        holds = of_upload = source.holds
    about_upload = [*history.doubts, *timing.doubts(history, version, source.late), *setting.doubts]
    holds = [*holds, *about_upload, *[EARLIER_RELEASE] * (source.graded and source.release != history.release)]
    if history.namesake:
        cause = (
            f"its code is that of {history.namesake}, who has rows in overrides.csv and is no longer among the "
            "submissions. If this is one student, move the rows to the new name; if not, set the total"
        )
        holds.append(Hold(Ground.HANDED_IN_TWICE, cause))
    result = replace(source, holds=_about_marks(holds, setting), lateness=timing.of(history, version))
    if result.lateness or timing.extended:  # Canvas may not know of the grace, or of the extension
        result.late = result.lateness.days > 0 if result.lateness else source.late and None
    if history.versions and history.failure:
        result.notes = [f"Your latest upload was not graded: {wording.why_not_graded(history.failure)}", *source.notes]
    if VERSION in rows:
        chosen = f"Your instructor chose version {result.version} of your work. {rows[VERSION].reason}"
        result.notes = [chosen, *result.notes]
    elif result.version and result.version != history.latest:
        result.notes = ["This page shows another version of your work than the one graded last.", *result.notes]
    texts = {name: version.to_mark(name) if version else "" for name in setting.counted}
    answers = {name: fingerprint([" ".join(text.split()).encode(errors="replace")]) for name, text in texts.items()}
    return _Standing(result, work | answers, [*of_upload, *about_upload])


def _about_marks(holds: list[Hold], setting: StudentRules) -> list[Hold]:
    """A doubt about a question that has no points holds no mark."""
    kept = []
    for hold in holds:
        names = tuple(name for name in hold.exercises if setting.questions.get(name) != 0)
        if names or not hold.exercises:
            kept.append(replace(hold, exercises=names))
    return kept


def _key(hold: Hold) -> str:
    """Without the cause, which another rnnlab may word differently."""
    return " ".join([hold.ground.value, *hold.exercises])


def _basis(name: str, setting: StudentRules, standing: _Standing, history: History) -> Basis:
    result, rows, for_all = standing.result, setting.rows, setting.for_all
    under = [each for each in result.exercises if name in (each.name, TOTAL)]
    marks = {each.name: each.score if is_marked(each, result) else None for each in under}
    questions = [each for each in setting.counted if name in (each, TOTAL)]
    if name == TOTAL:
        names = [*marks, *questions]
        marks |= {each: max(for_all[each].score, marks.get(each) or 0) for each in names if each in for_all}
        marks |= {each: rows[each].score for each in names if each in rows}
    else:
        marks |= {each: setting.questions[each] for each in questions}  # a question has no mark but what it is out of
    work = {each: standing.work[each] for each in (*marks, *questions) if each in standing.work}
    floor = for_all[name].score if name in for_all else None
    holds = [_key(hold) for hold in result.holds]
    return Basis(rows[name], marks, work, holds, history.uploads, floor, setting.whose.get(name, ""), setting.partners)


def _outdated(name: str, then: Basis, now: Basis, setting: StudentRules) -> Hold | None:
    def mark(basis: Basis) -> str:
        marks = [each for each in basis.marks.values() if each is not None]
        return f"{total(marks):g}" if marks else "no mark"

    is_question = name in setting.questions
    if not then.marks:
        change = "what it was about has changed"
    elif then.marks != now.marks:
        moved = [each for each in now.marks | then.marks if then.marks.get(each) != now.marks.get(each)]
        what = "the question's points have" if is_question else "the mark that it replaces has"
        change = f"{what} gone from {mark(then)} to {mark(now)}" + f", through {some(moved)}" * (name == TOTAL)
    elif other := [each for each, work in now.work.items() if then.work.get(each, work) != work]:
        change = "the answer has changed" if is_question else f"other work has been handed in for {some(other)}"
    elif now.floor is not None and now.floor != then.floor and now.floor > now.row.score:
        change = f"everyone was given {now.floor:g}"
    else:
        return None
    cause = f"{name} was set to {now.row.score:g} by hand, and since then {change}. {_CONFIRM}"
    return Hold(Ground.OUTDATED_OVERRIDE, cause, () if name == TOTAL else tuple(now.marks))
