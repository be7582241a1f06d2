import numpy as np
from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.transformers import (
    cache_inputs,
    causal_inputs,
    competing_merges,
    corpora,
    growing_merges,
    long_symbols,
    norm_inputs,
    position_inputs,
    single_merges,
    tiny_corpora,
)

unit("transformers", order=16, one_result=True)

# Room for a variance from the mean of squares, and for a guard of up to 1e-8 in a softmax's denominator.
exercise("transformers.layer_norm", absolute=1e-7, relative=0)
exercise("transformers.causal_attention", absolute=1e-6, relative=0)
exercise("transformers.cached_step", absolute=1e-6, relative=0)

ONE = np.ones((1, 1))


@check("transformers.apply_merges", points=0.75)
@fewer_cases
@given(case=single_merges())
def test_apply_one_merge(student, case):
    """makes one merge everywhere that it fits"""
    assert_agrees(student.apply_merges, *case)


@check("transformers.apply_merges", points=0.75)
@fewer_cases
@given(case=growing_merges())
def test_apply_growing_merges(student, case):
    """builds later merges on what earlier ones made"""
    assert_agrees(student.apply_merges, *case)


@check("transformers.apply_merges", points=0.75)
@given(case=competing_merges())
def test_apply_in_order(student, case):
    """lets the earlier merge win when two want the same symbol"""
    assert_agrees(student.apply_merges, *case)


@check("transformers.apply_merges", points=0.25)
@fewer_cases
@given(case=single_merges(runs=True))
def test_apply_to_runs(student, case):
    """pairs up a run of equal symbols from the left"""
    assert_agrees(student.apply_merges, *case)


@check("transformers.apply_merges", points=0.5)
@fewer_cases
@example(case=([], [("a", "b")]))
@example(case=(["a"], [("a", "a")]))
@example(case=(["a", "b"], []))
@example(case=(["a", "bc", "ab", "c"], [("ab", "c")]))
@given(case=long_symbols())
@example(case=(list("a.abA.(+\\"), [("a", "."), ("(", "+"), ("(+", "\\")]))  # symbols are no patterns
def test_apply_whole_symbols(student, case):
    """merges only whole symbols, and leaves alone what no merge fits"""
    assert_agrees(student.apply_merges, *case)


@check("transformers.learn_merges", points=1)
@fewer_cases
@given(case=corpora(limits=[1]))
def test_learn_first_merge(student, case):
    """chooses the commonest pair, by the words' counts"""
    assert_agrees(student.learn_merges, *case)


@check("transformers.learn_merges", points=1.5)
@fewer_cases
@given(case=corpora(limits=[2, 3]))
def test_learn_counts_again(student, case):
    """makes each merge, and counts again before the next"""
    assert_agrees(student.learn_merges, *case)


@check("transformers.learn_merges", points=0.5)
@example(case=({"abc": 2, "ab": 1, "az": 2}, 2))  # ("a", "z") is the smaller pair, and "abc" the smaller string
@given(case=corpora(limits=[1, 2, 3], ties=True))
@example(case=({"a.b": 3, "A.": 3, "ab": 2, "(+": 1}, 5))
def test_learn_ties(student, case):
    """chooses the smallest of the pairs with the highest count"""
    assert_agrees(student.learn_merges, *case)


@check("transformers.learn_merges", points=0.5)
@given(case=corpora(limits=[1, 2, 3], runs=True))
def test_learn_repeats(student, case):
    """counts every place where a pair stands in a word, even overlapping ones"""
    assert_agrees(student.learn_merges, *case)


@check("transformers.learn_merges", points=0.5)
@fewer_cases
@given(case=tiny_corpora())
def test_learn_stops(student, case):
    """stops at the limit, even one of 0, or when no pair is left"""
    assert_agrees(student.learn_merges, *case)


@check("transformers.positional_encoding", points=0.75)
@fewer_cases
@given(case=position_inputs(sizes=[2]))
def test_positions_one_pair(student, case):
    """gives the sine and cosine of the position for a size of 2"""
    assert_agrees(student.positional_encoding, *case)


@check("transformers.positional_encoding", points=0.75)
@fewer_cases
@given(case=position_inputs(sizes=[4, 6, 8, 10, 12]))
def test_positions_sines(student, case):
    """puts ever slower sines in the even columns"""
    actual, expected = with_reference(student.positional_encoding, *case)
    assert_close(np.asarray(actual)[:, ::2], np.asarray(expected)[:, ::2])


@check("transformers.positional_encoding", points=0.75)
@fewer_cases
@given(case=position_inputs(sizes=[4, 6, 8, 10, 12]))
def test_positions_cosines(student, case):
    """puts the cosines of the same angles in the odd columns"""
    actual, expected = with_reference(student.positional_encoding, *case)
    assert_close(np.asarray(actual)[:, 1::2], np.asarray(expected)[:, 1::2])


@check("transformers.positional_encoding", points=0.75)
@fewer_cases
@given(case=position_inputs(sizes=[2, 4, 6], start=True))
@example(case=(2, 4, 20_000))  # beyond any table of usual length
def test_positions_start(student, case):
    """counts the positions from `start`, also for a single step"""
    assert_agrees(student.positional_encoding, *case)


@check("transformers.layer_norm", points=0.75)
@fewer_cases
@given(case=norm_inputs(axes=[1], plain=True))
def test_norm_one_vector(student, case):
    """gives one vector the mean 0 and the variance 1"""
    assert_agrees(student.layer_norm, *case)


@check("transformers.layer_norm", points=0.75)
@fewer_cases
@given(case=norm_inputs(axes=[1]))
def test_norm_gain_and_bias(student, case):
    """multiplies by the gain, and then adds the bias"""
    assert_agrees(student.layer_norm, *case)


@check("transformers.layer_norm", points=1)
@fewer_cases
@given(case=norm_inputs(axes=[2, 3], plain=True))
def test_norm_batch(student, case):
    """normalises each token of a batch by itself"""
    assert_agrees(student.layer_norm, *case)


@check("transformers.layer_norm", points=0.5)
@given(case=norm_inputs(axes=[1, 2, 3], eps=True))
def test_norm_eps(student, case):
    """adds eps to the variance, also for constant vectors and sizes of 1"""
    assert_agrees(student.layer_norm, *case)


@check("transformers.causal_attention", points=1)
@fewer_cases
@given(case=causal_inputs(heads=[1], widths=[2, 3, 4]))
def test_causal_last_step(student, case):
    """gives the output of the last step, which sees all steps, for one head"""
    (outputs, _), (expected, _) = with_reference(student.causal_attention, *case)
    assert_close(np.asarray(outputs)[:, -1], np.asarray(expected)[:, -1])


@check("transformers.causal_attention", points=1.5)
@fewer_cases
@given(case=causal_inputs(heads=[2, 3], widths=[1]))
def test_causal_mask(student, case):
    """shares a step's weight among itself and the earlier steps, for heads of size 1"""
    (_, weights), (_, expected) = with_reference(student.causal_attention, *case)
    assert_close(weights, expected)


@check("transformers.causal_attention", points=1)
@fewer_cases
@given(case=causal_inputs(heads=[1], widths=[2, 3, 4]))
def test_causal_one_head(student, case):
    """gives the outputs and weights of all steps, for one head"""
    assert_agrees(student.causal_attention, *case)


@check("transformers.causal_attention", points=1)
@fewer_cases
@given(case=causal_inputs(heads=[2, 3], widths=[2, 3]))
def test_causal_splits_heads(student, case):
    """gives each head its own columns, and scales by the size of a head"""
    (_, weights), (_, expected) = with_reference(student.causal_attention, *case)
    assert_close(weights, expected)


@check("transformers.causal_attention", points=1)
@fewer_cases
@given(case=causal_inputs(heads=[2, 3], widths=[2, 3]))
def test_causal_joins_heads(student, case):
    """puts the heads' mixes side by side, and multiplies by Wo"""
    (outputs, _), (expected, _) = with_reference(student.causal_attention, *case)
    assert_close(outputs, expected)


@check("transformers.causal_attention", points=0.5)
@given(case=causal_inputs([1, 2], [1, 2], huge=True) | causal_inputs([1, 2], [1, 2], ones=True))
@example(case=(np.array([[[10.0], [0.0], [1.0]]]), -10 * ONE, ONE, ONE, ONE, 1))  # scores of -1000, and of 0
def test_causal_extremes(student, case):
    """is right for huge scores, and for sizes of 1"""
    assert_agrees(student.causal_attention, *case)


@check("transformers.cached_step", points=1.5)
@fewer_cases
@given(case=cache_inputs(heads=[1, 2, 3], widths=[2, 3]))
def test_cache_grows(student, case):
    """puts the new key and value at the end of the cache"""
    (_, *cache), (_, *expected) = with_reference(student.cached_step, *case)
    assert_close(cache, expected)


@check("transformers.cached_step", points=1.5)
@fewer_cases
@given(case=cache_inputs(heads=[1], widths=[2, 3, 4]))
def test_cache_one_head(student, case):
    """attends to the cached steps and the new one, for one head"""
    actual, expected = with_reference(student.cached_step, *case)
    assert_close(actual[0], expected[0])


@check("transformers.cached_step", points=1)
@fewer_cases
@given(case=cache_inputs(heads=[2, 3], widths=[2, 3]))
def test_cache_heads(student, case):
    """gives the output of several heads"""
    actual, expected = with_reference(student.cached_step, *case)
    assert_close(actual[0], expected[0])


@check("transformers.cached_step", points=0.5)
@fewer_cases
@given(case=cache_inputs(heads=[1, 2], widths=[2, 3], steps=[0]))
def test_cache_empty(student, case):
    """takes the first step, from an empty cache"""
    assert_agrees(student.cached_step, *case)


@check("transformers.cached_step", points=0.5)
@given(case=cache_inputs([1, 2], [1, 2], huge=True) | cache_inputs([1, 2], [1, 2], ones=True))
@example(case=(ONE, np.array([[[[0.0], [0.5]]]]), np.array([[[[2.0], [0.0]]]]), ONE, ONE, ONE, ONE))  # zeros are real
def test_cache_extremes(student, case):
    """is right for huge scores, and for sizes of 1"""
    assert_agrees(student.cached_step, *case)
