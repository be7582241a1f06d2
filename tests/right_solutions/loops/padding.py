import numpy as np

from exercises.given import PAD, START, UNK, UNUSED


def build_vocabulary(texts, size):
    counts = {}
    for text in texts:
        for word in text:
            if word in counts:
                counts[word] += 1
            else:
                counts[word] = 1
    vocabulary = {}
    next_id = 4
    while next_id < size and len(counts) > 0:
        best = None
        for word in counts:
            if best is None or counts[word] > counts[best] or (counts[word] == counts[best] and word < best):
                best = word
        vocabulary[best] = next_id
        del counts[best]
        next_id += 1
    return vocabulary


def encode(words, vocabulary):
    ids = [START]
    for word in words:
        if word in vocabulary:
            ids.append(vocabulary[word])
        else:
            ids.append(UNK)
    return ids


def decode(ids, vocabulary):
    words = []
    for i in ids:
        if i == PAD:
            continue
        elif i == START:
            words.append("<START>")
        elif i == UNK:
            words.append("<UNK>")
        elif i == UNUSED:
            words.append("<UNUSED>")
        else:
            for word in vocabulary:
                if vocabulary[word] == i:
                    words.append(word)
    return words


def pad_sequences(sequences, length, padding="pre", truncating="pre", value=0):
    if padding != "pre" and padding != "post":
        raise ValueError("bad padding")
    if truncating != "pre" and truncating != "post":
        raise ValueError("bad truncating")
    result = np.zeros((len(sequences), length), dtype=int)
    for i in range(len(sequences)):
        row = list(sequences[i])
        while len(row) > length:
            if truncating == "pre":
                row.pop(0)
            else:
                row.pop()
        while len(row) < length:
            if padding == "pre":
                row.insert(0, value)
            else:
                row.append(value)
        for j in range(length):
            result[i][j] = row[j]
    return result


def coverage(lengths, cutoff):
    whole = 0
    for n in lengths:
        if n <= cutoff:
            whole += 1
    return whole / len(lengths)
