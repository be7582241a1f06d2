"""Classifying IMDb reviews from the last output, against the mean of all outputs."""

from collections.abc import Callable
from functools import partial
from types import ModuleType

from torch import Tensor, nn

from exercises.given import PAD

from . import _imdb_task as imdb
from . import panels
from ._classifying import Comparison, compare, draw_accuracies, report
from ._imdb_files import Data, Download

QUICK_OPTIONS = imdb.QUICK_OPTIONS


class AllOutputs(nn.Module):
    """Classifies the mean of the states at all words. It holds only for padding at the end of a row."""

    def __init__(self, cell: str, words: int, width: int, units: int) -> None:
        super().__init__()
        self.reader = nn.Sequential(nn.Embedding(words, width), getattr(nn, cell.upper())(width, units))
        self.verdict = nn.Linear(units, 1)

    def forward(self, ids: Tensor) -> Tensor:
        votes = self.verdict(self.reader(ids.T)[0]).flatten(1)  # the layer is linear, so the mean may come after it
        is_word = ids.T != PAD
        return (votes * is_word).sum(0) / is_word.sum(0)


def run(
    sentiment: ModuleType,
    *,
    data: Data = None,
    download: Download = True,
    seed: int = 0,
    epochs: int = 3,
    length: imdb.Length = 200,
    reviews: imdb.Limit = None,
) -> Comparison:
    sizes = imdb.SIZES[:3]
    task = imdb.load(data, download, reviews, sizes[0], length)
    builders: dict[str, Callable[[], nn.Module]] = {}
    for cell in ("rnn", "gru"):
        builders[f"{cell.upper()}, last output"] = partial(sentiment.SentimentModel, cell, *sizes, 1)
        builders[f"{cell.upper()}, all outputs"] = partial(AllOutputs, cell, *sizes)
    comparison = compare(sentiment, builders, task, epochs, seed)
    report(imdb.title(task), comparison)
    return comparison


def plot(comparison: Comparison) -> None:
    draw_accuracies(panels(), "The last output against the mean of all outputs, on IMDb reviews", comparison)
