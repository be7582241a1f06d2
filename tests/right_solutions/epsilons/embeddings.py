import numpy as np

EPS = 1e-8


def one_hot(ids, size):
    out = np.zeros((*ids.shape, size), dtype=np.float32)
    np.put_along_axis(out, ids[..., None], 1.0, axis=-1)
    return out


def embedding_lookup(table, ids):
    if ((ids < 0) | (ids >= table.shape[0])).any():
        raise IndexError("index out of range in self")
    return table[ids.reshape(-1)].reshape(*ids.shape, table.shape[1])


def embedding_backward(grad, ids, size):
    grad_weight = np.zeros((size, grad.shape[-1]), dtype=grad.dtype)
    np.add.at(grad_weight, ids, grad)
    return grad_weight


def cosine_similarity(a, b):
    return (a * b).sum(-1) / (np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1) + EPS)


def cosine_distance(a, b):
    a = a / np.linalg.norm(a, axis=-1, keepdims=True).clip(min=EPS)
    b = b / np.linalg.norm(b, axis=-1, keepdims=True).clip(min=EPS)
    return (1.0 - (a * b).sum(-1)).clip(0.0, 2.0)


def nearest(table, query, k, exclude=()):
    scores = cosine_similarity(table, query[None])
    scores[list(exclude)] = -np.inf
    topk = np.argsort(scores)[::-1][:k]
    return list(topk[np.isfinite(scores[topk])])


def analogy(table, a, b, c, k=1):
    normed = table / (np.linalg.norm(table, axis=1, keepdims=True) + EPS)
    return nearest(normed, normed[b] - normed[a] + normed[c], k, exclude=[a, b, c])
