"""Stops a run that would undo what the instructor typed into one of the files that it rewrites.

An edit passes if overrides.csv now gives the same mark, since then nothing is undone.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autograder.errors import Unusable
from autograder.judge import Result, total
from rnnlab import sheets
from rnnlab.grading.folder import GradedFolder, seal_of
from rnnlab.grading.marks import BONUS, NOTE, OPTIONAL, PENALTY, SCORE, TOTAL, Cells, cells_of, grades_csv
from rnnlab.grading.overrides import FILE
from rnnlab.grading.rules import ClassRules
from rnnlab.grading.teams import results_of

_MOST_SHOWN = 20
_AFRESH = "To drop the edits, delete grades.csv: it is written again."


class _HandEdit(NamedTuple):
    student: str
    column: str
    text: str


def require_pages_unedited(outputs: GradedFolder, students: Iterable[str], rules: ClassRules) -> dict[str, Cells]:
    """Checks these students' pages and results. Returns each undamaged result as its cells of grades.csv."""
    stored: dict[str, Cells] = {}
    for student in students:
        result, files = outputs.load(student), outputs.result_files(student)
        if outputs.holds_anothers_page(student):
            raise Unusable(
                f"{outputs.feedback(student)} was written or edited by hand, and would be replaced. Move it away. "
                f"The reasons in {FILE} reach the student's page."
            )
        if result:
            stored[student] = cells_of(result)
            if _is_edited(result) and not _marks_agree(stored[student], _wanted(outputs, student, rules)):
                raise Unusable(
                    f"A mark in {files[0]} was edited, and this run would undo that. Marks are changed by a row in "
                    f"{FILE}, such as {student},{TOTAL},{result.score:g},REASON. Add the row, and delete the edited "
                    "file if it still differs: `rnnlab grade` writes it again from the submission."
                )
        elif files and not outputs.history(student) and not outputs.feedback(student).exists():
            raise Unusable(f"{files[0]} was not written by rnnlab, and would be replaced. Move it away.")
    return stored


def require_grades_unedited(outputs: GradedFolder, stored: dict[str, Cells], rules: ClassRules) -> dict[str, Cells]:
    """Returns what grades.csv says."""
    state, listed, path = rules.state, rules.state.listed, outputs.folder / "grades.csv"
    if listed and path.is_file() and path.read_bytes() == grades_csv(listed, state.columns):
        return listed
    known = {column for cells in stored.values() for column in cells}  # an earlier release may have had others
    rows = _read_grades(outputs, [*state.columns, *known, SCORE, "max_score", *OPTIONAL])
    if listed is None and state.pending:  # 0.1.0 was stopped, and its grades.csv is behind its results
        rows = []
    if edits := list(_edits(rows, listed, stored, outputs, rules)):
        raise Unusable(_refusal(outputs, edits, stored))
    return {student: {name: text for name, text in cells.items() if text} for student, cells in rows}


def _is_edited(result: Result) -> bool:
    if result.seal:
        return result.seal != seal_of(result)
    return not result.override and result.score != total([exercise.score for exercise in result.exercises])


def _wanted(outputs: GradedFolder, student: str, rules: ClassRules) -> Cells:
    """The student's cells under overrides.csv as it is now."""
    histories = [history for history in map(outputs.history, rules.roster.team(student)) if history]
    return next((cells_of(result) for result in results_of(histories, rules) if result.student == student), {})


def _marks_agree(first: Cells, second: Cells) -> bool:
    return all(second.get(name) == mark for name, mark in first.items() if not isinstance(mark, str))


def _read_grades(outputs: GradedFolder, ours: list[str]) -> list[tuple[str, dict[str, str]]]:
    path = outputs.folder / "grades.csv"
    if not path.exists() or not path.stat().st_size:
        return []
    try:
        sheet = sheets.read_sheet(path, lambda labels: {"student", SCORE} <= set(labels), "")
        names = sheet.column("student") or 0
    except Unusable as fault:
        raise Unusable(f"{str(fault).strip()} So it may hold edits, which this run would undo. {_AFRESH}") from None
    by_label = {name.casefold().replace("_", " "): name for name in ours}
    columns = list(map(by_label.get, sheet.header.labels, sheet.header.cells))

    def text(cell: str) -> str:
        return cell.encode(errors="surrogateescape").decode(errors="replace")

    return [
        (text(row[names]), {text(name): text(row[place]) for place, name in enumerate(columns) if place != names})
        for row in sheet.body
    ]


def _edits(
    rows: list[tuple[str, dict[str, str]]],
    listed: dict[str, Cells] | None,
    stored: dict[str, Cells],
    outputs: GradedFolder,
    rules: ClassRules,
) -> Iterator[_HandEdit]:
    """A killed run leaves grades.csv as it was listed or as the results are, so a cell may be either."""
    tables = [{_key(name): cells for name, cells in table.items()} for table in (listed or {}, stored)]
    students = {_key(name): name for name in stored}
    present = {_key(name) for name, _ in rows}
    # A spreadsheet may garble a name, as it makes 7 of 007. Such a row is known by its total.
    strays: dict[str, list[Cells]] = {}
    for stray in (table[key] for table in tables for key in table.keys() - present):
        strays.setdefault(_shown(stray.get(SCORE, "")), []).append(stray)
    for name, cells in rows:
        cells = {column: text for column, text in cells.items() if listed is not None or column != NOTE}
        known = [table[_key(name)] for table in tables if _key(name) in table]
        if not known:
            known = strays.get(_shown(cells[SCORE]), [])
            if not known and listed is None and not strays and cells.get("max_score"):
                continue  # a student who was removed from a folder of 0.1.0
            known = known or [{}]
        if _differing(cells, known) and (student := students.get(_key(name))):
            known.append(_wanted(outputs, student, rules))
        yield from (_HandEdit(name, column, cells[column]) for column in _differing(cells, known))


def _key(name: str) -> str:
    """Without the ' that keeps a spreadsheet from taking a name for a formula."""
    return name.replace(";'", ";").removeprefix("'").strip()


def _differing(cells: dict[str, str], known: list[Cells]) -> list[str]:
    return [name for name, text in cells.items() if all(_shown(text) != _shown(each.get(name, "")) for each in known)]


def _shown(cell: str | float) -> str:
    """What is left of a cell whichever spreadsheet saved it: two decimals, or the letters and digits of ASCII."""
    value = sheets.number(cell) if isinstance(cell, str) else cell
    if value is not None:
        return f"{value + 1e-9:.2f}"  # a spreadsheet rounds a half up
    return "text " + re.sub("[^A-Za-z0-9]", "", sheets.authored([[cell]])) if cell else ""


def _refusal(outputs: GradedFolder, edits: list[_HandEdit], stored: dict[str, Cells]) -> str:
    students = set(map(_key, stored))
    marks = {SCORE, PENALTY, BONUS}.union(*stored.values()) - {"max_score", "group", "days_late"}
    lines = [f"{outputs.folder / 'grades.csv'} differs from the results, and this run would undo these edits:"]
    for student, column, text in edits[:_MOST_SHOWN]:
        line = f"  {student}: {column} is {text or 'blank'}"
        if _key(student) not in students:
            line += ". No such student was graded; one who handed in nothing needs a row in roster.csv"
        elif sheets.number(text) is not None and column in marks:
            row = [student, TOTAL if column == SCORE else column, text.replace(",", "."), "REASON"]
            line += f". The row for it is {sheets.authored([row]).strip()}"
        lines.append(line)
    lines += [f"  and {len(edits) - _MOST_SHOWN} more"] * (len(edits) > _MOST_SHOWN)
    advice = f"Marks are changed by rows in {outputs.folder / FILE}. Keep other notes in a copy under another name."
    return "\n".join([*lines, f"{advice} {_AFRESH}"])
