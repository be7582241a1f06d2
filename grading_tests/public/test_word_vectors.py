import numpy as np

from autograder.api import assert_close, check

ROWS = {"<ca": 0, "dog": 1, "at>": 2}
TABLE = np.array([[1.0, 2.0], [9.0, 9.0], [3.0, 6.0]])
HE, SHE = np.array([5.0, 0.0]), np.array([0.0, 2.0])
GLOVE = np.array([[1.0], [5.0]]), np.array([[7.0], [2.0]]), np.array([1.0, 0.0]), np.zeros(2)
ONE_PAIR = np.array([[0.0, 1.0], [0.0, 0.0]])


@check("word_vectors.skipgram_pairs")
def test_skipgram_pairs_example(student):
    """gives the worked example"""
    assert_close(student.skipgram_pairs([5, 6, 7], 1), [(5, 6), (6, 5), (6, 7), (7, 6)])


@check("word_vectors.skipgram_pairs")
def test_skipgram_pairs_short_texts(student):
    """takes texts shorter than the window, and repeated ids"""
    assert_close(student.skipgram_pairs([0, 0], 3), [(0, 0), (0, 0)])
    assert_close(student.skipgram_pairs([5], 3), [])
    assert_close(student.skipgram_pairs([], 3), [])


@check("word_vectors.cbow_examples")
def test_cbow_examples_example(student):
    """gives the worked example"""
    assert_close(student.cbow_examples([5, 6, 7], 1), [([6], 5), ([5, 7], 6), ([6], 7)])


@check("word_vectors.cbow_examples")
def test_cbow_examples_short_texts(student):
    """takes texts shorter than the window, and gives no example for a word on its own"""
    assert_close(student.cbow_examples([0, 0, 7], 3), [([0, 7], 0), ([0, 7], 0), ([0, 0], 7)])
    assert_close(student.cbow_examples([5], 3), [])
    assert_close(student.cbow_examples([], 3), [])


@check("word_vectors.negative_sampling_loss")
def test_negative_sampling_loss_example(student):
    """gives the worked example"""
    result = student.negative_sampling_loss(np.array([[2.0, 0]]), np.array([[0.0, 1]]), np.array([[[0.0, 4], [0, 6]]]))
    assert_close(result, (2.07944154168, [[0, 4.5]], [[-1, 0]], [[[1, 0], [1, 0]]]))


@check("word_vectors.negative_sampling_loss")
def test_negative_sampling_loss_huge_scores(student):
    """is right when the sigmoid rounds to 0"""
    result = student.negative_sampling_loss(np.array([[10.0]]), np.array([[-100.0]]), np.array([[[90.0]]]))
    assert_close(result, (1900.0, [[190]], [[-10]], [[[10]]]))


@check("word_vectors.cooccurrence")
def test_cooccurrence_example(student):
    """gives the worked example, with and without by_distance"""
    texts = [[0, 1, 2], [1, 1]]
    assert_close(student.cooccurrence(texts, 3, 2), [[0, 1, 1], [1, 2, 1], [1, 1, 0]])
    assert_close(student.cooccurrence(texts, 3, 2, by_distance=True), [[0, 1, 0.5], [1, 2, 1], [0.5, 1, 0]])


@check("word_vectors.cooccurrence")
def test_cooccurrence_empty(student):
    """takes an empty text, and an empty list of texts"""
    assert_close(student.cooccurrence([[], [1, 0]], 2, 1), [[0, 1], [1, 0]])
    assert_close(student.cooccurrence([], 2, 1), [[0, 0], [0, 0]])


@check("word_vectors.glove_loss")
def test_glove_loss_example(student):
    """gives the worked example"""
    assert_close(student.glove_loss(ONE_PAIR, *GLOVE, 4.0, 0.5), (4.5, [[6], [0]], [[0], [3]], [3, 0], [0, 3]))


@check("word_vectors.glove_loss")
def test_glove_loss_cap(student):
    """gives a count above x_max the weight 1"""
    assert_close(student.glove_loss(ONE_PAIR, *GLOVE, 0.25, 0.5)[0], 9.0)


@check("word_vectors.char_ngrams")
def test_char_ngrams_example(student):
    """gives the worked example"""
    assert_close(student.char_ngrams("cat", 3, 4), ["<ca", "cat", "at>", "<cat", "cat>"])


@check("word_vectors.char_ngrams")
def test_char_ngrams_edges(student):
    """keeps repeated pieces, and takes very short words"""
    assert_close(student.char_ngrams("banana", 3, 3), ["<ba", "ban", "ana", "nan", "ana", "na>"])
    assert_close(student.char_ngrams("I"), ["<I>"])
    assert_close(student.char_ngrams("a", 4, 5), [])


@check("word_vectors.subword_vector")
def test_subword_vector_example(student):
    """gives the worked example"""
    assert_close(student.subword_vector("cat", ROWS, TABLE), [2, 4])


@check("word_vectors.subword_vector")
def test_subword_vector_edges(student):
    """counts a repeated piece twice, and gives zeros if no piece is known"""
    assert_close(student.subword_vector("dogdogat", ROWS, TABLE), [7, 8])
    assert_close(student.subword_vector("emu", ROWS, TABLE), [0, 0])


@check("word_vectors.bias_score")
def test_bias_score_example(student):
    """gives the worked example"""
    vectors = np.array([[4.0, 3.0], [1.0, 1.0], [-2.0, 2.0], [0.0, 0.0]])
    assert_close(student.bias_score(vectors, HE, SHE), [0.141421, 0, -1, 0])


@check("word_vectors.bias_score")
def test_bias_score_one_vector(student):
    """gives one number for one vector"""
    assert_close(student.bias_score(np.array([3.0, -3.0]), HE, SHE), 1.0)
