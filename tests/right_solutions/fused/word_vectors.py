from collections.abc import Mapping, Sequence

import numpy as np

from exercises.given import Array


def _near(n, window):
    gap = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    return (gap > 0) & (gap <= window)


def _unit(v):
    norm = np.sqrt(np.einsum("...e,...e->...", v, v))[..., None]
    return v / np.where(norm > 0, norm, 1)


def skipgram_pairs(text: Sequence[int], window: int) -> list[tuple[int, int]]:
    return list(map(tuple, np.asarray(text, int)[np.argwhere(_near(len(text), window))]))


def cbow_examples(text: Sequence[int], window: int) -> list[tuple[list[int], int]]:
    ids = np.asarray(text, int)
    return [(list(ids[row]), centre) for row, centre in zip(_near(len(ids), window), ids) if row.any()]


def negative_sampling_loss(inputs: Array, positives: Array, negatives: Array) -> tuple[float, Array, Array, Array]:
    others = np.concatenate([positives[:, None], negatives], axis=1)
    sign = np.r_[-1.0, np.ones(negatives.shape[1])]
    s = np.einsum("be,bke,k->bk", inputs, others, sign)
    ds = sign * (0.5 + 0.5 * np.tanh(s / 2)) / len(s)
    dothers = np.einsum("bk,be->bke", ds, inputs)
    return np.logaddexp(0, s).sum(1).mean(), np.einsum("bk,bke->be", ds, others), dothers[:, 0], dothers[:, 1:]


def cooccurrence(texts: Sequence[Sequence[int]], size: int, window: int, by_distance: bool = False) -> Array:
    half = np.zeros((size, size), float if by_distance else int)
    for text in texts:
        ids = np.asarray(text, int)
        for d in range(1, min(window + 1, len(ids))):
            np.add.at(half, (ids[:-d], ids[d:]), 1 / d if by_distance else 1)
    return half + half.T


def glove_loss(
    counts: Array, words: Array, contexts: Array, word_bias: Array, context_bias: Array, x_max: float, alpha: float
) -> tuple[float, Array, Array, Array, Array]:
    logs = np.log(np.where(counts > 0, counts, 1))
    error = np.einsum("ie,je->ij", words, contexts) + np.add.outer(word_bias, context_bias) - logs
    slope = 2 * np.minimum(counts / x_max, 1) ** alpha * error
    return np.einsum("ij,ij->", slope, error) / 2, slope @ contexts, slope.T @ words, slope.sum(1), slope.sum(0)


def char_ngrams(word: str, shortest: int = 3, longest: int = 6) -> list[str]:
    marked = f"<{word}>"
    return ["".join(run) for n in range(shortest, longest + 1) for run in zip(*(marked[k:] for k in range(n)))]


def subword_vector(word: str, rows: Mapping[str, int], table: Array, shortest: int = 3, longest: int = 6) -> Array:
    found = np.array([rows.get(piece, -1) for piece in char_ngrams(word, shortest, longest)], int)
    uses = np.bincount(found[found >= 0], minlength=len(table))
    return np.einsum("n,ne->e", uses / max(uses.sum(), 1), table)


def bias_score(vectors: Array, he: Array, she: Array) -> Array:
    return np.einsum("...e,e->...", _unit(vectors), _unit(_unit(he) - _unit(she)))
