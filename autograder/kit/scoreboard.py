"""The scoreboard: where the student stands, what is wrong, and what to do next."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from autograder.kit.checking import Verdict
from autograder.text import CUT, printable

BAR = 20
FAILURES_IN_FULL = 3
_ASCII = str.maketrans({"━": "#", "─": "-", "✗": "x", "✓": "+", "·": "-", "…": "..."})


class Line(NamedTuple):
    text: str
    colour: str = ""  # green, red, yellow or bold

    def fit_for(self, encoding: str | None) -> str:
        if (encoding or "").lower().startswith("utf"):
            return self.text
        return self.text.translate(_ASCII).encode("ascii", "replace").decode()


def scoreboard(
    verdicts: list[Verdict], notes: Iterable[str], complete: bool, width: int = 100, printed: Mapping[str, str] = {}
) -> Iterator[Line]:
    """`complete` says that these are the verdicts on all of the kit's exercises."""
    failing = [verdict for verdict in verdicts if verdict.result.status not in ("passed", "not_started")]
    for unit, group in itertools.groupby(verdicts, key=lambda verdict: verdict.result.name.partition(".")[0]):
        members = list(group)
        if all(verdict.result.status == "not_started" for verdict in members):
            yield Line(f"{unit:<13}not started  ({sum(verdict.result.max_score for verdict in members):g} points)")
            continue
        yield _tally(unit, members)
        for verdict in members:
            if verdict.result.status != "passed":
                in_full = verdict in failing[:FAILURES_IN_FULL]
                yield from exercise_lines(verdict, width, in_full, printed.get(verdict.result.name, ""))
    yield Line("")
    for note in notes:
        yield from _wrapped("Note: ", printable(note, 400), width, "yellow")
    if complete:
        yield _tally("in all", verdicts)
    yield Line(_next_step(verdicts, complete), "bold")


def exercise_lines(verdict: Verdict, width: int = 100, in_full: bool = True, printed: str = "") -> Iterator[Line]:
    result = verdict.result
    name = result.name.partition(".")[2]
    if result.status == "passed":
        yield Line(f"  ✓ {name}  passes the public checks", "green")
        return
    check = next(check for check in result.checks if not check.passed)
    if result.status == "not_started":
        why = "" if "NotImplementedError" in check.message else f": {check.message}"
        yield Line(f"  · {name}  not started{why}")
        return
    yield from _wrapped(f"  ✗ {name}  ", check.title, width, "red")
    indent = " " * 6
    if verdict.fix_first:
        names = " and ".join(helper.partition(".")[2] for helper in verdict.fix_first)
        yield from _wrapped(indent, f"It calls {names}, which is not solved yet. Fix that first.", width, "yellow")
        return
    if in_full and check.input:
        yield from _wrapped(f"{indent}for ", check.input, width, most=8)
    for line in check.message.splitlines()[: None if in_full else 1]:
        yield from _wrapped(indent, line, width)
    for line in printed.splitlines()[:8] if in_full else []:
        yield Line(f"{indent}printed: {printable(line, max(width - 20, 20))}")
    if result.diagnosis:
        yield from _wrapped(indent, result.diagnosis, width, "yellow")


def _tally(label: str, verdicts: list[Verdict]) -> Line:
    solved = [verdict.result for verdict in verdicts if verdict.result.status == "passed"]
    filled = BAR * len(solved) // len(verdicts)
    points = f"{sum(each.max_score for each in solved):g} of {sum(each.result.max_score for each in verdicts):g} points"
    text = f"{label:<13}{'━' * filled}{'─' * (BAR - filled)}  {len(solved):>2} of {len(verdicts):<2}  ({points})"
    return Line(text, "green" if len(solved) == len(verdicts) else "")


def _next_step(verdicts: list[Verdict], complete: bool) -> str:
    unsolved = [verdict for verdict in verdicts if verdict.result.status != "passed"]
    if not unsolved:
        if complete:
            return "All public checks pass; hidden ones decide the mark. Next: python hand_in.py"
        return "These pass. Next: pytest, to check everything"
    attempted = [verdict for verdict in unsolved if verdict.result.status != "not_started"]
    verdict = (attempted or unsolved)[0]
    name = verdict.fix_first[0] if verdict.fix_first else verdict.result.name
    line = next((each.line for each in verdicts if each.result.name == name), None)
    unit, function = name.split(".")
    return f"Next: exercises/{unit}.py{f', line {line}' if line else ''} ({function}), then: pytest -k {function}"


def _wrapped(lead: str, text: str, width: int, colour: str = "", most: int = 6) -> Iterator[Line]:
    lines = textwrap.wrap(
        text, max(width, 60), initial_indent=lead, subsequent_indent=" " * len(lead), max_lines=most, placeholder=CUT
    )
    return (Line(line, colour) for line in lines)
