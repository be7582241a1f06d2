"""Answers for tests to put slips into, and what to read from their results."""

SIGMOID = "def sigmoid(z):\n    return (1 + np.tanh(z / 2)) / 2\n"
LSTM = """
def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    def total(gate):
        return np.dot(x, gate.W) + np.dot(h, gate.U) + gate.b
    enter = sigmoid(total(input_gate))
    keep = sigmoid(total(forget_gate))
    fresh = np.tanh(total(candidate))
    show = sigmoid(total(output_gate))
    memory = keep * c + enter * fresh
    hidden = show * np.tanh(memory)
    return hidden, memory
"""
SHARED = """
def _affine(x, h, gate):
    return x @ gate.W + h @ gate.U  # <-

def rnn_step(x, h, gate):
    return np.tanh(_affine(x, h, gate))

def gru_step(x, h, update_gate, reset_gate, candidate):
    z, r = sigmoid(_affine(x, h, update_gate)), sigmoid(_affine(x, h, reset_gate))
    return (1 - z) * h + z * np.tanh(x @ candidate.W + r * (h @ candidate.U) + candidate.b)

def lstm_step(x, h, c, *gates):
    i, f, g, o = (_affine(x, h, gate) for gate in gates)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
    return sigmoid(o) * np.tanh(c), c
"""


def slipped(code, *changes):
    """Each change marks its line."""
    lines = code.split("\n")
    for old, new in changes:
        [index] = [index for index, line in enumerate(lines) if old in line]
        lines[index] = lines[index].replace(old, new) + "  # <-"
    return "\n".join(lines)


def lines_of(result):
    return sorted(each.line for each in result.lines)


def share(result):
    return result.score / result.max_score
