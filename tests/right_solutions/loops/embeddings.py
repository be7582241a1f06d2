import math

import numpy as np


def one_hot(ids, size):
    result = np.zeros(ids.shape + (size,))
    for position in np.ndindex(ids.shape):
        result[position][ids[position]] = 1
    return result


def embedding_lookup(table, ids):
    result = np.zeros(ids.shape + (table.shape[1],))
    for position in np.ndindex(ids.shape):
        i = ids[position]
        if i < 0 or i >= len(table):
            raise IndexError("no such id")
        result[position] = table[i]
    return result


def embedding_backward(grad, ids, size):
    result = np.zeros((size, grad.shape[-1]))
    for position in np.ndindex(ids.shape):
        for e in range(grad.shape[-1]):
            result[ids[position]][e] += grad[position][e]
    return result


def cosine_similarity(a, b):
    a, b = np.broadcast_arrays(a, b)
    result = np.zeros(a.shape[:-1])
    for position in np.ndindex(result.shape):
        dot = 0.0
        aa = 0.0
        bb = 0.0
        for p, q in zip(a[position], b[position]):
            dot += p * q
            aa += p * p
            bb += q * q
        if aa > 0 and bb > 0:
            result[position] = dot / (math.sqrt(aa) * math.sqrt(bb))
    if result.ndim == 0:
        return float(result)
    return result


def cosine_distance(a, b):
    return 1 - cosine_similarity(a, b)


def nearest(table, query, k, exclude=()):
    pairs = []
    for i in range(len(table)):
        if i not in exclude:
            pairs.append((cosine_distance(table[i], query), i))
    pairs.sort()
    best = []
    for pair in pairs[:k]:
        best.append(pair[1])
    return best


def analogy(table, a, b, c, k=1):
    query = []
    norm_a = math.hypot(*table[a])
    norm_b = math.hypot(*table[b])
    norm_c = math.hypot(*table[c])
    for e in range(len(table[a])):
        query.append(table[b][e] / norm_b - table[a][e] / norm_a + table[c][e] / norm_c)
    return nearest(table, np.array(query), k, [a, b, c])
