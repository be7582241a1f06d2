import numpy as np
from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, assert_integer_array, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.decoding import (
    exact_top_p_inputs,
    hopeless_step,
    long_batch,
    scored_batches,
    searches,
    sequences,
    top_k_inputs,
    top_p_inputs,
    unlikely_search,
)

unit("decoding", order=15, one_result=True)

# Room for a small guard inside a logarithm or a denominator.
exercise("decoding.masked_perplexity", absolute=0, relative=1e-5)
exercise("decoding.top_k_filter", absolute=1e-6, relative=0)
exercise("decoding.top_p_filter", absolute=1e-6, relative=0)

TIED_ROWS = np.array([[0.25, 0.25, 0.25, 0.25], [0.2, 0.2, 0.4, 0.2]])


@check("decoding.teacher_forcing", points=0.75)
@fewer_cases
@given(case=sequences(lengths=[1, 2, 3, 4]))
def test_forcing_inputs(student, case):
    """makes the inputs from START and the ids"""
    actual, expected = with_reference(student.teacher_forcing, *case)
    assert_close(actual[0], expected[0])


@check("decoding.teacher_forcing", points=0.75)
@fewer_cases
@given(case=sequences(lengths=[1, 2, 3, 4]))
def test_forcing_targets(student, case):
    """makes the targets from the ids and `end`"""
    actual, expected = with_reference(student.teacher_forcing, *case)
    assert_close(actual[1], expected[1])


@check("decoding.teacher_forcing", points=0.25)
@fewer_cases
@given(case=sequences(lengths=[1, 2, 3, 4]))
def test_forcing_integers(student, case):
    """gives the inputs and the targets as NumPy arrays of integers"""
    assert_integer_array(student.forcing_part, "inputs", *case)
    assert_integer_array(student.forcing_part, "targets", *case)


@check("decoding.teacher_forcing", points=0.75)
@fewer_cases
@given(case=sequences(lengths=[1, 2, 3, 4], ragged=True))
def test_forcing_padding(student, case):
    """fills up shorter rows with PAD, and marks their real steps"""
    assert_agrees(student.teacher_forcing, *case)


@check("decoding.teacher_forcing", points=0.5)
@example(case=([[]], 9))
@given(case=sequences(lengths=[0, 1, 2, 3], ragged=True, lowest=0))
@example(case=([[70_000, 5], [6]], 0))
def test_forcing_odd_sequences(student, case):
    """takes empty sequences, and ids that equal PAD, START or `end`"""
    assert_agrees(student.teacher_forcing, *case)


@check("decoding.masked_perplexity", points=1)
@fewer_cases
@given(case=scored_batches(rows=1, normalised=True))
def test_perplexity_formula(student, case):
    """is e to the mean loss, for one sequence whose logits are log-probabilities"""
    assert_agrees(student.masked_perplexity, *case)


@check("decoding.masked_perplexity", points=1)
@fewer_cases
@given(case=scored_batches())
def test_perplexity_batch(student, case):
    """turns each step's logits into probabilities, and takes one mean over the batch"""
    assert_agrees(student.masked_perplexity, *case)


@check("decoding.masked_perplexity", points=1)
@fewer_cases
@given(case=scored_batches(padding="after"))
def test_perplexity_mask(student, case):
    """counts every real step alike, and no padded one"""
    assert_agrees(student.masked_perplexity, *case)


@check("decoding.masked_perplexity", points=0.5)
@given(case=scored_batches(padding="anywhere", wild=True) | scored_batches(padding="anywhere", wild=True, ones=True))
@example(case=(np.array([[[0.3, -0.4], [1e20, -1e20]]]), np.array([[0, 1]]), np.array([[True, False]])))
def test_perplexity_any_padding(student, case):
    """ignores padding anywhere, whatever it holds, also for sizes of 1"""
    assert_agrees(student.masked_perplexity, *case)


@check("decoding.masked_perplexity", points=0.5)
@fewer_cases
@example(case=long_batch())
@given(case=scored_batches(huge=True))
@example(case=hopeless_step())
def test_perplexity_extremes(student, case):
    """is right for huge logits, and for a long sequence"""
    assert_agrees(student.masked_perplexity, *case)


@check("decoding.top_k_filter", points=0.75)
@fewer_cases
@given(case=top_k_inputs(falling=True))
def test_top_k_sorted(student, case):
    """keeps the first k of a falling row, and makes them add up to 1"""
    assert_agrees(student.top_k_filter, *case)


@check("decoding.top_k_filter", points=0.75)
@fewer_cases
@given(case=top_k_inputs())
def test_top_k_any_order(student, case):
    """finds the k likeliest in any order, and leaves them in their places"""
    assert_agrees(student.top_k_filter, *case)


@check("decoding.top_k_filter", points=0.5)
@fewer_cases
@given(case=top_k_inputs(batch=True))
def test_top_k_rows(student, case):
    """treats each row of a batch by itself"""
    assert_agrees(student.top_k_filter, *case)


@check("decoding.top_k_filter", points=0.5)
@given(case=top_k_inputs(tied=True))
@example(case=(TIED_ROWS, 2))
def test_top_k_ties(student, case):
    """prefers the lower id among equals"""
    assert_agrees(student.top_k_filter, *case)


@check("decoding.top_k_filter", points=0.5)
@fewer_cases
@given(case=top_k_inputs(beyond=True))
def test_top_k_extremes(student, case):
    """keeps one token for k = 1, and all for a k of V or more"""
    assert_agrees(student.top_k_filter, *case)


@check("decoding.top_p_filter", points=1)
@fewer_cases
@given(case=top_p_inputs(falling=True))
def test_top_p_sorted(student, case):
    """keeps a falling row up to the token that reaches p, and makes it add up to 1"""
    assert_agrees(student.top_p_filter, *case)


@check("decoding.top_p_filter", points=1)
@fewer_cases
@given(case=top_p_inputs())
def test_top_p_any_order(student, case):
    """finds the nucleus in any order, and leaves its tokens in their places"""
    assert_agrees(student.top_p_filter, *case)


@check("decoding.top_p_filter", points=0.5)
@fewer_cases
@given(case=top_p_inputs(batch=True))
def test_top_p_rows(student, case):
    """finds a nucleus of its own for each row of a batch"""
    assert_agrees(student.top_p_filter, *case)


@check("decoding.top_p_filter", points=0.5)
@fewer_cases
@given(case=top_p_inputs(tiny=True))
def test_top_p_never_empty(student, case):
    """keeps the likeliest token when that alone is more than p"""
    assert_agrees(student.top_p_filter, *case)


@check("decoding.top_p_filter", points=0.5)
@fewer_cases
@given(case=exact_top_p_inputs())
def test_top_p_boundary(student, case):
    """stops at a total that equals p, also for p = 1"""
    assert_agrees(student.top_p_filter, *case)


@check("decoding.top_p_filter", points=0.5)
@given(case=top_p_inputs(tied=True))
@example(case=(TIED_ROWS, 0.45))
def test_top_p_ties(student, case):
    """prefers the lower id among equals"""
    assert_agrees(student.top_p_filter, *case)


@check("decoding.beam_search", points=1)
@fewer_cases
@given(case=searches(widths=[2, 3], limits=[1]))
def test_beam_first_step(student, case):
    """returns the likeliest first ids with their scores, best first"""
    assert_agrees(student.beam_search_with, *case)


@check("decoding.beam_search", points=1)
@fewer_cases
@given(case=searches(widths=[1], limits=[2, 3, 4]))
def test_beam_greedy(student, case):
    """takes the likeliest id at each step for a width of 1, and adds up the scores"""
    assert_agrees(student.beam_search_with, *case)


@check("decoding.beam_search", points=2)
@fewer_cases
@given(case=searches(widths=[2, 3], limits=[2, 3]))
def test_beam_competes(student, case):
    """keeps the best candidates of all hypotheses together"""
    assert_agrees(student.beam_search_with, *case)


@check("decoding.beam_search", points=1.5)
@given(case=searches(widths=[1, 2, 3], limits=[2, 3, 4], ending=True, sizes=[3, 4]))
def test_beam_finished(student, case):
    """lets a finished hypothesis compete as it is"""
    assert_agrees(student.beam_search_with, *case)


@check("decoding.beam_search", points=0.5)
@fewer_cases
@given(case=searches(widths=[4, 5, 9], limits=[1, 2], ending=True, sizes=[1, 2, 3]))
@example(case=unlikely_search())
def test_beam_wide(student, case):
    """keeps all candidates when there are fewer than `width`, however unlikely"""
    assert_agrees(student.beam_search_with, *case)
