import numpy as np


def _unit(v):
    norm = np.sqrt(np.einsum("...e,...e->...", v, v))[..., None]
    return np.divide(v, norm, out=np.zeros(v.shape), where=norm > 0)


def one_hot(ids, size):
    return np.equal.outer(ids, np.arange(size)).astype(np.uint8)


def embedding_lookup(table, ids):
    return np.take(table, np.where(ids < 0, len(table), ids.astype(np.intp)), axis=0)


def embedding_backward(grad, ids, size):
    width = grad.shape[-1]
    cells = ids.astype(np.intp)[..., None] * width + np.arange(width)
    return np.bincount(cells.ravel(), grad.ravel(), size * width).reshape(size, width)


def cosine_similarity(a, b):
    return np.einsum("...e,...e->...", _unit(a), _unit(b))


def cosine_distance(a, b):
    return np.subtract(1.0, cosine_similarity(a, b))


def nearest(table, query, k, exclude=()):
    order = np.argsort(_unit(table) @ -query)
    return order[np.isin(order, exclude, invert=True)][:k]


def analogy(table, a, b, c, k=1):
    ids = [a, b, c]
    return nearest(table, np.einsum("i,ie->e", [-1.0, 1.0, 1.0], _unit(table[ids])), k, ids)
