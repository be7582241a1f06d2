def recurrent_parameters(cell: str, input_size: int, hidden_size: int, biases: int = 1) -> int:
    gates = {"rnn": 1, "gru": 3, "lstm": 4}
    if cell not in gates:
        raise ValueError(f"unknown cell {cell!r}")
    input_weights = input_size * hidden_size
    state_weights = hidden_size * hidden_size
    bias_entries = biases * hidden_size
    return gates[cell] * (input_weights + state_weights + bias_entries)


def model_parameters(
    cell: str, vocabulary_size: int, embedding_size: int, hidden_size: int, outputs: int, biases: int = 1
) -> int:
    embedding = vocabulary_size * embedding_size
    recurrent = recurrent_parameters(cell, embedding_size, hidden_size, biases)
    dense = hidden_size * outputs + outputs
    return embedding + recurrent + dense
