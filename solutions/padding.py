"""Reference for exercises/padding.py."""

from collections import Counter

import numpy as np

from exercises.given import PAD, START, UNK, UNUSED, Array


def build_vocabulary(texts: list[list[str]], size: int) -> dict[str, int]:
    counts = Counter(word for text in texts for word in text)
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    numbered = enumerate(ranked, start=UNUSED + 1)
    return {word: index for index, word in numbered if index < size}


def encode(words: list[str], vocabulary: dict[str, int]) -> list[int]:
    ids = [vocabulary.get(word, UNK) for word in words]
    return [START, *ids]


def decode(ids: list[int] | Array, vocabulary: dict[str, int]) -> list[str]:
    reserved = {START: "<START>", UNK: "<UNK>", UNUSED: "<UNUSED>"}
    words = {index: word for word, index in vocabulary.items()}
    names = words | reserved
    return [names[index] for index in ids if index != PAD]


def pad_sequences(
    sequences: list[list[int]], length: int, padding: str = "pre", truncating: str = "pre", value: int = 0
) -> Array:
    if padding not in ("pre", "post") or truncating not in ("pre", "post"):
        raise ValueError('padding and truncating must each be "pre" or "post"')
    batch = np.full((len(sequences), length), value, dtype=np.int64)
    for row, sequence in enumerate(sequences):
        kept = sequence[-length:] if truncating == "pre" else sequence[:length]
        start = length - len(kept) if padding == "pre" else 0
        batch[row, start : start + len(kept)] = kept
    return batch


def coverage(lengths: list[int], cutoff: int) -> float:
    whole = sum(length <= cutoff for length in lengths)
    return whole / len(lengths)
