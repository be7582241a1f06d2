import numpy as np

from exercises.given import Array


def gradient_factor(w: float, steps: int) -> float:
    factor = np.float64(w) ** steps
    return float(factor)


def last_nonzero_step(w: float, dtype: str) -> int:
    stored = np.dtype(dtype).type
    step = 0
    while stored(w ** (step + 1)) != 0:
        step += 1
    return step


def cell_path_factor(forget_gates: Array) -> Array:
    gates = np.asarray(forget_gates, dtype=np.float64)
    return np.prod(gates, axis=0)


def update_is_lost(weight: float, gradient: float, learning_rate: float) -> bool:
    change = learning_rate * gradient
    updated = weight - change
    return bool(updated == weight)


def global_norm(gradients: list[Array]) -> float:
    squares = [np.sum(np.square(g)) for g in gradients]
    total = sum(squares)
    return float(np.sqrt(total))


def clip_by_global_norm(gradients: list[Array], max_norm: float) -> list[Array]:
    norm = global_norm(gradients)
    scale = max_norm / norm if norm > max_norm else 1.0
    return [g * scale for g in gradients]
