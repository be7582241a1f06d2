"""What the outputs alone tell of a mistake."""

import pytest

from autograder.explain.advice import EACH_ALONE
from tests.engine.judging import judged_by, with_cells
from tests.support import CORE, edited, solved

RIGHT = solved(CORE)


@pytest.fixture(scope="module")
def grade(release):
    yield from judged_by(release)


@pytest.mark.parametrize(
    ("exercise", "old", "new", "words"),
    [
        ("cells.readout", "return scores", "scores", "not returned"),
        ("cells.rnn_step", "np.tanh(total)", "np.tanh(total).T", "transposed"),
        ("cells.gru_step", "return new_h", "return new_h.squeeze()", "length 1"),
        ("cells.gru_step", "return new_h", "return new_h, g", "tuple"),
        ("cells.gru_step", "return new_h", "return 3 * new_h", "3 times"),
        ("cells.gru_step", "return new_h", "return new_h + 0.25", "0.25 too high"),
        ("cells.gru_step", "return new_h", "return new_h.astype('f4')", "float"),
        ("cells.gru_step", "return new_h", "return new_h.round(6)", "not close enough"),
        ("cells.gru_step", "return new_h", "return np.where(new_h > 0.9, np.nan, new_h)", "NaN"),
        ("cells.gru_step", "return new_h", "x *= 2; return new_h", "`x` is changed"),
        ("cells.lstm_step", "new_h, new_c", "new_c, new_h", "first"),
        ("parameters.recurrent_parameters", "raise ValueError", "raise TypeError", "ValueError"),
        ("parameters.recurrent_parameters", "raise ValueError", "return len", "ValueError"),
        ("padding.pad_sequences", "np.int64", "float", "integer"),
    ],
)
def test_slips_are_named(grade, exercise, old, new, words):
    lost, _ = grade(edited(RIGHT, exercise, old, new), exercise.partition(".")[0])
    assert list(lost) == [exercise]
    assert words in lost[exercise].diagnosis


def test_a_known_mistake_with_one_stray_output_is_not_all_that_is_said(grade):
    known = edited(RIGHT, "cells.gru_step", "(1 - z) * h + z * g", "z * h + (1 - z) * g")
    stray = edited(known, "cells.gru_step", "return new_h", "return new_h + (next(calls) == 1)")
    stray = with_cells(stray, "def sigmoid", "calls = iter(range(10**9))\ndef sigmoid")
    advice, other = (grade(files, "cells")[0]["cells.gru_step"].diagnosis for files in (known, stray))
    assert other == f"{advice} Something else may be wrong as well. {EACH_ALONE}"


def test_unexplained_failures_are_grouped_by_behaviour(grade):
    def behaviour(formula):
        lost, _ = grade(edited(RIGHT, "cells.gru_step", "(1 - z) * h + z * g", formula), "cells")
        return lost["cells.gru_step"].behaviour

    assert behaviour("np.sin(z * g + h)") == behaviour("np.cos(h + g * z - np.pi / 2)") != behaviour("np.sin(g)")
