"""Tells which submission is whose: a roster calls people by name or number, and a download in a way of its own."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from rnnlab.grading.state import Origin
from rnnlab.intake.kinds import letters_of, spellings_of
from rnnlab.intake.students import name_key, safe_name

Named = tuple[str, str | None]  # a name on the roster, and its lms_id


def group_submissions(handed_in: Mapping[str, Origin], groups: Iterable[str], people: list[Named]) -> dict[str, str]:
    """The group of each submission that is named after one, as in an LMS's download of a group assignment."""
    groups = list(groups)
    uses = Counter(map(letters_of, groups))
    named = {letters_of(group): group for group in groups if uses[letters_of(group)] == 1 and letters_of(group)}
    named |= {name_key(group): group for group in groups}
    persons = {name_key(name) for name, _ in people}
    found = {}
    for student, origin in handed_in.items():
        names = [student] * (origin.doubtful or not origin.lms_id) + [_without_number(student)] * bool(origin.lms_id)
        group = next((named[key] for name in names for key in (name_key(name), letters_of(name)) if key in named), None)
        # A row under the submission's own name makes it a person's, unless another row has that person's number.
        if group and (name_key(student) not in persons or _is_anothers(origin.lms_id, student, people)):
            found[student] = group
    return found


def _is_anothers(number: str | None, student: str, people: list[Named]) -> bool:
    return bool(number) and any(lms_id == number and name_key(name) != name_key(student) for name, lms_id in people)


def identify(handed_in: Mapping[str, Origin], people: list[Named], has_groups: bool) -> list[str | None]:
    """Each person's submission: by its very name, else by the LMS's number, else by the name in a download."""
    found: list[str | None] = [None] * len(people)

    def pair(of_person: Callable[[str, str | None], Iterable[str]], of_work: Callable[[str], str | None]) -> None:
        """Only where one person and one submission fit each other, and no third fits either."""
        taken = set(found)
        work: dict[str | None, list[str]] = {}
        for student in (student for student in handed_in if student not in taken):
            work.setdefault(of_work(student), []).append(student)
        fitting = {
            place: {student for key in of_person(*person) if key for student in work.get(key, ())}
            for place, person in enumerate(people)
            if not found[place]
        }
        claims = Counter(student for students in fitting.values() for student in students)
        for place, students in fitting.items():
            if len(students) == 1 and claims[student := students.pop()] == 1:
                found[place] = student

    names = {lms_id: name for name, lms_id in people}

    def number(student: str) -> str | None:
        """A group's number, or a number in a group's name, can also be some stranger's."""
        origin = handed_in[student]
        if origin.doubtful or (origin.in_moodle and has_groups):
            words = map(letters_of, re.split(r"[\s,._-]+", names.get(origin.lms_id, "")))
            if not any(len(word) > 1 and word in letters_of(_without_number(student)) for word in words):
                return None
        return origin.lms_id

    pair(lambda name, _: [safe_name(name)], str)
    pair(lambda name, _: [name_key(safe_name(name))], name_key)
    pair(lambda name, lms_id: [lms_id or name], number)
    pair(lambda name, _: spellings_of(name), lambda name: handed_in[name].lms_id and letters_of(_without_number(name)))
    return found


def _without_number(student: str) -> str:
    return student.rpartition("_")[0]
