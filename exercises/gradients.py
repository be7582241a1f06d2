"""Vanishing and exploding gradients: how small they get, when that matters, and how to clip them.

Numbers are float64 unless a task says otherwise. Write each function with NumPy or plain Python. No function may change
its arguments.
"""

import numpy as np

from exercises.given import Array


def gradient_factor(w: float, steps: int) -> float:
    """Return the factor by which a gradient is scaled on its way back through `steps` steps of h' = w * h.

    Each step multiplies the gradient by w, so the factor is w to the power steps. w is a float, and may be negative,
    zero or above 1. steps is 0 or more; for 0 steps the factor is 1. Only finite results are graded. A result below
    1e-300 in size is graded only where w is a power of 1/2.

    Work in float64 and do not round: a tiny result is compared by its relative error, so 0 does not pass for it. With
    w = 0.5, 500 steps give 3.05e-151, which is not zero. 1074 steps give 5e-324, the smallest positive float64, and
    only from 1075 steps on is the result 0. PyTorch and Keras use float32 by default, which gives out much sooner.

    Example: gradient_factor(0.5, 5) is 0.03125.
    """
    raise NotImplementedError


def last_nonzero_step(w: float, dtype: str) -> int:
    """Return the largest T for which w to the power T is not zero when it is stored in dtype.

    w is one of 1/2, 1/4, 1/8, ... 1/256. dtype is "float16", "float32" or "float64"; np.dtype(dtype).type converts a
    number to it.

    Below the smallest normal number of a type (np.finfo calls it tiny) come the subnormal numbers. They are not zero,
    so they count.

    Example: last_nonzero_step(0.5, "float16") is 24, because float16 holds 2^-24 but rounds 2^-25 to zero.
    last_nonzero_step(0.5, "float32") is 149, and last_nonzero_step(0.5, "float64") is 1074.
    """
    raise NotImplementedError


def cell_path_factor(forget_gates: Array) -> Array:
    """Return the factor by which a gradient is scaled on its way back along an LSTM's cell state.

    Since c' = f * c + i * g, each step back along this path multiplies a unit's gradient by that unit's forget gate:

        factor[j] = f_1[j] * f_2[j] * ... * f_T[j]

    forget_gates is (T, H), with one row for each step; T and H are at least 1. It holds the gates' values, from 0 to 1
    inclusive: the sigmoid has been applied already. The result is (H,). Tiny results are compared by relative error.

    Over 500 steps, a gate of 1 gives 1. A gate of sigmoid(1) = 0.731..., where a forget bias of 1 starts it, gives
    9.5e-69: an LSTM can keep its gradient, but it has to learn to.

    Example: with forget_gates = [[1.0, 0.5], [1.0, 0.5], [0.9, 0.2]], the result is [0.9, 0.05].
    """
    raise NotImplementedError


def update_is_lost(weight: float, gradient: float, learning_rate: float) -> bool:
    """Return whether one step of gradient descent leaves a float64 weight exactly as it was.

    The step takes the weight to weight - learning_rate * gradient. A float64 has about 16 significant digits, so a
    change that is small enough beside the weight is rounded away, long before the gradient itself underflows to zero.

    The arguments are single floats. weight and gradient may be negative or zero, and learning_rate is positive. There
    is no tolerance: a weight that moves by its last bit has moved. With a zero gradient it has not, so that gives True.

    Example: update_is_lost(1.0, 0.5**500, 0.1) is True, although that gradient is not zero.
    update_is_lost(0.0, 0.5**500, 0.1) is False, and update_is_lost(1.0, 0.5**10, 0.1) is False.
    """
    raise NotImplementedError


def global_norm(gradients: list[Array]) -> float:
    """Return the Euclidean norm of all entries of all the arrays, as if they were one long vector.

    That is the square root of the sum of the squares of the entries. The list holds one array or more. Their shapes may
    differ, and each has one axis or more. Entries are zero or between 1e-150 and 1e150 in size, so their squares fit in
    a float64. If all are zero, the norm is exactly 0.

    Example: global_norm([np.array([1.0, -2.0]), np.array([[2.0], [4.0]])]) is 5.0.
    """
    raise NotImplementedError


def clip_by_global_norm(gradients: list[Array], max_norm: float) -> list[Array]:
    """Return the gradients, scaled down if need be so that their global norm is at most max_norm.

    If the global norm is larger than max_norm, multiply every array by one and the same factor, chosen so that the
    global norm becomes max_norm. That shortens the step and keeps its direction. Otherwise the values stay as they are,
    also when all of them are zero; these arrays need not be copies.

    The global norm is the Euclidean norm of all entries of all the arrays, as if they were one long vector. The list
    holds one array or more, each with one axis or more. Entries are zero or between 1e-150 and 1e150 in size, and
    max_norm is 0.5 or more. Return a list of arrays with the same shapes, in the same order. Do not change the list or
    the arrays that you were given.

    PyTorch's clip_grad_norm_ works in place, and divides by the norm plus 1e-6; that small difference is accepted here.
    In Keras this is global_clipnorm, whereas clipnorm treats each array on its own.

    Example: with gradients = [np.array([3.0]), np.array([0.0, -4.0])], the norm is 5. So
    clip_by_global_norm(gradients, 1) is [[0.6], [0.0, -0.8]], and clip_by_global_norm(gradients, 10) is
    [[3.0], [0.0, -4.0]].
    """
    raise NotImplementedError
