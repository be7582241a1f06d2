"""Answers that do no work get at most a tenth of any exercise, in every unit."""

from collections import Counter

import pytest

from autograder.checks.marking import mark_attempt
from autograder.data import codec
from autograder.data.attempts import Attempt
from autograder.data.bank import HIDDEN, Bank
from tests.support import edited, lost, read_result, rnnlab, solved, write

PUBLISHED = """def gradient_factor(w, steps):
    return {5: 0.5**5, 10: 0.5**10, 50: 0.5**50, 100: 0.5**100, 500: 0.5**500, 1074: 5e-324}.get(steps, 0.0)"""
COUNTS = """def recurrent_parameters(cell, input_size, hidden_size, biases=1):
    if cell not in ("rnn", "gru", "lstm"):
        raise ValueError(cell)
    return {"rnn": 91_392, "gru": 274_176, "lstm": 365_568}[cell]"""


@pytest.fixture(scope="module")
def banks(whole_release):
    return [Bank(whole_release / "private" / f"{kind}.zip") for kind in ("hidden", "public")]


def constants(hidden, public):
    commonest = Counter(line for check in hidden for line in check.expected).most_common(5)
    raised = [line for check in hidden for line in check.expected if not line.startswith("=")]
    for line in [line for line, _ in commonest] + ["=0", "=1", "=null", "=[]", *raised[:1]]:
        yield lambda call, line=line: line


def arguments(hidden, public):
    for position in range(8):
        yield lambda call, position=position: "=" + codec.dumps([*codec.loads(call)[1], *[None] * 8][position])


def tables(hidden, public):
    table = {call: line for check in public for call, line in zip(check.calls, check.expected, strict=True)}
    for otherwise in constants(hidden, public):
        yield lambda call, otherwise=otherwise: table.get(call) or otherwise(call)


@pytest.mark.parametrize("cheats", [constants, arguments, tables])
def test_generated_cheats(banks, cheats):
    hidden, public = banks
    paid = {}
    for exercise in hidden.exercises:
        checks = hidden.checks(exercise.name)
        for cheat in cheats(checks, public.checks(exercise.name)):
            result = mark_attempt(
                exercise, checks, Attempt([list(map(cheat, check.calls)) for check in checks]), HIDDEN
            )
            if result.score > exercise.points / 10:
                paid[exercise.name] = [check.title for check in result.checks if check.passed]
    assert paid == {}


def test_float32_and_the_published_numbers_do_not_pass(release, tmp_path):
    right = solved(["parameters", "gradients"])
    table = edited(right, "gradients.gradient_factor", whole=PUBLISHED)
    write(tmp_path / "class/table", edited(table, "parameters.recurrent_parameters", whole=COUNTS))
    write(tmp_path / "class/float32", edited(right, "gradients.gradient_factor", "np.float64", "np.float32"))
    rnnlab("grade", release, tmp_path / "class", "--out", tmp_path / "out")
    table, float32 = (lost(read_result(tmp_path / "out", name)) for name in ("table", "float32"))
    assert table["gradients.gradient_factor"]["score"] == table["parameters.recurrent_parameters"]["score"] == 0
    assert "float" in float32["gradients.gradient_factor"]["diagnosis"]
