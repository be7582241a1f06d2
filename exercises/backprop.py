"""Backpropagation: the backward pass of each cell, through time, and from the loss.

B is the batch size, T the number of steps, D the input size, H the hidden size and V the number of classes. Any of
them can be 1. Floats are float64. In the formulas, "x W" is a matrix product and "*" multiplies entry by entry.
Inside a sigmoid or a tanh, a value may be as large as 1000 in size, where e^value overflows.

"dx" is short for the gradient of the loss with respect to x, and has the shape of x. A backward function is given the
gradient for a step's results, and the step's own arguments, from which it works out the forward values again. It
returns the gradients for those arguments. All rows of the batch share the weights, so a weight's gradient is the sum
over the batch, not the mean.

The chain rule needs only these facts:

    if y = tanh(a),     then da = dy * (1 - y * y)
    if y = sigmoid(a),  then da = dy * y * (1 - y)          where sigmoid(a) = 1 / (1 + e^-a)
    if y = p * q,       then dp = dy * q
    if y = x W,         then dx = dy W^T and dW = x^T dy    where ^T transposes
    if a value is used in several places, its gradients from all of them add up

So that they can be followed by hand, the longer examples choose weights whose products cancel, which leaves only a bias
inside each activation: tanh(ln 2) = 0.6, and sigmoid(ln n) = n / (n + 1).

Write each function with NumPy alone, and call the ones of this file that you have already written. No function may
change its arguments.
"""

import numpy as np

from exercises.given import Array, Gate


def rnn_step_backward(grad: Array, x: Array, h: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    """Go backward through one step of a plain RNN.

        h' = tanh(x W + h U + b)

    grad: (B, H), the gradient for h'. x: (B, D). h: (B, H). W, U and b are the fields of gate.
    Returns (dx, dh, dW, dU, db), of shapes (B, D), (B, H), (D, H), (H, H) and (H,).

    Example: with grad = [[1]], x = [[2]], h = [[0.5]], W = [[0.3]], U = [[0.4]] and b = [0.2], h' is tanh(1), and the
    result is about ([[0.1260]], [[0.1680]], [[0.8399]], [[0.2100]], [0.4200]).
    """
    raise NotImplementedError


def rnn_backward(grads: Array, xs: Array, h0: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    """Go backward through all the steps of a plain RNN: backpropagation through time.

        h_t = tanh(x_t W + h_(t-1) U + b)

    Forward, this step runs over xs from the state h0. W, U and b are the fields of gate, the same at every step.

    xs: (B, T, D). h0: (B, H).
    grads: (B, T, H). grads[:, t] is the gradient that the loss sends directly to the state after step t. That state
    also feeds step t + 1, so a second gradient reaches it from there.
    Returns (dxs, dh0, dW, dU, db), of shapes (B, T, D), (B, H), (D, H), (H, H) and (H,). The last three are sums over
    the steps. Nothing is clipped.

    Example: with grads = [[[2], [1]]], xs = [[[1], [3]]], h0 = [[0.2]], W = [[-0.1]], U = [[0.5]] and b = [np.log(2)],
    both states are 0.6. The second gets the gradient 1, and the first 2 + 0.32. The result is about
    ([[[-0.1485], [-0.064]]], [[0.7424]], [[3.4048]], [[0.6810]], [2.1248]).
    """
    raise NotImplementedError


def lstm_step_backward(
    grad_h: Array,
    grad_c: Array,
    x: Array,
    h: Array,
    c: Array,
    input_gate: Gate,
    forget_gate: Gate,
    candidate: Gate,
    output_gate: Gate,
) -> tuple[Array, Array, Array, list[Gate]]:
    """Go backward through one step of an LSTM. Each of the first four lines uses its own gate's W, U and b.

        i = sigmoid(x W + h U + b)    input_gate
        f = sigmoid(x W + h U + b)    forget_gate
        g = tanh(x W + h U + b)       candidate
        o = sigmoid(x W + h U + b)    output_gate
        c' = f * c + i * g
        h' = o * tanh(c')

    grad_h, grad_c: (B, H), the gradients that reach h' and c' from outside this step. Inside it, c' also feeds h'.
    x: (B, D). h, c: (B, H).
    Returns (dx, dh, dc, gates). gates is a list of four Gate(dW, dU, db), in the order of the arguments: input,
    forget, candidate, output. Each db is (H,).

    Example: take grad_h = [[4]], grad_c = [[1]], x = [[2]], h = [[0.4]], c = [[2.8]], W = [[1]], U = [[-5]],
    input_gate = Gate(W, U, [0]), forget_gate = Gate(W, U, [-np.log(3)]), candidate = Gate(W, U, [np.log(2)]) and
    output_gate = Gate(W, U, [np.log(4)]). Then i = 0.5, f = 0.25, g = 0.6, o = 0.8 and c' = 1. The result is about
    ([[2.8196]], [[-14.0981]], [[0.5860]], [
        ([[0.7032]], [[0.1406]], [0.3516]),
        ([[2.4611]], [[0.4922]], [1.2306]),
        ([[1.5001]], [[0.3000]], [0.7501]),
        ([[0.9748]], [[0.1950]], [0.4874]),
    ]).
    """
    raise NotImplementedError


def gru_step_backward(
    grad: Array, x: Array, h: Array, update_gate: Gate, reset_gate: Gate, candidate: Gate
) -> tuple[Array, Array, list[Gate]]:
    """Go backward through one step of a GRU. Each of the first three lines uses its own gate's W, U and b.

        z = sigmoid(x W + h U + b)       update_gate
        r = sigmoid(x W + h U + b)       reset_gate
        g = tanh(x W + r * (h U) + b)    candidate
        h' = (1 - z) * h + z * g

    grad: (B, H), the gradient for h'. x: (B, D). h: (B, H).
    Returns (dx, dh, gates). gates is a list of three Gate(dW, dU, db), in the order of the arguments: update, reset,
    candidate. Each db is (H,).

    In PyTorch and Keras z weights the old state, so their z is our 1 - z.

    Example: take grad = [[10]], x = [[2]], h = [[0.4]], update_gate = Gate(W=[[1]], U=[[-5]], b=[np.log(4)]),
    reset_gate = Gate(W=[[1]], U=[[-5]], b=[-np.log(3)]) and candidate = Gate(W=[[0.5]], U=[[-10]], b=[np.log(2)]).
    Then z = 0.8, r = 0.25 and g = 0.6. The result is
    ([[-0.96]], [[6.8]], [
        ([[0.64]], [[0.128]], [0.32]),
        ([[-7.68]], [[-1.536]], [-3.84]),
        ([[10.24]], [[0.512]], [5.12]),
    ]).
    """
    raise NotImplementedError


def sequence_loss(logits: Array, targets: Array, mask: Array) -> tuple[float, Array]:
    """Return the cross-entropy of a batch of padded sequences, and its gradient for the logits.

    logits: (B, T, V), a score for each class at each step.
    targets: integers (B, T) in 0 ... V - 1, the right class at each step. Class 0 is a class like any other.
    mask: booleans (B, T), True at real steps and False at padding, which may be anywhere.

    With p the softmax of a step's logits, p[k] = e^logits[k] / sum(e^logits), that step's loss is -ln p[target]. Its
    gradient for the step's logits is p, less 1 at the target.

    Returns (loss, dlogits). loss is the mean of the steps' losses over all real steps of the whole batch, and dlogits,
    of shape (B, T, V), is the gradient of that mean. So it is zero at padding. If no step is real, both are zero.

    Both must be right for logits up to 1000 in size, where e^logit overflows and p[target] can round to zero.

    Example: with logits = [[[0, 0], [0, 0], [5, 1]]], targets = [[1, 0, 0]] and mask = [[True, True, False]], the loss
    is ln 2, and the result is about (0.6931, [[[0.25, -0.25], [-0.25, 0.25], [0, 0]]]).
    """
    raise NotImplementedError
