import numpy as np


def _flat(gradients):
    return np.concatenate(gradients, axis=None)


def gradient_factor(w, steps):
    return np.full(steps, w, dtype=float).prod()


def last_nonzero_step(w, dtype):
    info = np.finfo(dtype)
    return (info.nmant - info.minexp) // (1 - np.frexp(w)[1])


def cell_path_factor(forget_gates):
    with np.errstate(divide="ignore"):
        return np.exp(np.einsum("th->h", np.log(forget_gates)))


def update_is_lost(weight, gradient, learning_rate):
    return np.array_equal(weight, weight - learning_rate * gradient)


def global_norm(gradients):
    return np.hypot.reduce(_flat(gradients), initial=0.0)


def clip_by_global_norm(gradients, max_norm):
    flat = _flat(gradients) * (max_norm / np.maximum(global_norm(gradients), max_norm))
    pieces = np.split(flat, np.cumsum([g.size for g in gradients])[:-1])
    return [piece.reshape(g.shape) for piece, g in zip(pieces, gradients)]
