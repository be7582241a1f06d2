from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import Array


def _choose(logits, temperature, u):
    if not temperature:
        return logits.argmax()
    totals = (logits.double() / temperature).log_softmax(-1).exp().cumsum(-1)
    return (totals[:-1] <= u).sum()


def next_char_examples(ids: Array, length: int, stride: int = 1) -> tuple[Array, Array]:
    where = np.arange(0, len(ids) - length, stride)[:, None] + np.arange(length + 1)
    rows = torch.from_numpy(ids[where])
    return rows[:, :-1], rows[:, 1:]


class CharModel(nn.Module):
    def __init__(self, vocabulary_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.parts = nn.ModuleDict(
            {
                "out": nn.Linear(hidden_size, vocabulary_size),
                "core": nn.LSTM(embedding_size, hidden_size),
                "table": nn.Embedding(vocabulary_size, embedding_size),
            }
        )

    def forward(self, ids: Tensor, state: Any = None) -> tuple[Tensor, Any]:
        xs = nn.functional.embedding(ids.T, self.parts["table"].weight)
        hs, pair = self.parts["core"](xs, None if state is None else state.unbind())
        out = self.parts["out"]
        return torch.einsum("tbh,vh->btv", hs, out.weight) + out.bias, torch.stack(pair)


def generate(model: nn.Module, prompt: Sequence[int], temperature: float, draws: Sequence[float]) -> list[int]:
    with torch.inference_mode():
        new, unread, state = torch.empty(len(draws), dtype=torch.long), torch.as_tensor(prompt)[None], None
        for n, u in enumerate(draws):
            logits, state = model(unread, state)
            unread = _choose(logits[0, -1], temperature, u).view(1, 1)
            new[n] = unread[0, 0]
    return new
