"""Recurrent cells: the plain RNN, the LSTM and the GRU.

B is the batch size, T the number of steps, D the input size and H the hidden size. Any of them can be 1.
Arrays hold float64 and the batch comes first. Vectors are rows, so what many texts write as W x is x @ W here. In the
formulas, "x W" is a matrix product and "*" multiplies entry by entry.

A Gate (see given.py) holds the weights of one affine map: W is (D, H), U is (H, H) and b is (H,).
Inside a sigmoid or a tanh, a value may be as large as 1000 in size, where e^value overflows.

Write each function with NumPy alone, and call the ones you have already written. No function may change its arguments.
"""

import numpy as np

from exercises.given import Array, Gate


def sigmoid(z: Array) -> Array:
    """Return 1 / (1 + e^-z) for each entry of z, an array of any shape.

    The result has the shape of z. It must be right, and never nan, for every finite z: 0 at z = -1000 and 1 at
    z = 1000. Results are compared to about 1e-9, and an overflow warning on the way costs nothing.

    Example: sigmoid(np.array([0.0, 1.0, -1.0])) is about [0.5, 0.7311, 0.2689].
    """
    raise NotImplementedError


def rnn_step(x: Array, h: Array, gate: Gate) -> Array:
    """Return the next hidden state of a plain RNN.

        h' = tanh(x W + h U + b)

    x is (B, D), h is (B, H) and the result is (B, H). W, U and b are the fields of gate.

    PyTorch's RNNCell stores W and U transposed, and has two bias vectors whose sum is our b.

    Example: with x = [[1, 2]], h = [[0.5]], W = [[0.1], [0.2]], U = [[0.4]] and b = [0.3], the sum is 1.0 and the
    result is about [[0.7616]].
    """
    raise NotImplementedError


def rnn_forward(xs: Array, gate: Gate, h0: Array | None = None) -> Array:
    """Run a plain RNN over a batch of sequences, and return the state after each step.

        h_t = tanh(x_t W + h_(t-1) U + b)    for t = 1 ... T

    xs is (B, T, D), with T at least 1. Every step uses the same gate. h0 is the state before the first step, of shape
    (B, H); if it is None, start from zeros. The result is (B, T, H): it holds h_1 ... h_T, and not h0.

    PyTorch's nn.RNN puts time first unless you pass batch_first=True. Keras returns only the last state unless you pass
    return_sequences=True.

    Example: with xs = [[[1], [0]]], W = [[1]], U = [[0.5]], b = [0] and no h0, the states are tanh(1) and
    tanh(0.5 * tanh(1)), so the result is about [[[0.7616], [0.3634]]].
    """
    raise NotImplementedError


def readout(h: Array, W: Array, b: Array) -> Array:
    """Return the scores h W + b of a dense output layer, with no activation.

    h is (..., H): one state (H,), a batch (B, H), whole sequences (B, T, H), or more leading axes still. W is (H, K)
    and b is (K,), where K can be 1. The result is (..., K), with the leading axes of h.

    PyTorch's nn.Linear stores W transposed.

    Example: with h = [[1, 2]], W = [[1, 0, -1], [0, 1, 1]] and b = [0.5, 0, -3], the result is [[1.5, 2, -2]].
    """
    raise NotImplementedError


def stack_weights(gate: Gate) -> Array:
    """Return the one matrix that does the work of both W and U.

    Many texts write a gate as a single matrix times [h, x], the state and the input side by side. Return the M of shape
    (H + D, H) for which, whatever x and h are,

        np.concatenate([h, x], axis=-1) @ M    equals    x W + h U

    The bias is no part of M.

    Example: with W = [[1], [2]], U = [[3]] and b = [4], the result is [[3], [1], [2]].
    """
    raise NotImplementedError


def lstm_step(
    x: Array, h: Array, c: Array, input_gate: Gate, forget_gate: Gate, candidate: Gate, output_gate: Gate
) -> tuple[Array, Array]:
    """Return (h', c'), the next hidden state and the next cell state of an LSTM.

        i  = sigmoid(x W + h U + b)    with the weights of input_gate
        f  = sigmoid(x W + h U + b)    with the weights of forget_gate
        g  = tanh(x W + h U + b)       with the weights of candidate
        o  = sigmoid(x W + h U + b)    with the weights of output_gate
        c' = f * c + i * g
        h' = o * tanh(c')

    Here sigmoid(a) = 1 / (1 + e^-a). x is (B, D). h, c, h' and c' are all (B, H). The cell state is not confined to
    -1 ... 1.

    PyTorch and Keras pack the four gates into one matrix, in this same order: i, f, g, o.

    Example: take x = [[1]], h = [[0.5]], c = [[2]], zero = Gate(W=[[0]], U=[[0]], b=[0]) and
    candidate = Gate(W=[[0]], U=[[0]], b=[1]). Then i = f = o = 0.5 and g = tanh(1), so
    lstm_step(x, h, c, zero, zero, candidate, zero) is about ([[0.4406]], [[1.3808]]).
    """
    raise NotImplementedError


def lstm_bias(hidden_size: int) -> Array:
    """Return the initial bias of an LSTM, with its four gates packed into one vector of shape (4H,).

    The vector has four blocks of H = hidden_size entries each, in the order input, forget, candidate, output. The
    forget gate's entries are 1, so that a new LSTM starts out keeping most of its cell state. All others are 0.

    Keras does this by default (unit_forget_bias=True). PyTorch does not: its biases start random, around 0.

    Example: lstm_bias(2) is [0, 0, 1, 1, 0, 0, 0, 0].
    """
    raise NotImplementedError


def gru_step(x: Array, h: Array, update_gate: Gate, reset_gate: Gate, candidate: Gate) -> Array:
    """Return the next hidden state of a GRU.

        z  = sigmoid(x W + h U + b)       with the weights of update_gate
        r  = sigmoid(x W + h U + b)       with the weights of reset_gate
        g  = tanh(x W + r * (h U) + b)    with the weights of candidate
        h' = (1 - z) * h + z * g

    Here sigmoid(a) = 1 / (1 + e^-a). x is (B, D), h is (B, H) and the result is (B, H).

    Sources differ in three places, so follow the formulas above:
    - Here z weights the candidate g. In PyTorch and Keras it weights the old state, so their z is our 1 - z.
    - Here r scales the product h U. The first GRU (Cho et al., 2014) scales h before the product.
    - Here r scales no bias. PyTorch, and by default Keras, give each gate a second bias, and r scales the candidate's:
      r * (h U + b2). So unlike the other pairs of biases, that pair cannot be added up into our b.
    PyTorch packs the gates as r, z, candidate. Keras packs them as z, r, candidate.

    Example: take x = [[1]], h = [[0.5]], update_gate = Gate(W=[[0]], U=[[0]], b=[1]),
    reset_gate = Gate(W=[[0]], U=[[0]], b=[0]) and candidate = Gate(W=[[0]], U=[[2]], b=[0]). Then z = 0.7311, r = 0.5
    and g = tanh(0.5), so the result is about [[0.4723]].
    """
    raise NotImplementedError
