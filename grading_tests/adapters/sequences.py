"""Toy cells and encoders for the exercises that take one. A check names the one that it wants."""

import numpy as np


def _add(x, state):
    """The cell of the worked examples. A second part, if there is one, counts the steps."""
    return (state[0] + x, *(part + 1 for part in state[1:]))


def _mix(x, state):
    """Every part depends on the input and on every old part, and moves even when the input is zero."""
    drive = np.sum(x * np.arange(1, np.shape(x)[-1] + 1), axis=-1, keepdims=True)
    blend = sum(part / rank for rank, part in enumerate(state, 1))
    return tuple(np.sin(blend + drive + rank * np.arange(1, blend.shape[-1] + 1)) for rank in range(1, len(state) + 1))


_CELLS = {"add": _add, "mix": _mix}


def _summing_encoder(parts):
    """Adds up the real steps' vectors, so H = D. Further parts of the state are multiples of the first."""

    def encoder(xs, mask):
        real = np.asarray(mask)[:, :, None]
        totals = np.cumsum(xs * real, axis=1)
        return totals * real, tuple(totals[:, -1] * rank for rank in range(1, parts + 1))

    return encoder


def unroll_with(unroll, cell, xs, state, mask=None):
    """The cell is the toy one of that name."""
    return unroll(_CELLS[cell], xs, state) if mask is None else unroll(_CELLS[cell], xs, state, mask)


def one_to_many_with(one_to_many, cell, x, state, W, b, steps):
    """The cell is the toy one of that name."""
    return one_to_many(_CELLS[cell], x, state, W, b, steps)


def encode_decode_with(encode_decode, decoder, state_parts, source, table, W, b, end, limit):
    """The encoder adds up the real steps' vectors, and the decoder is the toy cell of that name."""
    return encode_decode(_summing_encoder(state_parts), _CELLS[decoder], source, table, W, b, end, limit)
