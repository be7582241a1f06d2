import math

import numpy as np


def sigmoid(z):
    result = np.zeros(z.shape)
    for position in np.ndindex(z.shape):
        v = z[position]
        if v >= 0:
            result[position] = 1 / (1 + math.exp(-v))
        else:
            result[position] = math.exp(v) / (1 + math.exp(v))
    return result


def times(rows, matrix):
    result = np.zeros((len(rows), len(matrix[0])))
    for n in range(len(rows)):
        for j in range(len(matrix[0])):
            for i in range(len(matrix)):
                result[n][j] += rows[n][i] * matrix[i][j]
    return result


def rnn_step(x, h, gate):
    from_x = times(x, gate.W)
    from_h = times(h, gate.U)
    result = np.zeros(h.shape)
    for n in range(len(h)):
        for j in range(len(gate.b)):
            result[n][j] = math.tanh(from_x[n][j] + from_h[n][j] + gate.b[j])
    return result


def rnn_forward(xs, gate, h0=None):
    B, T, D = xs.shape
    H = len(gate.b)
    h = h0
    if h is None:
        h = np.zeros((B, H))
    states = np.zeros((B, T, H))
    for t in range(T):
        h = rnn_step(xs[:, t], h, gate)
        for n in range(B):
            states[n][t] = h[n]
    return states


def readout(h, W, b):
    result = np.zeros(h.shape[:-1] + (len(b),))
    for position in np.ndindex(h.shape[:-1]):
        result[position] = times([h[position]], W)[0] + b
    return result


def stack_weights(gate):
    rows = []
    for row in gate.U:
        rows.append(list(row))
    for row in gate.W:
        rows.append(list(row))
    return np.array(rows)


def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    i = sigmoid(readout(x, input_gate.W, input_gate.b) + times(h, input_gate.U))
    f = sigmoid(readout(x, forget_gate.W, forget_gate.b) + times(h, forget_gate.U))
    o = sigmoid(readout(x, output_gate.W, output_gate.b) + times(h, output_gate.U))
    g = rnn_step(x, h, candidate)
    new_h = np.zeros(h.shape)
    new_c = np.zeros(h.shape)
    for n in range(h.shape[0]):
        for j in range(h.shape[1]):
            new_c[n][j] = f[n][j] * c[n][j] + i[n][j] * g[n][j]
            new_h[n][j] = o[n][j] * math.tanh(new_c[n][j])
    return new_h, new_c


def lstm_bias(hidden_size):
    bias = []
    for name in ["input", "forget", "candidate", "output"]:
        for _ in range(hidden_size):
            if name == "forget":
                bias.append(1)
            else:
                bias.append(0)
    return np.array(bias, dtype=float)


def gru_step(x, h, update_gate, reset_gate, candidate):
    z = sigmoid(readout(x, update_gate.W, update_gate.b) + times(h, update_gate.U))
    r = sigmoid(readout(x, reset_gate.W, reset_gate.b) + times(h, reset_gate.U))
    from_x = readout(x, candidate.W, candidate.b)
    from_h = times(h, candidate.U)
    result = np.zeros(h.shape)
    for n in range(h.shape[0]):
        for j in range(h.shape[1]):
            g = math.tanh(from_x[n][j] + r[n][j] * from_h[n][j])
            result[n][j] = (1 - z[n][j]) * h[n][j] + z[n][j] * g
    return result
