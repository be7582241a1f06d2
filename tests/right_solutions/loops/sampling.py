import math

import numpy as np


def softmax_with_temperature(logits, temperature):
    if temperature < 0:
        raise ValueError("negative temperature")
    result = np.zeros(logits.shape)
    for position in np.ndindex(logits.shape[:-1]):
        row = list(logits[position])
        top = max(row)
        if temperature == 0:
            result[position][row.index(top)] = 1
            continue
        weights = []
        for logit in row:
            weights.append(math.exp((logit - top) / temperature))
        total = sum(weights)
        for i in range(len(row)):
            result[position][i] = weights[i] / total
    return result


def sample_index(probabilities, u):
    total = 0
    last = 0
    for i in range(len(probabilities)):
        total += probabilities[i]
        if total > u:
            return i
        if probabilities[i] > 0:
            last = i
    return last
