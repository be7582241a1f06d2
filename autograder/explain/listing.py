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
    broken = [CodeLine(file_of(each.module), each.broken_at) for each in definitions if each.broken_at]
    result.lines = [line for line in broken[:1] or found.lines if any(_holds(each, line) for each in definitions)]
    shown = [each for each in definitions if each is definitions[0] or any(_holds(each, at) for at in result.lines)]
    result.listings = [_listing(each, result.lines, found.edits) for each in shown]


def repairs(edits: Sequence[Edit]) -> list[Repair]:
    return [Repair(file_of(each.splice.module), each.line, each.before[:400], each.after[:2000]) for each in edits]


def _holds(definition: Definition, line: CodeLine) -> bool:
    return file_of(definition.module) == line.file and definition.first <= line.line <= definition.last


def _listing(definition: Definition, lines: list[CodeLine], edits: Sequence[Edit]) -> Listing:
    marked = [line.line for line in lines if _holds(definition, line)]
    # After an earlier edit of its line, an edit's columns no longer fit the student's text.
    columns = {(each.line, each.before): each.columns for each in edits if each.splice.module == definition.module}
    nearest = sorted(definition.shown, key=lambda line: min(abs(line[0] - at) for at in [definition.first, *marked]))
    listed = [
        ListedLine(number, text, number in marked, columns.get((number, text)))
        for number, text in sorted(nearest[:MAX_LISTED])
    ]
    return Listing(file_of(definition.module), listed)
