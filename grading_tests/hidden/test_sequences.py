import numpy as np
from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.sequences import (
    DISGUISED,
    DISGUISED_HEAD,
    ending_at_once,
    growing_inputs,
    head_inputs,
    translation_inputs,
    unroll_inputs,
)

unit("sequences", order=7, one_result=True)
exercise("sequences.many_to_many", early=True)


@check("sequences.unroll", points=1.5)
@fewer_cases
@given(case=unroll_inputs(parts=[1]))
def test_unroll_without_mask(student, case):
    """carries the state through the steps, and returns every output and the final state"""
    assert_agrees(student.unroll_with, *case)


@check("sequences.unroll", points=0.5)
@fewer_cases
@given(case=unroll_inputs(parts=[2]))
def test_unroll_two_parts(student, case):
    """carries a state of two parts, and outputs the first"""
    assert_agrees(student.unroll_with, *case)


@check("sequences.unroll", points=1.5)
@given(case=unroll_inputs(parts=[1], padding="after"))
def test_unroll_holds_h(student, case):
    """ends in the state of each sequence's last real step"""
    (_, state), (_, expected) = with_reference(student.unroll_with, *case)
    assert_close(state, expected)


@check("sequences.unroll", points=1)
@given(case=unroll_inputs(parts=[1], padding="anywhere"))
def test_unroll_outputs(student, case):
    """outputs zero at padding, wherever it is, and goes on from the state before it"""
    (outputs, _), (expected, _) = with_reference(student.unroll_with, *case)
    assert_close(outputs, expected)


@check("sequences.unroll", points=1.5)
@given(case=unroll_inputs(parts=[2, 3], padding="anywhere", shortest=0, ones=True))
@example(case=("add", DISGUISED[0], (np.array([[0.5, 0.2]]), np.zeros((1, 2))), DISGUISED[1]))
def test_unroll_holds_every_part(student, case):
    """holds every part of the state at padding, also for an empty sequence and sizes of 1"""
    (_, state), (_, expected) = with_reference(student.unroll_with, *case)
    assert_close(state, expected)


@check("sequences.many_to_one", points=1)
@given(case=head_inputs(padding="none"))
def test_many_to_one_last_step(student, case):
    """reads the answer from the last step when nothing is padded"""
    assert_agrees(student.many_to_one, *case)


@check("sequences.many_to_one", points=1)
@given(case=head_inputs(padding="after"))
def test_many_to_one_padding_after(student, case):
    """reads each sequence's last real step when padding follows it"""
    assert_agrees(student.many_to_one, *case)


@check("sequences.many_to_one", points=1)
@given(case=head_inputs(padding="anywhere") | head_inputs(padding="anywhere", ones=True))
@example(case=DISGUISED_HEAD)
def test_many_to_one_padding_anywhere(student, case):
    """finds the last real step wherever the padding is, also for sizes of 1"""
    assert_agrees(student.many_to_one, *case)


@check("sequences.one_to_many", points=1)
@given(case=growing_inputs(parts=[1], steps=[1]))
def test_one_to_many_first_step(student, case):
    """makes the first result from x and the given state"""
    assert_agrees(student.one_to_many_with, *case)


@check("sequences.one_to_many", points=2)
@given(case=growing_inputs(parts=[1], steps=[2, 3, 4]))
def test_one_to_many_feeds_back(student, case):
    """carries the state, and feeds each result back as the next input"""
    assert_agrees(student.one_to_many_with, *case)


@check("sequences.one_to_many", points=1)
@given(case=growing_inputs(parts=[2, 3], steps=[1, 2, 3], ones=True))
def test_one_to_many_several_parts(student, case):
    """works with a state of several parts, also for sizes of 1"""
    assert_agrees(student.one_to_many_with, *case)


@check("sequences.many_to_many", points=1)
@given(case=head_inputs(padding="none"))
def test_many_to_many_every_step(student, case):
    """reads an answer from every step with the same weights"""
    assert_agrees(student.many_to_many, *case)


@check("sequences.many_to_many", points=0.5)
@given(case=head_inputs(padding="after"))
def test_many_to_many_padding_after(student, case):
    """gives zeros for the padding that follows a sequence"""
    assert_agrees(student.many_to_many, *case)


@check("sequences.many_to_many", points=0.5)
@given(case=head_inputs(padding="anywhere", shortest=0) | head_inputs(padding="anywhere", shortest=0, ones=True))
@example(case=DISGUISED_HEAD)
def test_many_to_many_padding_anywhere(student, case):
    """gives zeros wherever the padding is, also for an empty sequence and sizes of 1"""
    assert_agrees(student.many_to_many, *case)


@check("sequences.encode_decode", points=2)
@given(case=translation_inputs())
def test_encode_decode_feeds_back(student, case):
    """starts from the encoder's state and START, and feeds each chosen id back, up to the limit"""
    assert_agrees(student.encode_decode_with, *case)


@check("sequences.encode_decode", points=1.5)
@given(case=translation_inputs(ends=True))
@example(case=ending_at_once(0))
@example(case=ending_at_once(258))  # above 256, `is` is not `==`
def test_encode_decode_ends(student, case):
    """ends each sequence before its own first `end`"""
    assert_agrees(student.encode_decode_with, *case)


@check("sequences.encode_decode", points=0.75)
@given(case=translation_inputs(padding="anywhere"))
def test_encode_decode_padding(student, case):
    """is not misled by padding in the source"""
    assert_agrees(student.encode_decode_with, *case)


@check("sequences.encode_decode", points=0.75)
@given(case=translation_inputs(parts=2) | translation_inputs(parts=2, ones=True))
def test_encode_decode_several_parts(student, case):
    """hands every part of the state to the decoder, also for sizes of 1"""
    assert_agrees(student.encode_decode_with, *case)
