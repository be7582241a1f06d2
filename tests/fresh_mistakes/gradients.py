# ruff: noqa: F811, F821
import numpy as np


def gradient_factor(w, steps):
    """common: starts the product at w, so no steps give w instead of 1."""
    result = w
    for _ in range(1, steps):
        result *= w
    return result


def gradient_factor(w, steps):
    """common: returns the size of the factor and loses its sign."""
    return pow(abs(w), steps)


def gradient_factor(w, steps):
    """subtle: a shortcut for w = 0 also catches steps = 0, which should give 1."""
    import math

    if w == 0:
        return 0.0
    return math.pow(w, steps)


def gradient_factor(w, steps):
    """subtle: inverts the growth of 1 / w, which overflows while the result is still a subnormal number."""
    if 0 < abs(w) < 1:
        with np.errstate(over="ignore"):
            return float(1 / np.float64(1 / w) ** steps)
    return w**steps


def last_nonzero_step(w, dtype):
    """common: returns the first step that is zero."""
    cast = np.dtype(dtype).type
    for T in range(2000):
        if cast(w**T) == 0:
            return T


def last_nonzero_step(w, dtype):
    """common: stops at finfo.tiny, and so leaves out the subnormal numbers."""
    import math

    return math.floor(math.log2(np.finfo(dtype).tiny) / math.log2(w))


def last_nonzero_step(w, dtype):
    """subtle: rounds the quotient to the nearest integer instead of down."""
    bits = {"float16": 24, "float32": 149, "float64": 1074}[dtype]
    return int(round(bits / -np.log2(w)))


def last_nonzero_step(w, dtype):
    """subtle: searches only 1000 steps, too few for 1/2 in float64."""
    powers = (w ** np.arange(1, 1001)).astype(dtype)
    return int(np.count_nonzero(powers))


def cell_path_factor(forget_gates):
    """common: multiplies over the units instead of the steps."""
    return np.array([np.prod(row) for row in forget_gates])


def cell_path_factor(forget_gates):
    """common: applies the sigmoid a second time."""
    f = 1 / (1 + np.exp(-forget_gates))
    return f.prod(axis=0)


def cell_path_factor(forget_gates):
    """subtle: multiplies into a view of the first row, which changes the argument."""
    factor = forget_gates[0]
    for f in forget_gates[1:]:
        factor *= f
    return factor


def cell_path_factor(forget_gates):
    """subtle: clips the gates away from 0 before the logarithm, so a closed gate does not give 0."""
    logs = np.log(np.clip(forget_gates, 1e-300, 1.0))
    return np.exp(logs.sum(axis=0))


def update_is_lost(weight, gradient, learning_rate):
    """common: compares with isclose, although there is no tolerance."""
    import math

    return math.isclose(weight - learning_rate * gradient, weight)


def update_is_lost(weight, gradient, learning_rate):
    """common: compares the step with machine epsilon, whatever the weight's size."""
    step = learning_rate * gradient
    return bool(abs(step) < np.finfo(float).eps)


def update_is_lost(weight, gradient, learning_rate):
    """subtle: adds the step, which matters at a power of two, where the gap below is half the gap above."""
    updated = weight + gradient * learning_rate
    return not (updated != weight)


def update_is_lost(weight, gradient, learning_rate):
    """subtle: asks whether the weight failed to go down, so a negative gradient always counts as lost."""
    before = weight
    weight -= learning_rate * gradient
    return before - weight <= 0


def global_norm(gradients):
    """common: adds up the arrays' norms."""
    return float(sum(map(np.linalg.norm, gradients)))


def global_norm(gradients):
    """common: forgets the square root."""
    total = 0.0
    for g in gradients:
        total += np.sum(np.square(g))
    return total


def global_norm(gradients):
    """subtle: ord=2 is the spectral norm for a matrix."""
    norms = [np.linalg.norm(g if g.ndim <= 2 else g.ravel(), ord=2) for g in gradients]
    return np.linalg.norm(norms, ord=2)


def global_norm(gradients):
    """subtle: scales by the largest entry against overflow, which gives NaN when all are zero."""
    v = np.hstack([g.reshape(-1) for g in gradients])
    biggest = np.abs(v).max()
    return biggest * np.sqrt(((v / biggest) ** 2).sum())


def clip_by_global_norm(gradients, max_norm):
    """common: clips each array by its own norm."""
    out = []
    for g in gradients:
        n = global_norm([g])
        out.append(g * max_norm / n if n > max_norm else g)
    return out


def clip_by_global_norm(gradients, max_norm):
    """common: copies only the list, and then scales the caller's arrays in place."""
    clipped = gradients.copy()
    norm = global_norm(clipped)
    if norm > max_norm:
        for i in range(len(clipped)):
            clipped[i] *= max_norm / norm
    return clipped


def clip_by_global_norm(gradients, max_norm):
    """subtle: divides before it compares, so all-zero gradients raise ZeroDivisionError."""
    scale = min(1.0, max_norm / float(global_norm(gradients)))
    return [scale * g for g in gradients]


def clip_by_global_norm(gradients, max_norm):
    """subtle: recomputes the norm as it goes, so later arrays get another factor."""
    result = list(gradients)
    for i, g in enumerate(gradients):
        if global_norm(result) > max_norm:
            result[i] = g * (max_norm / global_norm(result))
    return result
