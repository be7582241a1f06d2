"""Runs a Forecaster with known weights, and gives `recursive_forecast` a model that can be followed by hand."""

import random

import torch
from torch import nn


def first_two_windows(lag_windows, series, lags, horizon=1):
    """The first two windows and their targets, however many follow."""
    examples = lag_windows(series, lags, horizon)
    return examples if examples is None else tuple(part[:2] for part in examples)


def _parameters(model):
    """The GRU's parameters and then the dense layer's, each in PyTorch's order."""
    recurrent = [layer for layer in model.modules() if isinstance(layer, (nn.GRU, nn.GRUCell))]
    dense = [layer for layer in model.modules() if isinstance(layer, nn.Linear)]
    if (len(recurrent), len(dense)) != (1, 1):
        raise TypeError(
            f"the model needs exactly one nn.GRU and one nn.Linear as attributes; it has {len(recurrent)} and "
            f"{len(dense)}"
        )
    parameters = [*recurrent[0].parameters(), *dense[0].parameters()]
    if len(parameters) != len(list(model.parameters())):
        raise TypeError("the model has parameters outside its two layers")
    return parameters


def _build(Forecaster, hidden_size, seed):
    """A model with weights between -1 and 1 that depend on the seed alone. It keeps its own dtype."""
    model, numbers = Forecaster(hidden_size).eval(), random.Random(seed)
    for flat in (parameter.detach().view(-1) for parameter in _parameters(model)):
        flat[:] = torch.tensor([2 * numbers.random() - 1 for _ in range(len(flat))])
    return model


def _predict(model, windows):
    result = model(torch.tensor(windows, dtype=next(model.parameters()).dtype))
    if not isinstance(result, torch.Tensor):
        raise TypeError(f"forward must return one tensor, not {type(result).__name__}")
    return result.double()


def parameter_shapes(Forecaster, hidden_size):
    """The shapes of the GRU's parameters and then the dense layer's, each in PyTorch's order."""
    return [tuple(parameter.shape) for parameter in _parameters(Forecaster(hidden_size))]


def predictions(Forecaster, hidden_size, weight_seed, batches):
    """One model's predictions for each batch of windows in turn. Its weights are set from the seed."""
    model = _build(Forecaster, hidden_size, weight_seed)
    return [_predict(model, windows) for windows in batches]


def gradients(Forecaster, hidden_size, weight_seed, windows):
    """The gradient of the sum of the squared predictions, for the GRU's parameters and then the dense layer's."""
    model = _build(Forecaster, hidden_size, weight_seed).train()
    _predict(model, windows).square().sum().backward()
    return [(torch.zeros_like(each) if each.grad is None else each.grad).double() for each in _parameters(model)]


class _FadingSum(nn.Module):
    """Predicts bias + the newest value + fade * the one before + fade ** 2 * the one before that, and so on."""

    def __init__(self, fade, bias):
        super().__init__()
        self.fade = fade
        self.bias = nn.Parameter(torch.tensor(float(bias)))

    def forward(self, windows):
        if not isinstance(windows, torch.Tensor):
            raise TypeError(f"the model takes a tensor, not {type(windows).__name__}")
        if windows.ndim != 2 or not windows.is_floating_point():
            raise ValueError(f"the model takes floats of shape (1, lags), not {windows.dtype} {tuple(windows.shape)}")
        sums = [sum(value * self.fade**age for age, value in enumerate(reversed(row))) for row in windows.tolist()]
        return torch.tensor(sums, dtype=windows.dtype) + self.bias


def forecast_with_fading_sum(recursive_forecast, fade, bias, history, lags, steps):
    """The model predicts bias + the newest value + fade * the one before + fade ** 2 * the one before that ..."""
    return recursive_forecast(_FadingSum(fade, bias), history, lags, steps)
