import numpy as np
from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, assert_raises, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.context import (
    ANY_ACTION,
    MASKING,
    attention_inputs,
    loud_padding,
    masking_inputs,
    one_row,
    quiet_keys,
    sentences,
    unseen_replacements,
)

unit("context", order=10, one_result=True)

# Room for a guard of up to 1e-8 in the softmax's denominator.
exercise("context.attention", absolute=1e-6, relative=0)


@check("context.mask_tokens", points=1)
@example(case=one_row(picks=[0.1, 0.15], actions=[0.4, 0.4]))
@given(case=masking_inputs(MASKING))
def test_mask_tokens_chooses(student, case):
    """hides just the tokens whose pick is below 0.15"""
    (inputs, _), (expected, _) = with_reference(student.mask_tokens, *case)
    assert_close(inputs, expected)


@check("context.mask_tokens", points=1)
@example(case=one_row(picks=[0.1, 0.1], actions=[0.8, 0.9]))
@given(case=masking_inputs(ANY_ACTION))
def test_mask_tokens_actions(student, case):
    """masks, replaces or keeps a chosen token by its action"""
    (inputs, _), (expected, _) = with_reference(student.mask_tokens, *case)
    assert_close(inputs, expected)


@check("context.mask_tokens", points=1)
@given(case=masking_inputs(ANY_ACTION))
def test_mask_tokens_labels(student, case):
    """labels every chosen token with its original id, and no other"""
    (_, labels), (_, expected) = with_reference(student.mask_tokens, *case)
    assert_close(labels, expected)


@check("context.mask_tokens", points=1)
@given(case=masking_inputs(MASKING, padding="anywhere") | masking_inputs(MASKING, padding="anywhere", ones=True))
@example(case=unseen_replacements())
def test_mask_tokens_real_only(student, case):
    """chooses among the real tokens alone, whatever the ids, also for sizes of 1"""
    assert_agrees(student.mask_tokens, *case)


@check("context.attention", points=2)
@given(case=attention_inputs())
def test_attention_weights(student, case):
    """weights the keys by the softmax of the scaled dot products"""
    (_, weights), (_, expected) = with_reference(student.attention, *case)
    assert_close(weights, expected)


@check("context.attention", points=1)
@given(case=attention_inputs())
def test_attention_outputs(student, case):
    """gives the weighted mean of the values"""
    (outputs, _), (expected, _) = with_reference(student.attention, *case)
    assert_close(outputs, expected)


@check("context.attention", points=2)
@given(case=attention_inputs(padding="anywhere"))
def test_attention_mask(student, case):
    """gives padded keys no weight, and shares all of it among the real ones"""
    assert_agrees(student.attention, *case)


@check("context.attention", points=1)
@given(case=attention_inputs(huge=True) | attention_inputs(padding="after", ones=True))
@example(case=loud_padding())
@example(case=quiet_keys())
def test_attention_extremes(student, case):
    """is right for huge scores, and for sizes of 1"""
    assert_agrees(student.attention, *case)


@check("context.occurrence_vector", points=0.5)
@fewer_cases
@example(case=(np.arange(262.0)[:, None], [None, *range(260), None], 258))  # above 256, `is` is not `==`
@given(case=sentences(pieces=[1]))
def test_occurrence_of_one_piece(student, case):
    """finds the vector of a word that is a single token"""
    assert_agrees(student.occurrence_vector, *case)


@check("context.occurrence_vector", points=0.75)
@given(case=sentences(pieces=[1, 2, 3]))
def test_occurrence_of_several_pieces(student, case):
    """averages the vectors of a word's pieces"""
    assert_agrees(student.occurrence_vector, *case)


@check("context.occurrence_vector", points=0.25)
@fewer_cases
@given(case=sentences(pieces=[1, 2], first=True))
@example(case=(np.array([[0.3], [1.2], [-0.7]]), [0, 0, 1], 0))  # no special token comes first
def test_occurrence_of_first_word(student, case):
    """tells word 0 from the tokens of no word"""
    assert_agrees(student.occurrence_vector, *case)


@check("context.occurrence_vector", points=0.5)
@given(case=sentences(pieces=[1], missing=True))
@example(case=(np.array([[0.3], [1.2], [-0.7]]), [None, 2, 3], 3, 1))  # the sentence was cut at its front
def test_occurrence_of_missing_word(student, case):
    """raises ValueError for a word without tokens, and only for that"""
    states, word_ids, present, missing = case
    assert_agrees(student.occurrence_vector, states, word_ids, present)
    assert_raises(ValueError, student.occurrence_vector, states, word_ids, missing)
