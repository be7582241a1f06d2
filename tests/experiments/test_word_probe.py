import numpy as np
from matplotlib import pyplot

from exercises.experiments import word_probe
from solutions import sentiment


def test_the_probe_ranks_positive_over_filler_over_negative_words():
    results = word_probe.run(sentiment, epochs=15)
    positive, filler, negative = (
        np.mean(list(results[group].values())) for group in ("positive", "filler", "negative")
    )
    assert positive > filler > negative and positive > 0.5 > negative
    word_probe.plot(results)
    assert len(pyplot.gca().get_xticklabels()) == 41
    pyplot.close("all")


def test_a_seed_repeats_and_another_differs():
    first, again, other = (word_probe.run(sentiment, seed=seed, epochs=1, sentences=64) for seed in (1, 1, 2))
    assert first == again != other
