"""Arguments for the word_vectors unit."""

import numpy as np

from grading_tests.strategies import floats
from grading_tests.strategies.batches import axis_lengths, from_seed


@from_seed
def windowed_texts(rng, windows, lengths, repeats=False):
    length = rng.choice(lengths)
    text = rng.integers(3, size=length) if repeats else rng.permutation(20)[:length] + 1
    return text.tolist(), int(rng.choice(windows))


@from_seed
def sampling_inputs(rng, single=False, huge=False, ones=False):
    B, K, E = axis_lengths(rng, 3, ones)
    B, K = (1, 1) if single else (B, K)
    inputs, positives, negatives = floats(rng, B, E), floats(rng, B, E), floats(rng, B, K, E)
    if huge:  # the first entries alone bring each dot product near +900 or -900
        inputs[:, 0] = 30
        positives[:, 0], negatives[:, :, 0] = rng.choice([-30, 30], size=B), rng.choice([-30, 30], size=(B, K))
    return inputs, positives, negatives


@from_seed
def corpus_inputs(rng, several=False, by_distance=False):
    """One text of different ids, or several with repeats, of which some are empty. The highest id may not occur."""
    size = int(rng.integers(4, 7))
    if several:
        texts = [rng.integers(size - 1, size=rng.integers(7)).tolist() for _ in range(rng.integers(1, 4))]
    else:
        texts = [rng.permutation(size).tolist()]
    return texts, size, int(rng.integers(1, 4)), *([True] if by_distance else [])


@from_seed
def glove_inputs(rng, capped=False, zeros=False, ones=False):
    V, E = axis_lengths(rng, 2, ones)
    x_max = float(rng.choice([5, 10, 100]))
    counts = rng.choice([0.5, 1, 2, 3.5, 4, *([x_max, 2 * x_max, 150] if capped else [])], size=(V, V))
    if zeros:
        counts *= rng.random((V, V)) < 0.6
    parameters = floats(rng, V, E), floats(rng, V, E), floats(rng, V), floats(rng, V)
    return counts, *parameters, x_max, float(rng.choice([0.5, 0.75, 1]))


def spelled(rng, length, repeats=False):
    letters = rng.choice(list("anA"), length, p=[0.5, 0.4, 0.1]) if repeats else rng.permutation(list("cehilorstuw"))
    return "".join(letters[:length])


@from_seed
def ngram_inputs(rng, lengths, spreads, repeats=False):
    """A spread is longest - shortest. A spread of None leaves both to their defaults."""
    word, shortest, spread = spelled(rng, rng.choice(lengths), repeats), int(rng.integers(2, 5)), rng.choice(spreads)
    return (word,) if spread is None else (word, shortest, shortest + int(spread))


@from_seed
def subword_inputs(rng, known_shares, repeats=False, defaults=False):
    """The dict also holds runs that are too short or too long, and those of another word."""
    word = spelled(rng, rng.integers(4, 7) if repeats else rng.integers(2, 6), repeats)
    marked, share = f"<{word}>", rng.choice(known_shares)
    runs = sorted({marked[start:stop] for stop in range(len(marked) + 1) for start in range(stop - 1)})
    pieces = [run for run in runs if rng.random() < share] + ["<zy", "zy>"]
    rows = dict(zip(pieces, rng.permutation(len(pieces)).tolist(), strict=True))
    shortest = int(rng.integers(2, 4))
    lengths = () if defaults else (shortest, shortest + int(rng.integers(2)))
    return word, rows, floats(rng, len(rows), rng.integers(2, 4)), *lengths


def direction_pair(rng, E, same_length):
    """Far from parallel, and long enough that a guard in a denominator does not show."""
    while True:
        he = floats(rng, E, scale=2)
        she = rng.permutation(he) * rng.choice([-1, 1], E) if same_length else floats(rng, E, scale=4)
        norms = np.linalg.norm([he, she], axis=1)
        if norms.min() > 1 and abs(he @ she) < 0.7 * norms.prod():
            return he, she


@from_seed
def bias_inputs(rng, ranks, same_length=False, zero_row=False):
    *leading, E = axis_lengths(rng, rng.choice(ranks) + 1)
    vectors = floats(rng, *leading, E)
    vectors += np.sign(vectors)
    if zero_row:
        vectors[rng.random(leading) < 0.4] = 0
    return vectors, *direction_pair(rng, E, same_length)
