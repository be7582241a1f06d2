import numpy as np

from autograder.api import assert_close, assert_raises, check

TABLE = np.array([[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]])
GRAD = np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
VECTORS = np.array([[4.0, 3.0], [-6.0, -8.0], [0.0, 0.0]])
NEIGHBOURS = np.array([[1.0, 0.0], [5.0, 5.0], [0.0, 1.0], [-1.0, 0.0]])
QUERY = np.array([1.0, 0.2])
WORDS = np.array([[2.0, 0.0], [3.0, 4.0], [0.0, 5.0], [4.0, 3.0], [-1.0, 1.0]])


@check("embeddings.one_hot")
def test_one_hot_example(student):
    """gives the worked example"""
    assert_close(student.one_hot(np.array([2, 0]), 4), [[0, 0, 1, 0], [1, 0, 0, 0]])


@check("embeddings.one_hot")
def test_one_hot_batch(student):
    """keeps every axis of a batch of ids"""
    assert_close(student.one_hot(np.array([[1, 1], [0, 2]]), 3), [[[0, 1, 0], [0, 1, 0]], [[1, 0, 0], [0, 0, 1]]])
    assert_close(student.one_hot(np.array([[1]]), 3), [[[0, 1, 0]]])


@check("embeddings.embedding_lookup")
def test_embedding_lookup_example(student):
    """gives the worked example"""
    assert_close(student.embedding_lookup(TABLE, np.array([2, 0])), [[0.5, 0.6], [0.1, 0.2]])


@check("embeddings.embedding_lookup")
def test_embedding_lookup_batch(student):
    """keeps every axis of a batch of ids"""
    assert_close(student.embedding_lookup(TABLE, np.array([[1, 1, 0]])), [[[0.3, 0.4], [0.3, 0.4], [0.1, 0.2]]])


@check("embeddings.embedding_lookup")
def test_embedding_lookup_range(student):
    """raises IndexError for an id that is negative or too large"""
    for outside in (-1, -2, 3, 7):
        assert_raises(IndexError, student.embedding_lookup, TABLE, np.array([1, outside]))


@check("embeddings.embedding_backward")
def test_embedding_backward_example(student):
    """gives the worked example, in which an id repeats"""
    assert_close(student.embedding_backward(GRAD, np.array([2, 0, 2]), 4), [[3, 4], [0, 0], [6, 8], [0, 0]])


@check("embeddings.embedding_backward")
def test_embedding_backward_batch(student):
    """adds up repeats within and across the sequences of a batch"""
    grad, ids = np.array([GRAD, -10 * GRAD]), np.array([[1, 1, 0], [2, 1, 0]])
    assert_close(student.embedding_backward(grad, ids, 3), [[-45, -54], [-26, -34], [-10, -20]])


@check("embeddings.cosine_similarity")
def test_cosine_similarity_two_vectors(student):
    """gives one number for two vectors"""
    assert_close(student.cosine_similarity(np.array([8.0, 6.0]), np.array([3.0, 4.0])), 0.96)


@check("embeddings.cosine_similarity")
def test_cosine_similarity_example(student):
    """gives the worked example, with its zero vector on either side"""
    assert_close(student.cosine_similarity(VECTORS, np.array([3.0, 4.0])), [0.96, -1, 0])
    assert_close(student.cosine_similarity(np.array([3.0, 4.0]), VECTORS), [0.96, -1, 0])


@check("embeddings.cosine_similarity")
def test_cosine_similarity_shapes(student):
    """pairs (B, E) with (B, E) row by row, and (B, 1, E) with (V, E) each with each"""
    axes = np.array([[1.0, 0.0], [0.0, 2.0]])
    assert_close(student.cosine_similarity(axes, VECTORS[:2]), [0.8, -0.8])
    assert_close(student.cosine_similarity(axes[:, None], VECTORS), [[0.8, -0.6, 0], [0.6, -0.8, 0]])


@check("embeddings.cosine_distance")
def test_cosine_distance_two_vectors(student):
    """is 0 for the same direction and 1 at a right angle"""
    assert_close(student.cosine_distance(np.array([3.0, 4.0]), np.array([6.0, 8.0])), 0)
    assert_close(student.cosine_distance(np.array([3.0, 4.0]), np.array([-8.0, 6.0])), 1)


@check("embeddings.cosine_distance")
def test_cosine_distance_example(student):
    """gives the worked example, with its opposite and its zero vector"""
    assert_close(student.cosine_distance(VECTORS, np.array([3.0, 4.0])), [0.04, 2, 1])


@check("embeddings.nearest")
def test_nearest_example(student):
    """gives the worked example"""
    assert_close(student.nearest(NEIGHBOURS, QUERY, 2), [0, 1])
    assert_close(student.nearest(NEIGHBOURS, QUERY, 2, exclude=[0]), [1, 2])


@check("embeddings.nearest")
def test_nearest_too_few(student):
    """returns just the rows that remain when they are fewer than k"""
    assert_close(student.nearest(NEIGHBOURS, QUERY, 4, exclude=(2, 0)), [1, 3])
    assert_close(student.nearest(NEIGHBOURS, QUERY, 1, exclude=(0, 1, 2, 3)), [])


@check("embeddings.nearest")
def test_nearest_zero_row(student):
    """gives a zero row the similarity 0"""
    assert_close(student.nearest(VECTORS, QUERY, 3), [0, 2, 1])


@check("embeddings.analogy")
def test_analogy_example(student):
    """gives the worked example"""
    assert_close(student.analogy(WORDS, 0, 1, 2), [4])


@check("embeddings.analogy")
def test_analogy_unit_rows(student):
    """gives the same answer when a row is made longer"""
    stretched = np.array([[2.0, 0.0], [300.0, 400.0], [0.0, 5.0], [4.0, 3.0], [-1.0, 1.0]])
    assert_close(student.analogy(stretched, 0, 1, 2), [4])


@check("embeddings.analogy")
def test_analogy_too_few(student):
    """leaves out a, b and c even when fewer than k rows remain"""
    assert_close(student.analogy(WORDS, 0, 1, 2, k=5), [4, 3])
    assert_close(student.analogy(WORDS, 0, 1, 0, k=5), [3, 2, 4])
