"""The reference cells agree with PyTorch's, and the stubs' worked examples are true."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from exercises.given import Gate
from solutions import cells

SIZES = [(1, 1, 1), (2, 3, 4), (4, 3, 3), (3, 5, 2)]


@pytest.fixture(autouse=True)
def seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def normal(*shape):
    return torch.randn(*shape, dtype=torch.float64)


def gates_of(module, count):
    """PyTorch's packed, transposed weights as Gates, with its two biases added."""
    W, U, input_bias, state_bias = (parameter.detach().numpy() for parameter in module.parameters())
    blocks = (np.split(packed, count, axis=-1) for packed in (W.T, U.T, input_bias + state_bias))
    return [Gate(*parts) for parts in zip(*blocks, strict=True)]


def assert_same(ours, theirs):
    assert_allclose(ours, theirs.numpy(), rtol=0, atol=1e-13)
    assert ours.shape == theirs.shape


def test_sigmoid_matches_torch_without_overflow():
    z = torch.cat([5 * normal(20), torch.tensor([0, 750, -750, 1e308, -1e308], dtype=torch.float64)])
    with np.errstate(over="raise", invalid="raise"):
        assert_same(cells.sigmoid(z.numpy()), torch.sigmoid(z))


def test_sigmoid_serves_as_a_helper_for_numbers_and_lists():
    assert cells.sigmoid(0) == 0.5
    assert_array_equal(cells.sigmoid([[0], [0.0]]), [[0.5], [0.5]])


@pytest.mark.parametrize(("B", "D", "H"), SIZES)
def test_rnn_step_matches_torch(B, D, H):
    cell, x, h = torch.nn.RNNCell(D, H).double(), normal(B, D), normal(B, H)
    assert_same(cells.rnn_step(x.numpy(), h.numpy(), *gates_of(cell, 1)), cell(x, h))


@pytest.mark.parametrize(("B", "D", "H"), SIZES)
@pytest.mark.parametrize("T", [1, 6])
def test_rnn_forward_matches_torch(B, T, D, H):
    layer, xs, h0 = torch.nn.RNN(D, H, batch_first=True).double(), normal(B, T, D), normal(B, H)
    (gate,) = gates_of(layer, 1)
    assert_same(cells.rnn_forward(xs.numpy(), gate), layer(xs)[0])
    assert_same(cells.rnn_forward(xs.numpy(), gate, h0.numpy()), layer(xs, h0[None])[0])


@pytest.mark.parametrize("leading", [(), (2,), (2, 5), (1, 2, 2)])
def test_readout_matches_torch(leading):
    layer, h = torch.nn.Linear(3, 4).double(), normal(*leading, 3)
    assert_same(cells.readout(h.numpy(), layer.weight.numpy().T, layer.bias.numpy()), layer(h))


@pytest.mark.parametrize(("B", "D", "H"), SIZES)
def test_stacked_weights_do_the_work_of_a_torch_cell(B, D, H):
    cell, x, h = torch.nn.RNNCell(D, H).double(), normal(B, D), normal(B, H)
    (gate,) = gates_of(cell, 1)
    assert_same(np.tanh(torch.cat([h, x], -1).numpy() @ cells.stack_weights(gate) + gate.b), cell(x, h))


@pytest.mark.parametrize(("B", "D", "H"), SIZES)
def test_lstm_step_matches_torch(B, D, H):
    cell, x, h, c = torch.nn.LSTMCell(D, H).double(), normal(B, D), normal(B, H), 3 * normal(B, H)
    states = cells.lstm_step(x.numpy(), h.numpy(), c.numpy(), *gates_of(cell, 4))
    for ours, theirs in zip(states, cell(x, (h, c)), strict=True):
        assert_same(ours, theirs)


def test_lstm_bias_opens_the_forget_gate_of_a_torch_cell():
    cell, c = torch.nn.LSTMCell(2, 3).double(), normal(1, 3)
    for parameter in cell.parameters():
        parameter.zero_()
    cell.bias_ih.copy_(torch.from_numpy(cells.lstm_bias(3)))
    new_h, new_c = cell(normal(1, 2), (normal(1, 3), c))
    assert_same(cells.sigmoid(1) * c.numpy(), new_c)
    assert_same(0.5 * np.tanh(new_c.numpy()), new_h)


@pytest.mark.parametrize(("B", "D", "H"), SIZES)
def test_gru_step_matches_torch(B, D, H):
    cell, x, h = torch.nn.GRUCell(D, H).double(), normal(B, D), normal(B, H)
    cell.bias_hh[2 * H :] = 0  # PyTorch's reset gate scales this bias, which our GRU does not have
    reset, keep, candidate = gates_of(cell, 3)
    update = Gate(-keep.W, -keep.U, -keep.b)  # sigmoid(-a) = 1 - sigmoid(a)
    assert_same(cells.gru_step(x.numpy(), h.numpy(), update, reset, candidate), cell(x, h))


def test_worked_examples():
    def gate(W=((0,),), U=((0,),), b=(0,)):
        return Gate(np.array(W), np.array(U), np.array(b))

    x, h, c = np.array([[1.0]]), np.array([[0.5]]), np.array([[2.0]])
    examples = [
        (cells.sigmoid(np.array([0.0, 1.0, -1.0])), [0.5, 0.7311, 0.2689]),
        (cells.rnn_step(np.array([[1, 2]]), h, gate([[0.1], [0.2]], [[0.4]], [0.3])), [[0.7616]]),
        (cells.rnn_forward(np.array([[[1], [0]]]), gate([[1]], [[0.5]])), [[[0.7616], [0.3634]]]),
        (cells.readout([[1, 2]], np.array([[1, 0, -1], [0, 1, 1]]), np.array([0.5, 0, -3])), [[1.5, 2, -2]]),
        (cells.stack_weights(gate([[1], [2]], [[3]])), [[3], [1], [2]]),
        (cells.lstm_step(x, h, c, gate(), gate(), gate(b=[1]), gate()), ([[0.4406]], [[1.3808]])),
        (cells.lstm_bias(2), [0, 0, 1, 1, 0, 0, 0, 0]),
        (cells.gru_step(x, h, gate(b=[1]), gate(), gate(U=[[2]])), [[0.4723]]),
    ]
    for actual, stated in examples:
        assert np.round(actual, 4).tolist() == np.array(stated).tolist()
