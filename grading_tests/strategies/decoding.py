"""Arguments for the decoding unit."""

import numpy as np

from grading_tests.strategies import floats
from grading_tests.strategies.batches import axis_lengths, from_seed, padding_mask


@from_seed
def sequences(rng, lengths, ragged=False, lowest=4):
    """With `lowest` at 0, the ids include PAD, START and `end`."""
    B = int(rng.integers(1, 4)) + ragged
    sizes = rng.choice(lengths, size=B) if ragged else [rng.choice(lengths)] * B
    end = int(rng.integers(20, 30) if lowest else rng.integers(2, 4))
    return [rng.integers(lowest, 20 if lowest else 4, size=size).tolist() for size in sizes], end


@from_seed
def scored_batches(rng, padding="none", rows=None, normalised=False, wild=False, huge=False, ones=False):
    B, T, V = axis_lengths(rng, 3, ones)
    B = rows or B
    logits, targets = floats(rng, B, T, V), rng.integers(V, size=(B, T))
    mask = padding_mask(rng, B, T, padding, shortest=0 if wild and B > 1 else 1)
    mask[0, 0] |= not mask.any()
    if normalised:
        logits = np.log(shares(rng, (B, T), V))
    if wild:
        targets = np.where(mask, targets, rng.choice([-100, V, 99]))
    if huge:  # all of a step's logits move alike, so its probabilities stay spread out
        logits = logits + rng.choice([-900, 0, 900], size=(B, T, 1))
    return logits, targets, mask


def long_batch():
    """The product of its 400 probabilities is 0 in float64."""
    return np.tile([2.0, -1.0], (1, 400, 1)), np.ones((1, 400), dtype=int), np.ones((1, 400), dtype=bool)


def hopeless_step():
    """One p is 0 in float64, so any floor under it shows. The other steps keep the perplexity below 1e6."""
    logits, targets, mask = long_batch()
    logits[0, 7] = 500, -500
    return logits[:, :120], targets[:, :120], mask[:, :120]


def shares(rng, rows, V, whole=100):
    """Rows of V different whole numbers that add up to `whole`, divided by it."""

    def row():
        while True:
            parts = 1 + rng.multinomial(whole - V, rng.dirichlet(np.ones(V)))
            if len(set(parts)) == V:
                return parts / whole

    return np.reshape([row() for _ in np.ndindex(*rows)], (*rows, V))


def _rows(rng, batch):
    return axis_lengths(rng, int(rng.integers(1, 3)), ones=rng.random() < 0.25) if batch else []


def _tied(rng):
    """Twentieths with many ties and some zeros. A row is long at times, since short ones are often sorted stably."""
    return rng.multinomial(20, np.ones(V := rng.choice([5, 6, 8, 20])) / V) / 20


@from_seed
def top_k_inputs(rng, falling=False, batch=False, tied=False, beyond=False):
    probabilities = _tied(rng) if tied else shares(rng, _rows(rng, batch), int(rng.integers(3, 7)))
    V = probabilities.shape[-1]
    k = rng.choice([1, V, V + 1, V + 4]) if beyond else rng.integers(2, V)
    return np.sort(probabilities)[::-1].copy() if falling else probabilities, int(k)


@from_seed
def top_p_inputs(rng, falling=False, batch=False, tied=False, tiny=False):
    """p lies half way between two hundredths, so no total is near it."""
    probabilities = _tied(rng) if tied else shares(rng, _rows(rng, batch), int(rng.integers(3, 7)))
    least = round(100 * probabilities.max())
    hundredths = rng.integers(least) if tiny else rng.integers(least, 100)
    return np.sort(probabilities)[::-1].copy() if falling else probabilities, round((int(hundredths) + 0.5) / 100, 3)


@from_seed
def exact_top_p_inputs(rng):
    """In 64ths every total is exact, and p is one of them."""
    probabilities = shares(rng, [], int(rng.integers(3, 6)), whole=64)
    return probabilities, float(rng.choice(np.cumsum(np.sort(probabilities)[::-1])))


@from_seed
def searches(rng, widths, limits, ending=False, sizes=(4, 5)):
    """Log-probabilities are not rounded, so no scores tie. Without `ending`, `end` is too unlikely to be chosen."""
    V, limit = int(rng.choice(sizes)), int(rng.choice(limits))
    end = int(rng.integers(V))
    weights = rng.uniform(0.2, 1, size=(limit, V, V)) ** 2
    weights[..., end] *= 1 if ending else 1e-9
    return np.log(weights / weights.sum(axis=-1, keepdims=True)), end, int(rng.choice(widths)), limit


def unlikely_search():
    """The product of the probabilities is 0 in float64, as in a long text."""
    return np.array([[[-410.0, -400.0, -900.0]], [[-420.0, -423.0, -900.0]]]), 2, 4, 2
