import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.api import assert_agrees, assert_raises, check, exercise, unit
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.sampling import (
    boundary_inputs,
    extreme_inputs,
    greedy_logits,
    leftover_inputs,
    masked_inputs,
    sample_inputs,
    short_total_inputs,
    softmax_inputs,
)

unit("sampling", order=6, core=True, one_result=True)

# Dividing 1e4 by 1e-3 before the shift, or going through a logarithm, honestly costs about 1e-9.
exercise("sampling.softmax_with_temperature", absolute=2e-8, relative=0)

ANY_AXES = (1, 2, 2, 3, 3)


@check("sampling.softmax_with_temperature", points=1)
@fewer_cases
@given(case=softmax_inputs())
def test_softmax_temperature(student, case):
    """sharpens a row of logits at a low temperature, and flattens it at a high one"""
    assert_agrees(student.softmax_with_temperature, *case)


@check("sampling.softmax_with_temperature", points=0.75)
@fewer_cases
@given(case=softmax_inputs(axes=(2,)))
def test_softmax_rows(student, case):
    """treats each row of a matrix on its own"""
    assert_agrees(student.softmax_with_temperature, *case)


@check("sampling.softmax_with_temperature", points=0.5)
@given(case=extreme_inputs())
@example(case=(np.array([1e4, -1e4]), 0.001))
@example(case=(np.array([900.0, 0.0]), 500.0))
def test_softmax_extremes(student, case):
    """stays right for logits as far out as 1e4 and temperatures down to 1e-3"""
    assert_agrees(student.softmax_with_temperature, *case)


@check("sampling.softmax_with_temperature", points=0.5)
@fewer_cases
@given(case=extreme_inputs(axes=(2,)))
def test_softmax_rows_far_apart(student, case):
    """stays right when one row's logits lie far below another's"""
    assert_agrees(student.softmax_with_temperature, *case)


@check("sampling.softmax_with_temperature", points=0.5)
@fewer_cases
@given(case=masked_inputs())
@example(case=(np.array([-np.inf, -1e4, -9999.0]), 2.0))
def test_softmax_minus_infinity(student, case):
    """gives 0 to a logit of -inf, and shares the mass among the rest"""
    assert_agrees(student.softmax_with_temperature, *case)


@check("sampling.softmax_with_temperature", points=0.5)
@fewer_cases
@given(logits=greedy_logits(axes=(2,)))
def test_softmax_greedy(student, logits):
    """gives all of each row's mass to its largest logit at T = 0"""
    assert_agrees(student.softmax_with_temperature, logits, 0.0)


@check("sampling.softmax_with_temperature", points=0.25)
@fewer_cases
@given(logits=greedy_logits(axes=(1,), ties=True))
@example(logits=np.array([5000.0, 5000 + 1e-9, 5000 + 1e-9]))  # close is not equal
def test_softmax_greedy_ties(student, logits):
    """picks the first of several largest logits at T = 0"""
    assert_agrees(student.softmax_with_temperature, logits, 0.0)


@check("sampling.softmax_with_temperature", points=0.5)
@fewer_cases
@given(case=softmax_inputs(), negative=st.sampled_from([-1.0, -0.5, -20.0]))
@example(case=(np.array([0.3, -1.2]), 1.0), negative=-1e-12)
def test_softmax_negative_temperature(student, case, negative):
    """raises ValueError for a negative temperature, and not for a positive one"""
    logits, _ = case
    assert_raises(ValueError, student.softmax_with_temperature, logits, negative)
    assert_agrees(student.softmax_with_temperature, logits, 1.0)


@check("sampling.softmax_with_temperature", points=0.5)
@given(
    plain=softmax_inputs(ANY_AXES) | extreme_inputs(ANY_AXES),
    masked=masked_inputs(ANY_AXES),
    greedy=greedy_logits(ANY_AXES) | greedy_logits(ANY_AXES, ties=True),
)
@example(
    plain=(np.array([[0.3], [-1.2]]), 0.7),
    masked=(np.array([[-np.inf, 0.4]]), 1.0),
    greedy=np.array([[0.2, 0.9, 0.9], [0.5, 0.5, -np.inf]]),
)
def test_softmax_any_axes(student, plain, masked, greedy):
    """does all this along the last of any number of axes, also when a size is 1"""
    for case in (plain, masked, (greedy, 0.0)):
        assert_agrees(student.softmax_with_temperature, *case)


@check("sampling.sample_index", points=1)
@given(case=sample_inputs())
@example(case=(np.array([1.0]), 0.6))
def test_sample_running_total(student, case):
    """picks the first index whose running total is greater than u"""
    assert_agrees(student.sample_index, *case)


@check("sampling.sample_index", points=0.75)
@given(case=boundary_inputs())
def test_sample_boundary(student, case):
    """moves on to the next index exactly when u reaches a running total"""
    probabilities, u = case
    assert_agrees(student.sample_index, probabilities, u)
    assert_agrees(student.sample_index, probabilities, u - 2**-40)


@check("sampling.sample_index", points=0.5)
@given(case=boundary_inputs(zeros=2))
@example(case=(np.array([0.0, 0.0, 0.75, 0.25]), 0.0))
def test_sample_zero_probability(student, case):
    """never picks an index with probability 0, even for u = 0"""
    assert_agrees(student.sample_index, *case)


@check("sampling.sample_index", points=0.25)
@given(case=short_total_inputs())
@example(case=(np.array([1 / 3, 1 / 3, 0.3]), 1 / 3 - 1e-12))
def test_sample_as_given(student, case):
    """takes the probabilities as they are, even if they add up to less than 1"""
    assert_agrees(student.sample_index, *case)


@check("sampling.sample_index", points=0.5)
@given(case=leftover_inputs())
@example(case=(np.array([0.5, 0.49, 1e-13, 0.0]), 0.995, 0.2))
@example(case=(np.array([0.1] * 10 + [0.0]), 1 - 2**-53, 0.05))
def test_sample_leftover(student, case):
    """falls back on the last index with a probability above 0, but only when no total is greater than u"""
    probabilities, beyond, within = case
    assert_agrees(student.sample_index, probabilities, beyond)
    assert_agrees(student.sample_index, probabilities, within)
