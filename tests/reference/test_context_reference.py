import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from torch.nn.functional import scaled_dot_product_attention

from solutions import context


def test_mask_tokens_gives_berts_shares():
    rng, shape = np.random.default_rng(0), (400, 500)
    ids, real = rng.integers(50, size=shape), rng.random(shape) < 0.7
    inputs, labels = context.mask_tokens(ids, real, *rng.random((2, *shape)), rng.integers(50, 90, size=shape), 99)
    chosen = labels != torch.nn.CrossEntropyLoss().ignore_index
    assert not chosen[~real].any()
    assert_array_equal(inputs[~chosen], ids[~chosen])
    assert_array_equal(labels[chosen], ids[chosen])
    assert chosen[real].mean() == pytest.approx(0.15, abs=0.004)
    masked, kept = inputs[chosen] == 99, inputs[chosen] == ids[chosen]
    assert_allclose([masked.mean(), (~masked & ~kept).mean(), kept.mean()], [0.8, 0.1, 0.1], atol=0.01)


@pytest.mark.parametrize("scale", [1, 25])
@pytest.mark.parametrize("mask", [None, np.array([[True, False, True, True], [False, False, True, False]])])
def test_attention_matches_torch(scale, mask):
    rng = np.random.default_rng(0)
    queries, keys, values = (scale * rng.normal(size=shape) for shape in [(2, 3, 5), (2, 4, 5), (2, 4, 6)])
    allowed = None if mask is None else torch.tensor(mask)[:, None]
    identity = np.tile(np.eye(4), (2, 1, 1))  # as values, it brings out the weights
    for actual, mixed in zip(context.attention(queries, keys, values, mask), (values, identity), strict=True):
        expected = scaled_dot_product_attention(*map(torch.tensor, (queries, keys, mixed)), attn_mask=allowed)
        assert_allclose(actual, expected, atol=1e-10)


def test_occurrence_vector_matches_torchs_mean_of_bags():
    states, word_ids = np.random.default_rng(0).normal(size=(8, 3)), [None, 0, 0, 1, 2, 2, 2, None]
    bags = torch.nn.functional.embedding_bag(torch.arange(1, 7), torch.tensor(states), torch.tensor([0, 2, 3]))
    assert_allclose([context.occurrence_vector(states, word_ids, word) for word in range(3)], bags)
