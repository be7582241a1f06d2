from collections.abc import Mapping, Sequence

import numpy as np

from exercises.given import Array


def skipgram_pairs(text: Sequence[int], window: int) -> list[tuple[int, int]]:
    pairs = []
    for i in range(len(text)):
        for j in range(i - window, i + window + 1):
            if j != i and 0 <= j < len(text):
                pairs.append((text[i], text[j]))
    return pairs


def cbow_examples(text: Sequence[int], window: int) -> list[tuple[list[int], int]]:
    examples = []
    for i in range(len(text)):
        neighbours = []
        for j in range(i - window, i + window + 1):
            if j != i and 0 <= j < len(text):
                neighbours.append(text[j])
        if neighbours:
            examples.append((neighbours, text[i]))
    return examples


def negative_sampling_loss(inputs: Array, positives: Array, negatives: Array) -> tuple[float, Array, Array, Array]:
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
    return float(loss / B), dinputs / B, dpositives / B, dnegatives / B


def cooccurrence(texts: Sequence[Sequence[int]], size: int, window: int, by_distance: bool = False) -> Array:
    counts = np.zeros((size, size))
    for text in texts:
        for i, j in skipgram_pairs(list(range(len(text))), window):
            if by_distance:
                counts[text[i], text[j]] += 1 / abs(i - j)
            else:
                counts[text[i], text[j]] += 1
    return counts


def glove_loss(
    counts: Array, words: Array, contexts: Array, word_bias: Array, context_bias: Array, x_max: float, alpha: float
) -> tuple[float, Array, Array, Array, Array]:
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
                slope = 2 * weight * error
                dwords[i] += slope * contexts[j]
                dcontexts[j] += slope * words[i]
                dword_bias[i] += slope
                dcontext_bias[j] += slope
    return float(loss), dwords, dcontexts, dword_bias, dcontext_bias


def char_ngrams(word: str, shortest: int = 3, longest: int = 6) -> list[str]:
    marked = "<" + word + ">"
    pieces = []
    for n in range(shortest, longest + 1):
        for start in range(len(marked) - n + 1):
            pieces.append(marked[start : start + n])
    return pieces


def subword_vector(word: str, rows: Mapping[str, int], table: Array, shortest: int = 3, longest: int = 6) -> Array:
    total = np.zeros(table.shape[1])
    count = 0
    for piece in char_ngrams(word, shortest, longest):
        if piece in rows:
            total += table[rows[piece]]
            count += 1
    if count == 0:
        return total
    return total / count


def bias_score(vectors: Array, he: Array, she: Array) -> Array:
    direction = he / np.linalg.norm(he) - she / np.linalg.norm(she)
    scores = []
    for v in vectors.reshape(-1, len(he)):
        if np.linalg.norm(v) == 0:
            scores.append(0.0)
        else:
            scores.append(np.dot(v, direction) / (np.linalg.norm(v) * np.linalg.norm(direction)))
    if vectors.ndim == 1:
        return float(scores[0])
    return np.array(scores).reshape(vectors.shape[:-1])
