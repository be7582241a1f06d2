import numpy as np


def _gates(cell):
    return [None, "rnn", None, "gru", "lstm"].index(str(cell))


def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    return _gates(cell) * hidden_size * np.sum([input_size, hidden_size, biases])


def model_parameters(cell, vocabulary_size, embedding_size, hidden_size, outputs, biases=1):
    rows = [vocabulary_size, embedding_size + hidden_size + biases, hidden_size + 1]
    return np.einsum("i,i", rows, [embedding_size, _gates(cell) * hidden_size, outputs])
