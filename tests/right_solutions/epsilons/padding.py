from collections import Counter

import numpy as np

from exercises.given import PAD, START, UNK


def build_vocabulary(texts, size):
    counter = Counter()
    for tokens in texts:
        counter.update(tokens)
    itos = sorted(sorted(counter), key=counter.get, reverse=True)
    return {token: np.int64(i) for i, token in enumerate(itos, 4) if i < size}


def encode(words, vocabulary):
    return list(np.array([START] + [vocabulary.get(token, UNK) for token in words], dtype=np.int64))


def decode(ids, vocabulary):
    itos = dict(enumerate(["<PAD>", "<START>", "<UNK>", "<UNUSED>"]))
    itos.update((i, token) for token, i in vocabulary.items())
    return [itos[i.item()] for i in np.asarray(ids) if i != PAD]


def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    if not {padding, truncating} <= {"pre", "post"}:
        raise ValueError(f"expected 'pre' or 'post', got {padding!r} and {truncating!r}")
    batch = np.full((len(sequences), length), value, dtype=np.int32)
    for row, seq in zip(batch, sequences):
        seq = np.asarray(seq[-length:] if truncating == "pre" else seq[:length], dtype=np.int32)
        start = length - len(seq) if padding == "pre" else 0
        row[start : start + len(seq)] = seq
    return batch


def coverage(lengths, cutoff):
    return (np.asarray(lengths) <= cutoff).astype(np.float64).mean()
