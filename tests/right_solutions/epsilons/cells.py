import numpy as np


def linear(x, weight, bias=0.0):
    return x @ weight.T + bias


def pack(*gates):
    return np.vstack([g.W.T for g in gates]), np.vstack([g.U.T for g in gates]), np.hstack([g.b for g in gates])


def sigmoid(z):
    return 1.0 / (1.0 + np.exp(-z))


def rnn_step(x, h, gate):
    w_ih, w_hh, b_ih = pack(gate)
    return np.tanh(linear(x, w_ih, b_ih) + linear(h, w_hh))


def rnn_forward(xs, gate, h0=None):
    hx = np.zeros((xs.shape[0], gate.U.shape[0]), dtype=xs.dtype) if h0 is None else h0
    outputs = []
    for x in xs.transpose(1, 0, 2):
        hx = rnn_step(x, hx, gate)
        outputs.append(hx)
    return np.stack(outputs, 1)


def readout(h, W, b):
    return linear(h.reshape(-1, h.shape[-1]), W.T, b).reshape(*h.shape[:-1], -1)


def stack_weights(gate):
    w_ih, w_hh, _ = pack(gate)
    return np.concatenate([w_hh, w_ih], 1).T


def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    w_ih, w_hh, b_ih = pack(input_gate, forget_gate, candidate, output_gate)
    i, f, g, o = np.split(linear(x, w_ih, b_ih) + linear(h, w_hh), 4, 1)
    cy = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
    return [sigmoid(o) * np.tanh(cy), cy]


def lstm_bias(hidden_size):
    bias = np.zeros(4 * hidden_size)
    bias[hidden_size : 2 * hidden_size].fill(1.0)
    return bias


def gru_step(x, h, update_gate, reset_gate, candidate):
    w_ih, w_hh, b_ih = pack(reset_gate, update_gate, candidate)
    i_r, i_z, i_n = np.split(linear(x, w_ih, b_ih), 3, 1)
    h_r, h_z, h_n = np.split(linear(h, w_hh), 3, 1)
    keep = sigmoid(-(i_z + h_z))
    n = np.tanh(i_n + sigmoid(i_r + h_r) * h_n)
    return n + keep * (h - n)
