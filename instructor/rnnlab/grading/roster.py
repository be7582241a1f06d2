"""Reads OUT/roster.csv: who is in the class, their names in the LMS, their groups, and their times."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cached_property
from typing import NamedTuple

from autograder.errors import Unusable
from rnnlab import dates
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.identities import group_submissions, identify
from rnnlab.grading.state import State
from rnnlab.intake.students import name_key, safe_name
from rnnlab.sheets import Row, Sheet, read_own_sheet, unguarded

FILE = "roster.csv"
COLUMNS = ("student", "lms_id", "group", "submitted", "due")
EVERYONE = "*"

# After our own label come those of the lists that GitHub Classroom, Canvas and Moodle give out.
_LABELS = {
    "student": ("student", "student repository name", "name", "full name"),
    "lms_id": ("lms id", "roster identifier", "canvas user id", "identifier"),
    "group": ("group", "group name"),
    "submitted": ("submitted", "submission timestamp", "last modified (submission)"),
    "due": ("due", "due date"),
}
_NEARLY = re.compile(r"lms.?id|groups|team|extension|deadline|submitted.+|submission( time| date)?|due.+")
_BLANK = {"-", "\u2013", "n/a"}
_NO_GROUP = {"none", "no group", "default group"}  # the last is Moodle's
_WHOLE_NUMBER = re.compile(r"'?(?:Participant )?(\d+)(?:[.,]0+)?")
_END_OF_DAY = (23, 59, 59)


class Listed(NamedTuple):
    """A row of the roster."""

    name: str
    lms_id: str | None = None
    group: str | None = None
    submitted: datetime | None = None
    due: datetime | None = None


@dataclass
class Roster:
    students: list[str]  # all who handed in or are listed, by the name of their result
    listed: dict[str, Listed] = field(default_factory=dict)  # by student
    groups: dict[str, list[str]] = field(default_factory=dict)  # the members, and the group's own submissions
    joint: set[str] = field(default_factory=set)  # the submissions that bear a group's name, and no person's
    group_times: dict[str, Listed] = field(default_factory=dict)  # the rows that name a group as their student
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def group_of(self) -> dict[str, str]:
        return {student: group for group, members in self.groups.items() for student in members}

    @cached_property
    def names(self) -> dict[str, str]:
        """Whom each name stands for. A student's comes before a group's, and ada and Ada may both have been graded."""
        uses = Counter(name_key(each.name) for each in self.listed.values())
        names = {name_key(group): group for group in self.groups}
        names |= {key: student for student, each in self.listed.items() if uses[key := name_key(each.name)] == 1}
        return names | {name_key(name): name for name in self.students} | {name: name for name in self.students}

    def whom(self, cell: str) -> str | None:
        """The student or the group that a cell names, or EVERYONE."""
        if cell == EVERYONE:
            return cell
        return self.names.get(cell) or self.names.get(name_key(cell)) or self.names.get(name_key(unguarded(cell)))

    def team(self, name: str) -> list[str]:
        """Those whose marks are worked out together with this student's, or this group's."""
        if name in self.group_of:
            return self.groups[self.group_of[name]]
        return [name] if self.is_student(name) else self.groups.get(name, [name])

    def is_student(self, name: str) -> bool:
        return name in self._students

    @cached_property
    def _students(self) -> set[str]:
        return set(self.students)


def read_roster(outputs: GradedFolder, state: State) -> Roster:
    return roster_in(roster_sheet(outputs, state), state)


def roster_sheet(outputs: GradedFolder, state: State) -> Sheet | None:
    path = outputs.folder / FILE
    expected = f"Its columns are student and any of {', '.join(COLUMNS[1:])}."
    if not path.exists() and state.has_roster:
        advice = "Put it back. To do without a roster, save a file of that name with the one word student in it."
        raise Unusable(f"{path} is missing, and groups and lateness rest on it. {advice}")
    return read_own_sheet(path, _is_header, expected)


def _is_header(labels: list[str]) -> bool:
    return not set(labels).isdisjoint(_LABELS["student"])


def roster_in(sheet: Sheet | None, state: State) -> Roster:
    """Raises Unusable, with the line, unless every row can be used."""
    if sheet is None:
        return Roster(sorted(state.handed_in))
    remarks: list[str] = []
    rows = _rows(sheet, state, remarks)
    spelled = {name_key(each.group): each.group for each in reversed(rows) if each.group}
    rows = [each._replace(group=spelled[name_key(each.group)]) if each.group else each for each in rows]
    of_groups = {each for each in rows if not (each.group or each.lms_id) and name_key(each.name) in spelled}
    rows = [each for each in rows if each not in of_groups]
    names = [(each.name, each.lms_id) for each in rows]
    joint = group_submissions(state.handed_in, spelled.values(), names) | _shared_folders(rows, state)
    found = identify(
        {name: origin for name, origin in state.handed_in.items() if name not in joint}, names, bool(spelled)
    )
    uses = Counter(name_key(each.name) for each in rows)
    listed = {
        student or safe_name(each.name if uses[name_key(each.name)] == 1 else f"{each.name}_{each.lms_id}"): each
        for student, each in zip(found, rows, strict=True)
    }
    groups: dict[str, list[str]] = {}
    for student, group in sorted(({name: each.group for name, each in listed.items()} | joint).items()):
        if group:
            groups.setdefault(group, []).append(student)
    times = {spelled[name_key(each.name)]: each for each in of_groups}
    return Roster(sorted({*state.handed_in, *listed}), listed, groups, set(joint), times, remarks)


def _shared_folders(rows: list[Listed], state: State) -> dict[str, str]:
    """The group of each folder that several of its members have as their `student`, as on GitHub Classroom."""
    groups: dict[str, list[str | None]] = {}
    for each in rows:
        groups.setdefault(name_key(each.name), []).append(each.group)
    claims = {student: groups.get(name_key(student), []) for student in state.handed_in}
    return {student: own[0] for student, own in claims.items() if len(own) > 1 and own[0] and len(set(own)) == 1}


def column_of(sheet: Sheet, name: str) -> int | None:
    return next((column for column in map(sheet.column, _LABELS[name]) if column is not None), None)


def _rows(sheet: Sheet, state: State, remarks: list[str]) -> list[Listed]:
    columns = [column_of(sheet, name) for name in COLUMNS]
    for place, label in enumerate(sheet.header.labels):
        if place not in columns and _NEARLY.fullmatch(label) and _is_meant_for(label, columns):
            advice = f"The columns that count are {', '.join(COLUMNS)}. Rename it to one of these, or to notes"
            raise Unusable(f"{sheet.path} has a column {sheet.header[place]!r}, which would not be read. {advice}.")
    table = [(row, [_text(row, column) for column in columns]) for row in sheet.body]
    clock = _Dates(sheet, state, [(row, text) for row, cells in table for text in cells[3:]], remarks)
    stand_in = sheet.column("github username") if columns[1] == sheet.column("roster identifier") else None
    rows: dict[tuple[str, str | None], Listed] = {}
    first_of: dict[str, Listed] = {}
    for row, (name, lms_id, group, submitted, due) in table:
        sheet.require_utf8(row, name + lms_id + group)
        if not any((name, lms_id, group, submitted, due)) or name == "Points Possible":  # as in Canvas's gradebook
            continue
        if not name or name == EVERYONE:
            raise sheet.fault(row, "it names no student. A deadline for everyone belongs in the assignment file.")
        lms_id = lms_id or _text(row, stand_in)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", lms_id):
            raise sheet.fault(row, f"a spreadsheet has rounded the lms_id to {lms_id}. Format that column as text.")
        deadline = clock.read(row, due, _END_OF_DAY)
        at = deadline or state.terms.due  # a day with no time is whole days from the deadline
        handed_in = clock.read(row, submitted, (at.hour, at.minute, at.second) if at else _END_OF_DAY)
        group = "" if name_key(group) in _NO_GROUP else group
        each = Listed(name, lms_id_in(lms_id), group or None, handed_in, deadline)
        namesake = first_of.setdefault(name_key(name), each)
        earlier = rows.setdefault((name_key(name), each.lms_id), each)
        if earlier[1:] != each[1:] or bool(namesake.lms_id) != bool(lms_id):
            raise sheet.fault(row, f"{name} is already further up. Keep one row, or give each namesake an lms_id.")
    return list(rows.values())


def lms_id_in(cell: str) -> str | None:
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(cell)) else cell or None


def _is_meant_for(label: str, columns: list[int | None]) -> bool:
    """Whether the column that this label is a near miss of is absent."""
    meant = {"l": "lms_id", "g": "group", "t": "group", "s": "submitted"}.get(label[0], "due")
    return columns[COLUMNS.index(meant)] is None


def _text(row: Row, column: int | None) -> str:
    text = "" if column is None else " ".join(unguarded(row[column]).split())
    return "" if text.lower() in _BLANK else text


class _Dates:
    """A spreadsheet saves all its dates in one order, so one such as 13/02/2027 shows how to read the others."""

    def __init__(self, sheet: Sheet, state: State, cells: list[tuple[Row, str]], remarks: list[str]) -> None:
        self._sheet, self._near, self._remarks = sheet, state.terms.due, remarks
        self._zone = (self._near and self._near.tzinfo) or timezone.utc
        self._shown = {order: text for _, text in cells if (order := dates.shows_day_first(text)) is not None}

    def read(self, row: Row, text: str, clock: tuple[int, int, int]) -> datetime | None:
        try:
            found = dates.readings(text, self._near, self._zone, clock) if text else (None,)
        except dates.NoDate as cause:
            raise self._sheet.fault(row, f"{text!r} {cause}") from None
        if len(found) == 1:
            return found[0]
        one, other = (dates.in_words(each) for each in found if each)
        if len(self._shown) != 1:
            raise self._sheet.fault(
                row,
                f"the date {text!r} is ambiguous: it may be {one} or {other}. Write it like {found[0]:%Y-%m-%d %H:%M}.",
            )
        ((day_first, witness),) = self._shown.items()
        if not self._remarks:
            self._remarks.append(
                f"In {FILE}, {text!r} is read as {other if day_first else one}, since {witness!r} shows that the "
                f"{'day' if day_first else 'month'} comes first there."
            )
        return found[day_first]
