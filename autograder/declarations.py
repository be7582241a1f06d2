"""What a course declares as its files are imported. One interpreter holds one course."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from autograder.compare import Tolerance

Test = TypeVar("Test", bound=Callable[..., None])


class Check(NamedTuple):
    exercise: str
    points: float
    test: Any  # as pytest sees it, perhaps wrapped by Hypothesis
    body: Callable[..., None]

    @property
    def title(self) -> str:
        return " ".join((inspect.getdoc(self.test) or "").split())


class Options(NamedTuple):
    tolerance: Tolerance = Tolerance()
    early: bool = False


class Mistake(NamedTuple):
    exercise: str
    advice: str
    edits: tuple[tuple[str, str], ...]


CHECKS: list[Check] = []
OPTIONS: dict[str, Options] = {}
MISTAKES: list[Mistake] = []


def check(exercise: str, points: float = 0) -> Callable[[Test], Test]:
    """Make a test a check of `exercise`. Its docstring is the line that the student reads."""

    def declare(test: Test) -> Test:
        body = test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
        CHECKS.append(Check(exercise, float(points), test, body))
        return test

    return declare


def exercise(name: str, absolute: float = 1e-9, relative: float = 1e-9, early: bool = False) -> None:
    """Set an exercise's tolerance. An `early` one is graded first, so that those above it can use it as a helper."""
    OPTIONS[name] = Options(Tolerance(absolute, relative), early)


def mistake(exercise: str, advice: str, *edits: tuple[str, str]) -> None:
    """Declare a known mistake as (old, new) edits to the text of the exercise's reference."""
    MISTAKES.append(Mistake(exercise, advice, edits))


def unit(name: str, order: int, core: bool = False) -> None:
    """Place a unit in the course. The call is read from the file's text, so listing the units imports none of them."""
