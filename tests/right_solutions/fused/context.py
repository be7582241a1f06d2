from collections.abc import Sequence

import numpy as np

from exercises.given import Array

IGNORE = -100  # the label of a token that the loss skips, as in PyTorch


def mask_tokens(
    ids: Array, real: Array, picks: Array, actions: Array, random_ids: Array, mask_id: int
) -> tuple[Array, Array]:
    chosen = real & (picks < 0.15)
    case = np.where(chosen, np.digitize(actions, [0.8, 0.9]), 2)
    return np.choose(case, [mask_id, random_ids, ids]), np.where(chosen, ids, IGNORE)


def attention(queries: Array, keys: Array, values: Array, mask: Array | None = None) -> tuple[Array, Array]:
    scores = np.einsum("bqd,btd->bqt", queries * keys.shape[-1] ** -0.5, keys)
    if mask is not None:
        scores = scores + np.where(mask, 0, -np.inf)[:, None]
    weights = np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))
    return np.einsum("bqt,bte->bqe", weights, values), weights


def occurrence_vector(states: Array, word_ids: Sequence[int | None], word: int) -> Array:
    hit = np.array(word_ids, dtype=float) == word
    if not hit.any():
        raise ValueError(word)
    return np.einsum("t,th->h", hit / hit.sum(), states)
