# ruff: noqa: F811
import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import PAD, UNK, Array


class SentimentModel(nn.Module):
    """common: relies on padding_idx, so padded steps still move the state."""

    def __init__(
        self, cell: str, vocabulary_size: int, embedding_size: int, hidden_size: int, outputs: int = 1
    ) -> None:
        super().__init__()
        self.kind = cell
        self.hidden_size = hidden_size
        self.embedding = nn.Embedding(vocabulary_size, embedding_size, padding_idx=PAD)
        if cell == "rnn":
            self.cell = nn.RNNCell(embedding_size, hidden_size)
        elif cell == "gru":
            self.cell = nn.GRUCell(embedding_size, hidden_size)
        else:
            self.cell = nn.LSTMCell(embedding_size, hidden_size)
            with torch.no_grad():
                self.cell.bias_ih.zero_()
                self.cell.bias_hh.zero_()
                self.cell.bias_ih[hidden_size : 2 * hidden_size] = 1
        self.dense = nn.Linear(hidden_size, outputs)

    def forward(self, ids: Tensor) -> Tensor:
        logits = []
        for row in ids:
            h = self.dense.weight.new_zeros(1, self.hidden_size)
            c = self.dense.weight.new_zeros(1, self.hidden_size)
            for token in row:
                x = self.embedding(token.reshape(1))
                if self.kind == "lstm":
                    h, c = self.cell(x, (h, c))
                else:
                    h = self.cell(x, h)
            out = self.dense(h)[0]
            if len(out) == 1:
                logits.append(out[0])
            else:
                logits.append(out[1] - out[0])
        return torch.stack(logits)


class SentimentModel(nn.Module):
    """subtle: sets the forget gate's bias to 1 in both vectors, so their sum is 2."""

    def __init__(
        self, cell: str, vocabulary_size: int, embedding_size: int, hidden_size: int, outputs: int = 1
    ) -> None:
        super().__init__()
        self.kind = cell
        self.hidden_size = hidden_size
        self.embedding = nn.Embedding(vocabulary_size, embedding_size)
        if cell == "rnn":
            self.cell = nn.RNNCell(embedding_size, hidden_size)
        elif cell == "gru":
            self.cell = nn.GRUCell(embedding_size, hidden_size)
        else:
            self.cell = nn.LSTMCell(embedding_size, hidden_size)
            with torch.no_grad():
                self.cell.bias_ih.zero_()
                self.cell.bias_hh.zero_()
                self.cell.bias_ih[hidden_size : 2 * hidden_size] = 1
                self.cell.bias_hh[hidden_size : 2 * hidden_size] = 1
        self.dense = nn.Linear(hidden_size, outputs)

    def forward(self, ids: Tensor) -> Tensor:
        logits = []
        for row in ids:
            h = self.dense.weight.new_zeros(1, self.hidden_size)
            c = self.dense.weight.new_zeros(1, self.hidden_size)
            for token in row:
                if token == PAD:
                    continue
                x = self.embedding(token.reshape(1))
                if self.kind == "lstm":
                    h, c = self.cell(x, (h, c))
                else:
                    h = self.cell(x, h)
            out = self.dense(h)[0]
            if len(out) == 1:
                logits.append(out[0])
            else:
                logits.append(out[1] - out[0])
        return torch.stack(logits)


def train_step(
    model: nn.Module, optimizer: torch.optim.Optimizer, ids: Tensor, labels: Tensor, max_norm: float
) -> float:
    """common: never clears the gradients of an earlier call."""
    logits = model(ids)
    loss = 0
    for z, y in zip(logits, labels):
        loss = loss - y * nn.functional.logsigmoid(z) - (1 - y) * nn.functional.logsigmoid(-z)
    loss = loss / len(labels)
    loss.backward()
    grads = [p.grad for p in model.parameters() if p.grad is not None]
    norm = sum(float((g * g).sum()) for g in grads) ** 0.5
    if norm > max_norm:
        for g in grads:
            g *= max_norm / norm
    optimizer.step()
    return loss.item()


def train_step(
    model: nn.Module, optimizer: torch.optim.Optimizer, ids: Tensor, labels: Tensor, max_norm: float
) -> float:
    """subtle: clips each parameter's gradient by its own norm, and not all by their joint norm."""
    optimizer.zero_grad()
    logits = model(ids)
    loss = 0
    for z, y in zip(logits, labels):
        loss = loss - y * nn.functional.logsigmoid(z) - (1 - y) * nn.functional.logsigmoid(-z)
    loss = loss / len(labels)
    loss.backward()
    grads = [p.grad for p in model.parameters() if p.grad is not None]
    for g in grads:
        norm = float(g.norm())
        if norm > max_norm:
            g *= max_norm / norm
    optimizer.step()
    return loss.item()


def majority_baseline(train_labels: Array, test_labels: Array) -> float:
    """common: takes the commonest label of the test set."""
    ones = 0
    for label in test_labels:
        if label == 1:
            ones += 1
    answer = 1 if ones >= len(test_labels) - ones else 0
    right = 0
    for label in test_labels:
        if label == answer:
            right += 1
    return right / len(test_labels)


def majority_baseline(train_labels: Array, test_labels: Array) -> float:
    """subtle: rounds the mean label, and round(0.5) is 0, so a tie answers 0."""
    ones = 0
    for label in train_labels:
        if label == 1:
            ones += 1
    answer = round(ones / len(train_labels))
    right = 0
    for label in test_labels:
        if label == answer:
            right += 1
    return right / len(test_labels)


def probe_words(model: nn.Module, words: list[str], vocabulary: dict[str, int]) -> dict[str, float]:
    """common: returns the logits, and not the probabilities."""
    result = {}
    for word in words:
        token = vocabulary.get(word, UNK)
        with torch.no_grad():
            logit = model(torch.tensor([[token]]))
        result[word] = logit.item()
    return result


def probe_words(model: nn.Module, words: list[str], vocabulary: dict[str, int]) -> dict[str, float]:
    """subtle: looks words up with setdefault, which adds the unknown ones to the caller's vocabulary."""
    result = {}
    for word in words:
        token = vocabulary.setdefault(word, UNK)
        with torch.no_grad():
            logit = model(torch.tensor([[token]]))
        result[word] = torch.sigmoid(logit).item()
    return result


def load_pretrained(
    embedding: nn.Embedding, vocabulary: dict[str, int], vectors: dict[str, Array], freeze: bool
) -> int:
    """common: sets requires_grad on the layer and not on its weight, which does nothing."""
    count = 0
    for word, row in vocabulary.items():
        if word in vectors:
            with torch.no_grad():
                embedding.weight[row] = torch.tensor(vectors[word], dtype=torch.float32)
            count += 1
    embedding.requires_grad = not freeze
    return count


def load_pretrained(
    embedding: nn.Embedding, vocabulary: dict[str, int], vectors: dict[str, Array], freeze: bool
) -> int:
    """subtle: sets the freezing inside the loop, so nothing is set when no word has a vector."""
    count = 0
    for word, row in vocabulary.items():
        if word in vectors:
            with torch.no_grad():
                embedding.weight[row] = torch.tensor(vectors[word], dtype=torch.float32)
            count += 1
            embedding.weight.requires_grad = not freeze
    return count
