import numpy as np

from autograder.api import assert_close, check
from exercises.given import Gate


def gate(W, U, b):
    return Gate(np.array(W, dtype=float), np.array(U, dtype=float), np.array(b, dtype=float))


def bias_only(*b):
    """A gate that ignores its one input and the state. A bias of 50 opens a unit, and -50 shuts it."""
    return gate(np.zeros((1, len(b))), np.zeros((len(b), len(b))), b)


def assert_rounds_to(actual, expected):
    assert_close(actual, expected, absolute=1e-4)


@check("cells.sigmoid")
def test_sigmoid_example(student):
    """gives the worked example"""
    assert_rounds_to(student.sigmoid(np.array([0.0, 1.0, -1.0])), [0.5, 0.7311, 0.2689])


@check("cells.sigmoid")
def test_sigmoid_matrix(student):
    """keeps the shape of a matrix"""
    assert_close(student.sigmoid(np.array([[2.0], [-3.0]])), [[0.880797077978], [0.047425873178]])


@check("cells.sigmoid")
def test_sigmoid_far_from_zero(student):
    """stays right far from zero, on both sides"""
    assert_close(student.sigmoid(np.array([-1000.0, -18.0, -30.0, 1000.0])), [0.0, 1.523e-8, 0.0, 1.0])


@check("cells.rnn_step")
def test_rnn_step_example(student):
    """gives the worked example"""
    h = student.rnn_step(np.array([[1.0, 2.0]]), np.array([[0.5]]), gate([[0.1], [0.2]], [[0.4]], [0.3]))
    assert_rounds_to(h, [[0.7616]])


@check("cells.rnn_step")
def test_rnn_step_rows(student):
    """treats the state as a row vector"""
    first_feeds_second = gate([[0, 0]], [[0, 2], [0, 0]], [0, 0])
    assert_rounds_to(student.rnn_step(np.array([[1.0]]), np.array([[0.5, 0.1]]), first_feeds_second), [[0.0, 0.7616]])


@check("cells.rnn_forward")
def test_rnn_forward_example(student):
    """gives the worked example"""
    states = student.rnn_forward(np.array([[[1.0], [0.0]]]), gate([[1]], [[0.5]], [0]))
    assert_rounds_to(states, [[[0.7616], [0.3634]]])


@check("cells.rnn_forward")
def test_rnn_forward_first_state(student):
    """starts each sequence from its own row of h0"""
    states = student.rnn_forward(np.zeros((2, 1, 1)), gate([[1]], [[2]], [0]), np.array([[0.5], [-0.25]]))
    assert_rounds_to(states, [[[0.7616]], [[-0.4621]]])


@check("cells.readout")
def test_readout_example(student):
    """gives the worked example"""
    W, b = np.array([[1.0, 0.0, -1.0], [0.0, 1.0, 1.0]]), np.array([0.5, 0.0, -3.0])
    assert_close(student.readout(np.array([[1.0, 2.0]]), W, b), [[1.5, 2.0, -2.0]])


@check("cells.readout")
def test_readout_leading_axes(student):
    """takes a single state, and whole sequences"""
    W, b = np.array([[2.0], [-1.0]]), np.array([0.5])
    assert_close(student.readout(np.array([3.0, 1.0]), W, b), [5.5])
    assert_close(student.readout(np.array([[[3.0, 1.0], [0.0, 2.0], [1.0, 1.0]]]), W, b), [[[5.5], [-1.5], [1.5]]])


@check("cells.stack_weights")
def test_stack_weights_example(student):
    """gives the worked example"""
    assert_close(student.stack_weights(gate([[1], [2]], [[3]], [4])), [[3.0], [1.0], [2.0]])


@check("cells.lstm_step")
def test_lstm_example(student):
    """gives the worked example"""
    x, h, c = np.array([[1.0]]), np.array([[0.5]]), np.array([[2.0]])
    states = student.lstm_step(x, h, c, bias_only(0), bias_only(0), bias_only(1), bias_only(0))
    assert_rounds_to(states, ([[0.4406]], [[1.3808]]))


@check("cells.lstm_step")
def test_lstm_keeps_and_overwrites(student):
    """keeps one unit hidden in the cell, while it overwrites and shows the other"""
    x, h, c = np.array([[1.0]]), np.array([[0.5, -0.5]]), np.array([[3.0, 2.0]])
    first, second = bias_only(50, -50), bias_only(-50, 50)
    states = student.lstm_step(x, h, c, second, first, bias_only(1, -1), second)
    assert_rounds_to(states, ([[0.0, -0.6420]], [[3.0, -0.7616]]))


@check("cells.lstm_bias")
def test_lstm_bias_example(student):
    """gives the worked example"""
    assert_close(student.lstm_bias(2), [0, 0, 1, 1, 0, 0, 0, 0])


@check("cells.lstm_bias")
def test_lstm_bias_one_unit(student):
    """works for a single unit"""
    assert_close(student.lstm_bias(1), [0, 1, 0, 0])


@check("cells.gru_step")
def test_gru_example(student):
    """gives the worked example"""
    h = student.gru_step(np.array([[1.0]]), np.array([[0.5]]), bias_only(1), bias_only(0), gate([[0]], [[2]], [0]))
    assert_rounds_to(h, [[0.4723]])


@check("cells.gru_step")
def test_gru_update_gate(student):
    """takes the candidate where the update gate is open, and keeps the state where it is shut"""
    h = student.gru_step(
        np.array([[1.0]]), np.array([[0.2, 0.4]]), bias_only(50, -50), bias_only(0, 0), bias_only(1, 1)
    )
    assert_rounds_to(h, [[0.7616, 0.4]])


@check("cells.gru_step")
def test_gru_reset_gate(student):
    """applies the reset gate to the product h U"""
    swapping = gate([[0, 0]], [[0, 1], [1, 0]], [0, 0])
    h = student.gru_step(np.array([[1.0]]), np.array([[0.5, 1.0]]), bias_only(50, 50), bias_only(50, -50), swapping)
    assert_rounds_to(h, [[0.7616, 0.0]])
