"""Known mistakes in the sentiment unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

model = partial(mistake, "sentiment.SentimentModel")
MOVE = "ids.gather(1, torch.argsort(ids == PAD, dim=1, stable=True))"
RUN = "states, _ = self.recurrent(self.embedding(words_first))"
LAST = "states[torch.arange(len(ids)), lengths - 1]"
RESULT = "scores[:, 0] if scores.shape[1] == 1 else scores[:, 1] - scores[:, 0]"
FORGET = "self.recurrent.bias_ih_l0[hidden_size : 2 * hidden_size] = 1"
NO_ZEROS = (("self.recurrent.bias_ih_l0.zero_()", "pass"), ("self.recurrent.bias_hh_l0.zero_()", "pass"))
UNMASKED = ((MOVE, "ids"), (LAST, "states[:, -1]"))

model("Padding is read like a word, so it moves the state at either end of a row.", *UNMASKED)
model(
    "Padding is turned into zeros, but a step on zeros still moves the state.",
    *UNMASKED,
    ("self.embedding(words_first)", "self.embedding(ids) * (ids != PAD)[..., None]"),
)
model(
    "The state is taken from the last column, in the padding; take it after each review's last word.",
    (LAST, "states[:, -1]"),
)
model("Padding at the end is handled, but PAD may also stand at the front of a row.", (MOVE, "ids"))
model(
    "The state is read at the last word, but padding at the front has already moved it by then.",
    (MOVE, "ids"),
    ("lengths - 1", "((ids != PAD) * torch.arange(ids.shape[1])).argmax(dim=1)"),
)
model(
    "A padded step keeps the LSTM's h but still moves its cell state; both must stay as they were.",
    (
        f"last = {LAST}",
        f"""last = {LAST}
        if isinstance(self.recurrent, nn.LSTM):
            h = c = torch.zeros_like(last)[None]
            for column in ids.T[..., None]:
                moved, c = self.recurrent(self.embedding(column), (h, c))[1]
                h = torch.where(column == PAD, h, moved)
            last = h[0]""",
    ),
)
for edits in ((), UNMASKED):
    model(
        "The recurrent layer steps along the batch instead of along time; its batch_first must fit its input.",
        (", batch_first=True", ""),
        *edits,
    )
model(
    "The dense layer reads the LSTM's cell state; it should read the hidden state h.",
    (
        f"last = {LAST}",
        f"""last = {LAST}
        if isinstance(self.recurrent, nn.LSTM):
            last = torch.stack([self.recurrent(self.embedding(row[row != PAD]))[1][1][0] for row in ids])""",
    ),
)
for squeezed in (f"({RESULT}).squeeze()", RESULT.replace("scores[:, 0] if", "scores.squeeze() if")):
    model("A batch of one loses its axis, as it does under a bare squeeze(); the shape stays (B,).", (RESULT, squeezed))
model("The dense layer's outputs come back as they are; make one logit of them, in shape (B,).", (RESULT, "scores"))
model("The model returns probabilities; return the logits, without a sigmoid.", (RESULT, f"torch.sigmoid({RESULT})"))
for wrong in ("scores[:, 0] - scores[:, 1]", "scores[:, 1]"):
    model(
        "With two outputs the logit is wrong; it should be the second minus the first.",
        ("scores[:, 1] - scores[:, 0]", wrong),
    )
for value in ("last", "self.embedding(words_first)"):
    model(
        "The logits are right, but the gradient does not reach every layer; something is detached or frozen.",
        (f"({value})", f"({value}.detach())"),
    )
model("The LSTM's bias is still random: PyTorch adds two bias vectors, so set both of them.", NO_ZEROS[1])
model(
    "The forget bias is 2: PyTorch adds its two bias vectors, and each holds a 1.",
    (FORGET, f"{FORGET}; {FORGET.replace('_ih', '_hh')}"),
)
model(
    "The forget bias is 1, but the other gates' biases are still random; they start at 0.",
    *NO_ZEROS,
    (FORGET, f"{FORGET}; {FORGET.replace('_ih', '_hh').replace('= 1', '= 0')}"),
)
for wrong in (":hidden_size", "2 * hidden_size : 3 * hidden_size", "3 * hidden_size :", ":"):
    model(
        "The bias of 1 belongs to the forget gate alone, which is the second of PyTorch's four blocks.",
        ("hidden_size : 2 * hidden_size", wrong),
    )

step = partial(mistake, "sentiment.train_step")
CLIP = "nn.utils.clip_grad_norm_(model.parameters(), max_norm)"
LOSS = "nn.functional.binary_cross_entropy_with_logits(model(ids), labels)"

step("The last call's gradient is still there, and backward() adds to it.", ("optimizer.zero_grad()", "pass"))
step(
    "The step uses the unclipped gradient; clipping belongs after backward() and before the step.",
    (CLIP, "pass"),
    ("optimizer.step()", f"optimizer.step(); {CLIP}"),
)
step("Each entry is clipped on its own; scale the whole gradient by one factor.", ("grad_norm_", "grad_value_"))
step(
    "Each parameter is clipped by its own norm; use one norm over all of them.",
    (CLIP, "for each in model.parameters(): nn.utils.clip_grad_norm_(each, max_norm)"),
)
for use in ("each.grad ** 2", "each.grad * each.grad", "each.grad.norm()", "each.grad.pow(2)", "each.grad.data"):
    step(
        "A frozen parameter's gradient is None; leave it out when you clip.",
        (CLIP, f"[{use} for each in model.parameters()]; {CLIP}"),
    )
step("The limit is fixed at 1; use `max_norm`.", ("(), max_norm)", "(), 1.0)"))
step("The model never changes: no step is taken, or the gradient is cleared before it.", ("optimizer.step()", "pass"))
step("The loss is summed over the batch; it should be the mean.", ("ids), labels)", "ids), labels, reduction='sum')"))
step(
    "The sigmoid is applied twice; a loss that takes logits applies it itself.", ("model(ids)", "model(ids).sigmoid()")
)
step(
    "Far out, the sigmoid rounds to exactly 0 or 1 or its slope is lost; compute the loss from the logits.",
    ("_with_logits(model(ids)", "(model(ids).sigmoid()"),
)
step("A batch of one loses its axis, as it does under a bare squeeze().", ("model(ids)", "model(ids).squeeze()"))
step("The loss that comes back is from after the update; return the one before.", ("loss.item()", f"{LOSS}.item()"))
step("The loss comes back as a tensor; return it as a Python float.", ("loss.item()", "loss"))
step("The update is right, but the loss is not returned.", ("loss.item()", "None"))

baseline = partial(mistake, "sentiment.majority_baseline")

baseline("The answer is chosen from the test labels; choose it from training.", ("(train_labels)", "(test_labels)"))
baseline(
    "This is the accuracy on the training labels; measure it on the test labels.", ("(test_labels)", "(train_labels)")
)
baseline("After a tie the answer is 0; it should be 1.", (">=", ">"))
baseline("The answer is always 1, even when 0 is commoner in training.", ("else 0", "else 1"))
baseline("This is the share of wrong answers; return the share of right ones.", ("==", "!="))
baseline("This counts the right answers; return their share.", ("float(np.mean", "float(np.sum"))
baseline("This is the commonest label itself; return its accuracy.", ("np.asarray(test_labels) == guess", "guess"))

probe = partial(mistake, "sentiment.probe_words")
LOOKUP = "vocabulary.get(word, UNK)"

probe("The probabilities are tensors; make each a Python float.", ("probabilities.tolist()", "probabilities"))
probe("These are logits; turn them into probabilities.", ("torch.sigmoid(model(reviews))", "model(reviews)"))
probe('This is the probability of "negative".', ("model(reviews)", "-model(reviews)"))
probe(
    "A softmax shares one probability among the words; each logit stands alone.",
    ("torch.sigmoid(model(reviews))", "model(reviews).softmax(0)"),
)
probe("START stands before the word; the review is the word alone.", (LOOKUP, f"1, {LOOKUP}"))
probe("An unknown word is read as PAD; it should be UNK.", ("word, UNK", "word, PAD"))
probe("An unknown word raises KeyError; read it as UNK.", (LOOKUP, "vocabulary[word]"))
probe(
    "Unknown words are left out; read them as UNK.",
    ("    reviews =", "    words = [word for word in words if word in vocabulary]\n    reviews ="),
)
probe("The words are put into lower case; take them as they are given.", ("get(word,", "get(word.lower(),"))
probe(
    "A single word loses its axis, as it does under a bare squeeze().", ("model(reviews)", "model(reviews).squeeze()")
)

load = partial(mistake, "sentiment.load_pretrained")
FREEZE = "embedding.weight.requires_grad_(not freeze)"
FILL = "for word in found:"

load("Rows without a vector become zeros; they stay as they were.", (FILL, f"embedding.weight.zero_()\n        {FILL}"))
for order in ("vocabulary", "vectors"):
    for offset in (0, 4):
        load(
            "A vector's row comes from the word's place in a dict; it should be the word's id.",
            ("[vocabulary[word]]", f"[list({order}).index(word) + {offset}]"),
        )
load("The vectors are added to the rows; they should replace them.", ("] = torch", "] += torch"))
load("A word without a vector raises KeyError; leave its row alone.", (" if word in vectors", ""))
load(
    "A vector whose word is not in the vocabulary raises KeyError; pass over it.",
    ("vocabulary if word in vectors", "vectors"),
)
load("The layer is not frozen; the flag that counts is on its weight, not on the module.", (FREEZE, "pass"))
load("A layer that was frozen stays frozen when `freeze` is false.", (FREEZE, f"if freeze: {FREEZE}"))
load("`freeze` works the wrong way round.", ("not freeze", "freeze"))
load("The layer has become float64, like the vectors; it must stay float32.", (FREEZE, f"{FREEZE}; embedding.double()"))
for counted in ("vectors", "vocabulary"):
    load("Count only the words that are both in the vocabulary and in the vectors.", ("len(found)", f"len({counted})"))
load("The layer is right, but the count is not returned.", ("len(found)", "None"))
