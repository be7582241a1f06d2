import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyClassifier
from torch import nn

from exercises.given import PAD, UNK, Gate
from solutions import cells, sentiment
from solutions.parameters import model_parameters

CELLS = ["rnn", "lstm", "gru"]
REVIEWS = [[4, 5, 1], [6], [2, 7, 7, 4, 5]]


def new_model(cell, outputs=1):
    torch.manual_seed(0)
    return sentiment.SentimentModel(cell, 8, 3, 4, outputs).double()


def padded(front):
    return torch.tensor([[PAD] * (6 - len(ids)) + ids if front else ids + [PAD] * (6 - len(ids)) for ids in REVIEWS])


def last_state_in_numpy(model, cell, review):
    """By the course's own cells. The second bias must be zero, as the equations have none."""
    W, U, b, _ = (each.detach().numpy() for each in model.recurrent.parameters())
    gates = [Gate(W[at : at + 4].T, U[at : at + 4].T, b[at : at + 4]) for at in range(0, len(b), 4)]
    h = c = np.zeros((1, 4))
    for x in model.embedding.weight.detach().numpy()[review, None]:
        if cell == "lstm":
            h, c = cells.lstm_step(x, h, c, *gates)
        elif cell == "gru":  # PyTorch's order is r, z, n, and its z is our 1 - z
            h = cells.gru_step(x, h, Gate(*(-part for part in gates[1])), gates[0], gates[2])
        else:
            h = cells.rnn_step(x, h, *gates)
    return h[0]


@pytest.mark.parametrize("front", [False, True])
@pytest.mark.parametrize("cell", CELLS)
def test_padded_batch_matches_each_review_alone_in_numpy(cell, front):
    model = new_model(cell)
    nn.init.zeros_(model.recurrent.bias_hh_l0)
    states = torch.tensor(np.array([last_state_in_numpy(model, cell, review) for review in REVIEWS]))
    torch.testing.assert_close(model(padded(front)), model.dense(states)[:, 0], atol=1e-14, rtol=0)


@pytest.mark.parametrize("cell", CELLS)
def test_two_outputs_train_as_a_packed_softmax_classifier_does(cell):
    model, twin, labels = new_model(cell, 2), new_model(cell, 2), torch.tensor([1, 0, 1])
    packed = nn.utils.rnn.pack_padded_sequence(twin.embedding(padded(False)), [3, 1, 5], True, enforce_sorted=False)
    state = twin.recurrent(packed)[1]
    loss = nn.functional.cross_entropy(twin.dense((state[0] if cell == "lstm" else state)[0]), labels)
    slopes = torch.autograd.grad(loss, list(twin.parameters()))
    norm = torch.cat([slope.flatten() for slope in slopes]).norm()
    assert norm > 0.05

    optimizer = torch.optim.SGD(model.parameters(), 0.5)
    assert sentiment.train_step(model, optimizer, padded(True), labels.double(), 0.05) == pytest.approx(loss.item())
    for after, before, slope in zip(model.parameters(), twin.parameters(), slopes, strict=True):
        torch.testing.assert_close(after, before - 0.5 * slope * 0.05 / norm, atol=1e-6, rtol=0)


@pytest.mark.parametrize("cell", CELLS)
def test_parameter_count_matches_the_formula(cell):
    assert sum(each.numel() for each in new_model(cell, 2).parameters()) == model_parameters(cell, 8, 3, 4, 2, biases=2)


def test_new_lstm_has_the_bias_of_the_cells_unit():
    layer = new_model("lstm").recurrent
    assert_array_equal((layer.bias_ih_l0 + layer.bias_hh_l0).detach(), cells.lstm_bias(4))


def test_baseline_matches_scikit_learn():
    rng = np.random.default_rng(0)
    for _ in range(20):
        train, test = rng.integers(2, size=7), rng.integers(2, size=10)
        expected = DummyClassifier(strategy="most_frequent").fit(train, train).score(test, test)
        assert sentiment.majority_baseline(train, test) == expected


def test_probe_matches_a_softmax_over_two_outputs():
    model = new_model("gru", 2)
    states = model.recurrent(model.embedding(torch.tensor([[6], [UNK]])))[1][0]
    probed = sentiment.probe_words(model, ["fine", "Fine"], {"fine": 6})
    assert list(probed) == ["fine", "Fine"]
    assert_allclose(list(probed.values()), model.dense(states).softmax(1)[:, 1].detach())


@pytest.mark.parametrize("freeze", [False, True])
def test_loaded_layer_behaves_like_from_pretrained(freeze):
    table = torch.full((6, 2), 9.0)
    layer = nn.Embedding.from_pretrained(table.clone(), freeze=not freeze)
    vectors = {"good": np.array([0.1, 0.2]), "cat": np.array([0.3, 0.4])}
    assert sentiment.load_pretrained(layer, {"good": 4, "plot": 5}, vectors, freeze) == 1
    table[4] = torch.tensor([0.1, 0.2])
    expected = nn.Embedding.from_pretrained(table, freeze=freeze)
    torch.testing.assert_close(layer.weight, expected.weight)
    assert layer.weight.requires_grad == expected.weight.requires_grad
