import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from exercises.given import Gate
from grading_tests.adapters import generation as adapters
from solutions.cells import lstm_step
from solutions.generation import CharModel, generate, next_char_examples
from solutions.sampling import sample_index, softmax_with_temperature


@pytest.fixture
def model():
    torch.manual_seed(0)
    model = CharModel(5, 3, 4).double()
    for weights in model.parameters():
        torch.nn.init.normal_(weights)
    return model


def numpy_logits(model, ids):
    """The model's equations, by the NumPy cell of the core."""
    table, W, U, b_input, b_hidden, dense, bias = (weights.detach().numpy() for weights in model.parameters())
    gates = [Gate(*parts) for parts in zip(*(np.split(m, 4, -1) for m in (W.T, U.T, b_input + b_hidden)), strict=True)]
    h = c = np.zeros((len(ids), U.shape[1]))
    logits = []
    for column in np.transpose(ids):
        h, c = lstm_step(table[column], h, c, *gates)
        logits.append(h @ dense.T + bias)
    return np.stack(logits, axis=1)


@pytest.mark.parametrize(("size", "length", "stride"), [(9, 3, 1), (9, 2, 3), (10, 2, 3), (4, 3, 2), (7, 1, 5)])
def test_examples_match_unfold(size, length, stride):
    ids = np.random.default_rng(0).permutation(size)
    rows = torch.tensor(ids).unfold(0, length + 1, stride).numpy()
    assert_array_equal(next_char_examples(ids, length, stride), (rows[:, :-1], rows[:, 1:]))


def test_model_matches_the_numpy_cell_whole_and_in_pieces(model):
    ids = torch.randint(5, (2, 6))
    _, state = model(ids[:, :4])
    assert_allclose(model(ids)[0].detach(), numpy_logits(model, ids.numpy()), atol=1e-13)
    assert_allclose(model(ids[:, 4:], state)[0].detach(), numpy_logits(model, ids.numpy())[:, 4:], atol=1e-13)
    assert sum(weights.numel() for weights in model.parameters()) == 184


@pytest.mark.parametrize("temperature", [0, 1e-3, 0.7, 1, 5])
def test_generate_matches_rereading_the_text_with_the_core_sampler(model, temperature):
    text, draws = [3, 0, 1], np.random.default_rng(0).random(30).tolist()
    for u in draws:
        text.append(sample_index(softmax_with_temperature(numpy_logits(model, [text])[0, -1], temperature), u))
    assert generate(model, text[:3], temperature, draws) == text[3:]


def test_generate_takes_the_last_id_when_rounding_leaves_none():
    assert adapters.generate_from_table(generate, np.zeros((10, 10)), [0], 1.0, [1 - 2**-53]) == [9]


def test_worked_examples():
    inputs, targets = next_char_examples([7, 4, 9, 9, 2, 5], 3, stride=2)
    assert (inputs.tolist(), targets.tolist()) == ([[7, 4, 9], [9, 9, 2]], [[4, 9, 9], [9, 2, 5]])
    scores = np.log([[0.25, 0.75], [0.75, 0.25]])
    assert adapters.generate_from_table(generate, scores, [0], 1.0, [0.5, 0.8, 0.2]) == [1, 1, 0]
    assert adapters.generate_from_table(generate, scores, [0], 0.5, [0.5, 0.8, 0.2]) == [1, 0, 1]


class CellByCell(torch.nn.Module):
    """Another right structure: a cell, the layers in another order, and a state of its own form."""

    def __init__(self, V, E, H, dtype):
        super().__init__()
        self.head = torch.nn.Sequential(torch.nn.Linear(H, V))
        self.cell, self.table = torch.nn.LSTMCell(E, H), torch.nn.Embedding(V, E)
        self.to(dtype)
        self.zero = torch.zeros(1, H, dtype=dtype)

    def forward(self, ids, state=None):
        h, c = [self.zero.expand(len(ids), -1)] * 2 if state is None else state
        logits = []
        for column in ids.T:
            h, c = self.cell(self.table(column), (h, c))
            logits.append(self.head(h))
        return torch.stack(logits, dim=1), torch.stack([h, c])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(
    ("adapter", "ids"), [(adapters.gradients, [[0, 2], [1, 1]]), (adapters.logits_in_pieces, [[[0, 2]], [[1]]])]
)
def test_adapters_see_no_difference_in_another_right_model(adapter, ids, dtype):
    other = adapter(lambda *sizes: CellByCell(*sizes, dtype), (3, 2, 4), 7, ids)
    torch.testing.assert_close(other, adapter(CharModel, (3, 2, 4), 7, ids), atol=1e-5, rtol=1e-5)
