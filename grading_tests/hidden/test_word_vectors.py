import numpy as np
from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, check, exercise, unit, with_reference
from grading_tests.strategies.word_vectors import (
    bias_inputs,
    corpus_inputs,
    glove_inputs,
    ngram_inputs,
    sampling_inputs,
    subword_inputs,
    windowed_texts,
)

unit("word_vectors", order=9, one_result=True)

# A small guard inside the logarithm costs only the check of huge dot products.
exercise("word_vectors.negative_sampling_loss", absolute=1e-5, relative=1e-5)
# Room for a guard of up to 1e-8 inside the logarithm of a count.
exercise("word_vectors.glove_loss", absolute=1e-5, relative=1e-6)
# Room for a guard of up to 1e-6 in the denominator.
exercise("word_vectors.bias_score", absolute=1e-5, relative=1e-5)

NEXT_DOOR = windowed_texts(windows=[1], lengths=[3, 4, 5])
WIDE = windowed_texts(windows=[2, 3], lengths=[5, 6, 8])
SHORT_WITH_REPEATS = windowed_texts(windows=[1, 2, 5], lengths=[2, 3, 4, 5], repeats=True)
LONG_TEXT = [position % 5 for position in range(260)]  # for positions above 256, `is` is not `==`


@check("word_vectors.skipgram_pairs", points=1)
@given(case=NEXT_DOOR | WIDE)
def test_skipgram_members(student, case):
    """pairs each word with just the words in its window"""
    actual, expected = with_reference(student.skipgram_pairs, *case)
    assert_close(sorted(actual), sorted(expected))


@check("word_vectors.skipgram_pairs", points=1)
@example(case=(LONG_TEXT, 1))
@given(case=WIDE)
def test_skipgram_order(student, case):
    """lists (centre, neighbour) from left to right"""
    assert_agrees(student.skipgram_pairs, *case)


@check("word_vectors.skipgram_pairs", points=1)
@example(case=([], 2))
@example(case=([4], 1))
@given(case=SHORT_WITH_REPEATS)
def test_skipgram_edges(student, case):
    """keeps repeated ids and id 0, and takes texts shorter than the window"""
    assert_agrees(student.skipgram_pairs, *case)


@check("word_vectors.cbow_examples", points=0.75)
@example(case=(LONG_TEXT, 1))
@given(case=NEXT_DOOR)
def test_cbow_next_door(student, case):
    """gives each word its neighbours for a window of 1"""
    assert_agrees(student.cbow_examples, *case)


@check("word_vectors.cbow_examples", points=0.75)
@given(case=WIDE)
def test_cbow_wide(student, case):
    """lists a wider window from left to right, and cuts it at the ends of the text"""
    assert_agrees(student.cbow_examples, *case)


@check("word_vectors.cbow_examples", points=0.5)
@example(case=([], 2))
@example(case=([4], 1))
@given(case=SHORT_WITH_REPEATS)
def test_cbow_edges(student, case):
    """keeps repeated ids and id 0, and gives no example for a word on its own"""
    assert_agrees(student.cbow_examples, *case)


@check("word_vectors.negative_sampling_loss", points=1.5)
@given(case=sampling_inputs(single=True))
def test_sampling_single(student, case):
    """gives the loss and its gradients for one example with one negative"""
    assert_agrees(student.negative_sampling_loss, *case)


@check("word_vectors.negative_sampling_loss", points=1.5)
@given(case=sampling_inputs())
def test_sampling_loss(student, case):
    """sums the loss over the negatives, and averages it over the batch"""
    actual, expected = with_reference(student.negative_sampling_loss, *case)
    assert_close(actual[0], expected[0])


@check("word_vectors.negative_sampling_loss", points=2)
@given(case=sampling_inputs() | sampling_inputs(ones=True))
def test_sampling_gradients(student, case):
    """gives the gradients of that mean, also for sizes of 1"""
    actual, expected = with_reference(student.negative_sampling_loss, *case)
    for position in (1, 2, 3):
        assert_close(actual[position], expected[position])


@check("word_vectors.negative_sampling_loss", points=1)
@given(case=sampling_inputs(huge=True))
def test_sampling_huge_scores(student, case):
    """is right for huge dot products"""
    assert_agrees(student.negative_sampling_loss, *case)


@check("word_vectors.cooccurrence", points=1.25)
@example(case=([LONG_TEXT], 5, 1))
@given(case=corpus_inputs())
def test_cooccurrence_window(student, case):
    """counts the neighbours on both sides"""
    assert_agrees(student.cooccurrence, *case)


@check("word_vectors.cooccurrence", points=1)
@example(case=([], 2, 1))
@example(case=([[], [1, 1]], 3, 2))
@given(case=corpus_inputs(several=True))
@example(case=([[1] * 20] * 2, 2, 10))  # the same text twice, and a count above 255
def test_cooccurrence_texts(student, case):
    """adds up repeats over all texts, and keeps each window inside its own"""
    assert_agrees(student.cooccurrence, *case)


@check("word_vectors.cooccurrence", points=0.75)
@given(case=corpus_inputs(by_distance=True) | corpus_inputs(several=True, by_distance=True))
def test_cooccurrence_by_distance(student, case):
    """counts 1 / d for a neighbour d positions away, when asked to"""
    assert_agrees(student.cooccurrence, *case)


@check("word_vectors.glove_loss", points=1.5)
@given(case=glove_inputs())
def test_glove_value(student, case):
    """sums the weighted squared errors"""
    actual, expected = with_reference(student.glove_loss, *case)
    assert_close(actual[0], expected[0])


@check("word_vectors.glove_loss", points=1)
@given(case=glove_inputs(capped=True))
@example(case=(np.array([[0.001]]), np.ones((1, 1)), np.ones((1, 1)), np.zeros(1), np.zeros(1), 5.0, 0.5))
def test_glove_cap(student, case):
    """lets the weight grow up to x_max, and no further"""
    actual, expected = with_reference(student.glove_loss, *case)
    assert_close(actual[0], expected[0])


@check("word_vectors.glove_loss", points=2)
@given(case=glove_inputs())
def test_glove_gradients(student, case):
    """gives the gradients for both tables and both biases"""
    actual, expected = with_reference(student.glove_loss, *case)
    for position in (1, 2, 3, 4):
        assert_close(actual[position], expected[position])


@check("word_vectors.glove_loss", points=1.5)
@given(case=glove_inputs(zeros=True, capped=True) | glove_inputs(zeros=True, ones=True))
def test_glove_zero_counts(student, case):
    """leaves zero counts out of the loss and the gradients, also for sizes of 1"""
    assert_agrees(student.glove_loss, *case)


@check("word_vectors.char_ngrams", points=1)
@given(case=ngram_inputs(lengths=[4, 5, 6], spreads=[0]))
def test_ngrams_of_one_length(student, case):
    """lists the marked word's pieces of one length"""
    assert_agrees(student.char_ngrams, *case)


@check("word_vectors.char_ngrams", points=0.5)
@given(case=ngram_inputs(lengths=[5, 6, 7], spreads=[1, 2, None]))
def test_ngrams_of_several_lengths(student, case):
    """lists every length in the range, shortest first"""
    assert_agrees(student.char_ngrams, *case)


@check("word_vectors.char_ngrams", points=0.5)
@example(case=("a", 4, 5))
@example(case=("I",))
@example(case=("banana", 3, 3))
@given(case=ngram_inputs(lengths=[1, 2, 3, 6], spreads=[0, 1, 3], repeats=True))
@example(case=("'Né-2.", 2, 3))
def test_ngrams_edges(student, case):
    """keeps repeated pieces and capitals, and takes very short words"""
    assert_agrees(student.char_ngrams, *case)


@check("word_vectors.subword_vector", points=1)
@given(case=subword_inputs(known_shares=[1]) | subword_inputs(known_shares=[1], defaults=True))
def test_subword_mean(student, case):
    """averages the vectors of the word's pieces"""
    assert_agrees(student.subword_vector, *case)


@check("word_vectors.subword_vector", points=0.5)
@given(case=subword_inputs(known_shares=[0, 0.5]))
def test_subword_unknown_pieces(student, case):
    """leaves unknown pieces out, and gives zeros if all are unknown"""
    assert_agrees(student.subword_vector, *case)


@check("word_vectors.subword_vector", points=0.5)
@given(case=subword_inputs(known_shares=[1], repeats=True))
@example(case=("'é.", {"<'é": 1, "é.>": 0, "<é>": 2}, np.array([[0.0, 0.0], [0.4, -1.2], [0.9, 0.3]])))
def test_subword_repeats(student, case):
    """counts each known piece as written, as often as it occurs"""
    assert_agrees(student.subword_vector, *case)


@check("word_vectors.bias_score", points=0.75)
@given(case=bias_inputs(ranks=[0], same_length=True))
def test_bias_of_one_vector(student, case):
    """gives one vector's cosine with the direction from she to he"""
    assert_agrees(student.bias_score, *case)


@check("word_vectors.bias_score", points=0.75)
@given(case=bias_inputs(ranks=[1]))
def test_bias_of_a_table(student, case):
    """scores each row of a table, and gives the lengths of he and she no say"""
    assert_agrees(student.bias_score, *case)


@check("word_vectors.bias_score", points=0.5)
@example(case=(np.array([[0.6, 0.3], [0.0, 0.0], [-0.2, 0.5]]), np.array([4.0, 3.0]), np.array([-3.0, 4.0])))
@given(case=bias_inputs(ranks=[0, 1, 2], same_length=True, zero_row=True))
@example(case=(np.array([[1.0, -1.0], [0.0, 2.0]]), np.array([4.0, 3.0]), np.array([-3.0, 4.0])))  # none is zero
def test_bias_with_zero_vectors(student, case):
    """gives zero vectors 0 and the others their score, for any number of axes"""
    assert_agrees(student.bias_score, *case)
