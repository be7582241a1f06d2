"""What `grade` prints when it is done."""

import statistics
from pathlib import Path

from rich import box
from rich.table import Table
from rich.text import Text

from autograder.judge import Result, Status, harmless, wording
from rnnlab.grading.marks import TOTAL, has_mark, needs_a_look
from rnnlab.grading.remarks import listing, remarks
from rnnlab.grading.run import ClassOutcome
from rnnlab.pages.class_statistics import untouched
from rnnlab.terminal import console, errors, say

MOST_ROWS = 40


def print_outcome(outcome: ClassOutcome, out: Path) -> None:
    results, graded = outcome.results, set(outcome.graded)
    shown = results if len(results) <= MOST_ROWS else [result for result in results if result.student in graded]
    if 0 < len(shown) <= MOST_ROWS:
        console.print(_table(shown))
    advice = "" if outcome.kind_was_given else " If they are not, give --kind."
    say(f"Read the submissions as {outcome.kind.in_words}.{advice}")
    scores = [result.score for result in results if has_mark(result)]
    spread = f", mean {statistics.mean(scores):.1f}, median {statistics.median(scores):.1f}" if scores else ""
    say(f"{len(scores)} of {len(results)} students have a mark ({len(graded)} graded in this run){spread}.")
    if outcome.changes is not None:
        totals = [change for change in outcome.changes if change.exercise == TOTAL]
        say(f"Totals that changed since the earlier release: {len(totals)}. {out / 'changes.csv'} has every mark.")
        for change in totals[:MOST_ROWS]:
            say(f"  {change.student}: {_mark(change.old)} -> {_mark(change.new)}")
    if outcome.replaced:
        say(f"Other work than last time, with its automatic marks. {out / 'versions'} keeps every version.")
        for change in sorted(outcome.replaced):
            say(f"  {change.student}: {_mark(change.old)} -> {_mark(change.new)}")
    if outcome.rewritten:
        say(f"Written again, since the result's file was damaged: {', '.join(outcome.rewritten)}", "yellow")
    if not scores and not outcome.faults:
        say("No submission could be marked. Is this the release that the class worked on?", "yellow")
    if outcome.absent:
        say(f"Kept from an earlier run, though not among these submissions: {listing(outcome.absent)}", "yellow")
    if idle := [result.student for result in results if untouched(result)]:
        say(f"Nothing is started, so perhaps the wrong files were handed in: {listing(idle)}", "yellow")
    for remark in remarks(outcome.rules, results):
        say(remark, "yellow")
    for result in results:
        if causes := [hold.cause for hold in needs_a_look(result)]:
            fault = result.student in outcome.faults
            text = f"Needs a look: {harmless(result.student)}: {'; '.join(causes)}"
            say(text, "red" if fault else "yellow", errors if fault else console)
    say(f"Marks     {out / 'grades.csv'}\nReport    {out / 'report.html'}\nFeedback  {out / 'feedback'}")


def _mark(score: float | str) -> str:
    return "no mark" if isinstance(score, str) else f"{score:g}"


def _table(results: list[Result]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("student", overflow="fold", max_width=30)
    table.add_column("score", justify="right", no_wrap=True)
    table.add_column("solved", justify="right", no_wrap=True)
    table.add_column("first thing to fix", overflow="fold")
    for result in results:
        solved = sum(exercise.status is Status.PASSED for exercise in result.exercises)
        score = f"{result.score:g} / {result.max_score:g}" if has_mark(result) else "no mark"
        cells = result.student, score, f"{solved} / {len(result.exercises)}", _first_fault(result)
        table.add_row(*(Text(harmless(cell)) for cell in cells))
    return table


def _first_fault(result: Result) -> str:
    if result.override:
        return f"set by hand: {result.override.reason}"
    if not result.graded or not has_mark(result):
        return result.attention[0] if result.attention else "set by hand"
    went_wrong = any(exercise.status.went_wrong for exercise in result.exercises)
    for exercise in result.exercises:
        if exercise.skipped and not exercise.override:
            return f"{exercise.name.unit} is not marked"
        if went_wrong and exercise.status is Status.NOT_STARTED and not exercise.override:
            return f"{exercise.name}: not started"
        if exercise.status.went_wrong and (check := exercise.first_failed) and check.failure:
            return f"{exercise.name}: {exercise.diagnosis or wording.headline(check.failure)[:120]}"
    unstarted = sum(exercise.status is Status.NOT_STARTED for exercise in result.exercises)
    return f"{unstarted} not started" if unstarted else ""
