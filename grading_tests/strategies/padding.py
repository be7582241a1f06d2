"""Cases for the padding unit. Sizes come from the seed, so that rare ones turn up in every release."""

from hypothesis import strategies as st

from exercises.given import PAD, START, UNK, UNUSED
from grading_tests.strategies import generators

PLAIN_WORDS = ["a", "actor", "bad", "film", "good", "is", "plot", "the", "was"]
RAW_WORDS = ["The", "the", "Zoo", "zoo", "ant", "BAD", "bad", "bad!", "10", "9"]
SIDES = ["pre", "post"]


def between(rng, low, high):
    return int(rng.integers(low, high + 1))


def shuffled(rng, items):
    return [items[index] for index in rng.permutation(len(items))]


def some(rng, items, fewest, most):
    return [items[index] for index in rng.integers(len(items), size=between(rng, fewest, most))]


def corpus(rng, pool, ties):
    """Up to three texts, none of them empty, and the number of different words in them."""
    counts = some(rng, [1, 1, 2, 2, 3], 4, 6) if ties else shuffled(rng, [1, 2, 3, 4, 5])[: between(rng, 2, 4)]
    words = zip(shuffled(rng, pool), counts, strict=False)
    tokens = shuffled(rng, [word for word, count in words for _ in range(count)])
    text_count = between(rng, 1, 3)
    return [tokens[start::text_count] for start in range(text_count)], len(counts)


@st.composite
def vocabulary_inputs(draw, pool=PLAIN_WORDS, ties=False, all_fit=True):
    rng = draw(generators)
    texts, different = corpus(rng, pool, ties)
    room = different + between(rng, 1, 9) if all_fit else between(rng, 1, different)
    return texts, 4 + room


@st.composite
def empty_and_filled_vocabularies(draw):
    """Inputs that give no entries, and inputs that give some although one text is empty."""
    rng = draw(generators)
    texts, _ = corpus(rng, PLAIN_WORDS, ties=False)
    nothing = (texts, between(rng, 1, 4)) if rng.random() < 0.7 else (some(rng, [[]], 0, 1), 10)
    return nothing, (shuffled(rng, [*texts, []]), 10)


def vocabulary_of(rng, pool):
    """Its entries are in no order, so that a word's position does not give away its id."""
    words = shuffled(rng, pool)[: between(rng, 2, 5)]
    return dict(shuffled(rng, [(word, index) for index, word in enumerate(words, start=4)]))


@st.composite
def encode_inputs(draw, unknown=False):
    rng = draw(generators)
    vocabulary = vocabulary_of(rng, RAW_WORDS if unknown else PLAIN_WORDS)
    words = some(rng, list(vocabulary), 1, 5)
    if unknown:
        words += some(rng, [word for word in RAW_WORDS if word not in vocabulary], 1, 3)
    return shuffled(rng, words), vocabulary


@st.composite
def decode_inputs(draw, reserved=(), as_array=False):
    rng = draw(generators)
    vocabulary = vocabulary_of(rng, RAW_WORDS)
    ids = some(rng, list(vocabulary.values()), 1, 4)
    if reserved:
        ids += some(rng, reserved, 1, 4)
    return rng.permutation(ids) if as_array else shuffled(rng, ids), vocabulary


marked_ids = decode_inputs(reserved=[START, UNK, UNUSED])
padded_ids = decode_inputs(reserved=[PAD])
padded_rows = decode_inputs(reserved=[PAD, PAD, START, UNK], as_array=True)


def sequences_of(rng, lengths):
    """Mostly small ids; but also 0, which looks like padding, and one too large for 16 bits."""
    ids = [*range(30), 0, 70_000]
    return [some(rng, ids, length, length) for length in shuffled(rng, lengths)]


@st.composite
def batches(draw, short=False, long=False, empty=False):
    """Sequences and a length. Each kind that is asked for occurs, and others may fit exactly."""
    rng = draw(generators)
    length = between(rng, 2 if short else 1, 5)
    kinds = [(short, range(1, length)), (long, range(length + 1, length + 5)), (empty, [0])]
    lengths = [size for wanted, sizes in kinds if wanted for size in some(rng, sizes, 1, 2)]
    return sequences_of(rng, lengths + some(rng, [length], 0, 1)), length


@st.composite
def batches_with_unknown_side(draw):
    """Often nothing needs the bad option, so that a check made only when it is used comes too late."""
    rng = draw(generators)
    length = between(rng, 2, 4)
    lengths = [[], [length], [length - 1], [length + 1], [length - 1, length + 1]][between(rng, 0, 4)]
    option = shuffled(rng, ["padding", "truncating"])[0]
    word = shuffled(rng, ["left", "both", "Pre", "POST", "pos", "prefix"])[0]
    return sequences_of(rng, lengths), length, {option: word}


@st.composite
def coverage_inputs(draw, at_cutoff=False):
    rng = draw(generators)
    cutoff = 10 * between(rng, 1, 50)
    others = [cutoff // 2, cutoff - 3, cutoff + 4, 3 * cutoff]
    if at_cutoff:
        return shuffled(rng, [cutoff, *some(rng, [0, 0, cutoff, cutoff - 1, cutoff + 1, *others], 1, 6)]), cutoff
    return some(rng, others, 1, 7), cutoff
