"""Arguments for the gradient exercises, clear of the places where right answers differ."""

import math

import numpy as np
from hypothesis import strategies as st

from grading_tests.strategies import distinct_sizes, floats, generators

SMALLEST_EXPONENT = 1074  # the smallest positive float64 is 2 ** -1074

halvings = st.sampled_from([2.0**-k for k in range(1, 9)])
signs = st.sampled_from([1.0, -1.0])
learning_rates = st.sampled_from([0.1, 0.01, 0.001, 0.5, 4.0])


@st.composite
def long_products(draw):
    """(w, steps) whose power lies beyond float32, but between 1e-290 and 1e290."""
    w = draw(st.sampled_from([0.1, 0.3, 0.45, 0.6, 0.7, 1.5, 1.9, 3.0]))
    decades = draw(st.integers(50, 290))
    return w, int(decades / abs(math.log10(w)))


@st.composite
def products_near_underflow(draw):
    """(w, steps) around the last nonzero power. Only for powers of 1/2 do a loop and a power agree there."""
    bits = draw(st.integers(1, 4))
    return 2.0**-bits, SMALLEST_EXPONENT // bits + draw(st.integers(-3, 2))


def gate_values(rng, T, H):
    return rng.integers(5, 100, size=(T, H)) / 100


def _with_open_and_shut_units(rng, T, H):
    gates = gate_values(rng, T, H)
    shut, opened = rng.permutation(H)[:2]
    gates[rng.integers(T), shut] = 0
    gates[:, opened] = 1
    return gates


forget_gates = st.builds(lambda rng, sizes: gate_values(rng, *sizes), generators, distinct_sizes(2, 2, 5))
extreme_forget_gates = st.builds(_with_open_and_shut_units, generators, st.integers(1, 5), st.integers(3, 4))
nearly_shut_forget_gates = forget_gates.map(lambda gates: gates * 1e-25)


# No step in the checks of update_is_lost has a size between 1e-16 and 1e-4. So all the usual thresholds give the same
# wrong answers, and one known mistake names them all.


positive_numbers = st.integers(15, 99).map(lambda percent: percent / 100)


@st.composite
def ordinary_numbers(draw):
    return draw(signs) * draw(positive_numbers)


@st.composite
def steps_of_any_size(draw):
    """(gradient, learning_rate), of which either may be the tiny one."""
    tiny = 10.0 ** -draw(st.integers(25, 200))
    gradient, learning_rate = draw(positive_numbers), draw(learning_rates)
    return draw(st.sampled_from([(gradient, learning_rate), (gradient * tiny, learning_rate), (gradient, tiny)]))


def _arrays(rng, shapes):
    return [floats(rng, *shape, scale=2) for shape in shapes]


def gradient_lists(fewest, most, most_axes=3):
    shapes = st.lists(st.integers(1, 3), min_size=1, max_size=most_axes)
    return st.builds(_arrays, generators, st.lists(shapes, min_size=fewest, max_size=most))


def length(gradients):
    return math.hypot(*np.concatenate([g.ravel() for g in gradients]))


def long_gradient_lists(fewest, most, most_axes=1):
    """Long enough that a quarter of the norm is a max_norm for which PyTorch's epsilon stays within tolerance."""
    return gradient_lists(fewest, most, most_axes).filter(lambda gradients: length(gradients) >= 2.5)


def limit(gradients, share):
    """A short number near this share of the gradients' norm."""
    return round(share * length(gradients), 2)
