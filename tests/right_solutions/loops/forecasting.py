import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import Array


def lag_windows(series: Array, lags: int, horizon: int = 1) -> tuple[Array, Array]:
    windows, targets = [], []
    for i in range(len(series) - lags - horizon + 1):
        windows.append(series[i : i + lags])
        targets.append(series[i + lags + horizon - 1])
    return np.array(windows).reshape(-1, lags), np.array(targets)


def split_and_scale(series: Array, test_size: int) -> tuple[Array, Array, float, float]:
    if test_size < 1 or test_size > len(series) - 1:
        raise ValueError("test_size must be in 1 ... N - 1")
    cut = len(series) - test_size
    train, test = series[:cut], series[cut:]
    mean = sum(train) / len(train)
    std = (sum((value - mean) ** 2 for value in train) / len(train)) ** 0.5
    if min(train) == max(train):
        std = 1.0
    return (train - mean) / std, (test - mean) / std, float(mean), float(std)


def rmse(actual: Array, predicted: Array) -> float:
    if actual.shape != predicted.shape:
        raise ValueError("the shapes differ")
    total = 0.0
    for a, p in zip(actual.flatten(), predicted.flatten()):
        total += (a - p) ** 2
    return float((total / actual.size) ** 0.5)


def seasonal_naive(history: Array, period: int, steps: int) -> Array:
    if len(history) < period:
        raise ValueError("the history is shorter than a period")
    values = list(history)
    for _ in range(steps):
        values.append(values[-period])
    return np.array(values[len(history) :])


class Forecaster(nn.Module):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.hidden_size = hidden_size
        self.cell = nn.GRUCell(1, hidden_size)
        self.dense = nn.Linear(hidden_size, 1)

    def forward(self, windows: Tensor) -> Tensor:
        h = windows.new_zeros(len(windows), self.hidden_size)
        for t in range(windows.shape[1]):
            h = self.cell(windows[:, t : t + 1], h)
        return self.dense(h)[:, 0]


def recursive_forecast(model: nn.Module, history: Array, lags: int, steps: int) -> Array:
    values = list(history)
    predictions = []
    for _ in range(steps):
        window = torch.tensor([values[-lags:]], dtype=torch.float32)
        with torch.no_grad():
            prediction = model(window).item()
        predictions.append(prediction)
        values.append(prediction)
    return np.array(predictions)
