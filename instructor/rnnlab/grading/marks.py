"""Which of a result's numbers are marks, and a result as a row of grades.csv."""

from collections.abc import Iterable

from autograder.judge import ExerciseId, ExerciseResult, Ground, Hold, Result
from rnnlab import sheets
from rnnlab.pages.text import counted

TOTAL, PENALTY, BONUS, VERSION, ACCEPT = "total", "penalty", "bonus", "version", "accept"
SCORE, NOTE = "score", "note"
OPTIONAL = ("group", "late", "days_late", PENALTY, BONUS, NOTE)  # columns that are there if anyone has one

Cells = dict[str, str | int | float]  # by column; a blank cell is left out


def is_marked(exercise: ExerciseResult, result: Result) -> bool:
    """Whether its score was earned or set by hand. The 0 of what could not be read is neither."""
    return bool(exercise.override) or (result.graded and exercise.skipped is not Ground.UNREADABLE)


def has_mark(result: Result) -> bool:
    earned = result.graded and any(each.skipped is not Ground.UNREADABLE for each in result.exercises)
    return earned or result.override is not None or all(each.override for each in result.exercises)


def marks_of(result: Result) -> dict[str, float]:
    """By exercise, question or TOTAL."""
    marks: dict[str, float] = {each.name: each.score for each in result.exercises if is_marked(each, result)}
    questions = (each for each in result.questions if each.max_score and not each.waits)
    marks |= {each.name: each.score for each in questions if each.override or (result.graded and has_mark(result))}
    return marks | {TOTAL: result.score} if has_mark(result) else marks


def unsettled(result: Result) -> list[Hold]:
    """The holds that no row of overrides.csv has ended."""
    return [hold for hold in result.holds if not hold.settled]


def unmarked_answers(count: int, questions: tuple[ExerciseId, ...] = ()) -> Hold:
    return Hold(Ground.UNMARKED_ANSWERS, f"{counted(count, 'written answer')} not marked yet", questions)


def needs_a_look(result: Result) -> list[Hold]:
    """The unsettled holds, but for unmarked answers and missing work, which are told in one line for the class."""
    return [hold for hold in unsettled(result) if hold.ground not in (Ground.UNMARKED_ANSWERS, Ground.NOT_HANDED_IN)]


def cells_of(result: Result) -> Cells:
    cells: Cells = {SCORE if name == TOTAL else name: mark for name, mark in marks_of(result).items()}
    cells["max_score"] = result.max_score
    changes = {name: change for name, change in {PENALTY: result.penalty, BONUS: result.bonus}.items() if change}
    cells |= {name: change.points for name, change in changes.items()}
    if result.late is not None:
        cells["late"] = "yes" if result.late else "no"
    if result.lateness and result.lateness.days:
        cells["days_late"] = result.lateness.days
    if result.group:
        cells["group"] = result.group
    by_hand = {str(exercise.name): exercise.override for exercise in result.exercises} | {TOTAL: result.override}
    notes = [
        *(hold.cause for hold in unsettled(result)),
        *[f"the work of {result.work_of}"] * bool(result.work_of),
        *(
            f"{name} set {'for all' if each.for_all else 'by hand'}: {each.reason}"
            for name, each in by_hand.items()
            if each
        ),
        *(f"{name}: {change.reason}" for name, change in changes.items()),
    ]
    return cells | {NOTE: "; ".join(notes)} if notes else cells


def grades_csv(table: dict[str, Cells], exercises: Iterable[str]) -> bytes:
    used = [name for name in OPTIONAL if any(name in cells for cells in table.values())]
    columns = [SCORE, "max_score", *exercises, *used]
    rows = ([student, *(cells.get(name, "") for name in columns)] for student, cells in table.items())
    return sheets.authored([["student", *columns], *rows]).encode()
