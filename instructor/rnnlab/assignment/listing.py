"""`rnnlab list`: what there is to set, and an assignment file to start from."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path

from rich.table import Column, Table
from rich.text import Text

from autograder.errors import Unusable
from autograder.judge import harmless, total
from autograder.proof import Course, nearest
from rnnlab.assignment.file import read_assignment, ready_ones
from rnnlab.assignment.outline import Outlined, outline, unit_summary
from rnnlab.authoring.source import opened_course
from rnnlab.files import write_file
from rnnlab.releasing.choosing import choose_units
from rnnlab.releasing.workbook_text import minutes_of
from rnnlab.terminal import console, say

_HEAD = """\
# Every key is optional. Take away a line's # to use it.
title = "Homework 1"
# course = "Deep learning"
# instructions = "instructions.md"   # shown at the top of the kit's README and of the notebook
# due = {due}    # ends with its offset from UTC
# total = 100                        # scales all points to this sum
# questions = 2                      # points for each written question; without it, they are not counted

# [late]                             # without it nothing is taken off
# percent_per_day = 10
# grace_minutes = 15

# A unit or an exercise: true, false, or its points. What is not named is left out.
[exercises]
"""


def list_command(root: Path | None, wanted: str | None, target: Path | None, ready: str | None) -> None:
    if target and target.exists():
        raise Unusable(f"{target} is there already. Name a new file.")
    if ready and ready.lower() not in ready_ones():
        advice = f"Did you mean {meant}?" if (meant := nearest(ready, ready_ones())) else ""
        raise Unusable(f"There is no ready assignment {ready!r}. {advice or 'They are ' + ', '.join(ready_ones())}")
    remarks: list[str] = []
    with opened_course(root) as source:
        course = source.course
        if ready:
            text = ready_ones()[ready.lower()].read_text("utf-8")
        elif target:
            chosen = choose_units(course, wanted or source.default_units)
            text = "".join(_starter(course, choose_units(course, "all", remarks), chosen))
        else:
            _print_units(course, choose_units(course, wanted or "all", remarks))
        for remark in remarks:
            say(source.relocated(remark, course), "yellow")
    if target:
        write_file(target, text)
        command = ["rnnlab", "release", "DIR", "--assignment", str(target), *(["--course", str(root)] if root else [])]
        say(f"Wrote {target}. Edit it, and then: {shlex.join(command)}")
    elif ready:
        say(text.rstrip())
    else:
        _print_ready()


def _print_units(course: Course, units: list[str]) -> None:
    for unit in units:
        exercises = outline(course, unit)
        console.print(harmless(_about(course, unit, exercises)), style="bold")
        width = max([26, *(len(each.name.function) for each in exercises)])
        table = Table.grid(Column(width=width + 2), Column(justify="right", width=4), Column(), padding=(0, 2))
        for each in exercises:
            line = Text(harmless(each.summary))
            line.append(_builds_on(each), "dim")
            table.add_row(Text(f"  {each.name.function}"), "?" if each.points is None else f"{each.points:g}", line)
        console.print(table)
        say("")


def _print_ready() -> None:
    say("Ready assignments. Release one with: rnnlab release DIR --assignment NAME", "bold")
    for name, path in ready_ones().items():
        about = path.read_text("utf-8").partition("\n")[0].removeprefix("# ")
        say(f"  {name:<12}{read_assignment(path).terms.title}. {about}")
    say("\nWrite your own with: rnnlab list --write FILE.toml   (add --ready NAME to start from one of those)")


def _about(course: Course, unit: str, exercises: list[Outlined]) -> str:
    facts = []
    if all(each.points for each in exercises):
        facts.append(f"{total([each.points or 0 for each in exercises]):g} points")
    if minutes := minutes_of(course, unit):
        facts.append(f"about {minutes} minutes")
    if any(each.core and each.name == unit for each in course.units()):
        facts.append("core")
    facts += [f"needs {library}" for library in course.libraries(unit) if library != "numpy"]
    heading = f"{unit} ({', '.join(facts)})" if facts else unit
    return f"{heading}  {unit_summary(course, unit)}".strip()


def _starter(course: Course, units: list[str], chosen: list[str]) -> Iterator[str]:
    yield _HEAD.format(due=datetime.combine(date.today() + timedelta(days=14), time(23, 59)).astimezone().isoformat())
    for unit in sorted(units, key=lambda unit: unit not in chosen):
        exercises = outline(course, unit)
        yield f"\n# {_comment(_about(course, unit, exercises), 116)}\n"
        for each in exercises:
            points = "true" if each.points is None else f"{each.points:g}"
            entry = f'{"# " * (unit not in chosen)}"{each.name}" = {points}'
            yield f"{entry:<46}  # {_comment(each.summary, 110)}{_builds_on(each)}".rstrip(" #") + "\n"


def _builds_on(exercise: Outlined) -> str:
    return f" Builds on {', '.join(exercise.builds_on)}." if exercise.builds_on else ""


def _comment(text: str, width: int) -> str:
    return textwrap.shorten(re.sub(r"[\x00-\x1f\x7f]", " ", text), width, placeholder=" …")
