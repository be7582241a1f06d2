# ruff: noqa: F811
from collections.abc import Sequence

import numpy as np

from exercises.given import Array

IGNORE = -100  # the label of a token that the loss skips, as in PyTorch


def mask_tokens(
    ids: Array, real: Array, picks: Array, actions: Array, random_ids: Array, mask_id: int
) -> tuple[Array, Array]:
    """common: a chosen token that stays itself gets no label."""
    inputs = ids.copy()
    labels = np.full(ids.shape, IGNORE)
    for i in range(ids.shape[0]):
        for t in range(ids.shape[1]):
            if real[i, t] and picks[i, t] < 0.15:
                if actions[i, t] < 0.9:
                    labels[i, t] = ids[i, t]
                if actions[i, t] < 0.8:
                    inputs[i, t] = mask_id
                elif actions[i, t] < 0.9:
                    inputs[i, t] = random_ids[i, t]
    return inputs, labels


def mask_tokens(
    ids: Array, real: Array, picks: Array, actions: Array, random_ids: Array, mask_id: int
) -> tuple[Array, Array]:
    """subtle: an action of exactly 0.8 gives mask_id, and not the random word."""
    inputs = ids.copy()
    labels = np.full(ids.shape, IGNORE)
    for i in range(ids.shape[0]):
        for t in range(ids.shape[1]):
            if real[i, t] and picks[i, t] < 0.15:
                labels[i, t] = ids[i, t]
                if actions[i, t] <= 0.8:
                    inputs[i, t] = mask_id
                elif actions[i, t] < 0.9:
                    inputs[i, t] = random_ids[i, t]
    return inputs, labels


def attention(queries: Array, keys: Array, values: Array, mask: Array | None = None) -> tuple[Array, Array]:
    """common: scales by the root of the values' size E, and not of D."""
    B, Q, D = queries.shape
    _, T, E = values.shape
    outputs, weights = np.zeros((B, Q, E)), np.zeros((B, Q, T))
    for i in range(B):
        for q in range(Q):
            scores = {}
            for t in range(T):
                if mask is None or mask[i, t]:
                    scores[t] = np.dot(queries[i, q], keys[i, t]) / np.sqrt(E)
            top = max(scores.values())
            total = sum(np.exp(score - top) for score in scores.values())
            for t in scores:
                weights[i, q, t] = np.exp(scores[t] - top) / total
                outputs[i, q] += weights[i, q, t] * values[i, t]
    return outputs, weights


def attention(queries: Array, keys: Array, values: Array, mask: Array | None = None) -> tuple[Array, Array]:
    """subtle: shifts by the largest score of all keys, so a large padded score makes every real weight 0 / 0."""
    B, Q, D = queries.shape
    _, T, E = values.shape
    outputs, weights = np.zeros((B, Q, E)), np.zeros((B, Q, T))
    for i in range(B):
        for q in range(Q):
            scores = {}
            for t in range(T):
                if mask is None or mask[i, t]:
                    scores[t] = np.dot(queries[i, q], keys[i, t]) / np.sqrt(D)
            top = np.max(keys[i] @ queries[i, q]) / np.sqrt(D)
            total = sum(np.exp(score - top) for score in scores.values())
            for t in scores:
                weights[i, q, t] = np.exp(scores[t] - top) / total
                outputs[i, q] += weights[i, q, t] * values[i, t]
    return outputs, weights


def occurrence_vector(states: Array, word_ids: Sequence[int | None], word: int) -> Array:
    """common: returns the first piece's vector, and not the mean of all pieces."""
    total = np.zeros(states.shape[1])
    count = 0
    for t in range(len(word_ids)):
        if word_ids[t] == word:
            total += states[t]
            count += 1
            break
    if count == 0:
        raise ValueError("no token belongs to that word")
    return total / count


def occurrence_vector(states: Array, word_ids: Sequence[int | None], word: int) -> Array:
    """subtle: skips None by truthiness, which skips word 0 as well."""
    total = np.zeros(states.shape[1])
    count = 0
    for t in range(len(word_ids)):
        if word_ids[t] and word_ids[t] == word:
            total += states[t]
            count += 1
    if count == 0:
        raise ValueError("no token belongs to that word")
    return total / count
