import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.api import assert_agrees, assert_close, check, exercise, unit, with_reference
from exercises.given import Gate
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.cells import (
    alternately_open,
    arrays,
    far_from_zero,
    far_out,
    full_cell_inputs,
    given_cases,
    gru_inputs,
    half_open,
    lstm_inputs,
    matrices,
    random_gate,
    readout_inputs,
    readouts_of_any_rank,
    rnn_inputs,
    saturated,
    sequence_inputs,
    vectors,
    with_zeros,
    without_bias,
)

unit("cells", order=1, core=True, one_result=True)
exercise("cells.readout", early=True)
exercise("cells.stack_weights", early=True)

ONE_UNIT = Gate(np.array([[0.8]]), np.array([[0.5]]), np.array([0.1]))


@check("cells.sigmoid", points=0.75)
@fewer_cases
@given(z=vectors)
@example(z=np.array([-1.5, 0.0, 0.5]))
def test_sigmoid_values(student, z):
    """follows the formula for negative, zero and positive z"""
    assert_agrees(student.sigmoid, z)


@check("cells.sigmoid", points=0.75)
@fewer_cases
@given(z=matrices)
@example(z=np.array([[0.4, -1.1], [2.3, -0.2]]))
def test_sigmoid_batch(student, z):
    """works entry by entry on a matrix"""
    assert_agrees(student.sigmoid, z)


@check("cells.sigmoid", points=0.5)
@fewer_cases
@given(z=arrays)
@example(z=np.array([0.3]))
@example(z=np.array([[-0.7], [1.2]]))
@example(z=np.array([[[0.9, -0.6, 1.7]], [[-2.1, 0.1, 0.8]]]))
def test_sigmoid_shapes(student, z):
    """keeps the shape of any array, also when a size is 1"""
    assert_agrees(student.sigmoid, z)


@check("cells.sigmoid", points=0.5)
@fewer_cases
@given(z=far_from_zero)
@example(z=np.array([-1000.0, 0.2, 1000.0]))
@example(z=np.array([-1e308, 1e308]))
@example(z=np.array([-25.0, -17.0, -12.0, -8.0, 8.0, 12.0, 17.0, 25.0]))
def test_sigmoid_far_from_zero(student, z):
    """stays right far from zero, on both sides"""
    assert_agrees(student.sigmoid, z)


@check("cells.sigmoid", points=0.5)
@fewer_cases
@given(z=far_from_zero)
@example(z=np.array([-1000.0, 0.2, 1000.0]))
def test_sigmoid_batch_far_from_zero(student, z):
    """stays right far from zero in a matrix"""
    assert_agrees(student.sigmoid, np.stack([z, -z / 2]))


@check("cells.rnn_step", points=1)
@given_cases(rnn_inputs, axes=3)
def test_rnn_step_input(student, case):
    """passes the input through W and tanh when the state and the bias are zero"""
    x, h, gate = case
    assert_agrees(student.rnn_step, x, np.zeros_like(h), without_bias(gate))


@check("cells.rnn_step", points=1)
@given_cases(rnn_inputs, axes=3)
def test_rnn_step_state(student, case):
    """passes the state through U and tanh when the input and the bias are zero"""
    x, h, gate = case
    assert_agrees(student.rnn_step, np.zeros_like(x), h, without_bias(gate))


@check("cells.rnn_step", points=0.75)
@given_cases(rnn_inputs, axes=3)
@example(case=far_out(rnn_inputs(np.random.default_rng(1), 2, 2, 3)))
def test_rnn_step_bias(student, case):
    """adds the bias inside the tanh, even a large one"""
    x, h, gate = case
    assert_agrees(student.rnn_step, x, np.zeros_like(h), gate)


@check("cells.rnn_step", points=1.25)
@given_cases(rnn_inputs, axes=3, ones=True)
def test_rnn_step_whole(student, case):
    """combines input, state and bias, also when a size is 1"""
    assert_agrees(student.rnn_step, *case)


@check("cells.rnn_forward", points=1)
@given_cases(sequence_inputs, axes=4)
def test_rnn_forward_first_step(student, case):
    """takes its first step from zeros when there is no h0"""
    xs, gate, _ = case
    actual, expected = with_reference(student.rnn_forward, xs, gate)
    assert_close(actual[:, 0], expected[:, 0])


@check("cells.rnn_forward", points=1.5)
@given_cases(sequence_inputs, axes=4)
@example(case=sequence_inputs(np.random.default_rng(1), 2, 21, 2, 3))
@example(case=with_zeros(sequence_inputs(np.random.default_rng(2), 2, 4, 2, 3), 0, np.s_[:, 2]))
def test_rnn_forward_carries_state(student, case):
    """carries the state from step to step, and returns every state"""
    xs, gate, _ = case
    assert_agrees(student.rnn_forward, xs, gate, None)


@check("cells.rnn_forward", points=1.5)
@given_cases(sequence_inputs, axes=4)
def test_rnn_forward_first_state(student, case):
    """starts from h0 when it is given"""
    assert_agrees(student.rnn_forward, *case)


@check("cells.rnn_forward", points=0.5)
@given_cases(sequence_inputs, axes=4, ones=True)
@example(case=far_out(sequence_inputs(np.random.default_rng(1), 1, 2, 2, 3)))
def test_rnn_forward_sizes_of_one(student, case):
    """keeps all three axes when a size is 1, and does not overflow"""
    xs, gate, _ = case
    assert_agrees(student.rnn_forward, xs, gate)


@check("cells.rnn_forward", points=0.5)
@fewer_cases
@given_cases(sequence_inputs, axes=4, ones=True)
# h0 holds a zero and adds up to zero, and the state stands still for a step.
@example(case=(np.tile([[0.3], [30.0], [30.0], [0.4]], (3, 1, 1)), ONE_UNIT, np.array([[0.5], [0.0], [-0.5]])))
def test_rnn_forward_first_state_of_size_one(student, case):
    """starts from h0 also when a size is 1"""
    assert_agrees(student.rnn_forward, *case)


@check("cells.readout", points=0.5)
@given_cases(readout_inputs, axes=3)
def test_readout_product(student, case):
    """multiplies a batch of states by W when the bias is zero"""
    h, W, b = case
    assert_agrees(student.readout, h, W, np.zeros_like(b))


@check("cells.readout", points=0.75)
@given_cases(readout_inputs, axes=3)
def test_readout_bias(student, case):
    """adds the bias"""
    assert_agrees(student.readout, *case)


@check("cells.readout", points=0.75)
@given(case=readouts_of_any_rank)
@example(case=readout_inputs(np.random.default_rng(0), 2, 3))
@example(case=readout_inputs(np.random.default_rng(1), 2, 3, 4, 1))
@example(case=readout_inputs(np.random.default_rng(2), 2, 2, 2, 2))
@example(case=readout_inputs(np.random.default_rng(3), 3, 1, 2, 2, 4))
@example(case=readout_inputs(np.random.default_rng(4), 1, 1, 1))
@example(case=readout_inputs(np.random.default_rng(5), 1, 2, 3))
def test_readout_leading_axes(student, case):
    """keeps the leading axes of h, however many there are, also when a size is 1"""
    assert_agrees(student.readout, *case)


@check("cells.stack_weights", points=0.5)
@given_cases(random_gate, axes=2)
def test_stack_weights_contents(student, case):
    """holds the rows of W and of U, and nothing else"""
    actual, expected = with_reference(student.stack_weights, case)
    assert_close(np.sort(actual, axis=0), np.sort(expected, axis=0))


@check("cells.stack_weights", points=1.5)
@given_cases(random_gate, axes=2, ones=True)
def test_stack_weights_order(student, case):
    """puts the rows in the order that [h, x] needs"""
    assert_agrees(student.stack_weights, case)


def assert_cell_state_agrees(student, *arguments):
    (_, actual), (_, expected) = with_reference(student.lstm_step, *arguments)
    assert_close(actual, expected)


@check("cells.lstm_step", points=1.5)
@given_cases(lstm_inputs, axes=3)
def test_lstm_forget_gate(student, case):
    """keeps the cell state where the forget gate is open, and wipes it where it is shut"""
    x, h, c, i, f, g, o = case
    assert_cell_state_agrees(student, x, h, c, saturated(i, False), alternately_open(f), g, o)


@check("cells.lstm_step", points=1.5)
@given_cases(lstm_inputs, axes=3)
def test_lstm_input_gate(student, case):
    """writes the candidate to the cell where the input gate is open, and nothing where it is shut"""
    x, h, c, i, f, g, o = case
    assert_cell_state_agrees(student, x, h, np.zeros_like(c), alternately_open(i), f, g, o)


@check("cells.lstm_step", points=1.5)
@given_cases(lstm_inputs, axes=3)
def test_lstm_output_gate(student, case):
    """shows tanh of the cell state where the output gate is open, and zero where it is shut"""
    x, h, c, i, f, g, o = case
    assert_agrees(student.lstm_step, x, h, c, saturated(i, False), saturated(f, True), g, alternately_open(o))


@check("cells.lstm_step", points=1.5)
@given_cases(lstm_inputs, axes=3)
def test_lstm_cell_state(student, case):
    """mixes the old cell state and the candidate when the gates are partly open and the biases are zero"""
    x, h, c, *gates = case
    assert_cell_state_agrees(student, x, h, c, *map(without_bias, gates))


@check("cells.lstm_step", points=2)
@given_cases(lstm_inputs, axes=3, ones=True)
@example(case=with_zeros(lstm_inputs(np.random.default_rng(2), 2, 2, 3), 1))
@example(case=far_out(full_cell_inputs(np.random.default_rng(3), 2, 2, 3)))
def test_lstm_whole(student, case):
    """returns both new states for any weights, also when a size is 1"""
    assert_agrees(student.lstm_step, *case)


@check("cells.lstm_bias", points=0.5)
@given(hidden_size=st.integers(2, 12))
@example(hidden_size=33)
def test_lstm_bias_contents(student, hidden_size):
    """holds H ones and 3H zeros"""
    actual, expected = with_reference(student.lstm_bias, hidden_size)
    assert_close(np.sort(actual), np.sort(expected))


@check("cells.lstm_bias", points=1.5)
@given(hidden_size=st.integers(1, 20))
@example(hidden_size=1)
@example(hidden_size=300)
def test_lstm_bias_order(student, hidden_size):
    """has its ones in the forget gate's block"""
    assert_agrees(student.lstm_bias, hidden_size)


@check("cells.gru_step", points=1.75)
@given_cases(gru_inputs, axes=3)
def test_gru_update_gate(student, case):
    """takes the candidate where the update gate is open, and keeps the state where it is shut"""
    x, h, z, r, g = case
    assert_agrees(student.gru_step, x, h, alternately_open(z), saturated(r, True), g)


@check("cells.gru_step", points=1.75)
@given_cases(gru_inputs, axes=3)
def test_gru_reset_gate(student, case):
    """lets h U into the candidate where the reset gate is open, and not where it is shut"""
    x, h, z, r, g = case
    assert_agrees(student.gru_step, x, h, half_open(z), alternately_open(r), g)


@check("cells.gru_step", points=2.5)
@given_cases(gru_inputs, axes=3)
def test_gru_candidate(student, case):
    """averages the state and the candidate when both gates are half open and the biases are zero"""
    x, h, z, r, g = case
    assert_agrees(student.gru_step, x, h, half_open(z), half_open(r), without_bias(g))


@check("cells.gru_step", points=2)
@given_cases(gru_inputs, axes=3, ones=True)
@example(case=far_out(gru_inputs(np.random.default_rng(1), 2, 2, 3)))
def test_gru_whole(student, case):
    """returns the new state for any weights, also when a size is 1"""
    assert_agrees(student.gru_step, *case)
