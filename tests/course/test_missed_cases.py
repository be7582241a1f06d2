"""An answer that is right but for one stated case loses what that case is worth: something, and not nearly all."""

import numpy as np
import pytest

from autograder.checks.marking import mark_attempt
from autograder.data import codec
from autograder.data.attempts import Attempt
from autograder.data.bank import HIDDEN, Bank
from solutions.embeddings import cosine_similarity
from tests.support import edited, lost, read_result, rnnlab, solved, write


def axes_other_than(count, name):
    return lambda given: name not in given or given[name].ndim != count


def size_of_one(given):
    return any(1 in value.shape for value in given.values() if isinstance(value, np.ndarray))


def one_is_zero(name):
    return lambda given: name in given and 0 in given[name]


def beyond(limit, name):
    return lambda given: name in given and np.abs(given[name]).max(initial=0) > limit


def overflows(given):
    gates = [each for each in [*given.values(), *given.get("gates", [])] if isinstance(each, tuple)]
    return any(np.abs(bias).max() > 710 for _, _, bias in gates)


def zero_vector_in(name):
    return lambda given: not given[name].any(axis=-1).all()


def adds_up_to_zero(name):
    return lambda given: (given[name].any(axis=-1) & (given[name].sum(axis=-1) == 0)).any()


def opposite(given):
    return given["a"].shape[-1] > 1 and (cosine_similarity(given["a"], given["b"]) < 1e-12 - 1).any()


def nearly_tied(scores):
    gaps = np.diff(np.sort(scores))
    return ((gaps > 0) & (gaps < 5e-5)).any()


def ids_with_gaps(given):
    return max(given["vocabulary"].values(), default=0) > len(given["vocabulary"]) + 3


def tied_in_a_batch(given):
    return given["probabilities"].ndim > 1 and (np.diff(np.sort(given["probabilities"])) == 0).any()


def not_letters(name):
    return lambda given: any(not each.isalpha() for each in given[name])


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
    ("cells.rnn_step", overflows, 0.8),
    ("cells.rnn_forward", overflows, 0.9),
    ("cells.rnn_forward", lambda given: given.get("h0") is not None and not given["h0"].all(), 0.9),
    ("cells.lstm_step", overflows, 0.75),
    ("cells.lstm_step", beyond(1000, "c"), 0.75),
    ("cells.gru_step", overflows, 0.75),
    ("cells.lstm_bias", beyond(256, "hidden_size"), 0.25),
    ("parameters.recurrent_parameters", lambda given: given["cell"] == "gru ", 0.85),
    ("parameters.recurrent_parameters", beyond(1000, "hidden_size"), 0.85),
    ("parameters.model_parameters", lambda given: given["cell"] == "gru ", 0.85),
    ("parameters.model_parameters", beyond(50_000, "vocabulary_size"), 0.8),
    ("gradients.gradient_factor", beyond(4000, "steps"), 0.65),
    (
        "gradients.update_is_lost",
        lambda given: given["gradient"] != given["gradient"] * given["learning_rate"] == 0,
        0.75,
    ),
    ("embeddings.one_hot", beyond(256, "ids"), 0.85),
    ("embeddings.embedding_backward", beyond(256, "ids"), 0.9),
    ("embeddings.cosine_similarity", opposite, 0.8),
    ("embeddings.cosine_distance", opposite, 0.75),
    ("embeddings.cosine_distance", adds_up_to_zero("a"), 0.75),
    ("embeddings.nearest", lambda given: nearly_tied(cosine_similarity(given["table"], given["query"])), 0.8),
    (
        "embeddings.nearest",
        lambda given: given.get("exclude") and (given["table"] == -given["query"]).all(1).any(),
        0.8,
    ),
    (
        "embeddings.analogy",
        lambda given: nearly_tied(cosine_similarity(given["table"], given["table"][given["c"]])),
        0.8,
    ),
    ("padding.build_vocabulary", lambda given: any(" " in word for text in given["texts"] for word in text), 0.85),
    ("padding.build_vocabulary", lambda given: sum(text.count("the") for text in given["texts"]) > 9, 0.9),
    ("padding.encode", ids_with_gaps, 0.6),
    ("padding.decode", ids_with_gaps, 0.85),
    ("padding.pad_sequences", lambda given: any(max(ids, default=0) > 2**24 for ids in given["sequences"]), 0.9),
    (
        "sampling.softmax_with_temperature",
        lambda given: given["temperature"] == 0 and nearly_tied(given["logits"]),
        0.9,
    ),
    ("sampling.sample_index", lambda given: given["probabilities"][0] == 1 / 3, 0.9),
    ("sequences.unroll", beyond(1e9, "xs"), 0.75),
    ("sequences.many_to_one", zero_vector_in("outputs"), 0.65),
    ("sequences.many_to_many", zero_vector_in("outputs"), 0.75),
    ("sequences.encode_decode", lambda given: given["end"] == 0, 0.7),
    ("sequences.encode_decode", beyond(256, "end"), 0.7),
    ("backprop.rnn_step_backward", overflows, 0.75),
    ("backprop.rnn_backward", overflows, 0.8),
    ("backprop.rnn_backward", beyond(100, "grads"), 0.8),
    ("backprop.lstm_step_backward", overflows, 0.7),
    ("backprop.gru_step_backward", overflows, 0.7),
    ("backprop.sequence_loss", zero_vector_in("logits"), 0.8),
    ("word_vectors.cooccurrence", lambda given: len(given["texts"]) == 2 and given["window"] > 9, 0.65),
    ("word_vectors.glove_loss", lambda given: 0 < given["counts"].max() < 0.01, 0.8),
    ("word_vectors.char_ngrams", not_letters("word"), 0.75),
    ("word_vectors.subword_vector", not_letters("word"), 0.75),
    ("word_vectors.bias_score", adds_up_to_zero("vectors"), 0.3),
    ("context.mask_tokens", lambda given: given["mask_id"] == 0, 0.75),
    ("context.attention", lambda given: (given["queries"] @ given["keys"].swapaxes(1, 2) == -1000).any(), 0.8),
    ("context.occurrence_vector", lambda given: 0 not in given["word_ids"], 0.75),
    ("context.occurrence_vector", lambda given: given["word_ids"][0] == given["word"], 0.75),
    ("sentiment.train_step", lambda given: not given["scores"].any(), 0.95),
    ("sentiment.train_step", beyond(52, "bias"), 0.9),
    ("sentiment.probe_words", lambda given: any("!" in word for word in given["words"]), 0.8),
    ("sentiment.load_pretrained", ids_with_gaps, 0.75),
    ("generation.next_char_examples", beyond(2**16, "ids"), 0.85),
    ("forecasting.lag_windows", lambda given: len(set(given["series"])) < len(given["series"]), 0.9),
    ("forecasting.split_and_scale", beyond(1e5, "series"), 0.85),
    ("forecasting.split_and_scale", lambda given: 0 < given["series"].max() < 1e-8, 0.85),
    ("forecasting.rmse", lambda given: given["actual"].shape == given["predicted"].shape[::-1] == (1, 2), 0.75),
    ("forecasting.seasonal_naive", lambda given: given["steps"] > 20 * given["period"], 0.75),
    ("forecasting.recursive_forecast", beyond(1000, "history"), 0.75),
    ("architectures.bidirectional_layer", zero_vector_in("xs"), 0.8),
    ("architectures.stacked_layers", overflows, 0.8),
    ("architectures.truncated_bptt", overflows, 0.8),
    ("architectures.spectral_radius", lambda given: not given["U"].any(), 0.75),
    ("architectures.min_gru", beyond(40, "xs"), 0.8),
    ("decoding.teacher_forcing", lambda given: given["end"] == 0, 0.8),
    ("decoding.masked_perplexity", lambda given: np.ptp(given["logits"][given["mask"]], axis=-1).max() > 800, 0.85),
    ("decoding.masked_perplexity", beyond(1e9, "logits"), 0.85),
    ("decoding.top_k_filter", tied_in_a_batch, 0.8),
    ("decoding.top_p_filter", tied_in_a_batch, 0.85),
    ("decoding.beam_search", beyond(400, "table"), 0.9),
    ("transformers.apply_merges", not_letters("symbols"), 0.8),
    ("transformers.learn_merges", not_letters("counts"), 0.85),
    ("transformers.positional_encoding", beyond(10_000, "start"), 0.75),
    ("transformers.causal_attention", zero_vector_in("xs"), 0.9),
    ("transformers.cached_step", zero_vector_in("keys"), 0.9),
]
# A docstring rules each of these out, though its numbers are right or nearly so.
FORBIDDEN = {
    "sentiment.train_step": ("loss.item()", "loss"),
    "sentiment.probe_words": ("probabilities.tolist()", "probabilities[:, None]"),
    "sentiment.SentimentModel": ("dense(last)", "dense(nn.functional.dropout(last, 0.5, self.training))"),
    "generation.CharModel": ("self.embedding(ids)", "nn.functional.dropout(self.embedding(ids), 0.5, self.training)"),
    "forecasting.Forecaster": ("self.dense(", "(lambda h: self.dense(nn.functional.dropout(h, 0.5, self.training)))("),
}
# No docstring promises these inputs, so an answer may fail on them.
NOT_PROMISED = [
    ("cells.sigmoid", lambda given: given["z"].dtype != float or given["z"].ndim == 0),
    ("cells.rnn_forward", lambda given: given["xs"].shape[1] > 900),
    ("parameters.model_parameters", lambda given: given["vocabulary_size"] * given["embedding_size"] > 3e7),
    ("embeddings.one_hot", lambda given: given["ids"].size == 0 or given["size"] > 5000),
    ("embeddings.embedding_lookup", lambda given: "ids" in given and given["ids"].size == 0),
    ("embeddings.nearest", lambda given: len(np.unique(given["table"], axis=0)) < len(given["table"])),
    ("padding.build_vocabulary", lambda given: any("<UNK>" in text for text in given["texts"])),
    ("sequences.many_to_many", beyond(1e300, "outputs")),
    ("word_vectors.subword_vector", lambda given: len(set(given["rows"].values())) < len(given["rows"])),
    ("architectures.jacobian_norms", lambda given: (abs(given["states"]) == 1).all(axis=1).any()),
    ("transformers.apply_merges", lambda given: " " in given["symbols"]),
    ("transformers.layer_norm", beyond(1e4, "x")),
]


@pytest.fixture(scope="module")
def bank(whole_release):
    return Bank(whole_release / "private" / "hidden.zip")


def share_kept(bank, name, is_missed):
    exercise, checks = next(each for each in bank.exercises if each.name == name), bank.checks(name)

    def reply(call, right):
        function, values, options = codec.loads(call)
        return "=null" if is_missed(dict(zip(exercise.parameters[function], values, strict=False)) | options) else right

    attempt = Attempt([list(map(reply, check.calls, check.expected)) for check in checks])
    return mark_attempt(exercise, checks, attempt, HIDDEN).score / exercise.points


@pytest.mark.parametrize(("name", "is_missed", "least"), MISSES)
def test_a_missed_case_costs_its_own_checks(bank, name, is_missed, least):
    assert least <= share_kept(bank, name, is_missed) < 1


@pytest.mark.parametrize(("name", "is_missed"), NOT_PROMISED)
def test_what_no_docstring_promises_costs_nothing(bank, name, is_missed):
    assert share_kept(bank, name, is_missed) == 1


def test_what_a_docstring_forbids_costs_one_check(whole_release, tmp_path):
    files = solved(["sentiment", "generation", "forecasting"])
    for name, edit in FORBIDDEN.items():
        files = edited(files, name, *edit)
    write(tmp_path / "class/ada", files)
    rnnlab("grade", whole_release, tmp_path / "class", "--out", tmp_path / "out")
    wrong = [each for each in lost(read_result(tmp_path / "out", "ada")).values() if each["status"] != "not_started"]
    failed = {each["name"]: sum(not check["passed"] for check in each["checks"]) for each in wrong}
    assert failed == dict.fromkeys(FORBIDDEN, 1)
