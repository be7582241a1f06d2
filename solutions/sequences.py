"""Reference for exercises/sequences.py."""

from collections.abc import Callable

import numpy as np

from exercises.given import PAD, START, Array

State = tuple[Array, ...]
Cell = Callable[[Array, State], State]
Encoder = Callable[[Array, Array], tuple[Array, State]]


def unroll(cell: Cell, xs: Array, state: State, mask: Array | None = None) -> tuple[Array, State]:
    mask = np.ones(xs.shape[:2], dtype=bool) if mask is None else mask
    outputs = []
    for t in range(xs.shape[1]):
        real = mask[:, t, None]
        stepped = cell(xs[:, t], state)
        state = tuple(np.where(real, new, old) for new, old in zip(stepped, state, strict=True))
        outputs.append(np.where(real, state[0], 0.0))
    return np.stack(outputs, axis=1), state


def many_to_one(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    last = np.max(mask * np.arange(mask.shape[1]), axis=1)
    h = outputs[np.arange(len(outputs)), last]
    return h @ W + b


def one_to_many(cell: Cell, x: Array, state: State, W: Array, b: Array, steps: int) -> Array:
    results = []
    for _ in range(steps):
        state = cell(x, state)
        y = state[0] @ W + b
        results.append(y)
        x = y
    return np.stack(results, axis=1)


def many_to_many(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    real = mask[:, :, None]
    scores = outputs @ W + b
    return np.where(real, scores, 0.0)


def encode_decode(
    encoder: Encoder, decoder: Cell, source: Array, table: Array, W: Array, b: Array, end: int, limit: int
) -> list[list[int]]:
    _, state = encoder(table[source], source != PAD)
    ids = np.full(len(source), START)
    chosen = []
    for _ in range(limit):
        state = decoder(table[ids], state)
        ids = np.argmax(state[0] @ W + b, axis=1)
        chosen.append(ids)
    rows = np.stack(chosen, axis=1).tolist()
    return [row[: row.index(end)] if end in row else row for row in rows]
