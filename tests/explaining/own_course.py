"""What is added to the toy course: stated shares, exercises with few calls, a line that is handed out, and classes."""

from tests.command.toy_course import HIDDEN, MISTAKES, SOLUTION, STUB

TRIPLE = 'def triple(n):\n    """Three times n."""\n'
PRODUCT = 'def product(n):\n    """A product."""\n    middle = n + 0.5\n'
STOPPER = """
class Stopper:
    def __init__(self):
        self.best, self.bad = float("inf"), 0

    def update(self, loss):
        if loss < self.best:
            self.best, self.bad = loss, 0
        else:
            self.bad += 1
        return self.bad
"""
CLOCK = """
class Clock:
    def __init__(self):
        self.t = 0

    def tick(self):
        self.t += 1
"""
_CLOCK = """
class Clock:
    "`t` counts the ticks."

    def __init__(self):
        raise NotImplementedError

    def tick(self):
        raise NotImplementedError
"""
_DROPOUT = 'def dropout(x, p, rng):\n    """Zero a share p, and scale the rest."""\n'
_STOPPER = """
class Stopper:
    "Counts the losses since the best one."

    def __init__(self):
        raise NotImplementedError

    def update(self, loss):
        raise NotImplementedError
"""
_CHECKS = """
import numpy as np
import pytest

exercise("toy.halve", near_miss=0.25)

@check("toy.triple", points=1)
def test_one_call(student):
    "triples"
    assert student.triple(5) == 15

@check("toy.product", points=1)
@given(n=SIZES)
def test_product(student, n):
    "multiplies"
    assert_agrees(student.product, n)

@check("toy.dropout", points=1)
@pytest.mark.parametrize("p", [0.2, 0.5])
def test_drops(student, p):
    "drops about a share p, and scales the rest"
    out = student.dropout(np.ones(2000), p, np.random.default_rng(0))
    assert np.mean(out == 0) == pytest.approx(p, abs=0.06)
    assert np.allclose(out[out != 0], 1 / (1 - p))

@check("toy.Stopper", points=1)
def test_counts(student):
    "counts from the best loss"
    stopper = student.Stopper()
    assert [stopper.update(loss) for loss in (3, 4, 5, 2, 6)] == [0, 1, 2, 0, 1]

@check("toy.Clock", points=1)
def test_ticks(student):
    "counts its ticks"
    clock = student.Clock()
    clock.tick()
    assert clock.t == 1
"""
ADDED = {
    STUB: "".join(f"{each}    raise NotImplementedError\n" for each in (TRIPLE, PRODUCT, _DROPOUT)) + _STOPPER + _CLOCK,
    SOLUTION: f"{TRIPLE}    return 3 * n\n{PRODUCT}    return (middle - 1.5) * n\n"
    f"{_DROPOUT}    return x * (rng.random(x.shape) >= p) / (1 - p)\n{STOPPER}{CLOCK}",
    HIDDEN: _CHECKS,
    MISTAKES: 'mistake("toy.halve", "It doubles.", ("n / 2", "n * 2"), share=0.1)\n'
    'mistake("toy.halve", "It rounds.", ("n / 2", "n // 2"), share=0.8)\n'
    'mistake("toy.Stopper", "The count goes on.", ("self.best, self.bad = loss, 0", "self.best = loss"))\n',
}
