"""The scoreboard: where the student stands, what is wrong, and what to do next."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from autograder.data.failures import FailureKind
from autograder.data.ids import ExerciseId
from autograder.data.status import Status
from autograder.data.text import CUT, printable
from autograder.explain import wording
from autograder.kit.checking import Verdict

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
    verdicts: list[Verdict],
    notes: Iterable[str],
    complete: bool,
    width: int = 100,
    printed: Mapping[ExerciseId, str] = {},
) -> Iterator[Line]:
    """`complete` says that these are the verdicts on all of the kit's exercises."""
    failing = [verdict for verdict in verdicts if verdict.result.status.went_wrong]
    for unit, group in itertools.groupby(verdicts, key=lambda verdict: verdict.result.name.unit):
        members = list(group)
        if all(verdict.result.status is Status.NOT_STARTED for verdict in members):
            yield Line(f"{unit:<13}not started  ({sum(verdict.result.max_score for verdict in members):g} points)")
            continue
        yield _tally(unit, members)
        for verdict in members:
            if verdict.result.status is not Status.PASSED:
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
    name, check = result.name.function, result.first_failed
    if not check or not check.failure:
        yield Line(f"  ✓ {name}  passes the public checks", "green")
        return
    if result.status is Status.NOT_STARTED:
        why = "" if check.failure.kind is FailureKind.UNWRITTEN else f": {wording.why_not_started(result)}"
        yield Line(f"  · {name}  not started{why}")
        return
    yield from _wrapped(f"  ✗ {name}  ", check.title, width, "red")
    indent = " " * 6
    if verdict.fix_first:
        yield from _wrapped(indent, wording.fix_first(verdict.fix_first), width, "yellow")
        return
    for line in wording.evidence(check.failure) if in_full else [wording.headline(check.failure)]:
        yield from _wrapped(indent, line, width)
    for line in printed.splitlines()[:8] if in_full else []:
        yield Line(f"{indent}printed: {printable(line, max(width - 20, 20))}")
    if result.diagnosis:
        yield from _wrapped(indent, result.diagnosis, width, "yellow")


def _tally(label: str, verdicts: list[Verdict]) -> Line:
    solved = [verdict.result for verdict in verdicts if verdict.result.status is Status.PASSED]
    filled = BAR * len(solved) // len(verdicts)
    points = f"{sum(each.max_score for each in solved):g} of {sum(each.result.max_score for each in verdicts):g} points"
    text = f"{label:<13}{'━' * filled}{'─' * (BAR - filled)}  {len(solved):>2} of {len(verdicts):<2}  ({points})"
    return Line(text, "green" if len(solved) == len(verdicts) else "")


def _next_step(verdicts: list[Verdict], complete: bool) -> str:
    unsolved = [verdict for verdict in verdicts if verdict.result.status is not Status.PASSED]
    if not unsolved:
        if complete:
            return "All public checks pass; hidden ones decide the mark. Next: python hand_in.py"
        return "These pass. Next: pytest, to check everything"
    attempted = [verdict for verdict in unsolved if verdict.result.status is not Status.NOT_STARTED]
    verdict = (attempted or unsolved)[0]
    name = verdict.fix_first[0] if verdict.fix_first else verdict.result.name
    line = next((each.line for each in verdicts if each.result.name == name), None)
    unit, function = name.unit, name.function
    return f"Next: exercises/{unit}.py{f', line {line}' if line else ''} ({function}), then: pytest -k {function}"


def _wrapped(lead: str, text: str, width: int, colour: str = "") -> Iterator[Line]:
    lines = textwrap.wrap(
        text, max(width, 60), initial_indent=lead, subsequent_indent=" " * len(lead), max_lines=8, placeholder=CUT
    )
    return (Line(line, colour) for line in lines)
