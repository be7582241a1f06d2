"""Finds each graded student in the gradebook. No stranger may get a mark, so a doubtful match is none."""

import re
import unicodedata

from autograder.judge import Result
from rnnlab.intake.kinds import MOODLE_NAME
from rnnlab.intake.students import name_key
from rnnlab.lms.gradebooks import CANVAS, MOODLE, Gradebook, Person


def matches_of(book: Gradebook, results: list[Result]) -> list[list[Person]]:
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


def is_stranger(result: Result, person: Person, book: Gradebook) -> bool:
    """The folder of a Moodle group has the group's number, which can also be some participant's."""
    folder = MOODLE_NAME.fullmatch(result.lms_folder or "")
    if not folder:
        return False
    words, theirs = _words(folder["name"]), _words(person.name)
    if words and words == _words(re.sub(r"\d", "", person.identifier)):  # blind marking: both say Participant
        return False
    is_group = words != theirs and name_key(folder["name"]) in book.groups
    return is_group or not theirs or not theirs <= words


def _words(name: str) -> set[str]:
    """Without the accented letters, which a spreadsheet may have garbled."""
    words = re.split(r"[\s_-]+", unicodedata.normalize("NFC", name).lower())
    return {re.sub("[^a-z0-9]", "", word) or "".join(filter(str.isalpha, word)) for word in words} - {""}
