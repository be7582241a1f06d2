"""A GRU on IMDb reviews, with embeddings learned from nothing against pretrained ones, frozen and fine-tuned."""

from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Annotated

from torch import nn

from . import CannotRun, _vector_files, panels
from . import _imdb_task as imdb
from ._classifying import Comparison, compare, draw_accuracies, report
from ._imdb_files import Data, Download

QUICK_OPTIONS = imdb.QUICK_OPTIONS


def run(
    sentiment: ModuleType,
    *,
    vectors: Annotated[Path, "A GloVe or word2vec text file, such as glove.6B.50d.txt."],
    data: Data = None,
    download: Download = True,
    seed: int = 0,
    epochs: int = 3,
    length: imdb.Length = 200,
    reviews: imdb.Limit = None,
) -> Comparison:
    if not Path(vectors).expanduser().is_file():  # said before any download
        raise CannotRun(f"{vectors} is not a file. {_vector_files.FORMAT}")
    size, _, hidden_size, outputs = imdb.SIZES
    task = imdb.load(data, download, reviews, size, length)
    pretrained = _vector_files.read(vectors, task.vocabulary)
    width = len(next(iter(pretrained.values())))
    learned = partial(sentiment.SentimentModel, "gru", size, width, hidden_size, outputs)

    def preloaded(freeze: bool) -> nn.Module:
        model = learned()
        (embedding,) = (layer for layer in model.modules() if isinstance(layer, nn.Embedding))
        sentiment.load_pretrained(embedding, task.vocabulary, pretrained, freeze)
        return model

    builders = {
        "learned": learned,
        "pretrained, frozen": partial(preloaded, True),
        "pretrained, fine-tuned": partial(preloaded, False),
    }
    comparison = compare(sentiment, builders, task, epochs, seed)
    report(imdb.title(task), comparison)
    print(f"{len(pretrained):,} of the vocabulary's {len(task.vocabulary):,} words have a vector, of size {width}.\n")
    return comparison


def plot(comparison: Comparison) -> None:
    draw_accuracies(panels(), "A GRU on IMDb reviews, by where its embeddings come from", comparison)
