# ruff: noqa: F811, F821
import numpy as np


def softmax_with_temperature(logits, temperature):
    """common: subtracts the maximum of the whole array, so a row far below it gives NaN."""
    if temperature < 0:
        raise ValueError("temperature < 0")
    if temperature == 0:
        return (np.arange(logits.shape[-1]) == np.argmax(logits, axis=-1)[..., None]) * 1.0
    e = np.exp((logits - np.max(logits)) / temperature)
    return e / np.sum(e, axis=-1, keepdims=True)


def softmax_with_temperature(logits, temperature):
    """common: at T = 0 every one of the largest logits gets 1."""
    top = logits.max(axis=-1, keepdims=True)
    if temperature > 0:
        p = np.exp((logits - top) / temperature)
        p /= p.sum(axis=-1, keepdims=True)
        return p
    elif temperature == 0:
        return np.where(logits == top, 1.0, 0.0)
    raise ValueError("negative temperature")


def softmax_with_temperature(logits, temperature):
    """subtle: tempers the finished probabilities, so those that underflowed stay 0 even at a high T."""
    if temperature < 0:
        raise ValueError(temperature)

    def one_row(row):
        if temperature == 0:
            p = np.zeros(len(row))
            p[row.argmax()] = 1
            return p
        p = np.exp(row - row.max()) ** (1 / temperature)
        return p / p.sum()

    return np.apply_along_axis(one_row, -1, logits)


def softmax_with_temperature(logits, temperature):
    """subtle: shifts a reshaped view in place, which changes the caller's logits."""
    if temperature < 0:
        raise ValueError("T must not be negative")
    rows = logits.reshape(-1, logits.shape[-1])
    probs = np.zeros(rows.shape)
    for n, row in enumerate(rows):
        if temperature:
            row -= row.max()
            probs[n] = np.exp(row / temperature) / np.exp(row / temperature).sum()
        else:
            probs[n, np.argmax(row)] = 1.0
    return probs.reshape(logits.shape)


def sample_index(probabilities, u):
    """common: searchsorted's default side accepts a total that equals u."""
    i = int(np.searchsorted(np.cumsum(probabilities), u))
    return i if i < len(probabilities) else int(np.nonzero(probabilities)[0][-1])


def sample_index(probabilities, u):
    """common: falls back on the very last index, even if its probability is 0."""
    running = 0.0
    for index, p in enumerate(probabilities):
        running += p
        if u < running:
            break
    return index


def sample_index(probabilities, u):
    """subtle: takes argmax's 0 for "not found", so a true index 0 goes to the fallback."""
    first = int(np.argmax(probabilities.cumsum() > u))
    return first or max(i for i, p in enumerate(probabilities) if p > 0)


def sample_index(probabilities, u):
    """subtle: the fallback counts the positive entries, which is off when a zero comes before the last of them."""
    from itertools import accumulate

    fallback = int((probabilities > 0).sum()) - 1
    return next((i for i, total in enumerate(accumulate(probabilities)) if total > u), fallback)
