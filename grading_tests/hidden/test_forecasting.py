import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.api import assert_agrees, assert_close, assert_raises, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.forecasting import (
    error_inputs,
    flat_start_inputs,
    forecast_inputs,
    mismatched_errors,
    models_and_batches,
    one_season,
    season_inputs,
    shortest_series,
    split_inputs,
    window_inputs,
)

unit("forecasting", order=13, one_result=True)

for name in ("lag_windows", "split_and_scale", "rmse", "seasonal_naive", "Forecaster", "recursive_forecast"):
    exercise(f"forecasting.{name}", absolute=1e-4, relative=1e-4)  # float32 and float64 pass alike

# Calls into torch are slow, and one case with random numbers already shows a wrong model.
few_models = settings(max_examples=7)
few_forecasts = settings(max_examples=14)


@check("forecasting.lag_windows", points=1)
@given(case=window_inputs())
def test_windows(student, case):
    """starts at the first value, and pairs each window with the value after it"""
    assert_agrees(student.first_two_windows, *case)


@check("forecasting.lag_windows", points=0.75)
@given(case=window_inputs(ahead=True))
def test_windows_horizon(student, case):
    """takes the target `horizon` steps after the window's last value"""
    assert_agrees(student.first_two_windows, *case)


@check("forecasting.lag_windows", points=0.5)
@fewer_cases
@given(case=window_inputs())
def test_windows_all(student, case):
    """makes every window down to the one whose target is the last value, and no more"""
    assert_agrees(student.lag_windows, *case)


@check("forecasting.lag_windows", points=0.25)
@fewer_cases
@given(case=window_inputs(ahead=True))
@example(case=(np.array([0.0, 2.5, 0.0, 0.0, 2.5, 1.2]), 1, 2))  # values repeat, and zeros count
def test_windows_all_ahead(student, case):
    """makes fewer windows for a longer horizon"""
    assert_agrees(student.lag_windows, *case)


@check("forecasting.lag_windows", points=0.5)
@given(case=shortest_series())
def test_windows_short_series(student, case):
    """makes one window of lags + horizon values, and the shapes (0, lags) and (0,) of fewer"""
    enough, too_few, lags, horizon = case
    assert_agrees(student.lag_windows, enough, lags, horizon)
    assert_agrees(student.lag_windows, too_few, lags, horizon)


@check("forecasting.split_and_scale", points=1.5)
@given(case=split_inputs())
def test_split_training_part(student, case):
    """scales the early values by their own mean and std, and returns those two"""
    (train, _, *scale), (expected, _, *expected_scale) = with_reference(student.split_and_scale, *case)
    assert_close(train, expected)
    assert_close(scale, expected_scale)


@check("forecasting.split_and_scale", points=1.5)
@given(case=split_inputs())
def test_split_test_part(student, case):
    """scales the last `test_size` values by the training part's mean and std"""
    actual, expected = with_reference(student.split_and_scale, *case)
    assert_close(actual[1], expected[1])


@check("forecasting.split_and_scale", points=0.5)
@given(case=flat_start_inputs())
@example(case=(np.array([0.1, 0.1, 0.1, 0.6]), 1))
@example(case=(np.array([1e6, 1e6 + 4, 1e6 + 4, 1e6, 1e6 + 8]), 1))  # close, and the same at both ends, but not equal
@example(case=(np.array([2e-9, -2e-9, 4e-9]), 1))  # tiny, and equal in size
def test_split_flat(student, case):
    """uses std = 1 when all training values are equal, and only then"""
    assert_agrees(student.split_and_scale, *case)


@check("forecasting.split_and_scale", points=0.5)
@given(case=split_inputs(), outside=st.sampled_from([-1, 0, 1, 2]))
@example(case=(np.array([1.0, 5.0, 2.0]), 1), outside=0)
@example(case=(np.array([7.0, 3.0, 4.0]), 1), outside=1)
def test_split_sizes(student, case, outside):
    """accepts a test_size in 1 ... N - 1, and raises ValueError for any other"""
    series, test_size = case
    with_reference(student.split_and_scale, series, test_size)  # two parts of the right sizes, whatever their scale
    assert_raises(ValueError, student.split_and_scale, series, outside if outside < 1 else len(series) - 1 + outside)


@check("forecasting.rmse", points=1)
@given(case=error_inputs(axes=1))
def test_rmse_series(student, case):
    """gives the root of the mean squared error"""
    assert_agrees(student.rmse, *case)


@check("forecasting.rmse", points=0.5)
@given(case=error_inputs(axes=2))
def test_rmse_many_series(student, case):
    """takes one mean over all entries of several series"""
    assert_agrees(student.rmse, *case)


@check("forecasting.rmse", points=0.5)
@given(case=mismatched_errors())
@example(case=((np.array([1.0]), np.array([3.0])), (np.ones((1, 2)), np.ones((2, 1)))))
def test_rmse_shapes(student, case):
    """accepts equal shapes, and raises ValueError for shapes that would only broadcast"""
    same, different = case
    assert_agrees(student.rmse, *same)
    assert_raises(ValueError, student.rmse, *different)


@check("forecasting.seasonal_naive", points=0.5)
@fewer_cases
@given(case=season_inputs())
def test_naive_one_period(student, case):
    """forecasts the value of one period earlier"""
    assert_agrees(student.seasonal_naive, *case)


@check("forecasting.seasonal_naive", points=0.5)
@fewer_cases
@given(case=season_inputs(beyond_a_period=True))
@example(case=(np.array([1.5, -0.3]), 2, 45))
def test_naive_many_periods(student, case):
    """repeats the last season for as many steps as are asked"""
    assert_agrees(student.seasonal_naive, *case)


@check("forecasting.seasonal_naive", points=0.5)
@fewer_cases
@given(case=season_inputs(whole_seasons=False) | season_inputs(beyond_a_period=True, whole_seasons=False))
def test_naive_mid_season(student, case):
    """stays in step when the history ends within a season"""
    assert_agrees(student.seasonal_naive, *case)


@check("forecasting.seasonal_naive", points=0.5)
@given(season=one_season())
def test_naive_short_history(student, season):
    """accepts a history of one period, and raises ValueError for a shorter one"""
    assert_agrees(student.seasonal_naive, season, len(season), len(season))
    assert_raises(ValueError, student.seasonal_naive, season[1:], len(season), 1)


@check("forecasting.Forecaster", points=1)
@few_models
@given(hidden_size=st.integers(2, 40))
def test_model_layers(student, hidden_size):
    """has a GRU and a dense layer of the right sizes"""
    assert_agrees(student.parameter_shapes, hidden_size)


@check("forecasting.Forecaster", points=2)
@few_models
@given(case=models_and_batches((2, 3), (2, 2)))
def test_model_predictions(student, case):
    """predicts from each window's last state, and starts each call from zeros"""
    assert_agrees(student.predictions, *case)


@check("forecasting.Forecaster", points=1)
@few_models
@given(case=models_and_batches((1, 3), (2, 1)))
def test_model_sizes_of_one(student, case):
    """returns the shape (B,) also for one window, and for windows of one value"""
    assert_agrees(student.predictions, *case)


@check("forecasting.Forecaster", points=1)
@few_models
@given(case=models_and_batches((2, 3)))
def test_model_gradients(student, case):
    """lets the gradient reach every parameter, with nothing dropped in training"""
    hidden_size, weight_seed, [windows] = case
    assert_agrees(student.gradients, hidden_size, weight_seed, windows)


@check("forecasting.recursive_forecast", points=1)
@few_forecasts
@given(case=forecast_inputs(steps=[1]))
def test_forecast_first_step(student, case):
    """predicts the first step from the newest `lags` values"""
    assert_agrees(student.forecast_with_fading_sum, *case)


@check("forecasting.recursive_forecast", points=2)
@few_forecasts
@given(case=forecast_inputs(steps=[2, 3], lags=[3, 4]))
def test_forecast_slides(student, case):
    """slides the window on: each prediction goes in, and the oldest value drops out"""
    assert_agrees(student.forecast_with_fading_sum, *case)


@check("forecasting.recursive_forecast", points=1)
@few_forecasts
@given(case=forecast_inputs(steps=[4, 5], lags=[1, 2, 3], older=[0, 1]))
@example(case=(0.4, 0.3, np.array([1.7]), 1, 3))
@example(case=(-0.8, 0.3, np.array([900.0, -4000.0]), 2, 3))  # any bound on a prediction shows
def test_forecast_far(student, case):
    """goes on when the window holds nothing but predictions"""
    assert_agrees(student.forecast_with_fading_sum, *case)
