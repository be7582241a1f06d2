"""RNN, LSTM and GRU on synthetic sentences in which one word of twenty decides the label."""

import math
from types import ModuleType
from typing import Annotated, NamedTuple

import numpy as np

from . import CELL_COLOURS, panels
from . import _decisive_word as synthetic
from ._classifying import Comparison, correct, draw_accuracies, report

QUICK_OPTIONS = {"epochs": 2, "sentences": 128}


class Results(NamedTuple):
    comparison: Comparison
    by_distance: dict[str, dict[float, float]]  # each model's accuracy, by the words that follow the decisive one


def run(
    sentiment: ModuleType,
    *,
    seed: int = 0,
    epochs: int = synthetic.EPOCHS,
    sentences: Annotated[int, "How many to train on."] = synthetic.SENTENCES,
    length: Annotated[int, "The words in a sentence. The lectures have 20."] = synthetic.LENGTH,
) -> Results:
    task = synthetic.generate(sentences, seed, length)
    comparison = synthetic.compare_cells(sentiment, task, epochs, seed)
    quoted = {"lectures": synthetic.LECTURES, "lectures, on IMDb": synthetic.LECTURES_ON_IMDB}
    report(f"{synthetic.TITLE} in {length}", comparison, quoted if length == synthetic.LENGTH else None)
    print("This task does not tell you how the cells compare on real reviews; imdb-cells measures both.\n")
    band = math.ceil(length / 10)  # ten points at most, so that each rests on enough sentences
    distances = synthetic.distances(task.test) // band * band + (band - 1) / 2
    by_distance = {}
    for name, trained in comparison.runs.items():
        right = correct(trained.model, task.test)
        by_distance[name] = {float(far): float(right[distances == far].mean()) for far in np.unique(distances)}
    return Results(comparison, by_distance)


def plot(results: Results) -> None:
    learning, memory = panels(2)
    draw_accuracies(learning, synthetic.TITLE, results.comparison)
    for (name, accuracies), marker in zip(results.by_distance.items(), ".ox", strict=True):
        style = {"color": CELL_COLOURS[name.lower()], "marker": marker, "markersize": 5}
        memory.plot(list(accuracies), list(accuracies.values()), label=name, **style)
    memory.set(title="How far back each remembers", xlabel="words after the decisive one", ylabel="test accuracy")
    memory.set_ylim(0, 1.04)
    memory.xaxis.get_major_locator().set_params(integer=True)
    memory.legend(loc="lower left")
