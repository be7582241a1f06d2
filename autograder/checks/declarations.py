"""What a course declares as its files are imported. One interpreter holds one course."""

import inspect
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from autograder.data.bank import Tolerance
from autograder.data.ids import ExerciseId

Test = TypeVar("Test", bound=Callable[..., None])


class Check(NamedTuple):
    exercise: ExerciseId
    points: float
    test: Any  # as pytest sees it, perhaps wrapped by Hypothesis
    body: Callable[..., None]

    @property
    def title(self) -> str:
        return " ".join((inspect.getdoc(self.test) or "").split())


class ExerciseOptions(NamedTuple):
    tolerance: Tolerance = Tolerance()
    early: bool = False


class Mistake(NamedTuple):
    exercise: ExerciseId
    advice: str
    edits: tuple[tuple[str, str], ...]
    declared_at: tuple[str, int] = ("", 0)  # a file and a line


CHECKS: list[Check] = []
OPTIONS: dict[ExerciseId, ExerciseOptions] = {}
MISTAKES: list[Mistake] = []


def check(exercise: str, points: float = 0) -> Callable[[Test], Test]:
    """Make a test a check of `exercise`. Its docstring is the line that the student reads.

    A hidden check has points, and a public one has none.

    Example:
        @check("cells.sigmoid", points=1)
        @given(z=vectors)
        def test_sigmoid_values(student, z):
            "follows the formula"
            assert_agrees(student.sigmoid, z)
    """

    def declare(test: Test) -> Test:
        body = test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
        CHECKS.append(Check(ExerciseId(exercise), float(points), test, body))
        return test

    return declare


def exercise(name: str, absolute: float = 1e-9, relative: float = 1e-9, early: bool = False) -> None:
    """Set an exercise's tolerance. An `early` one is graded first, so that those above it can use it as a helper.

    An entry may be off by `absolute + relative * abs(expected)`.

    Example:
        exercise("gradients.gradient_factor", absolute=0)
    """
    OPTIONS[ExerciseId(name)] = ExerciseOptions(Tolerance(absolute, relative), early)


def mistake(exercise: str, advice: str, *edits: tuple[str, str]) -> None:
    """Declare a known mistake as (old, new) edits to the text of the exercise's reference.

    Example:
        mistake("cells.rnn_step", "The bias is left out.", (" + gate.b", ""))
    """
    caller = sys._getframe(1)
    MISTAKES.append(Mistake(ExerciseId(exercise), advice, edits, (caller.f_code.co_filename, caller.f_lineno)))


def unit(name: str, order: int, core: bool = False) -> None:
    """Place a unit in the course. The call is read from the file's text, so listing the units imports none of them.

    Example:
        unit("cells", order=1, core=True)
    """
