# ruff: noqa: F811, F821
import numpy as np


def one_hot(ids, size):
    """common: indexes with arange(len(ids)), which works for one axis only."""
    out = np.zeros((len(ids), size))
    out[np.arange(len(ids)), ids] = 1
    return out


def one_hot(ids, size):
    """common: takes the width from the largest id instead of size."""
    return np.eye(ids.max() + 1)[ids]


def one_hot(ids, size):
    """subtle: sets every id that occurs at every position, by indexing with an ellipsis."""
    vectors = np.zeros((*ids.shape, size), dtype=int)
    vectors[..., ids] = 1
    return vectors


def one_hot(ids, size):
    """subtle: squeezes the result, which loses a batch or time axis of length 1."""
    hits = np.atleast_2d(ids)[..., None] == np.arange(size)
    return hits.squeeze().astype(float)


def embedding_lookup(table, ids):
    """common: leaves the range check to NumPy, which accepts negative ids."""
    try:
        return np.take(table, ids, axis=0)
    except IndexError:
        raise IndexError("id outside the vocabulary")


def embedding_lookup(table, ids):
    """common: raises ValueError instead of IndexError."""
    V, E = table.shape
    if np.any(ids < 0) or np.any(ids > V - 1):
        raise ValueError("invalid id")
    return table[ids, :]


def embedding_lookup(table, ids):
    """subtle: compares ids.any() with 0, so negative ids are never noticed."""
    if ids.any() < 0 or ids.max() >= len(table):
        raise IndexError("id out of range")
    rows = [table[i] for i in ids.flat]
    return np.reshape(rows, ids.shape + table.shape[1:])


def embedding_lookup(table, ids):
    """subtle: checks with the built-in min and max, which fail on a batch."""
    if min(ids) < 0 or max(ids) >= table.shape[0]:
        raise IndexError
    return table[ids]


def embedding_backward(grad, ids, size):
    """common: += with a fancy index counts a repeated id once."""
    dW = np.zeros((size, grad.shape[-1]))
    dW[ids.ravel()] += grad.reshape(ids.size, -1)
    return dW


def embedding_backward(grad, ids, size):
    """common: averages over an id's positions instead of summing."""
    table = np.zeros((size, grad.shape[-1]))
    for v in np.unique(ids):
        table[v] = grad[ids == v].mean(axis=0)
    return table


def embedding_backward(grad, ids, size):
    """subtle: bincount without minlength drops the rows after the largest id."""
    columns = [np.bincount(ids.ravel(), weights=grad[..., e].ravel()) for e in range(grad.shape[-1])]
    return np.column_stack(columns)


def embedding_backward(grad, ids, size):
    """subtle: adds into views of grad, so a repeated id changes the argument."""
    sums = {}
    for i, g in zip(ids.flatten(), grad.reshape(-1, grad.shape[-1])):
        if i in sums:
            sums[i] += g
        else:
            sums[i] = g
    return np.array([sums.get(v, np.zeros(grad.shape[-1])) for v in range(size)])


def cosine_similarity(a, b):
    """common: takes the norms of the whole arrays, with no axis."""
    top = np.sum(a * b, axis=-1)
    bottom = np.linalg.norm(a) * np.linalg.norm(b)
    return top / bottom if bottom else np.zeros_like(top)


def cosine_similarity(a, b):
    """common: has no guard, so a zero vector gives NaN."""

    def unit(v):
        return v / np.sqrt((v**2).sum(axis=-1, keepdims=True))

    return (unit(a) * unit(b)).sum(axis=-1)


def cosine_similarity(a, b):
    """subtle: one zero vector makes every similarity 0."""
    lengths = np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1)
    if not np.all(lengths):
        return np.zeros(np.shape(lengths))
    return np.einsum("...i,...i", a, b) / lengths


def cosine_similarity(a, b):
    """subtle: patches zero norms by assignment, which fails on the scalar that two single vectors give."""
    denom = np.sqrt(np.sum(a * a, -1)) * np.sqrt(np.sum(b * b, -1))
    denom[denom == 0] = 1
    return np.sum(a * b, -1) / denom


def cosine_distance(a, b):
    """common: takes the absolute similarity, so opposite directions have distance 0."""
    sim = cosine_similarity(a, b)
    return 1 - abs(sim)


def cosine_distance(a, b):
    """common: clips the distance to 0 ... 1."""
    return np.clip(1.0 - cosine_similarity(a, b), 0, 1)


def cosine_distance(a, b):
    """subtle: turns NaN into 0 after subtracting, so a zero vector has distance 0."""
    with np.errstate(all="ignore"):
        d = 1 - (a * b).sum(-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)
    return np.nan_to_num(d)


def cosine_distance(a, b):
    """subtle: uses half the squared distance of the unit vectors, which is 0.5 for a zero vector."""
    u = a / np.maximum(np.linalg.norm(a, axis=-1, keepdims=True), 1e-12)
    v = b / np.maximum(np.linalg.norm(b, axis=-1, keepdims=True), 1e-12)
    return 0.5 * np.square(u - v).sum(axis=-1)


def nearest(table, query, k, exclude=()):
    """common: ranks by the dot product, so long rows win."""
    import heapq

    return heapq.nlargest(k, set(range(len(table))) - set(exclude), key=lambda i: table[i] @ query)


def nearest(table, query, k, exclude=()):
    """common: removes the excluded ids after taking the top k, so none take their places."""
    best = np.argsort(cosine_distance(table, query))[:k]
    return [int(i) for i in best if i not in exclude]


def nearest(table, query, k, exclude=()):
    """subtle: masks with -inf, so excluded ids come back when fewer than k rows remain."""
    sims = cosine_similarity(table, query)
    for i in exclude:
        sims[i] = float("-inf")
    return np.argsort(-sims)[:k].tolist()


def nearest(table, query, k, exclude=()):
    """subtle: argpartition finds the best k, but they are never put in order."""
    allowed = np.setdiff1d(np.arange(len(table)), list(exclude)).astype(int)
    distances = 1 - cosine_similarity(table, query)[allowed]
    if k >= len(allowed):
        return allowed[distances.argsort()]
    return allowed[np.argpartition(distances, -1 + k)[:k]]


def analogy(table, a, b, c, k=1):
    """common: builds the query from the raw rows."""
    offset = table[b] - table[a]
    return nearest(table, table[c] + offset, k, exclude=(a, b, c))


def analogy(table, a, b, c, k=1):
    """common: computes a - b + c, as in "king - man + woman" read from left to right."""
    king, man, woman = (table[i] / np.linalg.norm(table[i]) for i in (a, b, c))
    return nearest(table, king - man + woman, k, [a, b, c])


def analogy(table, a, b, c, k=1):
    """subtle: normalises the three rows in place, which changes the table."""
    va, vb, vc = table[a], table[b], table[c]
    for v in (va, vb, vc):
        v /= np.sqrt(v.dot(v))
    return nearest(table, vb - va + vc, k, exclude=[a, b, c])


def analogy(table, a, b, c, k=1):
    """subtle: keeps the signs in a dict by id, so a repeated id counts once."""
    signs = {a: -1, b: 1, c: 1}
    query = sum(sign * table[i] / np.linalg.norm(table[i]) for i, sign in signs.items())
    return nearest(table, query, k, list(signs))
