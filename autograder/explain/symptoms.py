"""Sorts an attempt's wrong calls by what is seen of them: a wrong value, an exception, or none where one is due."""

import functools
from collections.abc import Collection

from autograder.data import replies
from autograder.data.attempts import Place
from autograder.data.edits import Definition
from autograder.data.replies import Raised, Reply, Returned
from autograder.data.traces import Event
from autograder.explain import slips
from autograder.explain.benches import Case
from autograder.explain.outcomes import MANY, Outcomes
from autograder.explain.repairs import EventsOf
from autograder.runner.compiling import module_of
from autograder.runner.unset_memory import MAY_LEAVE_UNSET


class Symptoms:
    """Of the calls that are not yet `explained`."""

    def __init__(
        self, outcomes: Outcomes, events_of: EventsOf, definitions: list[Definition], explained: Collection[int] = ()
    ) -> None:
        self.outcomes, self._events_of, self.definitions, self.explained = outcomes, events_of, definitions, explained
        self.unit, self.changing = outcomes.exercise.unit, outcomes.changing(outcomes.attempt)
        self.wrong = [index for index in outcomes.wrong if index not in explained]
        self.invalid = [index for index in self.wrong if replies.is_exception(outcomes.expected[index])]
        self._valid = [index for index in self.wrong if not replies.is_exception(outcomes.expected[index])]
        self.wrong_values = [index for index in self._valid if not replies.is_exception(outcomes.lines[index])]

    def without(self, explained: Collection[int]) -> "Symptoms":
        return Symptoms(self.outcomes, self._events_of, self.definitions, explained)

    @functools.cached_property
    def raising(self) -> dict[tuple[str, Place | None], list[int]]:
        """The valid calls that raise, by the exception and its line."""
        groups: dict[tuple[str, Place | None], list[int]] = {}
        for index in self._valid:
            line = self.outcomes.lines[index]
            if replies.is_exception(line) and isinstance(reply := replies.decode(line), Raised):
                groups.setdefault((reply.kinds[0], None if reply.by_a_stub else self.line_of(reply)), []).append(index)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1]))[:2])

    @functools.cached_property
    def unset_by(self) -> dict[Place, str]:
        """The lines that may leave memory unset, if most wrong results show its filler."""
        lines = {(each.module, number): text for each in self.definitions for number, text in each.shown}
        found = {line: text for line, text in lines.items() if MAY_LEAVE_UNSET.search(text.partition("#")[0])}
        sample = self.wrong_values[:9] if found else []
        kinds = "fiu" if len(sample) >= MANY else "f"  # a few whole numbers may equal it by chance
        showing = sum(
            _filled(replies.decode(self.outcomes.lines[at]), kinds)
            and not _filled(replies.decode_expected(self.outcomes.expected[at]), kinds)
            for at in sample
        )
        return found if showing > len(sample) / 2 else {}

    def line_of(self, raised: Raised) -> Place | None:
        """The innermost one of this exercise. Another exercise raises because of what it was given."""
        places = ((module_of(frame.file), frame.line) for frame in reversed(raised.frames))
        return next(filter(self._is_own, places), None)

    def events(self, case: Case) -> list[Event]:
        return [event for event in self._events_of(case) if self._is_own(event.place)]

    def _is_own(self, place: Place) -> bool:
        return any(each.holds(*place) for each in self.definitions)


def _filled(reply: Reply, kinds: str) -> bool:
    return isinstance(reply, Returned) and slips.has_filler(reply.value, kinds)
