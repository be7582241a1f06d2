"""The reference agrees with PyTorch's autograd, clipping and SGD, and the stubs' worked examples are true."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from solutions import cells, gradients


@pytest.mark.parametrize("w", [0.5, 0.9, -0.7, 0.0, 1.5])
@pytest.mark.parametrize("steps", [0, 1, 7, 500])
def test_gradient_factor_matches_autograd(w, steps):
    first = h = torch.tensor(0.3, dtype=torch.float64, requires_grad=True)
    for _ in range(steps):
        h = w * h
    h.backward()
    assert_allclose(gradients.gradient_factor(w, steps), first.grad.item(), rtol=1e-12)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("halvings", range(1, 9))
def test_last_nonzero_step_matches_a_running_product_in_torch(dtype, halvings):
    w, value = 0.5**halvings, torch.ones((), dtype=getattr(torch, dtype))
    for _ in range(gradients.last_nonzero_step(w, dtype)):
        value = value * w
    assert value != 0
    assert value * w == 0


def test_cell_path_factor_matches_autograd_through_an_lstm():
    torch.manual_seed(0)
    cell = torch.nn.LSTMCell(2, 3).double()
    xs, h = torch.randn(40, 2, dtype=torch.float64), torch.zeros(3, dtype=torch.float64)
    first = c = torch.randn(3, dtype=torch.float64, requires_grad=True)
    forget_gates = []
    for x in xs:
        total = cell.weight_ih @ x + cell.bias_ih + cell.weight_hh @ h + cell.bias_hh
        forget_gates.append(torch.sigmoid(total[3:6]).tolist())
        h, c = cell(x, (h, c))
        h = h.detach()  # leaves the cell state as the only path back
    c.sum().backward()
    assert_allclose(gradients.cell_path_factor(np.array(forget_gates)), first.grad.numpy(), rtol=1e-12)


@pytest.mark.parametrize("weight", [0.0, 1.0, -3.0, 1e20])
@pytest.mark.parametrize("gradient", [0.0, 0.5**500, 8e-16, -8e-16, 0.3])
def test_update_is_lost_matches_sgd(weight, gradient):
    parameter = torch.tensor(weight, dtype=torch.float64, requires_grad=True)
    parameter.grad = torch.tensor(gradient, dtype=torch.float64)
    torch.optim.SGD([parameter], lr=0.1).step()
    assert gradients.update_is_lost(weight, gradient, 0.1) == (parameter.item() == weight)


@pytest.mark.parametrize("scale", [0.0, 1e-140, 1.0, 1e140])
@pytest.mark.parametrize("max_norm", [0.5, 3.0, 100.0])
def test_norm_and_clipping_match_torch(scale, max_norm):
    rng = np.random.default_rng(0)
    arrays = [scale * rng.normal(size=shape) for shape in [(3,), (2, 4), (2, 1, 3)]]
    parameters = [torch.zeros(array.shape, dtype=torch.float64) for array in arrays]
    for parameter, array in zip(parameters, arrays, strict=True):
        parameter.grad = torch.tensor(array)
    norm = torch.nn.utils.clip_grad_norm_(parameters, max_norm)
    assert_allclose(gradients.global_norm(arrays), norm.item(), rtol=1e-12)
    for ours, parameter in zip(gradients.clip_by_global_norm(arrays, max_norm), parameters, strict=True):
        assert_allclose(ours, parameter.grad.numpy(), rtol=2e-6)


def test_worked_examples():
    assert [gradients.gradient_factor(0.5, steps) for steps in (5, 1074, 1075)] == [0.03125, 5e-324, 0]
    assert f"{gradients.gradient_factor(0.5, 500):.2e}" == "3.05e-151"
    assert [gradients.last_nonzero_step(0.5, f"float{bits}") for bits in (16, 32, 64)] == [24, 149, 1074]

    assert_allclose(gradients.cell_path_factor(np.array([[1.0, 0.5], [1.0, 0.5], [0.9, 0.2]])), [0.9, 0.05])
    factors = gradients.cell_path_factor(np.tile([1, cells.sigmoid(1)], (500, 1)))
    assert [f"{factor:.2g}" for factor in factors] == ["1", "9.5e-69"]

    assert gradients.update_is_lost(1.0, 0.5**500, 0.1)
    assert not gradients.update_is_lost(0.0, 0.5**500, 0.1)
    assert not gradients.update_is_lost(1.0, 0.5**10, 0.1)

    assert gradients.global_norm([np.array([1.0, -2.0]), np.array([[2.0], [4.0]])]) == 5
    arrays = [np.array([3.0]), np.array([0.0, -4.0])]
    assert_allclose(np.concatenate(gradients.clip_by_global_norm(arrays, 1)), [0.6, 0, -0.8])
    assert_allclose(np.concatenate(gradients.clip_by_global_norm(arrays, 10)), [3, 0, -4])
