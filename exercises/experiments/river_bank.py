"""River bank and savings bank: one static vector, against one BERT vector for each occurrence. Downloads a model."""

from types import ModuleType
from typing import Annotated, Any, NamedTuple

import numpy as np
import torch
import transformers

from exercises.given import Array

from . import BLUE, ORANGE, CannotRun, panels, progress, table

# Written for this experiment. They have no punctuation, so the tokenizer counts words as str.split does.
RIVER = (
    "we had a picnic on the river bank",
    "the bank was steep and slippery after the flood",
    "she pulled the canoe up onto the bank",
    "reeds grow along the far bank of the stream",
    "he sat on the bank and fished all day",
    "otters dig their dens in the muddy bank",
)
MONEY = (
    "we opened an account at the savings bank",
    "the bank was closed and would not cash my cheque",
    "she paid her wages into the bank",
    "interest rates are set by the central bank each month",
    "he went to the bank and asked for a loan",
    "robbers stole the gold from the largest bank",
)
COMPOUNDS = {"sandbank": "the boat ran aground on a sandbank", "bankroll": "he lost his whole bankroll at cards"}
IS_RIVER = np.array([True] * len(RIVER) + [False] * len(MONEY))


class Results(NamedTuple):
    cosines: Array  # (layers + 1, sentences, sentences): for the static vector, then after each layer
    same_sense: Array  # the mean cosine, for each of those
    other_sense: Array
    matched: Array  # how many occurrences have one of their own sense as the nearest


def run(
    context: ModuleType,
    *,
    model: Annotated[str, "A BERT-like model: its name on Hugging Face, or a folder."] = (
        "distilbert/distilbert-base-uncased"
    ),
) -> Results:
    reader = _Reader(context, model)
    banks = np.stack([reader.vectors(sentence, "bank") for sentence in progress(RIVER + MONEY, "Reading")], axis=1)
    cosines = _cosines(banks[:, :, None], banks[:, None])
    others, alike = ~np.eye(len(IS_RIVER), dtype=bool), IS_RIVER[:, None] == IS_RIVER
    nearest = np.where(others, cosines, -np.inf).argmax(axis=-1)
    matched = (IS_RIVER[nearest] == IS_RIVER).sum(axis=1)
    results = Results(cosines, cosines[:, alike & others].mean(axis=1), cosines[:, ~alike].mean(axis=1), matched)

    names = ["static", *(f"layer {layer}" for layer in range(1, len(cosines)))]
    verdicts = ["all tie", *(f"{count} of {len(IS_RIVER)}" for count in matched[1:])]
    rows = zip(names, cosines[:, 0, len(RIVER)], results.same_sense, results.other_sense, verdicts, strict=True)
    header = ("vector", "river bank, savings bank", "same sense", "other sense", "nearest has its sense")
    table(f'Cosines between the vectors of "bank" in {len(IS_RIVER)} sentences', header, rows)
    compounds = []
    for word, sentence in COMPOUNDS.items():
        near = _cosines(reader.vectors(sentence, word)[-1], banks[-1])
        compounds.append(
            (word, " ".join(reader.tokenizer.tokenize(word)), near[IS_RIVER].mean(), near[~IS_RIVER].mean())
        )
    table(
        "Words of several pieces, in the last layer", ("word", "pieces", "to river banks", "to money banks"), compounds
    )
    return results


class _Reader:
    def __init__(self, context: ModuleType, name: str) -> None:
        self.context, self.name = context, name
        transformers.logging.set_verbosity_error()  # it would remark that the pretraining head goes unused
        print(f"Loading {name}; a model that is not yet on this computer is downloaded first.\n", flush=True)
        try:
            self.network = transformers.AutoModel.from_pretrained(name).eval()
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        except Exception as error:  # the loaders raise many kinds, for the network, the files and their contents
            raise self._unusable(error, "Check the name and the connection, or name a folder that holds it") from error

    def _unusable(self, error: Exception, advice: str) -> CannotRun:
        reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        return CannotRun(f"The model {self.name} cannot be used ({reason}). {advice}.")

    def vectors(self, sentence: str, word: str) -> Array:
        """The word's vector in the model's input table, which knows no context, and then after each layer."""
        try:
            tokens = self.tokenizer(sentence, return_tensors="pt")
            word_ids = tokens.word_ids()
            with torch.no_grad():
                static = self.network.get_input_embeddings()(tokens["input_ids"])
                layers = self.network(tokens["input_ids"], output_hidden_states=True).hidden_states[1:]
        except (ValueError, TypeError, IndexError, AttributeError, NotImplementedError) as error:
            raise self._unusable(error, "Choose a text encoder like BERT") from error
        position = sentence.split().index(word)
        stages = [stage[0].double().numpy() for stage in (static, *layers)]
        return np.array([self.context.occurrence_vector(states, word_ids, position) for states in stages])


def _cosines(first: Array, second: Array) -> Array:
    return torch.cosine_similarity(torch.tensor(first), torch.tensor(second), dim=-1).numpy()


def plot(results: Results) -> None:
    grid, depth = panels(2, width=12, height=4.4, width_ratios=(1.25, 1))
    _draw_grid(grid, results.cosines[-1])
    depth.plot(results.same_sense, "o-", color=BLUE, label="same sense")
    depth.plot(results.other_sense, "s-", color=ORANGE, label="other sense")
    layers = range(len(results.cosines))
    depth.set_xticks(layers, ["static", *map(str, layers[1:])])
    depth.set(title="Layer by layer", xlabel="layer", ylabel="mean cosine")
    depth.legend()


def _draw_grid(panel: Any, cosines: Array) -> None:
    image = panel.imshow(cosines, cmap="Blues", vmax=1, aspect="auto")
    numbers = range(1, len(cosines) + 1)
    labels = [f"{sentence}  {number:>2}" for number, sentence in zip(numbers, RIVER + MONEY, strict=True)]
    panel.set_yticks(range(len(cosines)), labels, fontsize=8.5)
    panel.set_xticks(range(len(cosines)), numbers, fontsize=8.5)
    panel.set_title('"bank" in the last layer')
    panel.figure.colorbar(image, label="cosine", shrink=0.7)
