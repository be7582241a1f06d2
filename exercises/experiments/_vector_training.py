"""Trains the four kinds of word vector. The examples, losses and gradients all come from the word_vectors unit."""

from collections.abc import Sequence
from types import ModuleType

import numpy as np

from exercises.given import Array

from . import progress

SIZE, WINDOW, NEGATIVES, BATCH, LEARNING_RATE = 24, 4, 5, 256, 0.02
X_MAX, ALPHA = 100.0, 0.75


class Adam:
    """Updates the arrays in place, at a rate that falls to zero over the run, as word2vec's does."""

    def __init__(self, parameters: list[Array], updates: int) -> None:
        self.parameters, self.updates, self.done = parameters, updates, 0
        self.means = [np.zeros_like(each) for each in parameters]
        self.squares = [np.zeros_like(each) for each in parameters]

    def step(self, gradients: Sequence[Array]) -> None:
        rate = LEARNING_RATE * (1 - self.done / self.updates)
        self.done += 1
        for parameter, gradient, mean, square in zip(self.parameters, gradients, self.means, self.squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (np.square(gradient) - square)
            parameter -= rate * mean / (1 - 0.9**self.done) / (np.sqrt(square / (1 - 0.999**self.done)) + 1e-8)


def _shares(bags: Sequence[Sequence[int]], size: int) -> Array:
    """A row for each bag, with the share that each id has in it."""
    return np.array([np.bincount(bag, minlength=size) / len(bag) for bag in bags], dtype=np.float32)


class Trainer:
    """Each method returns a (V, SIZE) table for the same texts."""

    def __init__(
        self, word_vectors: ModuleType, texts: list[list[int]], words: list[str], updates: int, rng: np.random.Generator
    ) -> None:
        self.unit, self.texts, self.words, self.updates, self.rng = word_vectors, texts, words, updates, rng
        self.single = _shares([[word] for word in range(len(words))], len(words))
        self.pairs = np.array([pair for text in texts for pair in word_vectors.skipgram_pairs(text, WINDOW)], dtype=int)
        self.noise = np.bincount(np.concatenate(texts)) ** 0.75  # rare words are drawn more often than they occur
        self.noise /= self.noise.sum()

    def skipgram(self) -> Array:
        return self._predict("skip-gram", self.single, self.pairs, self.single)

    def cbow(self) -> Array:
        examples = [example for text in self.texts for example in self.unit.cbow_examples(text, WINDOW)]
        bags = _shares([neighbours for neighbours, _ in examples], len(self.words))
        pairs = np.array([(bag, centre) for bag, (_, centre) in enumerate(examples)], dtype=int)
        return self._predict("CBOW", bags, pairs, self.single)

    def fasttext(self) -> tuple[Array, dict[str, int], Array]:
        """Skip-gram on the mean of a word's own row and its pieces'. Also returns the pieces' rows and table."""
        spellings = [self.unit.char_ngrams(word) for word in self.words]
        pieces = sorted({piece for spelling in spellings for piece in spelling})
        rows = {piece: row for row, piece in enumerate(pieces, len(self.words))}
        bags = [[word, *map(rows.__getitem__, spelling)] for word, spelling in enumerate(spellings)]
        parts = _shares(bags, len(self.words) + len(rows))
        table = self._predict("fastText", self.single, self.pairs, parts)
        return parts @ table, rows, table

    def glove(self, add_one: bool) -> Array:
        size = len(self.words)
        counts = np.asarray(self.unit.cooccurrence(self.texts, size, WINDOW, True), dtype=float) + add_one
        parameters = [self._random(size), self._random(size), np.zeros(size), np.zeros(size)]
        optimiser = Adam(parameters, self.updates)
        for _ in progress(range(self.updates), "Training GloVe"):
            optimiser.step(self.unit.glove_loss(counts, *parameters, X_MAX, ALPHA)[1:])
        return parameters[0] + parameters[1]  # as GloVe's authors do

    def _random(self, rows: int) -> Array:
        return self.rng.uniform(-0.5, 0.5, (rows, SIZE)) / SIZE

    def _predict(self, name: str, bags: Array, pairs: Array, parts: Array) -> Array:
        """Negative sampling on (row of bags, word to predict) pairs. `parts` says which rows make up each word."""
        table, outputs = self._random(parts.shape[1]), np.zeros((len(self.words), SIZE))
        optimiser, parts = Adam([table, outputs], self.updates), parts.astype(float)
        for _ in progress(range(self.updates), f"Training {name}"):
            chosen, true = self.rng.choice(pairs, BATCH).T
            drawn = self.rng.choice(len(self.words), (BATCH, NEGATIVES), p=self.noise)
            mix = bags[chosen]
            _, d_mixed, d_true, d_drawn = self.unit.negative_sampling_loss(
                mix @ (parts @ table), outputs[true], outputs[drawn]
            )
            d_outputs = self.single[true].T @ d_true + np.tensordot(self.single[drawn], d_drawn, ([0, 1], [0, 1]))
            optimiser.step([parts.T @ (mix.T @ d_mixed), d_outputs])
        return table
