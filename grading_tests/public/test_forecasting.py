import numpy as np

from autograder.api import assert_close, assert_raises, check

TENS = np.array([10.0, 20.0, 30.0, 40.0, 50.0])
WINDOWS = [[0.5, -1.0, 2.0], [1.0, 0.0, -0.5]]
PREDICTIONS = [0.38094, 0.30641]  # for H = 4 and weight_seed 0


@check("forecasting.lag_windows")
def test_lag_windows_example(student):
    """gives the worked example at both horizons"""
    assert_close(student.lag_windows(TENS, 3), ([[10, 20, 30], [20, 30, 40]], [40, 50]))
    assert_close(student.lag_windows(TENS, 3, horizon=2), ([[10, 20, 30]], [50]))


@check("forecasting.lag_windows")
def test_lag_windows_short_series(student):
    """gives the shapes (0, lags) and (0,) for a series that is too short"""
    for lags in (5, 7):
        assert_close(student.lag_windows(TENS, lags), (np.zeros((0, lags)), np.zeros(0)))


@check("forecasting.split_and_scale")
def test_split_and_scale_example(student):
    """gives the worked example"""
    result = student.split_and_scale(np.array([2.0, 6.0, 2.0, 6.0, 10.0, 5.0]), 2)
    assert_close(result, ([-1, 1, -1, 1], [3, 0.5], 4, 2))


@check("forecasting.split_and_scale")
def test_split_and_scale_flat(student):
    """uses std = 1 when all training values are equal"""
    assert_close(student.split_and_scale(np.array([3.0, 3.0, 8.0]), 1), ([0, 0], [5], 3, 1))


@check("forecasting.split_and_scale")
def test_split_and_scale_sizes(student):
    """raises ValueError unless both parts get a value"""
    for test_size in (-1, 0, 5, 6):
        assert_raises(ValueError, student.split_and_scale, TENS, test_size)


@check("forecasting.rmse")
def test_rmse_example(student):
    """gives the worked example"""
    assert_close(student.rmse(np.array([10.0, 20.0]), np.array([11.0, 13.0])), 5)


@check("forecasting.rmse")
def test_rmse_many_series(student):
    """takes one mean over all entries of several series"""
    assert_close(student.rmse(np.array([[1.0, 1.0], [1.0, 7.0]]), np.ones((2, 2))), 3)


@check("forecasting.rmse")
def test_rmse_shapes(student):
    """raises ValueError for (n,) with (n, 1)"""
    assert_raises(ValueError, student.rmse, TENS, TENS[:, None])


@check("forecasting.seasonal_naive")
def test_seasonal_naive_example(student):
    """gives the worked example"""
    assert_close(student.seasonal_naive(np.array([1.0, 2.0, 3.0, 4.0, 5.0]), 3, 4), [3, 4, 5, 3])


@check("forecasting.seasonal_naive")
def test_seasonal_naive_short_history(student):
    """accepts a history of one period, and raises ValueError for a shorter one"""
    assert_close(student.seasonal_naive(TENS, 5, 2), [10, 20])
    assert_raises(ValueError, student.seasonal_naive, TENS, 6, 2)


@check("forecasting.Forecaster")
def test_forecaster_layers(student):
    """has the 89 parameters of the worked example"""
    assert_close(student.parameter_shapes(4), [(12, 1), (12, 4), (12,), (12,), (1, 4), (1,)])


@check("forecasting.Forecaster")
def test_forecaster_predictions(student):
    """gives a window the same prediction in a batch and alone, where the shape is (1,)"""
    together, alone = student.predictions(4, 0, [WINDOWS, WINDOWS[1:]])
    assert_close(together, PREDICTIONS)
    assert_close(alone, PREDICTIONS[1:])


@check("forecasting.recursive_forecast")
def test_recursive_forecast_example(student):
    """gives the worked example, whose model returns the sum of its window"""
    assert_close(student.forecast_with_fading_sum(1.0, 0.0, np.array([1.0, 1.0, 2.0]), 2, 4), [3, 5, 8, 13])


@check("forecasting.recursive_forecast")
def test_recursive_forecast_order(student):
    """keeps the window in time order, for a model that returns the newest value minus the one before"""
    assert_close(student.forecast_with_fading_sum(-1.0, 0.0, TENS, 2, 3), [10, -40, -50])
