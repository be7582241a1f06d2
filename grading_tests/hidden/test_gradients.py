import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.api import assert_agrees, assert_close, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.gradients import (
    extreme_forget_gates,
    forget_gates,
    gate_values,
    gradient_lists,
    halvings,
    learning_rates,
    limit,
    long_gradient_lists,
    long_products,
    nearly_shut_forget_gates,
    ordinary_numbers,
    positive_numbers,
    products_near_underflow,
    signs,
    steps_of_any_size,
)

unit("gradients", order=3, core=True, one_result=True)
exercise("gradients.gradient_factor", absolute=0)
exercise("gradients.last_nonzero_step", absolute=0, relative=0)
exercise("gradients.cell_path_factor", absolute=0)
exercise("gradients.global_norm", absolute=0)
exercise("gradients.clip_by_global_norm", absolute=0, relative=5e-6)  # admits PyTorch's norm + 1e-6

SIGMOID_OF_ONE = 0.7310585786300049
# last_nonzero_step has only 24 inputs. These stay out of the kit, so that a table of its cases fails.
NEVER_PUBLIC = 2.0**-5, 2.0**-7


@check("gradients.gradient_factor", points=1)
@given(w=st.sampled_from([0.25, 0.5, 0.75, 1.25, 1.5, 2.0]), steps=st.integers(1, 8))
@example(w=0.5, steps=5)
@example(w=0.5, steps=10)
def test_factor_few_steps(student, w, steps):
    """shrinks for w below 1 and grows for w above 1"""
    assert_agrees(student.gradient_factor, w, steps)


@check("gradients.gradient_factor", points=0.5)
@given(w=st.sampled_from([0.0, 1.0, -1.0, -0.5, -1.5, 0.75]), steps=st.integers(0, 4))
@example(w=0.0, steps=0)
@example(w=0.0, steps=2)
@example(w=0.75, steps=0)
@example(w=-1.5, steps=3)
@example(w=-1.5, steps=2)
def test_factor_signs_and_zeros(student, w, steps):
    """handles a negative w, a zero w and no steps"""
    assert_agrees(student.gradient_factor, w, steps)


@check("gradients.gradient_factor", points=1)
@given(case=long_products())
@example(case=(0.5, 50))
@example(case=(0.5, 100))
@example(case=(0.5, 500))
@example(case=(0.9, 30))
@example(case=(0.1, 280))
@example(case=(1.5, 1000))
@example(case=(0.999, 5000))
def test_factor_many_steps(student, case):
    """keeps tiny and huge factors to float64 precision"""
    assert_agrees(student.gradient_factor, *case)


@check("gradients.gradient_factor", points=0.5)
@given(case=products_near_underflow())
@example(case=(0.5, 1074))
@example(case=(0.5, 1075))
@example(case=(0.5, 1100))
@example(case=(0.25, 536))
def test_factor_underflow(student, case):
    """reaches zero only where float64 runs out"""
    assert_agrees(student.gradient_factor, *case)


@check("gradients.last_nonzero_step", points=0.75)
@given(w=halvings)
@example(w=NEVER_PUBLIC[0])
@example(w=NEVER_PUBLIC[1])
@example(w=0.5)
def test_last_step_float16(student, w):
    """finds the last step in float16"""
    assert_agrees(student.last_nonzero_step, w, "float16")


@check("gradients.last_nonzero_step", points=0.75)
@given(w=halvings)
@example(w=NEVER_PUBLIC[0])
@example(w=NEVER_PUBLIC[1])
@example(w=0.5)
def test_last_step_float32(student, w):
    """finds the last step in float32"""
    assert_agrees(student.last_nonzero_step, w, "float32")


@check("gradients.last_nonzero_step", points=0.75)
@given(w=halvings)
@example(w=NEVER_PUBLIC[0])
@example(w=NEVER_PUBLIC[1])
@example(w=0.5)
def test_last_step_float64(student, w):
    """finds the last step in float64"""
    assert_agrees(student.last_nonzero_step, w, "float64")


@check("gradients.last_nonzero_step", points=0.75)
@given(w=halvings)
@example(w=NEVER_PUBLIC[0])
@example(w=NEVER_PUBLIC[1])
def test_last_step_gain(student, w):
    """lasts the right number of steps longer in float32 than in float16"""
    narrow, expected_narrow = with_reference(student.last_nonzero_step, w, "float16")
    wide, expected_wide = with_reference(student.last_nonzero_step, w, "float32")
    assert_close(wide - narrow, expected_wide - expected_narrow)


@check("gradients.cell_path_factor", points=0.75)
@given(gates=forget_gates)
@example(gates=np.array([[0.9, 0.3], [0.6, 0.7]]))
def test_cell_path_product(student, gates):
    """multiplies each unit's gates over the steps"""
    assert_agrees(student.cell_path_factor, gates)


@check("gradients.cell_path_factor", points=0.5)
@given(gates=extreme_forget_gates)
@example(gates=np.array([[0.3]]))
@example(gates=np.array([[0.3, 1.0, 0.0]]))
@example(gates=np.array([[0.3], [1.0], [0.8]]))
def test_cell_path_open_and_shut(student, gates):
    """gives 1 for a gate that stays open and 0 for one that shuts, also when a size is 1"""
    assert_agrees(student.cell_path_factor, gates)


@check("gradients.cell_path_factor", points=0.75)
@given(gates=nearly_shut_forget_gates)
@example(gates=np.tile([1.0, SIGMOID_OF_ONE], (500, 1)))
@example(gates=np.tile([0.4, 0.5], (500, 1)))
@example(gates=gate_values(np.random.default_rng(0), 120, 2))
def test_cell_path_tiny(student, gates):
    """keeps tiny factors to float64 precision, also over 500 steps"""
    assert_agrees(student.cell_path_factor, gates)


@check("gradients.update_is_lost", points=0.5)
@fewer_cases
@given(weight=positive_numbers, gradient=positive_numbers, rate=learning_rates, steps=st.integers(80, 900))
@example(weight=1.0, gradient=1.0, rate=0.1, steps=500)
def test_update_vanished_gradient(student, weight, gradient, rate, steps):
    """is true for a vanished gradient and false for an ordinary one"""
    assert_agrees(student.update_is_lost, weight, gradient * 0.5**steps, rate)
    assert_agrees(student.update_is_lost, weight, gradient, rate)


@check("gradients.update_is_lost", points=0.5)
@given(step=steps_of_any_size(), share=st.sampled_from([0.0, 3.0, 50.0]))
@example(step=(0.0, 0.1), share=0.0)
@example(step=(0.7, 0.1), share=1.0)
@example(step=(0.5, 0.25), share=0.5)  # the weight changes its sign, and keeps its size
@example(step=(0.7, 1e-40), share=1e14)
@example(step=(0.7, 0.1), share=1e14)
@example(step=(0.7, 1e-30), share=50.0)
@example(step=(3e-120, 0.1), share=0.0)
@example(step=(1e-200, 1e-130), share=0.0)  # the step itself underflows, so even a zero weight stays
def test_update_beside_the_weight(student, step, share):
    """loses a step beside a huge weight, but not beside a small or zero one"""
    gradient, rate = step
    assert_agrees(student.update_is_lost, 1e21 * gradient * rate, gradient, rate)
    assert_agrees(student.update_is_lost, share * gradient * rate, gradient, rate)


@check("gradients.update_is_lost", points=0.5)
@fewer_cases
@given(weight=ordinary_numbers(), gradient=ordinary_numbers(), rate=learning_rates, steps=st.integers(80, 900))
@example(weight=-0.4, gradient=-0.7, rate=0.01, steps=90)
@example(weight=0.6, gradient=-0.3, rate=0.5, steps=200)
@example(weight=-0.8, gradient=0.3, rate=0.1, steps=300)
def test_update_signs(student, weight, gradient, rate, steps):
    """takes a negative weight and a negative gradient"""
    assert_agrees(student.update_is_lost, weight, gradient * 0.5**steps, rate)
    assert_agrees(student.update_is_lost, weight, gradient, rate)


@check("gradients.update_is_lost", points=0.5)
@given(weight=ordinary_numbers(), sign=signs, rate=learning_rates)
@example(weight=0.9, sign=1.0, rate=0.01)
@example(weight=-0.6, sign=-1.0, rate=4.0)
@example(weight=0.5, sign=1.0, rate=0.1)  # floats are twice as dense below a power of two, so the direction matters
@example(weight=0.5, sign=-1.0, rate=0.1)
def test_update_last_bit(student, weight, sign, rate):
    """tells a weight that moves by its last bit from one that does not"""
    last_bit = float(np.spacing(abs(weight)))
    for bits in (0.35, 0.65):
        assert_agrees(student.update_is_lost, weight, sign * bits * last_bit / rate, rate)


@check("gradients.global_norm", points=0.75)
@given(gradients=gradient_lists(1, 1, most_axes=1))
@example(gradients=[np.array([1.2, -0.7, 2.1])])
@example(gradients=[np.array([-0.9, 0.0, -1.6])])
def test_norm_one_vector(student, gradients):
    """gives the Euclidean length of a single vector"""
    assert_agrees(student.global_norm, gradients)


@check("gradients.global_norm", points=1)
@given(gradients=gradient_lists(2, 4, most_axes=1))
@example(gradients=[np.array([1.2, -0.7]), np.array([-0.4, 2.1])])
@example(gradients=[np.array([0.3]), np.array([-1.1, 0.6, 1.9]), np.array([0.8, 0.0])])
def test_norm_several_vectors(student, gradients):
    """treats several vectors as one long one"""
    assert_agrees(student.global_norm, gradients)


@check("gradients.global_norm", points=0.75)
@given(gradients=gradient_lists(1, 3))
@example(gradients=[np.array([[1.2, -0.7], [0.4, 2.1]])])
@example(gradients=[np.array([[0.5, -1.3, 0.2], [0.9, 0.1, -0.6]]), np.array([-0.8, 1.7])])
@example(gradients=[np.array([[[0.5, -1.3], [0.7, 0.2]], [[0.9, 0.1], [1.4, -0.6]]])])
@example(gradients=[np.array([[0.5], [-1.3]]), np.array([[0.7, 0.2], [1.4, -0.6]])])
def test_norm_any_shapes(student, gradients):
    """counts every entry of arrays of any shapes"""
    assert_agrees(student.global_norm, gradients)


@check("gradients.global_norm", points=0.5)
@given(gradients=gradient_lists(1, 2, most_axes=1), scale=st.sampled_from([1e-140, 1e-30, 1e30, 1e140]))
@example(gradients=[np.array([0.0, 0.0]), np.array([0.0])], scale=1.0)
@example(gradients=[np.array([1.3, -2.2])], scale=1e-150)
@example(gradients=[np.array([0.3, -0.9])], scale=1e150)
def test_norm_extremes(student, gradients, scale):
    """is right for vanished, exploded and all-zero gradients"""
    assert_agrees(student.global_norm, [g * scale for g in gradients])


@check("gradients.clip_by_global_norm", points=1)
@fewer_cases
@given(gradients=long_gradient_lists(1, 1))
@example(gradients=[np.array([2.4, -1.3])])
def test_clip_one_array(student, gradients):
    """shortens a single array that is too long, and leaves a short one as it is"""
    assert_agrees(student.clip_by_global_norm, gradients, limit(gradients, 0.4))
    assert_agrees(student.clip_by_global_norm, gradients, limit(gradients, 2.5))


@check("gradients.clip_by_global_norm", points=1)
@given(gradients=long_gradient_lists(2, 3), share=st.sampled_from([0.25, 0.5, 0.8]))
@example(gradients=[np.array([2.4, -1.3]), np.array([0.2, 0.1])], share=0.5)
@example(gradients=[np.array([0.4]), np.array([2.4, -1.3, 0.7, 3.1]), np.array([0.0, 0.0])], share=0.25)
def test_clip_one_factor(student, gradients, share):
    """scales all arrays by one factor, down to a global norm of max_norm"""
    assert_agrees(student.clip_by_global_norm, gradients, limit(gradients, share))


@check("gradients.clip_by_global_norm", points=0.75)
@fewer_cases
@given(gradients=long_gradient_lists(1, 3, most_axes=3))
@example(gradients=[np.array([0.4]), np.array([[2.4, -1.3], [0.7, 3.1]]), np.array([[0.0]])])
@example(gradients=[np.array([[[0.5, -1.3], [0.7, 2.2]], [[0.9, 0.1], [1.4, -0.6]]])])
def test_clip_any_shapes(student, gradients):
    """keeps the shapes of matrices and larger arrays, clipped or not"""
    assert_agrees(student.clip_by_global_norm, gradients, limit(gradients, 0.5))
    assert_agrees(student.clip_by_global_norm, gradients, limit(gradients, 1.1))


@check("gradients.clip_by_global_norm", points=0.75)
@fewer_cases
@given(gradients=long_gradient_lists(2, 2), margin=st.sampled_from([0.01, 0.1]))
@example(gradients=[np.array([0.6]), np.array([-0.45])], margin=0.1)
@example(gradients=[np.array([-6.0]), np.array([8.0])], margin=0.001)
@example(gradients=[np.array([-6.0]), np.array([8.0])], margin=0.0)
def test_clip_threshold(student, gradients, margin):
    """clips just above max_norm, and not at or just below it"""
    assert_agrees(student.clip_by_global_norm, gradients, limit(gradients, 1 - margin))
    assert_agrees(student.clip_by_global_norm, gradients, limit(gradients, 1 + margin))


@check("gradients.clip_by_global_norm", points=0.5)
@given(
    gradients=gradient_lists(1, 2, most_axes=1),
    scale=st.sampled_from([1e-140, 1e-9, 1e6, 1e140]),
    max_norm=st.sampled_from([0.5, 1.0, 5.0]),
)
@example(gradients=[np.array([0.0, 0.0]), np.array([0.0])], scale=1.0, max_norm=2.0)
@example(gradients=[np.array([1.3, -2.2])], scale=1e-150, max_norm=0.5)
@example(gradients=[np.array([1.2, -0.9])], scale=1.0, max_norm=5.0)
@example(gradients=[np.array([0.3, -0.9])], scale=1e150, max_norm=5.0)
def test_clip_extremes(student, gradients, scale, max_norm):
    """tames exploded gradients, and leaves vanished and all-zero ones as they are"""
    assert_agrees(student.clip_by_global_norm, [g * scale for g in gradients], max_norm)
