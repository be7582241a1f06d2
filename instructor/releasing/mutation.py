"""`rnnlab mutate`: lists the mutants of the reference that the hidden checks let through."""

from importlib import util
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.course import Course
from autograder.errors import Unusable
from instructor.releasing.release import BUILT_IN, choose_units
from instructor.releasing.unit_jobs import for_each_unit
from instructor.terminal import say

ACCEPTED = "grading_tests/survivors.toml"

Key = tuple[str, str]


class Outcome(NamedTuple):
    definition: str  # "unit.function"
    line: int
    before: str
    after: str
    status: str

    @property
    def key(self) -> Key:
        return _key(self.definition, self.after)


def mutate(root: Path | None, wanted: str | None, seed: int) -> int:
    """Print the survivors, and return the exit status: 1 if the course gives no reason for one of them."""
    if not util.find_spec("cosmic_ray"):
        raise Unusable("This command needs cosmic-ray. Install rnnlab with its extra `mutation`.")
    course = Course((root or BUILT_IN).resolve())
    units = choose_units(course, wanted)
    accepted = read_accepted(course.root / ACCEPTED)
    found = for_each_unit("instructor.releasing.mutation_run", "Marking the mutants", course, units, seed)
    outcomes = [sorted(map(Outcome._make, each["mutants"]), key=lambda outcome: outcome.line) for each in found]
    return _report(dict(zip(units, outcomes, strict=True)), accepted)


def read_accepted(path: Path) -> dict[Key, str]:
    """The mutated lines that the author has given a reason for."""
    if not path.exists():
        return {}
    try:
        tables = msgspec.toml.decode(path.read_bytes(), type=dict[str, dict[str, dict[str, list[str]]]])
    except (msgspec.DecodeError, UnicodeError) as error:
        form = "It holds tables such as [cells.sigmoid], with entries such as \"The reason.\" = ['the mutated line']."
        raise Unusable(f"{path} cannot be read: {error}. {form}") from None
    accepted: dict[Key, str] = {}
    for unit, definitions in tables.items():
        for name, reasons in definitions.items():
            for reason, lines in reasons.items():
                if not reason.strip():
                    raise Unusable(f"{path} accepts a survivor of {unit}.{name} without a reason.")
                accepted |= {_key(f"{unit}.{name}", line): line for line in lines}
    return accepted


def _key(definition: str, line: str) -> Key:
    return definition, "".join(line.split())


def _report(outcomes: dict[str, list[Outcome]], accepted: dict[Key, str]) -> int:
    rows, surviving = {}, set()
    for unit, mutants in outcomes.items():
        survivors = [each for each in mutants if each.status == "passed"]
        unexplained = [each for each in survivors if each.key not in accepted]
        surviving |= {each.key for each in survivors}
        for each in unexplained:
            say(f"{each.definition}, solutions/{unit}.py:{each.line}", "bold")
            say(f"  - {each.before}")
            say(f"  + {each.after}", "red")
        stopped = sum(each.status == "limit" for each in mutants)
        caught = len(mutants) - len(survivors) - stopped
        rows[unit] = [len(mutants), caught, stopped, len(survivors) - len(unexplained), len(unexplained)]
    for key, line in accepted.items():
        if key[0].partition(".")[0] in outcomes and key not in surviving:
            say(f"{ACCEPTED} accepts a mutant of {key[0]} that is caught, or no longer made: {line}", "yellow")
    totals = [sum(column) for column in zip(*rows.values(), strict=True)]
    heading = ["mutants", "caught", "hit a limit", "accepted", "unexplained"]
    width = max(map(len, [*rows, "total"]))
    say(" " * width + "".join(f"{word:>13}" for word in heading))
    for name, cells in [*rows.items(), ("total", totals)]:
        say(name.ljust(width) + "".join(f"{cell:>13}" for cell in cells))
    if totals[-1]:
        say(f"Strengthen the checks, or give the reason why a mutant may survive in {ACCEPTED}.")
    return 1 if totals[-1] else 0
