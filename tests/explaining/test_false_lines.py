"""Code on which a right line looks guilty, or a mistake that was not made fits. The feedback is true, or silent."""

import pytest

from autograder.data import codec
from autograder.explain import advice, traits
from tests.explaining import own_course
from tests.explaining.answers import SIGMOID, lines_of
from tests.explaining.conftest import grader_of
from tests.support import rnnlab

GRU = "def gru_step(x, h, update_gate, reset_gate, candidate):\n"
SWAPPED_USES = """
    g = np.tanh(x @ candidate.W + z * (h @ candidate.U) + candidate.b)  # <-
    return (1 - r) * h + r * g
"""


@pytest.mark.parametrize(
    "gates",
    [
        "    z, r = (sigmoid(x @ g.W + h @ g.U + g.b) for g in (update_gate, reset_gate))",  # `r, z` would pass
        "    z = sigmoid(x @ update_gate.W + h @ update_gate.U + update_gate.b)\n"
        "    r = sigmoid(x @ reset_gate.W + h @ reset_gate.U + reset_gate.b)",
    ],
)
def test_right_gates_that_do_each_others_job_are_marked_where_they_are_used(grade, gates):
    result = grade("cells", SIGMOID + GRU + gates + SWAPPED_USES)["gru_step"]
    assert "changed places" in result.diagnosis and lines_of(result) == grade.at_fault


def test_gates_that_are_swapped_where_they_are_made_are_not_marked_where_they_are_used(grade):
    code = """\
    Wz, Uz, bz = reset_gate  # <-
    Wr, Ur, br = update_gate  # <-
    z = sigmoid(x @ Wz + h @ Uz + bz)
    r = sigmoid(x @ Wr + h @ Ur + br)
    return (1 - z) * h + z * np.tanh(x @ candidate.W + r * (h @ candidate.U) + candidate.b)
"""
    result = grade("cells", SIGMOID + GRU + code)["gru_step"]
    assert "changed places" in result.diagnosis and set(lines_of(result)) <= set(grade.at_fault)


def test_a_helper_that_is_right_for_other_calls_is_not_blamed(grade):
    code = """
def _act(x, h, g, fn=None):
    pre = x @ g.W + h @ g.U + g.b
    if fn is None:
        return sigmoid(pre)
    return fn(pre)

def lstm_step(x, h, c, input_gate, forget_gate, candidate, output_gate):
    ii = _act(x, h, input_gate)
    ff = _act(x, h, forget_gate)
    gg = _act(x, h, candidate)  # <-
    oo = _act(x, h, output_gate)
    c2 = ff * c + ii * gg
    return oo * np.tanh(c2), c2
"""
    result = grade("cells", SIGMOID + code)["lstm_step"]
    assert "needs tanh" in result.diagnosis and set(lines_of(result)) <= set(grade.at_fault)


def test_a_reshape_in_place_of_a_transpose_is_marked_itself(grade):
    code = """
def rnn_forward(xs, gate, h0=None):
    hs = [np.zeros((len(xs), len(gate.b))) if h0 is None else h0]
    for t in range(xs.shape[1]):
        hs.append(np.tanh(xs[:, t] @ gate.W + hs[-1] @ gate.U + gate.b))
    everything = np.array(hs[1:])
    return everything.reshape(len(xs), -1, len(gate.b))  # <-
"""
    assert lines_of(grade("cells", code)["rnn_forward"]) == grade.at_fault


def test_a_write_that_is_lost_in_a_copy_is_not_called_a_change_too_many(grade):
    code = """
def readout(h, W, b):
    scores = np.zeros((len(b), len(h))).T
    scores.ravel()[:] = (h @ W + b).ravel()
    return scores
"""
    assert "gets changed" not in grade("cells", code)["readout"].diagnosis


def test_an_edit_that_happens_to_copy_an_argument_is_not_marked(grade):
    """With `!=` in the first `if`, every list that is padded is a slice."""
    code = """
def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    rows = []
    for seq in sequences:
        if len(seq) > length:
            seq = seq[-length:] if truncating == "pre" else seq[:length]
        while len(seq) < length:
            seq.insert(0 if padding == "pre" else length, value)  # <-
        rows.append(seq)
    if not {padding, truncating} <= {"pre", "post"}:
        raise ValueError
    return np.array(rows, dtype=int).reshape(len(rows), length)
"""
    assert lines_of(grade("padding", code)["pad_sequences"]) == grade.at_fault


def test_a_right_guard_is_not_blamed_for_a_missing_one(grade):
    code = """
def softmax_with_temperature(logits, temperature):
    if temperature is None:
        raise ValueError("no temperature")
    if temperature == 0:
        return 1.0 * (np.arange(logits.shape[-1]) == logits.argmax(-1)[..., None])
    weights = np.exp((logits - logits.max(-1, keepdims=True)) / temperature)
    return weights / weights.sum(-1, keepdims=True)
"""
    result = grade("sampling", code)["softmax_with_temperature"]
    assert "negative" in result.diagnosis and not result.lines


@pytest.mark.parametrize(
    "start",
    [
        "    if h.ndim == 2: return h @ W + b\n    raise TypeError  # <-",
        "    if isinstance(h[0], float) or isinstance(h[0][0], np.ndarray):  # <-\n        raise TypeError",
    ],
)
def test_only_an_if_that_leads_to_a_raise_is_its_guard(grade, start):
    code = f"def readout(h, W, b):\n{start}\n    return np.einsum('ij,jk', h, W) + b"
    code = code.replace("h @ W", "np.einsum('ij,jk', h, W)")  # so that no edit mends it
    assert lines_of(grade("cells", code)["readout"]) == grade.at_fault


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("self.t", "self.count", "the attribute `t`"), ("def tick", "def step", "the method `tick`")],
)
def test_a_member_of_another_name_is_named(grade_own, old, new, words):
    result = grade_own("toy", own_course.CLOCK.replace(old, new))["Clock"]
    assert f"A check looks for {words}" in result.diagnosis and not result.lines


def test_an_attribute_that_the_students_own_line_misses_is_not_laid_on_the_check(grade_own):
    result = grade_own("toy", own_course.CLOCK.replace("self.t += 1", "self.steps += 1  # <-"))["Clock"]
    assert "A check looks" not in result.diagnosis and lines_of(result) == grade_own.at_fault


@pytest.fixture(scope="module")
def grade_later(tmp_path_factory):
    """On this seed's cases, the beam search below is often like one that ranks by the score per id."""
    release = tmp_path_factory.mktemp("later") / "release"
    rnnlab("release", release, "--units", "architectures,cells,context,decoding", "--seed", 1)
    yield from grader_of(release)


def test_a_line_is_not_marked_for_a_value_that_a_wrong_condition_lets_through(grade_later):
    code = """
def truncated_bptt(grads, xs, h0, gate, k):
    W, U, b = gate
    T = xs.shape[1]
    H = [h0]
    for t in range(T):
        H.append(np.tanh(xs[:, t] @ W + H[t] @ U + b))
    dxs, dW, dU, db = np.zeros(xs.shape), 0 * W, 0 * U, 0 * b
    carry = 0
    for t in range(T - 1, -1, -1):
        if t % k == 0:  # <-
            carry = 0
        da = (grads[:, t] + carry) * (1 - H[t + 1] ** 2)
        dxs[:, t] = da @ W.T
        dW = dW + xs[:, t].T @ da
        dU = dU + H[t].T @ da
        db = db + da.sum(axis=0)
        carry = da @ U.T
    return dxs, dW, dU, db
"""
    result = grade_later("architectures", code)["truncated_bptt"]
    assert "one step off" in result.diagnosis and set(lines_of(result)) <= set(grade_later.at_fault)


def test_a_mistake_is_not_named_on_calls_that_another_explains_as_well(grade_later):
    code = """
def beam_search(model, end, width, limit):
    beam = [([], 0.0)]
    for step in range(limit):
        pool = []
        for ids, score in beam:
            if ids and ids[-1] == end:  # <-
                continue  # <-
            for tok, lp in enumerate(model(ids)):
                pool.append((ids + [tok], score + lp))
        if not pool:
            break
        pool.sort(key=lambda hyp: hyp[1], reverse=True)
        beam = pool[:width]
    return beam
"""
    result = grade_later("decoding", code)["beam_search"]
    assert "score per id" not in (result.diagnosis or "") and set(lines_of(result)) <= set(grade_later.at_fault)


def test_a_lambda_does_not_make_its_line_a_helper(grade):
    code = """
def build_vocabulary(texts, size):
    freq = {}
    for text in texts:
        for w in text:
            freq[w] = freq.get(w, 0) + 1
    ordered = sorted(freq, key=lambda w: (freq[w], w), reverse=True)  # <-
    return {w: i for i, w in enumerate(ordered, 4) if i < size}
"""
    assert lines_of(grade("padding", code)["build_vocabulary"]) == grade.at_fault


def test_a_change_that_only_an_edit_would_make_is_not_laid_on_the_student(grade_later):
    """With `random_ids` for the first `inputs`, the values are right."""
    code = """
def mask_tokens(ids, real, picks, actions, random_ids, mask_id):
    inputs, labels = ids.copy(), np.full(ids.shape, -100)
    for i in range(len(ids)):
        for t in range(ids.shape[1]):
            if real[i, t] and picks[i, t] < 0.15:
                labels[i, t] = ids[i, t]
                if actions[i, t] < 0.8:
                    inputs[i, t] = mask_id
                if actions[i, t] < 0.9:
                    inputs[i, t] = random_ids[i, t]
    return inputs, labels
"""
    result = grade_later("context", code)["mask_tokens"]
    assert "changed" not in result.diagnosis and result.score == result.max_score / 2


def test_a_guard_is_not_blamed_for_what_it_is_given(grade_later):
    code = """
def occurrence_vector(states, word_ids, word):
    found = []
    for t in range(len(word_ids)):
        if str(word_ids[t]).endswith("word"):  # <-
            found.append(states[t])
    if len(found) == 0:
        raise ValueError("no such word")
    return sum(found) / len(found)
"""
    result = grade_later("context", code)["occurrence_vector"]
    assert result.score < result.max_score and set(lines_of(result)) <= set(grade_later.at_fault)


def test_a_helper_that_serves_a_right_exercise_is_not_blamed(grade_later):
    code = """
def _run(xs, gate, h, mask=None):
    outs = []
    for t in range(xs.shape[1]):
        m = 1.0 if mask is None else mask[:, t:t + 1].astype(float)
        h = m * np.tanh(xs[:, t] @ gate.W + h @ gate.U + gate.b) + (1 - m) * h
        outs.append(h * m)
    return np.stack(outs, axis=1), h

def bidirectional_layer(xs, mask, forward, backward):
    h = np.zeros((xs.shape[0], forward.U.shape[0]))
    f, hf = _run(xs, forward, h, mask)
    b, hb = _run(np.flip(xs, 1), backward, h, mask)  # <-
    return np.concatenate([f, b], axis=-1), np.hstack([hf, hb])  # <-

def stacked_layers(xs, gates, h0=None):
    finals = []
    for n, gate in enumerate(gates):
        xs, h = _run(xs, gate, np.zeros((len(xs), len(gate.b))) if h0 is None else h0[n])
        finals.append(h)
    return xs, np.stack(finals)
"""
    results = grade_later("architectures", code)
    assert results["stacked_layers"].status == "passed" and advice.TOGETHER in results["bidirectional_layer"].diagnosis
    assert set(lines_of(results["bidirectional_layer"])) <= set(grade_later.at_fault)


def test_a_wrong_value_is_not_marked_where_it_ends_up_if_another_line_reads_like_the_mistake(grade):
    code = """
def one_hot(ids, size):
    out = np.zeros(ids.shape + (ids.max() + 1,))  # <-
    np.put_along_axis(out, ids[..., None], 1.0, axis=-1)
    return out
"""
    result = grade("embeddings", code)["one_hot"]
    assert "largest id" in result.diagnosis and set(lines_of(result)) <= set(grade.at_fault)


def test_an_infinity_that_is_meant_is_not_marked_as_an_overflow(grade):
    code = """
def rnn_step(x, h, gate):
    lowest = -np.inf
    a = np.maximum(x @ gate.W + h @ gate.U + gate.b, lowest)
    return (np.exp(a) - np.exp(-a)) / (np.exp(a) + np.exp(-a))  # <-
"""
    assert lines_of(grade("cells", code)["rnn_step"]) == grade.at_fault


def test_a_line_that_raises_for_an_earlier_mistake_is_not_marked(grade_later):
    code = """
def rnn_forward(xs, gate, h0=None):
    seq_len, batch_size, _ = xs.shape  # <-
    hidden = h0 if h0 is not None else np.zeros((batch_size, gate.U.shape[0]))
    outputs = []
    for x_t in xs:  # <-
        hidden = np.tanh(x_t @ gate.W + hidden @ gate.U + gate.b)
        outputs.append(hidden)
    return np.stack(outputs)  # <-
"""
    result = grade_later("cells", code)["rnn_forward"]
    assert "batch axis" in result.diagnosis and set(lines_of(result)) <= set(grade_later.at_fault)


def test_a_loop_is_not_marked_because_a_second_pass_would_make_up_for_its_body(grade_plain):
    code = """
def second_largest(numbers):
    big = second = None
    for n in numbers:
        if big is None or n > big:  # <-
            big = n  # <-
        elif n != big and (second is None or n > second):
            second = n
    return second
"""
    result = grade_plain("basics", code)["second_largest"]
    assert "forgotten" in result.diagnosis and set(lines_of(result)) <= set(grade_plain.at_fault)


def test_a_branch_is_not_marked_for_lack_of_right_calls_if_those_raise(grade_plain):
    code = """
def compress(text):
    word, last, n = "", "", 0
    for c in text + " ":
        if c == last:
            n += 1
        else:
            word += last
            if n > 1:
                word += n  # <-
            last = c
            n = 0  # <-
    return word
"""
    lines = lines_of(grade_plain("basics", code)["compress"])
    assert lines and set(lines) <= set(grade_plain.at_fault)


def test_a_condition_takes_on_no_trait_for_the_sake_of_one_call():
    calls = {n: codec.dumps(["f", [n % 2 == 0, 0 if n == 0 else 5], {}]) for n in range(60)}
    wrong = range(2, 60, 2)
    assert traits.split(calls, wrong, {"f": ["ragged", "end"]}, "f") == ("`ragged` is True", False)
