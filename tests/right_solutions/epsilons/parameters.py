import numpy as np

GATES = {"rnn": 1, "gru": 3, "lstm": 4}


def numel(shapes):
    return sum(np.prod(shape) for shape in shapes)


def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    if cell not in GATES:
        raise ValueError(f"Unrecognized RNN mode: {cell}")
    gate_size = GATES[cell] * hidden_size
    return numel([[gate_size, input_size], [gate_size, hidden_size]] + [[gate_size]] * biases)


def model_parameters(cell, vocabulary_size, embedding_size, hidden_size, outputs, biases=1):
    rnn = recurrent_parameters(cell, input_size=embedding_size, hidden_size=hidden_size, biases=biases)
    return rnn + numel([[vocabulary_size, embedding_size], [outputs, hidden_size], [outputs]])
