"""Finds the lines that go wrong in plain sight: by raising, never ending, changing an argument or making a NaN."""

import itertools
import re
from collections.abc import Callable

from autograder.data import replies
from autograder.data.attempts import Place
from autograder.data.edits import sources_of
from autograder.data.replies import Raised, Returned
from autograder.data.traces import CHANGES_AN_ARGUMENT, LOOPS_FOREVER, RAN, Event
from autograder.explain import slips
from autograder.explain.benches import Case, spread
from autograder.explain.outcomes import MANY
from autograder.explain.symptoms import Symptoms

_NARROW = ("float32", "float16")


def lines(symptoms: Symptoms) -> list[Place]:
    found = [line and _line_behind(symptoms, line) for _, line in list(symptoms.raising)[:1]]
    found += [line_of_change(symptoms), line_of_loop(symptoms), _line_of_other_exception(symptoms)]
    if symptoms.wrong_values and not symptoms.explained:
        found.append(_line_of_gaps(symptoms) or _line_of_bad_value(symptoms) or _line_of_failures_alone(symptoms))
    return list(filter(None, found)) or _only_line(symptoms)


def lines_of_one_mistake(symptoms: Symptoms) -> list[Place]:
    """If it makes some calls raise and others wrong, the line that raises only meets what went wrong before."""
    return [] if symptoms.raising and symptoms.wrong_values else lines(symptoms)


def line_of_change(symptoms: Symptoms) -> Place | None:
    if symptoms.changing is None:
        return None
    case = symptoms.outcomes.case_of(symptoms.changing)
    return _first(symptoms, case, lambda event: event.key == CHANGES_AN_ARGUMENT)


def line_of_loop(symptoms: Symptoms) -> Place | None:
    stop = symptoms.outcomes.attempt.stop
    if not stop or not symptoms.outcomes.failing:
        return None
    return _first(symptoms, symptoms.outcomes.failing[-1], lambda event: event.key == LOOPS_FOREVER)


def _line_of_other_exception(symptoms: Symptoms) -> Place | None:
    """For invalid input. If that gets a result, any guard may be right and another missing, so none is blamed."""
    replied = [replies.decode(symptoms.outcomes.lines[index]) for index in symptoms.invalid[:1]]
    return next((symptoms.line_of(reply) for reply in replied if isinstance(reply, Raised)), None)


def _line_behind(symptoms: Symptoms, raising: Place) -> Place | None:
    """A guard that refuses valid input is wrong, unless it tests what other lines work out."""
    guard = _guards(symptoms).get(raising)
    return None if guard and sources_of(symptoms.definitions, guard) else guard or raising


def _guards(symptoms: Symptoms) -> dict[Place, Place]:
    """The `if` of each `raise` that is indented right under one."""
    return {
        (each.module, lower): (each.module, upper)
        for each in symptoms.definitions
        for (upper, above), (lower, below) in itertools.pairwise(each.shown)
        if (guard := re.match(r"(\s*)(el)?if\b", above)) and re.match(rf"{guard[1]}\s+raise\b", below)
    }


def _line_of_gaps(symptoms: Symptoms) -> Place | None:
    """A `where=` leaves gaps itself. After a plain `np.empty`, the fault may lie in the lines that should fill it."""
    match list(symptoms.unset_by.items()):
        case [(line, text)] if re.search(r"\bwhere *=", text):
            return line
    return None


def _line_of_bad_value(symptoms: Symptoms) -> Place | None:
    """That of the first NaN or infinity, or of the first narrow float, if those are what is wrong."""
    outcomes, index = symptoms.outcomes, symptoms.wrong_values[0]
    reply, model = replies.decode(outcomes.lines[index]), replies.decode_expected(outcomes.expected[index])
    if isinstance(reply, Returned) and isinstance(model, Returned):
        if slips.has_non_finite(reply.value) and not slips.has_non_finite(model.value):
            return _line_of_non_finite(symptoms, outcomes.case_of(index))
        if "torch" not in outcomes.exercise.libraries and slips.is_close(reply.value, model.value):
            return _first(symptoms, outcomes.case_of(index), lambda event: event.kind.partition(" ")[2][:7] in _NARROW)
    return None


def _line_of_non_finite(symptoms: Symptoms, case: Case) -> Place | None:
    """An infinity that the code spells out may be right."""
    code = "\n".join(text for each in symptoms.definitions for _, text in each.shown)
    found = ("nan",) if re.search(r"\binf\b", code) else ("nan", "inf", "-inf")
    return _first(symptoms, case, lambda event: event.signature in found)


def _line_of_failures_alone(symptoms: Symptoms) -> Place | None:
    """The one statement that runs in every wrong call, and in no right one."""
    outcomes = symptoms.outcomes
    if symptoms.raising:  # the calls that would clear a right line may be among those
        return None

    def ran(case: Case) -> set[Place]:
        return {each.place for each in symptoms.events(case) if each.key == RAN}

    failing = [case for case in outcomes.failing if set(symptoms.wrong_values).intersection(case.positions)]
    failing = spread(failing, 4)
    suspects = ran(failing[0]) if failing and len(outcomes.passing) >= MANY else set()
    for case in spread(outcomes.passing, 16):  # first, since one of them mostly clears every line
        suspects -= ran(case) if suspects else set()
    for case in failing[1:]:
        suspects &= ran(case) if suspects else set()
    return suspects.pop() if len(suspects) == 1 else None


def _only_line(symptoms: Symptoms) -> list[Place]:
    """If all the code is one line under its `def`."""
    lines = [(each.module, *line) for each in symptoms.definitions for line in each.shown]
    code = [(module, number) for module, number, text in lines if text.strip() and not text.lstrip().startswith("#")]
    ran = len(code) == 2 and _first(symptoms, symptoms.outcomes.failing[0], lambda event: event.key == RAN)
    return code[1:] if ran else []


def _first(symptoms: Symptoms, case: Case, is_wanted: Callable[[Event], bool]) -> Place | None:
    return next((each.place for each in symptoms.events(case) if is_wanted(each)), None)
