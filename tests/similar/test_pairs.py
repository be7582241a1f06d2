"""Which pairs are named, in synthetic classes. `python -m benchmarks.copying` measures it at length."""

import random
from itertools import combinations

import pytest

from benchmarks.copying.authors import STUBS, Author, files_of
from benchmarks.copying.planting import KINDS, RING, planted_class
from rnnlab.similar import weighing
from rnnlab.similar.lexing import definitions
from rnnlab.similar.pairs import circles, find_pairs
from rnnlab.similar.traits import Sort, TraitReader, mistake

READER = TraitReader(STUBS)
WHOLE = list(KINDS)[:6]


def read(files):
    return [READER.read(name, own, {}) for name, own in files.items()]


def named(works, **options):
    return {frozenset((pair.one.student, pair.other.student)) for pair in find_pairs(works, **options).pairs}


def traits(text, *sorts, reader=READER):
    parts = reader.read("ada", {"cells.py": text}, {}).parts
    return {trait for part in parts for clue in part.clues if clue.sort in sorts for trait in clue.traits}


@pytest.fixture(scope="module")
def independent():
    rng = random.Random(1)
    return {f"s{number:02}": files_of(Author(rng).submission(), number % 4 > 0) for number in range(24)}


def test_every_disguise_and_a_partial_copy_are_found_and_nobody_else():
    planted = planted_class(24, 1, [*WHOLE, "8 functions, all four"])
    assert named(read(planted.files)) == planted.copies.keys()


def test_a_ring_of_five_is_found_in_a_class_of_eight():
    planted = planted_class(8, 1, [RING])
    (circle,) = circles(find_pairs(read(planted.files)).pairs)
    assert {frozenset((pair.one.student, pair.other.student)) for pair in circle} == planted.copies.keys()


def test_partners_are_no_pair_but_who_copies_from_them_is(independent):
    works = read(independent | dict.fromkeys(["ada", "bo", "cy"], independent["s00"]))
    for work in works:
        work.team = "team" if work.student in ("s00", "ada", "bo") else work.team
    assert named(works) == {frozenset(("cy", partner)) for partner in ("s00", "ada", "bo")}


def test_a_source_that_half_the_class_has_does_not_pass_for_common(independent):
    crowd = [f"t{number}" for number in range(24)]
    (circle,) = circles(find_pairs(read(independent | dict.fromkeys(crowd, independent["s00"]))).pairs)
    assert {work.student for pair in circle for work in (pair.one, pair.other)} == {"s00", *crowd}


def test_the_same_stubs_are_no_evidence_even_if_only_two_keep_them(independent):
    stubs = {
        **STUBS,
        "cells.py": STUBS["cells.py"].replace("    raise", "    z = np.abs(z) + 3  # this part is given\n    raise"),
    }
    reader = TraitReader(stubs)
    works = [reader.read(name, own, {}) for name, own in (independent | {"ada": stubs, "bo": stubs}).items()]
    assert not any("ada" in pair for pair in named(works, threshold=1))
    reworded = 'def {}(z):\n    """As the first release had put it."""\n    return z'.format
    assert not traits(reworded("sigmoid"), Sort.WORDS) and traits(reworded("helper"), Sort.WORDS)
    assert not traits("# Return the next hidden state of a GRU\nx = 1", Sort.WORDS)


def test_the_same_rare_mistakes_tell_where_the_code_does_not(independent):
    mistakes = {
        ("cells.py", name): mistake(name, "")
        for name in ("rnn_step", "readout", "lstm_bias", "gru_step", "rnn_forward", "lstm_step")
    }

    def sharing(students):
        return named(
            [READER.read(name, own, mistakes if name in students else {}) for name, own in independent.items()]
        )

    assert sharing(["s01", "s02"]) == {frozenset(("s01", "s02"))}
    assert not sharing(list(independent)[:18])


def test_the_same_odd_comments_tell_where_the_code_does_not(independent):
    odd = {
        "cells.py": "# no idea why this works but my roommate said that it does, so leave it\n",
        "padding.py": "# TODO ask in office hours on Thursday what happens with an empty list here\n",
        "sampling.py": "# this one took me all night and three pots of tea, never again please\n",
    }
    two = {
        name: {file: odd.get(file, "") + text for file, text in independent[name].items()} for name in ("s01", "s02")
    }
    assert named(read(independent | two)) == {frozenset(two)}


@pytest.mark.parametrize("size", [0, 1, 2, 3])
def test_a_class_too_small_to_show_what_is_rare_names_no_independent_pair(independent, size):
    assert not named(read(dict(list(independent.items())[:size])))


def test_a_class_that_is_all_one_piece_of_work_is_named(independent):
    assert len(named(read(dict.fromkeys("abc", independent["s00"])))) == 3


def test_each_student_is_compared_with_a_few_however_large_the_class(independent, monkeypatch):
    calls = []
    monkeypatch.setattr(weighing.RareTraits, "weigh", lambda *_: calls.append(1) or (0, []))
    mixed = {
        f"{a}{b}": independent[a] | {"cells.py": independent[b]["cells.py"]}
        for a, b in combinations(list(independent)[:12], 2)
    }
    find_pairs(read(mixed))
    assert 0 < len(calls) <= 20 * len(mixed)


def test_layout_names_and_order_leave_the_form_as_it_is():
    plain = """def readout(h, W, b):
        one = h @ W
        two = np.clip(b, -1, 1e3)
        if b is None:
            raise ValueError('no b here')
        return one + two"""
    other = """def readout(\n\tq: Array, M, c=(1, 2),\n) -> Array:
        sum = numpy.clip(c, -1.0, 1_000,); v = (q \\\n @ M)  # (
        if (c is None): raise ValueError("so it goes")
        return (v +\n sum)"""
    assert traits(plain, Sort.WHOLE) == traits(other, Sort.WHOLE)
    assert traits(plain, Sort.WHOLE) != traits(plain.replace("h @ W", "W @ h"), Sort.WHOLE)


def test_a_comment_is_the_same_in_any_case_or_encoding_and_counts_in_any_script():
    assert traits("# Très bizarre, mais ça marche", Sort.WORDS) == traits(
        "#tre\u0300s BIZARRE mais ça marche!", Sort.WORDS
    )
    assert traits("# 不知道为什么这样可以", Sort.WORDS) and not traits("# 初始化", Sort.WORDS)


def test_a_broken_function_spares_those_below_it():
    text = """def one(x):\n    y = f([x, 'open\n
class A:
    def two(self):
        def inner(): pass
    def three(self): return 3"""
    assert [each.name for each in definitions(text)] == ["", "one", "two", "three"]


@pytest.mark.parametrize("piece", ["(", "'''\\", '"\\', "def ", "a", "1e+", "# a b c\n", "\\\n", "\0"])
def test_any_text_is_read(piece):
    READER.read("ada", {"cells.py": piece * (30_000 // len(piece))}, {})
