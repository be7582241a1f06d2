from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, check, exercise, unit, with_reference
from grading_tests.strategies.backprop import (
    HOPELESS_STEPS,
    NO_REAL_STEP,
    extreme_step,
    extreme_steps,
    loss_inputs,
    lstm_backward_inputs,
    step_inputs,
    through_time_inputs,
)

unit("backprop", order=8, one_result=True)

# Room for a guard of up to 1e-8, so that one inside the logarithm costs only the check of huge logits.
exercise("backprop.sequence_loss", absolute=1e-5, relative=1e-5)


@check("backprop.rnn_step_backward", points=1.5)
@given(case=step_inputs(gates=1))
def test_rnn_step_inputs(student, case):
    """gives the gradients for x and h"""
    assert_agrees(student.rnn_step_dx_dh, *case)


@check("backprop.rnn_step_backward", points=1.5)
@given(case=step_inputs(gates=1))
def test_rnn_step_matrices(student, case):
    """gives the gradients for W and U, summed over the batch"""
    actual, expected = with_reference(student.rnn_step_backward, *case)
    assert_close(actual[2], expected[2])
    assert_close(actual[3], expected[3])


@check("backprop.rnn_step_backward", points=1)
@given(case=step_inputs(gates=1, ones=True))
@example(case=extreme_step("rnn"))
def test_rnn_step_bias(student, case):
    """gives the gradient for b, summed over the batch, also for sizes of 1 and large values"""
    actual, expected = with_reference(student.rnn_step_backward, *case)
    assert_close(actual[4], expected[4])


@check("backprop.rnn_backward", points=1.5)
@given(case=through_time_inputs(last_only=True))
def test_through_time_carries(student, case):
    """carries the last step's gradient back to every input and to h0"""
    assert_agrees(student.rnn_dxs_dh0, *case)


@check("backprop.rnn_backward", points=1.5)
@given(case=through_time_inputs())
def test_through_time_adds(student, case):
    """adds each step's own gradient to the carried one"""
    (dxs, _), (expected, _) = with_reference(student.rnn_dxs_dh0, *case)
    assert_close(dxs, expected)


@check("backprop.rnn_backward", points=2)
@given(case=through_time_inputs())
def test_through_time_weights(student, case):
    """sums the gradients for W, U and b over the steps"""
    actual, expected = with_reference(student.rnn_backward, *case)
    for position in (2, 3, 4):
        assert_close(actual[position], expected[position])


@check("backprop.rnn_backward", points=1)
@given(case=through_time_inputs(ones=True))
@example(case=extreme_steps())
def test_through_time_sizes_of_one(student, case):
    """gives all five gradients, also for one step, other sizes of 1 and large values"""
    assert_agrees(student.rnn_backward, *case)


@check("backprop.lstm_step_backward", points=2)
@given(case=lstm_backward_inputs())
def test_lstm_cell_state(student, case):
    """gives the gradient for c, from both grad_c and grad_h"""
    actual, expected = with_reference(student.lstm_dx_dh_dc, *case)
    assert_close(actual[2], expected[2])


@check("backprop.lstm_step_backward", points=1)
@given(case=lstm_backward_inputs())
def test_lstm_output_gate(student, case):
    """gives the gradients for the output gate's weights"""
    actual, expected = with_reference(student.lstm_step_backward, *case)
    assert_close(actual[3][3], expected[3][3])


@check("backprop.lstm_step_backward", points=2)
@given(case=lstm_backward_inputs() | lstm_backward_inputs(ones=True))
@example(case=extreme_step("lstm"))
def test_lstm_other_gates(student, case):
    """gives the gradients for the input gate, forget gate and candidate, also for sizes of 1 and large values"""
    actual, expected = with_reference(student.lstm_step_backward, *case)
    assert_close(actual[3][:3], expected[3][:3])


@check("backprop.lstm_step_backward", points=2)
@given(case=lstm_backward_inputs())
def test_lstm_inputs(student, case):
    """gives the gradients for x and h, summed over the four gates"""
    actual, expected = with_reference(student.lstm_dx_dh_dc, *case)
    assert_close(actual[0], expected[0])
    assert_close(actual[1], expected[1])


@check("backprop.gru_step_backward", points=1.5)
@given(case=step_inputs(gates=3))
def test_gru_update_gate(student, case):
    """gives the gradients for the update gate's weights"""
    actual, expected = with_reference(student.gru_step_backward, *case)
    assert_close(actual[2][0], expected[2][0])


@check("backprop.gru_step_backward", points=2)
@given(case=step_inputs(gates=3) | step_inputs(gates=3, ones=True))
@example(case=extreme_step("gru"))
def test_gru_reset_and_candidate(student, case):
    """gives the gradients for the reset gate and the candidate, also for sizes of 1 and large values"""
    actual, expected = with_reference(student.gru_step_backward, *case)
    assert_close(actual[2][1:], expected[2][1:])


@check("backprop.gru_step_backward", points=1.5)
@given(case=step_inputs(gates=3))
def test_gru_input(student, case):
    """gives the gradient for x, summed over the three gates"""
    (dx, _), (expected, _) = with_reference(student.gru_dx_dh, *case)
    assert_close(dx, expected)


@check("backprop.gru_step_backward", points=2)
@given(case=step_inputs(gates=3))
def test_gru_state(student, case):
    """gives the gradient for h, along its direct path and through the three gates"""
    (_, dh), (_, expected) = with_reference(student.gru_dx_dh, *case)
    assert_close(dh, expected)


@check("backprop.sequence_loss", points=1.25)
@given(case=loss_inputs(padding="none"))
def test_loss_value(student, case):
    """gives the mean cross-entropy when nothing is padded"""
    (loss, _), (expected, _) = with_reference(student.sequence_loss, *case)
    assert_close(loss, expected)


@check("backprop.sequence_loss", points=1.25)
@given(case=loss_inputs(padding="none"))
def test_loss_gradient(student, case):
    """gives the gradient of that mean"""
    (_, dlogits), (_, expected) = with_reference(student.sequence_loss, *case)
    assert_close(dlogits, expected)


@check("backprop.sequence_loss", points=1.5)
@given(case=loss_inputs(padding="anywhere"))
def test_loss_mask(student, case):
    """leaves padding out of the loss, its gradient and the count of steps"""
    assert_agrees(student.sequence_loss, *case)


@check("backprop.sequence_loss", points=1)
@example(case=NO_REAL_STEP)
@given(case=loss_inputs(padding="none", huge=True) | loss_inputs(padding="after", ones=True))
@example(case=HOPELESS_STEPS)
def test_loss_extremes(student, case):
    """is right for huge logits, for sizes of 1 and when no step is real"""
    assert_agrees(student.sequence_loss, *case)
