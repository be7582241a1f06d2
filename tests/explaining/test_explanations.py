"""Lines, sentences and marks for wrong answers, through the real judge and sandbox."""

import pytest

from autograder.explain import advice, wording
from autograder.judge import Job
from tests.explaining import own_course
from tests.explaining.answers import LSTM, SHARED, SIGMOID, lines_of, share, slipped

COMPRESS = """
def compress(text):
    out, i = "", 0
    while i < len(text):
        j = i
        while j < len(text) and text[j] == text[i]:
            j += 1
        out += text[i]
        if j - i > 1:
            out += str(j - i)
        i = j
    return out
"""


@pytest.mark.parametrize(
    ("old", "new", "words", "part"),
    [
        ("np.tanh(memory)", "np.tanh(c)", "old cell state", "c"),
        ("total(input_gate)", "total(input_gate) ** 2", "`2` does not belong", "2"),
        ("keep * c +", "keep / c +", "`/` is the wrong operation", "/"),
        ("enter * fresh", "enter * frsh", "`frsh` is not the value", "frsh"),
        ("return hidden, memory", "hidden, memory", "", "hidden, memory"),
    ],
)
def test_one_slip_is_named_on_its_line_and_keeps_half(grade, old, new, words, part):
    result = grade("cells", SIGMOID + slipped(LSTM, (old, new)))["lstm_step"]
    [marked] = [line for listing in result.listings for line in listing.lines if line.marked]
    assert words in result.diagnosis
    assert lines_of(result) == grade.at_fault == [marked.number]
    assert marked.text[slice(*marked.columns)] == part
    assert 0.5 <= share(result) < 1
    assert result.score == sum(check.points for check in result.checks if check.passed) + result.near_miss
    [repair] = result.repairs
    assert f"{repair.after}\n" not in "\n".join(wording.as_text(result))


def test_known_mistakes_are_named_together(grade):
    changes = [("np.tanh(memory)", "np.tanh(c)"), ("np.tanh(total(candidate))", "sigmoid(total(candidate))")]
    alone = [grade("cells", SIGMOID + slipped(LSTM, change))["lstm_step"].diagnosis for change in changes]
    result = grade("cells", SIGMOID + slipped(LSTM, *changes))["lstm_step"]
    assert result.diagnosis in (" ".join([*each, advice.TOGETHER]) for each in (alone, alone[::-1]))
    assert lines_of(result) == grade.at_fault
    assert 0.3 < share(result) < 0.5


def test_unforeseen_slips_are_found_together(grade):
    code = slipped(LSTM, ("total(input_gate)", "-total(input_gate)"), ("show * np", "show / np"))
    result = grade("cells", SIGMOID + code)["lstm_step"]
    assert lines_of(result) == grade.at_fault
    assert "a sign is wrong" in result.diagnosis and "wrong operation" in result.diagnosis


def test_a_slip_in_a_private_helper_is_charged_once(grade):
    results = grade("cells", SIGMOID + SHARED)
    assert [name for name, each in results.items() if share(each) < 1] == ["rnn_step"]
    assert lines_of(results["rnn_step"]) == grade.at_fault
    assert results["lstm_step"].charged_in == results["gru_step"].charged_in == ["cells.rnn_step"]


def test_a_slip_in_a_constant_is_charged_once(grade):
    code = """
UNKNOWN = 3  # <-

def encode(words, vocabulary):
    return [START] + [vocabulary.get(word, UNKNOWN) for word in words]

def decode(ids, vocabulary):
    names = {index: word for word, index in vocabulary.items()} | {UNUSED: "<UNUSED>", START: "<START>"}
    return [(names | {UNKNOWN: "<UNK>"})[index] for index in ids if index != PAD]
"""
    results = grade("padding", code)
    assert (lines_of(results["encode"]), share(results["decode"])) == (grade.at_fault, 1)


def test_of_two_edits_that_mend_one_exercise_the_one_that_mends_the_others_is_taken(grade):
    """Doubling `_affine` would mend `rnn_step` too."""
    code = SHARED.replace("gate.U  # <-", "gate.U + gate.b").replace("np.tanh(", "_tanh(")
    results = grade("cells", SIGMOID + code + "\ndef _tanh(z):\n    return 2 * sigmoid(z) - 1  # <-\n")
    assert [lines_of(each) for each in results.values() if share(each) < 1] == [grade.at_fault]


def test_a_second_mistake_beside_a_shared_slip_is_charged_where_it_is(grade):
    results = grade("cells", SIGMOID + slipped(SHARED, ("(1 - z) * h + z", "(1 + z) * h + z")))
    assert lines_of(results["rnn_step"]) + lines_of(results["gru_step"]) == grade.at_fault
    assert share(results["lstm_step"]) == 1 > share(results["gru_step"]) >= 0.5


def test_a_slip_that_raises_before_a_wrong_helper_is_called_is_still_one_slip(grade):
    wrong_sigmoid = "def sigmoid(z):\n    return np.tanh(z)\n"
    result = grade("cells", wrong_sigmoid + slipped(LSTM, ("np.dot(x, gate.W)", "np.dot(xx, gate.W)")))["lstm_step"]
    assert (lines_of(result), share(result)) == (grade.at_fault, 0.5)


def test_an_answer_for_one_shape_alone_is_told_so(grade):
    code = (
        "def readout(h, W, b):\n    return np.array([[np.dot(row, column) for column in W.T] for row in h])[:, :] + b"
    )
    code = code.replace("for row in h]", "for row in np.einsum('ij->ij', h)]")
    result = grade("cells", code)["readout"]
    assert "two axes" in result.diagnosis and share(result) >= 0.5


@pytest.mark.parametrize(
    ("unit", "code"),
    [
        ("gradients", "def gradient_factor(w, steps):\n    return w"),
        ("gradients", "def gradient_factor(w, steps):\n    return float(np.float64(w) ** 1)"),
        ("gradients", "def gradient_factor(w, steps):\n    result = w\n    return result"),
        ("gradients", "def update_is_lost(weight, gradient, learning_rate):\n    return weight == weight"),
        ("gradients", "def clip_by_global_norm(gradients, max_norm):\n    return [g * 1 for g in gradients]"),
        ("gradients", "def cell_path_factor(forget_gates):\n    return forget_gates"),
        ("cells", "def lstm_bias(hidden_size):\n    bias = np.zeros(4 * hidden_size)\n    return bias"),
        ("cells", "def rnn_step(x, h, gate):\n    return np.zeros_like(h)"),
        ("cells", "def stack_weights(gate):\n    return gate.W"),
        ("embeddings", "def embedding_lookup(table, ids):\n    return table"),
        ("embeddings", "def cosine_distance(a, b):\n    pass"),
        ("padding", "def encode(words, vocabulary):\n    return [START]"),
    ],
)
def test_an_answer_that_does_nothing_keeps_nothing(grade, unit, code):
    [result] = grade(unit, code).values()
    assert result.near_miss == 0 and share(result) <= 0.1


@pytest.mark.parametrize(
    ("unit", "code"),
    [
        ("sampling", "def sample_index(probabilities, u):\n    return int(u * len(probabilities))"),
        ("sampling", "def sample_index(probabilities, u):\n    return int(np.argmax(probabilities))"),
        ("gradients", "def cell_path_factor(forget_gates):\n    return forget_gates[0]"),
        ("gradients", "def cell_path_factor(forget_gates):\n    return float(forget_gates)"),
        ("gradients", "def update_is_lost(weight, gradient, learning_rate):\n    return gradient == 0"),
        ("gradients", "def gradient_factor(w, steps):\n    return w * 2"),
        ("basics", "def best_student(results):\n    return results[-1]"),
        ("basics", "def merge_sorted(first, second):\n    return first - second"),
    ],
)
def test_a_guess_keeps_nothing_for_being_near(grade, grade_plain, unit, code):
    [result] = (grade_plain if unit == "basics" else grade)(unit, code).values()
    assert result.near_miss == 0


@pytest.mark.parametrize(
    "code",
    [
        'def rnn_step(x, h, gate):\n    """Spaces."""\n\treturn np.tanh(x @ gate.W - h @ gate.U + gate.b)  # <-',
        "if True:\n    def rnn_step(x, h, gate):\n        return np.tanh(x @ gate.W - h @ gate.U + gate.b)  # <-",
        "rnn_step = lambda x, h, gate: np.tanh(x @ gate.W - h @ gate.U + gate.b)  # <-",
    ],
)
def test_a_slip_is_found_however_the_function_is_laid_out(grade, code):
    result = grade("cells", code)["rnn_step"]
    assert lines_of(result) == grade.at_fault and share(result) >= 0.5


def test_a_slip_is_found_in_a_function_that_is_imported_over_its_stub(grade):
    files = {
        "cells": b"def readout(h, W, b):\n    raise NotImplementedError\nfrom exercises.mine import readout\n",
        "mine": b"def readout(h, W, b):\n    return h @ W - b\n",
    }
    [result] = [each for each in grade.judges.run(Job(files)).exercises if each.name == "cells.readout"]
    assert [(each.file, each.line) for each in result.lines] == [("mine.py", 2)] and share(result) >= 0.5


def test_a_bare_except_does_not_let_an_edited_loop_run_on(grade_plain):
    inner = "        while j < len(text) and text[j] == text[i]:\n            j += 1\n"
    guarded = """        try:
            while text[j] == text[i]:
                j += 1
        except:
            pass
"""
    code = slipped(COMPRESS.replace(inner, guarded), ("j - i > 1", "j - i > 2"), ("out += text[i]", "out += text[0]"))
    assert lines_of(grade_plain("basics", code)["compress"]) == grade_plain.at_fault


def test_a_loop_on_one_line_is_found(grade_own):
    result = grade_own("toy", "def halve(n):\n    while True: pass  # <-\n    return n / 2")["halve"]
    assert lines_of(result) == grade_own.at_fault


def test_a_guard_of_another_input_is_not_blamed(grade):
    code = """
def softmax_with_temperature(logits, temperature):
    if logits.size == 0:
        raise ValueError("no logits")
    if temperature == 0:
        return 1.0 * (np.arange(logits.shape[-1]) == logits.argmax(-1)[..., None])
    weights = np.exp((logits - logits.max(-1, keepdims=True)) / temperature)
    return weights / weights.sum(-1, keepdims=True)
"""
    result = grade("sampling", code)["softmax_with_temperature"]
    assert "negative" in result.diagnosis and 5 not in lines_of(result)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("j - i > 1", "j - i >= 1", "two sides are equal"),
        ("out += text[i]", "out = text[i]", "updated in the wrong way"),
        ("str(j - i)", "j - i", "wrong type"),
        ("str(j - i)", "str(j + i)", "the arithmetic does not"),  # among whole numbers, no sign is blamed
        ("    return out", "        return out", "wrong block"),
        ("j < len(text) and", "j <= len(text) and", "two sides are equal"),
        ("i = j", "j = i", "wrong order"),
        ("while i < len", "while i > len", "the comparison does not"),  # it never ends
    ],
)
def test_an_exercise_with_no_known_mistakes(grade_plain, old, new, words):
    result = grade_plain("basics", slipped(COMPRESS, (old, new)))["compress"]
    assert words in result.diagnosis
    assert lines_of(result) == grade_plain.at_fault
    assert 0.5 <= share(result) < 1


def test_what_no_edit_mends_is_still_described(grade_plain):
    code = """
def compress(text):
    parts = [text[0]]  # <-
    for letter in text[1:]:
        parts.append(parts.pop() + letter if letter in parts[-1] else letter)
    return "".join(part[0] + str(len(part)) * (len(part) > 1) for part in parts)
"""
    result = grade_plain("basics", code)["compress"]
    assert "IndexError whenever `text` is empty, and all other calls are right" in result.diagnosis
    assert lines_of(result) == grade_plain.at_fault


def test_a_changed_argument_and_a_slip_are_two_mistakes(grade_plain):
    code = """
def merge_sorted(first, second):
    first.extend(second)  # <-
    return sorted(first)[1:]  # <-
"""
    result = grade_plain("basics", code)["merge_sorted"]
    assert "`first` is changed in place" in result.diagnosis
    assert (lines_of(result), result.repairs) == (grade_plain.at_fault, [])


def test_a_value_that_outlives_its_call_is_pointed_at(grade_plain):
    code = """
counts = {}  # <-

def count_words(text):
    for word in filter(None, (piece.strip(".,!?") for piece in text.lower().split())):
        counts[word] = counts.get(word, 0) + 1
    return counts
"""
    result = grade_plain("basics", code)["count_words"]
    assert "kept between calls" in result.diagnosis
    assert (lines_of(result), share(result)) == (grade_plain.at_fault, 0.5)


def test_a_syntax_error_is_marked(grade):
    result = grade("cells", "def readout(h, W, b):\n    scores = h @ @ W  # <-\n    return scores + b")["readout"]
    assert lines_of(result) == grade.at_fault


def test_an_author_can_state_shares(grade_own):
    scores = [
        grade_own("toy", f"def halve(n):\n    return {text}")["halve"].score for text in ("n * 2", "n // 2", "n / 3")
    ]
    assert scores == [0.1, 0.8, 0.25]


def test_no_edit_is_believed_on_a_few_calls_or_in_a_line_that_was_handed_out(grade_own):
    results = grade_own("toy", f"{own_course.TRIPLE}    return n + 9\n{own_course.PRODUCT}    return middle * n\n")
    assert (results["triple"].repairs, results["triple"].score) == ([], 0)
    assert 6 not in lines_of(results["product"])  # though `n + -1` there would pass


DROPOUT = """
def dropout(x, p, rng):
    draws = rng.random(x.shape)
    kept = draws >= p
    result = x * kept
    return result / (1 - p)
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">= p", "< p"),
        ("/ (1 - p)", "* (1 - p)"),
        ("/ (1 - p)", "/ p"),
        ("rng.random(x.shape)", "rng.normal(size=x.shape)"),
    ],
)
def test_two_calls_with_long_and_varied_results_can_confirm_an_edit(grade_own, old, new):
    result = grade_own("toy", slipped(DROPOUT, (old, new)))["dropout"]
    assert result.repairs and lines_of(result) == grade_own.at_fault


def test_a_missing_share_is_found(grade_own):
    [repair] = grade_own("toy", DROPOUT.replace(" / (1 - p)", ""))["dropout"].repairs
    assert repair.after.endswith(" / (1 - p)")


def test_the_very_line_of_a_known_mistake_is_marked(grade_own):
    result = grade_own("toy", slipped(own_course.STOPPER, ("self.best, self.bad = loss, 0", "self.best = loss")))[
        "Stopper"
    ]
    assert "count" in result.diagnosis and lines_of(result) == grade_own.at_fault


def test_a_name_error_in_another_exercise_is_not_laid_on_the_line_that_calls_it(grade):
    code = """
def rnn_step(x, h, gate):
    return np.tanh(x @ gate.W + h @ gate.U + gate.b) if x.ndim == 2 else unwritten

def rnn_forward(xs, gate, h0=None):
    return np.cumsum(rnn_step(xs, h0, gate))
"""
    diagnosis = grade("cells", code)["rnn_forward"].diagnosis
    assert "raises NameError" in diagnosis and "given a value" not in diagnosis


def test_known_mistakes_that_undo_each_other_are_not_named(grade):
    code = "def lstm_bias(hidden_size):\n    b = np.zeros(4 * hidden_size)\n    b[: hidden_size - 1] = 1\n    return b"
    diagnosis = grade("cells", code)["lstm_bias"].diagnosis
    assert "first block" in diagnosis and "stop one entry early" in diagnosis and "late" not in diagnosis


def test_known_mistakes_in_one_formula_are_named_together(grade):
    code = "def cell_path_factor(forget_gates):\n    f = 1 / (1 + np.exp(-forget_gates))\n    return np.prod(f, axis=1)"
    diagnosis = grade("gradients", code)["cell_path_factor"].diagnosis
    assert "sigmoid again" in diagnosis and "across the units" in diagnosis


def test_an_answer_for_a_shape_that_few_cases_have_keeps_half(grade):
    code = (
        "def readout(h, W, b):\n    N, T, D = h.shape\n    return h.reshape(N * T, D).dot(W).reshape(N, T, len(b)) + b"
    )
    assert share(grade("cells", code)["readout"]) >= 0.5


def test_terms_that_have_each_others_weight_are_marked_and_not_the_weight(grade):
    code = """
def gru_step(x, h, update_gate, reset_gate, candidate):
    z = sigmoid(x @ update_gate.W + h @ update_gate.U + update_gate.b)
    r = sigmoid(x @ reset_gate.W + h @ reset_gate.U + reset_gate.b)
    g = np.tanh(x @ candidate.W + r * (h @ candidate.U) + candidate.b)
    return z * h + (1 - z) * g  # <-
"""
    result = grade("cells", SIGMOID + code)["gru_step"]
    assert [repair.line for repair in result.repairs] == lines_of(result) == grade.at_fault
