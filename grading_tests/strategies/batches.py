"""Sizes and padding masks for the units that work on batches of sequences."""

import numpy as np

from grading_tests.strategies import generators


def from_seed(build):
    """Turn `build(rng, ...)`, which returns one call's arguments, into `strategy(...)`."""
    return lambda *args, **options: generators.map(lambda rng: build(rng, *args, **options))


def axis_lengths(rng, count, ones=False):
    """Lengths that mostly differ. A quarter are all equal: there a transposed matrix returns values to diagnose.

    Only with `ones` is any of them 1, so that a squeezed result loses one check and not all.
    """
    if ones:
        return rng.choice([1, 1, 2, 3], size=count).tolist()
    if rng.random() < 0.25:
        return [int(rng.integers(2, 4))] * count
    return (2 + rng.permutation(max(count, 3))[:count]).tolist()


def padding_mask(rng, batch, steps, padding, shortest=1):
    """A mask whose padding is "none", "after" the real steps or "anywhere". One sequence is as short as allowed."""
    lengths = rng.integers(shortest, steps + 1, size=batch)
    if batch > 1:
        lengths[rng.integers(batch)] = shortest
    mask = np.arange(steps) < lengths[:, None]
    return {"none": np.ones_like(mask), "after": mask, "anywhere": rng.permuted(mask, axis=1)}[padding]
