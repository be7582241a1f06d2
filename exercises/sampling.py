"""Sampling: from a model's scores to the next token.

V is the size of the vocabulary. Floats are float64. No function changes its arguments, and none draws a random
number: the randomness is passed in.
"""

import numpy as np

from exercises.given import Array


def softmax_with_temperature(logits: Array, temperature: float) -> Array:
    """Turn each row of logits (the last axis) into probabilities, at the temperature T.

        p[i] = exp(logits[i] / T) / (the sum over j of exp(logits[j] / T))

    logits: floats of shape (..., V), such as (V,), (B, V) or (B, steps, V).
    Returns an array of the same shape. A low T sharpens each row, and a high T flattens it.

    - The result must be finite and right for logits between -1e4 and 1e4 and for T down to 1e-3, where the formula as
      written overflows. Hint: adding one number to all logits of a row does not change its probabilities.
    - A logit of -inf gets probability 0. Every row has at least one finite logit.
    - T = 0 is greedy: in each row, the first of the largest logits gets 1, and all others get 0.
    - T < 0 raises ValueError.

    The softmax of PyTorch and Keras has no temperature, and dividing their logits by T = 0 gives NaN.

    Example: with logits = np.log([1.0, 3.0]), softmax_with_temperature(logits, 1) is [0.25, 0.75],
    softmax_with_temperature(logits, 0.5) is [0.1, 0.9], and softmax_with_temperature(logits, 0) is [0, 1].
    """
    raise NotImplementedError


def sample_index(probabilities: Array, u: float) -> int:
    """Pick an index with the given probabilities, using u, a uniform random number with 0 <= u < 1.

    probabilities: (V,), none negative and at least one above 0.
    Returns the first index i whose running total, probabilities[0] + ... + probabilities[i], is greater than u.
    A total that equals u is not enough, so an index with probability 0 is never picked, even for u = 0.

    Rounded probabilities may add up to a little less than 1, such as 0.97. Use them as they are, and do not
    renormalise. If no running total is greater than u, return the last index whose probability is above 0.

    Example: with p = np.array([0.25, 0.5, 0.25]), the running totals are 0.25, 0.75 and 1. So sample_index(p, 0.1) is
    0, sample_index(p, 0.25) is 1, and sample_index(p, 0.9) is 2.
    """
    raise NotImplementedError
