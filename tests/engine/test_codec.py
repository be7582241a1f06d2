import collections

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from autograder.data import codec
from autograder.data.show import EXACT, show
from exercises.given import Gate

arrays = hnp.arrays(st.sampled_from(["?", "i1", "u2", "i8", "f4", "f8"]), hnp.array_shapes(min_dims=0, min_side=0))
scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text()
values = st.recursive(
    scalars | arrays,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text() | st.integers(0, 9), inner),
    max_leaves=8,
)


def outline(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, (list, tuple, dict)):
        return type(value), [outline(item) for item in (value.items() if isinstance(value, dict) else value)]
    return repr(value)


@given(values)
def test_a_value_arrives_as_it_was(value):
    text = codec.dumps(value)
    assert "\n" not in text
    assert outline(codec.loads(text)) == outline(value)


def test_a_gate_arrives_as_a_gate_with_writable_arrays():
    text = codec.dumps(Gate(np.eye(2).T, np.eye(2), np.ones(2)))
    gate = codec.reader({"Gate": Gate})(text)
    assert type(gate) is Gate
    assert gate.W.flags.writeable
    assert type(codec.loads(text)) is tuple


@pytest.mark.parametrize(
    ("value", "arrives"),
    [
        (np.float32(0.5), 0.5),
        (np.int8(3), 3),
        (np.True_, True),
        (np.str_("a"), "a"),
        (np.array(["a", "b"]), ["a", "b"]),
        (range(2), [0, 1]),
        (collections.Counter("aa"), {"a": 2}),
        (10**400, float("inf")),
        (np.array([1.5], ">f8"), np.array([1.5])),
        (np.array([1.5], np.longdouble), np.array([1.5])),
        (np.ma.array([1.5]), np.array([1.5])),
    ],
)
def test_near_relatives_become_plain(value, arrives):
    assert outline(codec.loads(codec.dumps(value))) == outline(arrives)


@given(arrays)
def test_an_argument_is_shown_as_python_for_the_same_array(array):
    again = eval(show(array, 10**6, EXACT))
    assert isinstance(again, np.ndarray)
    np.testing.assert_array_equal(again, array, strict=True)


@pytest.mark.parametrize("value", [object(), {1}, iter([]), 1j, np.array([1j]), b"x", len])
def test_other_things_are_refused(value):
    with pytest.raises(codec.NotPlain):
        codec.dumps(value)
