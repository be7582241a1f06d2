import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from torch.nn import functional

from solutions import embeddings

ID_SHAPES = [(1,), (9,), (3, 4), (2, 1, 3)]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def torch_cosine(a, b):
    return functional.cosine_similarity(torch.tensor(a), torch.tensor(b), dim=-1).numpy()


def torch_ranking(table, query, exclude):
    best_first = torch.tensor(torch_cosine(table, query)).topk(len(table)).indices
    return [row for row in best_first.tolist() if row not in exclude]


@pytest.mark.parametrize("shape", ID_SHAPES)
def test_one_hot_matches_torch(rng, shape):
    ids = rng.integers(5, size=shape)
    assert_array_equal(embeddings.one_hot(ids, 6), functional.one_hot(torch.tensor(ids), 6).numpy())


@pytest.mark.parametrize("shape", ID_SHAPES)
def test_lookup_and_its_gradient_match_torch(rng, shape):
    table, ids, grad = rng.normal(size=(5, 2)), rng.integers(5, size=shape), rng.normal(size=(*shape, 2))
    weights = torch.tensor(table, requires_grad=True)
    rows = functional.embedding(torch.tensor(ids), weights)
    rows.backward(torch.tensor(grad))
    assert_array_equal(embeddings.embedding_lookup(table, ids), rows.detach().numpy())
    assert_allclose(embeddings.embedding_backward(grad, ids, 5), weights.grad.numpy(), atol=1e-14)


@pytest.mark.parametrize("outside", [-3, -1, 3, 10])
def test_lookup_rejects_what_torch_rejects(outside):
    with pytest.raises(IndexError):
        functional.embedding(torch.tensor([0, outside]), torch.ones(3, 2))
    with pytest.raises(IndexError):
        embeddings.embedding_lookup(np.ones((3, 2)), np.array([0, outside]))


@pytest.mark.parametrize(("first", "second"), [((), ()), ((4,), ()), ((), (4,)), ((4,), (4,)), ((2, 1), (4,))])
def test_cosines_match_torch(rng, first, second):
    a, b = rng.normal(size=(*first, 3)), rng.normal(size=(*second, 3))
    if first:
        a[0] = 0
    assert_allclose(embeddings.cosine_similarity(a, b), torch_cosine(a, b), atol=1e-14)
    assert_allclose(embeddings.cosine_distance(a, b), 1 - torch_cosine(a, b), atol=1e-14)


@pytest.mark.parametrize("k", [1, 3, 20])
def test_rankings_match_torch(rng, k):
    table, query = rng.normal(size=(12, 4)) * rng.uniform(0.1, 9, size=(12, 1)), rng.normal(size=4)
    table[7] = 0
    unit = functional.normalize(torch.tensor(table)).numpy()
    assert embeddings.nearest(table, query, k, [2, 5]) == torch_ranking(table, query, [2, 5])[:k]
    assert embeddings.analogy(table, 3, 1, 8, k) == torch_ranking(table, unit[1] - unit[3] + unit[8], [3, 1, 8])[:k]


def test_worked_examples_hold_for_plain_lists():
    assert_array_equal(embeddings.one_hot([2, 0], 4), [[0, 0, 1, 0], [1, 0, 0, 0]])
    table = [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]]
    assert_array_equal(embeddings.embedding_lookup(table, [2, 0]), [[0.5, 0.6], [0.1, 0.2]])
    grad = [[1, 2], [3, 4], [5, 6]]
    assert_array_equal(embeddings.embedding_backward(grad, [2, 0, 2], 4), [[3, 4], [0, 0], [6, 8], [0, 0]])
    vectors = [[4, 3], [-6, -8], [0, 0]]
    assert_allclose(embeddings.cosine_similarity(vectors, [3, 4]), [0.96, -1, 0])
    assert_allclose(embeddings.cosine_distance(vectors, [3, 4]), [0.04, 2, 1])
    table = [[1, 0], [5, 5], [0, 1], [-1, 0]]
    assert embeddings.nearest(table, [1, 0.2], 2) == [0, 1]
    assert embeddings.nearest(table, [1, 0.2], 2, exclude=[0]) == [1, 2]
    table = [[2, 0], [3, 4], [0, 5], [4, 3], [-1, 1]]
    assert embeddings.analogy(table, 0, 1, 2) == [4]
    assert embeddings.nearest(table, [-0.4, 1.8], 2) == [2, 4]
