"""The engine's hostile replies, against the kinds of result that only the rest of the core has."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.test_hostile_replies import BOMBS, damages, judge, lines, opened

EXERCISES = ["gradients.update_is_lost", "gradients.clip_by_global_norm", "embeddings.nearest"]


@pytest.fixture(scope="module")
def bank(release):
    return opened(release, EXERCISES)


@settings(max_examples=200)
@given(st.sampled_from(EXERCISES), lines | st.sampled_from(BOMBS), damages)
def test_any_line_and_any_damaged_right_reply_is_marked(bank, name, line, damaged):
    assert judge(bank, name, lambda expected: line).status != "passed"
    result = judge(bank, name, damaged)
    assert 0 <= result.score <= result.max_score
