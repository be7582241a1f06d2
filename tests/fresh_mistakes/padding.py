# ruff: noqa: F811, F821
import numpy as np

from exercises.given import PAD, START, UNK, UNUSED


def build_vocabulary(texts, size):
    """common: relies on most_common, so ties come in order of first appearance."""
    from collections import Counter

    counter = Counter(w for text in texts for w in text)
    return {w: i + 4 for i, (w, _) in enumerate(counter.most_common(max(size - 4, 0)))}


def build_vocabulary(texts, size):
    """common: keeps size words, forgetting that size includes the reserved ids."""
    freq = {}
    for text in texts:
        for w in text:
            freq[w] = freq.get(w, 0) + 1
    ranked = sorted(freq, key=lambda w: (-freq[w], w))
    return dict(zip(ranked, range(4, size + 4)))


def build_vocabulary(texts, size):
    """subtle: a size below 4 makes the slice end negative, so most words are kept."""
    words, counts = np.unique(sum(texts, []), return_counts=True)
    order = np.argsort(-counts, kind="stable")[: size - 4]
    return {str(words[j]): n for n, j in enumerate(order, start=4)}


def build_vocabulary(texts, size):
    """subtle: cuts to the commonest words before breaking ties, so a tie across the cut keeps the wrong word."""
    import collections

    if size <= 4:
        return {}
    tally = collections.Counter()
    for text in texts:
        tally.update(text)
    top = tally.most_common(size - 4)
    top.sort(key=lambda pair: (-pair[1], pair[0]))
    vocab = {}
    for word, _ in top:
        vocab[word] = len(vocab) + 4
    return vocab


def encode(words, vocabulary):
    """common: skips unknown words instead of giving UNK."""
    return [START] + [vocabulary[w] for w in words if w in vocabulary]


def encode(words, vocabulary):
    """common: lowers the case of each word before looking it up."""
    out = [1]
    for word in words:
        try:
            out.append(vocabulary[word.lower()])
        except KeyError:
            out.append(2)
    return out


def encode(words, vocabulary):
    """subtle: setdefault writes the unknown words into the caller's vocabulary."""
    ids = [vocabulary.setdefault(word, UNK) for word in words]
    ids.insert(0, START)
    return ids


def encode(words, vocabulary):
    """subtle: adds START in the first round of the loop, so no words give no START."""
    result = []
    for n, word in enumerate(words):
        if n == 0:
            result.append(START)
        result.append(vocabulary[word] if word in vocabulary else UNK)
    return result


def decode(ids, vocabulary):
    """common: takes a word's place in the dict for its id."""
    names = ["<PAD>", "<START>", "<UNK>", "<UNUSED>"] + list(vocabulary)
    return [names[i] for i in ids if i != 0]


def decode(ids, vocabulary):
    """common: forgets id 3, which then reads as <UNK>."""
    reverse = {v: k for k, v in vocabulary.items()}
    reverse[START] = "<START>"
    return [reverse.get(i, "<UNK>") for i in ids if i != PAD]


def decode(ids, vocabulary):
    """subtle: trims PAD at both ends only, so one in the middle reads <PAD>."""
    table = {PAD: "<PAD>", START: "<START>", UNK: "<UNK>", UNUSED: "<UNUSED>"}
    for word, number in vocabulary.items():
        table[number] = word
    return [table[number] for number in np.trim_zeros(list(ids))]


def decode(ids, vocabulary):
    """subtle: tests for no ids with `not ids`, which raises for an array."""
    if not ids:
        return []
    words = []
    lookup = dict(zip(vocabulary.values(), vocabulary.keys()))
    for i in ids:
        if i > 3:
            words.append(lookup[i])
        elif i > 0:
            words.append(("<START>", "<UNK>", "<UNUSED>")[i - 1])
    return words


def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    """common: reads truncating="pre" as keeping the front."""
    for option in (padding, truncating):
        if option not in ("pre", "post"):
            raise ValueError(option)
    rows = []
    for s in sequences:
        s = s[:length] if truncating == "pre" else s[-length:]
        fill = [value] * (length - len(s))
        rows.append(fill + s if padding == "pre" else s + fill)
    return np.array(rows, dtype=int).reshape(-1, length)


def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    """common: starts from np.ones times value, so the result holds floats."""
    if padding not in ["pre", "post"] or truncating not in ["pre", "post"]:
        raise ValueError("pre or post")
    X = np.ones((len(sequences), length)) * value
    for i, seq in enumerate(sequences):
        n = min(len(seq), length)
        kept = seq[len(seq) - n :] if truncating == "pre" else seq[:n]
        if padding == "pre":
            X[i, length - n :] = kept
        else:
            X[i, :n] = kept
    return X


def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    """subtle: the slice -len(seq): is the whole row for an empty sequence, which raises."""
    if {padding, truncating} - {"pre", "post"}:
        raise ValueError("unknown mode")
    out = np.full((len(sequences), length), value)
    cut = slice(-length, None) if truncating == "pre" else slice(length)
    for row, whole in zip(out, sequences):
        seq = whole[cut]
        if padding == "post":
            row[: len(seq)] = seq
        else:
            row[-len(seq) :] = seq
    return out


def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    """subtle: checks the options inside the loop, so a bad word passes when there are no sequences."""
    batch = np.empty((len(sequences), length), dtype=np.int64)
    for n, ids in enumerate(sequences):
        if truncating == "pre":
            ids = ids[-length:]
        elif truncating == "post":
            ids = ids[:length]
        else:
            raise ValueError("truncating")
        missing = length - len(ids)
        if padding == "pre":
            batch[n] = [value] * missing + ids
        elif padding == "post":
            batch[n] = ids + [value] * missing
        else:
            raise ValueError("padding")
    return batch


def coverage(lengths, cutoff):
    """common: counts a sequence of exactly cutoff ids as cut."""
    too_long = [n for n in lengths if n >= cutoff]
    return 1 - len(too_long) / len(lengths)


def coverage(lengths, cutoff):
    """common: returns a percentage."""
    return 100 * np.mean(np.array(lengths) <= cutoff)


def coverage(lengths, cutoff):
    """subtle: counts the nonzero lengths that fit, and so loses the empty sequences."""
    arr = np.array(lengths)
    return np.count_nonzero(arr[arr <= cutoff]) / arr.size


def coverage(lengths, cutoff):
    """subtle: sorts the caller's list in place."""
    from bisect import bisect_right

    lengths.sort()
    return bisect_right(lengths, cutoff) / len(lengths)
