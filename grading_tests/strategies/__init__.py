"""Hypothesis strategies. Draw shapes, edge values and a seed, then fill the arrays from the seed.

Drawing floats one by one is slow and mostly yields zeros.
"""

from itertools import permutations

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
fewer_cases = settings(max_examples=28)  # for a check that varies little, since others have the rest of its topic


def distinct_sizes(count, smallest=1, largest=6):
    """Axis lengths that all differ, so that a mixed-up axis cannot go unseen."""
    return st.sampled_from(list(permutations(range(smallest, largest + 1), count))).map(list)


def floats(rng, *shape, scale=1.0):
    """Numbers that are short to read in feedback, never zero, and mostly not exact in float32."""
    values = np.round(rng.normal(size=shape), 2)
    return np.where(values == 0, 0.37, values) * scale
