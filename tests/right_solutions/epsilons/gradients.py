import numpy as np


def gradient_factor(w, steps):
    return np.power(np.float64(w), steps)


def last_nonzero_step(w, dtype):
    grad = np.ones((), dtype=dtype)
    step = np.int64(0)
    while (grad := grad * np.dtype(dtype).type(w)) > 0:
        step += 1
    return step


def cell_path_factor(forget_gates):
    return forget_gates.cumprod(0)[-1]


def update_is_lost(weight, gradient, learning_rate):
    param = np.array([weight], dtype=np.float64)
    before = param.copy()
    param += -learning_rate * gradient
    return (param == before).all()


def global_norm(gradients):
    return np.linalg.norm(np.stack([np.linalg.norm(g) for g in gradients]), 2)


def clip_by_global_norm(gradients, max_norm):
    total_norm = global_norm(gradients)
    clip_coef = np.minimum(max_norm / (total_norm + 1e-6), 1.0)
    return [g * clip_coef for g in gradients]
