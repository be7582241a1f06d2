import numpy as np
import torch
from matplotlib import pyplot

from exercises.experiments import _classifying, _decisive_word, generated_sentiment
from solutions import sentiment


def test_one_word_decides_each_label_and_may_stand_anywhere():
    task = _decisive_word.generate(400, seed=0)
    words = {index: word for word, index in task.vocabulary.items()}
    assert [len(group) for group in _decisive_word.GROUPS.values()] == [10, 10, 21] and max(words) == 44
    distances = _decisive_word.distances(task.train)
    assert set(distances) == set(range(20))
    for ids, label, distance in zip(*task.train, distances, strict=True):
        sentence = [words[index] for index in ids.tolist()]
        assert sentence.pop(19 - distance) in _decisive_word.GROUPS["positive" if label else "negative"]
        assert len(sentence) == 19 and set(sentence) <= set(_decisive_word.GROUPS["filler"])


def test_the_cells_have_the_lectures_sizes_and_learn_short_sentences(capsys):
    results = generated_sentiment.run(sentiment, epochs=10, sentences=1000, length=3)
    runs = results.comparison.runs
    assert {name: run.parameters for name, run in runs.items()} == {"RNN": 3002, "LSTM": 8570, "GRU": 6714}
    assert all(len(run.accuracies) == 10 and run.accuracies[-1] > 0.9 for run in runs.values())
    assert 0.4 < results.comparison.baseline < 0.6 and list(results.by_distance["GRU"]) == [0, 1, 2]
    assert f"{runs['LSTM'].accuracies[-1]:.4f}" in capsys.readouterr().out
    generated_sentiment.plot(results)
    assert [len(panel.lines) for panel in pyplot.gcf().axes] == [4, 3]
    pyplot.close("all")


def test_training_leaves_tiny_numbers_and_the_threads_as_they_were(capsys):
    threads = torch.get_num_threads()
    generated_sentiment.run(sentiment, epochs=1, sentences=1)
    assert (np.float64(1e-308) / 100).tobytes() != bytes(8) and torch.get_num_threads() == threads
    assert "lectures, on IMDb" in capsys.readouterr().out


def test_an_epoch_takes_every_review_once():
    rng = np.random.default_rng(0)
    reviews = _classifying.Reviews([torch.ones(length) for length in rng.integers(1, 50, 1500)], np.zeros(1500))
    batches = _classifying.batches(reviews, rng)
    assert sorted(index for batch in batches for index in batch) == list(range(1500))
    assert max(map(len, batches)) == 64 and batches != _classifying.batches(reviews, rng)
