"""Known mistakes in the padding unit. Variants that share a cause share their advice."""

from functools import partial

from autograder.api import mistake

vocabulary = partial(mistake, "padding.build_vocabulary")
WORDS = "word for text in texts for word in text"
KEY = "(-counts[word], word)"
RANKED = f"sorted(counts, key=lambda word: {KEY})"
FIRST_ID = "start=UNUSED + 1"
LIMIT = "index < size"
ENTRIES = f"{{word: index for index, word in numbered if {LIMIT}}}"

for first in (0, 1, 2, 3, 5):
    # How many words are kept depends on whether the limit is put on the ids or on their number.
    for slack in dict.fromkeys([0, first - 4, first]):
        vocabulary(
            f"The commonest word gets id {first}; the ids 0 to 3 are reserved, and words start at 4.",
            (FIRST_ID, f"start={first}"),
            (LIMIT, f"{LIMIT} + {slack}"),
        )
vocabulary("Up to `size` words are kept; `size` includes the four reserved ids.", (LIMIT, "index < size + 4"))
for limit in ("index <= size", "index < size + 2", "index < size + 3"):
    vocabulary("Too many words are kept; every id must be below `size`.", (LIMIT, limit))
for limit in ("index < size - 1", "index < size - 4"):
    vocabulary("Too few words are kept; the ids may go up to size - 1.", (LIMIT, limit))
vocabulary("`size` is ignored, and every word is kept.", (f" if {LIMIT}", ""))
vocabulary(
    "A size below 4 keeps words, since a negative slice bound counts from the end; it must give an empty dict.",
    ("enumerate(ranked", "enumerate(ranked[: size - 4]"),
    (f" if {LIMIT}", ""),
)
vocabulary(
    "One word is kept even when there is no room; test the limit before a word is added.",
    (LIMIT, "index < max(size, 5)"),
)
vocabulary(
    "Words beyond the limit are mapped to UNK; they should be left out.",
    (ENTRIES, f"{{word: index if {LIMIT} else UNK for index, word in numbered}}"),
)
vocabulary(
    "Words with equal counts stay in order of first appearance; they go in string order.", (KEY, "-counts[word]")
)
vocabulary(
    "Words with equal counts come in reverse order of appearance; they go in string order.",
    (RANKED, "sorted(counts, key=counts.get)[::-1]"),
)
vocabulary(
    "Words with equal counts come in reverse string order; only the counts should descend.",
    (f"{KEY})", "(counts[word], word), reverse=True)"),
)
for key in ("word.lower()", "word.lower(), word"):
    vocabulary(
        "Ties are broken without regard to case; in Python's string order capitals come first.",
        (KEY, f"(-counts[word], {key})"),
    )
for key in ("len(word)", "len(word), word"):
    vocabulary("Ties are broken by the words' lengths; they go in string order.", (KEY, f"(-counts[word], {key})"))
vocabulary(
    "Among tied words at the limit, the first seen are kept; break the ties before cutting.",
    ("sorted(counts,", "sorted(dict(counts.most_common(max(size - 4, 0))),"),
)
vocabulary(
    "The words are cut to `size` before they are ranked, so common ones can be lost.",
    ("sorted(counts,", "sorted(list(counts)[: max(size - 4, 0)],"),
)
for ranked in (
    f"{RANKED}[::-1]",
    "sorted(counts, key=lambda word: (counts[word], word))",
    "sorted(counts, key=counts.get)",
):
    vocabulary("The rarest word comes first; the commonest gets the lowest id.", (RANKED, ranked))
for ranked in ("sorted(counts)", f"sorted({RANKED}[: max(size - 4, 0)])"):
    vocabulary(
        "The ids follow string order alone; the counts come first, and strings only break ties.", (RANKED, ranked)
    )
vocabulary("The ids follow the order of first appearance; they go by count.", (RANKED, "list(counts)"))
vocabulary(
    "A word counts once for each text that holds it; count every occurrence.",
    ("for word in text)", "for word in set(text))"),
)
vocabulary("Only the first text is counted.", ("in texts", "in texts[:1]"))
vocabulary(
    "Only the last text is counted; the counts must carry over from text to text.", ("in texts", "in texts[-1:]")
)
vocabulary(
    "Each text overwrites a word's count from earlier texts; the counts must add up.",
    (f"Counter({WORDS})", "{word: text.count(word) for text in texts for word in text}"),
)
vocabulary("Words are turned into lower case; take them as they are given.", ("Counter(word ", "Counter(word.lower() "))
vocabulary(
    "Single characters are counted; each text is already a list of words.",
    ("for word in text)", "for word in ''.join(text))"),
)
vocabulary(
    "Words that occur only once are left out; only `size` limits the vocabulary.",
    (LIMIT, f"{LIMIT} and counts[word] > 1"),
)
vocabulary("The dict maps ids to words; it should map words to ids.", ("{word: index", "{index: word"))
vocabulary("The dict holds each word's count; it should hold its id.", ("{word: index", "{word: counts[word]"))
for names in ("<PAD> <START> <UNK> <UNUSED>", "PAD START UNK UNUSED"):
    vocabulary(
        "The reserved ids have entries in the dict; it holds only the texts' words.",
        ("return {", f"return dict(zip({names.split()}, range(4))) | {{"),
    )

encode = partial(mistake, "padding.encode")
LOOKUP = "vocabulary.get(word, UNK)"
ENCODED = "[START, *ids]"

encode("START is missing from the front.", (ENCODED, "ids"))
encode("START comes at the end; it belongs at the front.", (ENCODED, "[*ids, START]"))
encode("START takes the first word's place; it goes before that word.", (ENCODED, "[START, *ids[1:]]"))
encode(
    "START comes before every word; it comes once, at the front.",
    (ENCODED, "[each for index in ids for each in (START, index)]"),
)
encode("An empty text gives an empty list; it still begins with START.", (ENCODED, f"{ENCODED} if ids else []"))
encode('The list begins with the text "<START>"; it should begin with the id START.', (ENCODED, "['<START>', *ids]"))
encode("The words' ids sit in a list of their own; the result is one flat list.", (ENCODED, "[START, ids]"))
for other in ("PAD", "UNK", "UNUSED"):
    encode(
        f"The list begins with the id of {other}; it should begin with START, which is 1.",
        (ENCODED, f"[{other}, *ids]"),
    )
for last in ("PAD", "START", "UNK", "UNUSED"):
    encode("An extra id is added at the end; there is no end marker.", (ENCODED, f"[START, *ids, {last}]"))
for other in ("PAD", "START", "UNUSED", "None", "-1"):
    encode(
        f"An unknown word becomes {other}; it should become UNK, which is 2.",
        (LOOKUP, f"vocabulary.get(word, {other})"),
    )
encode(
    'An unknown word becomes the text "<UNK>"; it should become the id UNK.', (LOOKUP, "vocabulary.get(word, '<UNK>')")
)
encode(
    "The ids of START and UNK are swapped; START is 1 and UNK is 2.",
    (LOOKUP, "vocabulary.get(word, 1)"),
    (ENCODED, "[2, *ids]"),
)
encode("Unknown words are dropped; each should become UNK.", ("in words]", "in words if word in vocabulary]"))
encode("An unknown word raises KeyError; it should become UNK.", (LOOKUP, "vocabulary[word]"))
encode(
    "An unknown word gets a new id; it should become UNK.", (LOOKUP, "vocabulary.setdefault(word, len(vocabulary) + 4)")
)
for offset in (1, 3, 4):
    for shifted in (f"{LOOKUP} + {offset}", f"vocabulary[word] + {offset} if word in vocabulary else UNK"):
        encode("An offset is added to the ids; the vocabulary already holds the final ones.", (LOOKUP, shifted))
encode("Words are turned into lower case; look them up as they are given.", (".get(word,", ".get(word.lower(),"))
encode("A repeated word is encoded only once; every occurrence gets its id.", ("in words]", "in dict.fromkeys(words)]"))
encode(
    "A word's id is taken from its position in the dict; use the value that the dict holds.",
    (LOOKUP, "list(vocabulary).index(word) + 4 if word in vocabulary else UNK"),
)

decode = partial(mistake, "padding.decode")
NAME = "names[index]"
DROP = " if index != PAD"
RESERVED = '{START: "<START>", UNK: "<UNK>", UNUSED: "<UNUSED>"}'

for shown in ("'<PAD>'", "''", "'<UNK>'", "None"):
    decode(
        "PAD is given an entry in the result; it should be dropped.", (NAME, f"names.get(index, {shown})"), (DROP, "")
    )
decode("PAD is looked up like a word, which raises KeyError; it should be dropped.", (DROP, ""))
decode(
    "Decoding stops at the first PAD; the words after it count too.",
    ("in ids if", "in list(ids)[: [*ids, PAD].index(PAD)] if"),
)
for ends in ("f", "b", "fb"):
    for shown in ("'<PAD>'", "'<UNK>'"):
        decode(
            "PAD is dropped only at an end of the list; drop it wherever it stands.",
            (NAME, f"names.get(index, {shown})"),
            (f"ids{DROP}", f"np.trim_zeros(list(ids), '{ends}')"),
        )
decode("All reserved ids are dropped; only PAD is, and the other three are spelled out.", ("!= PAD", "> UNUSED"))
for marker in ("START", "UNK", "UNUSED"):
    decode(f'{marker} is dropped; it should read "<{marker}>".', ("!= PAD", f"not in (PAD, {marker})"))
decode("The first id is skipped, whatever it is; only PAD is dropped.", ("in ids if", "in ids[1:] if"))
for marker in ("START", "UNUSED"):
    decode(f'{marker} reads "<UNK>"; it has a name of its own.', (f'"<{marker}>"', '"<UNK>"'))
decode('UNUSED has no name, and raises KeyError; it should read "<UNUSED>".', (', UNUSED: "<UNUSED>"', ""))
decode(
    "The reserved ids raise KeyError; they are not in the vocabulary and need names of their own.", (" | reserved", "")
)
for names in ("<UNK> <START> <UNUSED>", "<START> <UNUSED> <UNK>", "<PAD> <START> <UNK>"):
    decode(
        "The reserved ids' names are mixed up; START is 1, UNK is 2 and UNUSED is 3.",
        (RESERVED, f"dict(enumerate({names.split()}, 1))"),
    )
for names in ("START UNK UNUSED", "<start> <unk> <unused>", "[START] [UNK] [UNUSED]", "<START> <UNKNOWN> <UNUSED>"):
    decode(
        "The reserved ids' names are not spelled exactly as in the task.",
        (RESERVED, f"dict(enumerate({names.split()}, 1))"),
    )
decode(
    "The words are joined into one string; the task asks for a list.",
    (f"[{NAME} for index in ids{DROP}]", f"' '.join({NAME} for index in ids{DROP})"),
)
decode(
    "A word is found by its position in the dict; go by the ids that the dict holds.",
    ("{index: word for word, index in vocabulary.items()}", "dict(enumerate(vocabulary, 4))"),
)
decode(
    'Every word reads "<UNK>"; the vocabulary maps words to ids, so it has to be turned round.',
    (NAME, "reserved.get(index, '<UNK>')"),
)
for offset in ("+ 1", "- 1", "+ 3", "+ 4"):
    for name in (NAME, "names.get(index, '<UNK>')"):
        decode(
            "The ids are shifted before the lookup; the vocabulary already holds the final ones.",
            ("{index: word", f"{{index {offset}: word"),
            (NAME, name),
        )
decode("A repeated id is decoded only once; every occurrence gets its word.", ("in ids if", "in dict.fromkeys(ids) if"))
decode("A list works, but an array has no single truth value; test its length.", ("in ids if", "in (ids or []) if"))

pad = partial(mistake, "padding.pad_sequences")
BAD_PADDING, BAD_TRUNCATING = 'padding not in ("pre", "post")', 'truncating not in ("pre", "post")'
PADS_FRONT, CUTS_FRONT = 'if padding == "pre"', 'if truncating == "pre"'
PLACE = "batch[row, start : start + len(kept)] = kept"
FILL = "length), value,"

pad('Padding goes to the wrong end; "pre" puts it at the front.', (PADS_FRONT, 'if padding != "pre"'))
pad('Sequences are cut at the wrong end; "pre" removes ids from the front.', (CUTS_FRONT, 'if truncating != "pre"'))
pad('"pre" and "post" are swapped, for padding and for cutting; "pre" means the front.', ('== "pre"', '!= "pre"'))
for always, end in (("if True", "front"), ("if False", "end")):
    pad(f"Padding always goes to the {end}, whatever `padding` says.", (PADS_FRONT, always))
    pad(f"Sequences always lose ids from the {end}, whatever `truncating` says.", (CUTS_FRONT, always))
pad("`padding` also decides where to cut; that is for `truncating` to say.", (CUTS_FRONT, PADS_FRONT))
pad("`truncating` also decides where to pad; that is for `padding` to say.", (PADS_FRONT, CUTS_FRONT))
pad(
    "`padding` and `truncating` have each other's role.",
    (PADS_FRONT, 'if "pre" == truncating'),
    (CUTS_FRONT, PADS_FRONT),
)
for default in ('padding: str = "pre"', 'truncating: str = "pre"', 'str = "pre"'):
    pad(
        'A default has changed; both `padding` and `truncating` are "pre" unless given.',
        (default, default.replace("pre", "post")),
    )
pad("The padding is always 0; it should be `value`.", (FILL, "length), 0,"))
for side in ("pre", "post"):
    pad(
        f'`value` is used only for "{side}" padding; the other side gets 0.',
        (FILL, f"length), value * (padding == '{side}'),"),
    )
pad(
    "Zeros inside a sequence are replaced by `value` too; only the padding takes it.",
    ("return batch", "return np.where(batch == 0, value, batch)"),
)
pad("The array holds floats; ids must be integers.", ("np.int64", "np.float64"))
pad("The rows are right, but they come as a list, not as a NumPy array.", ("return batch", "return batch.tolist()"))
for narrow in ("np.int8", "np.uint8", "np.int16", "np.uint16"):
    pad(
        "Large ids wrap around; the array's integer type is too small.",
        ("return batch", f"return batch.astype({narrow})"),
    )
pad(
    "An empty list gives shape (0,); the result still has `length` columns.",
    ("return batch", "return np.array(batch.tolist(), dtype=int)"),
)
pad(
    "An empty list fails, as there is no row to stack; it must give shape (0, length).",
    ("return batch", "return np.stack(list(batch))"),
)
pad(
    "An empty list fails, as there is no row to stack; it must give shape (0, length).",
    ("return batch", "return np.vstack(list(batch))"),
)
pad(
    "An empty sequence fails when padded at the front, since a slice from -0 is the whole row.",
    (PLACE, "batch[row, slice(-len(kept), None) if padding == 'pre' else slice(len(kept))] = kept"),
)
pad(
    "Empty sequences are dropped; each should give a row of `value`.",
    ("return batch", "return batch[[len(each) > 0 for each in sequences]]"),
)
pad(
    "An empty sequence gives a row of zeros; it should give a row of `value`.",
    (PLACE, f"{PLACE}; batch[row] *= len(kept) > 0"),
)
pad(
    "Cutting at the front keeps the wrong part; what remains is the last `length` ids.",
    ("sequence[-length:]", "(sequence[length:][:length] if len(sequence) > length else sequence)"),
)
pad(
    "Short sequences lose ids, since a negative start of a slice counts from the end; cut only long ones.",
    ("sequence[-length:]", "sequence[len(sequence) - length :]"),
)
pad(
    "Cutting at the front is off by one, and loses the last id.",
    ("sequence[-length:]", "(sequence[-length - 1 : -1] if len(sequence) > length else sequence)"),
)
pad("Cutting at the end keeps one id too few.", ("sequence[:length]", "sequence[: length - 1]"))
pad(
    "The rows are sorted by length; keep the sequences' order.",
    ("enumerate(sequences)", "enumerate(sorted(sequences, key=len))"),
)
pad(
    "The rows are sorted by length; keep the sequences' order.",
    ("enumerate(sequences)", "enumerate(sorted(sequences, key=len, reverse=True))"),
)
pad("All rows are the same; they share one list, or only one is ever written.", ("batch[row, ", "batch[:, "))
pad(
    "The rows are only as long as the longest sequence; they always have `length` entries.",
    ("    batch = ", "    length = min(length, max(map(len, sequences), default=length))\n    batch = "),
)
pad(
    "The rows grow to fit the longest sequence; longer ones must be cut to `length`.",
    ("    batch = ", "    length = max([length, *map(len, sequences)])\n    batch = "),
)
for edits in ([], [('== "pre"', '!= "post"')]):
    pad(
        "An unknown word for a side is accepted; it must raise ValueError.",
        (f"{BAD_PADDING} or {BAD_TRUNCATING}", "False"),
        *edits,
    )
    pad(
        "Only `padding` is checked; an unknown word for `truncating` must raise ValueError too.",
        (BAD_TRUNCATING, "False"),
        *edits,
    )
    pad(
        "Only `truncating` is checked; an unknown word for `padding` must raise ValueError too.",
        (BAD_PADDING, "False"),
        *edits,
    )
for when_padding, when_truncating in [
    ("sequences", "sequences"),
    ("sequences", "any(len(each) > length for each in sequences)"),
    ("any(len(each) < length for each in sequences)", "any(len(each) > length for each in sequences)"),
    ("any(len(each) <= length for each in sequences)", "any(len(each) > length for each in sequences)"),
    ("any(len(each) < length for each in sequences)", "any(len(each) >= length for each in sequences)"),
]:
    pad(
        "An unknown word raises ValueError only once a sequence needs it; check both words first.",
        (BAD_PADDING, f"{BAD_PADDING} and {when_padding}"),
        (BAD_TRUNCATING, f"{BAD_TRUNCATING} and {when_truncating}"),
    )

coverage = partial(mistake, "padding.coverage")
FITS = "length <= cutoff"
SHARE = "whole / len(lengths)"
KEPT_IDS = "sum(min(length, cutoff) for length in lengths)"

coverage("A sequence of exactly `cutoff` ids counts as cut; it stays whole.", ("<=", "<"))
coverage("A sequence one id longer than `cutoff` counts as whole; it is cut.", (FITS, f"{FITS} + 1"))
coverage("This is the share that gets cut; the task asks for the share that stays whole.", ("<=", ">"))
coverage("This counts the sequences that reach `cutoff`; those that stay whole are no longer than it.", ("<=", ">="))
coverage("Only sequences of exactly `cutoff` ids count; shorter ones stay whole too.", ("<=", "=="))
coverage("Empty sequences do not count as whole, but they are.", (FITS, f"0 < {FITS}"))
coverage(
    "Equal lengths are counted once; every sequence counts.",
    ("in lengths", "in set(lengths)"),
    ("len(lengths)", "len(set(lengths))"),
)
for wrong, advice in [
    ("whole", "This is the number of whole sequences; the task asks for their share."),
    (f"100 * {SHARE}", "This is a percentage; the task asks for a share from 0 to 1."),
    ("whole // len(lengths)", "The share is rounded down to 0 or 1; look for an integer division."),
    ("whole / cutoff", "The count is divided by `cutoff`; a share is out of the number of sequences."),
    ("whole / sum(lengths)", "The count is divided by the total length; a share is out of the number of sequences."),
    ("whole / max(lengths)", "The count is divided by the longest length; a share is out of the number of sequences."),
    ("whole / (len(lengths) + 1)", "The count is divided by one more than the number of sequences."),
    ("whole / (len(lengths) - 1)", "The count is divided by one less than the number of sequences."),
    (f"{KEPT_IDS} / sum(lengths)", "This is the share of ids that are kept; count whole sequences."),
    (
        f"sum(length for length in lengths if {FITS}) / sum(lengths)",
        "Sequences are weighted by their length; each counts once.",
    ),
    (
        "np.searchsorted(lengths, cutoff, side='right') / len(lengths)",
        "The lengths are searched as if sorted; they come in any order.",
    ),
    *((f"round({SHARE}, {digits})", "The share is rounded; return it as it is.") for digits in (1, 2, 3, 4)),
]:
    coverage(advice, (SHARE, wrong))
