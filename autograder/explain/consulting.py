"""What the grader can ask and a kit cannot: what the reference computes, alone and with known mistakes."""

from collections.abc import Callable, Sequence

from autograder.data.attempts import Place
from autograder.data.traces import Event
from autograder.explain import placing
from autograder.explain.benches import BenchClient, Case, spread
from autograder.explain.combining import Catalogue, Imitating, MistakeEdit
from autograder.explain.outcomes import MANY
from autograder.explain.placing import Placement, Traces
from autograder.explain.search import MOST_MISTAKES, Search
from autograder.explain.symptoms import Symptoms
from autograder.runner.attempting import Session


class Consultant:
    """For one wrong attempt. `start` gives a bench with the reference on it."""

    def __init__(self, catalogue: Catalogue, start: Callable[[], Session]) -> None:
        self.catalogue, self.bench = catalogue, BenchClient(start, catalogue.memory)

    def events(self, case: Case, mistakes: Sequence[MistakeEdit] = ()) -> list[Event]:
        return self.catalogue.events(self.bench, mistakes, case)

    def lines(
        self, mistakes: Sequence[MistakeEdit], symptoms: Symptoms, in_plain_sight: Callable[[], list[Place]] = list
    ) -> Placement:
        """A line that raises, say, stands in for a doubtful one."""
        found = [self._place(each, [other for other in mistakes if other is not each], symptoms) for each in mistakes]
        shown = [line for each in found for line in each.shown]
        if len(shown) < len(mistakes):
            shown += [line for line in in_plain_sight() if line not in shown][: len(mistakes) - len(shown)]
        suspected = [*(line for each in found for line in each.suspected), *shown]
        cleared = tuple(line for each in found for line in each.cleared)
        return Placement(shown, suspected, all(each.is_certain for each in found), cleared)

    def _place(self, mistake: MistakeEdit, others: list[MistakeEdit], symptoms: Symptoms) -> Placement:
        cases = (
            Traces(symptoms.events(case), self.events(case, [*others, mistake]), self.events(case, others))
            for case in spread(symptoms.outcomes.failing, placing.CASES)
        )
        return placing.place(mistake, others, self.catalogue, symptoms.definitions, cases)

    def known_together(self, symptoms: Symptoms, calls: int) -> tuple[Sequence[MistakeEdit], Symptoms]:
        """Known mistakes that give all of the student's wrong values, or many of them; and the calls that are left."""
        outcomes, values = symptoms.outcomes, symptoms.wrong_values
        goal = Imitating(self.catalogue, self.bench, outcomes, [*values, *outcomes.right], symptoms.events)
        unmet = [case for case in goal.cases if not set(values).isdisjoint(case.positions)]
        search = Search(self.bench, goal, unmet, outcomes.passing)
        if path := search.shortened(search.find(MOST_MISTAKES, calls, calls), calls) or search.best:
            explained = goal.explained(path)
            is_whole = explained.issuperset(values) and outcomes.results_among(values) >= MANY
            is_all = is_whole or explained.issuperset(outcomes.wrong)
            is_enough = (is_all or outcomes.is_telling(explained)) and explained.issuperset(outcomes.right)
            if is_enough and (is_all or not goal.has_a_rival(path, explained.intersection(values))):
                return path, symptoms.without(explained)
        return (), symptoms
