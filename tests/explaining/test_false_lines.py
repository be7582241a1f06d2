"""Code on which a right line looks guilty, or a mistake that was not made fits. The feedback is true, or silent."""

import pytest

from tests.explaining import own_course
from tests.explaining.conftest import grader_of
from tests.explaining.test_explanations import SIGMOID, lines_of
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
    rnnlab("release", release, "--units", "architectures,decoding", "--seed", 1)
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
