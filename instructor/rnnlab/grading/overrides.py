"""Marks set by hand, in OUT/overrides.csv. A result keeps its automatic scores, so an override can be taken back."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.judge import ExerciseId, Override, Result, total
from rnnlab.grading.folder import TOTAL
from rnnlab.intake.students import name_key
from rnnlab.sheets import Row, Sheet, number, read_sheet

FILE = "overrides.csv"
COLUMNS = ("student", "exercise", "score", "reason")


class ByHand(NamedTuple):
    score: float
    reason: str


Overrides = dict[str, dict[str, ByHand]]  # by student, then by exercise or TOTAL


def read_overrides(folder: Path, students: Collection[str], points: Mapping[ExerciseId, float]) -> Overrides:
    """Raises Unusable, with the line, unless every row can be applied."""
    path = folder / FILE
    if not path.exists() or (path.is_file() and not path.read_bytes().strip(b"\xef\xbb\xbf \r\n")):
        return {}
    sheet = read_sheet(path, lambda labels: set(COLUMNS) <= set(labels), f"Its columns are {', '.join(COLUMNS)}.")
    columns = [sheet.column(label) or 0 for label in COLUMNS]
    most = {str(name): worth for name, worth in points.items()} | {TOTAL: total(list(points.values()))}
    names, exercises = _by_key(students), _by_key(most)
    overrides: Overrides = {}
    for row in sheet.body:
        student, exercise, score, reason = (row[column] for column in columns)
        if any("\udc80" <= char <= "\udcff" for char in student + reason):
            raise sheet.fault(row, "it is not UTF-8 text. Save the file as CSV UTF-8.")
        student = _look_up(student, names, "student", sheet, row)
        exercise = _look_up(exercise, exercises, "exercise", sheet, row)
        value = number(score)  # with a sign, it may be meant as a change to the mark
        if value is None or score[0] in "+-" or not 0 <= value <= most[exercise]:
            raise sheet.fault(row, f"the score {score!r} is not a number from 0 to {most[exercise]:g}, with no sign.")
        if not reason:
            raise sheet.fault(row, "it gives no reason. The student sees the reason in the feedback.")
        if reason.isdigit() and score.isdigit() and sheet.separator == ",":
            raise sheet.fault(row, f"{score},{reason} reads as two cells. Write {score}.{reason}, then a reason.")
        by_hand = ByHand(value, " ".join(reason.split()))
        if overrides.setdefault(student, {}).setdefault(exercise, by_hand) != by_hand:
            raise sheet.fault(row, f"{exercise} of {student} is already set further up. Keep one row.")
    return overrides


def _by_key(names: Iterable[str]) -> dict[str, str]:
    return {name_key(name): name for name in names}


def _look_up(text: str, names: dict[str, str], what: str, sheet: Sheet, row: Row) -> str:
    for key in map(name_key, (text, text.removeprefix("'"))):  # grades.csv puts ' before a name such as =x
        if key in names:
            return names[key]
    close = [key for key in names if text and name_key(text) in key] or difflib.get_close_matches(name_key(text), names)
    hint = f"Is it {names[close[0]]!r}?" if close else "Write it as grades.csv does, and the whole mark as total."
    raise sheet.fault(row, f"there is no {what} {text!r}. {hint}")


def apply_overrides(result: Result, wanted: Mapping[str, ByHand]) -> None:
    """Give the result these overrides in place of those that it has."""
    automatic = []
    for exercise in result.exercises:
        automatic.append(exercise.override.automatic_score if exercise.override else exercise.score)
        by_hand = wanted.get(exercise.name)
        exercise.score = by_hand.score if by_hand else automatic[-1]
        exercise.override = Override(by_hand.reason, automatic[-1]) if by_hand else None
    by_hand = wanted.get(TOTAL)
    result.score = by_hand.score if by_hand else total([exercise.score for exercise in result.exercises])
    result.override = Override(by_hand.reason, total(automatic)) if by_hand else None
