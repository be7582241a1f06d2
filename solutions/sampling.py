"""Reference for exercises/sampling.py."""

import numpy as np

from exercises.given import Array


def softmax_with_temperature(logits: Array, temperature: float) -> Array:
    logits = np.asarray(logits, dtype=np.float64)
    if temperature < 0:
        raise ValueError("the temperature must not be negative")
    if temperature == 0:
        best = logits.argmax(axis=-1, keepdims=True)
        greedy = np.arange(logits.shape[-1]) == best
        return greedy.astype(np.float64)
    peak = logits.max(axis=-1, keepdims=True)
    scaled = (logits - peak) / temperature  # at most 0, so exp cannot overflow
    weights = np.exp(scaled)
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / totals


def sample_index(probabilities: Array, u: float) -> int:
    probabilities = np.asarray(probabilities)
    totals = np.cumsum(probabilities)
    beyond = np.flatnonzero(totals > u)
    if beyond.size:
        return int(beyond[0])
    possible = np.flatnonzero(probabilities > 0)
    return int(possible[-1])
