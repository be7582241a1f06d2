"""Arguments for the sequences unit. "mix" names the adapters' toy cell."""

import numpy as np

from exercises.given import PAD
from grading_tests.strategies import floats
from grading_tests.strategies.batches import axis_lengths, from_seed, padding_mask

# Steps and their mask. A real step is all zeros, and the padding is so large that adding and subtracting it shows.
DISGUISED = np.array([[[0.7, -1.2], [0.0, 0.0], [1e20, -1e20]]]), np.array([[True, True, False]])
DISGUISED_HEAD = *DISGUISED, np.array([[0.4], [-0.9]]), np.array([0.3])


def random_state(rng, parts, B, H):
    return tuple(floats(rng, B, H) for _ in range(rng.choice(parts)))


@from_seed
def unroll_inputs(rng, parts, padding=None, shortest=1, ones=False):
    B, T, D, H = axis_lengths(rng, 4, ones)
    mask = [padding_mask(rng, B, T, padding, shortest)] if padding else []
    return "mix", floats(rng, B, T, D), random_state(rng, parts, B, H), *mask


@from_seed
def head_inputs(rng, padding, shortest=1, ones=False):
    B, T, H, K = axis_lengths(rng, 4, ones)
    return floats(rng, B, T, H), padding_mask(rng, B, T, padding, shortest), floats(rng, H, K), floats(rng, K)


@from_seed
def growing_inputs(rng, parts, steps, ones=False):
    B, D, H = axis_lengths(rng, 3, ones)
    # Small weights, since the loop would magnify the rounding in which right answers differ.
    W, b = floats(rng, H, D, scale=0.25), floats(rng, D)
    return "mix", floats(rng, B, D), random_state(rng, parts, B, H), W, b, int(rng.choice(steps))


@from_seed
def translation_inputs(rng, parts=1, padding="none", ends=False, ones=False):
    B, T, H = axis_lengths(rng, 3, ones)
    V = int(rng.integers(5, 7))
    source = np.where(padding_mask(rng, B, T, padding), rng.integers(1, V, size=(B, T)), PAD)
    end = int(rng.integers(2, V))
    b = floats(rng, V, scale=0.25) + np.arange(V) / 10_000  # no two ids can tie, even with equal columns of W
    b[end] += 0.5 if ends else -100
    return "mix", parts, source, floats(rng, V, H), floats(rng, H, V), b, end, int(rng.integers(1 if ones else 3, 6))


def ending_at_once(end):
    """`end` always has the highest score."""
    V = max(end + 1, 4)
    return "mix", 1, np.array([[2, 3]]), np.ones((V, 1)), np.zeros((1, V)), np.eye(V)[end], end, 2
