"""Reference for exercises/generation.py."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import Array


def next_char_examples(ids: Array, length: int, stride: int = 1) -> tuple[Array, Array]:
    ids = np.asarray(ids)
    starts = np.arange(0, len(ids) - length, stride)
    positions = starts[:, None] + np.arange(length)
    return ids[positions], ids[positions + 1]


class CharModel(nn.Module):
    def __init__(self, vocabulary_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, embedding_size)
        self.lstm = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.dense = nn.Linear(hidden_size, vocabulary_size)

    def forward(self, ids: Tensor, state: Any = None) -> tuple[Tensor, Any]:
        vectors = self.embedding(ids)
        outputs, after = self.lstm(vectors, state)
        logits = self.dense(outputs)
        return logits, after


def generate(model: nn.Module, prompt: Sequence[int], temperature: float, draws: Sequence[float]) -> list[int]:
    written: list[int] = []
    unread, state = list(prompt), None
    for u in draws:
        with torch.no_grad():
            logits, state = model(torch.tensor([unread]), state)
        scores = logits[0, -1].double()
        if temperature == 0:
            chosen = int(scores.argmax())
        else:
            probabilities = torch.softmax(scores / temperature, dim=0)
            passed = int((probabilities.cumsum(dim=0) <= u).sum())
            chosen = min(passed, len(scores) - 1)
        written.append(chosen)
        unread = [chosen]
    return written
