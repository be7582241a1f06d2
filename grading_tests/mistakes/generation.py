"""Known mistakes in the generation unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

examples = partial(mistake, "generation.next_char_examples")
END = "len(ids) - length, stride"
TARGETS = "ids[positions + 1]"

examples(
    "The last row is dropped when its targets end on the text's last id; that row counts too.",
    (END, "len(ids) - length - 1, stride"),
)
examples(
    "The last row is dropped when less than a whole stride follows it; it only needs its own targets.",
    ("np.arange(0, " + END + ")", "stride * np.arange((len(ids) - length) // stride)"),
)
for end in ("len(ids) - length + 1, stride", "len(ids), stride"):
    examples(
        "Rows wrap round from the end of the text to its start; stop at the last row whose targets are in the text.",
        (END, end),
        ("ids[positions], " + TARGETS, "ids[positions % len(ids)], ids[(positions + 1) % len(ids)]"),
    )
examples("The targets are the inputs themselves; each is the id one position later.", (TARGETS, "ids[positions]"))
examples(
    "Each row has one target, the id after it; here every position of the row has a target of its own.",
    (TARGETS, "ids[starts + length]"),
)
examples(
    "The targets are shifted by the stride; they are always one position after the inputs.",
    (END, "len(ids) - length - stride + 1, stride"),
    (TARGETS, "ids[positions + stride]"),
)
examples("The stride is ignored; row i starts at position i * stride.", (END, "len(ids) - length"))
examples("Rows start `length` ids apart; they start `stride` ids apart.", (END, "len(ids) - length, length"))
examples("The first row is missing; row 0 starts at position 0.", ("np.arange(0,", "np.arange(stride,"))
examples(
    "A text that is too short gives the shape (0,); it should be (0, length).",
    ("ids[positions], " + TARGETS, "np.array(list(ids[positions])), np.array(list(ids[positions + 1]))"),
)

model = partial(mistake, "generation.CharModel")
DENSE = "self.dense(outputs)"

model(
    "The LSTM runs along the batch instead of along time; its batch_first must fit the axes of its input.",
    (", batch_first=True", ""),
)
for lost in (("(vectors, state)", "(vectors)"), (", after\n", ", state\n")):
    model("Every call starts from zeros; start from the state passed in, and return the one after the last id.", lost)
model(
    "The cell state is lost between calls; an LSTM's state has two parts.",
    ("logits, after", "logits, (after[0], torch.zeros_like(after[1]))"),
)
model(
    "The model keeps its state between calls; with the state None it must start from zeros.",
    ("(vectors, state)", "(vectors, state or getattr(self, 'kept', None)); self.kept = after"),
)
for squash in ("softmax", "log_softmax"):
    model("A softmax is applied; return the dense layer's raw logits.", (DENSE, f"{DENSE}.{squash}(-1)"))
for last in ("outputs[:, -1]", "outputs[:, -1:]"):
    model("Only the last step gets logits; every step needs them.", (DENSE, f"self.dense({last})"))
for axis in ("", "0", "1"):
    model(
        "An axis of length 1 is squeezed away; the logits are (B, T, V) also when B or T is 1.",
        (DENSE, f"{DENSE}.squeeze({axis})"),
    )
model("The batch and the steps are merged into one axis; the logits are (B, T, V).", (DENSE, f"{DENSE}.flatten(0, 1)"))
for activation in ("relu", "tanh"):
    model(
        "An activation stands between the LSTM and the dense layer; this model has none.",
        (DENSE, f"self.dense(outputs.{activation}())"),
    )
model(
    "Id 0 gets no gradient, as if it were padding; here it is a character like any other.",
    ("(vocabulary_size, embedding_size)", "(vocabulary_size, embedding_size, padding_idx=0)"),
)
for cut in ("self.embedding(ids)", "self.dense(outputs"):
    model(
        "The logits are right, but the gradient does not reach the earlier layers; something is detached or frozen.",
        (cut, cut + ".detach()"),
    )

generate = partial(mistake, "generation.generate")
CALL = "logits, state = model(torch.tensor([unread]), state)"
FEED = "unread = [chosen]"
SOFTMAX = "torch.softmax(scores / temperature, dim=0)"

generate(
    "The state is reset for each character, so the model sees only the latest; pass on the state that it returns.",
    (CALL, "logits, _ = model(torch.tensor([unread]), None)"),
)
generate(
    "The ids are right, but the model reads the text again for each of them; carry its state instead.",
    (CALL, "logits, _ = model(torch.tensor([[*prompt, *written]]), None)"),
)
generate(
    "The whole text is fed again on top of the carried state; feed only what the model has not read yet.",
    (FEED, "unread = [*prompt, *written]"),
)
generate("The model reads only the prompt's last id; it must read all of it.", ("list(prompt)", "list(prompt[-1:])"))
generate(
    "The prompt's last id is read twice; the first new id comes from the logits that reading the prompt gave.",
    ("list(prompt)", "[*prompt, prompt[-1]]"),
)
generate("The new id is not fed back; the model keeps reading the prompt's last id.", (FEED, "unread = [prompt[-1]]"))
generate("The logits after the prompt's first id are used; take those after its last.", ("[0, -1]", "[0, 0]"))
generate(
    "The result begins with the prompt; return only the new ids.", ("return written", "return [*prompt, *written]")
)
generate("The logits are multiplied by the temperature; divide them by it.", ("scores / temp", "scores * temp"))
generate("A temperature above 0 has no effect; divide the logits by it before the softmax.", (" / temperature", ""))
generate("The largest logit is always taken; above temperature 0, the draw decides.", ("temperature == 0", "True"))
generate(
    "Temperature 0 always gives id 0, as after a division by zero; it should give the id with the largest logit.",
    ("temperature == 0", "False"),
)
generate("The first draw is used for every character; each has its own.", ("<= u", "<= draws[0]"))
generate(
    "The exponentials overflow at a low temperature; torch.softmax avoids that.",
    (SOFTMAX, "(scores / temperature).exp() / (scores / temperature).exp().sum()"),
)
