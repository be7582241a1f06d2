"""The one wording of feedback. The scoreboard, the pages, nbgrader and Gradescope only lay it out.

What stands between backticks is code.
"""

from collections.abc import Iterable, Iterator, Sequence

from autograder.data.failures import Failure, FailureKind, ShownCall, Use
from autograder.data.holds import Ground
from autograder.data.ids import ExerciseId
from autograder.data.listings import Listing, part_of
from autograder.data.results import ExerciseResult, Result
from autograder.data.text import harmless
from autograder.explain import excerpts

ONE_LINE = 72  # the longest call that is not broken into its arguments
TEXT_WIDTH = 100
SEE_IT_AGAIN = "To see it again, run this in your kit's folder"

_OUTCOMES = {
    FailureKind.WRONG_VALUE: "expected {0.expected}{at}, got {0.got}",
    FailureKind.RAISED: "raised {0.got}",
    FailureKind.RETURNED: "returned {0.got}",
    FailureKind.REJECTED: "gave {0.got}{at}",
    FailureKind.NOT_PLAIN: "returned {0.got}, which is not plain data (numbers, strings, lists, arrays)",
    FailureKind.TOO_LARGE: "returned {0.got}, which is far larger than the answer",
    FailureKind.CHANGED_ARGUMENT: "it changed its argument {0.got}",
    FailureKind.UNWRITTEN: "it still raises NotImplementedError",
    FailureKind.NOT_RUN: "not run, because the check above ended the attempt",
    FailureKind.OTHER: "{0.detail}",
}


def headline(failure: Failure) -> str:
    outcome = _OUTCOMES[failure.kind].format(failure, at=f" {place(failure)}".rstrip())
    if failure.kind is FailureKind.REJECTED:
        together = any(each.outcome for each in failure.earlier)
        outcome += "; the check rejects the results together" if together else ", which the check rejects"
    return f"expected {failure.should_raise}, but it {outcome}" if failure.should_raise else outcome


def place(failure: Failure) -> str:
    """Where in the result `expected` and `got` stand, unless they are all of it."""
    index = f"at {failure.place}" * bool(failure.place) + f" (in {failure.part})" * bool(failure.part)
    return f"{index} from the helper {failure.use.adapter}".strip() if failure.use and failure.use.measures else index


def remarks(failure: Failure) -> list[str]:
    """What a reader needs beside the call and its outcome, to take them rightly."""
    said = [f"They first differ at `{failure.entry}`."] * bool(failure.entry)
    if failure.detail and failure.kind in (FailureKind.WRONG_VALUE, FailureKind.REJECTED):
        said.append(f"The check says: {failure.detail}")
    if failure.derived:
        due, found = failure.derived
        said.append(f"From this the check works out a value of its own, which should be {due} and is {found}.")
    said += [_earlier(each, failure.call) for each in failure.earlier]
    if failure.varies:
        said.append(
            "Your code does not always give the same for the same call: it keeps something, is random, or reads "
            "entries that it never set."
        )
    if failure.use and failure.call:
        said.append(_use(failure.use, failure.call.function))
    if failure.stand_ins:
        names = " and ".join(f"`{name}`" for name in failure.stand_ins)
        said.append(f"This is with a correct {names} in place of yours.")
    return said


def _earlier(shown: ShownCall, last: ShownCall | None) -> str:
    """An object's history is not told again."""
    steps = shown.statements
    if steps and shown.outcome and last and last.statements[: len(steps)] == steps:
        return f"Step {len(steps)} of this, `{steps[-1]}`, gave {shown.outcome}."
    return f"This call came after `{call(shown)}`" + f", which gave {shown.outcome}" * bool(shown.outcome) + "."


def origin(failure: Failure) -> list[str]:
    return ["This case is among the public ones in your kit."] * failure.public


def _use(use: Use, function: str) -> str:
    given = f", given `{', '.join(use.arguments)}`" if use.arguments else ""
    text = f"Your `{function}` is called by the check's helper `{use.adapter}` in {use.file}{given}."
    if use.measures:
        text += " What is compared is the helper's result."
    return f'{text} Its docstring: "{use.purpose}"' if use.purpose else text


def traceback(failure: Failure) -> list[str]:
    return [f"{frame.file}, line {frame.line}, in {frame.function}: {frame.code}" for frame in failure.frames]


def message(failure: Failure) -> str:
    return "\n".join([headline(failure), *traceback(failure), *remarks(failure)])


def call(shown: ShownCall | None, broken: bool = False) -> str:
    """If it may be `broken`, a long call has each argument on a line of its own."""
    if shown is None:
        return ""
    if shown.statements:
        return ("\n" if broken else "; ").join(shown.statements)
    text = f"{shown.function}({', '.join(shown.arguments)})"
    if not broken or len(text) <= ONE_LINE:
        return text
    return f"{shown.function}(\n  " + ",\n  ".join(shown.arguments) + ")"


def evidence(failure: Failure) -> list[str]:
    """The call, and what came of it."""
    return [f"for {call(failure.call)}"] * bool(failure.call) + message(failure).splitlines() + origin(failure)


def functions(exercises: Sequence[ExerciseId]) -> str:
    *others, last = (f"`{exercise.function}`" for exercise in exercises)
    return f"{', '.join(others)} and {last}" if others else last


def follow_through(helpers: Sequence[ExerciseId]) -> str:
    instead = "a correct one in its" if len(helpers) == 1 else "correct ones in their"
    return (
        f"This calls your {functions(helpers)}, which went wrong. "
        f"It was marked with {instead} place, so you are not charged again."
    )


def charged_here(helper: ExerciseId, callers: Sequence[ExerciseId], only: bool = True) -> str:
    verbs = "calls it, and was" if len(callers) == 1 else "call it, and were"
    lead = "Charged only here: your" if only else "Your"
    return f"{lead} {functions(callers)} {verbs} marked with a correct `{helper.function}`."


def charged_elsewhere(exercises: Sequence[ExerciseId]) -> str:
    return (
        f"This shares a slip with your {functions(exercises)}, where it is charged. Here it was mended before marking."
    )


def shared_slip(others: Sequence[ExerciseId], only: bool = True) -> str:
    lead = "Charged only here: the" if only else "The"
    return f"{lead} same slip was mended before marking your {functions(others)}."


def near_miss(exercise: ExerciseResult) -> str:
    return f"Much of this is right, so it keeps {exercise.near_miss:.10g} more than its checks earned."


def not_an_array(helper: ExerciseId) -> str:
    return (
        f"{helper.function} has the right values, but in a list or an array of objects; "
        "what calls it was marked with an array of numbers in its place"
    )


def fix_first(helpers: Sequence[ExerciseId]) -> str:
    names = " and ".join(helper.function for helper in helpers)
    return f"It calls {names}, which is not solved yet. Fix that first."


def why_not_started(exercise: ExerciseResult) -> str:
    check = exercise.first_failed
    return headline(check.failure) if check and check.failure else ""


def why_not_graded(result: Result) -> str:
    """For the student. A fault's details may quote the hidden checks."""
    if not result.holds:
        return "the cause was not recorded"
    first = result.holds[0]
    return "the grader failed, which is no fault of yours" if first.ground is Ground.GRADER_FAULT else first.cause


def charges(exercise: ExerciseResult, exercises: Sequence[ExerciseResult]) -> list[str]:
    """Where this exercise was spared a mistake that another pays for, and where it pays for others."""
    said = [follow_through(exercise.follow_through)] if exercise.follow_through else []
    if exercise.charged_in:
        said.append(charged_elsewhere(exercise.charged_in))
    if mended := [other.name for other in exercises if exercise.name in other.charged_in]:
        said.append(shared_slip(mended, _is_charged_only_in(exercise, exercises)))
    if callers := [other.name for other in exercises if exercise.name in other.follow_through]:
        said.append(charged_here(exercise.name, callers, not mended and _is_charged_only_in(exercise, exercises)))
    return said


def _is_charged_only_in(exercise: ExerciseResult, exercises: Sequence[ExerciseResult]) -> bool:
    """Any two exercises may share code, so all others that went wrong must be known to do so on other lines."""
    others = [other for other in exercises if other.name != exercise.name and other.status.went_wrong]
    apart = (exercise.lines and other.lines and set(exercise.lines).isdisjoint(other.lines) for other in others)
    return exercise.score < exercise.max_score and all(apart)


def caption(listing: Listing) -> str:
    *others, last = [str(line.number) for line in listing.lines if line.marked] or [""]
    numbers = f"lines {', '.join(others)} and {last}" if others else f"line {last}"
    return part_of(listing.file, listing.cell) + f": look at {numbers}" * bool(last)


def snippet(failure: Failure) -> list[str]:
    """It is shown with no indent and no wrapping, so that it can be pasted."""
    return [harmless(line) for line in failure.reproduce.rstrip().split("\n")] if failure.reproduce else []


def explanation(exercise: ExerciseResult, exercises: Sequence[ExerciseResult] = ()) -> list[str]:
    """The sentences that come before the code."""
    if exercise.first_failed and not exercise.status.went_wrong:
        return [harmless(f"Not started: {why_not_started(exercise)}")]
    return [harmless(said) for said in (exercise.diagnosis, *charges(exercise, exercises)) if said]


def code_as_text(listing: Listing, coloured: bool = False) -> list[str]:
    rows = excerpts.text_rows(listing.lines, TEXT_WIDTH, coloured, among_others=True)
    return [harmless(caption(listing)), *map(excerpts.as_ansi if coloured else excerpts.as_plain, rows)]


def breakdown(exercise: ExerciseResult) -> Iterator[str]:
    """The checks, and whatever else makes their points add up to the score."""
    if exercise.first_failed and not exercise.status.went_wrong:
        return
    said: list[str] = []
    for check in exercise.checks:
        points = f" ({check.points * check.passed:.10g} / {check.points:.10g})" if check.points else ""
        yield harmless(f"{'✓' if check.passed else '✗'} {check.title}{points}")
        if check.failure and evidence(check.failure) != said:
            said = evidence(check.failure)
            yield from (f"    {harmless(line)}" for line in said)
    if exercise.near_miss and any(check.points for check in exercise.checks):
        yield f"+ {near_miss(exercise)}"


def first_snippet(exercise: ExerciseResult) -> list[str]:
    failures = (check.failure for check in exercise.checks if check.failure and exercise.status.went_wrong)
    return next(filter(None, map(snippet, failures)), [])


def as_text(
    exercise: ExerciseResult, exercises: Sequence[ExerciseResult] = (), coloured: bool = False
) -> Iterator[str]:
    """All the feedback on one of these exercises, line by line. The only escapes in it are its own colours."""
    again = first_snippet(exercise)
    paragraphs: Iterable[list[str]] = (
        *([said] for said in explanation(exercise, exercises)),
        *(code_as_text(listing, coloured) for listing in excerpts.by_file(exercise.listings)),
        list(breakdown(exercise)),
        again and [f"{SEE_IT_AGAIN}:", "", *again],
    )
    for index, paragraph in enumerate(filter(None, paragraphs)):
        yield from [""] * bool(index) + paragraph
