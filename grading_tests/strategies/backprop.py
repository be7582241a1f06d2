"""Arguments for the backward passes and the loss."""

import numpy as np

from exercises.given import Gate
from grading_tests.strategies import floats
from grading_tests.strategies.batches import axis_lengths, from_seed, padding_mask
from grading_tests.strategies.cells import far_out, full_cell_inputs, gru_inputs, rnn_inputs, sequence_inputs


def unsaturated_gates(rng, count, D, H):
    """Small weights, since no gradient passes the flat ends of tanh and the sigmoid."""
    return [Gate(*(floats(rng, *shape, scale=0.5) for shape in [(D, H), (H, H), (H,)])) for _ in range(count)]


@from_seed
def step_inputs(rng, gates, ones=False):
    """For the RNN (one gate) and the GRU (three)."""
    B, D, H = axis_lengths(rng, 3, ones)
    return floats(rng, B, H), floats(rng, B, D), floats(rng, B, H, scale=0.5), *unsaturated_gates(rng, gates, D, H)


@from_seed
def through_time_inputs(rng, last_only=False, ones=False):
    B, T, D, H = axis_lengths(rng, 4, ones)
    grads = floats(rng, B, T, H)
    if last_only:
        grads[:, :-1] = 0
    return grads, floats(rng, B, T, D), floats(rng, B, H, scale=0.5), *unsaturated_gates(rng, 1, D, H)


@from_seed
def lstm_backward_inputs(rng, ones=False):
    B, D, H = axis_lengths(rng, 3, ones)
    grad_h, grad_c, h, c = floats(rng, 4, B, H)
    return grad_h, grad_c, floats(rng, B, D), h / 2, c, *unsaturated_gates(rng, 4, D, H)


def extreme_step(cell):
    """Two units are where e^a overflows. In the third, gradients are so large that any clipping shows."""
    rng = np.random.default_rng(0)
    grads = floats(rng, 2 if cell == "lstm" else 1, 2, 3) * [1, 1, 1000]
    return *grads, *far_out({"rnn": rnn_inputs, "gru": gru_inputs, "lstm": full_cell_inputs}[cell](rng, 2, 2, 3))


def extreme_steps():
    """As `extreme_step`, through time. One step's input is all zeros, and another gets no gradient of its own."""
    rng = np.random.default_rng(0)
    xs, gate, h0 = far_out(sequence_inputs(rng, 1, 4, 2, 3))
    grads = floats(rng, 1, 4, 3) * [1, 1, 1000]
    xs[:, 1], grads[:, 2] = 0, 0
    return grads, xs, h0, gate


@from_seed
def loss_inputs(rng, padding, ones=False, huge=False):
    B, T, V = axis_lengths(rng, 3, ones)
    logits = floats(rng, B, T, V)
    if huge:
        logits += rng.choice([-990, 0, 990], size=(B, T, 1 if rng.random() < 0.5 else V))
    mask = padding_mask(rng, B, T, padding, shortest=int(rng.integers(2)) if ones else 1)
    return logits, rng.integers(V, size=(B, T)), mask


NO_REAL_STEP = np.array([[[1.0, 2.0]]]), np.array([[1]]), np.array([[False]])
# The target's p is 0 in float64, at a real step and at a padded one. Logits of zero are no padding.
HOPELESS_STEPS = np.array([[[0, 0], [-1e3, 1e3], [-1e3, 1e3]]]), np.array([[1, 0, 0]]), np.array([[True, True, False]])
