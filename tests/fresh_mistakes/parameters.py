# ruff: noqa: F811, F821
def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    """common: an unknown name raises the dict's KeyError instead of ValueError."""
    return {"rnn": 1, "gru": 3, "lstm": 4}[cell] * hidden_size * (input_size + hidden_size + biases)


def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    """common: ignores biases and always counts one vector."""
    D, H = input_size, hidden_size
    one = D * H + H**2 + H
    if cell == "rnn":
        return one
    if cell == "gru":
        return 3 * one
    if cell == "lstm":
        return 4 * one
    raise ValueError(cell)


def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    """subtle: returns the ValueError instead of raising it."""
    match cell:
        case "rnn":
            n = 1
        case "gru":
            n = 3
        case "lstm":
            n = 4
        case _:
            return ValueError(f"no such cell: {cell}")
    return n * (input_size * hidden_size + hidden_size * hidden_size + biases * hidden_size)


def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    """subtle: adds the second bias once for the layer, not once for each gate."""
    gates = dict(rnn=1, gru=3, lstm=4).get(cell)
    if gates is None:
        raise ValueError("unknown cell")
    count = gates * (input_size + hidden_size + 1) * hidden_size
    if biases == 2:
        count += hidden_size
    return count


def model_parameters(cell, vocabulary_size, embedding_size, hidden_size, outputs, biases=1):
    """common: does not pass biases on to the recurrent layer."""
    embedding = vocabulary_size * embedding_size
    recurrent = recurrent_parameters(cell, embedding_size, hidden_size)
    dense = hidden_size * outputs + outputs
    return embedding + recurrent + dense


def model_parameters(cell, vocabulary_size, embedding_size, hidden_size, outputs, biases=1):
    """common: gives the recurrent layer inputs of size V instead of E."""
    V, E, H = vocabulary_size, embedding_size, hidden_size
    return V * E + recurrent_parameters(cell, V, H, biases) + (H + 1) * outputs


def model_parameters(cell, vocabulary_size, embedding_size, hidden_size, outputs, biases=1):
    """subtle: counts one bias for the whole dense layer, as the example's 257 suggests."""
    n = recurrent_parameters(cell, embedding_size, hidden_size, biases=biases)
    n += embedding_size * vocabulary_size
    n += outputs * hidden_size + 1
    return n


def model_parameters(cell, vocabulary_size, embedding_size, hidden_size, outputs, biases=1):
    """subtle: gives the dense layer two biases as well when biases is 2."""
    layers = {
        "embedding": vocabulary_size * embedding_size,
        "rnn": recurrent_parameters(cell, embedding_size, hidden_size, biases),
        "fc": outputs * (hidden_size + biases),
    }
    return sum(layers.values())
