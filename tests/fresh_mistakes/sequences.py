# ruff: noqa: F811
from collections.abc import Callable

import numpy as np

from exercises.given import PAD, START, Array

State = tuple[Array, ...]
Cell = Callable[[Array, State], State]
Encoder = Callable[[Array, Array], tuple[Array, State]]


def unroll(cell: Cell, xs: Array, state: State, mask: Array | None = None) -> tuple[Array, State]:
    """common: padded steps give a zero output but still move the state."""
    B, T, _ = xs.shape
    outputs = np.zeros((B, T, state[0].shape[1]))
    final = [np.zeros(part.shape) for part in state]
    for i in range(B):
        current = tuple(part[i : i + 1].copy() for part in state)
        for t in range(T):
            current = cell(xs[i : i + 1, t], current)
            if mask is None or mask[i, t]:
                outputs[i, t] = current[0][0]
        for k in range(len(state)):
            final[k][i] = current[k][0]
    return outputs, tuple(final)


def unroll(cell: Cell, xs: Array, state: State, mask: Array | None = None) -> tuple[Array, State]:
    """subtle: padding holds h alone, so the other parts of the state (c) move on at padded steps."""
    B, T, _ = xs.shape
    outputs = np.zeros((B, T, state[0].shape[1]))
    final = [np.zeros(part.shape) for part in state]
    for i in range(B):
        current = tuple(part[i : i + 1].copy() for part in state)
        for t in range(T):
            if mask is None or mask[i, t]:
                current = cell(xs[i : i + 1, t], current)
                outputs[i, t] = current[0][0]
            else:
                current = (current[0], *cell(xs[i : i + 1, t], current)[1:])
        for k in range(len(state)):
            final[k][i] = current[k][0]
    return outputs, tuple(final)


def many_to_one(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    """common: takes the number of real steps less one as the last step, as if padding came only at the end."""
    scores = outputs @ W + b
    answers = []
    for i in range(len(outputs)):
        last = mask[i].sum() - 1
        answers.append(scores[i, last])
    return np.array(answers)


def many_to_one(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    """subtle: finds the last step as first real step plus length, which fails with padding between real steps."""
    scores = outputs @ W + b
    answers = []
    for i in range(len(outputs)):
        last = mask[i].argmax() + mask[i].sum() - 1
        answers.append(scores[i, last])
    return np.array(answers)


def one_to_many(cell: Cell, x: Array, state: State, W: Array, b: Array, steps: int) -> Array:
    """common: feeds the first input at every step, and never feeds y back."""
    result = np.zeros((x.shape[0], steps, x.shape[1]))
    for t in range(steps):
        state = cell(x, state)
        y = state[0] @ W + b
        result[:, t] = y
    return result


def one_to_many(cell: Cell, x: Array, state: State, W: Array, b: Array, steps: int) -> Array:
    """subtle: reads the last part of the state, which for an LSTM is c and not h."""
    result = np.zeros((x.shape[0], steps, x.shape[1]))
    for t in range(steps):
        state = cell(x, state)
        y = state[-1] @ W + b
        result[:, t] = y
        x = y
    return result


def many_to_many(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    """common: masks the outputs before the dense layer, so padded steps hold b."""
    B, T, _ = outputs.shape
    result = np.zeros((B, T, len(b)))
    for i in range(B):
        for t in range(T):
            result[i, t] = (outputs[i, t] * mask[i, t]) @ W + b
    return result


def many_to_many(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    """subtle: zeroes the padded steps in the caller's outputs on the way."""
    B, T, _ = outputs.shape
    result = np.zeros((B, T, len(b)))
    for i in range(B):
        for t in range(T):
            if mask[i, t]:
                result[i, t] = outputs[i, t] @ W + b
            else:
                outputs[i, t] = 0
    return result


def encode_decode(
    encoder: Encoder, decoder: Cell, source: Array, table: Array, W: Array, b: Array, end: int, limit: int
) -> list[list[int]]:
    """common: lists the end id too."""
    outputs, final = encoder(table[source], source != PAD)
    result = []
    for i in range(len(source)):
        state = tuple(part[i : i + 1] for part in final)
        token = START
        written = []
        for _ in range(limit):
            state = decoder(table[token].reshape(1, -1), state)
            token = int(np.argmax(state[0][0] @ W + b))
            written.append(token)
            if token == end:
                break
        result.append(written)
    return result


def encode_decode(
    encoder: Encoder, decoder: Cell, source: Array, table: Array, W: Array, b: Array, end: int, limit: int
) -> list[list[int]]:
    """subtle: starts h from the encoder's last output, which is zero for a source that ends in padding."""
    outputs, final = encoder(table[source], source != PAD)
    result = []
    for i in range(len(source)):
        state = (outputs[i : i + 1, -1],) + tuple(part[i : i + 1] for part in final[1:])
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
