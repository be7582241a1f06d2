"""Code that reads memory which it never set gets one mark and one explanation, in every run."""

import pytest

from autograder.explain import advice
from tests.engine.test_unset_memory import value_of
from tests.explaining.answers import lines_of, share, slipped
from tests.explaining.conftest import grader_of

COSINE = """
def cosine_similarity(a, b):
    norms = np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1)
    dots = (a * b).sum(-1)
    return np.divide(dots, norms, out=np.zeros_like(dots), where=norms > 0)
"""
BACKWARD = """
def embedding_backward(grad, ids, size):
    total = np.zeros((size, grad.shape[-1]))
    np.add.at(total, ids, grad)
    return total
"""
FORWARD = """
def rnn_forward(xs, gate, h0=None):
    h = np.zeros((len(xs), len(gate.b))) if h0 is None else h0
    out = np.empty(xs.shape[:2] + gate.b.shape)
    for t in range(xs.shape[1]):
        out[:, t] = h = np.tanh(xs[:, t] @ gate.W + h @ gate.U + gate.b)
    return out
"""


@pytest.mark.parametrize(
    ("unit", "code"),
    [
        ("embeddings", slipped(COSINE, (" out=np.zeros_like(dots),", ""))),
        ("embeddings", slipped(COSINE, ("zeros_like", "empty_like"))),
        ("embeddings", slipped(BACKWARD, ("zeros", "ndarray"))),
        ("cells", slipped(FORWARD, ("xs.shape[1]", "xs.shape[1] - 1"))),
    ],
    ids=["where", "empty_like", "ndarray", "a short loop"],
)
def test_unset_memory_in_a_result_is_named_with_its_line(grade, unit, code):
    [result] = grade(unit, code).values()
    assert advice.UNSET in result.diagnosis and lines_of(result) == grade.at_fault and 0.5 <= share(result) < 1


def test_a_buffer_that_is_filled_is_not_blamed(grade):
    assert share(grade("cells", FORWARD)["rnn_forward"]) == 1
    result = grade("cells", slipped(FORWARD, ("+ gate.b)", "- gate.b)")))["rnn_forward"]
    assert advice.UNSET not in result.diagnosis and lines_of(result) == grade.at_fault


def test_unset_integers_are_named_if_many_results_show_them(grade):
    code = """
def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    if not {padding, truncating} <= {"pre", "post"}:
        raise ValueError
    out = np.empty((len(sequences), length), dtype=int)
    for row, ids in zip(out, sequences):
        ids = ids[-length:] if truncating == "pre" else ids[:length]
        start = length - len(ids) if padding == "pre" else 0
        row[start : start + len(ids)] = ids
    return out
"""
    assert advice.UNSET in grade("padding", code)["pad_sequences"].diagnosis


def test_an_integer_that_equals_the_filler_by_chance_is_not_called_unset(grade_own):
    code = (
        "import numpy as np\ndef triple(n):\n    out = np.empty(1, int)\n    out[0] = 3 * n * n + 2\n    return out[0]"
    )
    result = grade_own("toy", code)["triple"]
    assert share(result) < 1 and advice.UNSET not in (result.diagnosis or "")


def test_another_judge_gives_the_same_result(grade, release):
    code = slipped(FORWARD, ("np.zeros", "np.empty"))
    assert [other("cells", code) for other in grader_of(release)] == [grade("cells", code)]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("torch.empty(2, requires_grad=True)", [77.77, 77.77]),
        ("torch.empty_like(torch.arange(2))", [77, 77]),
        ("torch.ones(3).new_empty(1)", [77.77]),
        ("torch.Tensor(2)", [77.77, 77.77]),
        ("torch.Tensor([2])", [2]),
        ("torch.LongTensor(data=[2])", [2]),
    ],
)
def test_tensors_are_filled_unless_they_are_given_data(code, expected):
    assert value_of(code, "import torch", ["numpy", "torch"]).tolist() == pytest.approx(expected)
