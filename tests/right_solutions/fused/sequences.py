from collections.abc import Callable

import numpy as np

from exercises.given import PAD, START, Array

State = tuple[Array, ...]
Cell = Callable[[Array, State], State]
Encoder = Callable[[Array, Array], tuple[Array, State]]


def unroll(cell: Cell, xs: Array, state: State, mask: Array | None = None) -> tuple[Array, State]:
    real = np.ones(xs.shape[:2], bool) if mask is None else mask
    packed, seen = np.stack(state), []
    for x, keep in zip(xs.swapaxes(0, 1), real.T):
        packed = np.where(keep[None, :, None], np.stack(cell(x, tuple(packed))), packed)
        seen.append(packed[0])
    return np.einsum("tbh,bt->bth", np.array(seen), real.astype(float)), tuple(packed)


def many_to_one(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    last = mask.cumsum(1).argmax(1)
    return np.einsum("bh,hk->bk", np.take_along_axis(outputs, last[:, None, None], 1)[:, 0], W) + b


def one_to_many(cell: Cell, x: Array, state: State, W: Array, b: Array, steps: int) -> Array:
    def _results(y, s):
        for _ in range(steps):
            s = cell(y, s)
            y = np.einsum("bh,hd->bd", s[0], W) + b
            yield y

    return np.array(list(_results(x, state))).swapaxes(0, 1)


def many_to_many(outputs: Array, mask: Array, W: Array, b: Array) -> Array:
    result = np.zeros(mask.shape + b.shape)
    result[mask] = np.einsum("nh,hk->nk", outputs[mask], W) + b
    return result


def encode_decode(
    encoder: Encoder, decoder: Cell, source: Array, table: Array, W: Array, b: Array, end: int, limit: int
) -> list[list[int]]:
    state = encoder(table.take(source, 0), source != PAD)[1]
    ids = np.full((len(source), limit + 1), START)
    for t in range(limit):
        state = decoder(table[ids[:, t]], state)
        ids[:, t + 1] = (np.einsum("bh,hv->bv", state[0], W) + b).argmax(1)
    alive = np.logical_and.accumulate(ids[:, 1:] != end, axis=1)
    return [list(row[keep]) for row, keep in zip(ids[:, 1:], alive)]
