"""Explains one wrong attempt: what its mistakes are, on which lines, and how near to right it is."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.data.bank import StoredMistake
from autograder.data.edits import Edit, EditKind
from autograder.data.listings import CodeLine
from autograder.data.traces import Event
from autograder.explain import advice
from autograder.explain.benches import BenchClient, Case, spread
from autograder.explain.combining import Catalogue, Imitating, MistakeEdit
from autograder.explain.diagnosis import Comparison
from autograder.explain.outcomes import Outcomes
from autograder.explain.repairs import Mending, StudentsCode, traced
from autograder.explain.search import Search
from autograder.explain.symptoms import Symptoms
from autograder.runner.attempting import Session
from autograder.runner.compiling import file_of

MOST_MISTAKES = 3
# With one of these an answer whose results show no work may still have done it all.
_LOSING_THE_RESULT = (EditKind.NOT_RETURNED, EditKind.NOT_KEPT, EditKind.PLACEMENT)


class Effort(NamedTuple):
    """In calls of the function."""

    on_a_named_mistake: int = 100
    on_one_edit: int = 450
    on_several_edits: int = 1200
    on_known_mistakes: int = 700


class Answers(NamedTuple):
    """What the grader has, and the kit has not."""

    catalogue: Catalogue
    start: Callable[[], Session]


@dataclass
class Explanation:
    sentences: list[str] = field(default_factory=list)
    lines: list[CodeLine] = field(default_factory=list)
    edits: tuple[Edit, ...] = ()  # with which it passes
    share: float = 0.0  # of the points, which it keeps at least
    is_foreseen: bool = False  # the sentences hold nothing of this student's own code
    ran_out_of_time: bool = False


class Explainer:
    def __init__(self, outcomes: Outcomes, code: StudentsCode, answers: Answers | None, effort: Effort) -> None:
        self._outcomes, self._code, self._effort = outcomes, code, effort
        self._bench = BenchClient(code.bench)
        self._catalogue = answers and answers.catalogue
        self._reference = BenchClient(answers.start, answers.catalogue.memory) if answers else None
        self._mending = Mending(code, self._bench, outcomes, lambda case: self._reference_events((), case))
        self._symptoms = Symptoms(outcomes, self._own_events, self._is_own)

    def explain(self, comparison: Comparison | None, suspects: list[StoredMistake]) -> Explanation:
        """Without a `comparison` the attempt stopped early."""
        with closing(self):
            known = comparison.known_mistake(suspects) if comparison else None
            found = self._foreseen(known) if known else self._unforeseen(comparison)
        if self._outcomes.does_nothing and not self._only_loses_its_result(found.edits):
            found.share = 0.0
        found.lines = list(dict.fromkeys(found.lines))
        found.ran_out_of_time = any(stop.doubt for stop in self._bench.stops)
        return found

    def close(self) -> None:
        self._bench.close()
        if self._reference:
            self._reference.close()

    def _foreseen(self, known: StoredMistake) -> Explanation:
        path = [self._catalogue.edit_of(known)] if self._catalogue and known.code else []
        lines = self._lines_of(path)
        edits = self._search(lines).find(1, self._effort.on_a_named_mistake, self._effort.on_a_named_mistake) or ()
        lines = _lines_of_edits(edits) or lines or self._symptoms.lines()[:1]
        share = known.share if known.is_share_stated else max(known.share, self._share_of(edits))
        return Explanation([known.advice], lines, edits, share, is_foreseen=True)

    def _unforeseen(self, comparison: Comparison | None) -> Explanation:
        effort, slip = self._effort, comparison.general_mistake() if comparison else None
        search = self._search([])
        depth = MOST_MISTAKES if effort.on_several_edits else 1
        edits = search.find(depth, effort.on_one_edit, effort.on_one_edit) or ()
        if not edits and comparison and not (slip and slip.is_near) and (together := self._known_together(comparison)):
            return together
        edits = edits or search.find(depth, effort.on_several_edits, effort.on_one_edit) or ()
        share = max(self._share_of(edits), self._outcomes.exercise.near_miss * bool(slip and slip.is_near))
        lines, own_file = _lines_of_edits(edits), file_of(self._outcomes.exercise.unit)
        if slip and (not edits or (slip.is_near and len(edits) == 1)):
            return Explanation([slip.advice], lines or self._symptoms.lines()[:1], edits, share, True)
        if edits:
            sentences = [advice.of_edit(edit, line, own_file) for edit, line in zip(edits, lines, strict=True)]
            return Explanation(list(dict.fromkeys(sentences)), lines, edits, share)
        share = self._outcomes.exercise.near_miss * self._symptoms.misses_one_case()
        return Explanation(self._symptoms.sentences(), self._symptoms.lines(), (), share)

    def _known_together(self, comparison: Comparison) -> Explanation | None:
        """They must give the student's every value. Calls that raise, or should, may have a cause of their own."""
        outcomes, values = self._outcomes, self._symptoms.wrong_values
        if not self._catalogue or not self._reference or not values:
            return None
        goal = Imitating(self._catalogue, self._reference, outcomes, [*values, *outcomes.right], self._own_events)
        unmet = [case for case in goal.cases if not set(values).isdisjoint(case.positions)]
        calls = self._effort.on_known_mistakes
        path = Search(self._reference, goal, unmet, outcomes.passing).find(MOST_MISTAKES, calls, calls)
        if not path or not any(map(outcomes.took_work, values)):
            return None
        rest = self._symptoms.without(goal.explained(path))
        sentences, lines = rest.sentences(), self._lines_of(path) + rest.lines()
        count = len(path) + bool(rest.wrong)
        edits = self._search(lines).find(count, count * self._effort.on_one_edit, self._effort.on_a_named_mistake) or ()
        share = max(self._share_of(edits), _share_with(min(each.share for each in path), count))
        return Explanation(
            [each.advice for each in path] + sentences, _lines_of_edits(edits) or lines, edits, share, not sentences
        )

    def _search(self, suspected: list[CodeLine]) -> Search[Edit]:
        self._mending.suspected, self._mending.count = suspected, self._effort.on_one_edit
        return Search(self._bench, self._mending, self._outcomes.failing, self._outcomes.passing)

    def _share_of(self, edits: Sequence[Edit]) -> float:
        return _share_with(self._outcomes.exercise.near_miss, len(edits)) if edits else 0.0

    def _only_loses_its_result(self, edits: Sequence[Edit]) -> bool:
        """Or it returns another variable than the one that holds the result."""
        return len(edits) == 1 and (
            edits[0].kind in _LOSING_THE_RESULT
            or (
                (edits[0].kind is EditKind.VARIABLE and edits[0].after.split()[-1] not in self._parameters)
                and edits[0].before.split()[:-1] == ["return"]
            )
        )

    @property
    def _parameters(self) -> list[str]:
        return self._outcomes.exercise.parameters[self._outcomes.exercise.function]

    def _lines_of(self, path: Sequence[MistakeEdit]) -> list[CodeLine]:
        return list(filter(None, (self._line_of(mistake, path) for mistake in path)))

    def _line_of(self, mistake: MistakeEdit, path: Sequence[MistakeEdit]) -> CodeLine | None:
        """The student's line that first computes a value which only this mistake brings about."""
        others = [each for each in path if each is not mistake]
        for case in spread(self._outcomes.failing, 3):
            without = {event.signature for event in self._reference_events(others, case)} | {""}
            novel = [event.signature for event in self._reference_events(path, case) if event.signature not in without]
            own = {event.signature: event for event in reversed(self._own_events(case)) if self._is_own(event)}
            if first := next((own[value] for value in novel if value in own), None):
                return CodeLine(file_of(first.module), first.line)
        return None

    def _is_own(self, event: Event) -> bool:
        return any(each.holds(event.module, event.line) for each in self._code.definitions)

    def _own_events(self, case: Case) -> list[Event]:
        return [event for run in traced(self._bench, list(self._code.definitions), (), case) for event in run.events]

    def _reference_events(self, path: Sequence[MistakeEdit], case: Case) -> list[Event]:
        return self._catalogue.events(self._reference, path, case) if self._catalogue and self._reference else []


def _lines_of_edits(edits: Sequence[Edit]) -> list[CodeLine]:
    return [CodeLine(file_of(edit.splice.module), edit.line) for edit in edits]


def _share_with(share: float, mistakes: int) -> float:
    """A half for one mistake, a third for two, a quarter for three."""
    return share * 2 / (mistakes + 1)
