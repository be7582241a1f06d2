"""Reference for exercises/embeddings.py."""

from collections.abc import Sequence

import numpy as np

from exercises.given import Array


def one_hot(ids: Array, size: int) -> Array:
    ids = np.asarray(ids)
    matches = ids[..., None] == np.arange(size)
    return matches.astype(np.float64)


def embedding_lookup(table: Array, ids: Array) -> Array:
    table, ids = np.asarray(table), np.asarray(ids, dtype=np.int64)
    outside = (ids < 0) | (ids >= len(table))
    if outside.any():
        raise IndexError("an id is outside the table")
    return table[ids]


def embedding_backward(grad: Array, ids: Array, size: int) -> Array:
    grad, ids = np.asarray(grad), np.asarray(ids, dtype=np.int64)
    total = np.zeros((size, grad.shape[-1]))
    np.add.at(total, ids, grad)  # unlike +=, this adds once for each repeat of an id
    return total


def cosine_similarity(a: Array, b: Array) -> Array:
    a, b = np.asarray(a), np.asarray(b)
    dots = np.sum(a * b, axis=-1)
    norm_a = np.linalg.norm(a, axis=-1)
    norm_b = np.linalg.norm(b, axis=-1)
    norms = norm_a * norm_b
    divisor = np.where(norms == 0, 1.0, norms)  # a zero vector's dot product is already 0
    return dots / divisor


def cosine_distance(a: Array, b: Array) -> Array:
    similarity = cosine_similarity(a, b)
    return 1 - similarity


def nearest(table: Array, query: Array, k: int, exclude: Sequence[int] = ()) -> list[int]:
    scores = cosine_similarity(table, query)
    ranking = np.argsort(-scores, kind="stable").tolist()
    allowed = [row for row in ranking if row not in exclude]
    return allowed[:k]


def analogy(table: Array, a: int, b: int, c: int, k: int = 1) -> list[int]:
    rows = np.asarray(table)[[a, b, c]]
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    unit_a, unit_b, unit_c = rows / lengths
    query = unit_b - unit_a + unit_c
    return nearest(table, query, k, exclude=(a, b, c))
