import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import PAD, UNK, Array


def _pack(table, ids):
    padding = ids == PAD
    words_first = ids.gather(1, padding.int().argsort(dim=1, stable=True))
    xs = nn.functional.embedding(words_first.T, table)
    return nn.utils.rnn.pack_padded_sequence(xs, (~padding).sum(1), enforce_sorted=False)


class SentimentModel(nn.Module):
    def __init__(
        self, cell: str, vocabulary_size: int, embedding_size: int, hidden_size: int, outputs: int = 1
    ) -> None:
        super().__init__()
        core = getattr(nn, cell.upper())(embedding_size, hidden_size)
        self.layers = nn.ModuleList(
            [nn.Linear(hidden_size, outputs), core, nn.Embedding(vocabulary_size, embedding_size)]
        )
        if cell == "lstm":
            for bias in core.bias_ih_l0, core.bias_hh_l0:
                bias.data.view(4, -1).copy_(torch.tensor([0, 0.5, 0, 0])[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        head, core, table = self.layers
        state = core(_pack(table.weight, ids))[1]
        out = nn.functional.linear((state[0] if isinstance(state, tuple) else state)[0], head.weight, head.bias)
        return torch.einsum("bk,k->b", out, out.new_tensor([-1, 1][-head.out_features :]))


def train_step(
    model: nn.Module, optimizer: torch.optim.Optimizer, ids: Tensor, labels: Tensor, max_norm: float
) -> float:
    loss = nn.functional.binary_cross_entropy_with_logits(model(ids), labels)
    model.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), max_norm)
    optimizer.step()
    optimizer.zero_grad()
    return float(loss.detach())


def majority_baseline(train_labels: Array, test_labels: Array) -> float:
    return np.mean(test_labels == (2 * train_labels.sum() >= train_labels.size))


def probe_words(model: nn.Module, words: list[str], vocabulary: dict[str, int]) -> dict[str, float]:
    with torch.inference_mode():
        ids = torch.from_numpy(np.array([vocabulary.get(word, UNK) for word in words]))[:, None]
        return dict(zip(words, model(ids).double().sigmoid().tolist()))


def load_pretrained(
    embedding: nn.Embedding, vocabulary: dict[str, int], vectors: dict[str, Array], freeze: bool
) -> int:
    found = sorted(vocabulary.keys() & vectors.keys())
    block = np.array([vectors[word] for word in found], np.float32).reshape(-1, embedding.embedding_dim)
    rows = torch.tensor([vocabulary[word] for word in found], dtype=torch.long)
    embedding.requires_grad_(not freeze).weight.detach().index_copy_(0, rows, torch.from_numpy(block))
    return len(found)
