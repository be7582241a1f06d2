"""Forecasting 120 months: Holt-Winters, SARIMA, boosted trees, and an RNN on one series or on many.

The series are synthetic: each is a straight trend, a yearly pattern and noise. They share the pattern's shape, and
differ in level, slope and amplitude.
"""

import warnings
from types import ModuleType
from typing import Annotated, Any, NamedTuple

import numpy as np
import torch
from sklearn.ensemble import GradientBoostingRegressor
from statsmodels.tsa.holtwinters import ExponentialSmoothing
from statsmodels.tsa.statespace.sarimax import SARIMAX
from threadpoolctl import threadpool_limits
from torch import Tensor, nn

from exercises.given import Array

from . import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, CannotRun, panels, progress, table
from ._early_stopping import fit, seeded
from ._monthly_series import MONTHS, NOISE, PERIOD, make_series

QUICK_OPTIONS = {"related": 4, "scored": 1, "updates": 5}

TEST_MONTHS, LAGS, HIDDEN_SIZE = 24, 24, 32
HELD_OUT = 12  # the last windows of each training part; they tell an RNN when to stop


class Results(NamedTuple):
    series: Array  # the first one
    forecasts: dict[str, Array]  # of the first series, by method
    errors: dict[str, list[float]]  # the RMSE on each scored series, by method


class Scaled(NamedTuple):
    """All that a method may know of a series."""

    train: Array
    mean: float
    std: float


def run(
    forecasting: ModuleType,
    *,
    seed: int = 0,
    related: Annotated[int, "How many series the shared RNN learns from."] = 200,
    scored: Annotated[int, "On how many of them the methods are compared."] = 8,
    updates: Annotated[int, "Batches for an RNN on one series. The shared RNN gets five times as many."] = 300,
    centre: Annotated[bool, "Let the trees and the RNNs see each window relative to its own mean."] = False,
) -> Results:
    if not 1 <= scored <= related:
        raise CannotRun(f"The {scored} scored series must be among the {related} related ones.")
    family = make_series(related, seed)
    known = [_scaled(forecasting, series) for series in family]
    with seeded(seed):
        shared = _rnn(forecasting, known, centre, 5 * updates, f"Training one RNN on {related} series")
        forecasts = []
        for index in progress(range(scored), "Fitting each series alone"):
            learners = {
                "boosted trees on lags": _trees(forecasting, known[index], centre, seed),
                "RNN, one series": _rnn(forecasting, [known[index]], centre, updates),
                f"RNN, {related} series": shared,
            }
            forecasts.append(
                _classical(forecasting, family[index, :-TEST_MONTHS])
                | {name: _forecast(forecasting, model, known[index]) for name, model in learners.items()}
            )
    errors = {
        name: [float(forecasting.rmse(family[i, -TEST_MONTHS:], each[name])) for i, each in enumerate(forecasts)]
        for name in forecasts[0]
    }
    winners = np.argmin(list(errors.values()), axis=0)
    rows = [
        (name, f"{each[0]:.3f}", f"{np.mean(each):.3f}", int(np.sum(winners == place)))
        for place, (name, each) in enumerate(errors.items())
    ]
    title = f"RMSE over the last {TEST_MONTHS} of {MONTHS} synthetic months; the noise alone gives about {NOISE:g}"
    header = ("method", "first series", f"mean of {scored}", "times best")
    table(title + (" (centred windows)" if centre else ""), header, rows)
    return Results(family[0], forecasts[0], errors)


def _scaled(forecasting: ModuleType, series: Array) -> Scaled:
    train, _, mean, std = forecasting.split_and_scale(series, TEST_MONTHS)
    return Scaled(np.asarray(train, dtype=float), float(mean), float(std))


def _classical(forecasting: ModuleType, history: Array) -> dict[str, Array]:
    with warnings.catch_warnings(), threadpool_limits(1):  # more threads only spin on matrices this small
        warnings.simplefilter("ignore")  # a fixed trend and pattern put the best parameters on their bounds
        smoothing = ExponentialSmoothing(history, trend="add", seasonal="add", seasonal_periods=PERIOD).fit()
        sarima = SARIMAX(history, order=(1, 1, 1), seasonal_order=(1, 1, 1, PERIOD)).fit(disp=False)
    return {
        "seasonal naive": np.asarray(forecasting.seasonal_naive(history, PERIOD, TEST_MONTHS), dtype=float),
        "Holt-Winters": smoothing.forecast(TEST_MONTHS),
        "SARIMA": sarima.forecast(TEST_MONTHS),
    }


class _Learner(nn.Module):
    """Hands a model its windows in the dtype that it wants and, if asked, relative to their means."""

    def __init__(self, model: Any, dtype: torch.dtype, centre: bool) -> None:
        super().__init__()
        self.model, self.dtype, self.centre = model, dtype, centre

    def forward(self, windows: Tensor) -> Tensor:
        windows = windows.to(self.dtype)
        levels = _levels(windows, self.centre)
        return torch.as_tensor(self.model(windows - levels[:, None])) + levels


def _levels(windows: Tensor, centre: bool) -> Tensor:
    return windows.mean(1) if centre else windows.new_zeros(len(windows))


def _examples(forecasting: ModuleType, known: Scaled) -> list[Tensor]:
    return [torch.tensor(np.asarray(part, dtype=float).copy()) for part in forecasting.lag_windows(known.train, LAGS)]


def _trees(forecasting: ModuleType, known: Scaled, centre: bool, seed: int) -> nn.Module:
    windows, targets = _examples(forecasting, known)
    levels = _levels(windows, centre)
    trees = GradientBoostingRegressor(random_state=seed)
    trees.fit((windows - levels[:, None]).numpy(), (targets - levels).numpy())
    return _Learner(lambda batch: trees.predict(batch.numpy()), torch.float64, centre)


def _rnn(forecasting: ModuleType, known: list[Scaled], centre: bool, updates: int, label: str = "") -> nn.Module:
    network = forecasting.Forecaster(HIDDEN_SIZE)
    model = _Learner(network, next(network.parameters()).dtype, centre)
    examples = [_examples(forecasting, each) for each in known]
    windows, targets = (torch.stack(parts).to(model.dtype) for parts in zip(*examples, strict=True))
    training, held_out = (
        (windows[:, part].flatten(0, 1), targets[:, part].flatten())
        for part in (slice(-HELD_OUT), slice(-HELD_OUT, None))
    )
    fit(model, nn.functional.mse_loss, training, held_out, updates, label)
    return model


def _forecast(forecasting: ModuleType, model: nn.Module, known: Scaled) -> Array:
    with torch.no_grad():
        scaled = forecasting.recursive_forecast(model, known.train, LAGS, TEST_MONTHS)
    return np.asarray(scaled, dtype=float) * known.std + known.mean


def plot(results: Results) -> None:
    classical, learned, errors = panels(1, 3, width=9, height=9)
    colours = dict(zip(results.errors, (GREY, BLUE, SKY, GREEN, ORANGE, RED), strict=True))
    names = list(colours)
    learned.sharey(classical)
    for panel, group, title in (
        (classical, names[:3], "classical methods"),
        (learned, names[3:], "learning from lags"),
    ):
        panel.plot(
            range(MONTHS // 2, MONTHS), results.series[MONTHS // 2 :], color="black", linewidth=1, label="the series"
        )
        panel.axvspan(MONTHS - TEST_MONTHS - 0.5, MONTHS, color=GREY, alpha=0.08, linewidth=0)
        for name in group:
            panel.plot(range(MONTHS - TEST_MONTHS, MONTHS), results.forecasts[name], color=colours[name], label=name)
        panel.set(title=f"The end of the first series: {title}", xlabel="month", ylabel="value")
        panel.legend(loc="upper left", ncols=2)
    for name, each in results.errors.items():
        errors.barh(name, np.mean(each), color=colours[name], alpha=0.6, height=0.65)
        errors.plot(each, [name] * len(each), ".", color="black")
    errors.axvline(NOISE, color=PURPLE, linestyle=":", label="the noise alone")
    errors.set(title="The error on each series (dots), and its mean", xlabel="RMSE")
    errors.invert_yaxis()
    errors.legend(loc="center right")
