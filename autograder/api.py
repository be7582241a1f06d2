"""All that a course may import from the engine. Stored releases rely on these names, so they stay as they are."""

from autograder.checks.assertions import (
    assert_agrees,
    assert_close,
    assert_integer_array,
    assert_raises,
    with_reference,
)
from autograder.checks.declarations import check, exercise, mistake, unit

__all__ = [
    "assert_agrees",
    "assert_close",
    "assert_integer_array",
    "assert_raises",
    "check",
    "exercise",
    "mistake",
    "unit",
    "with_reference",
]
