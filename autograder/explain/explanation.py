"""Explains one wrong attempt: what its mistakes are, on which lines, and how near to right it is."""

import functools
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from autograder.data import replies
from autograder.data.attempts import Place
from autograder.data.bank import StoredMistake
from autograder.data.edits import Edit, sources_of
from autograder.data.holds import Ground
from autograder.data.replies import Returned
from autograder.data.status import Status
from autograder.data.traces import Detail, Event
from autograder.explain import advice, describing, pointing
from autograder.explain.benches import BenchClient, Case
from autograder.explain.diagnosis import Comparison
from autograder.explain.outcomes import MANY, Outcomes
from autograder.explain.repairs import Mending, StudentsCode, traced
from autograder.explain.search import FUEL, MOST_MISTAKES, Search
from autograder.explain.slips import Slip
from autograder.explain.symptoms import Symptoms
from autograder.explain.work import WorkDone
from autograder.runner.tracing import signature

if TYPE_CHECKING:  # a kit has no reference, and does without these modules
    from autograder.explain.combining import MistakeEdit
    from autograder.explain.consulting import Consultant


class Effort(NamedTuple):
    """In calls of the function."""

    on_a_placed_mistake: int = 128
    on_a_further_edit: int = 250
    on_one_edit: int = 450
    on_several_edits: int = 1200
    on_known_mistakes: int = 700
    on_a_settled_mistake: int = 48  # no edit could change its line or a mark; only the instructor would see one


@dataclass
class Explanation:
    sentences: list[str] = field(default_factory=list)
    lines: list[Place] = field(default_factory=list)
    edits: tuple[Edit, ...] = ()  # with which it passes
    share: float = 0.0  # of the points, which it keeps at least
    is_foreseen: bool = False  # the sentences hold nothing of this student's own code
    ran_out_of_time: bool = False


class Explainer:
    def __init__(self, outcomes: Outcomes, code: StudentsCode, consultant: "Consultant | None", effort: Effort) -> None:
        self._outcomes, self._code, self._consultant, self._effort = outcomes, code, consultant, effort
        self._near_miss, self._bench = outcomes.exercise.near_miss, BenchClient(code.bench)
        self._benches = [self._bench, consultant.bench] if consultant else [self._bench]
        self._mending = Mending(code, self._bench, outcomes, self._reference_events, self.close)
        self._work = WorkDone(outcomes, code.definitions, consultant.catalogue.definitions if consultant else [])
        self._symptoms = Symptoms(outcomes, self._own_events, list(code.definitions))

    def explain(self, comparison: Comparison | None, suspects: list[StoredMistake]) -> Explanation:
        """Without a `comparison` the attempt stopped early."""
        with closing(self):
            if known := comparison and comparison.known_mistake(suspects):
                found = self._foreseen(known)
            else:
                found = self._unforeseen(comparison) if comparison or self._loops_forever() else Explanation()
            if not self._work.deserves_a_share(found.edits):
                found.share = 0.0
            if found.edits:
                self._add_change(found)
            found.sentences += [advice.UNSET] * bool(self._symptoms.unset_by)
        found.lines = list(dict.fromkeys(found.lines))
        stops = [each.stop for each in self._mending.attempts.values()]
        stops += [stop for bench in self._benches for stop in bench.stops]
        found.ran_out_of_time = any(stop and stop.doubt is Ground.TOO_SLOW for stop in stops)
        return found

    def close(self) -> None:
        for bench in self._benches:
            bench.close()

    def _add_change(self, found: Explanation) -> None:
        """Code that still changes an argument with the edits in place has one more mistake."""
        if self._outcomes.changing(self._mending.attempts[found.edits]) is not None:
            change = describing.about_change(self._symptoms) or [advice.MORE_IS_WRONG]  # an edit may be what changes it
            found.sentences = list(dict.fromkeys(found.sentences + change))
            found.lines += filter(None, [pointing.line_of_change(self._symptoms)])
            found.share = min(found.share, _share_with(self._near_miss, len(found.edits) + 1))
            found.edits, found.is_foreseen = (), False

    def _foreseen(self, known: StoredMistake) -> Explanation:
        effort, suspected, is_certain, cleared = self._effort, list[Place](), False, tuple[Place, ...]()
        if self._consultant and known.code:
            mistake = self._consultant.catalogue.edit_of(known)
            in_plain_sight = functools.partial(pointing.lines_of_one_mistake, self._symptoms)
            shown, suspected, is_certain, cleared = self._consultant.lines([mistake], self._symptoms, in_plain_sight)
        else:
            shown = pointing.lines(self._symptoms)  # now, since the search may use up the bench
        if self._mending.shared:  # other exercises' marks may depend on an edit
            edits = self._search(suspected).find(2, effort.on_several_edits, effort.on_one_edit)
        else:
            calls = effort.on_a_placed_mistake if suspected else effort.on_one_edit
            if is_certain and self._has_its_share(known):
                calls = effort.on_a_settled_mistake
            edits = self._search(suspected).find(1, calls, calls)
        share = known.share if known.is_share_stated else max(known.share, self._share_of(edits))
        lines = [line for line in _lines_of(edits) if line not in cleared] or self._outside_right_code(shown)
        return Explanation([known.advice], lines[:1], edits, share, is_foreseen=True)

    def _outside_right_code(self, lines: list[Place]) -> list[Place]:
        """A helper that serves a right exercise too has more likely been given the wrong arguments."""
        right = [each for each, extra_cost in self._code.definitions.items() if extra_cost > 0]
        return [line for line in lines if not any(each.holds(*line) for each in right)]

    def _has_its_share(self, known: StoredMistake) -> bool:
        """No edit could raise it."""
        return (known.is_share_stated or known.share >= self._near_miss) and self._work.deserves_a_share(())

    def _unforeseen(self, comparison: Comparison | None) -> Explanation:
        if comparison and self._depends_on_earlier_calls():
            return self._remembering()
        effort, slip = self._effort, comparison.general_mistake() if comparison else None
        if slip and self._outcomes.meets_only_stubs:  # no edit makes up for a function that is not written
            return self._unmended(slip)
        if slip and slip.is_near:
            lines = pointing.lines(self._symptoms)
            edits = self._search(lines).find(1, effort.on_a_further_edit, effort.on_a_further_edit)
            lines = self._bearing_on(lines, _lines_of(edits)) or lines
            is_unmended = self._outcomes.wrong and not edits
            change = describing.about_change(self._symptoms) if is_unmended else []
            share = _share_with(self._near_miss, 1 + len(change))
            return Explanation([slip.advice, *change], lines[: 1 + len(change)], edits, share, not change)
        search, depth = self._search([]), MOST_MISTAKES if effort.on_several_edits else 1
        edits = search.find(depth, effort.on_one_edit, effort.on_one_edit)
        known, rest = self._known_together() if comparison and not edits else ((), self._symptoms)
        if known and not rest.wrong_values:
            return self._of_known(known, rest)
        if self._work.is_an_attempt:
            edits = edits or search.find(depth, effort.on_several_edits, effort.on_a_further_edit)
        if edits and self._work.outweighs(edits):
            return Explanation(self._sentences(edits), _lines_of(edits), edits, self._share_of(edits))
        if known:
            return self._of_known(known, rest)
        if search.best and self._work.is_an_attempt and (found := self._partly_mended(search.best)):
            return found
        return self._unmended(slip)

    def _bearing_on(self, seen: list[Place], edited: list[Place]) -> list[Place]:
        """An edit may keep an argument from changing by chance, far from the line that changes it."""
        if self._outcomes.wrong or self._symptoms.changing is None or not seen:
            return edited
        return [line for line in edited if line in (seen[0], *sources_of(self._code.definitions, seen[0]))]

    def _unmended(self, slip: Slip | None) -> Explanation:
        sentences = [slip.advice] if slip else describing.sentences(self._symptoms)
        share = self._work.share_for_right_calls()
        return Explanation(sentences, pointing.lines(self._symptoms), (), share, is_foreseen=bool(slip))

    def _loops_forever(self) -> bool:
        """Other code that stops its process would only stop the bench's too."""
        stop = self._outcomes.attempt.stop
        is_limit = stop and stop.status is Status.LIMIT and stop.call is not None and not stop.doubt
        return bool(is_limit and pointing.line_of_loop(self._symptoms))

    def _depends_on_earlier_calls(self) -> bool:
        """A failing case passes on the fresh bench, and fails there after others."""

        def passes(case: Case, fuel: int) -> bool:
            runs = self._bench.run([((), call, Detail.REPLY, fuel) for call in case.trial.calls])
            return self._outcomes.passes(case, [run.reply for run in runs])

        failing = [case for case in self._outcomes.failing if case.is_light][-4:]
        # With other fuel it is another request, which the client does not answer from memory.
        return bool(failing) and passes(failing[-1], FUEL) and not all(passes(case, FUEL + 1) for case in failing)

    def _remembering(self) -> Explanation:
        edits = self._search([]).find(1, self._effort.on_a_further_edit, self._effort.on_a_further_edit)
        constants = [(each.module, each.first) for each in self._code.definitions if each.is_constant]
        lines = constants if edits and len(constants) == 1 else _lines_of(edits)
        return Explanation([advice.REMEMBERS], lines, edits, self._share_of(edits), is_foreseen=True)

    def _known_together(self) -> "tuple[Sequence[MistakeEdit], Symptoms]":
        shows_work = self._work.is_an_attempt and any(map(self._outcomes.took_work, self._symptoms.wrong_values))
        if not self._consultant or not shows_work:
            return (), self._symptoms
        return self._consultant.known_together(self._symptoms, self._effort.on_known_mistakes)

    def _of_known(self, path: "Sequence[MistakeEdit]", rest: Symptoms) -> Explanation:
        assert self._consultant
        (lines, suspected, *_), effort = self._consultant.lines(path, self._symptoms), self._effort
        lines, count = self._outside_right_code(lines), len(path) + bool(rest.wrong)
        edits: tuple[Edit, ...] = ()
        if not rest.wrong_values:  # or that search has just failed
            search = self._search(suspected + pointing.lines(rest))
            edits = search.find(count, count * effort.on_a_further_edit, effort.on_a_further_edit)
            lines = lines or _lines_of(search.best)
        stated = _share_with(min(each.share for each in path), count)
        share = max(self._share_of(edits), stated, self._work.share_for_right_calls())
        sentences = [each.advice for each in path] + describing.further_sentences(rest)
        sentences += [advice.TOGETHER if path[1:] else advice.EACH_ALONE] * (len(sentences) > 1)
        return Explanation(sentences, _lines_of(edits) or lines + pointing.lines(rest), edits, share, not rest.wrong)

    def _partly_mended(self, edits: tuple[Edit, ...]) -> Explanation | None:
        """If the edits make many wrong results right, and no right one wrong."""
        before = self._outcomes
        after = Outcomes(before.exercise, before.checks, self._mending.attempt(edits), before.kind)
        mended = set(after.right).difference(before.right)
        is_better = not after.attempt.stop and set(after.right).issuperset(before.right)
        if not is_better or not after.wrong or after.results_among(mended) < MANY:
            return None
        share = max(_share_with(self._near_miss, len(edits) + 1), self._work.share_for_right_calls())
        is_sure = before.is_telling(mended, after)
        sentences = [*self._sentences(edits), advice.MORE_IS_WRONG] if is_sure else describing.sentences(self._symptoms)
        return Explanation(sentences, _lines_of(edits), (), share)

    def _sentences(self, edits: Sequence[Edit]) -> list[str]:
        unit, written = self._outcomes.exercise.unit, {line for each in self._code.definitions for line in each.shown}
        return list(dict.fromkeys(advice.of_edit(edit, unit, (edit.line, edit.before) in written) for edit in edits))

    def _search(self, suspected: list[Place]) -> Search[Edit]:
        self._mending.suspected = suspected
        failing = self._outcomes.failing if self._outcomes.can_tell_edits else []
        return Search(self._bench, self._mending, failing, self._outcomes.passing)

    def _share_of(self, edits: Sequence[Edit]) -> float:
        return _share_with(self._near_miss, len(edits)) if edits else 0.0

    def _own_events(self, case: Case) -> list[Event]:
        return [event for run in traced(self._bench, list(self._code.definitions), (), case) for event in run.events]

    def _reference_events(self, case: Case) -> list[Event]:
        if self._consultant:
            return self._consultant.events(case)
        due = [reply.value for reply in map(replies.decode, case.trial.expected) if isinstance(reply, Returned)]
        parts = [part for value in due for part in (value if isinstance(value, tuple) else [value])]
        return [Event("", 0, "", signature(part)) for part in parts]  # all that a kit knows of the reference's values


def _lines_of(edits: Sequence[Edit]) -> list[Place]:
    return [edit.at for edit in edits]


def _share_with(share: float, mistakes: int) -> float:
    """A half becomes a third for two mistakes, and a quarter for three."""
    return share * 2 / (mistakes + 1)
