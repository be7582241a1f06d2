import numpy as np

from autograder.api import assert_close, check

XS = np.array([[[1.0], [9.0], [2.0]]])
TEN = np.array([[10.0]])
GAP = np.array([[True, False, True]])
OUTPUTS = np.array([[[1.0], [2.0], [9.0]], [[9.0], [3.0], [4.0]]])
MASK = np.array([[True, True, False], [False, True, True]])
ONE = np.array([1.0])
SOURCE = np.array([[3, 0], [2, 3]])
SIGN_READER = np.array([[0.0, 0.0, 1.0, -1.0]]), np.array([-9.0, -9.0, 0.0, 0.0])


@check("sequences.unroll")
def test_unroll_without_mask(student):
    """takes every step when there is no mask"""
    assert_close(student.unroll_with("add", XS, (TEN,)), ([[[11], [20], [22]]], ([[22]],)))


@check("sequences.unroll")
def test_unroll_example(student):
    """gives the worked example"""
    assert_close(student.unroll_with("add", XS, (TEN,), GAP), ([[[11], [0], [13]]], ([[13]],)))


@check("sequences.unroll")
def test_unroll_second_part(student):
    """holds a second part of the state, which here counts the steps"""
    assert_close(student.unroll_with("add", XS, (TEN, np.array([[0.0]])), GAP)[1], ([[13]], [[2]]))


@check("sequences.unroll")
def test_unroll_all_padding(student):
    """ends in the first state when all steps are padding"""
    assert_close(student.unroll_with("add", XS, (TEN,), np.zeros((1, 3), bool)), ([[[0], [0], [0]]], ([[10]],)))


@check("sequences.many_to_one")
def test_many_to_one_example(student):
    """gives the worked example"""
    assert_close(student.many_to_one(OUTPUTS, MASK, TEN, ONE), [[21], [41]])


@check("sequences.many_to_one")
def test_many_to_one_gap(student):
    """looks past padding between the real steps"""
    assert_close(student.many_to_one(XS, GAP, TEN, ONE), [[21]])


@check("sequences.one_to_many")
def test_one_to_many_example(student):
    """gives the worked example"""
    grown = student.one_to_many_with("add", np.array([[1.0]]), (np.array([[0.0]]),), np.array([[2.0]]), ONE, 3)
    assert_close(grown, [[[3], [9], [27]]])


@check("sequences.many_to_many")
def test_many_to_many_example(student):
    """gives the worked example"""
    assert_close(student.many_to_many(OUTPUTS, MASK, TEN, ONE), [[[11], [21], [0]], [[0], [31], [41]]])


@check("sequences.encode_decode")
def test_encode_decode_example(student):
    """gives the worked example"""
    table = np.array([[0.0], [1.0], [-4.0], [2.0]])
    assert_close(student.encode_decode_with("add", 1, SOURCE, table, *SIGN_READER, 3, 5), [[2], []])


@check("sequences.encode_decode")
def test_encode_decode_limit(student):
    """stops at the limit when `end` never comes, and masks the source's padding"""
    table = np.array([[-50.0], [1.0], [4.0], [2.0]])
    assert_close(student.encode_decode_with("add", 1, SOURCE, table, *SIGN_READER, 3, 3), [[2, 2, 2], [2, 2, 2]])
