"""Builds the inputs that are too large to store."""

import numpy as np


def lookup_in_large_table(embedding_lookup, first_id):
    """Look up 32 x 500 ids in a table of 200,000 x 8, and return the rows for the four corners of the batch."""
    table = np.arange(200_000 * 8, dtype=np.float64).reshape(200_000, 8)
    ids = (first_id + 7919 * np.arange(32 * 500).reshape(32, 500)) % 200_000
    rows = embedding_lookup(table, ids)
    if np.ndim(rows) < 2:
        return None
    return np.asarray(rows)[::31, ::499]
