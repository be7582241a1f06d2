"""The kit knows a mistake by a fingerprint of its wrong replies."""

import numpy as np
import pytest

from autograder.data import replies
from autograder.data.attempts import Attempt
from autograder.data.bank import Bank, Tolerance
from autograder.data.replies import Returned
from autograder.explain.diagnosis import Comparison
from autograder.kit.bank import KitBank
from autograder.kit.recognising import fingerprint, suspects

VALUE = np.array([[0.25, -3.0], [0.0, 1e6]])


def print_of(value, at=0):
    due = [replies.encode(Returned(None))] * 2
    return fingerprint({at: replies.encode(Returned(value))}, due, Tolerance())


@pytest.mark.parametrize("alike", [VALUE.tolist(), tuple(VALUE), VALUE * (1 + 1e-13) + 1e-15])
def test_containers_and_rounding_do_not_count(alike):
    assert print_of(alike).is_like(print_of(VALUE))


@pytest.mark.parametrize(
    "other", [VALUE.T, VALUE[::-1], VALUE.ravel(), -VALUE, VALUE + 1e-7, VALUE * np.nan, 2**70, "x", {1: []}]
)
def test_order_shape_and_each_value_count(other):
    assert not print_of(other).is_like(print_of(VALUE))


def test_the_call_that_goes_wrong_counts():
    assert not print_of(VALUE, at=1).is_like(print_of(VALUE))


def test_the_kit_names_what_the_whole_replies_would(small_release):
    whole, kit = Bank(small_release / "private/public.zip"), KitBank(small_release / "student")
    named = 0
    for exercise in whole.exercises:
        checks, mistakes = whole.checks(exercise.name), whole.mistakes(exercise.name)
        assert kit.checks(exercise.name) == checks
        expected = [line for check in checks for line in check.expected]
        for mistake in mistakes[::12]:
            lines = [mistake.replies.get(at, line) for at, line in enumerate(expected)]
            comparison = Comparison(exercise, checks, Attempt([lines]))
            found = comparison.known_mistake(suspects(comparison, kit.fingerprints(exercise.name)))
            assert (found and found.advice) == getattr(comparison.known_mistake(mistakes), "advice", None)
            named += bool(found)
    assert named > 45
