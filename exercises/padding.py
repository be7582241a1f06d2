"""Padding: from texts of any length to one rectangular batch of ids.

Four ids are reserved: PAD = 0, START = 1, UNK = 2 and UNUSED = 3. Words are taken exactly as they are given, so "The"
and "the" are two words. No function changes its arguments.
"""

import numpy as np

from exercises.given import PAD, START, UNK, UNUSED, Array


def build_vocabulary(texts: list[list[str]], size: int) -> dict[str, int]:
    """Return a dict from word to id, for texts that are lists of words.

    Count every occurrence of each word, in all texts together. The commonest word gets id 4, the next 5, and so on.
    Words with equal counts come in Python's string order, the order of `<` ("Zoo" comes before "ant").

    `size` includes the four reserved ids, which are not in the dict themselves: a word whose id would not be below
    `size` is left out. So a size of 4 or less gives an empty dict. A text, or the list of texts, may be empty.

    The Tokenizer of Keras 2 differs: it lowers the case, starts at 1, and breaks ties by first appearance.

    Example: build_vocabulary([["the", "film", "the"], ["bad", "plot"]], 7) is {"the": 4, "bad": 5, "film": 6}.
    """
    raise NotImplementedError


def encode(words: list[str], vocabulary: dict[str, int]) -> list[int]:
    """Return a list of START and then each word's id, with UNK for a word that is not in the vocabulary.

    The vocabulary holds the final ids, from 4 up. It may be empty, and so may `words`; the result still begins with
    START.

    Example: encode(["the", "odd", "film"], {"the": 4, "bad": 5, "film": 6}) is [1, 4, 2, 6].
    """
    raise NotImplementedError


def decode(ids: list[int] | Array, vocabulary: dict[str, int]) -> list[str]:
    """Return the list of words that the ids stand for.

    ids: a list or a 1-D integer array, possibly empty. Each id is reserved or in the vocabulary.
    vocabulary: word to id, with ids from 4 up, perhaps with gaps. Its entries may be in any order.

    PAD is dropped wherever it stands. The ids 1, 2 and 3 read "<START>", "<UNK>" and "<UNUSED>".

    Example: decode([0, 0, 1, 4, 2, 6], {"the": 4, "bad": 5, "film": 6}) is ["<START>", "the", "<UNK>", "film"].
    """
    raise NotImplementedError


def pad_sequences(
    sequences: list[list[int]], length: int, padding: str = "pre", truncating: str = "pre", value: int = 0
) -> Array:
    """Bring n lists of ids to one length (at least 1), and return a NumPy array of integers of shape (n, length).

    A shorter sequence is filled up with `value`: at the front if `padding` is "pre", at the end if it is "post".
    A longer one loses ids: from the front if `truncating` is "pre", from the end if it is "post".

    An empty sequence gives a row of `value`. An empty list of sequences gives shape (0, length).

    Raise ValueError if `padding` or `truncating` is any other word, even when nothing needs padding or cutting.

    These are Keras's defaults. PyTorch's pad_sequence pads at the end by default, and never cuts.

    Example: with sequences = [[5, 6], [4, 7, 8, 9]], pad_sequences(sequences, 3) is [[0, 5, 6], [7, 8, 9]], and
    pad_sequences(sequences, 3, padding="post", truncating="post") is [[5, 6, 0], [4, 7, 8]].
    """
    raise NotImplementedError


def coverage(lengths: list[int], cutoff: int) -> float:
    """Return the share of sequences, from 0 to 1, that stay whole when all are cut to at most `cutoff` ids.

    lengths: a list, never empty, with each sequence's length, in any order. A sequence of exactly `cutoff` ids stays
    whole, and so does an empty one.

    Example: coverage([120, 500, 80, 2500], 500) is 0.75.
    """
    raise NotImplementedError
