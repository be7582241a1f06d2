"""Memory that a library hands out unset reads the same in every run, and nothing else is touched."""

import numpy as np
import pytest

from autograder.data.bank import Exercise
from autograder.data.ids import ExerciseId
from autograder.runner.compiling import compile_module
from autograder.runner.loader import Loader

TOP = "import numpy as np\nfrom numpy import empty\nx = np.array([4.0, 0.0])\n"


def value_of(code, top=TOP, libraries=("numpy",)):
    exercise = Exercise(ExerciseId("unit.f"), 1, None, False, list(libraries), {}, [])
    program = compile_module("unit.py", f"{top}\ndef f():\n    return {code}".encode())
    return Loader({"unit": program}, exercise).module("unit").f()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("np.empty((1, 2))", np.array([[77.77, 77.77]])),
        ("np.empty(2, dtype=np.int8)", np.array([77, 77], np.int8)),
        ("np.empty(())", np.array(77.77)),
        ("empty (1, np.float32)", np.array([77.77], np.float32)),
        ("np.empty_like(x)", np.array([77.77, 77.77])),
        ("np.ndarray(shape=(2, 1))", np.array([[77.77], [77.77]])),
        ("np.divide(1, x, where=x > 0)", np.array([0.25, 77.77])),
        ("np.sqrt(x, out=None, where=x > 0)", np.array([2, 77.77])),
        ("np.divide(1.0, 0.0, where=False)", np.float64(77.77)),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_unset_entries_hold_the_filler(code, expected):
    np.testing.assert_array_equal(actual := value_of(code), expected, strict=True)
    assert type(actual) is type(expected)


@pytest.mark.filterwarnings("ignore")
def test_unset_entries_may_be_multiplied_by_zero():
    assert value_of("x * np.log2(x, where=x > 0)").tolist() == [8, 0]


@pytest.mark.parametrize(
    "code",
    [
        "np.divide(1, x, out=np.zeros(2), where=x > 0)",
        "np.divide(1, x, np.ones(2), where=x > 0)",
        "np.divide(1.0, 4.0, where=True)",
        "np.divmod(x, 3, where=True)",
        "x * np.log(x, where=x > 0)[:1]",
        "np.add.reduce(x, where=x > 0)",
        "x.max(where=x < 1, initial=-1)",
        "np.ndarray(2, buffer=x)",
        "np.empty((0, 3))",
        "np.empty(2, dtype=object)",
        "type(np.empty(1)) is np.ndarray",
        "(lambda empty: empty(x))(np.copy)",
        "(lambda where: where)(where=x)",
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_other_calls_give_what_they_give_in_plain_python(code):
    exec(TOP, names := {})
    assert repr(value_of(code)) == repr(eval(code, names))
