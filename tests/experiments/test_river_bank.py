import numpy as np
import pytest
import torch
from matplotlib import pyplot
from numpy.testing import assert_allclose
from transformers import BertTokenizerFast, DistilBertConfig, DistilBertModel

from exercises.experiments import CannotRun, river_bank
from solutions import context

SENTENCES = river_bank.RIVER + river_bank.MONEY


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    """A real DistilBERT with random weights, which splits "picnic" so that tokens and words are out of step."""
    folder = tmp_path_factory.mktemp("bert")
    words = sorted(set(" ".join(SENTENCES).split()) - {"picnic"})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "pic", "##nic", "sand", "##bank", "##roll", *words]
    (folder / "vocab.txt").write_text("\n".join(tokens))
    tokenizer = BertTokenizerFast.from_pretrained(folder)
    torch.manual_seed(0)
    model = DistilBertModel(DistilBertConfig(vocab_size=len(tokens), dim=16, hidden_dim=16, n_layers=2, n_heads=2))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder), model.eval(), tokenizer


def test_one_static_vector_against_one_for_each_occurrence(tiny_bert, capsys):
    folder, model, tokenizer = tiny_bert
    results = river_bank.run(context, model=folder)
    assert "sand ##bank" in capsys.readouterr().out
    banks = []
    for sentence in SENTENCES:
        ids = tokenizer(sentence, return_tensors="pt")["input_ids"]
        banks.append(model(ids).last_hidden_state[ids == tokenizer.convert_tokens_to_ids("bank")].detach())
    units = torch.nn.functional.normalize(torch.cat(banks))
    expected = (units @ units.T).numpy()
    assert_allclose(results.cosines[0], 1)
    assert_allclose(results.cosines[-1], expected, atol=1e-5)
    assert results.other_sense[-1] == pytest.approx(expected[:6, 6:].mean(), abs=1e-5)
    assert results.same_sense[-1] == pytest.approx(
        (expected[:6, :6].sum() + expected[6:, 6:].sum() - 12) / 60, abs=1e-5
    )
    assert results.other_sense[-1] < 0.99

    river_bank.plot(results)
    drawn = np.asarray(pyplot.gcf().axes[0].images[0].get_array())
    pyplot.close("all")
    assert_allclose(drawn, expected, atol=1e-5)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(CannotRun, match=f"{tmp_path.name} cannot be used"):
        river_bank.run(context, model=str(tmp_path))
