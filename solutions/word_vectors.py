"""Reference for exercises/word_vectors.py."""

from collections.abc import Mapping, Sequence

import numpy as np

from exercises.given import Array


def _around(centre: int, length: int, window: int) -> list[int]:
    span = range(max(centre - window, 0), min(centre + window + 1, length))
    return [position for position in span if position != centre]


def skipgram_pairs(text: Sequence[int], window: int) -> list[tuple[int, int]]:
    pairs = [(text[i], text[j]) for i in range(len(text)) for j in _around(i, len(text), window)]
    return pairs


def cbow_examples(text: Sequence[int], window: int) -> list[tuple[list[int], int]]:
    bags = [[text[j] for j in _around(i, len(text), window)] for i in range(len(text))]
    return [(bag, centre) for bag, centre in zip(bags, text, strict=True) if bag]


def negative_sampling_loss(inputs: Array, positives: Array, negatives: Array) -> tuple[float, Array, Array, Array]:
    batch = len(inputs)
    true_scores = np.einsum("be,be->b", inputs, positives)
    noise_scores = np.einsum("be,bke->bk", inputs, negatives)
    true_losses = np.logaddexp(0, -true_scores)  # -ln sigmoid(s), without rounding the sigmoid first
    noise_losses = np.logaddexp(0, noise_scores)
    loss = (true_losses.sum() + noise_losses.sum()) / batch
    d_true = (np.exp(-true_losses) - 1)[:, None] / batch
    d_noise = (1 - np.exp(-noise_losses))[:, :, None] / batch
    dinputs = d_true * positives + np.sum(d_noise * negatives, axis=1)
    return float(loss), dinputs, d_true * inputs, d_noise * inputs[:, None]


def cooccurrence(texts: Sequence[Sequence[int]], size: int, window: int, by_distance: bool = False) -> Array:
    counts = np.zeros((size, size))
    for text in texts:
        for i in range(len(text)):
            for j in _around(i, len(text), window):
                counts[text[i], text[j]] += 1 / abs(i - j) if by_distance else 1
    return counts


def glove_loss(
    counts: Array, words: Array, contexts: Array, word_bias: Array, context_bias: Array, x_max: float, alpha: float
) -> tuple[float, Array, Array, Array, Array]:
    logs = np.log(np.where(counts > 0, counts, 1.0))  # any finite number will do where the weight is 0
    weights = np.minimum(counts / x_max, 1.0) ** alpha
    errors = words @ contexts.T + word_bias[:, None] + context_bias - logs
    loss = np.sum(weights * errors**2)
    slopes = 2 * weights * errors
    return float(loss), slopes @ contexts, slopes.T @ words, slopes.sum(axis=1), slopes.sum(axis=0)


def char_ngrams(word: str, shortest: int = 3, longest: int = 6) -> list[str]:
    marked = f"<{word}>"
    spans = [(start, start + n) for n in range(shortest, longest + 1) for start in range(len(marked) - n + 1)]
    pieces = [marked[start:stop] for start, stop in spans]
    return pieces


def subword_vector(word: str, rows: Mapping[str, int], table: Array, shortest: int = 3, longest: int = 6) -> Array:
    pieces = char_ngrams(word, shortest, longest)
    known = [rows[piece] for piece in pieces if piece in rows]
    return table[known].sum(axis=0) / max(len(known), 1)


def bias_score(vectors: Array, he: Array, she: Array) -> Array:
    direction = he / np.linalg.norm(he) - she / np.linalg.norm(she)
    along = vectors @ direction / np.linalg.norm(direction)
    lengths = np.linalg.norm(vectors, axis=-1)
    return along / np.where(lengths > 0, lengths, 1.0)
