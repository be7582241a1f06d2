# ruff: noqa: F811
from collections.abc import Mapping, Sequence

import numpy as np

from exercises.given import Array


def skipgram_pairs(text: Sequence[int], window: int) -> list[tuple[int, int]]:
    """common: the window reaches one word too few to the right."""
    pairs = []
    for i in range(len(text)):
        for j in range(i - window, i + window):
            if j != i and 0 <= j < len(text):
                pairs.append((text[i], text[j]))
    return pairs


def skipgram_pairs(text: Sequence[int], window: int) -> list[tuple[int, int]]:
    """subtle: leaves out the centre by id and not by position, so an equal id nearby is lost."""
    pairs = []
    for i in range(len(text)):
        for j in range(i - window, i + window + 1):
            if 0 <= j < len(text) and text[j] != text[i]:
                pairs.append((text[i], text[j]))
    return pairs


def cbow_examples(text: Sequence[int], window: int) -> list[tuple[list[int], int]]:
    """common: slices from i - window without a floor, so words near the start lose their left neighbours."""
    examples = []
    for i in range(len(text)):
        neighbours = list(text[i - window : i]) + list(text[i + 1 : i + window + 1])
        if neighbours:
            examples.append((neighbours, text[i]))
    return examples


def cbow_examples(text: Sequence[int], window: int) -> list[tuple[list[int], int]]:
    """subtle: tests for neighbours with any(), so a word whose neighbours are all id 0 gives no example."""
    examples = []
    for i in range(len(text)):
        neighbours = []
        for j in range(i - window, i + window + 1):
            if j != i and 0 <= j < len(text):
                neighbours.append(text[j])
        if any(neighbours):
            examples.append((neighbours, text[i]))
    return examples


def negative_sampling_loss(inputs: Array, positives: Array, negatives: Array) -> tuple[float, Array, Array, Array]:
    """common: the loss is a mean over the batch, but the gradients are those of the sum."""

    def sigmoid(s):
        return np.exp(-np.logaddexp(0, -s))

    B, K, _ = negatives.shape
    loss = 0.0
    dinputs, dpositives, dnegatives = np.zeros(inputs.shape), np.zeros(positives.shape), np.zeros(negatives.shape)
    for i in range(B):
        s = np.dot(inputs[i], positives[i])
        loss += np.logaddexp(0, -s)
        dinputs[i] = (sigmoid(s) - 1) * positives[i]
        dpositives[i] = (sigmoid(s) - 1) * inputs[i]
        for k in range(K):
            s = np.dot(inputs[i], negatives[i, k])
            loss += np.logaddexp(0, s)
            dinputs[i] += sigmoid(s) * negatives[i, k]
            dnegatives[i, k] = sigmoid(s) * inputs[i]
    return float(loss / B), dinputs, dpositives, dnegatives


def negative_sampling_loss(inputs: Array, positives: Array, negatives: Array) -> tuple[float, Array, Array, Array]:
    """subtle: takes the negatives' loss as -ln(1 - sigmoid(s)), which is infinite for a large dot product."""

    def sigmoid(s):
        return np.exp(-np.logaddexp(0, -s))

    B, K, _ = negatives.shape
    loss = 0.0
    dinputs, dpositives, dnegatives = np.zeros(inputs.shape), np.zeros(positives.shape), np.zeros(negatives.shape)
    for i in range(B):
        s = np.dot(inputs[i], positives[i])
        loss += np.logaddexp(0, -s)
        dinputs[i] = (sigmoid(s) - 1) * positives[i]
        dpositives[i] = (sigmoid(s) - 1) * inputs[i]
        for k in range(K):
            s = np.dot(inputs[i], negatives[i, k])
            loss -= np.log(1 - sigmoid(s))
            dinputs[i] += sigmoid(s) * negatives[i, k]
            dnegatives[i, k] = sigmoid(s) * inputs[i]
    return float(loss / B), dinputs / B, dpositives / B, dnegatives / B


def cooccurrence(texts: Sequence[Sequence[int]], size: int, window: int, by_distance: bool = False) -> Array:
    """common: joins the texts, so windows reach from one into the next."""
    counts = np.zeros((size, size))
    text = [word for one in texts for word in one]
    for i in range(len(text)):
        for j in range(max(0, i - window), min(len(text), i + window + 1)):
            if j != i:
                counts[text[i], text[j]] += 1 / abs(i - j) if by_distance else 1
    return counts


def cooccurrence(texts: Sequence[Sequence[int]], size: int, window: int, by_distance: bool = False) -> Array:
    """subtle: adds with += on index arrays, which counts a pair once however often a text has it at one distance."""
    counts = np.zeros((size, size))
    for text in texts:
        ids = np.array(text, dtype=int)
        for d in range(1, window + 1):
            amount = 1 / d if by_distance else 1
            counts[ids[:-d], ids[d:]] += amount
            counts[ids[d:], ids[:-d]] += amount
    return counts


def glove_loss(
    counts: Array, words: Array, contexts: Array, word_bias: Array, context_bias: Array, x_max: float, alpha: float
) -> tuple[float, Array, Array, Array, Array]:
    """common: the gradients miss the factor 2 of the square."""
    V = len(counts)
    loss = 0.0
    dwords, dcontexts = np.zeros(words.shape), np.zeros(contexts.shape)
    dword_bias, dcontext_bias = np.zeros(V), np.zeros(V)
    for i in range(V):
        for j in range(V):
            x = counts[i, j]
            if x > 0:
                error = np.dot(words[i], contexts[j]) + word_bias[i] + context_bias[j] - np.log(x)
                weight = (x / x_max) ** alpha if x < x_max else 1.0
                loss += weight * error**2
                slope = weight * error
                dwords[i] += slope * contexts[j]
                dcontexts[j] += slope * words[i]
                dword_bias[i] += slope
                dcontext_bias[j] += slope
    return float(loss), dwords, dcontexts, dword_bias, dcontext_bias


def glove_loss(
    counts: Array, words: Array, contexts: Array, word_bias: Array, context_bias: Array, x_max: float, alpha: float
) -> tuple[float, Array, Array, Array, Array]:
    """subtle: skips counts below 1, although a count need not be whole."""
    V = len(counts)
    loss = 0.0
    dwords, dcontexts = np.zeros(words.shape), np.zeros(contexts.shape)
    dword_bias, dcontext_bias = np.zeros(V), np.zeros(V)
    for i in range(V):
        for j in range(V):
            x = counts[i, j]
            if x >= 1:
                error = np.dot(words[i], contexts[j]) + word_bias[i] + context_bias[j] - np.log(x)
                weight = (x / x_max) ** alpha if x < x_max else 1.0
                loss += weight * error**2
                slope = 2 * weight * error
                dwords[i] += slope * contexts[j]
                dcontexts[j] += slope * words[i]
                dword_bias[i] += slope
                dcontext_bias[j] += slope
    return float(loss), dwords, dcontexts, dword_bias, dcontext_bias


def char_ngrams(word: str, shortest: int = 3, longest: int = 6) -> list[str]:
    """common: leaves out the pieces of the longest length."""
    marked = "<" + word + ">"
    pieces = []
    for n in range(shortest, longest):
        for start in range(len(marked) - n + 1):
            pieces.append(marked[start : start + n])
    return pieces


def char_ngrams(word: str, shortest: int = 3, longest: int = 6) -> list[str]:
    """subtle: lowercases the word."""
    marked = "<" + word.lower() + ">"
    pieces = []
    for n in range(shortest, longest + 1):
        for start in range(len(marked) - n + 1):
            pieces.append(marked[start : start + n])
    return pieces


def subword_vector(word: str, rows: Mapping[str, int], table: Array, shortest: int = 3, longest: int = 6) -> Array:
    """common: divides by the number of all pieces, known or not."""
    total = np.zeros(table.shape[1])
    count = 0
    for piece in char_ngrams(word, shortest, longest):
        if piece in rows:
            total += table[rows[piece]]
        count += 1
    if count == 0:
        return total
    return total / count


def subword_vector(word: str, rows: Mapping[str, int], table: Array, shortest: int = 3, longest: int = 6) -> Array:
    """subtle: tests a piece with rows.get, so the piece in row 0 counts as unknown."""
    total = np.zeros(table.shape[1])
    count = 0
    for piece in char_ngrams(word, shortest, longest):
        if rows.get(piece):
            total += table[rows[piece]]
            count += 1
    if count == 0:
        return total
    return total / count


def bias_score(vectors: Array, he: Array, she: Array) -> Array:
    """common: takes he - she as the direction, without making each a unit vector first."""
    direction = he - she
    scores = []
    for v in vectors.reshape(-1, len(he)):
        if np.linalg.norm(v) == 0:
            scores.append(0.0)
        else:
            scores.append(np.dot(v, direction) / (np.linalg.norm(v) * np.linalg.norm(direction)))
    if vectors.ndim == 1:
        return float(scores[0])
    return np.array(scores).reshape(vectors.shape[:-1])


def bias_score(vectors: Array, he: Array, she: Array) -> Array:
    """subtle: returns the scores flat, which is the wrong shape for three axes or more."""
    direction = he / np.linalg.norm(he) - she / np.linalg.norm(she)
    scores = []
    for v in vectors.reshape(-1, len(he)):
        if np.linalg.norm(v) == 0:
            scores.append(0.0)
        else:
            scores.append(np.dot(v, direction) / (np.linalg.norm(v) * np.linalg.norm(direction)))
    if vectors.ndim == 1:
        return float(scores[0])
    return np.array(scores)
