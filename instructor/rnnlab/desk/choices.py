"""What a marker can do about each kind of hold."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.judge import Ground, Hold, Result
from rnnlab.desk.classroom import Classroom
from rnnlab.desk.papers import Entry
from rnnlab.grading import overrides
from rnnlab.grading.history import History, Version
from rnnlab.grading.marks import ACCEPT, PENALTY, TOTAL, VERSION, has_mark
from rnnlab.pages.text import counted, number

_MOST_FIELDS = 3
_TELL_OF_ROWS = (Ground.RESUBMITTED, Ground.OUTDATED_OVERRIDE, Ground.GROUP_DIFFERS, Ground.TIME_UNKNOWN)
_ELSE = {
    Ground.UNREADABLE: "Or mend the submission, and run `rnnlab grade` again.",
    Ground.RIVAL_FILES: "Or leave only the right file in the submission, and run `rnnlab grade` again.",
    Ground.TOO_SLOW: "Or run `rnnlab grade` again with a higher `--time-limit`.",
    Ground.EARLIER_RELEASE: "Or run `rnnlab grade` again with this submission.",
    Ground.GRADER_FAULT: "Or run `rnnlab grade` again.",
}


class Slot(NamedTuple):
    """A row that a choice writes."""

    whom: str
    item: str
    entry: Entry = Entry()  # an empty one takes the row away
    label: str = ""  # of the field in which the marker types its value. With none, the value is as given


class Remedy(NamedTuple):
    label: str
    slots: tuple[Slot, ...]
    reason: str | None = None  # to start from. With None, each slot has its own
    private: bool = False  # the student does not see the reason


def cause_of(hold: Hold) -> str:
    """Without its last sentence, if that tells how to do in a file what the choices do."""
    cause, stop, advice = hold.cause.rpartition(". ")
    return sentence(cause if stop and hold.ground in _TELL_OF_ROWS and overrides.FILE in advice else hold.cause)


def sentence(clause: str) -> str:
    """A file's or an exercise's name keeps its small letter."""
    first = clause[:1].upper() if clause.partition(" ")[0].isalpha() else clause[:1]
    return f"{first}{clause[1:].removesuffix('.')}."


def other_ways(holds: list[Hold]) -> list[str]:
    return list(dict.fromkeys(_ELSE[hold.ground] for hold in holds if hold.ground in _ELSE))


def queue(room: Classroom) -> list[str]:
    """Those with no mark come first. A partner is left out who waits only for the shared work."""

    def is_own(result: Result) -> bool:
        return not result.work_of or not set(room.looks[result.student]) <= set(room.looks.get(result.work_of, ()))

    waiting = [result for student in room.looks if is_own(result := room.results[student])]
    return [each.student for each in sorted(waiting, key=lambda each: (has_mark(each), each.student.casefold()))]


def choices_for(room: Classroom, result: Result) -> list[Remedy]:
    holds = room.looks.get(result.student, [])
    found = [choice for hold in holds for choice in _choices(room, result, hold)]
    return list(dict.fromkeys(found))


def version_choice(room: Classroom, history: History, version: Version, whose: str = "") -> Remedy:
    """One member's choice is for all only while no other member has one."""
    student, result = history.student, version.result
    rivals = [name for name in room.papers.rules.roster.team(student) if name != student]
    dropped = [Slot(name, VERSION) for name in rivals if room.papers.entry(name, VERSION)]
    if (chosen := room.papers.entry(student, VERSION)).value == str(version.number):
        reason = chosen.reason
    elif whose:
        reason = "One piece of work counts for the whole group."
    elif version.number == history.latest and not history.failure:
        reason = "It is the latest one."
    else:
        reason = "It earns the most." if result.score >= max(each.result.score for each in history.versions) else ""
    earns = counted(result.score, "point") if has_mark(result) else "no mark"
    label = f"Count {f'the work of {whose}' if whose else f'version {version.number}'} ({earns})"
    return Remedy(label, (Slot(student, VERSION, Entry(str(version.number))), *dropped), reason)


def _choices(room: Classroom, result: Result, hold: Hold) -> Iterator[Remedy]:
    student, work = result.student, room.histories[result.work_of or result.student]
    if hold.ground is Ground.OUTDATED_OVERRIDE:
        yield from _about_rows(room, result, hold)
    elif hold.ground is Ground.RESUBMITTED:
        yield from (version_choice(room, work, version) for version in work.versions)
    elif hold.ground is Ground.GROUP_DIFFERS:
        for name in room.papers.rules.roster.team(student):
            if (history := room.histories[name]).versions:
                own = room.results[name]
                version = history.version(own.version if own.version and not own.work_of else history.latest)
                yield version_choice(room, history, version, whose=name)
        yield from _keep(result, "Keep this member's own mark")
    elif hold.ground is Ground.TIME_UNKNOWN:
        yield Remedy("Set the time", (Slot(work.student, "submitted", label="Handed in at"),))
        yield Remedy("Set a penalty", (Slot(student, PENALTY, label="Points or %"),), "Handed in late.")
        yield from _keep(result, "Keep this mark")
    else:
        yield from _keep(result, "Keep this mark")
        yield Remedy("Set another" if has_mark(result) else "Set a mark", _to_set(result, hold), "")


def _keep(result: Result, label: str) -> Iterator[Remedy]:
    if has_mark(result):
        yield Remedy(label, (Slot(result.student, ACCEPT),), "Looked at, and kept.", private=True)


def _to_set(result: Result, hold: Hold) -> tuple[Slot, ...]:
    """A field for each mark that waits, or for the total if they are many."""
    marks = {each.name: each.max_score for each in result.exercises}
    marks |= {each.name: each.max_score for each in result.questions}
    if not 0 < len(hold.exercises) <= _MOST_FIELDS or not marks.keys() >= set(hold.exercises):
        return (Slot(result.student, TOTAL, label=f"Total, of {number(result.max_score)}"),)
    return tuple(
        Slot(result.student, name, label=f"{name.function}, of {number(marks[name])}") for name in hold.exercises
    )


def _about_rows(room: Classroom, result: Result, hold: Hold) -> Iterator[Remedy]:
    owners = room.outdated_rows(result.student, hold)
    slots = tuple(Slot(whom, item, room.papers.entry(whom, item)) for item, whom in owners.items())
    first = f"{slots[0].entry.value} for {slots[0].item.rpartition('.')[2]}"
    what = first if len(slots) == 1 else f"the {len(slots)} marks set by hand"
    yield Remedy(f"Confirm {what}", slots)
    yield Remedy(f"Drop {what}", tuple(slot._replace(entry=Entry()) for slot in slots))
    if len(slots) == 1:
        yield Remedy("Set another", (slots[0]._replace(entry=Entry(), label="Points"),), slots[0].entry.reason)
