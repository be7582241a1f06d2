"""Runs a CharModel with known weights, and gives `generate` a model that is small enough to follow by hand."""

import random

import torch
from torch import nn

_LAYERS = {"embedding": (nn.Embedding,), "lstm": (nn.LSTM, nn.LSTMCell), "dense": (nn.Linear,)}


def first_two_rows(next_char_examples, ids, length, stride=1):
    """The first two rows of the inputs and of the targets, however many follow."""
    result = next_char_examples(ids, length, stride)
    return None if result is None else tuple(rows[:2] for rows in result)


def _parameters(model):
    """The parameters of each layer, in PyTorch's order."""
    found = {}
    for name, kinds in _LAYERS.items():
        layers = [layer for layer in model.modules() if isinstance(layer, kinds)]
        if len(layers) != 1:
            raise TypeError(f"the model needs exactly one nn.{kinds[0].__name__} as an attribute; it has {len(layers)}")
        found[name] = list(layers[0].parameters())
    if len(list(model.parameters())) != sum(map(len, found.values())):
        raise TypeError("the model has parameters outside its three layers")
    return found


def _with_weights(model, seed):
    """The model with weights between -1 and 1 that depend on the seed alone. It keeps its own dtype."""
    numbers = random.Random(seed)
    for layer in _parameters(model).values():
        for weights in layer:
            values = [2 * numbers.random() - 1 for _ in range(weights.numel())]
            weights.detach().copy_(torch.tensor(values).view_as(weights))
    return model.eval()


def _logits(result):
    logits = result[0] if isinstance(result, (tuple, list)) else result
    if not isinstance(logits, torch.Tensor):
        raise TypeError(f"forward must return a tensor of logits and the state, not {type(logits).__name__}")
    return logits.double()


def parameter_shapes(CharModel, sizes):
    """The shapes of each layer's parameters. sizes is (V, E, H)."""
    found = _parameters(CharModel(*sizes))
    return {name: [tuple(weights.shape) for weights in layer] for name, layer in found.items()}


def logits(CharModel, sizes, weight_seed, ids):
    """The logits for these ids, from a model whose weights are set from the seed."""
    return _logits(_with_weights(CharModel(*sizes), weight_seed)(torch.tensor(ids, dtype=torch.long)))


def logits_in_pieces(CharModel, sizes, weight_seed, pieces):
    """Each piece's logits, with the state handed on; and then those of the first piece again, without a state."""
    model = _with_weights(CharModel(*sizes), weight_seed)
    pieces = [torch.tensor(piece, dtype=torch.long) for piece in pieces]
    found, state = [], None
    for piece in pieces:
        result = model(piece, state)
        if not isinstance(result, (tuple, list)) or len(result) != 2:
            raise TypeError("forward must return two things: the logits and the state")
        found.append(_logits(result))
        state = result[1]
    return [*found, _logits(model(pieces[0]))]


def gradients(CharModel, sizes, weight_seed, ids):
    """The gradient of the sum of the squared logits, for each parameter of each layer."""
    model = _with_weights(CharModel(*sizes), weight_seed).train()
    _logits(model(torch.tensor(ids, dtype=torch.long))).square().sum().backward()
    return {
        name: [(torch.zeros_like(weights) if weights.grad is None else weights.grad).double() for weights in layer]
        for name, layer in _parameters(model).items()
    }


class _TableModel(nn.Module):
    """It starts at row 0. Reading an id takes it to row moves[row][id], and its logits are then scores[row]."""

    def __init__(self, scores, moves):
        super().__init__()
        self.scores = nn.Parameter(torch.tensor(scores, dtype=torch.float32))
        self.moves = moves
        self.characters_read = 0

    def forward(self, ids, state=None):
        if not isinstance(ids, torch.Tensor):
            raise TypeError(f"the model takes a tensor of ids, not {type(ids).__name__}")
        if ids.ndim != 2 or len(ids) != 1 or not ids.numel() or ids.dtype not in (torch.int64, torch.int32):
            raise ValueError(f"the model takes integer ids of shape (1, T), not {ids.dtype} of {tuple(ids.shape)}")
        rows = [0 if state is None else int(state[0])]
        for each in ids.tolist()[0]:
            rows.append(self.moves[rows[-1]][each])
        self.characters_read += ids.numel()
        last = torch.full((1, 1, 1), float(rows[-1]))
        return self.scores.index_select(0, torch.tensor(rows[1:]))[None], (last, last)  # a pair, like an LSTM's


def generate_from_table(generate, scores, prompt, temperature, draws):
    """The model has no memory: after an id, its logits are scores[id]."""
    moves = [range(len(scores))] * len(scores)
    return generate(_TableModel(scores, moves), prompt, temperature, draws)


def generate_with_memory(generate, scores, moves, prompt, temperature, draws):
    """The new ids from a model whose logits depend on all that it has read, and whether it read anything twice."""
    model, whole_text = _TableModel(scores, moves), len(prompt) + len(draws)
    new_ids = generate(model, prompt, temperature, draws)
    return {"new ids": new_ids, "read a character twice": model.characters_read > whole_text}
