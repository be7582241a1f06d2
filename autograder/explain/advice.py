"""The sentences for mistakes that nobody foresaw. They name the kind of a mistake, and never its mend."""

from autograder.data.attempts import Place
from autograder.data.edits import Edit, EditKind
from autograder.explain.traits import Split
from autograder.runner.compiling import file_of
from autograder.runner.unset_memory import FILLER

# One slip can show in more ways than the known mistake or the edit that stands for it, so this is never certain.
MORE_IS_WRONG = "Something else may be wrong as well."
# An author's advice may call the rest right, as in "One sequence works, but a batch does not".
EACH_ALONE = "Each mistake is described as if it were the only one."
# Two mistakes may add up to a third: a window that is reversed and read at its start gives only the last step.
TOGETHER = f"Together, those mistakes would give results like yours. {EACH_ALONE}"
REMEMBERS = "A call that fails after others is right when it is made first: something is kept between calls, or random."
UNSET = f"Part of your result is memory that was never set. Here it reads {FILLER}, or {int(FILLER)} as an integer."

_LONGEST_QUOTE = 40
# Each is true of any edit of its kind that is confirmed. `{it}` is the part at fault.
_OF_EDITS = {
    EditKind.VARIABLE: "{it} is not the value that is needed there",
    EditKind.FUNCTION: "{it} is not the right one to use",
    EditKind.OPERATOR: "{it} is the wrong operation",
    EditKind.SIGN: "a sign is wrong",
    EditKind.ARITHMETIC: "the arithmetic does not give the number that is needed",
    EditKind.COMPARISON: "the comparison does not come out as it should",
    EditKind.BOUNDARY: "{it} decides wrongly when its two sides are equal",
    EditKind.CONDITION: "a condition is wrong",
    EditKind.CONSTANT: "the constant {it} is wrong",
    EditKind.OFF_BY_ONE: "something is off by one",
    EditKind.INDEX: "the wrong entries are picked",
    EditKind.POSITION: "an item and its position are mixed up",
    EditKind.MISSING_KEY: "a key is looked up that may not be there",
    EditKind.REMEMBERED: "the call starts with what an earlier call has left behind",
    EditKind.GENERATOR: "the random numbers do not come from the generator that should be used",
    EditKind.AXIS: "the work is done along the wrong axes",
    EditKind.TRANSPOSE: "an array's axes are in the wrong order",
    EditKind.SHAPE: "a value has the wrong shape",
    EditKind.TYPE: "a value has the wrong type",
    EditKind.ORDER: "two things are in the wrong order",
    EditKind.DIRECTION: "something runs in the wrong direction",
    EditKind.BRACKETS: "the operations are grouped wrongly; check the brackets",
    EditKind.ARGUMENT: "a call does not get the right arguments",
    EditKind.MISSING_TERM: "a term or a factor is missing",
    EditKind.EXTRA_TERM: "{it} does not belong in the formula",
    EditKind.EXTRA_OUTPUT: "more is returned than the task asks for",
    EditKind.ZERO_DIVISOR: "the divisor can be zero",
    EditKind.IGNORED: "an argument is ignored where it should be used",
    EditKind.MISSING_STEP: "a value is not yet what is needed there; a step may be missing",
    EditKind.EXTRA_STEP: "a step is taken that does not belong there",
    EditKind.IN_PLACE: "a value is used that gets changed while it is still needed as it was",
    EditKind.UPDATE: "the variable is updated in the wrong way",
    EditKind.NOT_KEPT: "a new value is computed, but not stored where it is needed afterwards",
    EditKind.NOT_RETURNED: "the result is at hand, but it is not returned",
    EditKind.PLACEMENT: "the statement is in the wrong block; check what belongs inside the loop or the branch",
    EditKind.TOO_EARLY: "the statement runs too early",
    EditKind.FLOW: "the loop or the branch does not go on as it should",
    EditKind.EXTRA_STATEMENT: "the statement spoils the result",
    EditKind.PARENT_INIT: "the object is set up before its parent class has been initialised",
}


def _on(line: Place, unit: str) -> str:
    module, number = line
    return f"line {number}" if module == unit else f"line {number} of {file_of(module)}"


def of_edit(edit: Edit, unit: str, as_written: bool) -> str:
    """A line that is not `as_written` has an earlier edit in it, so it is not quoted."""
    part = edit.before[slice(*edit.columns)].strip()
    quotable = as_written and 0 < len(part) <= _LONGEST_QUOTE and "`" not in part and part.isprintable()
    return f"On {_on(edit.at, unit)}, {_OF_EDITS[edit.kind].format(it=f'`{part}`' if quotable else 'a part of it')}."


def _when(split: Split) -> str:
    return f"{'whenever' if split.is_exact else 'only when'} {split.condition}"


def wrong_values(split: Split, is_all: bool) -> str:
    if is_all and split.is_exact:
        return f"In the checks it is wrong whenever {split.condition}, and right otherwise."
    return f"In the checks it returns a wrong result {_when(split)}."


def raises(kind: str, line: Place | None, unit: str, split: Split, is_all: bool) -> str:
    rest = ", and all other calls are right" * is_all
    return f"In the checks {_on(line, unit) if line else 'it'} raises {kind} {_when(split)}{rest}."


def raises_often(kind: str, line: Place, unit: str, always: bool) -> str:
    return f"In the checks {_on(line, unit)} raises {kind} for {'every' if always else 'some'} valid input."


def undefined(line: Place, unit: str) -> str:
    return f"On {_on(line, unit)}, a name is used that has not been given a value."


def lacks(name: str, is_method: bool) -> str:
    member = "method" if is_method else "attribute"
    return f"A check looks for the {member} `{name}` of your object, and finds none of that name."


def accepts(kind: str) -> str:
    return f"Some invalid input does not raise {kind}."


def where_it_returns(sentence: str) -> str:
    return f"In the calls that return: {sentence[0].lower()}{sentence[1:]}"


def where_it_is_wrong(clause: str) -> str:
    return f"Where a check finds the result wrong, {clause}."


def changes(names: str, line: Place | None, unit: str) -> str:
    return f"The caller's {names} is changed in place{f' on {_on(line, unit)}' if line else ''}; build a new one."


def loops(line: Place, unit: str) -> str:
    return f"The loop on {_on(line, unit)} goes on for far too long; check what is meant to end it."
