"""Picks out the gradients for a step's inputs, so that a weight's gradient of the wrong shape does not cost them."""


def _first(count, result):
    return result[:count] if isinstance(result, (tuple, list)) else result


def rnn_step_dx_dh(rnn_step_backward, grad, x, h, gate):
    return _first(2, rnn_step_backward(grad, x, h, gate))


def rnn_dxs_dh0(rnn_backward, grads, xs, h0, gate):
    return _first(2, rnn_backward(grads, xs, h0, gate))


def lstm_dx_dh_dc(lstm_step_backward, grad_h, grad_c, x, h, c, input_gate, forget_gate, candidate, output_gate):
    return _first(3, lstm_step_backward(grad_h, grad_c, x, h, c, input_gate, forget_gate, candidate, output_gate))


def gru_dx_dh(gru_step_backward, grad, x, h, update_gate, reset_gate, candidate):
    return _first(2, gru_step_backward(grad, x, h, update_gate, reset_gate, candidate))
