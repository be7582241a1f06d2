"""Known mistakes in the context unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

masking = partial(mistake, "context.mask_tokens")
LABELS = "np.where(chosen, ids, IGNORE)"
SPLIT = "[actions < 0.8, actions < 0.9]"

masking("Padding and special tokens can be chosen; only real tokens can.", ("real & ", ""))
masking("A token counts as real when its id is not 0; `real` alone says so.", ("real & ", "(ids != 0) & "))
for compared in (" < 0.", "picks < 0.", "actions < 0."):
    masking("A draw that equals a threshold is counted as below it.", (compared, compared.replace("<", "<=")))
masking("Tokens with a pick above 0.15 are chosen; choose those below it.", ("picks < 0.15", "picks > 0.15"))
masking(
    "Every chosen token becomes mask_id; its action decides that, and may keep it or give a random id.",
    ("stand_ins, ids", "mask_id, ids"),
)
masking("No chosen token stays as it is; those with an action from 0.9 do.", ("default=ids", "default=random_ids"))
masking("The random id and the unchanged token have each other's range.", ("actions < 0.9", "actions >= 0.9"))
masking(
    "Every action below 0.9 gives a random id; those below 0.8 give mask_id.",
    (SPLIT, "[actions < 0, actions < 0.9]"),
)
masking(
    "The labels hold the replacements; they should hold the original ids.", (LABELS, "np.where(chosen, inputs, IGNORE)")
)
for labelled in ("chosen & (actions < 0.8)", "inputs != ids"):
    masking(
        "Some chosen tokens get no label; all do, whether masked, replaced or kept.",
        (LABELS, f"np.where({labelled}, ids, IGNORE)"),
    )
for labels in ("ids", "np.where(real, ids, IGNORE)"):
    masking("Tokens that were not chosen get a label; theirs is IGNORE.", (LABELS, labels))
masking(
    "The replacements are written into `ids` itself before the labels are read from it; work on a copy.",
    ("    labels =", "    ids[...] = inputs\n    labels ="),
)

attention = partial(mistake, "context.attention")
SCALE = "np.sqrt(keys.shape[-1])"
HIDE = "np.where(real, scores, -np.inf)"
PEAK = "scores.max(axis=-1, keepdims=True)"

attention("The dot products are not divided by sqrt(D).", (SCALE, "1"))
attention("The dot products are divided by D; divide by its square root.", (SCALE, "keys.shape[-1]"))
for size in ("keys.shape[1]", "values.shape[-1]"):
    attention("The scale comes from the wrong axis; D is the length of a key.", (SCALE, f"np.sqrt({size})"))
attention("The mask has no effect; padded keys must get no weight.", (HIDE, "scores"))
attention("A padded key's score is set to 0, but e^0 is 1, so it still gets weight.", ("-np.inf", "0.0"))
attention(
    "Padded keys lose their weight after the softmax, so the rest no longer add up to 1.",
    (HIDE, "scores"),
    ("weights = powers", "weights = real * powers"),
)
attention("The mask is applied to the queries; it belongs to the keys.", ("mask[:, None, :]", "mask[:, :, None]"))
for hidden in ("-np.inf", "-1e9"):
    attention(
        "The mask is read the wrong way round; True marks a real key.",
        ("mask[:, None, :]", "~mask[:, None, :]"),
        ("-np.inf", hidden),
    )
attention("The softmax runs over the queries; it should run over the keys.", ("axis=-1", "axis=1"))
attention("Huge scores overflow; shift each query's scores so that their largest is 0.", (PEAK, "0"))
attention(
    "All scores are shifted by one maximum, so some queries' all vanish; each needs its own.", (PEAK, "scores.max()")
)

occurrence = partial(mistake, "context.occurrence_vector")
MEAN = "states[pieces].mean(axis=0)"

occurrence("Only the word's first piece is used; average them all.", (MEAN, "states[pieces[0]]"))
occurrence("Only the word's last piece is used; average them all.", (MEAN, "states[pieces[-1]]"))
occurrence("The pieces' vectors are summed; take their mean.", (".mean(", ".sum("))
occurrence("The mean runs along each vector; it should run across the pieces.", ("axis=0", "axis=1"))
occurrence("All entries are averaged into one number; average across the pieces only.", ("axis=0", ""))
occurrence("`word` is used as a token's position; look it up in word_ids.", (MEAN, "states[word]"))
occurrence("Word 0 is treated like None; it is the sentence's first word.", ("if owner ==", "if owner and owner =="))
occurrence("Special tokens are counted as pieces of word 0.", ("if owner ==", "if (owner or 0) =="))
occurrence(
    "Tokens are counted without the special ones, so the wrong rows of states are read.",
    ("enumerate(word_ids)", "enumerate(each for each in word_ids if each is not None)"),
)
occurrence("A word without tokens gives nan; it must raise ValueError.", ("not pieces", "False"))
