"""Known mistakes together. Each is an edit of the one reference, so those that touch different parts combine."""

import difflib
import functools
import itertools
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from autograder.data import replies
from autograder.data.bank import StoredMistake
from autograder.data.edits import Definition, Splice
from autograder.data.traces import Detail, Event, Request, Run, Stretch
from autograder.explain.benches import BenchClient, Case
from autograder.explain.diagnosis import same
from autograder.explain.outcomes import Outcomes
from autograder.explain.repairs import EventsOf, traced
from autograder.explain.search import FUEL

Change = tuple[int, int, str]  # a slice of the reference's definition, and its new text

_TOKEN = re.compile(r"\n *|\w+(?:\.\w+)*|\*\*|[<>=!+\-*/]=|\S")


class MistakeEdit(NamedTuple):
    advice: str
    share: float
    changes: tuple[Change, ...]


def changes_between(old: str, new: str) -> tuple[Change, ...]:
    """By tokens, so that two mistakes in one formula seldom overlap."""
    before, after = (list(_TOKEN.finditer(text.rstrip())) for text in (old, new))
    matcher = difflib.SequenceMatcher(None, [each[0] for each in before], [each[0] for each in after], autojunk=False)

    def span(tokens: list[re.Match[str]], low: int, high: int) -> tuple[int, int]:
        start = tokens[low - 1].end() if low else 0
        return start, tokens[high - 1].end() if high > low else start

    changes = []
    for tag, low, high, first, last in matcher.get_opcodes():
        if tag != "equal":
            (start, end), text = span(before, low, high), new[slice(*span(after, first, last))]
            joins_two_words = re.fullmatch(r"\w\w", (old[:start] + text)[-1:] + old[end : end + 1])
            changes.append((start, end, text + " " * bool(joins_two_words)))
    return tuple(changes)


def share_changed(old: str, new: str) -> float:
    """How much of a definition's body a mistake takes away or rewrites."""
    removed = sum(len(_TOKEN.findall(old[start:end])) for start, end, _ in changes_between(old, new))
    return removed / len(_TOKEN.findall(old.partition(":\n")[2] or old))


class Catalogue:
    """What is known of one exercise's reference. It outlasts a submission, and remembers its runs."""

    def __init__(
        self, definitions: list[Definition], text: str, parameters: list[str], mistakes: list[StoredMistake]
    ) -> None:
        """`text` is that of the first definition, the exercise's own."""
        self.definitions, self._text, self.parameters, self._mistakes = definitions, text, parameters, mistakes
        self.memory: dict[Request, Run] = {}

    def edit_of(self, mistake: StoredMistake) -> MistakeEdit:
        return MistakeEdit(mistake.advice, mistake.share, changes_between(self._text, mistake.code))

    @functools.cached_property
    def edits(self) -> list[MistakeEdit]:
        """The smallest first."""
        edits = (self.edit_of(each) for each in self._mistakes if each.code)
        return sorted(edits, key=lambda edit: sum(end - start + len(text) for start, end, text in edit.changes))

    def splices(self, path: Sequence[MistakeEdit]) -> tuple[Splice, ...]:
        module, first, last, *_ = self.definitions[0]
        changes = sorted((change for edit in path for change in edit.changes), reverse=True)
        return tuple(Splice(module, first, last, *change) for change in changes)

    def text_with(self, path: Sequence[MistakeEdit]) -> str:
        text = self._text
        for each in self.splices(path):
            text = text[: each.start] + each.text + text[each.end :]
        return text

    def stretches_changed(self, text: str, other: str) -> list[Stretch]:
        """One for each line on which this version of the reference differs from the other."""
        stretches: dict[int, Stretch] = {}
        for start, end, _ in changes_between(text, other):
            first, last = self._position(text, end - len(text[start:end].lstrip())), self._position(text, end)
            for line in range(first[0], last[0] + 1):
                low = stretches[line].start if line in stretches else max(first, (line, 0))
                stretches[line] = Stretch(low, min(last, (line, len(text))))
        return list(stretches.values())

    def _position(self, text: str, offset: int) -> tuple[int, int]:
        return self.definitions[0].first + text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1

    def events(self, bench: BenchClient, path: Sequence[MistakeEdit], case: Case) -> list[Event]:
        return [event for run in traced(bench, self.definitions, self.splices(path), case) for event in run.events]


class Imitating:
    """The goal of a search: the reference, with known mistakes, gives the student's replies to these calls."""

    detail = Detail.EXPRESSIONS  # the steps are few, and a reference may be one formula with no variables

    def __init__(
        self, catalogue: Catalogue, bench: BenchClient, outcomes: Outcomes, calls: Collection[int], events_of: EventsOf
    ) -> None:
        self._catalogue, self._bench, self._outcomes, self._events_of = catalogue, bench, outcomes, events_of
        self._calls = set(calls)
        self.cases = [case for case in outcomes.cases if self._calls.intersection(case.positions)]
        self.splices = catalogue.splices

    def steps(self, path: tuple[MistakeEdit, ...], case: Case, count: int) -> list[MistakeEdit]:
        return [edit for edit in self._catalogue.edits if all(_fit(edit, other) for other in path)]

    def is_met(self, case: Case, answers: list[str]) -> bool:
        pairs = zip(case.positions, answers, strict=True)
        return all(self._is_like(index, line) for index, line in pairs if index in self._calls)

    def _is_like(self, index: int, line: str) -> bool:
        own = self._outcomes.lines[index]
        if replies.changed_an_argument(line) and not replies.changed_an_argument(own):
            return False
        return same(own, line, self._outcomes.exercise.tolerance, remember=False)

    def values(self, case: Case) -> set[str]:
        return {event.signature for event in self._events_of(case) if event.signature}

    def own_values(self, path: tuple[MistakeEdit, ...], case: Case) -> set[str]:
        return {event.signature for event in self._catalogue.events(self._bench, path, case)}

    def unmet(self, path: tuple[MistakeEdit, ...]) -> list[Case]:
        unlike = self._calls.difference(self.explained(path))
        return [case for case in self.cases if unlike.intersection(case.positions)]

    def is_final(self, path: tuple[MistakeEdit, ...]) -> bool:
        return True

    def explained(self, path: Sequence[MistakeEdit]) -> set[int]:
        """Of all the calls, those to which it gives the student's reply."""
        splices = self.splices(path)
        runs = self._bench.run([(splices, call, Detail.REPLY, 10 * FUEL) for call in self._outcomes.calls])
        return {index for index, run in enumerate(runs) if self._is_like(index, run.reply)}

    def has_a_rival(self, path: Sequence[MistakeEdit], calls: set[int]) -> bool:
        """Whether some other mistake gives the student's replies to these calls too, so that they prove neither."""
        rivals = [edit for edit in self._catalogue.edits if all(edit.advice != own.advice for own in path)]
        for index in sorted(calls, reverse=True):  # the last are the largest, and leave the fewest
            call = self._outcomes.calls[index]
            runs = self._bench.run([(self.splices([edit]), call, Detail.REPLY, 10 * FUEL) for edit in rivals])
            rivals = [edit for edit, run in zip(rivals, runs, strict=True) if self._is_like(index, run.reply)]
        return bool(rivals)


def _fit(one: MistakeEdit, other: MistakeEdit) -> bool:
    pairs = itertools.product(one.changes, other.changes)
    return one.advice != other.advice and not any((a[0] < b[1] and b[0] < a[1]) or a == b for a, b in pairs)
