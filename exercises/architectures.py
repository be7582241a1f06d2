"""Architectures: what is built from recurrent layers, how far back they learn, and how to run one in parallel.

B is the batch size, T the number of steps, D the input size and H the hidden size. Any of them can be 1. Floats are
float64 and the batch comes first. In the formulas, "x W" is the matrix product x @ W, and "*" multiplies entry by
entry.

A plain RNN with the weights Gate(W, U, b), of shapes (D, H), (H, H) and (H,), takes this step:

    h_t = tanh(x_t W + h_(t-1) U + b)

Inside that tanh, a value may be as large as 1000 in size, where e^value overflows.

Write each function with NumPy alone, np.linalg included. None needs another, and none may change its arguments.
"""

from collections.abc import Callable, Sequence

import numpy as np

from exercises.given import Array, Gate

Combine = Callable[[Array, Array], Array]
Scan = Callable[[Combine, Array], Array]


def bidirectional_layer(xs: Array, mask: Array, forward: Gate, backward: Gate) -> tuple[Array, Array]:
    """Read each sequence with two plain RNNs: `forward` from first step to last, and `backward` from last to first.

    xs: (B, T, D). Both RNNs have the hidden size H, and start from a state of zeros.
    mask: booleans (B, T), True at real steps. Padding may come before, after or between them, and xs may hold any
    finite numbers there. Each sequence has at least one real step. Both RNNs skip padding: their state stays as it was.

    Returns (outputs, final).
    outputs: (B, T, 2H). At a real step, outputs[:, t] is the forward RNN's state just after it has read xs[:, t],
    followed by the backward RNN's state just after it has read that same xs[:, t]. At a padded step it is all zeros.
    final: (B, 2H). The state in which the forward RNN ends, followed by the state in which the backward RNN ends.

    PyTorch's RNN with bidirectional=True gives these outputs only for a packed sequence. On a padded array, its
    backward RNN reads the padding too.

    Example: with xs = [[[1], [2], [9]]], mask = [[True, True, False]], forward = Gate(W=[[0.5]], U=[[1]], b=[0]) and
    backward = Gate(W=[[-0.5]], U=[[1]], b=[0]), the result is about
    ([[[0.4621, -0.8515], [0.8981, -0.7616], [0, 0]]], [[0.8981, -0.8515]]).
    """
    raise NotImplementedError


def stacked_layers(xs: Array, gates: Sequence[Gate], h0: Array | None = None) -> tuple[Array, Array]:
    """Run L plain RNNs, one on top of the other. Each reads, as its inputs, the states of the one below at every step.

    xs: (B, T, D), which the bottom layer reads.
    gates: a list of L Gates, the bottom layer's first, for L of 1 or more. Every layer has the hidden size H, so W is
    (D, H) in the bottom layer and (H, H) in the others.
    h0: (L, B, H), the state from which each layer starts, or None for zeros. The layers come first here, as in PyTorch.

    Returns (outputs, finals). outputs is (B, T, H), the top layer's state after each step. finals is (L, B, H), each
    layer's state after the last step, the bottom layer's first.

    Example: with xs = [[[1], [2]]] and gates = [Gate(W=[[0.5]], U=[[1]], b=[0]), Gate(W=[[2]], U=[[-1]], b=[0])],
    the result is about ([[[0.7279], [0.7888]]], [[[0.8981]], [[0.7888]]]).
    """
    raise NotImplementedError


def truncated_bptt(grads: Array, xs: Array, h0: Array, gate: Gate, k: int) -> tuple[Array, Array, Array, Array]:
    """Backpropagate through a plain RNN in chunks of k steps: truncated backpropagation through time.

    The steps are cut into chunks from the front: the first k, the next k, and so on. The last chunk may be shorter, and
    for k >= T there is just one. The state flows forward over every cut, from h0 to the end. No gradient flows back
    over a cut: a chunk treats the state that it starts from as a constant, as after h.detach() in PyTorch. The weights
    are the same in all chunks.

    xs: (B, T, D). h0: (B, H). k: at least 1.
    grads: (B, T, H). grads[:, t] is the gradient that the loss sends directly to the state after step t. A second
    gradient reaches that state from step t + 1, if both steps are in one chunk, and the two add up.

    Back through one step, where dh is the whole gradient for h_t and ^T transposes:

        da = dh * (1 - h_t * h_t)
        x_t gets da W^T, and h_(t-1) gets da U^T
        W gets x_t^T da, U gets h_(t-1)^T da, and b gets the sum of the rows of da

    Returns (dxs, dW, dU, db), of shapes (B, T, D), (D, H), (H, H) and (H,). The last three are sums, not means, over
    the batch and over all steps of all chunks.

    Example: with grads = [[[2], [1]]], xs = [[[1], [3]]], h0 = [[0.2]], W = [[-0.1]], U = [[0.5]], b = [np.log(2)] and
    k = 1, both states are 0.6, and the result is about ([[[-0.128], [-0.064]]], [[3.2]], [[0.64]], [1.92]).
    """
    raise NotImplementedError


def spectral_radius(U: Array) -> float:
    """Return the largest absolute value of an eigenvalue of U.

    U: (H, H), real. It need not be symmetric, so its eigenvalues may be complex. The absolute value of p + qi is
    sqrt(p * p + q * q).

    Example: spectral_radius([[0, 2], [-0.125, 0]]) is about 0.50, since the eigenvalues are 0.5i and -0.5i.
    """
    raise NotImplementedError


def jacobian_norms(states: Array, U: Array) -> Array:
    """Return, for each step of a plain RNN, the most by which it can have magnified a small change of the first state.

    states: (T, H), the states h_1 ... h_T of one sequence, with entries between -1 and 1. h_0 is not among them.
    U: (H, H).

    A small change d of h_(t-1), as a row, changes h_t by d J_t. So a change of h_0 changes h_t by d P_t:

        J_t[i, j] = U[i, j] * (1 - h_t[j] * h_t[j])     the Jacobian of step t
        P_t = J_1 J_2 ... J_t                           a matrix product, in this order

    Returns (T,): the norms of P_1 ... P_T. The norm is the spectral norm, which is the largest singular value. It is
    not the root of the sum of squares that np.linalg.norm gives by default. Norms may be as small as 1e-60 or as large
    as 1e60, and are compared by their relative error.

    Example: with states = [[0, 0.5], [0, 0]] and U = [[0, 2], [0.125, 0]], the result is about [1.50, 0.25].
    """
    raise NotImplementedError


def parallel_scan(combine: Combine, xs: Array) -> Array:
    """Return every running combination of the steps of xs, with only a few calls of combine.

    xs: (B, T, ...). An item, xs[b, t], is a number or an array of any shape, such as a vector or a matrix.
    combine(earlier, later) takes two arrays of one shape (B, N, ...), for any N from 0, and returns a new such array.
    It combines each item of `earlier` with the item at the same place in `later`, so one call does many pairs at once.
    Write x & y for one such combination. It is associative: (x & y) & z equals x & (y & z). But x & y need not equal
    y & x, and you are given no neutral item such as 0 or 1. np.add, np.maximum and np.matmul are such functions.

    Returns an array of the shape of xs, whose step t is xs[:, 0] & xs[:, 1] & ... & xs[:, t]. For T = 1 it may be xs.

    The method is graded too: call combine at most 2 * ceil(log2(T)) + 2 times, which is 14 for T = 64. A loop over the
    steps gets the values right, but takes T - 1 calls. T need not be a power of 2. One way is to work in rounds of one
    call. Before a round, each step holds the combination of the n steps that end with it, or of all up to it if there
    are fewer. Combine it with what the step n places earlier holds, if there is one, and n has doubled.

    Example: with combine = np.add and xs = [[1, 2, 3, 4, 5]], the result is [[1, 3, 6, 10, 15]].
    """
    raise NotImplementedError


def min_gru(scan: Scan, xs: Array, Wz: Array, bz: Array, Wc: Array, bc: Array, h0: Array | None = None) -> Array:
    """Run a minGRU, a GRU whose gate and candidate do not look at the state, by one scan in place of a loop.

        z_t = sigmoid(x_t Wz + bz)      where sigmoid(v) = 1 / (1 + e^-v)
        c_t = x_t Wc + bc               with no tanh
        h_t = (1 - z_t) * h_(t-1) + z_t * c_t

    xs: (B, T, D). Wz, Wc: (D, H). bz, bc: (H,). h0: (B, H), or None for zeros.
    Returns (B, T, H): the state after each step. In the checks, e^-v never overflows.

    Each step is a map h -> a * h + b, whose a and b are known beforehand. Two such maps in a row are again such a map.

    You are given scan(combine, items), where items is one array (B, T, ...) and combine is a function that you write.
    Pack each step's a and b into an item as you like, for example as (B, T, H, 2). combine(earlier, later) gets two
    arrays of N items each, (B, N, ...) for any N, and must return one of that shape, without changing them: at each
    place, the item that stands for `earlier` followed by `later`. scan returns an array like items, whose step t
    combines the items 0 to t. It keeps their order but may group them in any way, so either argument of combine may
    stand for several steps. It takes any number of items, so h0 may be one more.

    The method is graded too: call scan exactly once. A loop over the steps earns only the points for the values.

    Example: with scan = (lambda f, items: np.concatenate([items[:, :1], f(items[:, :1], items[:, 1:])], axis=1)),
    which is enough for two steps, xs = [[[4], [8]]], Wz = [[0]], bz = [np.log(3)], Wc = [[1]], bc = [0] and
    h0 = [[16]], z is 0.75 and the result is about [[[7], [7.75]]].
    """
    raise NotImplementedError
