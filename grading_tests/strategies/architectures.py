"""Arguments for the architectures unit."""

import numpy as np

from grading_tests.strategies import floats
from grading_tests.strategies.backprop import unsaturated_gates
from grading_tests.strategies.batches import axis_lengths, from_seed, padding_mask
from grading_tests.strategies.cells import far_out

# Products of these turns and flips of a square stay exact at any length, and depend on their order.
SYMMETRIES = np.array([[[0.0, -1], [1, 0]], [[0, 1], [1, 0]], [[1, 0], [0, -1]], [[0, 1], [-1, 0]]])


@from_seed
def bidirectional_inputs(rng, padding="none", ones=False):
    B, T, D, H = axis_lengths(rng, 4, ones)
    return floats(rng, B, T, D), padding_mask(rng, B, T, padding), *unsaturated_gates(rng, 2, D, H)


@from_seed
def stack_inputs(rng, layers, start=False, ones=False):
    (B, T, D, H), L = axis_lengths(rng, 4, ones), int(rng.choice(layers))
    gates = [*unsaturated_gates(rng, 1, D, H), *unsaturated_gates(rng, L - 1, H, H)]
    return floats(rng, B, T, D), gates, *([floats(rng, L, B, H)] if start else [])


def extreme_bidirectional():
    """A real step is all zeros, the padding is huge, and two units are where e^a overflows."""
    gates = far_out(unsaturated_gates(np.random.default_rng(0), 2, 1, 3))
    return np.array([[[0.7], [1e20], [0.0]]]), np.array([[True, False, True]]), *gates


def extreme_layer():
    """A step is all zeros, and two units are where e^a overflows."""
    return np.array([[[0.7], [0.0]]]), list(far_out(unsaturated_gates(np.random.default_rng(0), 1, 1, 3)))


@from_seed
def truncation_inputs(rng, cuts, ones=False):
    """`cuts` lists the pairs (T, k) to choose from."""
    (B, D, H), (T, k) = axis_lengths(rng, 3, ones), rng.choice(cuts).tolist()
    gate = unsaturated_gates(rng, 1, D, H)[0]
    return floats(rng, B, T, H), floats(rng, B, T, D), floats(rng, B, H), gate, k


@from_seed
def square_matrices(rng, kind):
    """No eigenvalue is repeated, since a repeated one can be found to only half of the digits."""
    H = int(rng.integers(2, 5))
    U = floats(rng, H, H)
    if kind == "positive":  # symmetric, and its eigenvalue of the largest size is positive
        return np.abs(U + U.T).round(2)
    if kind == "negative":
        return -np.abs(U + U.T).round(2)
    if kind == "lopsided":  # real eigenvalues, of which the largest in size is positive
        return np.abs(U)
    if kind == "turning":  # the largest are complex
        return (2 * (U - U.T) + np.diag(rng.uniform(0.1, 0.5, H))).round(2)
    return U[:1, :1]


@from_seed
def jacobian_inputs(rng, steps, sizes=(2, 3, 4), resting=False):
    T, H = rng.choice(steps), rng.choice(sizes)
    return np.zeros((T, H)) if resting else rng.uniform(-0.9, 0.9, (T, H)).round(2), floats(rng, H, H)


@from_seed
def long_jacobian_inputs(rng):
    """U is positive, so that no product loses its digits by cancelling."""
    U = rng.uniform(0.5, 1, (2, 2)).round(2) * rng.choice([0.0625, 8])
    return rng.uniform(-0.7, 0.7, (rng.integers(20, 30), 2)).round(1), U


@from_seed
def scan_inputs(rng, steps, matrices=False):
    B, T = rng.integers(1, 3), rng.choice(steps)
    if matrices:
        return "matmul", rng.integers(-2, 3, size=(B, T, 2, 2)).astype(float)
    return str(rng.choice(["add", "maximum"])), floats(rng, B, T, *[(), (2,), (1,)][rng.integers(3)])


@from_seed
def long_scan_inputs(rng, steps, matrices=False):
    T = rng.choice(steps)
    if matrices:
        return "matmul", SYMMETRIES[rng.integers(len(SYMMETRIES), size=(1, T))]
    return str(rng.choice(["add", "maximum"])), rng.integers(-9, 10, size=(1, T)) + np.arange(T) // 2 * 1.0


@from_seed
def min_gru_inputs(rng, grouping="left", steps=None, start=False, ones=False):
    B, T, D, H = axis_lengths(rng, 4, ones)
    weights = floats(rng, D, H, scale=0.5), floats(rng, H), floats(rng, D, H), floats(rng, H)
    xs = floats(rng, B, rng.choice(steps) if steps else T, D)
    return grouping, xs, *weights, *([floats(rng, B, H)] if start else [])


def wide_open_min_gru():
    """At the middle step z rounds to 1, so nothing may be divided by a product of the 1 - z."""
    weight, bias = np.ones((1, 1)), np.array([0.2])
    return "left", np.array([[[0.7], [50.0], [0.0]]]), weight, bias, -weight, bias, np.array([[-0.6]])
