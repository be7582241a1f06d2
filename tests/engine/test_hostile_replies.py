"""No line from a student's process crashes the judge's reading, marking or diagnosis, or swells its memory."""

import ast
import json
import tracemalloc
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.checks.marking import mark_attempt
from autograder.data import codec, traces
from autograder.data.attempts import Attempt
from autograder.data.bank import HIDDEN, Bank
from autograder.data.limits import Limits
from autograder.explain.diagnosis import Comparison
from autograder.explain.evidence import Evidence
from autograder.explain.explanation import Effort, Explainer
from autograder.explain.outcomes import Outcomes
from autograder.explain.showing import Sources
from autograder.explain.snippets import Setting
from autograder.judge.stored import to_json
from tests.engine.test_codec import values

EXERCISES = [
    "cells.lstm_step",
    "cells.sigmoid",
    "padding.build_vocabulary",
    "padding.decode",
    "padding.pad_sequences",
    "parameters.recurrent_parameters",
]
words = st.sampled_from(
    ["array", "as", "in", "tuple", "name", "fields", "keys", "values", "<f8", "|b1", "|O", "", "AAAA"]
)
trees = st.recursive(
    words | st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from([0, -1, 10**9, 10**400]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4),
    max_leaves=12,
)
array_trees = st.fixed_dictionaries({"array": words, "as": words, "in": trees})
frames = st.tuples(st.text(), st.integers() | trees, st.text(), st.text())
raised = st.tuples(st.lists(st.text()), st.text(), st.lists(st.text() | frames))
bodies = (
    (trees | array_trees | raised).map(json.dumps) | values.map(codec.dumps) | st.text(st.characters(max_codepoint=127))
)
lines = st.builds(str.__add__, st.sampled_from("===~!#"), bodies)

BOMBS = [
    "=" + "[" * 100_000,
    "=" + "[" * 900 + "]" * 900,
    "=" + "9" * 4000,
    "=" + "9" * 200_000,
    "=[" + "9" * 4000 + "]",
    "=" + json.dumps([[]] * 3000),
    "=" + json.dumps(["x" * 5000] + [1] * 3000),
    '={"array":"","as":"<f8","in":[1000000000,0]}',
    "=" + json.dumps([{"array": "", "as": "<f8", "in": [400_000, 0]}] * 300),
    '={"keys":[[1]],"values":[1]}',
    '={"tuple":[1],"name":"__import__(1)","fields":["a"]}',
    '="\\ud800"',
    '~{"array":"AA==","as":"|b1","in":[]}',
    '![["\\ud800"],"' + "/a" * 7000 + '",[]]',
]
EVENT = traces.Event("cells", 3, "key", "1.5", "int")


@pytest.fixture(scope="module")
def bank(engine_release):
    return opened(engine_release, EXERCISES)


def opened(release, names):
    bank = Bank(release / "private" / "hidden.zip")
    for name in names:
        judge(bank, name, lambda expected: "=null")  # imports the checks, which Hypothesis forbids within a test
    return bank


class HostileBench:
    def __init__(self, reply):
        self.answer = lambda requests: [reply(traces.encode_run(traces.Run("=1", 1, [EVENT]))) for _ in requests]
        self.load = self.close = lambda: None


def judge(bank, name, reply):
    """Mark, diagnose and word an attempt whose every reply is `reply(expected)`."""
    exercise = next(each for each in bank.exercises if each.name == name)
    checks = [check._replace(trials=check.trials[-3:]) for check in bank.checks(name)]
    tried = Attempt([[reply(line) for line in check.expected] for check in checks])
    result, outputs = mark_attempt(exercise, checks, tried, HIDDEN), Comparison(exercise, checks, tried)
    code = SimpleNamespace(definitions={}, edits=lambda *_: [], bench=lambda: HostileBench(reply))
    found = Explainer(Outcomes(exercise, checks, tried, HIDDEN), code, None, Effort()).explain(outputs, [])
    result.diagnosis, result.behaviour = " ".join(found.sentences), outputs.behaviour()
    due = {call: line for check in checks for call, line in zip(check.calls, check.expected, strict=True)}
    setting, result.checks = Setting(Sources(), Limits()), result.checks[-1:]  # one is enough to word
    Evidence(exercise, checks, [], setting, lambda calls: [reply(due[call]) for call in calls]).add_to(result)
    for check in result.checks:
        ast.parse(check.failure.reproduce if check.failure else "")
    assert len(to_json(result)) < 15_000
    return result


@settings(max_examples=120)
@given(st.sampled_from(EXERCISES), lines)
def test_any_line_is_marked(bank, name, line):
    assert judge(bank, name, lambda expected: line).status != "passed"


@st.composite
def _damages(draw):
    place, cut = draw(st.integers(1, 400)), draw(st.integers(0, 3))
    insert = draw(st.text('[]{}",:-.0189eANaul=', max_size=3))
    return lambda line: line[: (at := place % len(line) + 1)] + insert + line[at + cut :]


damages = _damages()


@settings(max_examples=120)
@given(st.sampled_from(EXERCISES), damages)
def test_a_damaged_right_reply_is_marked(bank, name, damaged):
    result = judge(bank, name, damaged)
    assert 0 <= result.score <= result.max_score


@pytest.mark.parametrize("bomb", BOMBS, ids=range(len(BOMBS)))
def test_bombs_take_little_memory(bank, bomb):
    tracemalloc.start()
    try:
        assert all(judge(bank, name, lambda expected: bomb).score == 0 for name in EXERCISES[::3])
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()
