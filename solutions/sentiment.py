"""Reference for exercises/sentiment.py."""

import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import PAD, UNK, Array


class SentimentModel(nn.Module):
    def __init__(
        self, cell: str, vocabulary_size: int, embedding_size: int, hidden_size: int, outputs: int = 1
    ) -> None:
        super().__init__()
        layers = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}
        self.embedding = nn.Embedding(vocabulary_size, embedding_size)
        self.recurrent = layers[cell](embedding_size, hidden_size, batch_first=True)
        self.dense = nn.Linear(hidden_size, outputs)
        if cell == "lstm":
            with torch.no_grad():
                self.recurrent.bias_ih_l0.zero_()
                self.recurrent.bias_hh_l0.zero_()
                self.recurrent.bias_ih_l0[hidden_size : 2 * hidden_size] = 1

    def forward(self, ids: Tensor) -> Tensor:
        # With the words moved to the front, no padding comes before the state that is read. On a CPU this is up to
        # four times as fast as packing.
        words_first = ids.gather(1, torch.argsort(ids == PAD, dim=1, stable=True))
        lengths = (ids != PAD).sum(dim=1)
        states, _ = self.recurrent(self.embedding(words_first))
        last = states[torch.arange(len(ids)), lengths - 1]
        scores = self.dense(last)
        return scores[:, 0] if scores.shape[1] == 1 else scores[:, 1] - scores[:, 0]


def train_step(
    model: nn.Module, optimizer: torch.optim.Optimizer, ids: Tensor, labels: Tensor, max_norm: float
) -> float:
    optimizer.zero_grad()
    loss = nn.functional.binary_cross_entropy_with_logits(model(ids), labels)
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), max_norm)
    optimizer.step()
    return loss.item()


def majority_baseline(train_labels: Array, test_labels: Array) -> float:
    guess = 1 if np.mean(train_labels) >= 0.5 else 0
    return float(np.mean(np.asarray(test_labels) == guess))


def probe_words(model: nn.Module, words: list[str], vocabulary: dict[str, int]) -> dict[str, float]:
    reviews = torch.tensor([[vocabulary.get(word, UNK)] for word in words])
    with torch.no_grad():
        probabilities = torch.sigmoid(model(reviews))
    return dict(zip(words, probabilities.tolist(), strict=True))


def load_pretrained(
    embedding: nn.Embedding, vocabulary: dict[str, int], vectors: dict[str, Array], freeze: bool
) -> int:
    found = [word for word in vocabulary if word in vectors]
    with torch.no_grad():
        for word in found:
            embedding.weight[vocabulary[word]] = torch.tensor(vectors[word])
    embedding.weight.requires_grad_(not freeze)
    return len(found)
