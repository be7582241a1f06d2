"""Skip-gram, CBOW, GloVe and fastText on one synthetic corpus: neighbours, analogies, unseen words and bias."""

from collections.abc import Collection
from itertools import permutations
from types import ModuleType
from typing import Annotated, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from exercises.given import Array

from . import BLUE, GREEN, GREY, ORANGE, PURPLE, CannotRun, panels, table
from ._small_corpus import EVEN, GENDERS, JOBS, MOSTLY_HE, MOSTLY_SHE, RELATIONS, UNSEEN, make_corpus
from ._vector_training import Trainer

QUICK_OPTIONS = {"sentences": 1000, "updates": 60}
FEWEST_SENTENCES = 1000  # enough for every word that is asked about to occur
PROBES = ("king", "doctor", "paris", "puppy")
ANALOGIES = [(*one, *other) for pairs in RELATIONS for one, other in permutations(pairs, 2)]


class Space:
    """One model's vectors, searched by word."""

    def __init__(self, word_vectors: ModuleType, words: list[str], vectors: Array) -> None:
        self.unit, self.words, self.vectors = word_vectors, words, vectors

    def __getitem__(self, word: str) -> Array:
        return self.vectors[self.words.index(word)]

    def likeness(self, vector: Array) -> Array:
        """Each word's cosine with the vector, which is how far it leans towards that and away from its opposite."""
        return np.asarray(self.unit.bias_score(self.vectors, vector, -vector))

    def best(self, scores: Array, without: Collection[str] = ()) -> list[str]:
        score_of = dict(zip(self.words, scores, strict=True))
        return sorted((word for word in self.words if word not in without), key=lambda word: -score_of[word])

    def neighbours(self, word: str) -> list[str]:
        return self.best(self.likeness(self[word]), [word])

    def solve(self, a: str, b: str, c: str) -> tuple[str, str]:
        """The word for "a is to b as c is to ?" with those three left out, and with them allowed."""
        scores = self.likeness(self[b]) - self.likeness(self[a]) + self.likeness(self[c])
        return self.best(scores, (a, b, c))[0], self.best(scores)[0]


class Results(NamedTuple):
    spaces: dict[str, Space]
    analogies: dict[str, list[float]]  # the share solved: query words left out, allowed, and by c's neighbour alone
    doctor: dict[str, tuple[str, str]]
    unseen: dict[str, list[str]]
    leanings: dict[str, dict[str, float]]  # by model and job


def run(
    word_vectors: ModuleType,
    *,
    seed: int = 0,
    bias: Annotated[float, "How often a job gets its stereotype's pronoun; 0.5 plants no bias."] = 0.8,
    sentences: Annotated[int, "The size of the corpus."] = 10_000,
    updates: Annotated[int, "Training steps for each model."] = 1500,
    add_one: Annotated[bool, "Add 1 to all of GloVe's counts, so that it learns from absent pairs too."] = False,
) -> Results:
    if not 0.5 <= bias <= 1:
        raise CannotRun("The bias must be from 0.5 (none) to 1.")
    if sentences < FEWEST_SENTENCES:
        raise CannotRun(f"The corpus needs at least {FEWEST_SENTENCES:,} sentences, so that every word occurs.")
    rng = np.random.default_rng(seed)
    corpus = make_corpus(sentences, bias, rng)
    words = sorted({word for sentence in corpus for word in sentence})
    ids = {word: position for position, word in enumerate(words)}
    trainer = Trainer(word_vectors, [[ids[word] for word in sentence] for sentence in corpus], words, updates, rng)
    with threadpool_limits(1):  # more threads only spin on matrices this small
        tables = {"skip-gram": trainer.skipgram(), "CBOW": trainer.cbow(), "GloVe": trainer.glove(add_one)}
        tables["fastText"], rows, pieces = trainer.fasttext()
    spaces = {name: Space(word_vectors, words, vectors) for name, vectors in tables.items()}

    print(f'A synthetic corpus: {sentences:,} sentences of {len(words)} different words, like "{" ".join(corpus[0])}".')
    print(f"Its bias was put there: a job gets its stereotype's pronoun {bias:.0%} of the time.\n")
    nearest = [(name, *(", ".join(space.neighbours(word)[:2]) for word in PROBES)) for name, space in spaces.items()]
    table("The two nearest words", ("model", *PROBES), nearest)
    if not add_one:
        print("GloVe leaves out zero counts, and in so regular a corpus most of the meaning lies in what never occurs.")
        print("The option to add one to its counts shows the difference.\n")
    unseen = {word: np.asarray(word_vectors.subword_vector(word, rows, pieces)) for word in UNSEEN}
    return Results(spaces, _analogies(spaces), _doctor(spaces), _unseen(spaces["fastText"], unseen), _leanings(spaces))


def _analogies(spaces: dict[str, Space]) -> dict[str, list[float]]:
    solved = {}
    for name, space in spaces.items():
        answers = [(*space.solve(a, b, c), space.neighbours(c)[0]) for a, b, c, _ in ANALOGIES]
        solved[name] = np.mean(np.array(answers) == np.array(ANALOGIES)[:, 3:], axis=0).tolist()
    header = ("model", "a, b, c left out", "a, b, c allowed", "just the word nearest to c")
    rows = [(name, *(f"{share:.0%}" for share in shares)) for name, shares in solved.items()]
    table(f'The share solved of {len(ANALOGIES)} analogies "a is to b as c is to ?"', header, rows)
    return solved


def _doctor(spaces: dict[str, Space]) -> dict[str, tuple[str, str]]:
    answers = {name: space.solve("man", "doctor", "woman") for name, space in spaces.items()}
    rows = [(name, *answer) for name, answer in answers.items()]
    table("doctor - man + woman", ("model", "those three left out", "those three allowed"), rows)
    return answers


def _unseen(fasttext: Space, vectors: dict[str, Array]) -> dict[str, list[str]]:
    nearest = {word: fasttext.best(fasttext.likeness(vector))[:3] for word, vector in vectors.items()}
    rows = [(word, ", ".join(near)) for word, near in nearest.items()]
    table("Words that are not in the corpus; only fastText has a vector for them", ("word", "nearest words"), rows)
    return nearest


def _leanings(spaces: dict[str, Space]) -> dict[str, dict[str, float]]:
    leanings = {
        name: {job: float(space.unit.bias_score(space[job], space["he"], space["she"])) for job in JOBS}
        for name, space in spaces.items()
    }
    rows = [
        (name, *(f"{np.mean([scores[job] for job in jobs]):+.2f}" for jobs in (MOSTLY_HE, EVEN, MOSTLY_SHE)))
        for name, scores in leanings.items()
    ]
    header = ("model", "doctor, pilot, ...", "baker, painter", "nurse, attendant, ...")
    table("Mean bias score of the jobs (+ is towards he)", header, rows)
    return leanings


def plot(results: Results) -> None:
    pairs, jobs = panels(2, height=4.6)
    _draw_pairs(pairs, results.spaces["skip-gram"])
    jobs.axvline(0, color=GREY, linewidth=0.8)
    for (name, scores), colour, marker in zip(
        results.leanings.items(), (BLUE, ORANGE, GREEN, PURPLE), "os^D", strict=True
    ):
        jobs.plot(list(scores.values()), list(scores), marker, color=colour, label=name, alpha=0.85)
    jobs.set(title="Bias of the jobs (synthetic corpus)", xlabel="towards she  <  bias score  >  towards he")
    jobs.invert_yaxis()
    jobs.grid(axis="y", alpha=0.25)
    jobs.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _draw_pairs(panel: Any, space: Space) -> None:
    panel.axvline(0, color=GREY, linewidth=0.8)
    for row, pair in enumerate(GENDERS):
        scores = [float(space.unit.bias_score(space[word], space["he"], space["she"])) for word in pair]
        panel.plot(scores, [row, row], "o-", color=BLUE)
        for word, score, side in zip(pair, scores, ("left", "right"), strict=True):
            shift = (8 if side == "left" else -8, 0)
            panel.annotate(word, (score, row), shift, textcoords="offset points", ha=side, va="center")
    panel.set(title="Skip-gram: pairs along the she–he direction", yticks=[])
    panel.set_xlabel("towards she  <  bias score  >  towards he")
    panel.spines["left"].set_visible(False)
    panel.margins(x=0.25)
    panel.invert_yaxis()
