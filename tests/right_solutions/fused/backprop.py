import numpy as np

from exercises.given import Array, Gate


def _sigmoid(a):
    return 0.5 + 0.5 * np.tanh(0.5 * a)


def _stack(*gates):
    return [np.stack(field) for field in zip(*gates)]


def _back(da, dr, x, h, W, U):
    fields = np.einsum("bd,gbh->gdh", x, da), np.einsum("bk,gbh->gkh", h, dr), da.sum(1)
    return np.einsum("gbh,gdh->bd", da, W), np.einsum("gbh,gkh->bk", dr, U), list(map(Gate, *fields))


def rnn_step_backward(grad: Array, x: Array, h: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    joined, M = np.hstack([x, h, np.ones((len(x), 1))]), np.vstack(gate)
    da = grad * (1 - np.tanh(joined @ M) ** 2)
    dj, dM, D = np.einsum("bh,jh->bj", da, M), np.einsum("bj,bh->jh", joined, da), x.shape[1]
    return dj[:, :D], dj[:, D:-1], dM[:D], dM[D:-1], dM[-1]


def rnn_backward(grads: Array, xs: Array, h0: Array, gate: Gate) -> tuple[Array, Array, Array, Array, Array]:
    W, U, b = gate
    drive = np.einsum("btd,dh->tbh", xs, W) + b
    hs = np.concatenate([h0[None], drive])
    for t, a in enumerate(drive):
        hs[t + 1] = np.tanh(a + hs[t] @ U)
    da, carry = 1 - hs[1:] ** 2, 0.0
    for t in range(len(da) - 1, -1, -1):
        da[t] *= grads[:, t] + carry
        carry = da[t] @ U.T
    dW, dU = np.einsum("btd,tbh->dh", xs, da), np.einsum("tbk,tbh->kh", hs[:-1], da)
    return np.einsum("tbh,dh->btd", da, W), carry, dW, dU, da.sum((0, 1))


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
    W, U, b = _stack(input_gate, forget_gate, candidate, output_gate)
    a = x @ W + h @ U + b[:, None]
    y = _sigmoid(a)
    slope = y * (1 - y)
    y[2] = np.tanh(a[2])
    slope[2] = 1 - y[2] ** 2
    i, f, g, o = y
    squashed = np.tanh(f * c + i * g)
    dc = grad_c + grad_h * o * (1 - squashed**2)
    da = slope * np.stack([dc * g, dc * c, dc * i, grad_h * squashed])
    dx, dh, gates = _back(da, da, x, h, W, U)
    return dx, dh, dc * f, gates


def gru_step_backward(
    grad: Array, x: Array, h: Array, update_gate: Gate, reset_gate: Gate, candidate: Gate
) -> tuple[Array, Array, list[Gate]]:
    W, U, b = _stack(update_gate, reset_gate, candidate)
    ax, ah = x @ W + b[:, None], h @ U
    z, r = _sigmoid(ax[:2] + ah[:2])
    g = np.tanh(ax[2] + r * ah[2])
    dg = grad * z * (1 - g**2)
    da = np.stack([grad * (g - h) * z * (1 - z), dg * ah[2] * r * (1 - r), dg])
    dx, dh, gates = _back(da, np.stack([da[0], da[1], dg * r]), x, h, W, U)
    return dx, dh + grad * (1 - z), gates


def sequence_loss(logits: Array, targets: Array, mask: Array) -> tuple[float, Array]:
    logp = logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)
    hot, share = np.eye(logits.shape[-1])[targets], mask / max(mask.sum(), 1)
    return -np.einsum("btv,btv,bt->", logp, hot, share), np.einsum("btv,bt->btv", np.exp(logp) - hot, share)
