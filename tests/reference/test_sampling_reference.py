import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from solutions.sampling import sample_index, softmax_with_temperature


@pytest.mark.parametrize("shape", [(5,), (3, 4), (2, 3, 4)])
@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
@pytest.mark.parametrize("temperature", [1e-3, 0.7, 500])
def test_softmax_matches_torch(shape, scale, temperature):
    logits = np.random.default_rng(0).uniform(-scale, scale, size=shape)
    logits.flat[1] = -np.inf
    expected = torch.softmax(torch.tensor(logits) / temperature, dim=-1).numpy()
    assert_allclose(softmax_with_temperature(logits, temperature), expected, atol=1e-12)


def test_zero_temperature_picks_the_first_largest_logit():
    logits = np.random.default_rng(0).integers(3, size=(4, 5, 6))
    expected = torch.nn.functional.one_hot(torch.tensor(logits).argmax(dim=-1), 6).numpy()
    assert_array_equal(softmax_with_temperature(logits, 0), expected)


def test_negative_temperature_is_rejected():
    with pytest.raises(ValueError, match="negative"):
        softmax_with_temperature([1.0, 2.0], -1e-12)


def test_evenly_spread_draws_reproduce_the_probabilities():
    sixteenths = [0, 3, 0, 8, 5, 0]
    picks = [sample_index(np.array(sixteenths) / 16, step / 16) for step in range(16)]
    assert picks == np.repeat(range(6), sixteenths).tolist()


def test_a_short_total_is_not_renormalised():
    assert sample_index([0.6, 0.37, 0.0], 0.61) == 1
    assert sample_index([0.6, 0.37, 0.0], 0.99) == 1
    assert sample_index([0.1] * 10 + [0.0], 1 - 2**-53) == 9


def test_worked_examples():
    for temperature, expected in [(1, [0.25, 0.75]), (0.5, [0.1, 0.9]), (0, [0, 1])]:
        assert_allclose(softmax_with_temperature(np.log([1.0, 3.0]), temperature), expected)
    assert [sample_index([0.25, 0.5, 0.25], u) for u in (0.1, 0.25, 0.9)] == [0, 1, 2]
