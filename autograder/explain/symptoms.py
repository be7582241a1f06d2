"""What can be said of wrong calls without knowing their cause: when they happen, and the line of an event."""

import copy
import functools
from collections.abc import Callable, Collection

from autograder.checks.marking import changed_names
from autograder.data import replies
from autograder.data.listings import CodeLine
from autograder.data.replies import Raised, Returned
from autograder.data.traces import CHANGES_AN_ARGUMENT, LOOPS_FOREVER, Event
from autograder.explain import advice, slips, traits
from autograder.explain.benches import Case
from autograder.explain.outcomes import Outcomes
from autograder.explain.repairs import EventsOf
from autograder.runner.compiling import file_of

_FEWEST_RIGHT = 8  # different results that took work, for an answer to count as right but for one case
_NARROW = ("float32", "float16")


class Symptoms:
    def __init__(self, outcomes: Outcomes, events_of: EventsOf, is_own: Callable[[Event], bool]) -> None:
        self._outcomes, self._events_of, self._is_own = outcomes, events_of, is_own
        self._file = file_of(outcomes.exercise.unit)
        self.wrong, self._explained = outcomes.wrong, set[int]()

    def without(self, explained: Collection[int]) -> "Symptoms":
        rest = copy.copy(self)
        rest.wrong, rest._explained = [index for index in self.wrong if index not in explained], set(explained)
        return rest

    @property
    def wrong_values(self) -> list[int]:
        lines, expected = self._outcomes.lines, self._outcomes.expected
        return [i for i in self.wrong if not replies.is_exception(lines[i]) and not replies.is_exception(expected[i])]

    def _raising(self) -> dict[tuple[str, CodeLine | None], list[int]]:
        """The valid calls that raise, by the exception and its line."""
        groups: dict[tuple[str, CodeLine | None], list[int]] = {}
        for index in self.wrong:
            reply = replies.decode(self._outcomes.lines[index])
            if isinstance(reply, Raised) and not replies.is_exception(self._outcomes.expected[index]):
                line = next((CodeLine(frame.file, frame.line) for frame in reversed(reply.frames)), None)
                groups.setdefault((reply.kinds[0], None if reply.by_a_stub else line), []).append(index)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1]))[:2])

    def _split(self, chosen: list[int], among: Collection[int]) -> traits.Split | None:
        exercise, calls = self._outcomes.exercise, self._outcomes.calls
        positions = sorted({*chosen, *among})
        return traits.split({i: calls[i] for i in positions}, chosen, exercise.parameters, exercise.function)

    def sentences(self) -> list[str]:
        outcomes, found = self._outcomes, []
        judged = [*outcomes.wrong, *outcomes.right]
        valid = [index for index in judged if not replies.is_exception(outcomes.expected[index])]
        for (kind, line), group in self._raising().items():
            if kind.isidentifier() and (split := self._split(group, valid)):
                found.append(advice.raises(kind, line, self._file, split, self._is_all(group)))
        if invalid := [index for index in self.wrong if replies.is_exception(outcomes.expected[index])]:
            kinds = {replies.decode_expected(outcomes.expected[index])[0][0] for index in invalid}
            found += [advice.accepts(kinds.pop(), None)] * (len(kinds) == 1)
        if values := self.wrong_values:
            returned = [index for index in valid if not replies.is_exception(outcomes.lines[index])]
            if split := self._split(values, returned):
                is_whole = split.is_exact and len(returned) == len(valid)
                found.append(advice.wrong_values(split._replace(is_exact=is_whole), self._is_all(values)))
            elif len(values) < len(outcomes.wrong):
                lines, expected = ([each[i] for i in returned] for each in (outcomes.lines, outcomes.expected))
                positions = [returned.index(index) for index in values]
                if slip := slips.recognise(lines, expected, positions, outcomes.exercise.tolerance):
                    found.append(f"Where it returns a result: {slip.advice[0].lower()}{slip.advice[1:]}")
        if (index := self._changing) is not None:
            reply = replies.decode(outcomes.lines[index])
            assert isinstance(reply, Returned)
            names = changed_names(outcomes.exercise, outcomes.calls[index], reply)
            found.append(advice.changes(names, self._line_of_change(), self._file))
        if line := self._line_of_loop():
            found.append(advice.loops(line, self._file))
        return found

    def _is_all(self, group: list[int]) -> bool:
        outcomes = self._outcomes
        return len(group) == len(outcomes.wrong) and not outcomes.attempt.stop and self._changing is None

    def misses_one_case(self) -> bool:
        """It is right but where one condition holds."""
        outcomes = self._outcomes
        results = {outcomes.lines[index] for index in outcomes.right if outcomes.took_work(index)}
        split = len(results) >= _FEWEST_RIGHT and outcomes.wrong and self._split(outcomes.wrong, outcomes.right)
        return bool(split and split.is_exact and not outcomes.attempt.stop)

    def lines(self) -> list[CodeLine]:
        found = [line for _, line in list(self._raising())[:1]]
        found += [self._line_of_change(), self._line_of_loop()]
        if not self._explained:
            found.append(self._line_of_bad_value())
        return list(filter(None, found))

    @functools.cached_property
    def _changing(self) -> int | None:
        """A call that changes an argument."""
        changing = [index for index, line in enumerate(self._outcomes.lines) if replies.changed_an_argument(line)]
        return changing[0] if changing else None

    def _case_of(self, index: int) -> Case:
        return next(case for case in self._outcomes.cases if index in case.positions)

    def _first(self, case: Case, is_wanted: Callable[[Event], bool]) -> CodeLine | None:
        events = (event for event in self._events_of(case) if self._is_own(event) and is_wanted(event))
        return next((CodeLine(file_of(event.module), event.line) for event in events), None)

    def _line_of_change(self) -> CodeLine | None:
        if self._changing is None:
            return None
        return self._first(self._case_of(self._changing), lambda event: event.key == CHANGES_AN_ARGUMENT)

    def _line_of_loop(self) -> CodeLine | None:
        stop = self._outcomes.attempt.stop
        if not stop or not stop.hung or not self._outcomes.failing:
            return None
        return self._first(self._outcomes.failing[-1], lambda event: event.key == LOOPS_FOREVER)

    def _line_of_bad_value(self) -> CodeLine | None:
        """That of the first NaN or infinity, or of the first narrow float, if those are what is wrong."""
        outcomes, values = self._outcomes, self.wrong_values
        for index in values[:1]:
            reply, model = replies.decode(outcomes.lines[index]), replies.decode_expected(outcomes.expected[index])
            if isinstance(reply, Returned) and isinstance(model, Returned):
                if slips.has_non_finite(reply.value) and not slips.has_non_finite(model.value):
                    return self._first(self._case_of(index), lambda event: event.signature in ("nan", "inf", "-inf"))
                if "torch" not in outcomes.exercise.libraries and slips.is_close(reply.value, model.value):
                    return self._first(self._case_of(index), lambda event: event.kind.partition(" ")[2][:7] in _NARROW)
        return None
