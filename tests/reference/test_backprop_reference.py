import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch.func import functional_call
from torch.nn import functional

from exercises.given import Gate
from solutions import backprop

SIZES = pytest.mark.parametrize(("B", "D", "H"), [(2, 3, 4), (1, 1, 1), (3, 3, 3)])


def leaves(*shapes):
    return [torch.randn(*shape, dtype=torch.float64, requires_grad=True) for shape in shapes]


def random_gates(count, D, H):
    torch.manual_seed(0)
    return [Gate(*leaves((D, H), (H, H), (H,))) for _ in range(count)]


def plain(value):
    return Gate(*map(plain, value)) if isinstance(value, Gate) else value.detach().numpy()


def call_torch(module, gates, *inputs, suffix=""):
    """Run torch's own module on our gates, so that autograd reaches them."""
    W, U, b = (torch.cat(parts, dim=-1) for parts in zip(*gates, strict=True))
    weights = {"weight_ih": W.T, "weight_hh": U.T, "bias_ih": b, "bias_hh": torch.zeros_like(b)}
    return functional_call(module, {name + suffix: value for name, value in weights.items()}, inputs)


def assert_gradients(actual, tensors):
    for gradient, tensor in zip(actual, tensors, strict=True):
        if isinstance(tensor, Gate):
            assert_gradients(gradient, tensor)
        else:
            assert gradient.shape == tensor.shape
            assert_allclose(gradient, tensor.grad, atol=1e-12)


@SIZES
def test_rnn_step_matches_autograd(B, D, H):
    [gate], (grad, x, h) = random_gates(1, D, H), leaves((B, H), (B, D), (B, H))
    call_torch(nn.RNNCell(D, H), [gate], x, h).backward(grad)
    assert_gradients(backprop.rnn_step_backward(*map(plain, (grad, x, h, gate))), [x, h, *gate])


@SIZES
@pytest.mark.parametrize("T", [1, 6])
def test_through_time_matches_autograd(B, D, H, T):
    [gate], (grads, xs, h0) = random_gates(1, D, H), leaves((B, T, H), (B, T, D), (B, H))
    call_torch(nn.RNN(D, H, batch_first=True), [gate], xs, h0[None], suffix="_l0")[0].backward(grads)
    assert_gradients(backprop.rnn_backward(*map(plain, (grads, xs, h0, gate))), [xs, h0, *gate])


@SIZES
def test_lstm_step_matches_autograd(B, D, H):
    gates, (grad_h, grad_c, h, c, x) = random_gates(4, D, H), leaves(*[(B, H)] * 4, (B, D))
    torch.autograd.backward(call_torch(nn.LSTMCell(D, H), gates, x, (h, c)), (grad_h, grad_c))
    *inputs, weights = backprop.lstm_step_backward(*map(plain, (grad_h, grad_c, x, h, c, *gates)))
    assert_gradients([*inputs, *weights], [x, h, c, *gates])


@SIZES
def test_gru_step_matches_autograd(B, D, H):
    gates, (grad, x, h) = random_gates(3, D, H), leaves((B, H), (B, D), (B, H))
    update, reset, candidate = gates
    keep = Gate(*(-weight for weight in update))  # torch's z is our 1 - z
    call_torch(nn.GRUCell(D, H), [reset, keep, candidate], x, h).backward(grad)
    *inputs, weights = backprop.gru_step_backward(*map(plain, (grad, x, h, *gates)))
    assert_gradients([*inputs, *weights], [x, h, *gates])


@pytest.mark.parametrize("scale", [1, 400])
def test_sequence_loss_matches_cross_entropy(scale):
    rng = np.random.default_rng(0)
    logits = torch.tensor(scale * rng.normal(size=(3, 4, 5)), requires_grad=True)
    targets, mask = rng.integers(5, size=(3, 4)), rng.random((3, 4)) < 0.6
    expected = functional.cross_entropy(logits.transpose(1, 2), torch.tensor(np.where(mask, targets, -100)))
    expected.backward()
    loss, dlogits = backprop.sequence_loss(plain(logits), targets, mask)
    assert loss == pytest.approx(expected.item(), rel=1e-12)
    assert_gradients([dlogits], [logits])
