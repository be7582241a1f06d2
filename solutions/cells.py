import numpy as np

from exercises.given import Array, Gate


def sigmoid(z: Array) -> Array:
    z = np.asarray(z, dtype=np.float64)
    decay = np.exp(-np.abs(z))  # at most 1, so nothing overflows
    return np.where(z >= 0, 1, decay) / (1 + decay)


def rnn_step(x: Array, h: Array, gate: Gate) -> Array:
    total = x @ gate.W + h @ gate.U + gate.b
    return np.tanh(total)


def rnn_forward(xs: Array, gate: Gate, h0: Array | None = None) -> Array:
    batch, steps, _ = np.shape(xs)
    start = np.zeros((batch, len(gate.b))) if h0 is None else h0
    h = start
    states = []
    for t in range(steps):
        h = rnn_step(xs[:, t], h, gate)
        states.append(h)
    return np.stack(states, axis=1)


def readout(h: Array, W: Array, b: Array) -> Array:
    scores = np.asarray(h) @ W + b
    return scores


def stack_weights(gate: Gate) -> Array:
    return np.concatenate([gate.U, gate.W], axis=0)


def lstm_step(
    x: Array, h: Array, c: Array, input_gate: Gate, forget_gate: Gate, candidate: Gate, output_gate: Gate
) -> tuple[Array, Array]:
    i = sigmoid(x @ input_gate.W + h @ input_gate.U + input_gate.b)
    f = sigmoid(x @ forget_gate.W + h @ forget_gate.U + forget_gate.b)
    g = np.tanh(x @ candidate.W + h @ candidate.U + candidate.b)
    o = sigmoid(x @ output_gate.W + h @ output_gate.U + output_gate.b)
    new_c = f * c + i * g
    new_h = o * np.tanh(new_c)
    return new_h, new_c


def lstm_bias(hidden_size: int) -> Array:
    bias = np.zeros(4 * hidden_size)
    bias[hidden_size : 2 * hidden_size] = 1
    return bias


def gru_step(x: Array, h: Array, update_gate: Gate, reset_gate: Gate, candidate: Gate) -> Array:
    z = sigmoid(x @ update_gate.W + h @ update_gate.U + update_gate.b)
    r = sigmoid(x @ reset_gate.W + h @ reset_gate.U + reset_gate.b)
    g = np.tanh(x @ candidate.W + r * (h @ candidate.U) + candidate.b)
    new_h = (1 - z) * h + z * g
    return new_h
