"""How much it says that two students share what they share. The measure is bits: each halves the chance of it.

What only one classmate in 256 has too is worth 8 bits, and what half of them have is worth 1. The traits of one
function come together, so they are averaged and not added. Different functions are added.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from rnnlab.similar.traits import FEWEST_WORDS, Clue, ComparedWork, Part, Sort, Trait

_EXPLAINED = 0.4  # of the most bits that a clue can have: so much of a further one follows from the first
_STOCK_PHRASE = 6  # bits off a comment of the fewest words
_MOST_FOR_LENGTH = 12  # bits of a comment, one for each word beyond the fewest


class SharedPart(NamedTuple):
    part: Part
    bits: float
    clues: list[Clue]  # with those of their rare traits that the other student has too


class Weight(NamedTuple):
    bits: float
    matches: list[SharedPart]


class RareTraits:
    """The traits of one student's work that few others have. A habit counts only in the first part that shows it."""

    def __init__(self, work: ComparedWork, rarity: Mapping[Trait, float], students: int) -> None:
        self._files, self._rarity = work.files, rarity
        self._explained = _EXPLAINED * math.log2(students)
        self._parts: list[tuple[Part, list[Clue]]] = []
        self._places: dict[Trait, int] = {}  # of the part that it counts in
        for place, part in enumerate(work.parts):
            clues = []
            for clue in part.clues:
                if traits := tuple(trait for trait in clue.traits if trait in rarity and trait not in self._places):
                    self._places.update(dict.fromkeys(traits, place))
                    clues.append(Clue(clue.sort, traits, clue.lines, clue.text))
            self._parts.append((part, clues))

    def weigh(self, theirs: frozenset[Trait]) -> Weight:
        places = sorted({self._places[trait] for trait in theirs.intersection(self._places)})
        matches = [self._match(*self._parts[place], theirs) for place in places]
        by_parts = _best_choice([match.bits for match in matches], sum(bool(clues) for _, clues in self._parts))
        # Functions that are each common may still make up a file that is not.
        rare_files = {file: trait for file, trait in self._files.items() if trait in self._rarity}
        same_files = {file: self._rarity[trait] for file, trait in rare_files.items() if trait in theirs}
        matched = {id(match.part) for match in matches}
        matches += [
            SharedPart(part, 0, []) for part, _ in self._parts if part.file in same_files and id(part) not in matched
        ]
        return Weight(max(by_parts, _best_choice(list(same_files.values()), len(rare_files))), matches)

    def _match(self, part: Part, clues: list[Clue], theirs: frozenset[Trait]) -> SharedPart:
        shared = [
            clue._replace(traits=tuple(filter(theirs.__contains__, clue.traits)))
            for clue in clues
            if not theirs.isdisjoint(clue.traits)
        ]

        def bits(sort: Sort) -> list[float]:
            return sorted((self._rarest(clue) for clue in shared if clue.sort is sort), reverse=True)

        odds = [self._odds(clues, sort, theirs) for sort in (Sort.WHOLE, Sort.SHAPE)]
        mean = fmean([each for each in odds if each is not None] or [0])
        first, *second = sorted([math.log2(mean) if mean else 0, *bits(Sort.MISTAKE)], reverse=True)
        # A class cannot show that anything is rarer than one in its size. Several rare statements together are.
        further = [*second, *bits(Sort.SHAPE)[1:], *bits(Sort.NAMES)[:1]]
        words = [self._rarest(clue) + _for_length(clue) for clue in shared if clue.sort is Sort.WORDS]
        return SharedPart(
            part, first + _fading([each - self._explained for each in further]) / 2 + _fading(words), shared
        )

    def _rarest(self, clue: Clue) -> float:
        return max(map(self._rarity.__getitem__, clue.traits))

    def _odds(self, clues: list[Clue], sort: Sort, theirs: frozenset[Trait]) -> float | None:
        """How many times as much of these traits the other student has as a classmate has on average."""
        traits = [trait for clue in clues if clue.sort is sort for trait in clue.traits]
        return (
            math.fsum(2 ** self._rarity[trait] for trait in traits if trait in theirs) / len(traits) if traits else None
        )


def _for_length(clue: Clue) -> int:
    return min(len(clue.traits[0].split()) - FEWEST_WORDS, _MOST_FOR_LENGTH) - _STOCK_PHRASE


def _fading(bits: Sequence[float]) -> float:
    """The largest, half the next, a quarter of the third and so on."""
    return math.fsum(each * 0.5**place for place, each in enumerate(sorted(bits, reverse=True)) if each > 0)


def _best_choice(bits: Sequence[float], parts: int) -> float:
    """The sum over the parts that say most, less the bits that it takes to pick so many out of all."""
    sums = accumulate(sorted(bits, reverse=True))
    return max((total - _bits_to_pick(count, parts) for count, total in enumerate(sums, 1)), default=0)


def _bits_to_pick(count: int, parts: int) -> float:
    """The logarithm of math.comb, which itself is slow for a file of thousands of functions."""
    return (math.lgamma(parts + 1) - math.lgamma(count + 1) - math.lgamma(parts - count + 1)) / math.log(2)
