from types import SimpleNamespace

import numpy as np
import pytest
import torch
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

from exercises.experiments import CannotRun, seasonal_series
from exercises.experiments._monthly_series import NOISE, make_series
from solutions import forecasting

TINY = {"related": 3, "scored": 1, "updates": 4}


@pytest.fixture(scope="module")
def results():
    return seasonal_series.run(forecasting, **TINY)


def test_classical_methods_come_close_to_the_noise_and_beat_the_baseline(results):
    for method in ("Holt-Winters", "SARIMA"):
        assert results.errors[method][0] < 1.3 * NOISE < results.errors["seasonal naive"][0]


def test_centring_helps_the_trees_to_follow_the_trend(results):
    centred = seasonal_series.run(forecasting, centre=True, **TINY)
    assert centred.errors["boosted trees on lags"] < results.errors["boosted trees on lags"]


def test_no_forecast_depends_on_the_test_months(results, monkeypatch):
    other_future = make_series(TINY["related"])
    other_future[:, -seasonal_series.TEST_MONTHS :] += 1000
    monkeypatch.setattr(seasonal_series, "make_series", lambda count, seed: other_future)
    again = seasonal_series.run(forecasting, **TINY)
    for method, forecast in results.forecasts.items():
        assert_array_equal(again.forecasts[method], forecast)
        assert again.errors[method][0] > 900


def test_a_solution_that_returns_tensors_and_builds_doubles_gives_the_same_results(results):
    def recursive_forecast(model, *arguments):
        return torch.tensor(forecasting.recursive_forecast(lambda windows: model(windows.double()), *arguments))

    def lag_windows(*arguments):
        return [torch.tensor(part) for part in forecasting.lag_windows(*arguments)]

    other = SimpleNamespace(
        **vars(forecasting) | {"recursive_forecast": recursive_forecast, "lag_windows": lag_windows}
    )
    assert_allclose(list(seasonal_series.run(other, **TINY).errors.values()), list(results.errors.values()))


def test_the_plot_shows_every_forecast_and_mean_error(results):
    seasonal_series.plot(results)
    *forecasts, errors = pyplot.gcf().axes
    pyplot.close()
    assert [line.get_label() for panel in forecasts for line in panel.lines[1:]] == list(results.forecasts)
    assert_allclose([bar.get_width() for bar in errors.patches], np.mean(list(results.errors.values()), axis=1))


def test_more_scored_than_related_series_are_refused():
    with pytest.raises(CannotRun, match="must be among"):
        seasonal_series.run(forecasting, related=2, scored=3)
