"""Says when and how the calls go wrong, where their cause is not known."""

import re

from autograder.checks.marking import changed_names
from autograder.data import replies
from autograder.data.attempts import Place
from autograder.data.codec import target_of
from autograder.data.effects import has_effects
from autograder.data.replies import Raised, Returned
from autograder.explain import advice, differences, pointing, slips
from autograder.explain.symptoms import Symptoms
from autograder.runner.compiling import module_of


def sentences(symptoms: Symptoms) -> list[str]:
    outcomes, found = symptoms.outcomes, []
    judged = [*outcomes.wrong, *outcomes.right]
    valid = [index for index in judged if not replies.is_exception(outcomes.expected[index])]
    for (kind, line), group in symptoms.raising.items():
        if line and kind in ("NameError", "UnboundLocalError") and _began_at(symptoms, line, group[0]):
            found.append(advice.undefined(line, symptoms.unit))
        elif not line and (missing := _missing_members(symptoms, group)):
            found += missing
        elif kind.isidentifier() and (split := outcomes.split(group, valid)):
            found.append(advice.raises(kind, line, symptoms.unit, split, _is_all(symptoms, group)))
        elif kind.isidentifier() and line:
            found.append(advice.raises_often(kind, line, symptoms.unit, len(group) == len(valid)))
    if invalid := symptoms.invalid:
        kinds = {replies.decode_expected(outcomes.expected[index])[0][0] for index in invalid}
        found += [advice.accepts(kinds.pop())] * (len(kinds) == 1)
    if symptoms.wrong_values and not symptoms.explained:
        returned = [index for index in valid if not replies.is_exception(outcomes.lines[index])]
        found += _about_values(symptoms, returned, len(valid))
    found += about_change(symptoms)
    if line := pointing.line_of_loop(symptoms):
        found.append(advice.loops(line, symptoms.unit))
    return found


def further_sentences(symptoms: Symptoms) -> list[str]:
    """For the calls that named mistakes leave unexplained."""
    found = sentences(symptoms)
    return found + [advice.MORE_IS_WRONG] * bool(symptoms.wrong_values or (symptoms.wrong and not found))


def about_change(symptoms: Symptoms) -> list[str]:
    outcomes, index = symptoms.outcomes, symptoms.changing
    if index is None:
        return []
    reply = replies.decode(outcomes.lines[index])
    names = isinstance(reply, Returned) and changed_names(outcomes.exercise, outcomes.calls[index], reply)
    return [advice.changes(names, pointing.line_of_change(symptoms), symptoms.unit)] if names else []


def _about_values(symptoms: Symptoms, returned: list[int], valid: int) -> list[str]:
    outcomes, values, tolerance = symptoms.outcomes, symptoms.wrong_values, symptoms.outcomes.exercise.tolerance
    if outcomes.exercise.several_results or outcomes.open.intersection(values):
        return []  # to differ from the reference is not to be wrong, and to pass is not to be right
    returned = [index for index in returned if index not in outcomes.open]
    split = outcomes.split(values, returned)
    if not split and len(values) < len(outcomes.wrong):
        lines, expected = ([each[i] for i in returned] for each in (outcomes.lines, outcomes.expected))
        if slip := slips.recognise(lines, expected, [returned.index(index) for index in values], tolerance):
            return [advice.where_it_returns(slip.advice)]
    found = []
    if split:
        is_whole = split.is_exact and len(returned) == valid
        found.append(advice.wrong_values(split._replace(is_exact=is_whole), _is_all(symptoms, values)))
    # What an adapter returns is not the student's result.
    are_own = all(target_of(outcomes.calls[index]) == outcomes.exercise.function for index in values)
    pairs = [(replies.decode(outcomes.lines[i]), replies.decode_expected(outcomes.expected[i])) for i in values]
    if are_own and all(isinstance(each, Returned) and not has_effects(each.value) for pair in pairs for each in pair):
        clause = differences.describe([(reply[0], model[0]) for reply, model in pairs], tolerance)
        found += [advice.where_it_is_wrong(clause)] if clause else []
    return found


def _missing_members(symptoms: Symptoms, group: list[int]) -> list[str]:
    """With no frame of the student's, it is the check or its adapter that asked."""
    exercise, raised = symptoms.outcomes.exercise, (replies.decode(symptoms.outcomes.lines[index]) for index in group)
    messages = [reply.message for reply in raised if isinstance(reply, Raised) and not reply.frames]
    names = re.findall(rf"(?m)^'{exercise.function}' object has no attribute '(\w{{1,40}})'", "\n".join(messages))
    return [advice.lacks(name, f"{exercise.function}.{name}" in exercise.parameters) for name in sorted(set(names))[:3]]


def _is_all(symptoms: Symptoms, group: list[int]) -> bool:
    outcomes = symptoms.outcomes
    return len(group) == len(outcomes.wrong) and not outcomes.attempt.stop and symptoms.changing is None


def _began_at(symptoms: Symptoms, line: Place, index: int) -> bool:
    """The exception is not due to code that this line calls, or to a top-level line that was left out."""
    reply = replies.decode(symptoms.outcomes.lines[index])
    is_last = isinstance(reply, Raised) and (module_of(reply.frames[-1].file), reply.frames[-1].line) == line
    return is_last and not symptoms.outcomes.attempt.notes
