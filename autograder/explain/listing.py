"""Puts an explanation into a result, with the student's code around its lines."""

from collections.abc import Sequence

from autograder.data.edits import Definition, Edit
from autograder.data.listings import CodeLine, ListedLine, Listing, Repair
from autograder.data.results import ExerciseResult
from autograder.explain.explanation import Explanation
from autograder.runner.compiling import file_of

MAX_LISTED = 60  # lines of one definition


def fill_in(result: ExerciseResult, found: Explanation, definitions: Sequence[Definition]) -> None:
    """The first of the `definitions` is the exercise's own. A line that lies in none of them is dropped."""
    result.diagnosis = " ".join(found.sentences) or None
    broken = [(each.module, each.broken_at) for each in definitions if each.broken_at]
    marked = {each: [line for line in broken[:1] or found.lines if each.holds(*line)] for each in definitions}
    lines = (line for line in broken[:1] or found.lines if any(line in own for own in marked.values()))
    result.lines = [CodeLine(file_of(module), number) for module, number in lines]
    shown = (each for each in definitions if each is definitions[0] or marked[each])
    result.listings = [_listing(each, [number for _, number in marked[each]], found.edits) for each in shown]


def repairs(edits: Sequence[Edit]) -> list[Repair]:
    return [Repair(file_of(each.splice.module), each.line, each.before[:400], each.after[:2000]) for each in edits]


def _listing(definition: Definition, marked: list[int], edits: Sequence[Edit]) -> Listing:
    # After an earlier edit of its line, an edit's columns no longer fit the student's text.
    columns = {(each.line, each.before): each.columns for each in edits if each.splice.module == definition.module}
    nearest = sorted(definition.shown, key=lambda line: min(abs(line[0] - at) for at in [definition.first, *marked]))
    listed = [
        ListedLine(number, text, number in marked, columns.get((number, text)))
        for number, text in sorted(nearest[:MAX_LISTED])
    ]
    return Listing(file_of(definition.module), listed)
