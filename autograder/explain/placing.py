"""Finds the student's line of a known mistake, by the values that it computes and by how it reads.

A wrong value also shows in every line that uses it, and lines read alike by chance. So a line is shown only where the
two agree, or one of them leaves no doubt. The others still tell the search where to look first.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from autograder.data.attempts import Place
from autograder.data.edits import Definition, sources_of
from autograder.data.traces import Event, Stretch
from autograder.explain.combining import Catalogue, MistakeEdit
from autograder.explain.resemblance import resemblances
from autograder.runner.tracing import holder_of

Identity = Callable[[Event], Hashable]  # what makes two values the same; false for a value that tells nothing

CASES = 3  # that are traced, at most. A line that all of them give is sure
_SOME_RESEMBLANCE, _CLEAR_LEAD = 1.0, 1.4


class Traces(NamedTuple):
    """Of one failing case."""

    own: list[Event]
    mistaken: list[Event]  # the reference's, with the mistake
    right: list[Event]  # and without it


class Placement(NamedTuple):
    shown: list[Place]
    suspected: list[Place]
    is_certain: bool = False  # the line turns right values into the mistake's
    cleared: tuple[Place, ...] = ()  # these are right, even if an edit of one mends the code


def place(
    mistake: MistakeEdit,
    others: Sequence[MistakeEdit],
    catalogue: Catalogue,
    definitions: Sequence[Definition],
    cases: Iterable[Traces],
) -> Placement:
    """`others` are the further known mistakes in the student's `definitions`."""
    texts = {(each.module, number): text for each in definitions for number, text in each.shown}
    right, mistaken = catalogue.text_with(others), catalogue.text_with([*others, mistake])
    scores = resemblances(texts, right, mistaken, catalogue.parameters)
    best, second, *_ = [*sorted(scores.values(), reverse=True), 0, 0]
    alike = [max(scores, key=scores.__getitem__)] if best >= _SOME_RESEMBLANCE and best > second else []
    by_wording = alike if best - second >= _CLEAR_LEAD else []
    changed = catalogue.stretches_changed(mistaken, right)
    by_value = ((_first_mistaken_value(mistake, changed, traces), traces) for traces in cases)
    for count, (line, traces) in enumerate(by_value):
        if not line and (mixed := _mixed_up(changed, traces)):
            return _place_mix_up(mixed, definitions, traces, alike)
        if line and (calls := _calls_at_fault(line, traces)):
            return Placement([call for call in calls if call in alike], [*calls, line])
        if line:
            is_certain = all(_is_right(source, traces) for source in sources_of(definitions, line))
            if is_certain or line in alike:
                return Placement([line], [line], is_certain)
            if not count and [each for each, _ in by_value] == [line] * (CASES - 1):
                is_clear = not by_wording and _is_the_origin(line, changed, traces)
                return Placement([line] * is_clear, [line, *by_wording])
            return Placement(by_wording, [line, *alike])
    return Placement(by_wording, alike)


def _mixed_up(changed: list[Stretch], traces: Traces) -> set[str]:
    """The right values that the changed code puts into a variable which is meant for another."""
    lines, right = {stretch.start[0] for stretch in changed}, _named(traces.right)
    misnamed = _named(event for event in traces.mistaken if event.line in lines) - right
    return {value for _, value in misnamed} & {value for _, value in right}


def _place_mix_up(mixed: set[str], definitions: Sequence[Definition], traces: Traces, alike: list[Place]) -> Placement:
    """Two values may be swapped where they are made, or where they are used. Only their names can tell which."""
    right, wrong = _named(traces.right), _mistaken_values(traces)
    left = [event for event in traces.own if event.is_left_in_a_variable]
    if line := next((event.place for event in left if event.signature in wrong), None):
        sources = [source for source in sources_of(definitions, line) if source < line]
        read = _named(event for event in left if event.place in sources and event.signature in mixed)
        if read and read <= right:
            return Placement([line], [line], cleared=tuple(sources))
    return Placement([], alike)


def _calls_at_fault(line: Place, traces: Traces) -> list[Place]:
    """Those for which a helper's line gives the mistake's values, if for another call it does not."""
    wrong = _mistaken_values(traces)
    left = [event for event in traces.own if _is_left_by_its_line(event) and event.place == line]
    at_fault = {holder_of(event)[1] for event in left if event.signature in wrong}
    serves_others = any(holder_of(event)[1] not in at_fault for event in left)
    return [(line[0], caller) for caller in sorted(at_fault) if serves_others]


def _is_the_origin(line: Place, changed: list[Stretch], traces: Traces) -> bool:
    """Not if, up to it, there is a mistaken value that the changed code only leads to or lets through."""
    wrong = _mistaken_values(traces)
    makers = {event.signature: event.stretch for event in reversed(traces.mistaken) if event.signature in wrong}
    for event in traces.own:
        if made := makers.get(event.signature):
            if not any(each.start <= made.end and made.start <= each.end for each in changed):
                return False
            if event.place == line:
                break
    return True


def _mistaken_values(traces: Traces) -> set[str]:
    return {event.signature for event in traces.mistaken} - {event.signature for event in traces.right} - {""}


def _named(events: Iterable[Event]) -> set[tuple[str, str]]:
    return {(name, event.signature) for event in events if (name := holder_of(event)[0])}


def _first_mistaken_value(mistake: MistakeEdit, changed: list[Stretch], traces: Traces) -> Place | None:
    """The student's line that first has a value which the reference's changed code computes only with the mistake."""
    telling = [event for event in traces.mistaken if any(_results_from(event, stretch) for stretch in changed)]
    for identity in _identities(mistake):
        usual, firsts = set(map(identity, traces.right)), {identity(event): event for event in reversed(traces.own)}
        for value in map(identity, telling):
            if value and value not in usual and value in firsts:
                return firsts[value].place
    return None


def _results_from(event: Event, change: Stretch) -> bool:
    """A mere part of what is changed tells nothing: right code may compute it too."""
    if event.line != change.start[0]:
        return False
    return event.stretch.holds(change) if event.stretch else _is_left_by_its_line(event)


def _is_left_by_its_line(event: Event) -> bool:
    """And not by a lambda or a comprehension within it."""
    return event.is_left_in_a_variable and holder_of(event)[1] != event.line


def _is_right(line: Place, traces: Traces) -> bool:
    """All that it leaves in variables, the reference computes too."""
    left = {event.signature for event in traces.own if event.is_left_in_a_variable and event.place == line}
    return bool(left) and left <= {event.signature for event in traces.right}


def _identities(mistake: MistakeEdit) -> list[Identity]:
    found: list[Identity] = [lambda event: event.signature]
    if not any(text.strip() for *_, text in mistake.changes):  # a missing term leaves a known value in a variable
        found.append(lambda event: event.signature and (event.signature, event.is_left_in_a_variable))
    return [*found, _with_its_shape]


def _with_its_shape(event: Event) -> Hashable:
    word, *dtype_and_shape = event.kind.split() or [""]
    return word in ("array", "tensor") and (event.signature, *dtype_and_shape[1:])
