import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from exercises.given import PAD, START
from solutions import sequences

B, T, D, H = 4, 5, 2, 3
LENGTHS = np.array([5, 1, 3, 2])
MASK = np.arange(T) < LENGTHS[:, None]


@pytest.fixture(autouse=True)
def seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def randoms(*shape):
    return torch.randn(*shape, dtype=torch.float64).numpy()


def run_layer(layer, inputs, state):
    """One of torch's layers, with the state as our tuple of arrays."""
    parts = [torch.tensor(part)[None] for part in state]
    outputs, final = layer(inputs, tuple(parts) if len(parts) > 1 else parts[0])
    return outputs, tuple(part[0].numpy() for part in (final if len(parts) > 1 else [final]))


def as_cell(layer):
    return lambda x, state: run_layer(layer, torch.tensor(x)[:, None], state)[1]


def packed(xs):
    return pack_padded_sequence(torch.tensor(xs), LENGTHS.tolist(), batch_first=True, enforce_sorted=False)


def dense(inputs, outputs):
    layer = nn.Linear(inputs, outputs).double()
    return layer, layer.weight.numpy().T, layer.bias.numpy()


@pytest.mark.parametrize("kind", [nn.RNN, nn.GRU, nn.LSTM])
@pytest.mark.parametrize("scattered", [False, True])
def test_unroll_and_both_heads_match_packed_sequences(kind, scattered):
    layer = kind(D, H, batch_first=True).double()
    xs, state = randoms(B, T, D), tuple(randoms(2 if kind is nn.LSTM else 1, B, H))
    expected, expected_state = run_layer(layer, packed(xs), state)
    expected = pad_packed_sequence(expected, batch_first=True)[0]
    mask = np.random.default_rng(0).permuted(MASK, axis=1) if scattered else MASK
    moved = randoms(B, T, D)
    moved[mask] = xs[MASK]

    outputs, final = sequences.unroll(as_cell(layer), moved, state, mask)
    assert_allclose(outputs[mask], expected[MASK], atol=1e-14)
    assert_allclose(final, expected_state, atol=1e-14)

    head, W, b = dense(H, 6)
    assert_allclose(sequences.many_to_one(outputs, mask, W, b), head(torch.tensor(expected_state[0])), atol=1e-14)
    tags = sequences.many_to_many(outputs, mask, W, b)
    assert_allclose(tags[mask], head(expected)[MASK], atol=1e-14)
    assert not outputs[~mask].any() and not tags[~mask].any()


def test_one_to_many_is_a_fixed_point_of_the_whole_layer():
    layer, (head, W, b) = nn.LSTM(D, H, batch_first=True).double(), dense(H, D)
    x, state = randoms(B, D), tuple(randoms(2, B, H))
    grown = sequences.one_to_many(as_cell(layer), x, state, W, b, T)
    inputs = np.concatenate([x[:, None], grown[:, :-1]], axis=1)
    assert_allclose(grown, head(run_layer(layer, torch.tensor(inputs), state)[0]), atol=1e-14)


def test_encode_decode_matches_rerunning_each_prefix_on_its_own():
    reader, writer = (nn.LSTM(D, H, batch_first=True).double() for _ in range(2))
    for weights in writer.parameters():
        weights *= 4  # lively enough to change its mind within a few steps
    table, W, b, zeros = 3 * randoms(6, D), randoms(H, 6), np.zeros(6), np.zeros((2, B, H))
    source = np.where(MASK, np.random.default_rng(0).integers(1, 6, (B, T)), PAD)

    def encoder(xs, mask):
        return sequences.unroll(as_cell(reader), xs, tuple(zeros), mask)

    def translate(ids, end):
        state, written = run_layer(reader, torch.tensor(table[ids])[None], zeros[:, :1])[1], [START]
        while len(written) <= 4 and end not in written[1:]:
            outputs, _ = run_layer(writer, torch.tensor(table[written])[None], state)
            written.append(int(np.argmax(outputs[0, -1].numpy() @ W)))
        return [each for each in written[1:] if each != end]

    lengths = set()
    for end in range(6):
        actual = sequences.encode_decode(encoder, as_cell(writer), source, table, W, b, end, 4)
        assert actual == [translate(row[row != PAD], end) for row in source]
        lengths |= set(map(len, actual))
    assert {0, 4} < lengths
