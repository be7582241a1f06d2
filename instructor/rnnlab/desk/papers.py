"""The two files that a marker changes, overrides.csv and roster.csv, and what they say."""

from dataclasses import dataclass
from datetime import datetime, timezone
from typing import NamedTuple

from rnnlab.grading import overrides, roster
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.marks import ACCEPT
from rnnlab.grading.rules import ClassRules
from rnnlab.grading.state import State
from rnnlab.pages.text import number
from rnnlab.sheets import Row, Sheet

LISTED = "listed"  # whether the roster has a row for the student at all
IN_ROSTER = (LISTED, *roster.COLUMNS[1:])


class Entry(NamedTuple):
    """All that the files say of one item: an exercise, a question, a word such as `penalty`, or a roster's column."""

    value: str = ""
    reason: str = ""

    def __bool__(self) -> bool:
        return bool(self.value or self.reason)


class NewEntry(NamedTuple):
    whom: str  # a student, a group or everyone
    item: str
    new: Entry
    seen: str = ""  # a digest of the entry and the work that the marker had in front of them
    held: bool = False  # it brings back a row that was about other work, so it must wait for a look


@dataclass(frozen=True)
class Papers:
    overrides_sheet: Sheet
    roster_sheet: Sheet | None
    rows: dict[str, list[Row]]  # of overrides.csv, by whom they name
    rules: ClassRules

    def entry(self, whom: str, item: str) -> Entry:
        """In one spelling, however a spreadsheet has saved it."""
        if item in IN_ROSTER:
            listed = self.rules.roster.listed.get(whom)
            value = listed and ("yes" if item == LISTED else getattr(listed, item))
            return Entry(self._time(value) if isinstance(value, datetime) else value or "")
        if not (given := self.rules.overrides.get(whom)):
            return Entry()
        row, comments = given.rows.get(item), [text for about, text in given.comments if about == item]
        value = f"{number(row.score)}{'%' * row.percent}" if row and item != ACCEPT else ""
        return Entry(value, " ".join([row.reason, *comments] if row and row.reason else comments))

    def _time(self, moment: datetime) -> str:
        due = self.rules.state.terms.due
        local = moment.astimezone(due.tzinfo if due else timezone.utc)
        return f"{local:%Y-%m-%d %H:%M:%S}".removesuffix(":00")

    def differing(self, other: "Papers") -> set[str]:
        """The students whose results may differ under the other's rules."""
        one, two = self.rules, other.rules
        names = {whom for whom in one.overrides | two.overrides if one.overrides.get(whom) != two.overrides.get(whom)}
        if roster.EVERYONE in names:
            return {*one.roster.students, *two.roster.students}
        if one.roster is not two.roster:
            for part in ("listed", "group_of", "group_times"):
                names |= {name for name, _ in getattr(one.roster, part).items() ^ getattr(two.roster, part).items()}
            names |= set(one.roster.students) ^ set(two.roster.students)
        return {student for rules in (one, two) for team in rules.teams(names) for student in team}


def papers_of(
    outputs: GradedFolder, state: State, sheet: Sheet, roster_sheet: Sheet | None, earlier: Papers | None
) -> Papers:
    """Raises Unusable unless every row can be applied. What is as it was in `earlier` is not parsed again."""
    unchanged = earlier and earlier.roster_sheet is roster_sheet
    people = earlier.rules.roster if earlier and unchanged else roster.roster_in(roster_sheet, state)
    rows = _by_whom(sheet, people)
    given, fresh = {}, []
    known = earlier.rules.overrides if earlier and earlier.overrides_sheet.header.raw == sheet.header.raw else {}
    for whom, own in rows.items():
        if earlier and whom in known and [row.raw for row in own] == [row.raw for row in earlier.rows[whom]]:
            given[whom] = known[whom]
        else:
            fresh += own
    given |= overrides.overrides_in(sheet.with_rows([sheet.header, *fresh]), outputs, state, people)
    return Papers(sheet, roster_sheet, rows, ClassRules(state, people, given))


def _by_whom(sheet: Sheet, people: roster.Roster) -> dict[str, list[Row]]:
    """The rows that name nobody are under "", where parsing them finds the fault."""
    column, by_cell = sheet.column("student") or 0, dict[str, list[Row]]()
    for row in sheet.rows[sheet.rows.index(sheet.header) + 1 :]:
        by_cell.setdefault(row.raw[column] if column < len(row.raw) else "", []).append(row)
    rows: dict[str, list[Row]] = {}
    for own in by_cell.values():
        rows.setdefault(people.whom(own[0][column]) or "", []).extend(own)
    return rows
