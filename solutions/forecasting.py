"""Reference for exercises/forecasting.py."""

import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import Array


def lag_windows(series: Array, lags: int, horizon: int = 1) -> tuple[Array, Array]:
    series = np.asarray(series)
    reach = lags - 1 + horizon  # from a window's first value to its target
    starts = np.arange(len(series) - reach)
    windows = series[starts[:, None] + np.arange(lags)]
    targets = series[starts + reach]
    return windows, targets


def split_and_scale(series: Array, test_size: int) -> tuple[Array, Array, float, float]:
    series = np.asarray(series, dtype=np.float64)
    if not 1 <= test_size < len(series):
        raise ValueError("both parts need at least one value")
    past, future = series[:-test_size], series[-test_size:]
    mean = float(past.mean())
    flat = len(set(past)) <= 1  # rounding can leave equal values a tiny std
    std = 1.0 if flat else float(past.std())
    train = (past - mean) / std
    test = (future - mean) / std
    return train, test, mean, std


def rmse(actual: Array, predicted: Array) -> float:
    actual, predicted = np.asarray(actual), np.asarray(predicted)
    if actual.shape != predicted.shape:
        raise ValueError("the shapes differ")
    errors = actual - predicted
    mean_square = np.mean(errors**2)
    return float(np.sqrt(mean_square))


def seasonal_naive(history: Array, period: int, steps: int) -> Array:
    history = np.asarray(history)
    if len(history) < period:
        raise ValueError("the history is shorter than a season")
    season = history[-period:]
    return np.resize(season, steps)


class Forecaster(nn.Module):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.gru = nn.GRU(1, hidden_size, batch_first=True)
        self.dense = nn.Linear(hidden_size, 1)

    def forward(self, windows: Tensor) -> Tensor:
        states, _ = self.gru(windows[:, :, None])
        summary = states[:, -1]
        predictions = self.dense(summary)
        return predictions[:, 0]


def recursive_forecast(model: nn.Module, history: Array, lags: int, steps: int) -> Array:
    values = [float(value) for value in history]
    for _ in range(steps):
        window = values[-lags:]
        with torch.no_grad():
            prediction = model(torch.tensor([window])).item()
        values.append(prediction)
    return np.array(values[-steps:])
