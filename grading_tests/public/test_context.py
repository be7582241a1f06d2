import numpy as np

from autograder.api import assert_close, assert_raises, check

IDS = np.array([[5, 6, 7, 8, 0]])
REAL = np.array([[True, True, True, True, False]])
ACTIONS = np.array([[0.3, 0.85, 0.95, 0.3, 0.3]])
RANDOM_IDS = np.array([[11, 12, 13, 14, 15]])
VALUES = np.array([[[10.0], [20.0], [30.0]]])
STATES = np.array([[9.0, 9.0], [1.0, 2.0], [3.0, 4.0], [5.0, 8.0], [9.0, 9.0]])
WORD_IDS = [None, 0, 1, 1, None]


@check("context.mask_tokens")
def test_mask_tokens_example(student):
    """gives the worked example"""
    result = student.mask_tokens(IDS, REAL, np.array([[0.1, 0.1, 0.1, 0.5, 0.1]]), ACTIONS, RANDOM_IDS, 99)
    assert_close(result, ([[99, 12, 7, 8, 0]], [[5, 6, 7, -100, -100]]))


@check("context.mask_tokens")
def test_mask_tokens_none_chosen(student):
    """changes nothing when no pick is below 0.15"""
    result = student.mask_tokens(IDS, REAL, np.full((1, 5), 0.16), ACTIONS, RANDOM_IDS, 99)
    assert_close(result, ([[5, 6, 7, 8, 0]], [[-100, -100, -100, -100, -100]]))


@check("context.mask_tokens")
def test_mask_tokens_thresholds(student):
    """does not count a draw that equals a threshold as below it"""
    picks, actions = np.array([[0.15, 0.0, 0.0, 0.0, 0.0]]), np.array([[0.0, 0.0, 0.8, 0.9, 0.0]])
    assert_close(student.mask_tokens(IDS, REAL, picks, actions, RANDOM_IDS, 99)[0], [[5, 99, 13, 8, 0]])


@check("context.attention")
def test_attention_example(student):
    """gives the worked example"""
    keys, mask = np.array([[[0.0], [1.0], [5.0]]]), np.array([[True, True, False]])
    assert_close(
        student.attention(np.ones((1, 1, 1)), keys, VALUES, mask), ([[[17.3105858]]], [[[0.2689414, 0.7310586, 0]]])
    )


@check("context.attention")
def test_attention_scale(student):
    """halves the dot products when D is 4"""
    keys = np.array([[[0.0, 0, 0, 0], [1, 1, 0, 0]]])
    assert_close(student.attention(np.ones((1, 1, 4)), keys, VALUES[:, :2])[1], [[[0.2689414, 0.7310586]]])


@check("context.attention")
def test_attention_huge_scores(student):
    """is right when one query's scores are near 1000 and another's near -1000"""
    keys = np.array([[[1000.0], [1000.0], [900.0]]])
    assert_close(student.attention(np.array([[[1.0], [-1.0]]]), keys, VALUES)[0], [[[15], [30]]])


@check("context.occurrence_vector")
def test_occurrence_vector_example(student):
    """gives the worked example"""
    assert_close(student.occurrence_vector(STATES, WORD_IDS, 0), [1, 2])
    assert_close(student.occurrence_vector(STATES, WORD_IDS, 1), [4, 6])


@check("context.occurrence_vector")
def test_occurrence_vector_missing_word(student):
    """raises ValueError for a word without tokens"""
    assert_raises(ValueError, student.occurrence_vector, STATES, WORD_IDS, 2)
