"""`rnnlab mutate`: lists the mutants of the reference that the hidden checks let through."""

from pathlib import Path

import msgspec
from rich import box
from rich.table import Table

from autograder.errors import Unusable
from autograder.judge import ExerciseId, Status
from autograder.proof import MutantOutcome, mark_mutants
from rnnlab.authoring.source import CourseSource, opened_course
from rnnlab.built_in import BUILT_IN
from rnnlab.extras import require_extra
from rnnlab.releasing.choosing import choose_units
from rnnlab.terminal import console, say, track

ACCEPTED = "grading_tests/survivors.toml"

Key = tuple[ExerciseId, str]


def list_survivors(root: Path | None, wanted: str | None, seed: int) -> int:
    """Print the survivors, and return the exit status: 1 if the course gives no reason for one of them."""
    require_extra("mutation", "cosmic_ray", "This command")
    with opened_course(root) as source:
        source.require_whole(units := choose_units(source.course, wanted or source.default_units))
        accepted = read_accepted(BUILT_IN / ACCEPTED) if source.is_layered else {}
        accepted |= read_accepted(source.root / ACCEPTED)
        return _report(mark_mutants(source.course, units, seed, track), accepted, source)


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
                accepted |= {_key(ExerciseId.of(unit, name), line): line for line in lines}
    return accepted


def _key(definition: ExerciseId, line: str) -> Key:
    return definition, "".join(line.split())


def _report(outcomes: dict[str, list[MutantOutcome]], accepted: dict[Key, str], source: CourseSource) -> int:
    rows, surviving = {}, set()
    for unit, mutants in outcomes.items():
        survivors = [each for each in mutants if each.status is Status.PASSED]
        unexplained = [each for each in survivors if _key(each.definition, each.after) not in accepted]
        surviving |= {_key(each.definition, each.after) for each in survivors}
        for each in unexplained:
            say("{}, {}:{}".format(each.definition, *source.origin(f"solutions/{unit}.py", each.line)), "bold")
            say(f"  - {each.before}")
            say(f"  + {each.after}", "red")
        stopped = sum(each.status is Status.LIMIT for each in mutants)
        caught = len(mutants) - len(survivors) - stopped
        rows[unit] = [len(mutants), caught, stopped, len(survivors) - len(unexplained), len(unexplained)]
    for key, line in accepted.items():
        if key[0].unit in outcomes and key not in surviving:
            say(f"{ACCEPTED} accepts a mutant of {key[0]} that is caught, or no longer made: {line}", "yellow")
    totals = [sum(column) for column in zip(*rows.values(), strict=True)]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    table.add_column("unit")
    for heading in ("mutants", "caught", "hit a limit", "accepted", "unexplained"):
        table.add_column(heading, justify="right")
    for name, cells in [*rows.items(), ("total", totals)]:
        table.add_row(name, *map(str, cells))
    console.print(table)
    if totals[-1]:
        say(f"Strengthen the checks, or give the reason why a mutant may survive in {ACCEPTED}.")
    return 1 if totals[-1] else 0
