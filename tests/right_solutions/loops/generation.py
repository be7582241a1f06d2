from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import Array


def next_char_examples(ids: Array, length: int, stride: int = 1) -> tuple[Array, Array]:
    inputs, targets = [], []
    for start in range(0, len(ids) - length, stride):
        inputs.append(ids[start : start + length])
        targets.append(ids[start + 1 : start + length + 1])
    return np.array(inputs, dtype=int).reshape(-1, length), np.array(targets, dtype=int).reshape(-1, length)


class CharModel(nn.Module):
    def __init__(self, vocabulary_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, embedding_size)
        self.cell = nn.LSTMCell(embedding_size, hidden_size)
        self.dense = nn.Linear(hidden_size, vocabulary_size)

    def forward(self, ids: Tensor, state: Any = None) -> tuple[Tensor, Any]:
        logits = []
        for t in range(ids.shape[1]):
            state = self.cell(self.embedding(ids[:, t]), state)
            logits.append(self.dense(state[0]))
        return torch.stack(logits, dim=1), state


def generate(model: nn.Module, prompt: Sequence[int], temperature: float, draws: Sequence[float]) -> list[int]:
    result = []
    state = None
    with torch.no_grad():
        for token in prompt:
            logits, state = model(torch.tensor([[token]]), state)
        for u in draws:
            scores = logits[0, -1]
            if temperature == 0:
                choice = int(scores.argmax())
            else:
                p = torch.softmax(scores / temperature, dim=0).tolist()
                choice = len(p) - 1
                total = 0.0
                for i in range(len(p)):
                    total += p[i]
                    if total > u:
                        choice = i
                        break
            result.append(choice)
            logits, state = model(torch.tensor([[choice]]), state)
    return result
