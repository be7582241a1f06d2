"""The reference counts agree with PyTorch's modules, and the stubs' worked examples are true."""

import pytest
from torch import nn

from solutions.parameters import model_parameters, recurrent_parameters

LAYERS = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}


def count(*modules, biases):
    """PyTorch's count, without its second recurrent bias when `biases` is 1."""
    named = nn.ModuleList(modules).named_parameters()
    return sum(parameter.numel() for name, parameter in named if biases == 2 or "bias_hh" not in name)


@pytest.mark.parametrize("cell", LAYERS)
@pytest.mark.parametrize("biases", [1, 2])
@pytest.mark.parametrize(("V", "E", "H", "K"), [(1, 1, 1, 1), (45, 24, 32, 2), (10_000, 32, 64, 2), (7, 9, 4, 3)])
def test_counts_match_torch(cell, biases, V, E, H, K):
    layer = LAYERS[cell](E, H)
    assert recurrent_parameters(cell, E, H, biases) == count(layer, biases=biases)
    assert model_parameters(cell, V, E, H, K, biases) == count(
        nn.Embedding(V, E), layer, nn.Linear(H, K), biases=biases
    )


@pytest.mark.parametrize("cell", ["transformer", "LSTM", ""])
def test_unknown_cell(cell):
    with pytest.raises(ValueError, match="unknown cell"):
        recurrent_parameters(cell, 2, 3)
    with pytest.raises(ValueError, match="unknown cell"):
        model_parameters(cell, 5, 2, 3, 1)


def test_worked_examples():
    assert [recurrent_parameters(cell, 100, 256) for cell in LAYERS] == [91_392, 274_176, 365_568]
    assert recurrent_parameters("gru", 100, 256, biases=2) == 274_944
    assert model_parameters("rnn", 5000, 100, 256, 1) == 500_000 + 91_392 + 257 == 591_649
