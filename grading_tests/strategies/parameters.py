"""Cells and layer sizes for the parameter counts."""

from hypothesis import strategies as st

CELLS = ("rnn", "gru", "lstm")

cells = st.sampled_from(CELLS)
bias_counts = st.sampled_from([1, 2])
unknown_cells = st.sampled_from(["transformer", "LSTM", "Gru", "RNN", "", "lst", "bilstm", "rnn2", "gru "])


def layer_sizes(count):
    """Sizes that all differ, so that one used in place of another changes the count."""
    return st.lists(st.integers(1, 300), min_size=count, max_size=count, unique=True).map(tuple)
