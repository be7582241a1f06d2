"""Known mistakes in the sequences unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

unroll = partial(mistake, "sequences.unroll")
HOLD = "tuple(np.where(real, new, old) for new, old in zip(stepped, state, strict=True))"
OUTPUT = "np.where(real, state[0], 0.0)"
KEEP_FIRST = ("outputs = []", "outputs, first = [], state")

for output in (OUTPUT, "state[0]"):
    unroll(
        "A padded step gets a zero input, but the cell still moves the state; it must stay as it was.",
        ("xs[:, t],", "xs[:, t] * real,"),
        (HOLD, "stepped"),
        (OUTPUT, output),
    )
unroll("The mask hides a padded step's output, but the state still moves; it must stay as it was.", (HOLD, "stepped"))
unroll("The mask has no effect; padded steps are treated as real ones.", (HOLD, "stepped"), (OUTPUT, "state[0]"))
unroll(
    "Padding holds h, but the other parts of the state, such as an LSTM's c, still move.",
    (HOLD, "(np.where(real, stepped[0], state[0]), *stepped[1:])"),
)
unroll("A padded step wipes the state to zero; it must stay as it was.", ("new, old)", "new, 0.0)"))
unroll("A padded step goes back to the first state; keep the latest one.", KEEP_FIRST, ("d, state,", "d, first,"))
unroll("A padded step repeats the previous output, as Keras does; here its output is zero.", (OUTPUT, "state[0]"))
unroll("The mask is read the wrong way round; True marks a real step.", ("real = mask", "real = ~mask"))
unroll(
    "Each sequence is taken to be real up to its length; padding may also come before or between the real steps.",
    ("mask[:, t, None]", "t < mask.sum(axis=1, keepdims=True)"),
)
unroll("Every step starts from the first state; carry the state along.", KEEP_FIRST, ("t], state)", "t], first)"))
unroll("The output is the state's last part; it should be the first, h.", ("state[0]", "state[-1]"))
unroll("The outputs have the steps first; the batch comes first.", ("axis=1", "axis=0"))

many_to_one = partial(mistake, "sequences.many_to_one")
LAST = "np.max(mask * np.arange(mask.shape[1]), axis=1)"
PICK = "outputs[np.arange(len(outputs)), last]"

for final in ("outputs[:, -1]", "outputs[:, -1] * mask[:, -1:]"):
    many_to_one("The answer comes from step T - 1 even where that is padding; use the last real step.", (PICK, final))
many_to_one(
    "The last real step is taken to be the length minus 1, which holds only if all padding comes after it.",
    (LAST, "mask.sum(axis=1) - 1"),
)
many_to_one("The answer comes from the first real step; it should come from the last.", (LAST, "mask.argmax(axis=1)"))
many_to_one(
    "The step is counted from the end but used from the start, so the wrong one is read.",
    (LAST, "mask[:, ::-1].argmax(axis=1)"),
)
many_to_one("All sequences are read at one step; each has its own last real step.", (LAST, LAST + ".max()"))
many_to_one("Every sequence is read at every sequence's last step; pair them up.", (PICK, "outputs[:, last]"))
many_to_one(
    "The real steps are averaged; only the last one counts.",
    (PICK, "(outputs * mask[..., None]).sum(1) / mask.sum(1, keepdims=True)"),
)
many_to_one("The bias b is missing.", (" + b", ""))
many_to_one("W is transposed; it is (H, K), and h multiplies it from the left.", ("@ W", "@ W.T"))

one_to_many = partial(mistake, "sequences.one_to_many")
one_to_many("Every step gets x again; after the first, the input is the previous result.", ("x = y", "pass"))
one_to_many("Later steps get a zero input; each should get the previous result.", ("x = y", "x = 0 * y"))
one_to_many("The hidden state is fed back as the input; feed back the result y.", ("x = y", "x = state[0]"))
one_to_many(
    "Every step starts from the first state; carry the state along.",
    ("state = cell", "stepped = cell"),
    ("state[0]", "stepped[0]"),
)
for kept in ("results", "results[:-1]"):
    one_to_many(
        "The results begin with x itself; they begin with the first y.",
        ("(results,", f"([x0, *{kept}],"),
        ("results = []", "results, x0 = [], x"),
    )
one_to_many("The result is read from the state's last part; h is the first.", ("state[0]", "state[-1]"))
one_to_many("The bias b is missing.", (" + b", ""))
one_to_many("The results have the steps first; the batch comes first.", ("axis=1", "axis=0"))
one_to_many("Only the last step's result is returned; return them all.", ("np.stack(results, axis=1)", "y"))

many_to_many = partial(mistake, "sequences.many_to_many")
MASKED = "np.where(real, scores, 0.0)"

many_to_many("The mask has no effect; padded steps must give zeros.", (MASKED, "scores"))
many_to_many("Padded steps give b; they must give zeros, so the mask comes after the bias.", ("0.0", "b"))
many_to_many("The mask is read the wrong way round; True marks a real step.", ("real = mask", "real = ~mask"))
many_to_many(
    "Each sequence is taken to be real up to its length; padding may also come before or between the real steps.",
    ("mask[:, :, None]", "np.sort(mask)[:, ::-1, None]"),
)
many_to_many("The mask lines up with the wrong axes; it belongs to B and T, not to K.", ("mask[:, :, None]", "mask"))
many_to_many("The padded steps are dropped; they stay in their places, as zeros.", (MASKED, "scores[mask]"))
many_to_many("The bias b is missing.", (" + b", ""))
many_to_many("W is transposed; it is (H, K), and h multiplies it from the left.", ("@ W", "@ W.T"))

encode_decode = partial(mistake, "sequences.encode_decode")
FIRST_IDS = "ids = np.full(len(source), START)"
CUT = "row[: row.index(end)] if end in row else row"

encode_decode("The encoder is told that every step is real; mask the source's PAD ids.", ("!= PAD", ">= 0"))
encode_decode("The encoder's mask is the wrong way round; True marks a real step.", ("!= PAD", "== PAD"))
encode_decode(
    "The decoder starts from zeros; it starts from the encoder's final state.",
    (FIRST_IDS, FIRST_IDS + "; state = tuple(0 * part for part in state)"),
)
for rest in ("", "*(0 * part for part in state[1:])"):
    encode_decode(
        "Only h reaches the decoder; it needs every part of the encoder's final state.",
        (FIRST_IDS, f"{FIRST_IDS}; state = (state[0], {rest})"),
    )
encode_decode("The decoder's first input is id 0, which is PAD; it should be START.", ("), START)", "), PAD)"))
encode_decode(
    "Every step gets START again; feed back the id that was chosen.", ("table[ids]", "table[0 * ids + START]")
)
encode_decode(
    "Every step starts from the encoder's state; carry the decoder's state along.",
    ("state = decoder", "stepped = decoder"),
    ("state[0]", "stepped[0]"),
)
encode_decode("The id `end` is listed; a sequence stops just before it.", ("row.index(end)]", "row.index(end) + 1]"))
for uncut in ("row", "[each for each in row if each != end]"):
    encode_decode("A sequence goes on after its `end`; nothing from there on is listed.", (CUT, uncut))
encode_decode(
    "All sequences stop when one of them ends; the others must go on.",
    ("chosen.append(ids)", "chosen.append(0 * ids + end if end in ids else ids)"),
)
encode_decode("The first START is listed; list only the ids that were chosen.", (CUT, f"[START] + ({CUT})"))
encode_decode("The scores lack the bias b.", (" + b", ""))
