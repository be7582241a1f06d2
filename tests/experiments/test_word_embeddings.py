from types import SimpleNamespace

import numpy as np
import pytest
import torch
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

from exercises.experiments import CannotRun, _vector_training, word_embeddings
from exercises.experiments._small_corpus import EVEN, JOBS, MOSTLY_HE, MOSTLY_SHE, UNSEEN, make_corpus
from solutions import embeddings, word_vectors

SMALL = {"sentences": 2000, "updates": 600, "add_one": True}
TINY = {"sentences": 1000, "updates": 2}


@pytest.fixture(scope="module")
def results():
    return word_embeddings.run(word_vectors, **SMALL)


@pytest.mark.parametrize("bias", [0.5, 0.8])
def test_the_corpus_has_the_bias_that_was_asked_for(bias):
    corpus = make_corpus(5000, bias, np.random.default_rng(0))
    for jobs, share in ((MOSTLY_HE, bias), (EVEN, 0.5), (MOSTLY_SHE, 1 - bias)):
        male = [bool({"he", "his"} & set(sentence)) for sentence in corpus if jobs.keys() & sentence]
        assert np.mean(male) == pytest.approx(share, abs=0.08)
    assert not set(UNSEEN) & {word for sentence in corpus for word in sentence}


def test_every_model_learns_the_relations_and_the_planted_bias(results):
    for name, scores in results.leanings.items():
        assert results.analogies[name][0] > 0.5
        assert np.mean([scores[job] for job in MOSTLY_HE]) > np.mean([scores[job] for job in MOSTLY_SHE]) + 0.05


def test_an_unseen_word_lands_by_the_word_that_it_is_spelled_like(results):
    assert "doctor" in results.unseen["doctors"] and "paris" in results.unseen["parisian"]


def test_the_searches_agree_with_the_embeddings_unit(results):
    space = results.spaces["skip-gram"]
    for question in word_embeddings.ANALOGIES[::7]:
        a, b, c = map(space.words.index, question[:3])
        assert space.solve(*question[:3])[0] == space.words[embeddings.analogy(space.vectors, a, b, c)[0]]
        nearest = embeddings.nearest(space.vectors, space.vectors[c], 3, [c])
        assert space.neighbours(question[2])[:3] == [space.words[row] for row in nearest]


def test_leaving_the_query_words_out_forces_another_answer():
    vectors = np.array([[1, 0, 0.1], [1, 0, -0.1], [0, 1, 0], [0.5, 1, 0]])
    space = word_embeddings.Space(word_vectors, ["man", "woman", "doctor", "nurse"], vectors)
    assert space.solve("man", "doctor", "woman") == ("nurse", "doctor")


def test_the_optimiser_is_adam_with_a_falling_rate():
    ours, theirs = np.ones(3), torch.ones(3, dtype=torch.float64)
    optimiser, adam = _vector_training.Adam([ours], 4), torch.optim.Adam([theirs])
    for done, gradient in enumerate(np.random.default_rng(0).normal(size=(4, 3))):
        optimiser.step([gradient])
        theirs.grad, adam.param_groups[0]["lr"] = (
            torch.tensor(gradient),
            _vector_training.LEARNING_RATE * (1 - done / 4),
        )
        adam.step()
    assert_allclose(ours, theirs)


def test_a_seed_repeats_even_on_functions_that_return_lists():
    def listed(function):
        return lambda *args: [np.asarray(part).tolist() for part in function(*args)]

    names = ("skipgram_pairs", "cooccurrence", "negative_sampling_loss", "glove_loss", "subword_vector")
    unit = SimpleNamespace(**vars(word_vectors) | {name: listed(getattr(word_vectors, name)) for name in names})
    first, again, other = (
        word_embeddings.run(module, seed=seed, **TINY) for module, seed in [(word_vectors, 1), (unit, 1), (unit, 2)]
    )
    for name, space in first.spaces.items():
        assert_array_equal(space.vectors, again.spaces[name].vectors)
        assert first.leanings[name] != other.leanings[name]


@pytest.mark.parametrize("options", [{"bias": 0.2}, {"bias": float("nan")}, {"sentences": 10}])
def test_bad_options_are_named(options):
    with pytest.raises(CannotRun, match=next(iter(options))):
        word_embeddings.run(word_vectors, **options)


def test_the_plot_shows_each_models_score_for_each_job(results):
    word_embeddings.plot(results)
    lines = {line.get_label(): line for line in pyplot.gcf().axes[1].lines}
    pyplot.close("all")
    for name, scores in results.leanings.items():
        assert list(lines[name].get_xdata()) == [scores[job] for job in JOBS]
