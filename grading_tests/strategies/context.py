"""Arguments for the context unit."""

import numpy as np

from grading_tests.strategies import floats
from grading_tests.strategies.batches import axis_lengths, from_seed, padding_mask

# Draws lie close to each threshold on both sides, but never on one: one_row makes those cases.
PICKS = [0.01, 0.11, 0.13, 0.149, 0.151, 0.19, 0.5, 0.97]
MASKING = [0.02, 0.12, 0.4, 0.799]
ANY_ACTION = [0.05, 0.5, 0.799, 0.801, 0.85, 0.899, 0.901, 0.99]


@from_seed
def masking_inputs(rng, actions, padding="none", ones=False):
    shape = axis_lengths(rng, 2, ones)
    ids, real = rng.integers(30, size=shape), padding_mask(rng, *shape, padding, shortest=0)
    draws = rng.choice(PICKS, size=shape), rng.choice(actions, size=shape)
    return ids, real, *draws, rng.integers(30, 60, size=shape), int(rng.integers(99, 104))


def one_row(picks, actions):
    """The arguments of mask_tokens for one row of real tokens with these draws."""
    ids = np.arange(5, 5 + len(picks))[None]
    return ids, np.ones(ids.shape, dtype=bool), np.array([picks]), np.array([actions]), ids + 30, 99


def unseen_replacements():
    """The mask's id and a random word are 0, and two replacements are the very ids that they replace."""
    real, picks, actions = np.ones((1, 4), dtype=bool), np.full((1, 4), 0.1), np.array([[0.4, 0.85, 0.4, 0.85]])
    return np.array([[5, 6, 0, 7]]), real, picks, actions, np.array([[9, 0, 9, 7]]), 0


@from_seed
def attention_inputs(rng, padding=None, huge=False, ones=False):
    B, Q, T, D, E = axis_lengths(rng, 5, ones)
    queries, keys = floats(rng, B, Q, D), floats(rng, B, T, D)
    if huge:  # all of a query's scores move by the same +900, -900 or 0, so its weights stay spread out
        queries[:, :, 0], keys[:, :, 0] = rng.choice([-30, 0, 30], size=(B, Q)), round(30 * D**0.5)
    mask = [padding_mask(rng, B, T, padding)] if padding else []
    return queries, keys, floats(rng, B, T, E), *mask


@from_seed
def sentences(rng, pieces, missing=False, first=False):
    """With `missing`, the wanted word lies beyond the end of the sentence, though not always beyond its tokens."""
    words = int(rng.integers(2, 5))
    word_ids = np.repeat(np.arange(words), rng.choice(pieces, size=words)).tolist()
    word_ids = [None, *word_ids, *[None] * rng.integers(1, 3)]
    wanted = [0 if first else int(rng.integers(1, words)), *([words + int(rng.integers(2))] if missing else [])]
    return floats(rng, len(word_ids), rng.integers(2, 4)), word_ids, *wanted


def loud_padding():
    """A padded key whose score is so far above the real ones that it must not set the shift."""
    keys, values = np.array([[[0.0], [0.1], [90.0]]]), np.array([[[1.0], [2.0], [3.0]]])
    return np.array([[[10.0]]]), keys, values, np.array([[True, True, False]])


def quiet_keys():
    """The real keys score -1000 for one query, so padding must lie lower still. For the other, all scores are 0."""
    keys, values = np.array([[[-100.0], [0.0], [-99.9]]]), np.array([[[1.0], [2.0], [3.0]]])
    return np.array([[[10.0], [0.0]]]), keys, values, np.array([[True, False, True]])
