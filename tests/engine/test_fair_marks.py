"""Follow-through, through the real sandbox."""

from contextlib import closing

import pytest

from autograder.data.receipt import KitRun, Receipt
from autograder.explain import wording
from autograder.judge.messages import Job, Setup
from autograder.judge.pool import LocalJudges
from tests.engine.judging import judged_by, with_cells
from tests.support import CORE, edited, solved

RIGHT = solved(CORE)
WRONG_SIGMOID = edited(RIGHT, "cells.sigmoid", "z >= 0", "z < 0")


@pytest.fixture(scope="module")
def grade(engine_release):
    yield from judged_by(engine_release)


@pytest.mark.parametrize(
    "files",
    [
        WRONG_SIGMOID,
        with_cells(with_cells(WRONG_SIGMOID, "= sigmoid(", "= act("), "def rnn_step", "act = sigmoid\ndef rnn_step"),
        with_cells(
            with_cells(WRONG_SIGMOID, "def sigmoid", "def squash"), "def rnn_step", "sigmoid = squash\ndef rnn_step"
        ),
        with_cells(WRONG_SIGMOID, "= sigmoid(", "= np.vectorize(sigmoid)("),
        with_cells(WRONG_SIGMOID, "= sigmoid(", "= sigmoid(z="),
        with_cells(
            with_cells(WRONG_SIGMOID, "= sigmoid(", "= gate_of("),
            "def rnn_step",
            "from .mine import gate_of\ndef rnn_step",
            mine="from cells import sigmoid as s\ndef gate_of(total): return s(total)",
        ),
    ],
    ids=["direct", "alias", "original name", "vectorised", "keyword", "through another file"],
)
def test_a_wrong_sigmoid_is_charged_once(grade, files):
    lost, graded = grade(files, "cells")
    assert list(lost) == ["cells.sigmoid"]
    assert graded["cells.lstm_step"].follow_through == graded["cells.gru_step"].follow_through == ["cells.sigmoid"]
    assert graded["cells.rnn_step"].follow_through == []


def test_the_students_own_choice_of_helper_counts(grade):
    fused = "np.concatenate([h, x], -1) @ stack_weights(gate) + gate.b"
    files = edited(RIGHT, "cells.rnn_step", "x @ gate.W + h @ gate.U + gate.b", fused)
    lost, graded = grade(edited(files, "cells.stack_weights", "gate.U, gate.W", "gate.W, gate.U"), "cells")
    assert list(lost) == ["cells.stack_weights"]
    assert graded["cells.rnn_forward"].follow_through == ["cells.stack_weights"]


def test_a_wrong_helper_may_be_called_from_threads(grade):
    pooled = "= list(pool.map(sigmoid, np.multiply.outer([0, 1, 2], {})))[1]"
    files = with_cells(
        WRONG_SIGMOID, "def sigmoid", "import concurrent.futures as cf\npool = cf.ThreadPoolExecutor(3)\ndef sigmoid"
    )
    total = "x @ update_gate.W + h @ update_gate.U + update_gate.b"
    files = with_cells(files, f"= sigmoid({total})", pooled.format(total))
    assert list(grade(files, "cells")[0]) == ["cells.sigmoid"]


@pytest.mark.parametrize("change", ["astype(object)", "tolist()"])
def test_right_values_in_another_container_cost_no_caller_its_marks(grade, change):
    value = "np.where(z >= 0, 1, decay) / (1 + decay)"
    lost, graded = grade(edited(RIGHT, "cells.sigmoid", value, f"({value}).{change}"), "cells")
    assert (lost, graded["cells.lstm_step"].follow_through) == ({}, [])


def test_a_module_that_passed_in_the_kit_and_was_not_handed_in_is_held(engine_release):
    receipt = Receipt({}, {"padding.encode": KitRun(0, {}, [0], False)}).to_bytes()
    with closing(LocalJudges(Setup(str(engine_release / "private")), 1)) as judges:
        [hold] = judges.run(Job({}, receipt=receipt)).holds
    assert hold.exercises == ("padding.encode",) and "padding.py is missing" in hold.cause


def test_a_helpers_exception_follows_through(grade):
    files = edited(RIGHT, "parameters.recurrent_parameters", "raise ValueError", "raise KeyError")
    assert list(grade(files, "parameters")[0]) == ["parameters.recurrent_parameters"]


def test_a_second_mistake_is_named_behind_a_wrong_helper(grade):
    lost, _ = grade(edited(WRONG_SIGMOID, "cells.gru_step", "(1 - z) * h + z * g", "z * h + (1 - z) * g"), "cells")
    assert list(lost) == ["cells.sigmoid", "cells.gru_step"]
    assert "PyTorch" in lost["cells.gru_step"].diagnosis
    assert 0 < lost["cells.gru_step"].score < 8


def test_an_unstarted_helper_gives_nothing(grade):
    lost, _ = grade(edited(RIGHT, "cells.sigmoid", whole="def sigmoid(z): raise NotImplementedError"), "cells")
    assert {name: each.score for name, each in lost.items()} == dict.fromkeys(
        ["cells.sigmoid", "cells.lstm_step", "cells.gru_step"], 0
    )
    assert "It calls `sigmoid`" in lost["cells.lstm_step"].diagnosis


def test_a_changed_argument_costs_one_check(grade):
    lost, _ = grade(edited(RIGHT, "cells.gru_step", "return new_h", "x += 1; return new_h"), "cells")
    assert [wording.message(check.failure) for check in lost["cells.gru_step"].checks if not check.passed] == [
        "it changed its argument `x`"
    ]
