"""Builds models from plain numbers, runs the student's code on them, and hands back plain numbers."""

import functools

import numpy as np
import torch
from torch import nn

from exercises.given import PAD


def _in_float64(adapter):
    """Run in float64, unless the student's code insists on float32, as `.float()` does. That is no mistake."""

    def run(dtype, *args, **kwargs):
        before = torch.get_default_dtype()
        torch.set_default_dtype(dtype)
        try:
            return adapter(*args, **kwargs)
        finally:
            torch.set_default_dtype(before)

    @functools.wraps(adapter)
    def in_either(*args, **kwargs):
        try:
            return run(torch.float64, *args, **kwargs)
        except (RuntimeError, ValueError) as error:
            if not any(word in str(error).lower() for word in ("dtype", "double", "float")):
                raise
        return run(torch.float32, *args, **kwargs)

    return in_either


def _floats(values):
    return torch.tensor(values, dtype=torch.get_default_dtype())


def _layer(model, name, *kinds):
    found = [module for module in model.modules() if isinstance(module, kinds)]
    if len(found) != 1:
        raise TypeError(f"the model must have exactly one {name}, and it has {len(found)}")
    return found[0]


def _parameters(model):
    """The model's parameters under the names that the checks use, whatever the student calls the layers."""
    layers = {
        "embedding": _layer(model, "nn.Embedding", nn.Embedding),
        "recurrent": _layer(model, "recurrent layer or cell", nn.RNNBase, nn.RNNCellBase),
        "dense": _layer(model, "nn.Linear", nn.Linear),
    }
    return {
        f"{role}.{name.removesuffix('_l0')}": parameter
        for role, layer in layers.items()
        for name, parameter in layer.named_parameters()
    }


def _model_with(model_class, cell, weights):
    vocabulary_size, embedding_size = weights["embedding.weight"].shape
    outputs, hidden_size = weights["dense.weight"].shape
    model = model_class(cell, vocabulary_size, embedding_size, hidden_size, outputs)
    parameters = _parameters(model)
    for name in (*weights, *parameters):
        own, wanted = (tuple(side[name].shape) if name in side else "none" for side in (parameters, weights))
        if own != wanted:
            raise TypeError(f"the shape of {name} in this {cell} model should be {wanted}, and it is {own}")
        with torch.no_grad():
            parameters[name].copy_(_floats(weights[name]))
    return model


@_in_float64
def logits(model_class, cell, ids, weights):
    """The logits of a model that holds these weights. It is asked twice, and must not remember the first time."""
    model = _model_with(model_class, cell, weights).eval()
    with torch.no_grad():
        model(torch.tensor(ids))
        return model(torch.from_numpy(ids))


@_in_float64
def gradients(model_class, cell, ids, weights):
    """Each parameter's gradient of the sum of the logits."""
    model = _model_with(model_class, cell, weights)
    total = model(torch.from_numpy(ids)).sum()
    if total.requires_grad:
        total.backward()
    return {
        name: torch.zeros_like(parameter) if parameter.grad is None else parameter.grad.to_dense()
        for name, parameter in _parameters(model).items()
    }


def parameter_count(model_class, cell, vocabulary_size, embedding_size, hidden_size, *outputs):
    """The number of entries in all the model's parameters."""
    model = model_class(cell, vocabulary_size, embedding_size, hidden_size, *outputs)
    return sum(parameter.numel() for parameter in model.parameters())


def new_lstm_bias(model_class, hidden_size):
    """The sum of a new LSTM's two bias vectors. An entry that differs between two new models reads "random"."""
    sums = []
    for _ in range(2):
        parameters = _parameters(model_class("lstm", 5, 2, hidden_size))
        sums.append((parameters["recurrent.bias_ih"] + parameters["recurrent.bias_hh"]).tolist())
    return [first if abs(first - second) < 1e-6 else "random" for first, second in zip(*sums, strict=True)]


def overwrites_initial_biases(model_class, cell):
    """Whether a new model's biases were overwritten: PyTorch's own sums of two are below 0.9, and not all 0."""
    parameters = _parameters(model_class(cell, 5, 2, 9))
    sums = parameters["recurrent.bias_ih"] + parameters["recurrent.bias_hh"]
    return bool(sums.abs().max() > 0.9 or not sums.any())


class _WordScores(nn.Module):
    """A model with no recurrence: the logit is a bias plus the scores of the review's words."""

    def __init__(self, scores, bias):
        super().__init__()
        self.scores, self.bias = nn.Parameter(_floats(scores)), nn.Parameter(_floats([bias]))

    def forward(self, ids):
        if not isinstance(ids, torch.Tensor) or ids.ndim != 2 or ids.is_floating_point():
            raise TypeError("the model takes a tensor of integers of shape (B, T)")
        return (self.scores[ids] * (ids != PAD)).sum(dim=1) + self.bias


@_in_float64
def _train(train_step, batches, max_norm, scores, bias, learning_rate, momentum=0.0, frozen_scores=False):
    model = _WordScores(scores, bias)
    model.scores.requires_grad_(not frozen_scores)
    optimizer = torch.optim.SGD(model.parameters(), learning_rate, momentum)
    losses = [train_step(model, optimizer, torch.from_numpy(ids), _floats(labels), max_norm) for ids, labels in batches]
    return losses, {"scores": model.scores, "bias": model.bias}


def returned_loss(train_step, ids, labels, scores, bias):
    """What one step returns, for a model whose logit is the bias plus the scores of the review's words."""
    return _train(train_step, [(ids, labels)], 1000.0, scores, bias, 0.5)[0][0]


def _with_type(number):
    """A tensor would arrive as a plain number."""
    return {"value": number, "type": "float" if isinstance(number, float) else type(number).__name__}


def loss_and_its_type(train_step, ids, labels, scores, bias):
    """What one step returns, and the name of its type."""
    return _with_type(returned_loss(train_step, ids, labels, scores, bias))


def weights_after(train_step, batches, max_norm, scores, bias, learning_rate, momentum=0.0, frozen_scores=False):
    """The parameters after one step of SGD on each batch of (ids, labels). The logit is bias + the words' scores."""
    return _train(train_step, batches, max_norm, scores, bias, learning_rate, momentum, frozen_scores)[1]


def probe(probe_words, words, vocabulary, scores, bias):
    """Probe a model whose logit is the bias plus the scores of the review's words."""
    return _each(_bare_number, probe_words(_WordScores(scores, bias), words, vocabulary))


def probe_and_its_types(probe_words, words, vocabulary, scores, bias):
    """Each word's probability, and the name of its type."""
    return _each(_with_type, probe_words(_WordScores(scores, bias), words, vocabulary))


def _each(change, result):
    return {word: change(value) for word, value in result.items()} if isinstance(result, dict) else result


def _bare_number(value):
    """So that a missing `.item()` costs only the check of the types."""
    return value.item() if isinstance(value, (torch.Tensor, np.ndarray)) and set(value.shape) <= {1} else value


def _load(load_pretrained, table, vocabulary, vectors, freeze, was_frozen):
    embedding = nn.Embedding.from_pretrained(torch.tensor(table, dtype=torch.float32), freeze=was_frozen)
    return embedding, load_pretrained(embedding, vocabulary, vectors, freeze)


def loaded_table(load_pretrained, table, vocabulary, vectors, freeze):
    """The rows, after loading, of a layer that began as `table`."""
    return _load(load_pretrained, table, vocabulary, vectors, freeze, False)[0].weight


def returned_count(load_pretrained, table, vocabulary, vectors):
    """What the function returns, for a layer that began as `table`."""
    return _load(load_pretrained, table, vocabulary, vectors, False, False)[1]


def loaded_layer(load_pretrained, table, vocabulary, vectors, freeze, was_frozen):
    """Whether training reaches the layer after loading, and its dtype."""
    embedding, _ = _load(load_pretrained, table, vocabulary, vectors, freeze, was_frozen)
    rows = embedding(torch.tensor(np.arange(len(table))))
    if rows.requires_grad:
        rows.sum().backward()
    return {"takes a gradient": embedding.weight.grad is not None, "dtype": str(embedding.weight.dtype)}
