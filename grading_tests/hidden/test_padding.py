import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.api import assert_agrees, assert_integer_array, assert_raises, check, unit
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.padding import (
    RAW_WORDS,
    SIDES,
    batches,
    batches_with_unknown_side,
    coverage_inputs,
    decode_inputs,
    empty_and_filled_vocabularies,
    encode_inputs,
    marked_ids,
    padded_ids,
    padded_rows,
    vocabulary_inputs,
)

unit("padding", order=5, core=True, one_result=True)

sides = st.sampled_from(SIDES)


@check("padding.build_vocabulary", points=1)
@given(case=vocabulary_inputs())
def test_vocabulary_by_count(student, case):
    """numbers the words from 4, commonest first"""
    assert_agrees(student.build_vocabulary, *case)


@check("padding.build_vocabulary", points=0.75)
@given(case=vocabulary_inputs(ties=True))
def test_vocabulary_ties(student, case):
    """puts words with equal counts in string order"""
    assert_agrees(student.build_vocabulary, *case)


@check("padding.build_vocabulary", points=0.5)
@given(case=vocabulary_inputs(RAW_WORDS, ties=True))
@example(case=([["new york", "so", " so", "new york"], ["café", "!", "don't", "<br />"]], 20))
def test_vocabulary_raw_words(student, case):
    """counts and orders words as they are written, with their capitals, digits and punctuation"""
    assert_agrees(student.build_vocabulary, *case)


@check("padding.build_vocabulary", points=1)
@given(case=vocabulary_inputs(all_fit=False))
def test_vocabulary_size(student, case):
    """keeps exactly the words whose id is below `size`"""
    assert_agrees(student.build_vocabulary, *case)


@check("padding.build_vocabulary", points=0.25)
@given(case=vocabulary_inputs(ties=True, all_fit=False))
@example(case=([["bad", "plot", "the"] * 9, ["the"]], 6))  # as text, 10 is less than 9
def test_vocabulary_ties_at_the_limit(student, case):
    """lets string order decide which of the tied words still fit"""
    assert_agrees(student.build_vocabulary, *case)


@check("padding.build_vocabulary", points=0.5)
@given(case=empty_and_filled_vocabularies())
@example(case=(([], 9), ([[], ["so", "so", "dull"]], 9)))
@example(case=(([["so", "so", "dull"]], 4), ([["so", "so", "dull"], []], 9)))
@example(case=(([["so", "so", "dull"]], 3), ([["so"], [], ["so", "dull"]], 9)))
def test_vocabulary_empty(student, case):
    """is empty without words or without room for them, and passes over an empty text"""
    nothing, something = case
    assert_agrees(student.build_vocabulary, *nothing)
    assert_agrees(student.build_vocabulary, *something)


@check("padding.encode", points=0.75)
@given(case=encode_inputs())
@example(case=(["new york", "so", "!"], {"so": 4, "!": 300, "new york": 9, "new": 5}))
def test_encode_known(student, case):
    """gives START and then each word's id"""
    assert_agrees(student.encode, *case)


@check("padding.encode", points=0.75)
@given(case=encode_inputs(unknown=True))
def test_encode_unknown(student, case):
    """gives UNK for each word that is not in the vocabulary exactly as written"""
    assert_agrees(student.encode, *case)


@check("padding.encode", points=0.5)
@given(case=encode_inputs())
def test_encode_empty(student, case):
    """takes an empty text, and an empty vocabulary"""
    words, vocabulary = case
    assert_agrees(student.encode, [], vocabulary)
    assert_agrees(student.encode, words, {})


@check("padding.decode", points=0.5)
@given(case=decode_inputs())
def test_decode_words(student, case):
    """gives each id's word"""
    assert_agrees(student.decode, *case)


@check("padding.decode", points=0.5)
@given(case=marked_ids)
@example(case=([1, 2, 3], {}))
def test_decode_reserved(student, case):
    """spells out START, UNK and UNUSED"""
    assert_agrees(student.decode, *case)


@check("padding.decode", points=0.75)
@given(case=padded_ids)
@example(case=([0, 0], {"dull": 4}))
@example(case=([], {"dull": 4}))
def test_decode_padding(student, case):
    """drops PAD wherever it stands, and keeps the words around it"""
    assert_agrees(student.decode, *case)


@check("padding.decode", points=0.25)
@given(case=padded_rows)
@example(case=(np.array([9, 4, 300]), {"so": 4, "<br />": 300, "new york": 9}))
def test_decode_array(student, case):
    """takes its ids as a NumPy array too, and any vocabulary"""
    assert_agrees(student.decode, *case)


@check("padding.pad_sequences", points=0.5)
@fewer_cases
@given(case=batches(short=True))
def test_pad_short(student, case):
    """pads at the front by default"""
    assert_agrees(student.pad_sequences, *case)


@check("padding.pad_sequences", points=0.5)
@fewer_cases
@given(case=batches(short=True))
def test_pad_short_post(student, case):
    """pads at the end for "post" padding"""
    assert_agrees(student.pad_sequences, *case, padding="post")


@check("padding.pad_sequences", points=0.5)
@fewer_cases
@given(case=batches(long=True))
def test_pad_long(student, case):
    """cuts from the front by default"""
    assert_agrees(student.pad_sequences, *case)


@check("padding.pad_sequences", points=0.5)
@fewer_cases
@given(case=batches(long=True))
def test_pad_long_post(student, case):
    """cuts from the end for "post" truncating"""
    assert_agrees(student.pad_sequences, *case, truncating="post")


@check("padding.pad_sequences", points=0.75)
@given(case=batches(short=True, long=True), padding=sides, truncating=sides)
@example(case=([[7], [4, 5, 6]], 2), padding="pre", truncating="post")
@example(case=([[7], [4, 5, 6]], 2), padding="post", truncating="pre")
@example(case=([[7], [4, 5, 6]], 2), padding="post", truncating="post")
def test_pad_mixed(student, case, padding, truncating):
    """pads and cuts in one batch, each at its own end"""
    assert_agrees(student.pad_sequences, *case, padding, truncating)


@check("padding.pad_sequences", points=0.5)
@given(case=batches(short=True), padding=sides, value=st.sampled_from([-1, 3, 99]))
@example(case=([[7, 0], [4]], 3), padding="pre", value=-1)
@example(case=([[7, 0], [4]], 3), padding="post", value=-1)
def test_pad_value(student, case, padding, value):
    """fills with `value`, and leaves the sequences' own ids alone"""
    assert_agrees(student.pad_sequences, *case, padding=padding, value=value)


@check("padding.pad_sequences", points=0.5)
@given(case=batches(empty=True), padding=sides, value=st.sampled_from([0, 3]))
@example(case=([[], [4, 5]], 2), padding="pre", value=3)
@example(case=([[], [4, 5]], 2), padding="post", value=3)
def test_pad_empty_sequence(student, case, padding, value):
    """turns an empty sequence into a row of padding"""
    assert_agrees(student.pad_sequences, *case, padding=padding, value=value)


@check("padding.pad_sequences", points=0.25)
@given(case=batches())
def test_pad_empty_list(student, case):
    """has one row for each sequence, and shape (0, length) for none"""
    sequences, length = case
    assert_agrees(student.pad_sequences, [], length)
    assert_agrees(student.pad_sequences, [*sequences, list(range(4, 4 + length))], length)


@check("padding.pad_sequences", points=0.5)
@given(case=batches_with_unknown_side())
@example(case=([], 2, {"padding": "left"}))
@example(case=([[4, 5]], 2, {"padding": "left"}))
@example(case=([[4, 5]], 2, {"truncating": "left"}))
@example(case=([[4]], 2, {"truncating": "Pre"}))
def test_pad_unknown_side(student, case):
    """accepts "pre" and "post", and always raises ValueError for another word"""
    sequences, length, option = case
    assert_raises(ValueError, student.pad_sequences, sequences, length, **option)
    assert_agrees(student.pad_sequences, [list(range(4, 4 + length))], length, "post", "pre")


@check("padding.pad_sequences", points=0.5)
@given(case=batches(short=True, long=True))
@example(case=([[2**24 + 1]], 2))  # float32 cannot hold it
def test_pad_integers(student, case):
    """returns a NumPy array of integers"""
    assert_integer_array(student.pad_sequences, *case)


@check("padding.coverage", points=0.5)
@given(case=coverage_inputs())
@example(case=([3, 8], 20))
@example(case=([30, 80], 20))
def test_coverage_share(student, case):
    """gives the share of sequences that are not cut"""
    assert_agrees(student.coverage, *case)


@check("padding.coverage", points=0.5)
@given(case=coverage_inputs(at_cutoff=True))
@example(case=([0, 3, 1], 0))
def test_coverage_boundary(student, case):
    """counts every length from 0 to `cutoff` as whole, and no longer one"""
    assert_agrees(student.coverage, *case)
