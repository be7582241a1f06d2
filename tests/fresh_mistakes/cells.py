# ruff: noqa: F811, F821
import numpy as np


def sigmoid(z):
    """common: e^z / (1 + e^z) is nan for large z."""
    e = np.exp(z)
    return e / (e + 1)


def sigmoid(z):
    """common: uses math.exp, which overflows with an error at z = -1000."""
    import math

    return np.array([1 / (1 + math.exp(-v)) for v in z.flat]).reshape(z.shape)


def sigmoid(z):
    """subtle: clips z to -10 ... 10 against overflow, so the tails stop short of 0 and 1."""
    safe = np.minimum(np.maximum(z, -10), 10)
    return (1 + np.exp(-safe)) ** -1


def sigmoid(z):
    """subtle: has branches for positive and negative z, and leaves z = 0 at 0."""
    out = np.zeros_like(z)
    pos, neg = z > 0, z < 0
    out[pos] = 1 / (1 + np.exp(-z[pos]))
    out[neg] = np.exp(z[neg]) / (1 + np.exp(z[neg]))
    return out


def rnn_step(x, h, gate):
    """common: squashes with the sigmoid instead of tanh."""
    W, U, b = gate
    return sigmoid(np.dot(x, W) + np.dot(h, U) + b)


def rnn_step(x, h, gate):
    """common: a misplaced bracket leaves the bias outside tanh."""
    return np.tanh(np.matmul(x, gate.W) + np.matmul(h, gate.U)) + gate.b


def rnn_step(x, h, gate):
    """subtle: works with column vectors but transposes only W, so U acts transposed."""
    columns = gate.W.T @ x.T + gate.U @ h.T + gate.b[:, None]
    return np.tanh(columns).T


def rnn_step(x, h, gate):
    """subtle: writes the new state into the caller's h."""
    for n, row in enumerate(x):
        h[n] = np.tanh(row @ gate.W + h[n] @ gate.U + gate.b)
    return h


def rnn_forward(xs, gate, h0=None):
    """common: never carries the state on, so every step starts from h0."""
    if h0 is None:
        h0 = np.zeros((len(xs), len(gate.b)))
    hs = []
    for t in range(xs.shape[1]):
        h = rnn_step(xs[:, t, :], h0, gate)
        hs.append(h)
    return np.stack(hs, axis=1)


def rnn_forward(xs, gate, h0=None):
    """common: reshapes (T, B, H) to (B, T, H) instead of transposing."""
    B, T, _ = xs.shape
    states = [np.zeros((B, gate.U.shape[0])) if h0 is None else h0]
    for x in np.swapaxes(xs, 0, 1):
        states.append(np.tanh(x @ gate.W + states[-1] @ gate.U + gate.b))
    return np.array(states[1:]).reshape(B, T, -1)


def rnn_forward(xs, gate, h0=None):
    """subtle: without h0, the zero state is made once, so each sequence starts where the last one ended."""
    out = np.empty(xs.shape[:2] + gate.b.shape)
    state = np.zeros_like(gate.b)
    for n, sequence in enumerate(xs):
        if h0 is not None:
            state = h0[n]
        for t, x in enumerate(sequence):
            state = np.tanh(x @ gate.W + state @ gate.U + gate.b)
            out[n, t] = state
    return out


def rnn_forward(xs, gate, h0=None):
    """subtle: skips the recurrent term at the first step without h0, and the bias along with it."""
    result = xs @ gate.W
    previous = h0
    for t in range(result.shape[1]):
        if previous is not None:
            result[:, t] += previous @ gate.U + gate.b
        previous = result[:, t] = np.tanh(result[:, t])
    return result


def readout(h, W, b):
    """common: applies a softmax to the scores."""
    scores = h.dot(W) + b
    e = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def readout(h, W, b):
    """common: reads out only the last step of whole sequences."""
    if h.ndim == 3:
        h = h[:, -1]
    return h @ W + b


def readout(h, W, b):
    """subtle: makes a single state a batch of one, and returns (1, K)."""
    return np.matmul(np.atleast_2d(h), W) + b.reshape(1, -1)


def readout(h, W, b):
    """subtle: transposes W whenever its last axis fits h, which goes wrong for K = H."""
    weight = W.T if W.shape[1] == h.shape[-1] else W
    return np.tensordot(h, weight, axes=1) + b


def stack_weights(gate):
    """common: puts W above U, the order for [x, h]."""
    return np.vstack(gate[:2])


def stack_weights(gate):
    """common: joins the matrices side by side, like h and x."""
    W, U, _ = gate
    return np.concatenate([U, W], axis=-1)


def stack_weights(gate):
    """subtle: builds the textbook's [U, W] for columns but transposes only W, so U ends up transposed."""
    textbook = np.hstack((gate.U, gate.W.T))
    return textbook.T


def stack_weights(gate):
    """subtle: fills an array of integers, as the example suggests, which cuts off the fractions."""
    D, H = gate.W.shape
    M = np.full((H + D, H), 0)
    M[:H] = gate.U
    M[H:] = gate.W
    return M


def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    """common: computes h' from the old cell state."""

    def lin(g):
        return x @ g.W + h @ g.U + g.b

    c_next = sigmoid(lin(forget_gate)) * c + sigmoid(lin(input_gate)) * np.tanh(lin(candidate))
    h_next = sigmoid(lin(output_gate)) * np.tanh(c)
    return h_next, c_next


def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    """common: uses rnn_step for the gates, so tanh comes before each sigmoid."""
    i = sigmoid(rnn_step(x, h, input_gate))
    f = sigmoid(rnn_step(x, h, forget_gate))
    g = rnn_step(x, h, candidate)
    o = sigmoid(rnn_step(x, h, output_gate))
    cell = f * c + i * g
    return o * np.tanh(cell), cell


def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    """subtle: reuses the name c for tanh(c'), and returns the squashed cell state."""
    hx = np.hstack([h, x])
    i, f, g, o = [hx @ stack_weights(p) + p.b for p in (input_gate, forget_gate, candidate, output_gate)]
    c = c * sigmoid(f) + np.tanh(g) * sigmoid(i)
    c = np.tanh(c)
    return c * sigmoid(o), c


def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    """subtle: the line of the output gate, copied from the forget gate, still has its U."""
    Wi, Ui, bi = input_gate
    Wf, Uf, bf = forget_gate
    Wg, Ug, bg = candidate
    Wo, _, bo = output_gate
    i = sigmoid(x @ Wi + h @ Ui + bi)
    f = sigmoid(x @ Wf + h @ Uf + bf)
    o = sigmoid(x @ Wo + h @ Uf + bo)
    c1 = f * c + i * np.tanh(x @ Wg + h @ Ug + bg)
    return (o * np.tanh(c1), c1)


def lstm_bias(hidden_size):
    """common: puts the forget gate first, as many diagrams do."""
    return np.concatenate([np.ones(hidden_size), np.zeros(3 * hidden_size)])


def lstm_bias(hidden_size):
    """common: repeats the whole pattern, which interleaves the gates."""
    return np.array([0.0, 1.0, 0.0, 0.0] * hidden_size)


def lstm_bias(hidden_size):
    """subtle: ends the block at H + 2, which fits the example only."""
    b = np.zeros(hidden_size * 4)
    for j in range(hidden_size, hidden_size + 2):
        b[j] = 1
    return b


def lstm_bias(hidden_size):
    """subtle: all four blocks are one array, so filling the forget block fills them all."""
    blocks = [np.zeros(hidden_size)] * 4
    blocks[1] += 1
    return np.hstack(blocks)


def gru_step(x, h, update_gate, reset_gate, candidate):
    """common: lets z weight the old state, as PyTorch does."""
    z, r = (sigmoid(x @ W + h @ U + b) for W, U, b in (update_gate, reset_gate))
    n = np.tanh(x @ candidate.W + r * (h @ candidate.U) + candidate.b)
    return z * h + (1 - z) * n


def gru_step(x, h, update_gate, reset_gate, candidate):
    """common: leaves out the brackets in r * (h @ U), so r scales h before the product."""
    update = sigmoid(x @ update_gate.W + h @ update_gate.U + update_gate.b)
    reset = sigmoid(x @ reset_gate.W + h @ reset_gate.U + reset_gate.b)
    h_tilde = np.tanh(x @ candidate.W + reset * h @ candidate.U + candidate.b)
    return (1 - update) * h + update * h_tilde


def gru_step(x, h, update_gate, reset_gate, candidate):
    """subtle: r scales the candidate's bias too."""

    def parts(gate):
        return x.dot(gate.W), readout(h, gate.U, gate.b)

    z = sigmoid(sum(parts(update_gate)))
    r = sigmoid(sum(parts(reset_gate)))
    from_x, from_h = parts(candidate)
    return h + z * (np.tanh(from_x + r * from_h) - h)


def gru_step(x, h, update_gate, reset_gate, candidate):
    """subtle: blends with +=, which changes the caller's h."""
    both = np.concatenate((h, x), axis=1)
    z = sigmoid(both @ stack_weights(update_gate) + update_gate.b)
    r = sigmoid(both @ stack_weights(reset_gate) + reset_gate.b)
    g = np.tanh(readout(x, candidate.W, candidate.b) + r * np.dot(h, candidate.U))
    h += z * (g - h)
    return h
