import numpy as np

from autograder.api import assert_close, assert_integer_array, assert_raises, check

TEXTS = [["the", "film", "the"], ["bad", "plot"]]
VOCABULARY = {"the": 4, "bad": 5, "film": 6}
SEQUENCES = [[5, 6], [4, 7, 8, 9]]


@check("padding.build_vocabulary")
def test_build_vocabulary_example(student):
    """gives the worked example"""
    assert_close(student.build_vocabulary(TEXTS, 7), {"the": 4, "bad": 5, "film": 6})


@check("padding.build_vocabulary")
def test_build_vocabulary_ties(student):
    """keeps capitals, and breaks ties in Python's string order"""
    assert_close(student.build_vocabulary([["zoo", "ant"], [], ["Zoo"]], 100), {"Zoo": 4, "ant": 5, "zoo": 6})


@check("padding.build_vocabulary")
def test_build_vocabulary_empty(student):
    """is empty without words or without room for them"""
    assert_close(student.build_vocabulary([], 7), {})
    assert_close(student.build_vocabulary(TEXTS, 4), {})
    assert_close(student.build_vocabulary(TEXTS, 3), {})


@check("padding.encode")
def test_encode_example(student):
    """gives the worked example"""
    assert_close(student.encode(["the", "odd", "film"], VOCABULARY), [1, 4, 2, 6])


@check("padding.encode")
def test_encode_as_written(student):
    """takes each word as it is written, and as often"""
    assert_close(student.encode(["bad", "Bad", "bad"], VOCABULARY), [1, 5, 2, 5])


@check("padding.encode")
def test_encode_empty(student):
    """takes an empty text, and an empty vocabulary"""
    assert_close(student.encode([], VOCABULARY), [1])
    assert_close(student.encode(["the"], {}), [1, 2])


@check("padding.decode")
def test_decode_example(student):
    """gives the worked example"""
    assert_close(student.decode([0, 0, 1, 4, 2, 6], VOCABULARY), ["<START>", "the", "<UNK>", "film"])


@check("padding.decode")
def test_decode_padding(student):
    """drops PAD wherever it stands, in a list or an array"""
    assert_close(student.decode(np.array([5, 0, 3, 0]), VOCABULARY), ["bad", "<UNUSED>"])
    assert_close(student.decode([0, 0], VOCABULARY), [])


@check("padding.decode")
def test_decode_any_order(student):
    """goes by the vocabulary's ids, not by the order of its entries"""
    assert_close(student.decode([4, 5], {"film": 5, "The": 4}), ["The", "film"])


@check("padding.pad_sequences")
def test_pad_sequences_example(student):
    """gives the worked example"""
    assert_close(student.pad_sequences(SEQUENCES, 3), [[0, 5, 6], [7, 8, 9]])
    assert_close(student.pad_sequences(SEQUENCES, 3, padding="post", truncating="post"), [[5, 6, 0], [4, 7, 8]])


@check("padding.pad_sequences")
def test_pad_sequences_options(student):
    """follows `padding`, `truncating` and `value`, each on its own"""
    assert_close(student.pad_sequences(SEQUENCES, 3, padding="post", value=-1), [[5, 6, -1], [7, 8, 9]])
    assert_close(student.pad_sequences(SEQUENCES, 3, truncating="post", value=-1), [[-1, 5, 6], [4, 7, 8]])


@check("padding.pad_sequences")
def test_pad_sequences_empty(student):
    """takes an empty sequence, and an empty list"""
    assert_close(student.pad_sequences([[], [4]], 2, value=3), [[3, 3], [3, 4]])
    assert_close(student.pad_sequences([], 2), np.zeros((0, 2)))


@check("padding.pad_sequences")
def test_pad_sequences_unknown_side(student):
    """raises ValueError for an unknown word, even when nothing needs padding or cutting"""
    assert_raises(ValueError, student.pad_sequences, SEQUENCES, 3, padding="left")
    assert_raises(ValueError, student.pad_sequences, SEQUENCES, 3, truncating="left")
    assert_raises(ValueError, student.pad_sequences, [[5, 6]], 2, truncating="left")
    assert_raises(ValueError, student.pad_sequences, [], 2, padding="left")


@check("padding.pad_sequences")
def test_pad_sequences_integers(student):
    """returns a NumPy array of integers"""
    assert_integer_array(student.pad_sequences, SEQUENCES, 3)


@check("padding.coverage")
def test_coverage_example(student):
    """gives the worked example, in which one length equals the cutoff"""
    assert_close(student.coverage([120, 500, 80, 2500], 500), 0.75)


@check("padding.coverage")
def test_coverage_extremes(student):
    """is 1 when all sequences fit, empty ones too, and 0 when none does"""
    assert_close(student.coverage([0, 7], 10), 1)
    assert_close(student.coverage([11, 40], 10), 0)
