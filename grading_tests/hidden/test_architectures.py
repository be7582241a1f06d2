import numpy as np
from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.architectures import (
    bidirectional_inputs,
    extreme_bidirectional,
    extreme_layer,
    jacobian_inputs,
    long_jacobian_inputs,
    long_scan_inputs,
    min_gru_inputs,
    scan_inputs,
    square_matrices,
    stack_inputs,
    truncation_inputs,
    wide_open_min_gru,
)
from grading_tests.strategies.backprop import extreme_steps

unit("architectures", order=14, one_result=True)

# Room for other ways to an eigenvalue or a singular value, such as an iteration.
exercise("architectures.spectral_radius", absolute=0, relative=1e-6)
exercise("architectures.jacobian_norms", absolute=0, relative=1e-6)

EVEN_CUTS = [(2, 1), (3, 1), (4, 2), (6, 2), (6, 3)]


def halves(outputs):
    return np.split(np.asarray(outputs), 2, axis=-1)


@check("architectures.bidirectional_layer", points=1)
@fewer_cases
@given(case=bidirectional_inputs())
def test_bidirectional_forward(student, case):
    """puts the forward RNN's states in the first half of the outputs"""
    (outputs, _), (expected, _) = with_reference(student.bidirectional_layer, *case)
    assert_close(halves(outputs)[0], halves(expected)[0])


@check("architectures.bidirectional_layer", points=1)
@fewer_cases
@given(case=bidirectional_inputs())
def test_bidirectional_backward(student, case):
    """puts the backward RNN's states in the second half, each at the step that it has just read"""
    (outputs, _), (expected, _) = with_reference(student.bidirectional_layer, *case)
    assert_close(halves(outputs)[1], halves(expected)[1])


@check("architectures.bidirectional_layer", points=1)
@fewer_cases
@given(case=bidirectional_inputs())
def test_bidirectional_final(student, case):
    """returns the state in which each RNN ends"""
    (_, final), (_, expected) = with_reference(student.bidirectional_layer, *case)
    assert_close(final, expected)


@check("architectures.bidirectional_layer", points=1)
@fewer_cases
@given(case=bidirectional_inputs(padding="after"))
def test_bidirectional_padding_after(student, case):
    """outputs zeros for the padding after a sequence, and does not let the backward RNN read it"""
    (outputs, _), (expected, _) = with_reference(student.bidirectional_layer, *case)
    assert_close(outputs, expected)


@check("architectures.bidirectional_layer", points=1)
@given(case=bidirectional_inputs(padding="anywhere") | bidirectional_inputs(padding="anywhere", ones=True))
@example(case=extreme_bidirectional())
def test_bidirectional_padding_anywhere(student, case):
    """holds both states over padding and nowhere else, also for sizes of 1 and large values"""
    assert_agrees(student.bidirectional_layer, *case)


@check("architectures.stacked_layers", points=0.5)
@fewer_cases
@given(case=stack_inputs(layers=[1]))
@example(case=extreme_layer())
def test_stacked_one_layer(student, case):
    """runs a single layer from zeros, also on large values"""
    assert_agrees(student.stacked_layers, *case)


@check("architectures.stacked_layers", points=1)
@fewer_cases
@given(case=stack_inputs(layers=[2, 3]))
def test_stacked_outputs(student, case):
    """feeds each layer's states to the next, and outputs the top layer's"""
    (outputs, _), (expected, _) = with_reference(student.stacked_layers, *case)
    assert_close(outputs, expected)


@check("architectures.stacked_layers", points=0.75)
@fewer_cases
@given(case=stack_inputs(layers=[2, 3]))
def test_stacked_finals(student, case):
    """returns every layer's last state, the bottom layer's first"""
    (_, finals), (_, expected) = with_reference(student.stacked_layers, *case)
    assert_close(finals, expected)


@check("architectures.stacked_layers", points=0.75)
@given(case=stack_inputs(layers=[2, 3], start=True) | stack_inputs(layers=[1, 2], start=True, ones=True))
def test_stacked_start(student, case):
    """starts each layer from its own part of h0, also for sizes of 1"""
    assert_agrees(student.stacked_layers, *case)


@check("architectures.truncated_bptt", points=1)
@fewer_cases
@given(case=truncation_inputs(cuts=[(2, 2), (3, 3), (4, 4)]))
def test_truncated_one_chunk(student, case):
    """gives the whole gradient when all steps are in one chunk"""
    assert_agrees(student.truncated_bptt, *case)


@check("architectures.truncated_bptt", points=1.5)
@fewer_cases
@given(case=truncation_inputs(cuts=EVEN_CUTS))
def test_truncated_inputs(student, case):
    """carries the state over each cut, and lets no gradient back over it to the inputs"""
    actual, expected = with_reference(student.truncated_bptt, *case)
    assert_close(actual[0], expected[0])


@check("architectures.truncated_bptt", points=1)
@fewer_cases
@given(case=truncation_inputs(cuts=EVEN_CUTS))
def test_truncated_input_weights(student, case):
    """adds up dW and db over all chunks"""
    (_, dW, _, db), (_, expected_dW, _, expected_db) = with_reference(student.truncated_bptt, *case)
    assert_close((dW, db), (expected_dW, expected_db))


@check("architectures.truncated_bptt", points=0.5)
@fewer_cases
@given(case=truncation_inputs(cuts=EVEN_CUTS))
def test_truncated_recurrent_weights(student, case):
    """adds up dU over all chunks, with the first step of each"""
    actual, expected = with_reference(student.truncated_bptt, *case)
    assert_close(actual[2], expected[2])


@check("architectures.truncated_bptt", points=1)
@given(case=truncation_inputs(cuts=[(1, 2), (3, 2), (3, 5), (4, 3), (5, 2), (5, 3)], ones=True))
@example(case=(*extreme_steps(), 3))
def test_truncated_short_chunk(student, case):
    """cuts from the front when k does not divide T, also for sizes of 1 and large values"""
    assert_agrees(student.truncated_bptt, *case)


@check("architectures.spectral_radius", points=0.5)
@fewer_cases
@given(U=square_matrices("positive"))
def test_radius_symmetric(student, U):
    """finds the largest eigenvalue of a symmetric matrix"""
    assert_agrees(student.spectral_radius, U)


@check("architectures.spectral_radius", points=0.5)
@fewer_cases
@given(U=square_matrices("negative") | square_matrices("single"))
@example(U=np.zeros((2, 2)))
def test_radius_negative(student, U):
    """takes the size of a negative eigenvalue or of zero, also for H = 1"""
    assert_agrees(student.spectral_radius, U)


@check("architectures.spectral_radius", points=0.5)
@fewer_cases
@given(U=square_matrices("lopsided"))
def test_radius_not_symmetric(student, U):
    """is right for a matrix that is not symmetric"""
    assert_agrees(student.spectral_radius, U)


@check("architectures.spectral_radius", points=0.5)
@fewer_cases
@given(U=square_matrices("turning"))
def test_radius_complex(student, U):
    """takes the size of a complex eigenvalue"""
    assert_agrees(student.spectral_radius, U)


@check("architectures.jacobian_norms", points=1)
@fewer_cases
@given(case=jacobian_inputs(steps=[2, 3, 4], resting=True))
def test_jacobian_powers(student, case):
    """gives the spectral norms of the powers of U when all states are zero"""
    assert_agrees(student.jacobian_norms, *case)


@check("architectures.jacobian_norms", points=0.75)
@fewer_cases
@given(case=jacobian_inputs(steps=[1, 2, 3, 4], sizes=[1]))
def test_jacobian_one_unit(student, case):
    """multiplies in the slope of tanh at every step, for H = 1"""
    assert_agrees(student.jacobian_norms, *case)


@check("architectures.jacobian_norms", points=0.75)
@fewer_cases
@given(case=jacobian_inputs(steps=[1]))
def test_jacobian_one_step(student, case):
    """scales each column of U by its slope, for T = 1"""
    assert_agrees(student.jacobian_norms, *case)


@check("architectures.jacobian_norms", points=1)
@fewer_cases
@given(case=jacobian_inputs(steps=[2, 3, 4]))
def test_jacobian_order(student, case):
    """multiplies the Jacobians in the order of the steps"""
    assert_agrees(student.jacobian_norms, *case)


@check("architectures.jacobian_norms", points=0.5)
@fewer_cases
@given(case=long_jacobian_inputs())
def test_jacobian_extremes(student, case):
    """is right for tiny and for huge norms"""
    assert_agrees(student.jacobian_norms, *case)


@check("architectures.parallel_scan", points=0.5)
@fewer_cases
@given(case=scan_inputs(steps=[2, 4, 8]))
def test_scan_values(student, case):
    """gives running sums and maxima when T is a power of 2"""
    assert_agrees(student.scan_with, *case)


@check("architectures.parallel_scan", points=0.5)
@given(case=scan_inputs(steps=[1, 3, 5, 6, 7, 9]))
def test_scan_any_length(student, case):
    """gives them for any other T, also for 1"""
    assert_agrees(student.scan_with, *case)


@check("architectures.parallel_scan", points=0.5)
@fewer_cases
@given(case=scan_inputs(steps=[2, 4], matrices=True))
def test_scan_order(student, case):
    """keeps earlier items on the left, as a product of matrices needs"""
    assert_agrees(student.scan_with, *case)


@check("architectures.parallel_scan", points=2)
@fewer_cases
@given(case=long_scan_inputs(steps=[32, 64, 128]))
def test_scan_few_calls(student, case):
    """scans a long sequence within the allowed calls of combine"""
    assert_agrees(student.counted_scan, *case)


@check("architectures.parallel_scan", points=1.5)
@fewer_cases
@given(case=long_scan_inputs(steps=[21, 31, 33, 47], matrices=True))
def test_scan_few_calls_in_general(student, case):
    """stays within the allowed calls for matrices, and a T that is no power of 2"""
    assert_agrees(student.counted_scan, *case)


@check("architectures.min_gru", points=1)
@fewer_cases
@given(case=min_gru_inputs(steps=[1]))
def test_min_gru_first_step(student, case):
    """takes one step from zeros"""
    assert_agrees(student.min_gru_with, *case)


@check("architectures.min_gru", points=1)
@fewer_cases
@given(case=min_gru_inputs())
def test_min_gru_steps(student, case):
    """mixes each candidate into the state before it"""
    assert_agrees(student.min_gru_with, *case)


@check("architectures.min_gru", points=1)
@given(case=min_gru_inputs(start=True) | min_gru_inputs(start=True, ones=True))
@example(case=wide_open_min_gru())
def test_min_gru_start(student, case):
    """starts from h0, also for sizes of 1 and a gate that is wide open"""
    assert_agrees(student.min_gru_with, *case)


@check("architectures.min_gru", points=2)
@fewer_cases
@given(case=min_gru_inputs(steps=[2, 3, 4]))
def test_min_gru_scans(student, case):
    """gets its states from one call of scan"""
    assert_agrees(student.counted_min_gru, *case)


@check("architectures.min_gru", points=1)
@fewer_cases
@given(case=min_gru_inputs("right", steps=[3, 4, 5]))
def test_min_gru_any_grouping(student, case):
    """gives scan a combine that is right however the steps are grouped"""
    assert_agrees(student.counted_min_gru, *case)
