"""Cases for the generation unit. Calls into torch are slow, so there are few cases, and each is built to matter."""

import numpy as np
from hypothesis import strategies as st

from grading_tests.strategies import generators

CLEAR_GAP = 0.004  # between a draw and any running total, far more than float32 can be off


@st.composite
def texts(draw, strided=False):
    """(ids, length) or (ids, length, stride), with three rows or more. Some strided texts end on a target."""
    rng = draw(generators)
    length, rows = int(rng.integers(1, 5)), int(rng.integers(3, 6))
    stride = int(rng.integers(2, 5)) if strided else 1
    ids = rng.integers(20, size=length + 1 + (rows - 1) * stride + rng.integers(stride))
    return (ids, length, stride) if strided else (ids, length)


@st.composite
def shortest_texts(draw):
    """The shortest text that makes a row, and one that makes none."""
    rng = draw(generators)
    length = int(rng.integers(1, 5))
    ids = rng.integers(20, size=length + 1)
    return ids, ids[: rng.choice([length, rng.integers(length + 1)])], length, int(rng.integers(1, 3))


@st.composite
def models_and_ids(draw, batch, steps):
    """(sizes, weight_seed, ids). V, E and H differ, and id 0 occurs."""
    rng = draw(generators)
    sizes = tuple(rng.permutation([2, 3, 4]).tolist())
    ids = rng.integers(sizes[0], size=(batch, steps))
    ids.flat[rng.permutation(ids.size)[:2]] = [0, 1][: ids.size]
    return sizes, int(rng.integers(1000)), ids


def _clear_draw(rng, logits, temperature):
    """A draw that is close to no running total, and the id that it picks."""
    weights = np.exp((logits - logits.max()) / (temperature or 1e-3))
    totals = np.cumsum(weights) / weights.sum()
    u = float(rng.choice([u for u in np.arange(1, 100) / 100 if np.abs(totals - u).min() > CLEAR_GAP]))
    return u, int(np.searchsorted(totals, u))


@st.composite
def continuations(draw, temperatures, memory=False):
    """The arguments of generate_from_table or, with `memory`, of generate_with_memory."""
    rng = draw(generators)
    size = int(rng.integers(3, 5))
    rows = 5 if memory else size
    scores = np.array([rng.choice(np.arange(-12, 19), size, replace=False) for _ in range(rows)]) / 10
    # Each id permutes the rows, so a model that has gone astray never finds its way back by reading the same text.
    moves = np.array([rng.permutation(rows) if memory else [each] * rows for each in range(size)]).T.tolist()
    prompt = rng.permutation(size)[: rng.integers(2 if memory else 1, 4)].tolist()
    temperature = float(rng.choice(temperatures))
    row, draws = 0, []
    for each in prompt:
        row = moves[row][each]
    for _ in range(rng.integers(5, 8)):
        u, chosen = _clear_draw(rng, scores[row], temperature)
        draws.append(u)
        row = moves[row][chosen]
    return (scores, moves, prompt, temperature, draws) if memory else (scores, prompt, temperature, draws)
