import numpy as np


def logsumexp(x):
    m = x.max(-1, keepdims=True)
    return m + np.log(np.exp(x - m).sum(-1, keepdims=True))


def softmax_with_temperature(logits, temperature):
    if temperature < 0:
        raise ValueError("temperature must be non-negative")
    if temperature == 0:
        probs = np.zeros_like(logits)
        np.put_along_axis(probs, logits.argmax(-1, keepdims=True), 1.0, -1)
        return probs
    scaled = logits / temperature
    return np.exp(scaled - logsumexp(scaled))


def sample_index(probabilities, u):
    mask = probabilities.cumsum(-1) > u
    return mask.argmax() if mask.any() else (probabilities > 0).nonzero()[0][-1]
