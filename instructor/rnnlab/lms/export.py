"""`rnnlab export`: writes the marks as an LMS imports them. A mark that is in any doubt stays out, and is listed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import Result, harmless
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.marks import has_mark
from rnnlab.grading.publishing import current_results
from rnnlab.lms.gradebooks import MOODLE, Gradebook, Person, read_gradebook
from rnnlab.lms.matching import is_stranger, matches_of
from rnnlab.lms.uploads import Upload
from rnnlab.sheets import number
from rnnlab.terminal import say

_NOT_DUE = {"ex": "excused", "n/a": "not assigned"}  # Canvas's words in a mark's cell
_MOODLE_SKIPS = (
    "Moodle skips each row that was graded after this worksheet was downloaded, also by an earlier upload. To change "
    "such a mark, download the worksheet again and export with that. Or tick the box 'Allow updating records that have "
    "been modified more recently in Moodle than in the spreadsheet', which undoes all changes since the download."
)


@dataclass
class _Account:
    entered: dict[str, Person] = field(default_factory=dict)  # by student
    withheld: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    locked: list[str] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)
    not_due: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    capped: list[str] = field(default_factory=list)
    not_graded: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)


def export_marks(folder: Path, lms: str, gradebook: Path, target: Path, column: str | None) -> int:
    """Returns the exit status, which is 1 if a mark could not be entered."""
    outputs, book, upload = GradedFolder(folder), read_gradebook(lms, gradebook, column), Upload(target, gradebook)
    if outputs.state() is None:
        raise Unusable(f"{folder} holds no marks. Name the folder that `rnnlab grade --out` wrote.")
    with outputs.taken():
        results = current_results(outputs)
        account = _fill(book, results)
        pages = None
        if lms == MOODLE:
            entered = account.entered.items()
            pages = {_feedback_name(person): outputs.feedback(student).read_bytes() for student, person in entered}
        upload.write(book.upload(account.entered.values()), book.sheet.to_bytes(), pages)
    _tell(account, book, len(results))
    if lms == MOODLE:
        say(_MOODLE_SKIPS)
    say(f"Gradebook  {target}" + f"\nFeedback   {upload.feedback}" * (lms == MOODLE))
    return 1 if account.withheld or account.unmatched or account.locked else 0


def _fill(book: Gradebook, results: list[Result]) -> _Account:
    matches, account = matches_of(book, results), _Account()
    if not any(matches):
        raise Unusable(
            f"None of the graded students is in {book.sheet.path}. Is it this assignment's, and from the same LMS?"
        )
    pairs = list(zip(results, matches, strict=True))
    claims = Counter(each.id for result, people in pairs for each in people if not is_stranger(result, each, book))
    for result, people in pairs:
        student, mark = result.student, f"{result.student} ({result.score:g} / {result.max_score:g})"
        if not has_mark(result):
            account.unmarked.append(f"{student}: {'; '.join(result.attention)}")
        elif not people:
            account.unmatched.append(mark)
        elif is_stranger(result, person := people[0], book):
            account.unmatched.append(
                f"{mark}: number {person.id} is {person.name}, who has another name. "
                "Is this a group, or another assignment's worksheet?"
            )
        elif doubt := _doubt(result, people, claims):
            account.withheld.append(f"{student}: {doubt}")
        elif not_due := _NOT_DUE.get(person.row[book.column].lower()):
            account.not_due.append(f"{student}: {not_due}")
        elif person.locked:
            account.locked.append(mark)
        else:
            _enter(book, person, result, account)
    for person in book.people:
        if person.id not in claims:
            (account.not_graded if person.submitted else account.absent).append(f"{person.name} ({person.id})")
    return account


def _doubt(result: Result, people: list[Person], claims: Counter[str]) -> str:
    person = people[0]
    if len(people) > 1:
        return f"the name fits {len(people)} students of the gradebook"
    if claims[person.id] > 1:
        return f"{claims[person.id]} results belong to {person.name}; delete the others from results/ or ungraded/"
    return "; ".join(result.attention)


def _enter(book: Gradebook, person: Person, result: Result, account: _Account) -> None:
    before, score = person.row[book.column], result.score * book.points / result.max_score
    # Canvas takes a bonus above the maximum. Moodle would skip the row without a word.
    if book.lms == MOODLE and result.score > result.max_score:
        account.capped.append(f"{result.student}: {score:.2f} -> {book.points:g}")
        score = book.points
    book.enter(person, score)
    account.entered[result.student] = person
    if before and number(before) != number(after := person.row[book.column]):
        account.replaced.append(f"{result.student}: {before} -> {after}")


def _feedback_name(person: Person) -> str:
    """Moodle goes by the number alone. Every version takes a folder with the closing underscore."""
    name = " ".join(re.findall(r"[^\W_]+", person.name))
    return f"{name}_{person.id}_assignsubmission_file_/feedback.html"


def _tell(account: _Account, book: Gradebook, graded: int) -> None:
    title = book.sheet.header[book.column]
    say(f"Entered {len(account.entered)} of {graded} marks in {title!r}, scaled to {book.points:g} points.")
    for heading, lines, style in (
        ("Withheld until you give a mark in overrides.csv, or grade again", account.withheld, "red"),
        ("Graded, but not in the gradebook", account.unmatched, "red"),
        ("Not entered, since Moodle has locked their grade; unlock it, and download again", account.locked, "red"),
        ("Handed in, but with no mark; you can give one in overrides.csv", account.unmarked, "yellow"),
        ("Submitted in Moodle, but not graded here; download the submissions again", account.not_graded, "yellow"),
        ("In the gradebook, but with no submission; they are left as they are", account.absent, "yellow"),
        ("Left as the gradebook has them", account.not_due, "yellow"),
        ("Above the maximum, which Moodle does not take; entered as the maximum", account.capped, "yellow"),
        ("Marks that were already there, and are replaced", account.replaced, "yellow"),
    ):
        if lines:
            say(f"{heading} ({len(lines)}):", style)
            say("\n".join(f"  {harmless(line)}" for line in lines))
