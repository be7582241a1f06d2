import math

import numpy as np


def gradient_factor(w, steps):
    factor = 1.0
    for _ in range(steps):
        factor = factor * w
    return factor


def last_nonzero_step(w, dtype):
    convert = np.dtype(dtype).type
    steps = 0
    while convert(gradient_factor(w, steps + 1)) != 0:
        steps += 1
    return steps


def cell_path_factor(forget_gates):
    factors = []
    for j in range(len(forget_gates[0])):
        factor = 1.0
        for row in forget_gates:
            factor *= row[j]
        factors.append(factor)
    return np.array(factors)


def update_is_lost(weight, gradient, learning_rate):
    new_weight = weight - learning_rate * gradient
    if new_weight == weight:
        return True
    return False


def global_norm(gradients):
    total = 0.0
    for gradient in gradients:
        for entry in gradient.flatten():
            total += entry * entry
    return math.sqrt(total)


def clip_by_global_norm(gradients, max_norm):
    norm = global_norm(gradients)
    if norm <= max_norm:
        return gradients
    clipped = []
    for gradient in gradients:
        clipped.append(gradient / norm * max_norm)
    return clipped
