"""The scoreboard: where the student stands, what is wrong, and what to do next."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from autograder.data.failures import Failure, FailureKind
from autograder.data.ids import ExerciseId
from autograder.data.listings import CodeLine, part_of
from autograder.data.results import ExerciseResult
from autograder.data.status import Status
from autograder.data.text import CUT, harmless, printable
from autograder.explain import excerpts, wording
from autograder.kit.checking import Verdict

BAR = 20
FAILURES_IN_FULL = 3
ALL_PASS = "All public checks pass; hidden ones decide the mark. Next: python hand_in.py"
_ASCII = str.maketrans({"│": "|", "━": "#", "─": "-", "✗": "x", "✓": "+", "·": "-", "…": "..."})


class Line(NamedTuple):
    text: str
    colour: str = ""  # green, red, yellow or bold
    code: excerpts.Row = ()  # the text in pieces, if it is the student's code
    to_paste: bool = False

    def fit_for(self, encoding: str | None, coloured: bool = False) -> str:
        """Only code is `coloured` here."""
        unicode = (encoding or "").lower().startswith("utf")
        if self.code:
            row = self.code if unicode else [piece._replace(text=_as_wide_in_ascii(piece.text)) for piece in self.code]
            return excerpts.as_ansi(row) if coloured else excerpts.as_plain(row)
        if unicode:
            return self.text
        if self.to_paste:  # inside a string, an escape means the same
            return self.text.encode("ascii", "backslashreplace").decode()
        return self.text.translate(_ASCII).encode("ascii", "replace").decode()


def _as_wide_in_ascii(text: str) -> str:
    """So that the carets still stand under their place."""
    return "".join(char if char.isascii() else "|" if char == "│" else "?" * excerpts.columns(char) for char in text)


def scoreboard(
    verdicts: list[Verdict],
    notes: Iterable[str],
    complete: bool,
    width: int = 100,
    printed: Mapping[ExerciseId, str] = {},
    highlighted: bool = False,
    snippet: bool | None = None,
) -> Iterator[Line]:
    """`complete` says that these are the verdicts on all of the kit's exercises.

    `snippet` says whether to print Python that repeats the first failure. It is None where that cannot be asked for.
    """
    failing = [verdict for verdict in verdicts if verdict.result.status.went_wrong]
    column = max([12, *(len(verdict.result.name.unit) for verdict in verdicts)])
    for unit, group in itertools.groupby(verdicts, key=lambda verdict: verdict.result.name.unit):
        members = list(group)
        if all(verdict.result.status is Status.NOT_STARTED for verdict in members):
            points = sum(verdict.result.max_score for verdict in members)
            yield Line(f"{unit:<{column}} not started  ({points:g} points)")
            continue
        yield tally(unit.ljust(column), members)
        for verdict in members:
            if not verdict.passes:
                in_full = verdict in failing[:FAILURES_IN_FULL]
                yield from exercise_lines(verdict, width, in_full, printed.get(verdict.result.name, ""), highlighted)
    yield Line("")
    own = (wording.first_snippet(verdict.result) for verdict in failing if not verdict.fix_first)
    if again := next(filter(None, own), None):
        if snippet:
            yield from (Line(f"{wording.SEE_IT_AGAIN}:"), Line(""))
            yield from (Line(line, to_paste=True) for line in [*again, ""])
        elif snippet is not None and not complete:
            yield Line("For Python that makes it happen again, add --snippet")
    yield from note_lines(notes, width)
    if complete:
        yield tally("in all".ljust(column), verdicts)
    yield Line(_next_step(verdicts, complete), "bold")


def exercise_lines(
    verdict: Verdict, width: int = 100, in_full: bool = True, printed: str = "", highlighted: bool = False
) -> Iterator[Line]:
    result = verdict.result
    name, check = result.name.function, result.first_failed
    if not check or not check.failure:
        yield Line(f"  ✓ {name}  passes the public checks", "green")
        return
    if result.status is Status.NOT_STARTED:
        why = "" if check.failure.kind is FailureKind.UNWRITTEN else f": {wording.why_not_started(result)}"
        yield Line(f"  · {name}  not started{why}")
        return
    yield from wrapped(f"  ✗ {name}  ", check.title, width, "red")
    indent = " " * 6
    if verdict.fix_first:
        yield from wrapped(indent, wording.fix_first(verdict.fix_first), width, "yellow")
        return
    for line in (
        wording.evidence(_less_marked_frame(check.failure, result)) if in_full else [wording.headline(check.failure)]
    ):
        yield from wrapped(indent, line, width)
    for line in printed.splitlines()[:8] if in_full else []:
        yield Line(f"{indent}printed: {printable(line, max(width - 20, 20))}")
    yield from _marked_lines(result, indent, width, highlighted)
    if result.diagnosis:
        yield from wrapped(indent, result.diagnosis, width, "yellow", most=24)  # it may name several mistakes
    if result.charged_in:
        yield from wrapped(indent, wording.charged_elsewhere(result.charged_in), width)


def note_lines(notes: Iterable[str], width: int = 100, indent: str = "") -> Iterator[Line]:
    for note in notes:
        yield from wrapped(f"{indent}Note: ", printable(note, 400), width, "yellow")


def place_to_edit(verdict: Verdict) -> str:
    """The first line at fault, or else where the function starts."""
    result = verdict.result
    if result.lines:
        return harmless(f"exercises/{result.lines[0].file}, line {result.lines[0].line}")
    return f"exercises/{result.name.unit}.py{f', line {verdict.line}' if verdict.line else ''}"


def _marked_lines(result: ExerciseResult, indent: str, width: int, highlighted: bool) -> Iterator[Line]:
    """The student has the file open, so the rest of the function is left out."""
    for listing in excerpts.by_file(result.listings):
        marked = [line for line in listing.lines if line.marked]
        if marked and listing.cell:
            yield Line(f"{indent}in cell {listing.cell}:")
        elif marked and listing.file != f"{result.name.unit}.py":
            yield Line(f"{indent}in exercises/{printable(listing.file)}:")
        for row in excerpts.text_rows(marked, max(width, 60) - len(indent) - 1, highlighted, among_others=False):
            yield Line(indent + excerpts.as_plain(row), code=[excerpts.Piece(indent), *row])


def _less_marked_frame(failure: Failure, result: ExerciseResult) -> Failure:
    """A traceback of one line says no more than that line does when it is marked."""
    marked = ((each, line) for each in result.listings for line in each.lines if line.marked)
    shown = {CodeLine(part_of(each.file, each.cell), line.number) for each, line in marked}
    is_shown = len(failure.frames) == 1 and CodeLine(failure.frames[0].file, failure.frames[0].line) in shown
    return replace(failure, frames=[]) if is_shown else failure


def tally(label: str, verdicts: list[Verdict]) -> Line:
    solved = [verdict.result for verdict in verdicts if verdict.passes]
    filled = BAR * len(solved) // len(verdicts)
    points = f"{sum(each.max_score for each in solved):g} of {sum(each.result.max_score for each in verdicts):g} points"
    text = f"{label:<12} {'━' * filled}{'─' * (BAR - filled)}  {len(solved):>2} of {len(verdicts):<2}  ({points})"
    return Line(text, "green" if len(solved) == len(verdicts) else "")


def next_exercise(verdicts: list[Verdict]) -> ExerciseId | None:
    """The first that was attempted and fails, or the helper that it waits for; else the first that is not started."""
    unsolved = [verdict for verdict in verdicts if not verdict.passes]
    attempted = [verdict for verdict in unsolved if verdict.result.status is not Status.NOT_STARTED]
    return next(((*verdict.fix_first, verdict.result.name)[0] for verdict in attempted or unsolved), None)


def _next_step(verdicts: list[Verdict], complete: bool) -> str:
    if not (name := next_exercise(verdicts)):
        if complete:
            return ALL_PASS
        return "These pass. Next: pytest, to check everything"
    place = next((place_to_edit(each) for each in verdicts if each.result.name == name), f"exercises/{name.unit}.py")
    return f"Next: {place} ({name.function}), then: pytest -k {name.function}"


def wrapped(lead: str, text: str, width: int, colour: str = "", most: int = 8) -> Iterator[Line]:
    lines = textwrap.wrap(
        text, max(width, 60), initial_indent=lead, subsequent_indent=" " * len(lead), max_lines=most, placeholder=CUT
    )
    return (Line(harmless(line), colour) for line in lines)
