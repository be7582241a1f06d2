# ruff: noqa: F811
import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import Array


def lag_windows(series: Array, lags: int, horizon: int = 1) -> tuple[Array, Array]:
    """common: the target is always the value right after the window, whatever the horizon."""
    windows, targets = [], []
    for i in range(len(series) - lags - horizon + 1):
        windows.append(series[i : i + lags])
        targets.append(series[i + lags])
    return np.array(windows).reshape(-1, lags), np.array(targets)


def lag_windows(series: Array, lags: int, horizon: int = 1) -> tuple[Array, Array]:
    """subtle: a series that is too short gives windows of shape (0,), and not (0, lags)."""
    windows, targets = [], []
    for i in range(len(series) - lags - horizon + 1):
        windows.append(series[i : i + lags])
        targets.append(series[i + lags + horizon - 1])
    return np.array(windows), np.array(targets)


def split_and_scale(series: Array, test_size: int) -> tuple[Array, Array, float, float]:
    """common: takes the mean and std from the whole series, test part included."""
    if test_size < 1 or test_size > len(series) - 1:
        raise ValueError("test_size must be in 1 ... N - 1")
    cut = len(series) - test_size
    train, test = series[:cut], series[cut:]
    mean = series.mean()
    std = series.std()
    if min(train) == max(train):
        std = 1.0
    return (train - mean) / std, (test - mean) / std, float(mean), float(std)


def split_and_scale(series: Array, test_size: int) -> tuple[Array, Array, float, float]:
    """subtle: finds equal values by std == 0, which rounding defeats for a constant such as 0.1."""
    if test_size < 1 or test_size > len(series) - 1:
        raise ValueError("test_size must be in 1 ... N - 1")
    cut = len(series) - test_size
    train, test = series[:cut], series[cut:]
    mean = train.mean()
    std = train.std()
    if std == 0:
        std = 1.0
    return (train - mean) / std, (test - mean) / std, float(mean), float(std)


def rmse(actual: Array, predicted: Array) -> float:
    """common: compares the lengths and not the shapes, so (n,) passes with (n, 1)."""
    if len(actual) != len(predicted):
        raise ValueError("the shapes differ")
    total = 0.0
    for a, p in zip(actual.flatten(), predicted.flatten()):
        total += (a - p) ** 2
    return float((total / actual.size) ** 0.5)


def rmse(actual: Array, predicted: Array) -> float:
    """subtle: divides by the number of rows, and not of all entries."""
    if actual.shape != predicted.shape:
        raise ValueError("the shapes differ")
    total = 0.0
    for a, p in zip(actual.flatten(), predicted.flatten()):
        total += (a - p) ** 2
    return float((total / len(actual)) ** 0.5)


def seasonal_naive(history: Array, period: int, steps: int) -> Array:
    """common: repeats the last season from its start only once, so it returns too few steps beyond one period."""
    if len(history) < period:
        raise ValueError("the history is shorter than a period")
    return history[-period:][:steps].copy()


def seasonal_naive(history: Array, period: int, steps: int) -> Array:
    """subtle: refuses a history of exactly one period."""
    if len(history) <= period:
        raise ValueError("the history is shorter than a period")
    values = list(history)
    for _ in range(steps):
        values.append(values[-period])
    return np.array(values[len(history) :])


class Forecaster(nn.Module):
    """common: squeezes every axis, so a batch of one gives the shape () and not (1,)."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.hidden_size = hidden_size
        self.cell = nn.GRUCell(1, hidden_size)
        self.dense = nn.Linear(hidden_size, 1)

    def forward(self, windows: Tensor) -> Tensor:
        h = windows.new_zeros(len(windows), self.hidden_size)
        for t in range(windows.shape[1]):
            h = self.cell(windows[:, t : t + 1], h)
        return self.dense(h).squeeze()


class Forecaster(nn.Module):
    """subtle: detaches the state at each step, so the gradient reaches only the newest step."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.hidden_size = hidden_size
        self.cell = nn.GRUCell(1, hidden_size)
        self.dense = nn.Linear(hidden_size, 1)

    def forward(self, windows: Tensor) -> Tensor:
        h = windows.new_zeros(len(windows), self.hidden_size)
        for t in range(windows.shape[1]):
            h = self.cell(windows[:, t : t + 1], h.detach())
        return self.dense(h)[:, 0]


def recursive_forecast(model: nn.Module, history: Array, lags: int, steps: int) -> Array:
    """common: never adds its predictions to the window, so every step repeats the first."""
    values = list(history)
    predictions = []
    for _ in range(steps):
        window = torch.tensor([values[-lags:]], dtype=torch.float32)
        with torch.no_grad():
            prediction = model(window).item()
        predictions.append(prediction)
    return np.array(predictions)


def recursive_forecast(model: nn.Module, history: Array, lags: int, steps: int) -> Array:
    """subtle: slides the window in place on a view, which overwrites the end of the caller's history."""
    values = history[-lags:]
    predictions = []
    for _ in range(steps):
        window = torch.tensor(values, dtype=torch.float32).unsqueeze(0)
        with torch.no_grad():
            prediction = model(window).item()
        predictions.append(prediction)
        values[:-1] = values[1:]
        values[-1] = prediction
    return np.array(predictions)
