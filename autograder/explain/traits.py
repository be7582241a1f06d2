"""Where the code is right: plain traits of a call's arguments that part the passes from the failures."""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np

from autograder.data import codec, replies
from autograder.data.calls import last_step
from autograder.data.generators import is_seeded
from autograder.data.show import show

# What is said if it holds, its denial, and whether it holds. A denial is common, so it tells little unless it fits
# exactly. Where both sides tell something, each is a trait of its own.
Trait = tuple[str, str, Any]

_AXES = ("no axes", "one axis", "two axes", "three axes", "four axes")
_NUMBER = (int, float)
_MAX_ITEMS = 2000
_COST_OF_A_TRAIT = 4.5  # in nats: about the log of how many there are to choose from


class Split(NamedTuple):
    condition: str
    is_exact: bool  # it holds for the chosen calls alone; otherwise for some others too


def split(
    calls: dict[int, str], chosen: Collection[int], parameters: dict[str, list[str]], function: str
) -> Split | None:
    """A condition that holds for all the chosen calls, and for too few of the others for chance to explain."""
    where, denials = dict[str, set[int]](), set[str]()
    targets = {position: codec.target_of(call) for position, call in calls.items()}
    alike = {targets[position] for position in chosen}  # another adapter may not look at what is wrong
    calls = {position: call for position, call in calls.items() if targets[position] in alike}
    for position, call in calls.items():
        names = tuple(parameters.get(targets[position], ()))
        for phrase, is_denial in _phrases(call, names, tuple(parameters[function]), alike == {function}).items():
            where.setdefault(phrase, set()).add(position)
            denials.update([phrase] * is_denial)
    wanted = set(chosen)
    firsts: dict[frozenset[int], str] = {}
    for phrase in sorted(where, key=lambda phrase: (not phrase.endswith("empty"), phrase in denials)):
        firsts.setdefault(frozenset(where[phrase]), phrase)
    needed = [(phrase, found) for found, phrase in firsts.items() if wanted <= found]
    parts = [(phrase, found) for found, phrase in firsts.items() if found < wanted][:40]
    loose = [(phrase, found) for phrase, found in needed if phrase not in denials and len(found) <= 2 * len(wanted)]
    exact = [phrase for phrase, found in needed if found == wanted]
    pairs = [f"{a} and {b}" for a, b in _pairs(needed[:30], operator.and_, wanted)]
    pairs += [f"{a}, or {b}" for a, b in _pairs(parts, operator.or_, wanted)]
    surprise = _log_choices(len(calls), len(wanted))
    if len(alike) > 1 and not all(set(parameters[function]) <= set(parameters.get(each, ())) for each in alike):
        return None  # some calls would lack a trait only because the argument is not among theirs
    if exact and surprise > 0.75 * _COST_OF_A_TRAIT:
        return Split(exact[0], True)
    if pairs and surprise > 3 * _COST_OF_A_TRAIT:
        return Split(pairs[0], True)
    for phrase, found in sorted(loose, key=lambda each: len(each[1]))[:1]:
        by_the_way = any(other in denials and len(each) <= 1.3 * len(found) for other, each in needed)
        if not by_the_way and surprise - _log_choices(len(found), len(wanted)) > 3 * _COST_OF_A_TRAIT:
            return Split(phrase, False)
    return None


def _pairs(traits: list[tuple[str, frozenset[int]]], join: Callable, wanted: set[int]) -> Iterator[tuple[str, str]]:
    """Each of the two must decide several calls, since any one call has some rare trait."""
    for (a, x), (b, y) in itertools.combinations(traits, 2):
        if join(x, y) == wanted and min(len(x - y), len(y - x)) > 2:
            yield a, b


def traits_of(call: str, reply: str, parameters: dict[str, list[str]]) -> set[Hashable]:
    """Of a call's arguments, and of what the reference gives for it."""
    names, outcome = tuple(parameters.get(codec.target_of(call), ())), replies.decode(reply)
    of_result = _traits(outcome.value) if isinstance(outcome, replies.Returned) else [("raises", "", True)]
    return {*_phrases(call, names, names, True), *((yes, no, bool(holds)) for yes, no, holds in of_result)}


def _log_choices(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)


@functools.lru_cache(maxsize=5000)
def _phrases(call: str, names: tuple[str, ...], own_names: tuple[str, ...], is_direct: bool) -> dict[str, bool]:
    """What can be said of the call, each with whether it is a denial."""
    _, args, kwargs, *_ = last_step(call)
    given = {name: value for name, value in [*zip(names, args, strict=False), *kwargs.items()] if name in own_names}
    if not is_direct:  # an adapter may build the student's argument from its own, of the same name
        given = {name: value for name, value in given.items() if not isinstance(value, str)}
    found: list[Trait] = []
    for name in own_names if is_direct else ():
        found.append((f"`{name}` is given", f"`{name}` is not given", given.get(name) is not None))
    for name, value in given.items():
        if is_seeded(value):
            continue
        parts = {f"{name}.{field}": getattr(value, field) for field in getattr(value, "_fields", ())} or {name: value}
        for label, part in parts.items():
            found += [(yes and f"`{label}` {yes}", no and f"`{label}` {no}", holds) for yes, no, holds in _traits(part)]
    for (name, value), (other_name, other) in itertools.permutations(
        (each for each in given.items() if not is_seeded(each[1])), 2
    ):
        for yes, no, holds in _relations(value, other):
            found.append((yes.format(f"`{name}`", f"`{other_name}`"), no.format(f"`{name}`", f"`{other_name}`"), holds))
    return {phrase: not holds for yes, no, holds in found if (phrase := yes if holds else no)}


def _either(phrase: str, opposite: str, holds: Any) -> Iterator[Trait]:
    yield phrase if holds else opposite, "", True


def _traits(value: Any) -> Iterator[Trait]:
    if isinstance(value, bool) or (isinstance(value, str) and value.isidentifier() and len(value) < 12):
        yield f"is {show(value)}", "", True
    if isinstance(value, np.ndarray):
        yield from _of_an_array(value)
    elif isinstance(value, (list, tuple, str, dict)):
        yield from _of_a_collection(value)
    elif isinstance(value, _NUMBER) and not isinstance(value, bool):
        yield "is 0", "is not 0", value == 0
        yield "is negative", "is not negative", value < 0
        yield "is 1", "is not 1", value == 1
        yield from _either("is above 1", "is at most 1", value > 1)
        yield from _of_sizes(np.array([float(value)]), "is")
        if isinstance(value, int):
            yield from _either("is even", "is odd", value % 2 == 0)


def _of_an_array(array: np.ndarray) -> Iterator[Trait]:
    yield "is empty", "is not empty", array.size == 0
    for count, axes in enumerate(_AXES):
        yield from _either(f"has {axes}", f"has more than {axes}" * (array.ndim > count > 0), array.ndim == count)
    for count in (2, 3):
        yield "", f"does not have {_AXES[count]}", array.ndim == count
    yield "holds integers", "", array.dtype.kind in "iu"
    yield f"is {array.dtype}", "", array.dtype.kind == "f" and array.itemsize < 8
    if array.ndim > 1:
        yield "has one row", "has several rows", len(array) == 1
        yield "has an axis of length 1", "has no axis of length 1", 1 in array.shape
        yield from _either("has axes of one length", "has axes of different lengths", len(set(array.shape)) == 1)
    if not array.size or not array.ndim:
        return
    if array.dtype.kind == "b":
        yield "is all True", "is not all True", array.all()
        yield "has a row that is all False", "", not array.any(axis=-1).all()
        yield "has a False before a True", "", (array[..., :-1] < array[..., 1:]).any()
        return
    yield "is all zeros", "is not all zeros", not array.any()
    yield "holds a vector of zeros", "", not array.any(axis=-1).all()
    yield from _of_numbers(array.ravel()[:_MAX_ITEMS])
    if array.ndim > 1:
        yield "has two equal rows", "", len({row.tobytes() for row in array[:_MAX_ITEMS]}) < len(array[:_MAX_ITEMS])


def _of_numbers(numbers: np.ndarray) -> Iterator[Trait]:
    yield "holds a zero", "holds no zero", not numbers.all()
    yield "holds a negative number", "holds no negative number", (numbers < 0).any()
    yield "holds negative numbers alone", "", (numbers < 0).all()
    yield "holds a value twice", "holds no value twice", len(set(numbers.tolist())) < len(numbers)
    yield "holds its largest value twice", "", (numbers == numbers.max()).sum() > 1
    yield from _of_sizes(numbers.astype(float), "holds a number that is")


def _of_sizes(numbers: np.ndarray, verb: str) -> Iterator[Trait]:
    yield f"{verb} far above zero", "", (numbers > 30).any()
    yield f"{verb} far below zero", "", (numbers < -30).any()
    yield f"{verb} far from zero", "", (abs(numbers) > 5).any()
    yield f"{verb} tiny", "", ((abs(numbers) < 1e-4) & (numbers != 0)).any()


def _of_a_collection(value: Any) -> Iterator[Trait]:
    items = list(value)[:_MAX_ITEMS]
    yield "is empty", "is not empty", not items
    yield "has length 1", "", len(items) == 1
    yield "is shorter than 2", "is longer than 1", len(items) < 2
    yield "", "is longer than 2", len(items) < 3
    yield f"is a {type(value).__name__}", "", isinstance(value, (list, tuple))
    if isinstance(value, str):
        yield "has a capital letter", "has no capital letter", value != value.lower()
        yield "has a space", "has no space", " " in value
        yield "has a digit", "has no digit", any(map(str.isdigit, value))
        yield "has punctuation", "has no punctuation", not all(char.isalnum() or char.isspace() for char in value)
    elif items and all(isinstance(item, _NUMBER) for item in items):
        yield from _of_numbers(np.array(items, dtype=float))
        yield "is in ascending order", "is not in ascending order", items == sorted(items)
    elif items and all(isinstance(item, (list, tuple, str, np.ndarray)) for item in items):
        lengths = [np.size(item) if isinstance(item, np.ndarray) else len(item) for item in items]
        yield "has an empty item", "has no empty item", 0 in lengths
        yield "has items of different sizes", "", len(set(lengths)) > 1
    texts = list(map(repr, items))
    yield "holds a value twice", "holds no value twice", len(set(texts)) < len(texts)
    yield "holds a value twice in a row", "", any(one == other for one, other in itertools.pairwise(texts))
    if items and all(isinstance(item, tuple) and len(item) == 2 for item in items):
        for index, which in enumerate(("first", "second")):
            yield (
                f"has two items with the same {which} entry",
                "",
                len({repr(item[index]) for item in items}) < len(items),
            )


def _relations(value: Any, other: Any) -> Iterator[Trait]:
    if isinstance(value, bool) or isinstance(other, bool):
        return
    if isinstance(value, np.ndarray) and isinstance(other, np.ndarray):
        yield from _either("{} and {} have one shape", "{} and {} differ in shape", value.shape == other.shape)
    if isinstance(value, _NUMBER) and isinstance(other, _NUMBER):
        yield "{} equals {}", "{} does not equal {}", value == other
        yield "{} is larger than {}", "", value > other
    if not isinstance(other, (list, tuple, str, dict, np.ndarray)) or getattr(other, "ndim", 1) == 0:
        return
    items: list[Any] = list(other)[:_MAX_ITEMS]
    if isinstance(value, int):
        yield from _either("{} is larger than the length of {}", "{} is at most the length of {}", value > len(other))
        yield "{} equals the length of {}", "", value == len(other)
        yield from _either("{} is smaller than the length of {}", "{} is at least the length of {}", value < len(other))
        if all(isinstance(item, (list, tuple)) for item in items):
            yield "an item of {1} is longer than {0}", "", any(len(item) > value for item in items)
            yield "an item of {1} is shorter than {0}", "", any(len(item) < value for item in items)
    if isinstance(value, _NUMBER) and items and all(isinstance(item, (*_NUMBER, np.number)) for item in items):
        yield "{} is in {}", "{} is not in {}", value in items
        yield "{} is above all of {}", "", value > max(items)
        yield "{} is below all of {}", "", value < min(items)
        yield "{} is at least the largest of {}", "", value >= max(items)
        yield "{} is at most the smallest of {}", "", value <= min(items)
    if isinstance(value, list) and isinstance(other, dict) and all(isinstance(item, str) for item in value):
        yield "an item of {} is not in {}", "", not set(value) <= set(other)
    if isinstance(value, (list, str)) and type(value) is type(other):
        yield "{} is longer than {}", "", len(value) > len(other)
        yield from _either("{} and {} have one length", "{} and {} differ in length", len(value) == len(other))
