"""Cases for the sentiment unit. A call into torch is dear, so cases are few and hold their edges by construction."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from exercises.given import PAD, UNUSED
from grading_tests.strategies import floats, generators

GATES = {"rnn": 1, "gru": 3, "lstm": 4}
WORDS = ["good", "dull", "plot", "Great", "great", "don't", "the", "awful", "film", "The"]
ROWS = 6  # of the tiny models' tables

few_cases = settings(max_examples=10)  # half of them go to the kit
some_cases = settings(max_examples=18)


def model_weights(rng, cell, outputs):
    embedding_size, hidden_size = rng.permutation([2, 3]).tolist()
    gates = GATES[cell] * hidden_size
    return {
        "embedding.weight": floats(rng, ROWS, embedding_size),
        "recurrent.weight_ih": floats(rng, gates, embedding_size, scale=0.5),
        "recurrent.weight_hh": floats(rng, gates, hidden_size, scale=0.5),
        "recurrent.bias_ih": floats(rng, gates, scale=0.5),
        "recurrent.bias_hh": floats(rng, gates, scale=0.5),
        "dense.weight": floats(rng, outputs, hidden_size),
        "dense.bias": floats(rng, outputs),
    }


def full_reviews(rng, count, steps):
    """Ids without padding. START, UNK and UNUSED are among them, since they are no padding."""
    return rng.permutation(np.resize(np.arange(1, ROWS), count * steps)).reshape(count, steps)


def padded_reviews(rng, front, wide=False):
    """Four reviews, not sorted by length, one of a single word. Often even the longest is padded."""
    lengths = [2, 4, 1, 3] if rng.random() < 0.5 else [1, 3, 2, 4]
    # Only in rows of more than 16 ids does a sort that is not stable mix up the words.
    ids = full_reviews(rng, 4, int(rng.choice([18, 21] if wide else [4, 5, 5])))
    for row, length in enumerate(lengths):
        ids[row, length:] = PAD
        if front and row != 3:
            ids[row] = np.roll(ids[row], -length)
    return ids


def word_scores(rng, rows=ROWS):
    """The scores and the bias of the adapters' model."""
    return floats(rng, rows), float(floats(rng, 1)[0])


def batch(rng, size):
    """Ids and labels. A batch of several holds both labels."""
    return full_reviews(rng, size, 2), rng.permutation(np.resize(rng.permutation([0.0, 1.0]), size))


def gradient_norm(ids, labels, scores, bias):
    """The norm of the first step's gradient, so that a limit can be set clearly below or above it."""
    errors = (1 / (1 + np.exp(-scores[ids].sum(axis=1) - bias)) - labels) / len(ids)
    by_word = np.bincount(ids.ravel(), np.repeat(errors, ids.shape[1]))
    return float(np.hypot(np.linalg.norm(by_word), errors.sum()))


@st.composite
def steep_batches(draw):
    """A batch, a model on which its gradient has a norm above 0.7, and that norm."""
    rng = draw(generators)
    while True:
        ids, labels = batch(rng, 3)
        scores, bias = word_scores(rng)
        if (norm := gradient_norm(ids, labels, scores, bias)) > 0.7:
            return (ids, labels), scores, bias, norm


def labels_with(rng, zeros, ones):
    return rng.permutation([0] * zeros + [1] * ones)


def uneven_labels(rng, commonest):
    fewer = int(rng.integers(1, 4))
    more = fewer + int(rng.integers(1, 4))
    return labels_with(rng, fewer, more) if commonest else labels_with(rng, more, fewer)


def vocabulary_of(rng, size):
    """Word to id, with the entries not in the order of their ids. Also the words that were left out."""
    words = rng.permutation(WORDS).tolist()
    ids = np.roll(np.arange(size), 1) + UNUSED + 1
    return dict(zip(words[:size], ids.tolist(), strict=True)), words[size:]


@st.composite
def probe_inputs(draw, known, unknown=0):
    rng = draw(generators)
    vocabulary, others = vocabulary_of(rng, 5)
    words = rng.permutation([*rng.permutation(list(vocabulary))[:known], *others[:unknown]]).tolist()
    if unknown:  # a known word, but for its case
        words.append(str(rng.choice(list(vocabulary))).upper())
    return words, vocabulary, *word_scores(rng, 9)


@st.composite
def pretrained_inputs(draw, missing=0, extra=0):
    """A table, a vocabulary of four words, and vectors that lack `missing` of them and have `extra` others."""
    rng = draw(generators)
    vocabulary, others = vocabulary_of(rng, 4)
    width = int(rng.integers(2, 4))
    kept = rng.permutation(list(vocabulary)).tolist()[missing:]
    words = rng.permutation(kept + others[:extra]).tolist()
    return floats(rng, 8, width), vocabulary, {word: floats(rng, width) for word in words}
