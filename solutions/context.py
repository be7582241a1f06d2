"""Reference for exercises/context.py."""

from collections.abc import Sequence

import numpy as np

from exercises.given import Array

IGNORE = -100


def mask_tokens(
    ids: Array, real: Array, picks: Array, actions: Array, random_ids: Array, mask_id: int
) -> tuple[Array, Array]:
    chosen = real & (picks < 0.15)
    stand_ins = np.select([actions < 0.8, actions < 0.9], [mask_id, random_ids], default=ids)
    inputs = np.where(chosen, stand_ins, ids)
    labels = np.where(chosen, ids, IGNORE)
    return inputs, labels


def attention(queries: Array, keys: Array, values: Array, mask: Array | None = None) -> tuple[Array, Array]:
    real = np.True_ if mask is None else mask[:, None, :]
    scores = queries @ keys.swapaxes(1, 2) / np.sqrt(keys.shape[-1])
    scores = np.where(real, scores, -np.inf)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    weights = powers / powers.sum(axis=-1, keepdims=True)
    return weights @ values, weights


def occurrence_vector(states: Array, word_ids: Sequence[int | None], word: int) -> Array:
    pieces = [token for token, owner in enumerate(word_ids) if owner == word]
    if not pieces:
        raise ValueError(f"no token belongs to word {word}")
    return states[pieces].mean(axis=0)
