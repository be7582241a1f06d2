import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal
from torch.nn.utils.rnn import pad_sequence

from solutions import padding

WORDS = ["Zoo", "ant", "bad", "film", "the", "10", "9"]
VOCABULARY = {"the": 4, "bad": 5, "film": 6}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("size", [0, 3, 4, 5, 8, 50])
def test_a_words_id_counts_the_words_that_beat_it(rng, size):
    texts = [rng.choice(WORDS, size=length).tolist() for length in (6, 0, 9)]
    count = [word for text in texts for word in text].count
    seen = [word for word in WORDS if count(word)]
    ids = {
        word: 4 + sum(count(other) > count(word) or (count(other) == count(word) and other < word) for other in seen)
        for word in seen
    }
    assert padding.build_vocabulary(texts, size) == {word: index for word, index in ids.items() if index < size}


def test_decoding_undoes_encoding_and_padding(rng):
    words = rng.choice(WORDS, size=12).tolist()
    [row] = padding.pad_sequences([padding.encode(words, VOCABULARY)], 20)
    assert padding.decode(row, VOCABULARY) == ["<START>", *(word if word in VOCABULARY else "<UNK>" for word in words)]


@pytest.mark.parametrize("pad_side", ["pre", "post"])
@pytest.mark.parametrize("cut_side", ["pre", "post"])
def test_padding_matches_torch(rng, pad_side, cut_side):
    sequences = [rng.integers(50, size=length).tolist() for length in (3, 0, 7, 4, 1)]
    kept = [list(sequence) for sequence in sequences]
    for sequence in kept:
        while len(sequence) > 4:
            sequence.pop(0 if cut_side == "pre" else -1)
    tensors = [torch.tensor(sequence, dtype=torch.int64) for sequence in kept]
    side = "left" if pad_side == "pre" else "right"
    expected = pad_sequence(tensors, batch_first=True, padding_value=-1, padding_side=side).numpy()
    assert_array_equal(padding.pad_sequences(sequences, 4, pad_side, cut_side, -1), expected, strict=True)


def test_no_sequences_give_no_rows():
    assert padding.pad_sequences([], 3).shape == (0, 3)


@pytest.mark.parametrize("option", ["padding", "truncating"])
def test_an_unknown_side_is_rejected_even_if_unused(option):
    with pytest.raises(ValueError, match="pre"):
        padding.pad_sequences([], 3, **{option: "left"})


def test_coverage_is_the_share_that_cutting_leaves_unchanged(rng):
    lengths = rng.integers(10, size=40).tolist()
    assert padding.coverage(lengths, 5) == np.mean([range(length)[:5] == range(length) for length in lengths])


def test_worked_examples():
    assert padding.build_vocabulary([["the", "film", "the"], ["bad", "plot"]], 7) == VOCABULARY
    assert padding.encode(["the", "odd", "film"], VOCABULARY) == [1, 4, 2, 6]
    assert padding.decode([0, 0, 1, 4, 2, 6], VOCABULARY) == ["<START>", "the", "<UNK>", "film"]
    assert padding.pad_sequences([[5, 6], [4, 7, 8, 9]], 3).tolist() == [[0, 5, 6], [7, 8, 9]]
    assert padding.pad_sequences([[5, 6], [4, 7, 8, 9]], 3, "post", "post").tolist() == [[5, 6, 0], [4, 7, 8]]
    assert padding.coverage([120, 500, 80, 2500], 500) == 0.75
