"""`rnnlab export`: fills the marks into an LMS's gradebook. A mark that is in any doubt stays out, and is listed."""

import re
import unicodedata
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import Result, harmless
from rnnlab.files import write_file, zip_bytes
from rnnlab.grading.folder import GradedFolder, has_mark
from rnnlab.grading.publishing import current_results
from rnnlab.intake.students import name_key
from rnnlab.lms.gradebooks import CANVAS, MOODLE, Gradebook, Person, lms_sheet, read_gradebook
from rnnlab.sheets import number
from rnnlab.terminal import say

_NOT_DUE = {"ex": "excused", "n/a": "not assigned"}  # Canvas's words in a mark's cell


@dataclass
class _Account:
    entered: dict[str, Person] = field(default_factory=dict)  # by student
    withheld: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)
    not_due: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)


def export_marks(folder: Path, lms: str, gradebook: Path, target: Path, column: str | None) -> int:
    """Returns the exit status, which is 1 if a mark could not be entered."""
    outputs, book = GradedFolder(folder), read_gradebook(lms, gradebook, column)
    _require_replaceable(target, book)
    archive = target.with_name(f"{target.stem}-feedback.zip")
    if lms == MOODLE and archive.exists() and not _is_feedback(archive):
        raise Unusable(f"{archive} exists, and is not a zip of feedback. Name a new file with --out.")
    if outputs.state() is None:
        raise Unusable(f"{folder} holds no marks. Name the folder that `rnnlab grade --out` wrote.")
    with outputs.taken():
        results = current_results(outputs)
        account = _fill(book, results)
        write_file(target, book.sheet.to_bytes())
        written = [f"Gradebook  {target}"]
        if lms == MOODLE:
            pages = {
                _feedback_name(each): outputs.feedback(name).read_bytes() for name, each in account.entered.items()
            }
            write_file(archive, zip_bytes(pages))
            written.append(f"Feedback   {archive}")
    _tell(account, book, len(results))
    say("\n".join(written))
    return 1 if account.withheld or account.unmatched else 0


def _require_replaceable(target: Path, book: Gradebook) -> None:
    """Only an earlier export is written over."""
    if not target.exists() or (target.is_file() and not target.stat().st_size):
        return
    if target.samefile(book.sheet.path):
        raise Unusable("--out is the gradebook itself. Name a new file, so that you keep the one that you downloaded.")
    try:
        lms_sheet(book.lms, target)
    except Unusable:
        raise Unusable(f"{target} exists, and is not a gradebook. Name a new file with --out.") from None


def _is_feedback(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return all(name.endswith("/feedback.html") for name in archive.namelist())


def _fill(book: Gradebook, results: list[Result]) -> _Account:
    matches, account = _matches(book, results), _Account()
    claims = Counter(person.id for people in matches for person in people)
    if not claims:
        raise Unusable(
            f"None of the graded students is in {book.sheet.path}. Is it this assignment's, and from the same LMS?"
        )
    for result, people in zip(results, matches, strict=True):
        student = result.student
        if not has_mark(result):
            account.unmarked.append(f"{student}: {'; '.join(result.attention)}")
        elif not people:
            account.unmatched.append(f"{student} ({result.score:g} / {result.max_score:g})")
        elif doubt := _doubt(result, people, claims):
            account.withheld.append(f"{student}: {doubt}")
        elif (before := people[0].row[book.column]).lower() in _NOT_DUE:
            account.not_due.append(f"{student}: {_NOT_DUE[before.lower()]}")
        else:
            book.enter(people[0], result.score * book.points / result.max_score)
            account.entered[student] = people[0]
            if before and number(before) != number(after := people[0].row[book.column]):
                account.replaced.append(f"{student}: {before} -> {after}")
    account.absent = [f"{person.name} ({person.id})" for person in book.people if person.id not in claims]
    return account


def _matches(book: Gradebook, results: list[Result]) -> list[list[Person]]:
    """By the LMS's number. A class that was graded from plain folders has none, so there the names must be exact."""
    by_id = {person.id: [person] for person in book.people}
    by_alias: dict[str, list[Person]] = {}
    for person in book.people:
        for alias in set(map(name_key, person.aliases)):
            by_alias.setdefault(alias, []).append(person)

    def match(result: Result) -> list[Person]:
        if result.lms_id is None:
            return by_alias.get(name_key(result.student), [])
        return by_id.get(result.lms_id, []) if book.lms == (MOODLE if result.lms_folder else CANVAS) else []

    return list(map(match, results))


def _doubt(result: Result, people: list[Person], claims: Counter[str]) -> str:
    person = people[0]
    if len(people) > 1:
        return f"the name fits {len(people)} students of the gradebook"
    if claims[person.id] > 1:
        return f"{claims[person.id]} results belong to {person.name}; delete the others from results/ or ungraded/"
    # The folder of a Moodle group has the group's number, which can also be some participant's.
    if result.lms_folder and not _alike(result.student.rpartition("_")[0], person):
        return f"the worksheet's number {person.id} is {person.name}, who has another name"
    return "; ".join(result.attention)


def _alike(name: str, person: Person) -> bool:
    """Under blind marking, the folder and the identifier both say Participant."""
    theirs = _words(f"{person.name} {person.row[0]}")
    return not _words(name) or not _words(person.name) or bool(_words(name) & theirs)


def _words(name: str) -> set[str]:
    """Without the accented letters, which a spreadsheet may have garbled."""
    words = unicodedata.normalize("NFC", name).lower().split()
    return {re.sub("[^a-z]", "", word) or "".join(filter(str.isalpha, word)) for word in words} - {""}


def _feedback_name(person: Person) -> str:
    """Moodle goes by the number alone. Every version takes a folder with the closing underscore."""
    name = " ".join(re.findall(r"[^\W_]+", person.name))
    return f"{name}_{person.id}_assignsubmission_file_/feedback.html"


def _tell(account: _Account, book: Gradebook, graded: int) -> None:
    title = book.sheet.header[book.column]
    say(f"Entered {len(account.entered)} of {graded} marks in {title!r}, scaled to {book.points:g} points.")
    for heading, lines, style in (
        ("Withheld until you settle them, by hand in overrides.csv or by grading again", account.withheld, "red"),
        ("Graded, but not in the gradebook", account.unmatched, "red"),
        ("Handed in, but with no mark; you can give one in overrides.csv", account.unmarked, "yellow"),
        ("In the gradebook, but with no submission; their cells are as they were", account.absent, "yellow"),
        ("Left as the gradebook has them", account.not_due, "yellow"),
        ("Marks that were already there, and are replaced", account.replaced, "yellow"),
    ):
        if lines:
            say(f"{heading} ({len(lines)}):", style)
            say("\n".join(f"  {harmless(line)}" for line in lines))
