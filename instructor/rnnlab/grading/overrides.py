"""Reads OUT/overrides.csv: marks set by hand, penalties, bonuses, and which version counts."""

import difflib
from collections.abc import Collection, Iterable, Mapping

from autograder.errors import Unusable
from autograder.judge import ExerciseId, total
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.history import ByHand
from rnnlab.grading.marks import BONUS, PENALTY, TOTAL, VERSION
from rnnlab.intake.students import name_key
from rnnlab.sheets import Row, Sheet, authored, number, read_sheet

FILE = "overrides.csv"
COLUMNS = ("student", "exercise", "score", "reason")

_SAVED_AS = ("xlsx", "xls", "ods", "numbers", "txt", "csv.txt", "csv.csv", "csv.xlsx")

Overrides = dict[str, dict[str, ByHand]]  # by student, then by the word in the column `exercise`


def read_overrides(outputs: GradedFolder, students: Collection[str], points: Mapping[ExerciseId, float]) -> Overrides:
    """Raises Unusable, with the line, unless every row can be applied."""
    path = outputs.folder / FILE
    for other in (path.with_suffix(f".{suffix}") for suffix in _SAVED_AS):
        if other.exists() and (not path.exists() or other.stat().st_mtime > path.stat().st_mtime):
            raise Unusable(f"{other} is newer than {FILE}, which alone is read. Save it as {FILE}, or move it away.")
    if not path.exists():
        _require_none_in_force(outputs, students)
        return {}
    if path.is_file() and not path.read_bytes().strip(b"\xef\xbb\xbf \r\n"):
        return {}
    sheet = read_sheet(path, lambda labels: set(COLUMNS) <= set(labels), f"Its columns are {', '.join(COLUMNS)}.")
    columns = [sheet.column(label) or 0 for label in COLUMNS]
    most = {str(name): worth for name, worth in points.items()} | {TOTAL: total(list(points.values()))}
    names, exercises = _by_key(students), _by_key([*most, PENALTY, BONUS, VERSION])
    overrides: Overrides = {}
    for row in sheet.body:
        student, exercise, score, reason = (row[column] for column in columns)
        if any("\udc80" <= char <= "\udcff" for char in student + reason):
            raise sheet.fault(row, "it is not UTF-8 text. Save the file as CSV UTF-8.")
        student = _look_up(student, names, "student", sheet, row)
        exercise = _look_up(exercise, exercises, "exercise", sheet, row)
        percent = exercise in (PENALTY, BONUS) and score.endswith(("%", "％"))
        value = None if score.startswith(("+", "-")) else number(score[:-1].strip() if percent else score)
        if exercise == VERSION:
            history = outputs.history(student)
            numbers = [version.number for version in history.versions] if history else []
            fits, wanted = value in numbers, f"a version of {student}, who has {', '.join(map(str, numbers)) or 'none'}"
        elif exercise in most:
            fits = value is not None and 0 <= value <= most[exercise]
            wanted = f"a number from 0 to {most[exercise]:g}, with no sign"  # which may be meant as a change
        else:
            fits = value is not None and value >= 0 and not (percent and value > 100)
            wanted = "points such as 2, or a percentage from 0% to 100%, with no sign"
        if value is None or not fits:
            raise sheet.fault(row, f"the score {score!r} is not {wanted}.")
        if not reason:
            raise sheet.fault(row, "it gives no reason. The student sees the reason in the feedback.")
        if reason.removesuffix("%").isdigit() and score.isdigit() and sheet.separator == ",":
            raise sheet.fault(row, f"{score},{reason} reads as two cells. Write {score}.{reason}, then a reason.")
        by_hand = ByHand(value, " ".join(reason.split()), percent)
        if overrides.setdefault(student, {}).setdefault(exercise, by_hand) != by_hand:
            raise sheet.fault(row, f"{exercise} of {student} is already set further up. Keep one row.")
    return overrides


def as_row(student: str, name: str, row: ByHand) -> str:
    return authored([[student, name, f"{row.score:.10g}{'%' * row.percent}", row.reason]]).strip()


def _require_none_in_force(outputs: GradedFolder, students: Iterable[str]) -> None:
    histories = filter(None, map(outputs.history, sorted(students)))
    if rows := [as_row(each.student, name, basis.row) for each in histories for name, basis in each.rows.items()]:
        advice = "Put it back, or save these lines as that file. To take every row back, save the first line alone."
        raise Unusable("\n".join([f"{outputs.folder / FILE} is missing. {advice}", ",".join(COLUMNS), *rows]))


def _by_key(names: Iterable[str]) -> dict[str, str]:
    """By the name itself too, since ada and Ada may both have been graded."""
    ordered = sorted(names)
    return {name_key(name): name for name in ordered} | {name: name for name in ordered}


def _look_up(text: str, names: dict[str, str], what: str, sheet: Sheet, row: Row) -> str:
    for key in (text, *map(name_key, (text, text.removeprefix("'")))):  # grades.csv puts ' before a name such as =x
        if key in names:
            return names[key]
    close = [key for key in names if text and name_key(text) in key] or difflib.get_close_matches(name_key(text), names)
    hint = f"Is it {names[close[0]]!r}?" if close else "Write it as grades.csv does, and the whole mark as total."
    raise sheet.fault(row, f"there is no {what} {text!r}. {hint}")
