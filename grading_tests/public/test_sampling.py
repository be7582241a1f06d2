import numpy as np

from autograder.api import assert_close, assert_raises, check

LOGITS = np.log([1.0, 3.0])


@check("sampling.softmax_with_temperature")
def test_softmax_with_temperature_example(student):
    """gives the worked example"""
    assert_close(student.softmax_with_temperature(LOGITS, 1.0), [0.25, 0.75])
    assert_close(student.softmax_with_temperature(LOGITS, 0.5), [0.1, 0.9])
    assert_close(student.softmax_with_temperature(LOGITS, 0.0), [0, 1])


@check("sampling.softmax_with_temperature")
def test_softmax_with_temperature_rows(student):
    """treats each row along the last axis on its own"""
    logits = np.log([[1.0, 9.0], [16.0, 1.0]])
    assert_close(student.softmax_with_temperature(logits, 2.0), [[0.25, 0.75], [0.8, 0.2]])


@check("sampling.softmax_with_temperature")
def test_softmax_with_temperature_extremes(student):
    """stays right for huge logits at a tiny temperature, in rows that lie far apart"""
    logits = np.array([[1e4, 9999.0, -1e4], [-1e4, -9000.0, -9000.0]])
    assert_close(student.softmax_with_temperature(logits, 1e-3), [[1, 0, 0], [0, 0.5, 0.5]])


@check("sampling.softmax_with_temperature")
def test_softmax_with_temperature_minus_infinity(student):
    """gives 0 to a logit of -inf"""
    assert_close(student.softmax_with_temperature(np.array([2.0, -np.inf, 2.0]), 0.7), [0.5, 0, 0.5])


@check("sampling.softmax_with_temperature")
def test_softmax_with_temperature_greedy(student):
    """picks the first of each row's largest logits at T = 0"""
    logits = np.array([[1.0, 4.0, 4.0], [-1.0, -3.0, -2.0]])
    assert_close(student.softmax_with_temperature(logits, 0.0), [[0, 1, 0], [1, 0, 0]])


@check("sampling.softmax_with_temperature")
def test_softmax_with_temperature_negative(student):
    """raises ValueError for a negative temperature"""
    assert_raises(ValueError, student.softmax_with_temperature, LOGITS, -0.5)


@check("sampling.sample_index")
def test_sample_index_example(student):
    """gives the worked example, in which one u equals a running total"""
    for u, index in [(0.1, 0), (0.25, 1), (0.9, 2)]:
        assert_close(student.sample_index(np.array([0.25, 0.5, 0.25]), u), index)


@check("sampling.sample_index")
def test_sample_index_zero_probability(student):
    """never picks an index with probability 0, even for u = 0"""
    assert_close(student.sample_index(np.array([0.0, 0.5, 0.0, 0.5]), 0.0), 1)
    assert_close(student.sample_index(np.array([0.0, 0.5, 0.0, 0.5]), 0.5), 3)


@check("sampling.sample_index")
def test_sample_index_short_total(student):
    """does not renormalise, and falls back on the last index with a probability above 0"""
    probabilities = np.array([0.0, 0.6, 0.37, 0.0])
    assert_close(student.sample_index(probabilities, 0.61), 2)
    assert_close(student.sample_index(probabilities, 0.99), 2)
