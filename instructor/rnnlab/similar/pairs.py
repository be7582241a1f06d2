"""Finds the pairs of a class that share more than chance explains, without comparing everyone with everyone."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from rnnlab.similar.traits import ComparedWork, Sort, Trait
from rnnlab.similar.weighing import RareTraits, SharedPart

FEW = 16  # what more students have, and more than a twentieth of the class, is common and no evidence
_CANDIDATES = 20  # classmates with whom each student is compared in full
_FEWEST_STATEMENTS = 25  # in work that many cannot have alike by chance
_LEAST_STRENGTH = 8


class Pair(NamedTuple):
    one: ComparedWork  # the matches are parts of this one's
    other: ComparedWork
    bits: float
    matches: list[SharedPart]


class Findings(NamedTuple):
    pairs: list[Pair]  # the strongest first
    threshold: int
    holders: Counter[Trait]  # how many have each, with partners as one


def find_pairs(works: Sequence[ComparedWork], threshold: int | None = None) -> Findings:
    """Partners are never a pair, and count as one student."""
    works = [work for work in works if work.parts]
    crowds = _crowds(works)
    left_out = {work.student for crowd in crowds for work in crowd[1:]}
    counted = [work for work in works if work.student not in left_out]
    teams, holders = len({work.team for work in counted}), _holders(counted)
    # Among 2^n pairs the luckiest has n bits by chance. A habit shows in many functions, so ask for twice that.
    usual = max(round(2 * math.log2(math.comb(teams, 2) or 1)), _LEAST_STRENGTH)
    threshold = threshold or usual
    rarity = {
        trait: math.log2(max(teams - 1, 1) / max(count - 1, 1))
        for trait, count in holders.items()
        if count <= max(FEW, teams / 20)
    }
    found: dict[tuple[str, ...], Pair] = {}
    for pair in chain(_likeliest(counted, holders, rarity, teams), _in_crowds(crowds, rarity, teams, usual)):
        if pair.bits >= threshold:
            key = tuple(sorted((pair.one.student, pair.other.student)))
            found[key] = max(found.get(key, pair), pair, key=lambda pair: pair.bits)
    pairs = [found[key] for key in sorted(found, key=lambda key: (-found[key].bits, key))]
    return Findings(pairs, threshold, _holders(works) if crowds else holders)


def _likeliest(
    works: list[ComparedWork], holders: Counter[Trait], rarity: dict[Trait, float], teams: int
) -> Iterator[Pair]:
    index = defaultdict(list)  # who has each of the rarest traits, by their place in `works`
    for place, work in enumerate(works):
        for trait in (trait for trait in work.traits if 1 < holders[trait] <= FEW):
            index[trait].append(place)
    for work in works:
        rare = RareTraits(work, rarity, teams)
        yield from (Pair(work, other, *rare.weigh(other.traits)) for other in _candidates(work, works, index, rarity))


def _in_crowds(
    crowds: list[list[ComparedWork]], rarity: dict[Trait, float], teams: int, least: float
) -> Iterator[Pair]:
    """They are listed even if nobody is left to show what is rare. In a large crowd, each is paired with the first."""
    for crowd in crowds:
        for place, work in enumerate(crowd if len(crowd) <= FEW else crowd[:1], 1):
            rare = RareTraits(work, rarity, teams)
            for other in (other for other in crowd[place:] if other.team != work.team):
                bits, matches = rare.weigh(other.traits)
                yield Pair(work, other, max(bits, least), matches)


def circles(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """The pairs, with those together that are linked by a student."""
    leaders: dict[str, str] = {}

    def leader(student: str) -> str:
        while leaders.setdefault(student, student) != student:
            leaders[student] = leaders[leaders[student]]  # so that no chain stays long
            student = leaders[student]
        return student

    for pair in pairs:
        leaders[leader(pair.other.student)] = leader(pair.one.student)
    linked = defaultdict(list)
    for pair in pairs:
        linked[leader(pair.one.student)].append(pair)
    return list(linked.values())


def _crowds(works: Sequence[ComparedWork]) -> list[list[ComparedWork]]:
    """Those who have the same code throughout, and are so many that it would pass for common. Each counts as one."""
    alike = defaultdict(list)
    for work in works:
        if sum(clue.sort is Sort.SHAPE for part in work.parts for clue in part.clues) >= _FEWEST_STATEMENTS:
            alike[frozenset(work.files.values())].append(work)
    return [crowd for crowd in alike.values() if len(crowd) > max(min(FEW, len(works)) / 2, 1)]


def _holders(works: Sequence[ComparedWork]) -> Counter[Trait]:
    by_team = defaultdict(list)
    for work in works:
        by_team[work.team].append(work.traits)
    return Counter(chain.from_iterable(frozenset().union(*own) for own in by_team.values()))


def _candidates(
    work: ComparedWork, works: list[ComparedWork], index: dict[Trait, list[int]], rarity: dict[Trait, float]
) -> list[ComparedWork]:
    """The classmates who share most of this student's rarest traits."""
    worth: dict[int, int] = defaultdict(int)
    for trait in filter(index.__contains__, work.traits):
        bits = math.ceil(rarity[trait])  # whole numbers add up alike in any order
        for place in index[trait]:
            worth[place] += bits
    ranks = ((-bits, works[place].student, place) for place, bits in worth.items() if works[place].team != work.team)
    return [works[place] for *_, place in heapq.nsmallest(_CANDIDATES, ranks)]
