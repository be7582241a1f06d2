"""Reads OUT/overrides.csv: marks set by hand, comments, penalties, bonuses, and which version counts."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from autograder.errors import Unusable
from autograder.judge import nearest, total
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.history import ByHand
from rnnlab.grading.marks import ACCEPT, BONUS, PENALTY, TOTAL, VERSION
from rnnlab.grading.roster import EVERYONE, Roster
from rnnlab.grading.state import State
from rnnlab.intake.students import name_key
from rnnlab.sheets import Row, Sheet, authored, number, read_own_sheet, unguarded

FILE = "overrides.csv"
COLUMNS = ("student", "exercise", "score", "reason")


@dataclass
class Given:
    """The rows of one student, of one group, or of everyone."""

    rows: dict[str, ByHand] = field(default_factory=dict)  # by the word in the column `exercise`
    comments: list[tuple[str, str]] = field(default_factory=list)  # that word, and the text


Overrides = dict[str, Given]  # by student, group or EVERYONE


class _Misfit(Exception):
    """Why a row cannot be applied."""


def overrides_sheet(outputs: GradedFolder) -> Sheet | None:
    expected = f"Its columns are {', '.join(COLUMNS)}."
    return read_own_sheet(outputs.folder / FILE, lambda labels: set(COLUMNS) <= set(labels), expected)


def read_overrides(outputs: GradedFolder, state: State, roster: Roster) -> Overrides:
    sheet = overrides_sheet(outputs)
    if not (outputs.folder / FILE).exists():
        _require_none_in_force(outputs, state, roster.students)
    return overrides_in(sheet, outputs, state, roster) if sheet else {}


def overrides_in(sheet: Sheet, outputs: GradedFolder, state: State, roster: Roster) -> Overrides:
    """Raises Unusable, with the line, unless every row can be applied."""
    columns = [sheet.column(label) or 0 for label in COLUMNS]
    questions = {str(question.id): question.points for question in state.terms.questions}
    most = {str(name): worth for name, worth in state.points.items()} | questions
    most[TOTAL] = total(list(most.values()))
    words = {name_key(word): word for word in (*most, PENALTY, BONUS, VERSION, ACCEPT)}
    read_score = functools.cache(functools.partial(_score, most=most, questions=questions))
    overrides: Overrides = {}
    for row in sheet.body:
        who, what, score, reason = (row[column] for column in columns)
        sheet.require_utf8(row, who + reason)
        student = roster.whom(who) or _unknown("student", who, roster.names.values(), sheet, row)
        word = words.get(what) or words.get(name_key(what) if what or score else TOTAL)
        word = word or _unknown("exercise", what, words.values(), sheet, row)
        reason = " ".join(unguarded(reason).split())
        given = overrides.get(student) or overrides.setdefault(student, Given())
        try:
            _require_reason(word in questions, score, reason, sheet.separator)
            if not score and word in most:
                given.comments += [(word, reason)] * ((word, reason) not in given.comments)
                continue
            value, percent = read_score(word, score)
            if student == EVERYONE and (word in (VERSION, ACCEPT) or (word == PENALTY and value)):
                raise _Misfit(f"{EVERYONE} lowers nobody, so it takes no {word}. Name each student.")
            if word == VERSION:
                _require_version(outputs, student, value, score)
        except _Misfit as cause:
            raise sheet.fault(row, str(cause)) from None
        if given.rows.setdefault(word, by_hand := ByHand(value, reason, percent)) != by_hand:
            raise sheet.fault(row, f"{word} of {student} is already set further up. Keep one row.")
    return overrides


def as_row(student: str, name: str, row: ByHand) -> str:
    score = "" if name == ACCEPT else f"{row.score:.10g}{'%' * row.percent}"
    return authored([[student, name, score, row.reason]]).strip()


def general_rows(overrides: Overrides) -> list[str]:
    """The comments and the rows for everyone, which no student's history records."""
    comments = [[who, word, "", text] for who, given in overrides.items() for word, text in given.comments]
    for_all = overrides.get(EVERYONE, Given()).rows
    return [*(as_row(EVERYONE, *each) for each in for_all.items()), *filter(None, authored(comments).split("\r\n"))]


def _require_reason(is_question: bool, score: str, reason: str, separator: str) -> None:
    if not reason and not score:
        raise _Misfit("it has neither a score nor a comment.")
    if not reason and not is_question:
        raise _Misfit("it gives no reason. The student sees the reason in the feedback.")
    if reason.removesuffix("%").isdigit() and score.isdigit() and separator == ",":
        raise _Misfit(f"{score},{reason} reads as two cells. Write {score}.{reason}, then a reason.")


def _score(word: str, score: str, most: Mapping[str, float], questions: Mapping[str, float]) -> tuple[float, bool]:
    """The number, and whether it is a percentage."""
    if word == ACCEPT:
        if score:
            raise _Misfit(f"{ACCEPT} keeps the mark as it is, so it takes no score.")
        return 0.0, False
    if questions.get(word) == 0:
        raise _Misfit(
            f"{word} has no points, since the assignment file does not count the questions. Leave the score out to "
            "make this a comment, or release again with `questions = POINTS` and --cases-from."
        )
    percent = word in (PENALTY, BONUS) and score.endswith(("%", "％"))
    value = None if score.startswith(("+", "-")) else number(score[:-1].strip() if percent else score)
    if word in most:
        limit, wanted = most[word], f"a number from 0 to {most[word]:g}, with no sign"  # which may be meant as a change
    else:
        limit = 100 if percent else float("inf")
        wanted = "points such as 2, or a percentage from 0% to 100%, with no sign"
    if value is None or not 0 <= value <= limit:
        raise _Misfit(f"the score {score!r} is not {'the number of a version' if word == VERSION else wanted}.")
    return value, percent


def _require_version(outputs: GradedFolder, student: str, value: float, score: str) -> None:
    history = outputs.history(student)
    numbers = [version.number for version in history.versions] if history else []
    if value not in numbers:
        has = ", ".join(map(str, numbers)) or "none"
        raise _Misfit(f"the score {score!r} is not a version of {student}, who has {has}.")


def _require_none_in_force(outputs: GradedFolder, state: State, students: Iterable[str]) -> None:
    histories = filter(None, map(outputs.history, students))
    rows = [
        as_row(basis.whose or each.student, name, basis.row) for each in histories for name, basis in each.rows.items()
    ]
    if rows := list(dict.fromkeys(rows + state.general_rows)):
        advice = "Put it back, or save these lines as that file. To take every row back, save the first line alone."
        raise Unusable("\n".join([f"{outputs.folder / FILE} is missing. {advice}", ",".join(COLUMNS), *rows]))


def _unknown(what: str, text: str, names: Iterable[str], sheet: Sheet, row: Row) -> str:
    close = nearest(text, names)
    hint = f"Is it {close!r}?" if close else "Write it as grades.csv does, and the whole mark as total."
    raise sheet.fault(row, f"there is no {what} {text!r}. {hint}")
