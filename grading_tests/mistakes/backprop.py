"""Known mistakes in the backprop unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

NOT_TRANSPOSED = "The gradient goes back to h through U as it stands; going backward, U is transposed."
AVERAGED = "The weights' gradients are averaged over the batch; they should be summed."

step = partial(mistake, "backprop.rnn_step_backward")
SLOPE = "(1 - new_h**2)"

step(NOT_TRANSPOSED, ("gate.U.T", "gate.U"))
step("The gradient skips tanh; it must be multiplied by the slope of tanh.", (SLOPE, "1"))
step("The slope of tanh is taken from the old state h; it comes from the new one.", (SLOPE, "(1 - h**2)"))
step("The slope applies tanh twice; the new state is already a tanh.", (SLOPE, "(1 - np.tanh(new_h) ** 2)"))
step("The slope of tanh lacks its square.", (SLOPE, "(1 - new_h)"))
step("The slope is the sigmoid's; this cell uses tanh.", (SLOPE, "new_h * (1 - new_h)"))
step("The incoming gradient `grad` is never used.", ("grad * ", ""))
step("dU is built from the new state; U multiplied the old one.", ("(x, h, d_total)", "(x, new_h, d_total)"))
step("dU is transposed; its rows belong to the old state's units.", ("U.T, dW, dU", "U.T, dW, dU.T"))
step(AVERAGED, ("(x, h, d_total)", "(x, h, d_total / len(x))"))
step("db is averaged over the batch; it should be summed.", ("U.T, dW, dU, db", "U.T, dW, dU, db / len(x)"))
for unsummed in ("d_total", "db[None]"):
    step("db still has a batch axis; sum it away, to shape (H,).", ("U.T, dW, dU, db", f"U.T, dW, dU, {unsummed}"))

through_time = partial(mistake, "backprop.rnn_backward")
ARRIVING = "grads[:, t] + carried"
TOTALS = "dW + step_W, dU + step_U, db + step_b"
RESULT = "return dxs, carried, dW, dU, db"

through_time("The gradient carried back from the next step is dropped; add it to the step's own.", (" + carried", ""))
through_time(
    "Only the last step's gradient from the loss is used; every step has its own to add.",
    (ARRIVING, "grads[:, t] * (t == steps - 1) + carried"),
)
through_time("The steps are visited first to last; the gradient flows from last to first.", ("reversed(", "list("))
through_time("Each step overwrites the weights' gradients; they must add up.", (TOTALS, "step_W, step_U, step_b"))
through_time(
    "Each step is given the state after it as its input; it needs the state before it.",
    ("states[t]", "states[t + 1]"),
)
through_time(
    "Each step but the first is given the state after it as its input; it needs the state before it.",
    ("states[t]", "states[t + (t > 0)]"),
)
through_time("The forward pass starts from zeros; it starts from h0.", ("[h0]", "[0 * h0]"))
through_time("Every step is given h0; each needs the state that the step before it made.", ("states[t]", "h0"))
through_time("The backward loop stops before step 0.", ("reversed(range(steps))", "range(steps - 1, 0, -1)"))
through_time(
    "The weights' gradients are averaged over the steps; they should be summed.",
    (RESULT, "return dxs, carried, dW / steps, dU / steps, db / steps"),
)
through_time("dxs runs from the last step to the first; keep the order of xs.", ("return dxs", "return dxs[:, ::-1]"))
through_time(NOT_TRANSPOSED, (TOTALS, f"{TOTALS}; carried = arriving * (1 - states[t + 1] ** 2) @ gate.U"))

lstm = partial(mistake, "backprop.lstm_step_backward")
THROUGH_H = "grad_h * o * (1 - squashed**2)"

lstm("grad_c is dropped; c' gets it as well as the gradient through h'.", ("grad_c + ", ""))
lstm("c' gets only grad_c; it also feeds h', so part of grad_h reaches it.", (f" + {THROUGH_H}", ""))
lstm("On its way from h' to c', the gradient skips the slope of tanh.", (THROUGH_H, "grad_h * o"))
lstm("On its way from h' to c', the gradient skips the output gate.", (THROUGH_H, "grad_h * (1 - squashed**2)"))
lstm("tanh is taken of the old cell state; h' is made from the new one.", ("np.tanh(f * c + i * g)", "np.tanh(c)"))
lstm("dc is the gradient for c'; to reach the old c it must pass the forget gate.", ("d_new_c * f, ", "d_new_c, "))
lstm("dc holds only grad_c's share; the gradient through h' reaches c too.", ("d_new_c * f, ", "grad_c * f, "))
lstm(
    "The forget gate's gradient uses c'; that gate multiplied the old c.", ("d_new_c * c", "d_new_c * (f * c + i * g)")
)
lstm("The candidate gets the sigmoid's slope; it is a tanh.", ("(1 - g**2)", "g * (1 - g)"))
lstm(
    "The gradients of the three sigmoid gates skip the sigmoid's slope.",
    *((f" * {gate} * (1 - {gate})", "") for gate in "ifo"),
)
lstm(NOT_TRANSPOSED, ("gate.U.T", "gate.U"))
lstm(AVERAGED, ("(x, h, d_total)", "(x, h, d_total / len(x))"))

gru = partial(mistake, "backprop.gru_step_backward")
gru("dh lacks the direct path, on which the old state passes into h' without any weights.", ("grad * (1 - z) + ", ""))
gru(
    "z weights the old state, as in PyTorch; here it weights the candidate.",
    ("grad * z", "grad * (1-z)"),
    ("(g - h)", "(h - g)"),
    ("grad * (1 - z)", "grad * z"),
)
gru("The update gate's gradient misses that z also weights the old state, through 1 - z.", ("(g - h)", "g"))
gru("The update gate's gradient has the wrong sign.", ("(g - h)", "(h - g)"))
gru("The candidate's dU misses the reset gate, which scales h U.", ("h.T @ d_recalled", "h.T @ d_candidate"))
gru("On its way from the candidate to h, the gradient skips the reset gate.", ("d_recalled @", "d_candidate @"))
gru("The candidate's dU and its path to h both miss the reset gate.", ("d_candidate * r\n", "d_candidate\n"))
gru(
    "The reset gate is applied to h before the product with U; here it scales h U.",
    ("r * recalled", "(r * h) @ candidate.U"),
    ("d_candidate * recalled", "(d_candidate @ candidate.U.T) * h"),
    ("d_recalled @ candidate.U.T", "(d_candidate @ candidate.U.T) * r"),
    ("h.T @ d_recalled", "(r * h).T @ d_candidate"),
)
gru("The reset gate's gradient uses h; that gate multiplied h U.", ("d_candidate * recalled", "d_candidate * h"))
gru(
    "dh lacks the paths through the update gate and the reset gate.",
    (" + d_update @ update_gate.U.T + d_reset @ reset_gate.U.T", ""),
)
gru("The candidate gets the sigmoid's slope; it is a tanh.", ("(1 - g**2)", "g * (1 - g)"))
gru(NOT_TRANSPOSED, (".U.T", ".U"))

loss = partial(mistake, "backprop.sequence_loss")
SHARE = "mask / max(mask.sum(), 1)"
LOSSES = "-log_p[is_target]"

loss("The mask has no effect; padded steps must not count.", (SHARE, "np.ones(mask.shape) / mask.size"))
loss("The mean divides by all steps, padding too; divide by the real ones.", (SHARE, "mask / mask.size"))
loss("The steps' losses are summed; the loss is their mean.", (SHARE, "mask * 1.0"))
loss("The sum is divided by the number of sequences; divide by that of real steps.", (SHARE, "mask / len(mask)"))
loss(
    "Each sequence is averaged on its own first; take one mean over all real steps of the batch.",
    (SHARE, "mask / np.maximum(mask.sum(1, keepdims=True), 1) / len(mask)"),
)
loss("The result is nan when no step is real; it should be zero.", (SHARE, "mask / mask.sum()"))
loss("The gradient is that of the sum; the loss is a mean.", ("share[..., None]", "mask[..., None]"))
for count in ("len(mask)", "mask.size"):
    loss(
        "The gradient is divided by another count than the loss; divide both by the number of real steps.",
        ("share[..., None]", f"mask[..., None] / {count}"),
    )
loss("Padded steps get a gradient; theirs must be zero.", ("* share[..., None]", "/ max(mask.sum(), 1)"))
loss("The gradient has the wrong sign.", ("np.exp(log_p) - is_target", "is_target - np.exp(log_p)"))
loss(
    "Huge logits overflow; shift each step's logits so that their largest is 0.",
    (" - logits.max(axis=-1, keepdims=True)", ""),
)
loss(
    "The logarithm is taken of a probability that has rounded to zero; work out ln p from the logits.",
    (LOSSES, "-np.log(np.exp(log_p[is_target]))"),
)
loss("The loss uses logarithms to base 2; use the natural one.", (LOSSES, "(-log_p / np.log(2))[is_target]"))
