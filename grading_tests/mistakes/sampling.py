"""Known mistakes in the sampling unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

softmax = partial(mistake, "sampling.softmax_with_temperature")
PEAK = "logits.max(axis=-1, keepdims=True)"
SCALED = "(logits - peak) / temperature"
TOTALS = "weights.sum(axis=-1, keepdims=True)"
RESULT = "weights / totals"
GREEDY = "np.arange(logits.shape[-1]) == best"
AT_ZERO = "greedy.astype(np.float64)"
NO_GREEDY = ("temperature == 0", "False")
START = "    if temperature < 0:"

softmax("exp overflows or underflows for extreme logits; shift each row by its largest logit first.", (PEAK, "0"))
softmax(
    "All rows are shifted by one overall maximum, so a far lower row becomes 0 / 0; each needs its own.",
    (PEAK, "logits.max()"),
)
softmax(
    "The maximum is taken along the first axis; each row lies along the last.",
    (PEAK, "logits.max(axis=0, keepdims=True)"),
)
for lower in ("min", "mean"):
    softmax(
        "Rows are shifted by less than their largest logit, so exp can still overflow.",
        (PEAK, PEAK.replace("max", lower)),
    )
softmax(
    "The row's maximum is added, so exp overflows sooner; it should be subtracted.", ("logits - peak", "logits + peak")
)
for unscaled in ("logits / temperature - peak", "logits - peak / temperature"):
    softmax("Only one of the logits and their maximum is divided by T; both must be.", (SCALED, unscaled))
for edits in (
    [(PEAK, "logits.max(axis=-1)")],
    [(TOTALS, "weights.sum(axis=-1)")],
    [(PEAK, "logits.max(axis=-1)"), (TOTALS, "weights.sum(axis=-1)")],
):
    softmax("A row's maximum or sum loses its axis, so in a batch it lines up with the columns.", *edits)
for edits in ([], [(PEAK, "logits.max()")]):
    softmax("The whole array adds up to 1; each row along the last axis should.", (TOTALS, "weights.sum()"), *edits)
softmax(
    "The whole array adds up to 1; each row along the last axis should.",
    (TOTALS, "weights.sum()"),
    (PEAK, "logits.max()"),
    (GREEDY, "np.arange(logits.size).reshape(logits.shape) == logits.argmax()"),
)
for axis, advice in [
    ("0", "The softmax runs along the first axis; each row lies along the last."),
    ("1", "The softmax runs along axis 1, which is the last axis only for a matrix."),
    ("min(1, logits.ndim - 1)", "The softmax runs along axis 1, which is the last axis only for a matrix."),
]:
    softmax(advice, (".sum(axis=-1", f".sum(axis={axis}"))
    softmax(advice, (".sum(axis=-1", f".sum(axis={axis}"), ("logits.max(axis=-1", f"logits.max(axis={axis}"))
softmax("The logits are multiplied by T; they should be divided by it.", ("/ temperature", "* temperature"))
softmax(
    "A positive T has no effect; it divides the logits before exp, since afterwards it cancels out.",
    (" / temperature", ""),
)
softmax(
    "T divides the finished probabilities; it should divide the logits, before exp.",
    (" / temperature", ""),
    (RESULT, f"{RESULT} / temperature"),
)
softmax("T is applied twice; the logits are divided by it once.", ("/ temperature", "/ temperature**2"))
softmax("The logits are divided by the square root of T; divide by T itself.", ("/ temperature", "/ temperature**0.5"))
softmax("The logits are divided by T + 1; divide by T itself.", ("/ temperature", "/ (temperature + 1)"))
softmax(
    "T is missing from the sum in the denominator, so rows do not add up to 1.",
    (TOTALS, "np.exp(logits - peak).sum(axis=-1, keepdims=True)"),
)
softmax("T is missing from the numerator, so rows do not add up to 1.", (RESULT, "np.exp(logits - peak) / totals"))
softmax(
    "The probabilities are raised to the power 1 / T but not normalised again, so rows do not add up to 1.",
    (" / temperature", ""),
    (RESULT, f"({RESULT}) ** (1 / temperature)"),
)
softmax(
    "T is applied as a power after exp, when far lower logits have already become 0; divide the logits by it.",
    ("np.exp(scaled)", "np.exp(logits - peak) ** (1 / temperature)"),
)
softmax(
    "T is applied as a power of finished probabilities, which underflow; divide the logits by it.",
    (
        "np.exp(scaled)",
        "np.exp(logits - peak); weights = (weights / weights.sum(-1, keepdims=True)) ** (1 / temperature)",
    ),
)
softmax("The weights are never divided by their sum, so rows do not add up to 1.", (RESULT, "weights"))
softmax("The weights are divided by their mean; they should be divided by their sum.", ("weights.sum", "weights.mean"))
softmax("These are the logarithms of the probabilities.", (RESULT, "scaled - np.log(totals)"))
softmax("The logits' sign is flipped, so the smallest gets the most mass.", (SCALED, "(peak - logits) / temperature"))
softmax("The base of the power is 2; it should be e.", ("np.exp(", "np.exp2("))
for bound in (20, 30, 50, 100, 500, 700):
    softmax(
        "Extreme logits are clipped, which makes different ones equal; shift each row by its largest instead.",
        (SCALED, f"np.clip(logits / temperature, -{bound}, {bound})"),
    )
for epsilon in ("1e-7", "1e-6", "1e-5"):
    softmax(
        "A guard is added to the sum, so rows add up to less than 1; after the shift none is needed.",
        ("/ totals", f"/ (totals + {epsilon})"),
    )
softmax(
    "A logit of -inf is treated as 0, so it gets some of the mass; it must get none.",
    (START, f"    logits = np.where(np.isinf(logits), 0, logits)\n{START}"),
)
softmax("T = 0 is divided by, which gives NaN; it needs a greedy branch of its own.", NO_GREEDY)
softmax("T = 0 raises ValueError; only a negative T does, and 0 is greedy.", ("temperature < 0", "temperature <= 0"))
softmax("T = 0 is treated as T = 1; it should be greedy.", NO_GREEDY, ("/ temperature", "/ (temperature or 1)"))
softmax(
    "T = 0 gives every index the same probability; it should be greedy.",
    (AT_ZERO, "np.ones_like(logits) / logits.shape[-1]"),
)
softmax(
    "At T = 0 tied logits share the mass; all of it goes to the first of them.",
    (AT_ZERO, f"(top := logits == {PEAK}) / top.sum(-1, keepdims=True)"),
)
for tiny in (
    "max(temperature, 1e-3)",
    "(temperature or 1e-5)",
    "(temperature + 1e-8)",
    "(temperature + 1e-9)",
    "(temperature + 1e-10)",
):
    softmax(
        "T = 0 is replaced by a small T, so ties share the mass; it needs a greedy branch of its own.",
        NO_GREEDY,
        ("/ temperature", f"/ {tiny}"),
    )
for epsilon in ("1e-6", "1e-8"):
    softmax(
        "A guard is added to T, which shows at low temperatures; a positive T needs none.",
        ("/ temperature", f"/ (temperature + {epsilon})"),
    )
for threshold in ("<= 1e-3", "<= 1e-2", "< 0.1"):
    softmax("A low T is treated as greedy; only T = 0 is.", ("temperature == 0", f"temperature {threshold}"))
for floor in ("1e-2", "0.1"):
    softmax("A low T is raised to a floor; use it as it is.", ("/ temperature", f"/ max(temperature, {floor})"))
softmax("At T = 0 each of several largest logits gets 1; only the first does.", (GREEDY, f"logits == {PEAK}"))
softmax(
    "At T = 0 the last of several largest logits wins; the first should.",
    ("logits.argmax", "logits.shape[-1] - 1 - logits[..., ::-1].argmax"),
)
softmax("At T = 0 the smallest logit wins; the largest should.", ("argmax", "argmin"))
softmax(
    "At T = 0 the winning index comes back; the result is still an array of probabilities.", (AT_ZERO, "best[..., 0]")
)
softmax("At T = 0 the logits come back unchanged; the largest should get 1 and the others 0.", (AT_ZERO, "logits"))
for overall in ("np.arange(logits.size).reshape(logits.shape) == logits.argmax()", "logits == logits.max()"):
    softmax("At T = 0 the largest logit of the whole array wins; each row has its own winner.", (GREEDY, overall))
for index in (
    "logits.argmax()",
    "logits.argmax(axis=-1)",
    "..., logits.argmax(axis=-1)",
    "np.arange(len(logits)), best[..., 0]",
):
    softmax(
        "At T = 0 the ones are not placed row by row for every shape; each row along the last axis gets exactly one.",
        (GREEDY, f"np.zeros_like(logits); greedy[{index}] = 1"),
    )
softmax(
    "At T = 0 the winners are found along the first axis; each row lies along the last.",
    (GREEDY, "np.zeros_like(logits); np.put_along_axis(greedy, logits.argmax(0, keepdims=True), 1, 0)"),
)
softmax("A negative T is used like any other; it must raise ValueError.", ("temperature < 0", "False"))
softmax("A negative T is treated as greedy; it must raise ValueError.", ("temperature < 0", "False"), ("== 0", "<= 0"))
softmax(
    "A negative T is used without its sign; it must raise ValueError.",
    ("temperature < 0", "False"),
    ("/ temperature", "/ abs(temperature)"),
)

sample = partial(mistake, "sampling.sample_index")
CUMSUM = "np.cumsum(probabilities)"
FOUND = "int(beyond[0])"
FALLBACK = "int(possible[-1])"
REACHES = ("totals > u", "totals >= u")

for edits in ([], [(FALLBACK, "len(totals) - 1")], [(FALLBACK, "len(totals)")]):
    sample("A running total that equals u is accepted; it must be greater than u.", REACHES, *edits)
sample(
    "A running total that equals u is accepted; it must be greater than u.",
    ("totals > u", "(totals >= u) & (probabilities > 0)"),
)
for fuzzy in ("totals > u + 1e-9", "totals > np.float32(u)"):
    sample(
        "u is rounded or compared with a tolerance, which moves the boundaries; compare it exactly.",
        ("totals > u", fuzzy),
    )
for edits in ([], [(FALLBACK, "len(totals) - 1")]):
    sample(
        "The probabilities are renormalised, or u is scaled by their sum; use both as they are.",
        (CUMSUM, f"{CUMSUM} / probabilities.sum()"),
        *edits,
    )
for fallback, advice in [
    (
        "len(totals) - 1",
        "When no total is greater than u, the very last index comes back, even if its probability is 0.",
    ),
    (
        "len(totals)",
        "When no total is greater than u, the index lies past the end; fall back on the last possible one.",
    ),
    ("0", "When no total is greater than u, index 0 comes back; fall back on the last possible index."),
    ("-1", "When no total is greater than u, -1 comes back; fall back on the last possible index."),
    ("None", "When no total is greater than u, nothing is returned; fall back on the last possible index."),
    (FOUND, "It fails when no total is greater than u; fall back on the last possible index."),
    ("int(possible[0])", "The fallback is the first index with a probability above 0; it should be the last."),
    (
        "int(probabilities.argmax())",
        "The fallback is the likeliest index; it should be the last with a probability above 0.",
    ),
    (
        "len(possible) - 1",
        "The fallback counts the positive probabilities, which misses zeros that come before the last.",
    ),
    ("int(np.flatnonzero(probabilities > 1e-9)[-1])", "The fallback skips tiny probabilities; any above 0 counts."),
]:
    sample(advice, (FALLBACK, fallback))
for edits in ([], [(FALLBACK, "len(totals) - 1")]):
    sample(
        "u is compared with each probability on its own; compare it with the running total.",
        (CUMSUM, "probabilities"),
        *edits,
    )
for late in (
    [(CUMSUM, f"{CUMSUM} - probabilities")],
    [(FOUND, f"{FOUND} + 1")],
    [(FOUND, f"{FOUND} + 1"), (FALLBACK, f"{FALLBACK} + 1")],
):
    sample(
        "The index is one too high; an index's running total includes its own probability, and indices count from 0.",
        *late,
    )
for early in (f"{FOUND} - 1", f"max({FOUND} - 1, 0)"):
    sample("This is the last index whose total does not exceed u; the task asks for the next one.", (FOUND, early))
sample("The last index whose total is greater than u comes back; it should be the first.", ("beyond[0]", "beyond[-1]"))
for below in ("totals < u", "totals <= u"):
    sample("The comparison is the wrong way round; look for a total that is greater than u.", ("totals > u", below))
sample("The totals are compared with 1 - u; compare them with u itself.", ("totals > u", "totals > 1 - u"))
sample(
    "The likeliest index always comes back; u decides which is picked.",
    (FOUND, "int(probabilities.argmax())"),
    (FALLBACK, "int(probabilities.argmax())"),
)
sample(
    "The probabilities are sorted first, so the index refers to another order.",
    (CUMSUM, "np.cumsum(np.sort(probabilities))"),
)
sample(
    "The probabilities are sorted first, so the index refers to another order.",
    (CUMSUM, "np.cumsum(np.sort(probabilities)[::-1])"),
)
sample(
    "Zeros are removed first, so the index refers to a shorter array.",
    ("np.asarray(probabilities)", "probabilities[probabilities > 0]"),
)
sample(
    "The probability comes back; the task asks for its index.",
    (FOUND, "probabilities[beyond[0]]"),
    (FALLBACK, "probabilities[possible[-1]]"),
)
sample(
    "The index whose total is closest to u comes back; it should be the first total above u.",
    (FOUND, "int(np.abs(totals - u).argmin())"),
)
