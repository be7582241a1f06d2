"""Splits a submission into parts that cannot affect one another, so that a regrade runs only those that changed."""

import hashlib

from autograder import __version__
from autograder.data.bank import Exercise
from autograder.data.receipt import versions
from autograder.judge.attempts import Attempter
from autograder.judge.doubts import Doubts
from autograder.judge.messages import Job
from autograder.judge.stored import to_json


def split(exercises: list[Exercise], attempter: Attempter) -> list[list[Exercise]]:
    """Units that may run a common module stay together. All keep their order."""
    groups: list[set[str]] = []
    for unit in dict.fromkeys(each.unit for each in exercises):
        joined = {unit, *attempter.modules_of(unit)}
        joined = joined.union(*(group for group in groups if group & joined))
        groups = [group for group in groups if not group & joined] + [joined]
    parts = [[each for each in exercises if each.unit in group] for group in groups]
    return sorted(parts, key=lambda part: exercises.index(part[0]))


def key_of(part: list[Exercise], job: Job, attempter: Attempter, doubts: Doubts, terms: object) -> str:
    """A digest of all that decides the part's results, as long as no part meets a limit. `terms` are the judge's."""
    units = list(dict.fromkeys(each.unit for each in part))
    engine = __version__, versions(sorted({library for each in part for library in each.libraries})), terms
    course = [job.units.get(unit) for unit in units]
    code = [[(name, job.files[name]) for name in attempter.modules_of(unit)] for unit in units]
    rest = job.data, [job.undecided.get(unit) for unit in units], list(map(doubts.receipt_for, part))
    return hashlib.sha256(to_json([engine, units, course, code, rest])).hexdigest()
