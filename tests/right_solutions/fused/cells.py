from itertools import accumulate

import numpy as np


def _affine(x, h, *gates):
    packed = np.block([[g.U for g in gates], [g.W for g in gates], [g.b[None] for g in gates]])
    return (np.c_[h, x, np.ones(len(x))] @ packed).reshape(len(x), len(gates), -1).swapaxes(0, 1)


def sigmoid(z):
    return 0.5 + 0.5 * np.tanh(0.5 * z)


def rnn_step(x, h, gate):
    return np.tanh(_affine(x, h, gate)[0])


def rnn_forward(xs, gate, h0=None):
    drive = np.einsum("btd,dh->tbh", xs, gate.W) + gate.b
    start = np.zeros_like(drive[0]) if h0 is None else h0
    states = np.array(list(accumulate(drive, lambda h, d: np.tanh(d + h @ gate.U), initial=start)))
    return states[1:].swapaxes(0, 1)


def readout(h, W, b):
    return np.einsum("...h,hk->...k", h, W) + b


def stack_weights(gate):
    return np.r_[gate.U, gate.W]


def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    pre = _affine(x, h, input_gate, forget_gate, output_gate, candidate)
    i, f, o = sigmoid(pre[:3])
    c = f * c + i * np.tanh(pre[3])
    return o * np.tanh(c), c


def lstm_bias(hidden_size):
    return np.eye(4)[1].repeat(hidden_size)


def gru_step(x, h, update_gate, reset_gate, candidate):
    only_x = candidate._replace(U=np.zeros_like(candidate.U))
    only_h = candidate._replace(W=np.zeros_like(candidate.W), b=np.zeros_like(candidate.b))
    pre = _affine(x, h, update_gate, reset_gate, only_x, only_h)
    z, r = sigmoid(pre[:2])
    return h + z * (np.tanh(pre[2] + r * pre[3]) - h)
