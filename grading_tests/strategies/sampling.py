"""Cases for the sampling unit. Sizes come from the seed, so that rare shapes turn up in every release."""

import numpy as np
from hypothesis import strategies as st

from grading_tests.strategies import floats, generators

TEMPERATURES = [0.2, 0.5, 0.7, 1.0, 1.5, 2.0, 10.0]


def logit_shape(rng, axes):
    """Sizes are mostly different, but some coincide. With a choice of axes, some are 1."""
    leading = rng.choice([1, 2, 2, 3] if len(axes) > 1 else [2, 3], size=rng.choice(axes) - 1)
    return (*leading, rng.integers(2, 5))


@st.composite
def softmax_inputs(draw, axes=(1,)):
    rng = draw(generators)
    return floats(rng, *logit_shape(rng, axes)), float(rng.choice(TEMPERATURES))


@st.composite
def extreme_inputs(draw, axes=(1,)):
    """Rows lie far from zero and from each other, yet their logits are close enough to share the mass."""
    rng = draw(generators)
    shape = logit_shape(rng, axes)
    temperature = float(rng.choice([0.001, 0.001, 0.01, 1.0, 500.0]))
    levels = rng.choice([-9990, -2000, 5, 2000, 9990], size=(*shape[:-1], 1))
    logits = np.round(levels + temperature * floats(rng, *shape), 5)
    if rng.random() < 0.3:
        logits.flat[rng.integers(logits.size)] = rng.choice([-1e4, 1e4])
    return logits.clip(-1e4, 1e4), temperature


def forbid_some(rng, logits):
    """Sets at least one logit in each row to -inf, and never all."""
    size = logits.shape[-1]
    ranks = rng.random(logits.shape).argsort(axis=-1)
    return np.where(ranks < rng.integers(1, size), -np.inf, logits)


@st.composite
def masked_inputs(draw, axes=(1,)):
    rng = draw(generators)
    logits = floats(rng, *logit_shape(rng, axes))
    return forbid_some(rng, logits), float(rng.choice(TEMPERATURES))


@st.composite
def greedy_logits(draw, axes, ties=False):
    rng = draw(generators)
    shape = logit_shape(rng, axes)
    ranks = rng.random(shape).argsort(axis=-1)
    if ties:
        ranks = np.minimum(ranks, shape[-1] - 2)
    # The small step makes a near tie, which a low temperature would not settle.
    step = rng.choice([1e-4, 0.5, 1.0])
    logits = np.round(floats(rng, *shape[:-1], 1) + step * ranks, 4)
    if len(axes) > 1 and shape[-1] > 2 and rng.random() < 0.3:
        logits[ranks == 0] = -np.inf
    return logits


def shares(rng, total, zeros=0):
    """Positive whole numbers that add up to `total`, with some zeros among them."""
    cuts = np.sort(rng.choice(np.arange(1, total), size=rng.integers(1, 5), replace=False))
    return rng.permutation([*np.diff([0, *cuts, total]), *[0] * zeros])


def inside_a_share(rng, percent):
    """A u that is half a percent clear of every running total."""
    return (int(rng.integers(percent)) + 0.5) / 100


@st.composite
def sample_inputs(draw):
    rng = draw(generators)
    return shares(rng, 100) / 100, inside_a_share(rng, 100)


@st.composite
def boundary_inputs(draw, zeros=0):
    """u is 0 or a running total. Sixteenths add up exactly, in any order."""
    rng = draw(generators)
    probabilities = shares(rng, 16, zeros) / 16
    totals = np.cumsum(probabilities)
    return probabilities, float(rng.choice([*totals[totals < 1], *[0.0] * zeros]))


def short_shares(rng):
    """Whole percents that add up to a little less than 100, often with zeros at the end."""
    return np.append(shares(rng, rng.integers(94, 100), zeros=rng.integers(2)), np.zeros(rng.integers(3)))


@st.composite
def short_total_inputs(draw):
    """u lies just above a running total, which renormalising would lift past it."""
    rng = draw(generators)
    percents = short_shares(rng)
    edge = rng.choice(np.cumsum(percents[percents > 0])[:-1])
    return percents / 100, float(edge + 0.5) / 100


@st.composite
def leftover_inputs(draw):
    """Probabilities, a u beyond all their running totals, and a u within the first share."""
    rng = draw(generators)
    percents = short_shares(rng)
    return percents / 100, float(rng.integers(percents.sum(), 100) + 0.5) / 100, 0.005
