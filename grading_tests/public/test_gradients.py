import numpy as np

from autograder.api import assert_close, check


@check("gradients.gradient_factor")
def test_factor_halving(student):
    """gives the factors for w = 0.5 over 5, 10, 50 and 100 steps"""
    assert_close(student.gradient_factor(0.5, 5), 0.03125)
    assert_close(student.gradient_factor(0.5, 10), 9.765625e-04)
    assert_close(student.gradient_factor(0.5, 50), 8.881784197001252e-16)
    assert_close(student.gradient_factor(0.5, 100), 7.888609052210118e-31)


@check("gradients.gradient_factor")
def test_factor_500_steps(student):
    """gives 3.05e-151 after 500 steps, and not zero"""
    assert_close(student.gradient_factor(0.5, 500), 3.054936363499605e-151)


@check("gradients.gradient_factor")
def test_factor_underflow(student):
    """reaches zero at step 1075, and no sooner"""
    assert_close(student.gradient_factor(0.5, 1074), 5e-324)
    assert_close(student.gradient_factor(0.5, 1075), 0.0)
    assert_close(student.gradient_factor(0.5, 1100), 0.0)


@check("gradients.gradient_factor")
def test_factor_signs_and_zeros(student):
    """handles a negative w, a zero w and no steps"""
    assert_close(student.gradient_factor(-2.0, 3), -8.0)
    assert_close(student.gradient_factor(-2.0, 4), 16.0)
    assert_close(student.gradient_factor(0.0, 3), 0.0)
    assert_close(student.gradient_factor(0.0, 0), 1.0)


@check("gradients.last_nonzero_step")
def test_last_step_example(student):
    """gives the worked example"""
    assert_close(student.last_nonzero_step(0.5, "float16"), 24)
    assert_close(student.last_nonzero_step(0.5, "float32"), 149)
    assert_close(student.last_nonzero_step(0.5, "float64"), 1074)


@check("gradients.last_nonzero_step")
def test_last_step_smaller_factor(student):
    """ends sooner for a smaller w"""
    assert_close(student.last_nonzero_step(0.125, "float32"), 49)


@check("gradients.cell_path_factor")
def test_cell_path_example(student):
    """gives the worked example"""
    assert_close(student.cell_path_factor(np.array([[1.0, 0.5], [1.0, 0.5], [0.9, 0.2]])), [0.9, 0.05])


@check("gradients.cell_path_factor")
def test_cell_path_500_steps(student):
    """gives 1 for an open gate and 9.5e-69 for a gate of sigmoid(1), over 500 steps"""
    gates = np.tile([1.0, 0.7310585786300049], (500, 1))
    assert_close(student.cell_path_factor(gates), [1.0, 9.464307876515e-69])


@check("gradients.cell_path_factor")
def test_cell_path_shut_once(student):
    """gives 0 for a gate that shuts once"""
    assert_close(student.cell_path_factor(np.array([[0.9], [0.0], [0.8]])), [0.0])


@check("gradients.update_is_lost")
def test_update_example(student):
    """gives the worked example"""
    assert_close(student.update_is_lost(1.0, 0.5**500, 0.1), True)
    assert_close(student.update_is_lost(0.0, 0.5**500, 0.1), False)
    assert_close(student.update_is_lost(1.0, 0.5**10, 0.1), False)


@check("gradients.update_is_lost")
def test_update_zero_and_negative_gradients(student):
    """is true for a zero gradient, and false for an ordinary negative one"""
    assert_close(student.update_is_lost(-2.0, 0.0, 0.1), True)
    assert_close(student.update_is_lost(0.0, 0.0, 0.1), True)
    assert_close(student.update_is_lost(-2.0, -0.3, 0.1), False)


@check("gradients.update_is_lost")
def test_update_large_weight(student):
    """loses a step of 1 beside a weight of 1e20, but not beside 1e14"""
    assert_close(student.update_is_lost(1e20, 10.0, 0.1), True)
    assert_close(student.update_is_lost(1e14, 10.0, 0.1), False)


@check("gradients.update_is_lost")
def test_update_tiny_learning_rate(student):
    """loses a step made tiny by the learning rate, unless the weight is tiny too"""
    assert_close(student.update_is_lost(1.0, 0.5, 1e-30), True)
    assert_close(student.update_is_lost(1e-29, 0.5, 1e-30), False)


@check("gradients.update_is_lost")
def test_update_last_bit(student):
    """sees a move of the last bit, which is smaller just below 1 than just above it"""
    assert_close(student.update_is_lost(1.0, 8e-16, 0.1), False)
    assert_close(student.update_is_lost(1.0, -8e-16, 0.1), True)


@check("gradients.global_norm")
def test_norm_example(student):
    """gives the worked example"""
    assert_close(student.global_norm([np.array([1.0, -2.0]), np.array([[2.0], [4.0]])]), 5.0)


@check("gradients.global_norm")
def test_norm_matrix(student):
    """counts every entry of a matrix"""
    assert_close(student.global_norm([np.array([[1.0, -4.0], [2.0, 10.0]])]), 11.0)


@check("gradients.global_norm")
def test_norm_extremes(student):
    """is right for vanished, exploded and all-zero gradients"""
    assert_close(student.global_norm([np.array([3e-100, 4e-100])]), 5e-100)
    assert_close(student.global_norm([np.array([3e100, 4e100])]), 5e100)
    assert_close(student.global_norm([np.zeros(3)]), 0.0)


@check("gradients.clip_by_global_norm")
def test_clip_example(student):
    """gives the worked example"""
    gradients = [np.array([3.0]), np.array([0.0, -4.0])]
    assert_close(student.clip_by_global_norm(gradients, 1.0), [np.array([0.6]), np.array([0.0, -0.8])])
    assert_close(student.clip_by_global_norm(gradients, 10.0), [np.array([3.0]), np.array([0.0, -4.0])])


@check("gradients.clip_by_global_norm")
def test_clip_one_factor(student):
    """scales a short array together with a long one"""
    clipped = student.clip_by_global_norm([np.array([1.0]), np.array([[4.0], [-8.0]])], 4.5)
    assert_close(clipped, [np.array([0.5]), np.array([[2.0], [-4.0]])])


@check("gradients.clip_by_global_norm")
def test_clip_zero_gradients(student):
    """leaves all-zero gradients as they are"""
    assert_close(student.clip_by_global_norm([np.zeros(2)], 1.0), [np.zeros(2)])
