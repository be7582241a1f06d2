import itertools

import numpy as np
import pytest
import torch
from gensim.models.fasttext import FastTextKeyedVectors, compute_ngrams, ft_hash_bytes
from numpy.testing import assert_allclose
from torch.nn import functional

from solutions import word_vectors


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_matches_autograd(result, loss, tensors):
    assert result[0] == pytest.approx(loss.item(), rel=1e-12)
    for actual, expected in zip(result[1:], torch.autograd.grad(loss, tensors), strict=True):
        assert actual.shape == expected.shape
        assert_allclose(actual, expected, atol=1e-11)


@pytest.mark.parametrize(("length", "window"), list(itertools.product([0, 1, 2, 7], [1, 3])))
def test_windows_match_a_table_of_distances(rng, length, window):
    text = rng.integers(4, size=length)
    distances = abs(np.subtract.outer(np.arange(length), np.arange(length)))
    near = (distances > 0) & (distances <= window)
    pairs = word_vectors.skipgram_pairs(text.tolist(), window)
    assert pairs == list(map(tuple, text[np.argwhere(near)].tolist()))
    bags = [(text[row].tolist(), centre) for row, centre in zip(near, text, strict=True) if row.any()]
    assert word_vectors.cbow_examples(text.tolist(), window) == bags
    hot = np.eye(5)[text]
    for by_distance, weights in [(False, near), (True, near / np.maximum(distances, 1))]:
        counts = word_vectors.cooccurrence([text.tolist()] * 2, 5, window, by_distance)
        assert_allclose(counts, 2 * hot.T @ weights @ hot)


@pytest.mark.parametrize("scale", [1, 20])
def test_negative_sampling_matches_autograd(rng, scale):
    arrays = [scale * rng.normal(size=shape) for shape in [(2, 3), (2, 3), (2, 4, 3)]]
    inputs, positives, negatives = tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    scores = torch.bmm(torch.cat([positives[:, None], negatives], dim=1), inputs[:, :, None])[:, :, 0]
    is_true = torch.tensor([[1.0, 0, 0, 0, 0]] * 2, dtype=torch.float64)
    loss = functional.binary_cross_entropy_with_logits(scores, is_true, reduction="sum") / 2
    assert_matches_autograd(word_vectors.negative_sampling_loss(*arrays), loss, tensors)


def test_glove_matches_autograd_over_the_pairs_that_occur(rng):
    counts = rng.choice([0, 0.5, 3, 10, 40], size=(5, 5))
    arrays = [rng.normal(size=shape) for shape in [(5, 3), (5, 3), 5, 5]]
    words, contexts, word_bias, context_bias = tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    loss = sum(
        ((x / 10) ** 0.75 if x < 10 else 1) * (words[i] @ contexts[j] + word_bias[i] + context_bias[j] - np.log(x)) ** 2
        for (i, j), x in np.ndenumerate(counts)
        if x
    )
    assert_matches_autograd(word_vectors.glove_loss(counts, *arrays, 10, 0.75), loss, tensors)


@pytest.mark.parametrize("word", ["a", "where", "banana", "Straße"])
@pytest.mark.parametrize("lengths", [(3, 6), (2, 2), (4, 5)])
def test_pieces_and_unseen_words_match_gensim(rng, word, lengths):
    pieces = compute_ngrams(word, *lengths)
    assert word_vectors.char_ngrams(word, *lengths) == pieces
    model = FastTextKeyedVectors(3, *lengths, bucket=50)
    model.vectors_ngrams = rng.normal(size=(50, 3))
    rows = {piece: ft_hash_bytes(piece.encode()) % 50 for piece in pieces}
    assert_allclose(word_vectors.subword_vector(word, rows, model.vectors_ngrams, *lengths), model[word], atol=1e-6)


@pytest.mark.parametrize("shape", [(4,), (5, 4), (2, 3, 4)])
def test_bias_score_matches_torch(rng, shape):
    vectors, pronouns = rng.normal(size=shape), rng.normal(size=(2, 4))
    vectors[0] = 0
    he, she = functional.normalize(torch.tensor(pronouns))
    expected = functional.cosine_similarity(torch.tensor(vectors), he - she, dim=-1)
    assert_allclose(word_vectors.bias_score(vectors, *pronouns), expected, atol=1e-14)
