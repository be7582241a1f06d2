"""An answer that is right but for one stated case loses what that case is worth: something, and not nearly all."""

import numpy as np
import pytest

from autograder.checks.marking import mark_attempt
from autograder.data import codec
from autograder.data.attempts import Attempt
from autograder.data.bank import HIDDEN, Bank
from tests.support import edited, lost, read_result, rnnlab, solved, write


def axes_other_than(count, name):
    return lambda given: name not in given or given[name].ndim != count


def size_of_one(given):
    return any(1 in value.shape for value in given.values() if isinstance(value, np.ndarray))


def one_is_zero(name):
    return lambda given: name in given and 0 in given[name]


# The exercise, the calls that the answer gets wrong, and the least share that it keeps.
MISSES = [
    ("cells.sigmoid", axes_other_than(1, "z"), 0.4),
    ("cells.sigmoid", axes_other_than(2, "z"), 0.4),
    ("cells.rnn_forward", lambda given: given.get("h0") is None, 0.4),
    ("cells.rnn_forward", lambda given: given.get("h0") is not None, 0.6),
    ("cells.rnn_forward", lambda given: not given["xs"].any(axis=(0, 2)).all(), 0.6),
    ("cells.lstm_step", lambda given: not given["h"].any() and given["c"].any(), 0.6),
    ("cells.readout", size_of_one, 0.6),
    ("parameters.recurrent_parameters", lambda given: given["cell"] == "gru", 0.5),
    ("parameters.recurrent_parameters", lambda given: given["cell"] == "lstm", 0.5),
    ("gradients.update_is_lost", lambda given: min(given["weight"], given["gradient"]) < 0, 0.5),
    ("gradients.update_is_lost", lambda given: given["learning_rate"] * given["gradient"] == 2 * given["weight"], 0.5),
    ("gradients.cell_path_factor", lambda given: 0 < given["forget_gates"][:-1].prod(axis=0).max() < 1e-100, 0.5),
    (
        "gradients.global_norm",
        lambda given: min(given["gradients"][0].flat) < max(given["gradients"][0].flat) == 0,
        0.3,
    ),
    ("gradients.clip_by_global_norm", lambda given: any(each.ndim > 1 for each in given["gradients"]), 0.75),
    ("embeddings.one_hot", axes_other_than(1, "ids"), 0.5),
    ("embeddings.one_hot", axes_other_than(2, "ids"), 0.35),
    ("embeddings.one_hot", size_of_one, 0.75),
    ("embeddings.embedding_lookup", axes_other_than(1, "ids"), 0.4),
    ("embeddings.embedding_lookup", one_is_zero("ids"), 0.75),
    ("embeddings.embedding_backward", axes_other_than(1, "ids"), 0.5),
    ("embeddings.embedding_backward", axes_other_than(2, "ids"), 0.4),
    ("embeddings.embedding_backward", one_is_zero("ids"), 0.9),
    ("embeddings.cosine_similarity", size_of_one, 0.8),
    ("embeddings.cosine_similarity", lambda given: given["a"].shape != given["b"].shape, 0.65),
    ("embeddings.nearest", lambda given: given["k"] == 1, 0.9),
    ("embeddings.analogy", lambda given: given.get("k", 1) == 1, 0.55),
    ("embeddings.analogy", lambda given: given.get("k", 1) > 1, 0.4),
    ("padding.pad_sequences", lambda given: given.get("truncating") == "post", 0.75),
    ("padding.coverage", lambda given: given["cutoff"] == 0, 0.5),
    ("sampling.softmax_with_temperature", axes_other_than(1, "logits"), 0.55),
    ("sampling.softmax_with_temperature", axes_other_than(2, "logits"), 0.35),
    ("sequences.unroll", lambda given: len(given["state"]) > 1, 0.65),
    ("context.occurrence_vector", lambda given: given["word"] == 0, 0.85),
    ("sentiment.SentimentModel", lambda given: given.get("cell") == "lstm" and "ids" in given, 0.55),
    ("generation.next_char_examples", lambda given: given.get("stride", 1) > 1, 0.5),
    ("forecasting.lag_windows", lambda given: given.get("horizon", 1) > 1, 0.5),
    ("forecasting.seasonal_naive", lambda given: len(given["history"]) % given["period"], 0.5),
]
# A docstring rules each of these out, though its numbers are right or nearly so.
FORBIDDEN = {
    "sentiment.train_step": ("loss.item()", "loss"),
    "sentiment.probe_words": ("probabilities.tolist()", "probabilities[:, None]"),
    "sentiment.SentimentModel": ("dense(last)", "dense(nn.functional.dropout(last, 0.5, self.training))"),
    "generation.CharModel": ("self.embedding(ids)", "nn.functional.dropout(self.embedding(ids), 0.5, self.training)"),
    "forecasting.Forecaster": ("self.dense(", "(lambda h: self.dense(nn.functional.dropout(h, 0.5, self.training)))("),
}


@pytest.fixture(scope="module")
def bank(whole_release):
    return Bank(whole_release / "private" / "hidden.zip")


@pytest.mark.parametrize(("name", "is_missed", "least"), MISSES)
def test_a_missed_case_costs_its_own_checks(bank, name, is_missed, least):
    exercise, checks = next(each for each in bank.exercises if each.name == name), bank.checks(name)

    def reply(call, right):
        function, values, options = codec.loads(call)
        return "=null" if is_missed(dict(zip(exercise.parameters[function], values, strict=False)) | options) else right

    attempt = Attempt([list(map(reply, check.calls, check.expected)) for check in checks])
    assert least <= mark_attempt(exercise, checks, attempt, HIDDEN).score / exercise.points < 1


def test_what_a_docstring_forbids_costs_one_check(whole_release, tmp_path):
    files = solved(["sentiment", "generation", "forecasting"])
    for name, edit in FORBIDDEN.items():
        files = edited(files, name, *edit)
    write(tmp_path / "class/ada", files)
    rnnlab("grade", whole_release, tmp_path / "class", "--out", tmp_path / "out")
    wrong = [each for each in lost(read_result(tmp_path / "out", "ada")).values() if each["status"] != "not_started"]
    failed = {each["name"]: sum(not check["passed"] for check in each["checks"]) for each in wrong}
    assert failed == dict.fromkeys(FORBIDDEN, 1)
