"""Cases for the embeddings unit. Sizes come from the seed, so that rare shapes turn up in every release."""

import numpy as np
from hypothesis import strategies as st

from grading_tests.strategies import floats, generators
from solutions.embeddings import cosine_similarity

CLEAR_GAP = 0.02  # between any two similarities of a ranking, so that no right answer can swap them
# To row 0, the last three have the similarities 0.6 - 2e-5, 0.6 + 2e-5 and 0.6: no tie, unless they are rounded.
CLOSE_ROWS = np.array([[1.0, 0.0], [0.0, 1.0], [3.0, 4.0002], [3.0, 3.9998], [3.0, -4.0]])
# Row by row: parallel, opposite, and two vectors that hold a zero or add up to zero.
SPECIAL_PAIRS = np.array([[1.0, 2], [1, 2], [1, -1], [0, 2]]), np.array([[3.0, 6], [-1, -2], [0, 1], [-2, 2]])


def between(rng, low, high):
    return int(rng.integers(low, high + 1))


def id_shape(rng, axes):
    """Sizes are mostly different, but some coincide. Only with `axes=None` are there sizes of 1, or three axes."""
    if axes is None:
        return tuple(rng.choice([1, 1, 2, 3], size=rng.choice([1, 2, 2, 3, 3])).tolist())
    return tuple(between(rng, 2, 5 if axes == 1 else 3) for _ in range(axes))


def vector_size(rng, axes):
    return between(rng, 1 if axes is None else 2, 3)


@st.composite
def one_hot_inputs(draw, axes, highest_occurs=True):
    rng = draw(generators)
    size = between(rng, 1 if axes is None else 2, 5)
    ids = rng.integers(size, size=id_shape(rng, axes))
    ids.flat[rng.integers(ids.size)] = size - 1
    return ids, size if highest_occurs else size + between(rng, 1, 2)


@st.composite
def lookup_inputs(draw, axes):
    """Id 0 is left to `valid_and_invalid_ids`."""
    rng = draw(generators)
    table = floats(rng, between(rng, 3, 6), vector_size(rng, axes))
    return table, rng.integers(1, len(table), size=id_shape(rng, axes))


@st.composite
def valid_and_invalid_ids(draw, shape):
    """A table, ids that reach both its ends, and the same ids with one of them outside."""
    rng = draw(generators)
    size = between(rng, 2, 5)
    valid = rng.permutation([0, size - 1, *rng.integers(size, size=2)]).reshape(shape)
    invalid = valid.copy()
    invalid.flat[rng.integers(4)] = rng.choice([-1, -1, -2, -size, size, size, size + 3])
    return floats(rng, size, 2), valid, invalid


@st.composite
def backward_inputs(draw, axes, repeats=False, with_id_0=False):
    rng = draw(generators)
    shape = id_shape(rng, axes)
    count = int(np.prod(shape))
    size = count + between(rng, 1, 2)
    occurring = 1 + rng.permutation(size - 1)[: between(rng, 1, count - 1) if repeats else count]
    ids = rng.choice(occurring, size=shape, replace=repeats)
    if with_id_0:
        ids.flat[rng.integers(count)] = 0
    return floats(rng, *shape, vector_size(rng, axes)), ids, size


def vectors(rng, *shape):
    """Vectors with norms of at least 0.5, beside which a small guard in a cosine's denominator is nothing."""
    values = floats(rng, *shape)
    while (short := np.linalg.norm(values, axis=-1, keepdims=True) < 0.5).any():
        values = np.where(short, floats(rng, *shape), values)
    return values


def either_way(rng, a, b):
    return (a, b) if rng.random() < 0.5 else (b, a)


@st.composite
def vector_pairs(draw, *layouts, smallest=2, in_order=False):
    """Two arrays of vectors. A layout such as "B1,V" names their leading axes."""
    rng = draw(generators)
    sizes = {"B": between(rng, smallest, 3), "V": between(rng, smallest, 4), "1": 1}
    width = int(rng.choice([smallest, 2, 2, 2, 3, 3, 3, 4]))
    a, b = (vectors(rng, *(sizes[axis] for axis in axes), width) for axes in rng.choice(layouts).split(","))
    return (a, b) if in_order else either_way(rng, a, b)


@st.composite
def short_and_long_pairs(draw):
    rng = draw(generators)
    a, b = vectors(rng, 2, between(rng, 2, 4))
    short = np.round(0.2 * a / np.linalg.norm(a), 3)
    return either_way(rng, short, 4 * b), (np.round(a * 1e5), np.round(b * 1e5))


@st.composite
def zero_and_almost_pairs(draw):
    """A pair with a zero vector, and one with a vector that only holds a zero, adds up to zero, or both."""
    rng = draw(generators)
    other = vectors(rng, 3)
    entries = rng.choice([[-1.0, 0.0, 1.0], [1.0, 0.0, 2.0], [1.0, 1.0, -2.0]])
    almost = rng.permutation(entries) * between(rng, 1, 3)
    partner = np.zeros(3) if rng.random() < 0.25 else other
    return either_way(rng, np.zeros(3), partner), either_way(rng, almost, other)


@st.composite
def pairs_with_zero_rows(draw, layouts=("rows", "both zero", "query", "zero query", "all pairs")):
    rng = draw(generators)
    count, width = between(rng, 2, 4), between(rng, 2, 3)
    a, b = vectors(rng, 2, count, width)
    zero, ordinary = rng.permutation(count)[:2]
    a[zero] = 0
    layout = rng.choice(layouts)
    if layout in ("both zero", "zero query"):
        b[zero] = 0
    b = {"query": b[ordinary], "zero query": b[zero], "all pairs": b[:2, None]}.get(layout, b)
    return either_way(rng, a, b)


def word_table(rng, size, same_length, zero_row):
    table = vectors(rng, size, between(rng, 2, 3))
    lengths = 1 if same_length else rng.choice([0.5, 1, 2, 4, 8], size=(size, 1))
    table = np.round(lengths * table / np.linalg.norm(table, axis=-1, keepdims=True), 2)
    if zero_row:
        table[rng.integers(size)] = 0
    return table


def clear_ranking(table, query):
    """All ids, best first; or None if two of them come close."""
    scores = cosine_similarity(table, query)
    if np.linalg.norm(query) < 0.3 or np.diff(np.sort(scores)).min() < CLEAR_GAP:
        return None
    return np.argsort(-scores).tolist()


def ranked_table(rng, same_length=False, zero_row=False):
    while True:
        table = word_table(rng, between(rng, 3, 6), same_length, zero_row)
        query = rng.choice(table) if rng.random() < 0.3 else vectors(rng, table.shape[1])
        if ranking := clear_ranking(table, query):
            return table, query, ranking


@st.composite
def nearest_inputs(draw, same_length=False, zero_row=False):
    """k is never 1, so that a bare id in place of a list of one costs a single check."""
    rng = draw(generators)
    table, query, _ = ranked_table(rng, same_length, zero_row)
    return table, query, between(rng, len(table) - 1 if zero_row else 2, len(table))


def long_ranking():
    """Unit rows along an arc, shuffled. On some processors a partition happens to sort any short table."""
    angles = np.linspace(0.5, 2.5, 600)[np.arange(600) * 257 % 600]
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1), np.array([1.0, 0.0]), 400


@st.composite
def excluding_inputs(draw):
    """One of the two best rows is excluded, and k rows still remain."""
    rng = draw(generators)
    table, query, ranking = ranked_table(rng)
    exclude = [ranking[between(rng, 0, 1)], *rng.integers(len(table), size=between(rng, 0, len(table) - 3)).tolist()]
    k = between(rng, 2, len(table) - len(set(exclude)))
    return table, query, k, tuple(exclude) if rng.random() < 0.5 else exclude


@st.composite
def too_few_inputs(draw):
    rng = draw(generators)
    table, query, _ = ranked_table(rng, same_length=True)
    excluded = rng.choice([0, 1, 2, 2, len(table)])
    exclude = rng.permutation(len(table))[:excluded].tolist()
    return table, query, max(len(table) - len(exclude) + between(rng, 1, 3), 2), exclude


def ranked_analogy(rng, size, same_length=False, zero_row=False, repeated_id=False):
    while True:
        table = word_table(rng, size, same_length, zero_row)
        ids = rng.permutation(np.flatnonzero(table.any(axis=-1)))[:3]
        if repeated_id:
            ids = rng.permutation(ids[[0, 0, 1]])
        a, b, c = table[ids] / np.linalg.norm(table[ids], axis=-1, keepdims=True)
        if ranking := clear_ranking(table, b - a + c):
            return table, ids.tolist(), ranking


@st.composite
def analogy_inputs(draw, counts, same_length=False, question_ranks_high=False):
    """`question_ranks_high` says whether a, b or c would be among the k answers if they were not left out."""
    rng = draw(generators)
    k = int(rng.choice(counts))
    while True:
        table, ids, ranking = ranked_analogy(rng, between(rng, 6, 7), same_length)
        if any(row in ids for row in ranking[:k]) == question_ranks_high:
            return (table, *ids) if k == 1 else (table, *ids, k)


@st.composite
def short_analogy_inputs(draw):
    """Asks for all remaining rows, or more. Some tables hold a zero row, and some questions repeat an id."""
    rng = draw(generators)
    size = between(rng, 3, 6)
    zero_row = size > 3 and rng.random() < 0.6
    table, ids, _ = ranked_analogy(rng, size, zero_row=zero_row, repeated_id=rng.random() < 0.35)
    return table, *ids, between(rng, max(size - 2, 2), size + 1)
