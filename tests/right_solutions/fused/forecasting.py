import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import Array


def lag_windows(series: Array, lags: int, horizon: int = 1) -> tuple[Array, Array]:
    span = lags + horizon
    if len(series) < span:
        return np.empty((0, lags)), np.empty(0)
    rows = np.lib.stride_tricks.sliding_window_view(series, span)
    return rows[:, :lags], rows[:, -1]


def split_and_scale(series: Array, test_size: int) -> tuple[Array, Array, float, float]:
    if test_size not in range(1, len(series)):
        raise ValueError(test_size)
    known = series[:-test_size]
    mean, std = known.mean(), known.std() if np.ptp(known) else 1
    return *np.split((series - mean) / std, [len(known)]), mean, std


def rmse(actual: Array, predicted: Array) -> float:
    errors = np.diff(np.stack([actual, predicted]), axis=0).ravel()  # np.stack raises ValueError if the shapes differ
    return np.sqrt(np.einsum("i,i->", errors, errors) / errors.size)


def seasonal_naive(history: Array, period: int, steps: int) -> Array:
    if history.size < period:
        raise ValueError(period)
    return np.resize(history[-period:], steps)


class Forecaster(nn.Module):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.parts = nn.ModuleList([nn.Linear(hidden_size, 1), nn.GRU(1, hidden_size)])

    def forward(self, windows: Tensor) -> Tensor:
        head, core = self.parts
        return torch.einsum("lbh,lh->b", core(windows.T[..., None])[1], head.weight) + head.bias


def recursive_forecast(model: nn.Module, history: Array, lags: int, steps: int) -> Array:
    with torch.inference_mode():
        tape = torch.from_numpy(np.r_[history[-lags:], np.zeros(steps)]).float()
        for t in range(steps):
            tape[lags + t] = model(tape[None, t : t + lags])[0]
    return tape[lags:]
