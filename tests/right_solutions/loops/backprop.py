import numpy as np

from exercises.given import Array, Gate


def rnn_step_backward(grad: Array, x: Array, h: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    dx, dh = np.zeros(x.shape), np.zeros(h.shape)
    dW, dU, db = np.zeros(gate.W.shape), np.zeros(gate.U.shape), np.zeros(gate.b.shape)
    for n in range(len(x)):
        new = np.tanh(x[n] @ gate.W + h[n] @ gate.U + gate.b)
        da = grad[n] * (1 - new * new)
        dx[n] = da @ gate.W.T
        dh[n] = da @ gate.U.T
        dW += np.outer(x[n], da)
        dU += np.outer(h[n], da)
        db += da
    return dx, dh, dW, dU, db


def rnn_backward(grads: Array, xs: Array, h0: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    T = xs.shape[1]
    states = [h0]
    for t in range(T):
        states.append(np.tanh(xs[:, t] @ gate.W + states[t] @ gate.U + gate.b))
    dxs, dh = np.zeros(xs.shape), np.zeros(h0.shape)
    dW, dU, db = np.zeros(gate.W.shape), np.zeros(gate.U.shape), np.zeros(gate.b.shape)
    for t in reversed(range(T)):
        total = grads[:, t] + dh
        dx, dh, step_W, step_U, step_b = rnn_step_backward(total, xs[:, t], states[t], gate)
        dxs[:, t] = dx
        dW += step_W
        dU += step_U
        db += step_b
    return dxs, dh, dW, dU, db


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
    def sigmoid(a):
        return 1 / (1 + np.exp(-a))

    i = sigmoid(x @ input_gate.W + h @ input_gate.U + input_gate.b)
    f = sigmoid(x @ forget_gate.W + h @ forget_gate.U + forget_gate.b)
    g = np.tanh(x @ candidate.W + h @ candidate.U + candidate.b)
    o = sigmoid(x @ output_gate.W + h @ output_gate.U + output_gate.b)
    new_c = f * c + i * g
    total = grad_c + grad_h * o * (1 - np.tanh(new_c) ** 2)
    da_i = total * g * i * (1 - i)
    da_f = total * c * f * (1 - f)
    da_g = total * i * (1 - g * g)
    da_o = grad_h * np.tanh(new_c) * o * (1 - o)
    dx, dh, gates = np.zeros(x.shape), np.zeros(h.shape), []
    for gate, da in [(input_gate, da_i), (forget_gate, da_f), (candidate, da_g), (output_gate, da_o)]:
        dx += da @ gate.W.T
        dh += da @ gate.U.T
        gates.append(Gate(x.T @ da, h.T @ da, da.sum(axis=0)))
    return dx, dh, total * f, gates


def gru_step_backward(
    grad: Array, x: Array, h: Array, update_gate: Gate, reset_gate: Gate, candidate: Gate
) -> tuple[Array, Array, list[Gate]]:
    def sigmoid(a):
        return 1 / (1 + np.exp(-a))

    z = sigmoid(x @ update_gate.W + h @ update_gate.U + update_gate.b)
    r = sigmoid(x @ reset_gate.W + h @ reset_gate.U + reset_gate.b)
    hU = h @ candidate.U
    g = np.tanh(x @ candidate.W + r * hU + candidate.b)
    da_g = grad * z * (1 - g * g)
    da_z = grad * (g - h) * z * (1 - z)
    da_r = da_g * hU * r * (1 - r)
    dx = da_g @ candidate.W.T
    dh = grad * (1 - z) + (da_g * r) @ candidate.U.T
    gates = []
    for gate, da in [(update_gate, da_z), (reset_gate, da_r)]:
        dx += da @ gate.W.T
        dh += da @ gate.U.T
        gates.append(Gate(x.T @ da, h.T @ da, da.sum(axis=0)))
    gates.append(Gate(x.T @ da_g, h.T @ (da_g * r), da_g.sum(axis=0)))
    return dx, dh, gates


def sequence_loss(logits: Array, targets: Array, mask: Array) -> tuple[float, Array]:
    B, T, _ = logits.shape
    total, count = 0.0, 0
    dlogits = np.zeros(logits.shape)
    for i in range(B):
        for t in range(T):
            if mask[i, t]:
                shifted = logits[i, t] - logits[i, t].max()
                norm = np.exp(shifted).sum()
                total += np.log(norm) - shifted[targets[i, t]]
                dlogits[i, t] = np.exp(shifted) / norm
                dlogits[i, t, targets[i, t]] -= 1
                count += 1
    if count == 0:
        return 0.0, dlogits
    return float(total / count), dlogits / count
