"""A worked example must be right to the last digit that each of its numbers states."""

import numpy as np
import pytest

from autograder.data.bank import Tolerance
from autograder.proof.examples import _Exactness


@pytest.mark.parametrize(
    ("stated", "about", "got", "expected"),
    [
        ("[0.0100, 0.99995]", False, np.array([0.01004, 0.999951]), True),
        ("[0.0100, 0.99995]", False, np.array([0.0102, 0.999951]), False),
        ("[0.0100, 0.99995]", False, np.array([0.01, 0.99993]), False),
        ("[0.0100, 0.99995]", False, np.array([0.01]), False),
        ("array([[-1.2e-05, 9.9e-01]])", False, [[-1.23e-5, 0.993]], True),
        ("{'a': (0.73, 1, 'x'), 'b': 0.1234}", False, {"a": (0.731, 1, "x"), "b": 0.12341}, True),
        ("[0.5, 0.731]", False, [0.51, 0.731], False),
        ("[123.5, 0.0012]", True, [123.46, 0.00123], True),
        ("[0, 0.731]", True, [1e-9, 0.7319], True),
        ("[0, 0.731]", True, [0.1, 0.731], False),
        ("2.5e10", True, 2.53e10, True),
        ("[3, 1e999]", True, [2.98, np.inf], True),
        ("3", True, 2.4, False),
        ("3", False, 2.98, False),
        ("1.5", False, 1.52, False),
    ],
)
def test_each_number_is_held_to_its_own_digits(stated, about, got, expected):
    value = eval(stated, {"array": np.array})
    assert _Exactness(stated, about, Tolerance(1e-9, 1e-9)).holds(got, value) == expected
