from itertools import chain

import numpy as np

from exercises.given import PAD, START, UNK, UNUSED

_RESERVED = {START: "<START>", UNK: "<UNK>", UNUSED: "<UNUSED>"}


def build_vocabulary(texts, size):
    words, counts = np.unique(np.array(list(chain.from_iterable(texts)), dtype=object), return_counts=True)
    return dict(zip(words[np.argsort(-counts, kind="stable")], range(UNUSED + 1, size)))


def encode(words, vocabulary):
    return np.r_[START, np.fromiter((vocabulary.get(w, UNK) for w in words), dtype=int)].tolist()


def decode(ids, vocabulary):
    ids = np.asarray(ids, dtype=int)
    names = _RESERVED | dict(zip(vocabulary.values(), vocabulary))
    return list(map(names.__getitem__, ids[ids != PAD]))


def _is_pre(side):
    return ("post", "pre").index(side)


def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    pad_front, cut_front = _is_pre(padding), _is_pre(truncating)
    sizes = np.fromiter(map(len, sequences), dtype=int)[:, None]
    flat = np.fromiter(chain(*sequences, [value]), dtype=np.int64)
    source = np.arange(length) + (sizes - length) * np.where(sizes > length, cut_front, pad_front)
    return flat[np.where((source >= 0) & (source < sizes), source + sizes.cumsum(0) - sizes, -1)]


def coverage(lengths, cutoff):
    return np.searchsorted(np.sort(lengths), cutoff, side="right") / len(lengths)
