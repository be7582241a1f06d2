from collections.abc import Callable

import numpy as np

from exercises.given import PAD, START, Array

State = tuple[Array, ...]
Cell = Callable[[Array, State], State]
Encoder = Callable[[Array, Array], tuple[Array, State]]


def unroll(cell: Cell, xs: Array, state: State, mask: Array | None = None) -> tuple[Array, State]:
    B, T, _ = xs.shape
    outputs = np.zeros((B, T, state[0].shape[1]))
    final = [np.zeros(part.shape) for part in state]
    for i in range(B):
        current = tuple(part[i : i + 1].copy() for part in state)
        for t in range(T):
            if mask is None or mask[i, t]:
                current = cell(xs[i : i + 1, t], current)
                outputs[i, t] = current[0][0]
        for k in range(len(state)):
            final[k][i] = current[k][0]
    return outputs, tuple(final)


def many_to_one(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    scores = many_to_many(outputs, mask, W, b)
    answers = []
    for i in range(len(outputs)):
        last = 0
        for t in range(mask.shape[1]):
            if mask[i, t]:
                last = t
        answers.append(scores[i, last])
    return np.array(answers)


def one_to_many(cell: Cell, x: Array, state: State, W: Array, b: Array, steps: int) -> Array:
    result = np.zeros((x.shape[0], steps, x.shape[1]))
    for t in range(steps):
        state = cell(x, state)
        y = state[0] @ W + b
        result[:, t] = y
        x = y
    return result


def many_to_many(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    B, T, _ = outputs.shape
    result = np.zeros((B, T, len(b)))
    for i in range(B):
        for t in range(T):
            if mask[i, t]:
                result[i, t] = outputs[i, t] @ W + b
    return result


def encode_decode(
    encoder: Encoder, decoder: Cell, source: Array, table: Array, W: Array, b: Array, end: int, limit: int
) -> list[list[int]]:
    outputs, final = encoder(table[source], source != PAD)
    result = []
    for i in range(len(source)):
        state = tuple(part[i : i + 1] for part in final)
        token = START
        written = []
        for _ in range(limit):
            state = decoder(table[token].reshape(1, -1), state)
            token = int(np.argmax(state[0][0] @ W + b))
            if token == end:
                break
            written.append(token)
        result.append(written)
    return result
