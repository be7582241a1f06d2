"""A synthetic task: in each sentence, one word at a random place decides the label."""

from types import ModuleType

import numpy as np
import torch

from exercises.given import UNUSED, Array

from ._classifying import Comparison, Reviews, Task, compare, three_cells

WORDS = {
    "negative": "awful bad boring clumsy dreadful dull hated poor terrible weak",
    "positive": "brilliant charming excellent fine good great loved moving superb wonderful",
    "filler": "a actor and at camera cast director ending film in is it music of plot scene story the this was with",
}
GROUPS = {group: words.split() for group, words in WORDS.items()}
VOCABULARY = {word: index for index, word in enumerate(" ".join(WORDS.values()).split(), UNUSED + 1)}
LENGTH, EPOCHS, SENTENCES = 20, 20, 2000
SIZES = (UNUSED + 1 + len(VOCABULARY), 24, 32, 2)  # V = 45, E, H, outputs

TITLE = "Synthetic sentences with one decisive word"
LECTURES = {"RNN": 0.6600, "LSTM": 0.9975, "GRU": 1.0}
LECTURES_ON_IMDB = {"RNN": 0.6523, "LSTM": 0.7357, "GRU": 0.7570, "majority": 0.5130}


def _ids(group: str) -> list[int]:
    return [VOCABULARY[word] for word in GROUPS[group]]


def _sentences(count: int, length: int, rng: np.random.Generator) -> Reviews:
    labels = rng.integers(2, size=count)
    ids = rng.choice(_ids("filler"), size=(count, length))
    decisive = np.where(labels, rng.choice(_ids("positive"), count), rng.choice(_ids("negative"), count))
    ids[np.arange(count), rng.integers(length, size=count)] = decisive
    return Reviews(list(torch.tensor(ids)), labels)


def generate(sentences: int, seed: int, length: int = LENGTH) -> Task:
    """That many sentences to train on, and half as many to test."""
    rng = np.random.default_rng(seed)
    return Task(_sentences(sentences, length, rng), _sentences((sentences + 1) // 2, length, rng), VOCABULARY)


def distances(reviews: Reviews) -> Array:
    """For each sentence, how many words follow the decisive one."""
    return np.isin(torch.stack(reviews.ids).numpy(), _ids("filler"), invert=True)[:, ::-1].argmax(axis=1)


def compare_cells(sentiment: ModuleType, task: Task, epochs: int, seed: int) -> Comparison:
    return compare(sentiment, three_cells(sentiment, *SIZES), task, epochs, seed)
