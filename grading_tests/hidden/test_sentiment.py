import numpy as np
from hypothesis import example, given

from autograder.api import assert_agrees, check, exercise, unit
from grading_tests.strategies import generators
from grading_tests.strategies.sentiment import (
    GATES,
    batch,
    few_cases,
    full_reviews,
    labels_with,
    model_weights,
    padded_reviews,
    pretrained_inputs,
    probe_inputs,
    some_cases,
    steep_batches,
    uneven_labels,
    word_scores,
)

unit("sentiment", order=11, one_result=True)

# Room for code that works in float32, and for the 1e-6 in PyTorch's clipping.
exercise("sentiment.SentimentModel", absolute=2e-5, relative=2e-5)
exercise("sentiment.train_step", absolute=2e-5, relative=2e-5)
exercise("sentiment.majority_baseline", absolute=1e-6, relative=0)
exercise("sentiment.probe_words", absolute=2e-6, relative=0)
exercise("sentiment.load_pretrained", absolute=1e-6, relative=1e-6)


def assert_reads_reviews(student, rng, cell):
    assert_agrees(student.logits, cell, full_reviews(rng, *rng.integers(2, 5, 2)), model_weights(rng, cell, 1))
    assert_agrees(student.parameter_count, cell, *rng.integers(2, 9, size=3).tolist())


@check("sentiment.SentimentModel", points=1)
@few_cases
@given(rng=generators)
def test_model_rnn(student, rng):
    """reads each review with the RNN, and has no other parameters"""
    assert_reads_reviews(student, rng, "rnn")


@check("sentiment.SentimentModel", points=0.75)
@few_cases
@given(rng=generators)
def test_model_gru(student, rng):
    """reads each review with the GRU, and has no other parameters"""
    assert_reads_reviews(student, rng, "gru")


@check("sentiment.SentimentModel", points=0.75)
@few_cases
@given(rng=generators)
def test_model_lstm(student, rng):
    """reads each review with the LSTM, and has no other parameters"""
    assert_reads_reviews(student, rng, "lstm")


@check("sentiment.SentimentModel", points=1)
@few_cases
@given(rng=generators)
def test_model_output_shapes(student, rng):
    """gives one logit for each review, from two outputs and for a batch of one"""
    assert_agrees(student.logits, "rnn", full_reviews(rng, 3, 1), model_weights(rng, "rnn", 2))
    assert_agrees(student.parameter_count, "rnn", *rng.integers(2, 9, size=3).tolist(), 2)
    for outputs in (1, 2):
        assert_agrees(student.logits, "rnn", full_reviews(rng, 1, 3), model_weights(rng, "rnn", outputs))


@check("sentiment.SentimentModel", points=1)
@few_cases
@given(rng=generators)
def test_model_padding_at_the_end(student, rng):
    """is not moved by padding at the end, with the RNN or the GRU"""
    for cell in ("rnn", "gru"):
        assert_agrees(student.logits, cell, padded_reviews(rng, front=False), model_weights(rng, cell, 1))


@check("sentiment.SentimentModel", points=0.5)
@few_cases
@given(rng=generators)
def test_model_lstm_padding_at_the_end(student, rng):
    """is not moved by padding at the end, with the LSTM"""
    assert_agrees(student.logits, "lstm", padded_reviews(rng, front=False), model_weights(rng, "lstm", 1))


@check("sentiment.SentimentModel", points=1)
@few_cases
@given(rng=generators)
def test_model_padding_at_the_front(student, rng):
    """is not moved by padding at the front, also beside rows that are padded at the end"""
    for cell in GATES:
        ids = padded_reviews(rng, front=True, wide=cell == "gru")
        assert_agrees(student.logits, cell, ids, model_weights(rng, cell, 1))


@check("sentiment.SentimentModel", points=1)
@few_cases
@given(rng=generators)
def test_model_gradients(student, rng):
    """lets the gradient reach all three layers, through every step, with nothing dropped in training"""
    for cell in GATES:
        assert_agrees(student.gradients, cell, full_reviews(rng, 2, 3), model_weights(rng, cell, 1))


@check("sentiment.SentimentModel", points=1)
@few_cases
@given(rng=generators)
def test_model_forget_bias(student, rng):
    """starts the LSTM with a bias of 1 for the forget gate and 0 for the others, and sets no other cell's"""
    for hidden_size in (rng.integers(1, 3), rng.integers(3, 12)):
        assert_agrees(student.new_lstm_bias, int(hidden_size))
    for cell in GATES:
        assert_agrees(student.overwrites_initial_biases, cell)


@check("sentiment.train_step", points=0.75)
@few_cases
@given(rng=generators)
def test_step_loss(student, rng):
    """returns the batch's mean binary cross-entropy from before the update"""
    scores, bias = word_scores(rng)
    assert_agrees(student.returned_loss, *batch(rng, int(rng.integers(2, 5))), scores, bias)


@check("sentiment.train_step", points=0.5)
@few_cases
@given(rng=generators)
def test_step_returns_a_float(student, rng):
    """returns that loss as a Python float"""
    assert_agrees(student.loss_and_its_type, *batch(rng, 2), *word_scores(rng))


@check("sentiment.train_step", points=1.25)
@some_cases
@given(rng=generators)
def test_step_update(student, rng):
    """takes one step down the gradient"""
    scores, bias = word_scores(rng)
    assert_agrees(student.weights_after, [batch(rng, 3)], 1000.0, scores, bias, float(rng.choice([0.1, 0.5])))


@check("sentiment.train_step", points=1.5)
@few_cases
@given(case=steep_batches())
def test_step_clips(student, case):
    """scales a large gradient down to max_norm before the step, and leaves a smaller one alone"""
    steep, scores, bias, norm = case
    for max_norm in (0.5, round(1.2 * norm, 1)):
        assert_agrees(student.weights_after, [steep], max_norm, scores, bias, 0.5)


@check("sentiment.train_step", points=1.25)
@few_cases
@given(rng=generators)
def test_step_twice(student, rng):
    """starts each call from a fresh gradient, and leaves the step to the optimizer"""
    scores, bias = word_scores(rng)
    assert_agrees(student.weights_after, [batch(rng, 2), batch(rng, 3)], 1000.0, scores, bias, 0.5, momentum=0.9)


@check("sentiment.train_step", points=0.5)
@few_cases
@given(rng=generators)
def test_step_edges(student, rng):
    """copes with a batch of one, a logit that is far out on the wrong side, and a frozen parameter"""
    scores, bias = word_scores(rng)
    ids = full_reviews(rng, 1, 2)
    assert_agrees(student.returned_loss, ids, np.array([0.0]), scores, 60.0 - scores[ids].sum())
    assert_agrees(student.weights_after, [(ids, np.array([1.0]))], 1000.0, scores, -60.0 - scores[ids].sum(), 0.5)
    assert_agrees(student.weights_after, [batch(rng, 3)], 1000.0, scores, bias, 0.5, frozen_scores=True)


@check("sentiment.train_step", points=0.25)
def test_step_zero_gradient(student):
    """stays where it is when the gradient is zero, and moves when it is not"""
    for labels in ([0.0, 1.0], [1.0, 1.0]):
        assert_agrees(student.weights_after, [(np.array([[4], [4]]), np.array(labels))], 1.0, np.zeros(6), 0.0, 0.5)


@check("sentiment.majority_baseline", points=0.75)
@given(rng=generators)
def test_baseline_accuracy(student, rng):
    """gives the share of test labels that equal the commonest label, be it 0 or 1"""
    for label in (0, 1):
        assert_agrees(student.majority_baseline, uneven_labels(rng, label), uneven_labels(rng, label))


@check("sentiment.majority_baseline", points=0.75)
@given(rng=generators)
def test_baseline_learns_from_training(student, rng):
    """takes its answer from the training labels, even when the test labels lean the other way"""
    for label in (0, 1):
        assert_agrees(student.majority_baseline, uneven_labels(rng, label), uneven_labels(rng, 1 - label))


@check("sentiment.majority_baseline", points=0.5)
@given(rng=generators)
def test_baseline_edges(student, rng):
    """answers 1 after a tie, and copes with labels that are all the same"""
    count, label = int(rng.integers(1, 4)), int(rng.integers(2))
    assert_agrees(student.majority_baseline, labels_with(rng, count, count), uneven_labels(rng, label))
    assert_agrees(student.majority_baseline, np.full(count, label), uneven_labels(rng, rng.integers(2)))
    assert_agrees(student.majority_baseline, uneven_labels(rng, rng.integers(2)), np.full(count, label))


@check("sentiment.probe_words", points=1.25)
@few_cases
@given(case=probe_inputs(known=4))
def test_probe_known_words(student, case):
    """gives each word's probability as a review of its own"""
    assert_agrees(student.probe, *case)


@check("sentiment.probe_words", points=0.75)
@some_cases
@given(case=probe_inputs(known=2, unknown=1))
def test_probe_unknown_words(student, case):
    """reads an unknown word as UNK, and keeps its spelling"""
    assert_agrees(student.probe, *case)


@check("sentiment.probe_words", points=0.5)
@few_cases
@given(case=probe_inputs(known=1))
@example(case=(["don't!"], {"don't!": 8, "don't": 5}, np.arange(9) / 10, 0.2))
def test_probe_one_word(student, case):
    """takes a list of a single word"""
    assert_agrees(student.probe, *case)


@check("sentiment.probe_words", points=0.5)
@few_cases
@given(case=probe_inputs(known=2))
def test_probe_floats(student, case):
    """gives the probabilities as Python floats"""
    assert_agrees(student.probe_and_its_types, *case)


@check("sentiment.load_pretrained", points=1.25)
@few_cases
@given(case=pretrained_inputs())
def test_pretrained_rows(student, case):
    """puts each word's vector into the row of its id, frozen or not"""
    for freeze in (False, True):
        assert_agrees(student.loaded_table, *case, freeze)


@check("sentiment.load_pretrained", points=1)
@few_cases
@given(case=pretrained_inputs(missing=2, extra=3))
@example(case=(np.ones((8, 2)), {"good": 7, "dull": 5}, {"good": np.array([0.4, -0.4]), "dull": np.zeros(2)}))
def test_pretrained_other_rows(student, case):
    """passes over vectors that are not needed, and keeps the row of a word that has none"""
    assert_agrees(student.loaded_table, *case, False)


@check("sentiment.load_pretrained", points=0.75)
@few_cases
@given(most=pretrained_inputs(missing=1, extra=2), none=pretrained_inputs(missing=4, extra=1))
def test_pretrained_count(student, most, none):
    """counts the vocabulary's words that got a vector, which may be none"""
    assert_agrees(student.returned_count, *most)
    assert_agrees(student.returned_count, *none)


@check("sentiment.load_pretrained", points=1)
@few_cases
@given(case=pretrained_inputs(), none=pretrained_inputs(missing=4, extra=1))
def test_pretrained_freeze(student, case, none):
    """freezes the layer or thaws it as asked, and keeps it float32"""
    for freeze, was_frozen in ((True, False), (False, False), (False, True), (True, True)):
        assert_agrees(student.loaded_layer, *case, freeze, was_frozen)
    assert_agrees(student.loaded_layer, *none, True, False)
