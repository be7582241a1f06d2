"""Reference for exercises/backprop.py."""

import numpy as np

from exercises.given import Array, Gate


def _logistic(total: Array) -> Array:
    return np.exp(-np.logaddexp(0, -total))


def _affine(x: Array, h: Array, weights: Gate) -> Array:
    return weights.b + x @ weights.W + h @ weights.U


def _weight_gradients(x: Array, h: Array, d_total: Array) -> Gate:
    return Gate(x.T @ d_total, h.T @ d_total, d_total.sum(axis=0))


def rnn_step_backward(grad: Array, x: Array, h: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    new_h = np.tanh(_affine(x, h, gate))
    d_total = grad * (1 - new_h**2)
    dW, dU, db = _weight_gradients(x, h, d_total)
    return d_total @ gate.W.T, d_total @ gate.U.T, dW, dU, db


def rnn_backward(grads: Array, xs: Array, h0: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    steps = xs.shape[1]
    states = [h0]
    for t in range(steps):
        states.append(np.tanh(_affine(xs[:, t], states[-1], gate)))
    dxs, carried = np.zeros(xs.shape), np.zeros(h0.shape)
    dW, dU, db = (np.zeros(weight.shape) for weight in gate)
    for t in reversed(range(steps)):
        arriving = grads[:, t] + carried
        dxs[:, t], carried, step_W, step_U, step_b = rnn_step_backward(arriving, xs[:, t], states[t], gate)
        dW, dU, db = dW + step_W, dU + step_U, db + step_b
    return dxs, carried, dW, dU, db


def lstm_step_backward(
    grad_h: Array,
    grad_c: Array,
    x: Array,
    h: Array,
    c: Array,
    input_gate: Gate,
    forget_gate: Gate,
    candidate: Gate,
    output_gate: Gate,
) -> tuple[Array, Array, Array, list[Gate]]:
    i, f, o = (_logistic(_affine(x, h, gate)) for gate in (input_gate, forget_gate, output_gate))
    g = np.tanh(_affine(x, h, candidate))
    squashed = np.tanh(f * c + i * g)
    d_new_c = grad_c + grad_h * o * (1 - squashed**2)
    d_input = d_new_c * g * i * (1 - i)
    d_forget = d_new_c * c * f * (1 - f)
    d_candidate = d_new_c * i * (1 - g**2)
    d_output = grad_h * squashed * o * (1 - o)
    paths = [(d_input, input_gate), (d_forget, forget_gate), (d_candidate, candidate), (d_output, output_gate)]
    dx = np.sum([d_total @ gate.W.T for d_total, gate in paths], axis=0)
    dh = np.sum([d_total @ gate.U.T for d_total, gate in paths], axis=0)
    gates = [_weight_gradients(x, h, d_total) for d_total, _ in paths]
    return dx, dh, d_new_c * f, gates


def gru_step_backward(
    grad: Array, x: Array, h: Array, update_gate: Gate, reset_gate: Gate, candidate: Gate
) -> tuple[Array, Array, list[Gate]]:
    z, r = (_logistic(_affine(x, h, gate)) for gate in (update_gate, reset_gate))
    recalled = h @ candidate.U
    g = np.tanh(x @ candidate.W + r * recalled + candidate.b)
    d_candidate = grad * z * (1 - g**2)
    d_update = grad * (g - h) * z * (1 - z)
    d_reset = d_candidate * recalled * r * (1 - r)
    d_recalled = d_candidate * r
    dx = d_update @ update_gate.W.T + d_reset @ reset_gate.W.T + d_candidate @ candidate.W.T
    dh = grad * (1 - z) + d_update @ update_gate.U.T + d_reset @ reset_gate.U.T + d_recalled @ candidate.U.T
    gates = [_weight_gradients(x, h, d_total) for d_total in (d_update, d_reset, d_candidate)]
    gates[2] = gates[2]._replace(U=h.T @ d_recalled)
    return dx, dh, gates


def sequence_loss(logits: Array, targets: Array, mask: Array) -> tuple[float, Array]:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    is_target = targets[..., None] == np.arange(logits.shape[-1])
    share = mask / max(mask.sum(), 1)  # each step's weight in the mean
    losses = -log_p[is_target].reshape(targets.shape)
    dlogits = (np.exp(log_p) - is_target) * share[..., None]
    return float(np.sum(losses * share)), dlogits
