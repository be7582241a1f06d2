"""Cases for the forecasting unit. Values are of moderate size, so that float32 stays well within the tolerance."""

import numpy as np
from hypothesis import strategies as st

from grading_tests.strategies import floats, generators


def series_of(rng, size):
    """Values that all differ, so that a wrong position always shows."""
    return rng.choice(np.arange(-40, 160), size, replace=False) / 10


@st.composite
def window_inputs(draw, ahead=False):
    """(series, lags) or (series, lags, horizon), with three windows or more."""
    rng = draw(generators)
    lags, horizon = int(rng.integers(1, 5)), int(rng.integers(2, 5)) if ahead else 1
    series = series_of(rng, lags + horizon + rng.integers(2, 5))
    return (series, lags, horizon) if ahead else (series, lags)


@st.composite
def shortest_series(draw):
    """The shortest series that makes a window, and one that makes none."""
    rng = draw(generators)
    lags, horizon = rng.integers(1, 4, size=2).tolist()
    series = series_of(rng, lags + horizon)
    return series, series[: rng.choice([len(series) - 1, rng.integers(1, len(series))])], lags, horizon


@st.composite
def split_inputs(draw):
    """The training part has a std of at least 1, and the test part lies above it."""
    rng = draw(generators)
    past = series_of(rng, rng.integers(2, 7))
    while past.std() < 1:
        past = series_of(rng, len(past))
    future = series_of(rng, rng.integers(1, 5)) + 20
    return np.round(np.concatenate([past, future]), 1), len(future)


@st.composite
def flat_start_inputs(draw):
    """The training values are equal, and whole, so that their std is exactly 0 however it is computed."""
    rng = draw(generators)
    future = series_of(rng, rng.integers(1, 4))
    return np.concatenate([np.full(rng.choice([1, 2, 4]), rng.integers(-3, 9)), future]), len(future)


@st.composite
def error_inputs(draw, axes):
    rng = draw(generators)
    shape = rng.integers(1, 5, size=axes)
    return floats(rng, *shape, scale=4), floats(rng, *shape, scale=4)


@st.composite
def mismatched_errors(draw):
    """actual and predicted, and then a pair of different shapes that NumPy would broadcast."""
    rng = draw(generators)
    actual, predicted = floats(rng, 2, int(rng.integers(2, 5)), scale=4)
    other = [predicted[:, None], predicted[:, None], predicted[None], predicted[:1]][rng.integers(4)]
    return (actual, predicted), (actual, other) if rng.random() < 0.5 else (other, actual)


@st.composite
def season_inputs(draw, beyond_a_period=False, whole_seasons=True):
    rng = draw(generators)
    period = int(rng.integers(1 if whole_seasons else 2, 5))
    steps = rng.integers(period + 1, 3 * period + 1) if beyond_a_period else rng.integers(1, period + 1)
    size = period * rng.integers(2, 4) - (0 if whole_seasons else rng.integers(1, period))
    return series_of(rng, size), period, int(steps)


@st.composite
def one_season(draw):
    rng = draw(generators)
    return series_of(rng, rng.integers(2, 6))


@st.composite
def models_and_batches(draw, *shapes):
    """(hidden_size, weight_seed, batches), with one batch of windows for each shape."""
    rng = draw(generators)
    return int(rng.integers(2, 6)), int(rng.integers(1000)), [floats(rng, *shape) for shape in shapes]


@st.composite
def forecast_inputs(draw, steps, lags=(2, 3, 4), older=(1, 2, 3)):
    """(fade, bias, history, lags, steps). `older` is how many values the history holds before its last window."""
    rng = draw(generators)
    fade, bias = float(rng.choice([-0.8, -0.6, -0.5, 0.4])), float(rng.choice([-0.7, 0.3, 1.1]))
    size = int(rng.choice(lags))
    return fade, bias, series_of(rng, size + rng.choice(older)), size, int(rng.choice(steps))
