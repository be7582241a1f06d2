def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    if cell == "rnn":
        gates = 1
    elif cell == "gru":
        gates = 3
    elif cell == "lstm":
        gates = 4
    else:
        raise ValueError("unknown cell")
    total = 0
    for _ in range(gates):
        total += input_size * hidden_size
        total += hidden_size * hidden_size
        for _ in range(biases):
            total += hidden_size
    return total


def model_parameters(cell, vocabulary_size, embedding_size, hidden_size, outputs, biases=1):
    total = vocabulary_size * embedding_size
    total += recurrent_parameters(cell, embedding_size, hidden_size, biases)
    for _ in range(outputs):
        total += hidden_size + 1
    return total
