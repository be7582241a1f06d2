import numpy as np


def _normalise(weights):
    return weights / np.einsum("...v->...", weights)[..., None]


def softmax_with_temperature(logits, temperature):
    if temperature < 0:
        raise ValueError(temperature)
    gap = logits - logits.max(-1, keepdims=True)
    top = gap == 0
    return _normalise(np.exp(gap / temperature) if temperature else top & (top.cumsum(-1) == 1))


def sample_index(probabilities, u):
    return np.minimum(probabilities.cumsum().searchsorted(u, "right"), np.flatnonzero(probabilities)[-1])
