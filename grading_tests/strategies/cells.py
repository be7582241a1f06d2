"""Arguments for the cells. A builder takes a generator and the axis lengths, and returns one call's arguments."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from exercises.given import Gate
from grading_tests.strategies import distinct_sizes, floats, generators

SATURATING_BIAS = 60.0  # outweighs x W + h U, so that the gate is 0 or 1 to the last digit that is compared


def given_cases(build, axes, ones=False):
    """Run a check on `case = build(rng, *sizes)`, with sizes that mostly differ.

    Equal sizes are always among them: there a transposed matrix returns values, and so can be diagnosed.
    With `ones`, so is a 1 on each axis. Other checks have none, so that a squeezed result keeps their points.
    """
    smallest = 1 if ones else 2
    forced = [[2] * axes]
    if ones:
        forced += [[1] * axes, [3] * axes]
        forced += [np.roll(range(1, axes + 1), shift).tolist() for shift in range(axes)]
    sizes = distinct_sizes(axes, smallest, largest=max(axes + 1, 4))

    def decorate(test):
        for seed, lengths in enumerate(forced):
            test = example(case=build(np.random.default_rng(seed), *lengths))(test)
        return given(case=st.builds(lambda rng, lengths: build(rng, *lengths), generators, sizes))(test)

    return decorate


def random_gate(rng, D, H):
    # Halved weights keep tanh and the sigmoid off their flat ends, where mistakes would not show.
    return Gate(floats(rng, D, H, scale=0.5), floats(rng, H, H, scale=0.5), floats(rng, H, scale=0.5))


def without_bias(gate):
    return Gate(gate.W, gate.U, np.zeros_like(gate.b))


def with_zeros(case, position, where=...):
    """The case, with zeros in one argument or in a part of it. Code may take those for padding or a first step."""
    case[position][where] = 0
    return case


def far_out(case):
    """The case, with two units of each gate where e^a or e^-a overflows, as in a home-made sigmoid or tanh."""
    return tuple(each._replace(b=np.r_[800, -800, each.b[2:]]) if isinstance(each, Gate) else each for each in case)


def half_open(gate):
    return Gate(*map(np.zeros_like, gate))


def saturated(gate, is_open):
    """The gate forced to 1 in the units where `is_open` is true, and to 0 in the others."""
    return Gate(gate.W, gate.U, np.where(is_open, SATURATING_BIAS, -SATURATING_BIAS) + np.zeros_like(gate.b))


def alternately_open(gate):
    """The gate open in every second unit and shut in the rest, so that one call holds the contrast."""
    return saturated(gate, np.arange(len(gate.b)) % 2 == 0)


def rnn_inputs(rng, B, D, H):
    return floats(rng, B, D), floats(rng, B, H, scale=0.5), random_gate(rng, D, H)


def sequence_inputs(rng, B, T, D, H):
    return floats(rng, B, T, D), random_gate(rng, D, H), floats(rng, B, H, scale=0.5)


def readout_inputs(rng, *sizes):
    *leading, H, K = sizes
    return floats(rng, *leading, H), floats(rng, H, K), floats(rng, K)


def lstm_inputs(rng, B, D, H):
    x, h, c = floats(rng, B, D), floats(rng, B, H, scale=0.5), floats(rng, B, H, scale=2)
    return x, h, c, *(random_gate(rng, D, H) for _ in range(4))


def full_cell_inputs(rng, B, D, H):
    """The last unit has added up so much that any bound on the cell state shows."""
    x, h, c, *gates = lstm_inputs(rng, B, D, H)
    c[:, -1] = np.resize([4000, -4000], B)
    return x, h, c, *gates


def gru_inputs(rng, B, D, H):
    return floats(rng, B, D), floats(rng, B, H, scale=0.5), *(random_gate(rng, D, H) for _ in range(3))


def shapes(fewest_axes, most_axes):
    return st.lists(st.integers(1, 3), min_size=fewest_axes, max_size=most_axes)


def _both_signs(rng, sizes):
    return np.concatenate([-np.array(sizes), floats(rng, 1), sizes])


vectors = st.builds(lambda rng, length: floats(rng, length, scale=2), generators, st.integers(2, 6))
matrices = st.builds(lambda rng, shape: floats(rng, *shape, scale=2), generators, distinct_sizes(2, 2, 4))
arrays = st.builds(lambda rng, shape: floats(rng, *shape, scale=2), generators, shapes(1, 4))
far_from_zero = st.builds(
    _both_signs,
    generators,
    st.lists(st.sampled_from([8.0, 12.0, 17.0, 25.0, 40.0, 100.0, 710.0, 750.0, 1e4, 1e300]), min_size=1, max_size=3),
)
readouts_of_any_rank = st.builds(
    lambda rng, leading, sizes: readout_inputs(rng, *leading, *sizes), generators, shapes(0, 3), distinct_sizes(2, 1, 4)
)
