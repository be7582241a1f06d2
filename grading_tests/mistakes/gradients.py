from functools import partial

from autograder.api import mistake

FLOAT32 = "Your numbers pass through float32, which is coarse and runs out near 1e-45; stay in float64."

factor = partial(mistake, "gradients.gradient_factor")
for formula, advice in {
    "np.float32(w) ** steps": FLOAT32,
    "np.prod(np.full(steps, w, np.float32))": FLOAT32,
    "np.float32(w**steps)": FLOAT32,
    "np.float16(w) ** steps": "You compute in float16, which runs out near 6e-8; use float64.",
    "w ** (steps + 1)": "You multiply by w once too often: no steps should give 1.",
    "w ** (steps - 1)": "You multiply by w once too few: each step contributes one factor.",
    "w ** max(steps - 1, 0)": "Your product has one factor too few: a single step should give w.",
    "w ** max(steps, 1)": "With no steps you return w; an empty product is 1.",
    "w**steps if steps else 0": "With no steps you return 0; an empty product is 1.",
    "w**steps if w else 0": "A zero w gives 0 even with no steps; an empty product is 1.",
    "w * steps": "You multiply w by the number of steps; each step multiplies by w again.",
    "steps * w ** (steps - 1)": "This is the derivative with respect to w; the task follows the gradient of the state.",
    "np.float64(steps) ** w": "The base and the exponent have changed places.",
    "np.float64(w) ** -steps": "You divide by w at each step; going back through a step multiplies by it.",
    "np.float64(w) ** 2.0 ** min(steps, 1000)": "Each step squares the running value; it should multiply it by w.",
    "abs(w) ** steps": "The sign is lost: a negative w flips the gradient at every step.",
    "np.sign(w) * abs(w) ** steps": "The result always has the sign of w; an even number of steps cancels it.",
    "np.exp(steps * np.log(w))": "A logarithm cannot take a negative or zero w, and both are allowed.",
    "0.5**steps": "w is ignored: you always use 0.5.",
    "w if steps else 1": "Only one factor of w is applied, however many steps there are.",
    "int(w**steps)": "The result is cut to a whole number.",
    "max(w**steps, 5e-324) if w > 0 else w**steps": "Your result never reaches zero; let it underflow.",
    "w**steps * (abs(w**steps) > 1e-305)": "You turn the tiniest results into zero; float64 goes on down to 5e-324.",
    "float(f'{w**steps:.2e}')": "The result is rounded to three digits; return it unrounded.",
}.items():
    factor(advice, ("np.float64(w) ** steps", formula))
for places in (2, 4, 5, 6, 8, 10, 12, 15):
    factor(
        f"The result is rounded to {places} decimal places, which turns tiny factors into zero.",
        ("float(factor)", f"round(float(factor), {places})"),
    )

last_step = partial(mistake, "gradients.last_nonzero_step")
NONZERO = "stored(w ** (step + 1)) != 0"
POWER = "w ** (step + 1)"
ONLY_NORMAL = "You stop at the smallest normal number; subnormal ones count too."
last_step(
    "You return the first step that gives zero; the task asks for the one before.", ("return step", "return step + 1")
)
last_step("You stop one step early: the step after yours is still not zero.", ("return step", "return step - 1"))
last_step("You count two steps too many: check where your counter starts and ends.", ("return step", "return step + 2"))
last_step("Your count is negative: check the signs of the logarithms or exponents.", ("return step", "return -step"))
last_step("You return the last nonzero value; the task asks for its step.", ("return step", "return w**step"))
last_step("w is ignored: you always halve.", (POWER, "0.5 ** (step + 1)"))
last_step("Each step squares the running value; it should multiply it by w.", (POWER, "w ** 2**step"))
for dtype in ("float16", "float32", "float64"):
    last_step(
        f"Every answer is that of {dtype}: the value must be held in dtype.", ("dtype(dtype)", f"dtype('{dtype}')")
    )
last_step(
    "You return the first step that gives zero, always in float64; hold the value in dtype, and stop sooner.",
    ("dtype(dtype)", "dtype('float64')"),
    ("return step", "return step + 1"),
)
for test, advice in {
    f"{POWER} >= float(np.finfo(dtype).tiny)": ONLY_NORMAL,
    f"{POWER} > float(np.finfo(dtype).tiny)": "You stop above the smallest normal number; it and the subnormals count.",
    "w**step >= float(np.finfo(dtype).tiny)": "You stop on leaving the normal numbers; subnormal ones count too.",
    "w**step > float(np.finfo(dtype).tiny)": "You stop on reaching the smallest normal number; subnormals count too.",
    f"{POWER} >= float(np.finfo(dtype).eps)": "You stop at eps, the spacing near 1; far smaller numbers exist.",
    f"{POWER} > float(np.finfo(dtype).eps)": "You stop above eps, the spacing near 1; far smaller numbers exist.",
    "w**step > float(np.finfo(dtype).eps)": "You stop on reaching eps, the spacing near 1; far smaller numbers exist.",
    f"{POWER} > float(np.finfo(dtype).smallest_subnormal)": "The smallest subnormal number counts as not zero too.",
    "w**step > float(np.finfo(dtype).smallest_subnormal)": "You round the number of steps up; it should round down.",
    f"not np.isclose(stored({POWER}), 0)": "You stop when the value is close to zero; only exactly zero counts.",
    f"{NONZERO} and step < 1000": "Your search gives up at step 1000; float64 lasts longer.",
    f"{NONZERO} and step < 999": "Your search gives up before step 1000; float64 lasts longer.",
}.items():
    last_step(advice, (NONZERO, test))
BITS = "np.log2(float(np.finfo(dtype).smallest_subnormal))"
for formula, advice in {
    f"round({BITS} / np.log2(w))": "You round the number of steps to the nearest; it should always round down.",
    "int(np.log(np.finfo(dtype).tiny) / np.log(w))": ONLY_NORMAL,  # the logarithm is rounded in dtype
    f"{BITS} / np.log2(w)": "You return a fraction of a step; round down to a whole one.",
    f"int(-{BITS} * w * 2)": "You scale the steps by w; a step uses up as many bits as w has halvings.",
}.items():
    last_step(advice, ("return step", f"return {formula}"))

cell_path = partial(mistake, "gradients.cell_path_factor")
for formula, advice in {
    "np.prod(gates, axis=1)": "You multiply across the units; multiply over the steps, which are the rows.",
    "np.prod(gates)": "All gates are multiplied into one number; each unit has a factor of its own.",
    "np.full(gates.shape[1], np.prod(gates))": "Each unit gets the product of all gates; it needs its own alone.",
    "np.sum(gates, axis=0)": "The gates are added over the steps; their effects multiply.",
    "1 + np.sum(gates, axis=0)": "The gates are added to a running value; their effects multiply.",
    "np.mean(gates, axis=0)": "The gates are averaged over the steps; their effects multiply.",
    "np.min(gates, axis=0)": "You take each unit's smallest gate; every step contributes a factor.",
    "np.mean(gates, axis=0) ** len(gates)": "A power of the mean gate is not the product of the gates.",
    "gates[0] ** len(gates)": "The first step's gates stand in for all; they differ from step to step.",
    "gates[-1] ** len(gates)": "The last step's gates stand in for all; they differ from step to step.",
    "gates[0]": "Only the first step counts; every step contributes a factor.",
    "gates[-1]": "Only the last step counts; every step contributes a factor.",
    "np.prod(gates[1:], axis=0)": "The first step is left out of the product.",
    "np.prod(gates[:-1], axis=0)": "The last step is left out of the product.",
    "gates[0] * np.prod(gates, axis=0)": "The first step is multiplied in twice.",
    "np.prod(gates, axis=0) ** len(gates)": "The product is raised to the power T; it already covers all the steps.",
    "np.cumprod(gates, axis=0)": "You return the running product at every step; only the final one is asked for.",
    "np.prod(1 / (1 + np.exp(-gates)), axis=0)": "You apply the sigmoid again; these are already the gates' values.",
    "np.prod(1 - gates, axis=0)": "You multiply what the gates drop; a forget gate's value is what it keeps.",
    "np.prod(gates * (1 - gates), axis=0)": "You multiply the sigmoid's slopes; this path uses the gates' values.",
    "np.sum(np.log(gates), axis=0)": "You return the logarithm of the factor, not the factor.",
    "np.zeros(gates.shape[1])": "Every factor is 0: a running product has to start from 1.",
    "np.prod(gates.astype(np.float32), axis=0)": FLOAT32,
}.items():
    cell_path(advice, ("np.prod(gates, axis=0)", formula))
for epsilon in (1e-8, 1e-9, 1e-10, 1e-12):
    cell_path(
        f"Shut and nearly shut gates count as {epsilon:g}; use each gate as it is, so that a shut one gives 0.",
        ("prod(gates,", f"prod(gates + {epsilon},"),
    )

lost = partial(mistake, "gradients.update_is_lost")
for test, advice in {
    "updated != weight": "Your answer is the wrong way round: True means that the weight did not move.",
    "change == 0": "Only a zero gradient counts as lost; other steps can be rounded away beside the weight.",
    "updated == 0": "You ask whether the new weight is zero; ask whether it is still the old weight.",
    "np.isclose(updated, weight)": "You allow a tolerance, so small real moves count as lost; compare exactly.",
    "abs(change) <= 1e-9 * abs(weight)": "You allow a relative tolerance, so a move of the last bit counts as lost.",
    "abs(change) < 1e-9 * abs(weight)": "You hold the step against a share of the weight; take it and compare exactly.",
    "abs(change) < 1e-12": "You use a fixed threshold, but what is lost depends on the size of the weight.",
    "abs(updated - weight) < 1e-12": "You allow the weight a small move; any move at all means that it is not lost.",
    "abs(updated - weight) < 1e-20": "Tiny moves of a tiny or zero weight count as lost; compare exactly.",
    "abs(gradient) < 1e-12": "You judge by the gradient alone; the weight and the learning rate matter too.",
    "change < 1e-12": "You hold the signed step against a threshold; take the step and see whether the weight moves.",
    "abs(change) < np.spacing(abs(weight))": "A step smaller than the last bit can still round up to it.",
    "abs(change) < 2.0**-52 * abs(weight)": "eps only estimates what is lost; take the step and compare.",
    "abs(change) < np.spacing(abs(weight)) / 2": "Half a spacing is not always the limit; take the step and compare.",
    "abs(change) <= np.spacing(abs(weight)) / 2": "Floats lie closer below a power of two; take the step and compare.",
    "abs(change) < np.spacing(weight)": "The spacing only estimates what is lost, and it has the weight's sign.",
    "abs(change) < 2.0**-53 * abs(weight)": "Half of eps only estimates what is lost; take the step and compare.",
    "updated >= weight": "A weight that grows counts as unmoved; a negative gradient moves it too.",
    "updated <= weight": "A weight that shrinks counts as unmoved; only an equal one is.",
    "weight + change == weight": "You add the step; descent subtracts it, and at the last bit the direction matters.",
    "weight - gradient == weight": "The learning rate is ignored.",
    "weight - learning_rate == weight": "The gradient is ignored.",
    "weight - gradient / learning_rate == weight": "You divide by the learning rate; it multiplies the gradient.",
    "updated == weight and gradient != 0": "A zero gradient leaves the weight as it was, so it gives True too.",
    "np.float32(updated) == np.float32(weight)": "You work in float32, which loses steps that float64 keeps.",
    "True": "You always answer True: compare the weight after the step with the one before it.",
    "False": "You always answer False: compare the values of the weight before and after the step.",
}.items():
    lost(advice, ("updated == weight", test))
lost("You return the new weight; the task asks whether it equals the old one.", ("bool(updated == weight)", "updated"))

norm = partial(mistake, "gradients.global_norm")
ENTRIES = "np.concatenate([g.ravel() for g in gradients])"
NORMS = "[np.linalg.norm(g) for g in gradients]"
for formula, advice in {
    "total": "The square root is missing.",
    "total / 2": "You halve the sum of squares; take its square root.",
    "total**2": "You square the sum of squares; take its square root.",
    f"sum({NORMS})": "The arrays' norms are added; add their squares, and take one root at the end.",
    f"np.sqrt(sum({NORMS}))": "The arrays' norms are added under the root; they need to be squared first.",
    f"np.mean({NORMS})": "The arrays' norms are averaged; treat all entries as one long vector.",
    f"max({NORMS})": "You take the largest of the arrays' norms; treat all entries as one long vector.",
    NORMS: "You return a norm for each array; the global norm is one number.",
    "np.sqrt(squares[0])": "Only the first array counts.",
    "np.sqrt(squares[-1])": "Only the last array counts: the total should grow with each one.",
    "np.sqrt(sum(squares[1:]))": "The first array is left out.",
    "np.sqrt(sum(squares[:-1]))": "The last array is left out.",
    "np.sqrt(total / len(gradients))": "You divide by the number of arrays under the root; a norm is not an average.",
    "np.sqrt(total) / len(gradients)": "You divide by the number of arrays; a norm is not an average.",
    f"np.sqrt(total / {ENTRIES}.size)": "You average the squares; a norm adds them up.",
    "np.sqrt(sum(np.mean(g**2) for g in gradients))": "You average each array's squares; a norm adds them up.",
    f"np.abs({ENTRIES}).sum()": "You add the entries' sizes; the Euclidean norm adds their squares, then takes a root.",
    f"np.sqrt(np.abs({ENTRIES}).sum())": "The entries' sizes are added under the root; they need to be squared first.",
    f"np.abs({ENTRIES}).max()": "You take the largest entry; the Euclidean norm counts them all.",
    f"np.sqrt({ENTRIES}.sum())": "The entries are not squared before they are added.",
    f"np.sqrt(2 * {ENTRIES}.sum())": "The entries are doubled; they should be squared.",
    f"abs({ENTRIES}.sum())": "The entries are added before they are squared, so opposite signs cancel.",
    "np.sqrt(sum(g.sum() ** 2 for g in gradients))": "Each array is summed before it is squared; square each entry.",
    "np.linalg.norm(sum(gradients))": "The arrays are added to each other; their entries should stay apart.",
    "np.linalg.norm(np.array(gradients))": "The list is treated as one array, which fails when the shapes differ.",
    "np.linalg.norm(np.concatenate(gradients))": "The arrays are joined as they are; flatten each one first.",
    "np.linalg.norm(np.hstack(gradients))": "The arrays are joined side by side; flatten them, since shapes differ.",
    "np.sqrt(sum(np.linalg.norm(g, 2) ** 2 for g in gradients))": (
        "For a matrix, the norm of order 2 is its largest singular value, which is not the norm of its entries."
    ),
    "np.sqrt(sum(sum(g**2) for g in gradients))": "Only the first axis of each array is summed; sum over all of them.",
    "np.sqrt(sum(g @ g for g in gradients))": "An array times itself gives its sum of squares only if it is a vector.",
    "__import__('functools').reduce(lambda t, s: np.sqrt(t + s), squares, 0)": (
        "The root is taken after each array; take it once, at the end."
    ),
    f"np.linalg.norm({ENTRIES}.astype(np.float32))": "You compute in float32, where the squares do not fit.",
}.items():
    norm(advice, ("float(np.sqrt(total))", formula))
for epsilon in (1e-6, 1e-8, 1e-12):
    norm(f"You add {epsilon:g} under the root; zero gradients have norm 0.", ("(total)", f"(total + {epsilon})"))
    norm(f"You add {epsilon:g} to the norm; zero gradients have norm 0.", ("(total)", f"(total) + {epsilon}"))

clip = partial(mistake, "gradients.clip_by_global_norm")
SCALE = "max_norm / norm if norm > max_norm else 1.0"
for formula, advice in {
    "max_norm / np.float64(norm)": "You always rescale, so short gradients grow and zero ones turn into nan.",
    "max_norm / norm": "You always rescale, so short gradients grow, and a zero norm is divided by.",
    "max_norm / norm if norm else 1.0": "You always rescale, so short gradients grow; leave them as they are.",
    "max_norm / (norm + 1e-6)": "You rescale short gradients too; the factor must never exceed 1.",
    "max_norm / (norm + 1e-8)": "Short gradients are scaled up; only those above max_norm should change.",
    "min(1.0, max_norm / norm)": "You divide by the norm even when it is zero; compare before you divide.",
    "min(norm, max_norm) / np.float64(norm)": "All-zero gradients turn into nan, since you divide by their norm.",
    "max(1.0, max_norm / norm) if norm else 1.0": "Short gradients grow and long ones stay; it should be the reverse.",
    "max(1.0, max_norm / norm)": "You take the larger of the two factors, so only short gradients change.",
    "max(1.0, max_norm / np.float64(norm))": "Short gradients are scaled up, and long ones are left as they are.",
    "norm / max_norm if norm > max_norm else 1.0": "Your factor is upside down, so long gradients grow.",
    "min(1.0, norm / max_norm)": "Your factor is upside down, so short gradients shrink and long ones stay.",
    "1 / norm if norm > max_norm else 1.0": "You clip to a norm of 1, whatever max_norm says.",
    "max_norm if norm > max_norm else 1.0": "You multiply by max_norm without dividing by the norm.",
    "1 / max_norm if norm > max_norm else 1.0": "You divide by max_norm; the factor depends on the norm too.",
    "1 / (norm * max_norm) if norm > max_norm else 1.0": "You divide by max_norm as well as by the norm.",
    "(max_norm / norm) ** 2 if norm > max_norm else 1.0": "Your factor is squared, so the result is too short.",
    "(max_norm / norm) ** 0.5 if norm > max_norm else 1.0": "You take the root of the factor, and clip too little.",
    "max_norm / norm**2 if norm > max_norm else 1.0": "You divide by the squared norm; its root is missing.",
    "1 - max_norm / norm if norm > max_norm else 1.0": "You keep the part that should be cut off.",
    "max_norm / (norm + max_norm) if norm > max_norm else 1.0": "You divide by more than the norm, and clip too far.",
    "max_norm / norm if norm > 1 else 1.0": "You compare the norm with 1; the limit is max_norm.",
    "max_norm / norm if norm**2 > max_norm else 1.0": "You compare the squared norm with max_norm; compare the norm.",
    "max_norm / norm if norm > max_norm**2 else 1.0": "You compare the norm with the square of max_norm.",
    "max_norm / norm if norm > max_norm else 0.0": "Short gradients become zero; they should stay as they are.",
    "1.0": "Nothing is ever scaled: check that the scaled arrays are the ones that you return.",
}.items():
    clip(advice, (SCALE, formula))
for formula, advice in {
    f"sum({NORMS})": "Your norm is the sum of the arrays' norms; the global norm adds their squares.",
    f"np.sqrt(sum({NORMS}))": "Your norm adds the arrays' norms under the root; they need to be squared first.",
    f"max({NORMS})": "Your norm is that of the longest array; the global norm counts them all.",
    f"np.mean({NORMS})": "Your norm is the mean of the arrays' norms; the global norm adds their squares.",
    "global_norm(gradients) ** 2": "You work with the squared norm; its root is missing.",
    "global_norm(gradients[:1])": "Your norm is that of the first array; the global norm counts them all.",
    "global_norm(gradients[-1:])": "Your norm is that of the last array; the global norm counts them all.",
    f"np.abs({ENTRIES}).max()": "You scale by the largest entry; the limit is on the Euclidean norm.",
    f"np.abs({ENTRIES}).sum()": "You scale by the sum of the entries' sizes; the limit is on the Euclidean norm.",
}.items():
    clip(advice, ("global_norm(gradients)", formula))
for formula, advice in {
    "[np.clip(g, -max_norm, max_norm) for g in gradients]": (
        "You clip each entry on its own, which changes the direction; scale everything by one factor."
    ),
    "[np.minimum(g, max_norm) for g in gradients]": "You cap single entries from above; scale all by one factor.",
    "[g * max_norm / max(global_norm([g]), max_norm) for g in gradients]": (
        "Each array is clipped by its own norm; one factor, from the global norm, serves them all."
    ),
    "[g * max_norm / np.linalg.norm(g) if scale < 1 else g for g in gradients]": (
        "Each array is divided by its own norm; one factor, from the global norm, serves them all."
    ),
    "[g * scale if global_norm([g]) > max_norm else g for g in gradients]": (
        "Only arrays that are too long on their own are scaled; scale all of them or none."
    ),
    "[gradients[0] * scale, *gradients[1:]]": "Only the first array is scaled.",
    "[*gradients[:-1], gradients[-1] * scale]": "Only the last array is scaled.",
    "[gradients[0] * scale] if scale < 1 else gradients": "When you clip, only the first array comes back.",
    "[gradients[-1] * scale] if scale < 1 else gradients": "When you clip, only the last array comes back.",
    "[g * scale for g in gradients] if scale < 1 else None": "Nothing is returned when no clipping is needed.",
    "[g * scale for g in gradients] if scale < 1 else []": "Your list stays empty when no clipping is needed.",
    "[g.ravel() * scale for g in gradients]": "The arrays come back flattened; keep their shapes.",
    f"{ENTRIES} * scale": "You return one long vector; return a list of arrays with their old shapes.",
    "np.array(gradients) * scale": "The list is treated as one array, which fails when the shapes differ.",
    "np.array(gradients) * scale if scale < 1 else gradients": "To clip, you make one array of a list of mixed shapes.",
    "[g * scale for g in gradients], norm": "You return the norm as well; return the list alone.",
}.items():
    clip(advice, ("[g * scale for g in gradients]", formula))
