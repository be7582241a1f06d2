import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from statsmodels.tsa.statespace.sarimax import SARIMAX
from statsmodels.tsa.tsatools import lagmat

from exercises.given import Gate
from grading_tests.adapters import forecasting as adapters
from solutions import forecasting
from solutions.cells import gru_step

SERIES = np.random.default_rng(0).normal(10, 3, size=23)


@pytest.mark.parametrize(("lags", "horizon"), [(1, 1), (4, 1), (4, 3), (20, 3)])
def test_windows_match_statsmodels(lags, horizon):
    newest_first, targets = lagmat(SERIES, lags + horizon - 1, trim="both", original="sep")
    windows, ours = forecasting.lag_windows(SERIES, lags, horizon)
    assert_array_equal(windows, newest_first[:, ::-1][:, :lags])
    assert_array_equal(ours, targets[:, 0])


@pytest.mark.parametrize("series", [SERIES, np.array([0.1] * 7 + [5.0] * 6)])
def test_split_matches_scikit_learn(series):
    parts = train_test_split(series[:, None], test_size=6, shuffle=False)
    scaler = StandardScaler().fit(parts[0])
    expected = [*(scaler.transform(part)[:, 0] for part in parts), scaler.mean_[0], scaler.scale_[0]]
    for ours, theirs in zip(forecasting.split_and_scale(series, 6), expected, strict=True):
        assert_allclose(ours, theirs, atol=1e-13)


@pytest.mark.parametrize("shape", [(6,), (2, 3)])
def test_rmse_matches_scikit_learn(shape):
    actual, predicted = SERIES[:12].reshape(2, *shape)
    assert_allclose(forecasting.rmse(actual, predicted) ** 2, mean_squared_error(actual, predicted))


@pytest.mark.parametrize(("period", "steps"), [(4, 3), (5, 12)])
def test_seasonal_naive_is_the_forecast_of_a_seasonal_random_walk(period, steps):
    walk = SARIMAX(SERIES, order=(0, 0, 0), seasonal_order=(0, 1, 0, period)).filter([1.0])
    assert_allclose(forecasting.seasonal_naive(SERIES, period, steps), walk.forecast(steps))


def test_forecaster_matches_the_numpy_cell():
    torch.manual_seed(0)
    model, windows = forecasting.Forecaster(4).double(), torch.randn(3, 5, dtype=torch.float64)
    model.gru.bias_hh_l0.detach().zero_()  # the core's cell has one bias
    W, U, b, _, dense, bias = (weights.detach().numpy() for weights in model.parameters())
    reset, keep, candidate = (Gate(*parts) for parts in zip(*(np.split(m, 3, -1) for m in (W.T, U.T, b)), strict=True))
    h = np.zeros((3, 4))
    for values in windows.numpy().T:
        h = gru_step(values[:, None], h, Gate(*(-part for part in keep)), reset, candidate)
    assert_allclose(model(windows).detach(), h @ dense[0] + bias, atol=1e-14)


def test_recursive_forecast_of_a_linear_model_matches_statsmodels():
    model = torch.nn.Sequential(torch.nn.Linear(3, 1), torch.nn.Flatten(0))
    model.load_state_dict({"0.weight": torch.tensor([[0.2, -0.4, 0.7]]), "0.bias": torch.tensor([1.5])})
    autoregression = SARIMAX(SERIES, order=(3, 0, 0), trend="c").filter([1.5, 0.7, -0.4, 0.2, 1.0])
    assert_allclose(forecasting.recursive_forecast(model, SERIES, 3, 8), autoregression.forecast(8), rtol=1e-5)


def test_worked_examples():
    tens = [10, 20, 30, 40, 50]
    assert [part.tolist() for part in forecasting.lag_windows(tens, 3)] == [[[10, 20, 30], [20, 30, 40]], [40, 50]]
    assert [part.tolist() for part in forecasting.lag_windows(tens, 3, horizon=2)] == [[[10, 20, 30]], [50]]
    assert_array_equal(np.hstack(forecasting.split_and_scale([2, 6, 2, 6, 10, 5], 2)), [-1, 1, -1, 1, 3, 0.5, 4, 2])
    assert forecasting.rmse([10, 20], [11, 13]) == 5
    assert_array_equal(forecasting.seasonal_naive([1, 2, 3, 4, 5], 3, 4), [3, 4, 5, 3])
    model = forecasting.Forecaster(4)
    assert sum(weights.numel() for weights in model.parameters()) == 89
    assert (model(torch.zeros(3, 12)).shape, model(torch.zeros(1, 5)).shape) == ((3,), (1,))
    fibonacci = adapters.forecast_with_fading_sum(forecasting.recursive_forecast, 1, 0, [1, 1, 2], 2, 4)
    assert_array_equal(fibonacci, [3, 5, 8, 13])


class CellByCell(torch.nn.Module):
    """Another right structure: a cell, with the layers in another order."""

    def __init__(self, hidden_size, dtype):
        super().__init__()
        self.head = torch.nn.Linear(hidden_size, 1, dtype=dtype)
        self.cell = torch.nn.GRUCell(1, hidden_size, dtype=dtype)

    def forward(self, windows):
        h = None
        for values in windows.split(1, dim=1):
            h = self.cell(values, h)
        return self.head(h).flatten()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_adapters_see_no_difference_in_another_right_model(dtype):
    windows = SERIES[:6].reshape(2, 3) / 10
    other = adapters.gradients(lambda size: CellByCell(size, dtype), 4, 7, windows)
    torch.testing.assert_close(other, adapters.gradients(forecasting.Forecaster, 4, 7, windows), atol=1e-5, rtol=1e-5)
