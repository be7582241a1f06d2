"""Known mistakes in the forecasting unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

windows = partial(mistake, "forecasting.lag_windows")
STARTS = "np.arange(len(series) - reach)"
TARGETS = "series[starts + reach]"

windows(
    "The last window is dropped; the series' last value is a target too.",
    (STARTS, "np.arange(len(series) - reach - 1)"),
)
windows("The first window is dropped; row 0 starts at series[0].", (STARTS, "np.arange(1, len(series) - reach)"))
windows(
    "Each target is one step too late; with horizon = 1 it is the value right after the window.",
    ("lags - 1 + horizon", "lags + horizon"),
)
for early in (("lags - 1 + horizon", "lags - 2 + horizon"), (TARGETS, "series[starts + reach - 1]")):
    windows("Each target is one step too early; with horizon = 1 it is not in its window, but right after it.", early)
for ignored in (("lags - 1 + horizon", "lags"), (TARGETS, "series[starts + lags]")):
    windows("The target is always the value right after the window; it lies `horizon` steps on.", ignored)
windows("Each window runs backwards; its oldest value comes first.", ("np.arange(lags)", "np.arange(lags)[::-1]"))
windows("The targets have the shape (n, 1); it should be (n,).", (TARGETS, "series[starts + reach, None]"))
windows(
    "The first windows wrap round to the end of the series, which is their future; leave them out.",
    (STARTS, "np.arange(len(series)) - reach"),
)
windows(
    "A series that is too short gives windows of the shape (0,); it should be (0, lags).",
    ("return windows", "return np.array(list(windows))"),
)

split = partial(mistake, "forecasting.split_and_scale")
FUTURE = "The scaler has seen the future: the mean and the std must both come from the training part alone."
WHOLE_MEAN = ("past.mean()", "series.mean()")
WHOLE_STD = [("past.std()", "series.std()"), ("set(past)", "set(series)")]

split(FUTURE, WHOLE_MEAN, *WHOLE_STD)
split(FUTURE, WHOLE_MEAN, WHOLE_STD[0])
split(
    "Equal training values are told by a std of exactly 0, but rounding can leave them a tiny one.",
    ("len(set(past)) <= 1", "past.std() == 0"),
)
split(FUTURE, WHOLE_MEAN)
split(FUTURE, *WHOLE_STD)
split(
    "The test part is scaled by its own mean and std, which are not known when forecasting; use the training part's.",
    ("(future - mean) / std", "(future - future.mean()) / (future.std() or 1)"),
)
split("The test part is not scaled; both parts are.", ("(future - mean) / std", "future"))
split("The std divides by one less than the number of values; divide by the number.", (".std()", ".std(ddof=1)"))
split("The variance stands in for the std; take its root.", (".std()", ".var()"))
split(
    "The test part is taken from the start of the series; it is the end, since that is the future.",
    ("series[:-test_size], series[-test_size:]", "series[test_size:], series[:test_size]"),
)
split(
    "`test_size` is taken as the size of the training part; it is that of the test part.",
    ("series[:-test_size], series[-test_size:]", "series[:test_size], series[test_size:]"),
)
for guard in ("past.std()", "past.std() + 1e-8"):
    split(
        "Equal training values have a std of 0, or next to it; use 1 in its place.",
        ("1.0 if flat else float(past.std())", guard),
    )
split("A test_size of N leaves nothing to train on; it must raise ValueError.", (" < len(series)", " <= len(series)"))

error = partial(mistake, "forecasting.rmse")
MEAN = "np.mean(errors**2)"

error("This is the mean squared error; take its root.", ("np.sqrt(mean_square)", "mean_square"))
error("The squared errors are added up; take their mean.", (MEAN, "np.sum(errors**2)"))
error("This is the mean absolute error; the root comes last, after the mean.", (MEAN, "np.mean(abs(errors)) ** 2"))
error("The errors are averaged before they are squared, so they cancel; square first.", (MEAN, "np.mean(errors) ** 2"))
error("The division by the count comes after the root; it belongs under it.", (MEAN, MEAN + " / errors.size"))
error(
    "The sum is divided by the number of rows; the mean runs over all entries.",
    (MEAN, "np.sum(errors**2) / len(errors)"),
)
for axis in (0, -1):
    error(
        "The errors of single rows or columns are averaged; take one mean over all entries, and then one root.",
        (MEAN, f"np.sqrt(np.mean(errors**2, axis={axis})).mean() ** 2"),
    )
for compared in ("False", "len(actual) != len(predicted)", "actual.size != predicted.size"):
    error(
        "Arrays of different shapes get a result; compare the whole shapes, and raise ValueError.",
        ("actual.shape != predicted.shape", compared),
    )

naive = partial(mistake, "forecasting.seasonal_naive")
SEASON = "history[-period:]"
REPEAT = "np.resize(season, steps)"

naive("The history's first season is repeated; use its last.", (SEASON, "history[:period]"))
naive("The last value is repeated; repeat the last whole season.", (SEASON, "history[-1:]"))
naive(
    "Seasons are counted from the start of the history; count back from its end, as N need not be a multiple.",
    (SEASON, "history[: len(history) // period * period][-period:]"),
)
naive("The forecast is one step late in the season.", (SEASON, f"np.roll({SEASON}, -1)"))
naive("The season runs backwards; its oldest value comes first.", (SEASON, SEASON + "[::-1]"))
naive(
    "The forecast ends after one period; repeat the season until there are `steps` values.", (REPEAT, "season[:steps]")
)
for seasons in ("steps // period", "-(-steps // period)"):
    naive("Only whole seasons are returned; return exactly `steps` values.", (REPEAT, f"np.tile(season, {seasons})"))
naive(
    "Each value is repeated before the next comes; repeat the season as a whole.",
    (REPEAT, "np.repeat(season, -(-steps // period))[:steps]"),
)
naive("A history of exactly one period is rejected, but it is enough.", ("< period", "<= period"))

model = partial(mistake, "forecasting.Forecaster")
RESULT = "predictions[:, 0]"
SUMMARY = "states[:, -1]"

model(
    "The GRU runs along the batch instead of along time; its batch_first must fit the axes of its input.",
    (", batch_first=True", ""),
)
model(
    "A batch of one loses its axis; squeeze() without an axis drops every axis of length 1.",
    (RESULT, "predictions.squeeze()"),
)
model("The predictions have the shape (B, 1), which a loss would broadcast; return (B,).", (RESULT, "predictions"))
model("The prediction is made after the oldest value; use the state after the newest.", (SUMMARY, "states[:, 0]"))
model(
    "Only the newest value counts; each step must start from the state that the step before it left.",
    ("windows[:, :, None]", "windows[:, -1:, None]"),
)
model("The last window's states are used; take each window's last state.", (SUMMARY, "states[-1]"))
model("The states of all steps are averaged; use only the last.", (SUMMARY, "states.mean(1)"))
model("Every step gets a prediction; only the last one does.", (SUMMARY, "states"), (RESULT, "predictions[..., 0]"))
model("The window is read newest value first; it is already in time order.", ("(windows[", "(windows.flip(1)["))
for activation in ("sigmoid", "tanh", "relu"):
    model(
        "An activation follows the dense layer; a prediction can be any number.", (RESULT, f"{RESULT}.{activation}()")
    )
model("An activation stands before the dense layer; this model has none.", (SUMMARY, SUMMARY + ".relu()"))
model(
    "The predictions are right, but the gradient does not reach the GRU; something is detached or frozen.",
    (SUMMARY, SUMMARY + ".detach()"),
)

forecast = partial(mistake, "forecasting.recursive_forecast")
WINDOW = "values[-lags:]"

forecast("The window never moves, so every step gets the same prediction.", (WINDOW, "values[: len(history)][-lags:]"))
forecast("The model gets more than `lags` values; give it only the newest ones.", (WINDOW, "values"))
forecast(
    "The window grows; drop its oldest value when a prediction goes in.", (WINDOW, "values[len(history) - lags :]")
)
forecast("The forecast starts from the history's oldest values; use its newest.", ("in history]", "in history[:lags]]"))
forecast("The window is reversed; its oldest value comes first.", (WINDOW, WINDOW + "[::-1]"))
forecast(
    "Each prediction replaces the window's newest value; it should follow it, and the oldest should drop out.",
    (WINDOW, "[*values[len(history) - lags : len(history) - 1], values[-1]]"),
)
forecast(
    "Each prediction goes in at the window's old end; it is the newest value, so it comes last.",
    (WINDOW, "(values[len(history) :][::-1] + values[len(history) - lags : len(history)])[:lags]"),
)
for start in ("", "-steps - lags"):
    forecast("The result begins with known values; return only the predictions.", ("[-steps:]", f"[{start}:]"))
forecast("The result has the shape (steps, 1); it should be (steps,).", ("[-steps:])", "[-steps:])[:, None]"))
