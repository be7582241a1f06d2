"""python -m benchmarks.copying [--dolos PREFIX]: the planted copies that are found, and the others that are named."""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter
from itertools import takewhile
from pathlib import Path

from benchmarks.copying.authors import STUBS
from benchmarks.copying.planting import KINDS, RING, Planted, planted_class
from rnnlab.files import write_tree
from rnnlab.similar.pairs import find_pairs
from rnnlab.similar.traits import TraitReader, mistake

Ranking = list[frozenset[str]]


def ours(planted: Planted) -> Ranking:
    """The class is not graded: the label of a wrong answer stands in for the mistake that grading would find."""
    reader = TraitReader(STUBS)
    works = [
        reader.read(name, files, {key: mistake(each, each) for key, each in planted.mistakes[name].items()})
        for name, files in planted.files.items()
    ]
    return [frozenset((pair.one.student, pair.other.student)) for pair in find_pairs(works).pairs]


def dolos(planted: Planted, prefix: Path) -> Ranking:
    """With its default settings. It gets each student's files as one, and the stubs as its template."""
    with tempfile.TemporaryDirectory() as scratch:
        texts = planted.files | {"stubs": STUBS}
        write_tree(Path(scratch), {f"{name}.py": "\n".join(files.values()).encode() for name, files in texts.items()})
        command = ["node", str(Path(__file__).with_name("dolos.mjs")), str(prefix.resolve()), "stubs.py"]
        command += [f"{name}.py" for name in planted.files]
        pairs = json.loads(subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, check=True).stdout)
    return [frozenset(Path(path).stem for path in pair[:2]) for pair in sorted(pairs, key=lambda pair: -pair[2])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seed", type=int, default=2027, help="the weights were chosen on seeds below 100")
    parser.add_argument("--classes", type=int, default=1, help="how many to add up, from that seed on")
    parser.add_argument("--dolos", type=Path, metavar="PREFIX", help="where npm has installed @dodona/dolos-lib")
    given = parser.parse_args()
    columns: dict[str, Counter[str]] = {}
    for seed in range(given.seed, given.seed + given.classes):
        kinds = [*KINDS] * (given.students // 60) + [RING] * (given.students // 150)
        planted = planted_class(given.students, seed, kinds or [[*KINDS, RING][seed % (len(KINDS) + 1)]])
        start = time.process_time()
        named = {"planted": list(planted.copies), "rnnlab": ours(planted)}
        seconds = time.process_time() - start
        if given.dolos:
            named["Dolos"] = dolos(planted, given.dolos)
        for label, ranking in named.items():
            column = columns.setdefault(label, Counter())
            column["above the first independent pair"] += len(list(takewhile(planted.copies.__contains__, ranking)))
            # Dolos ranks all pairs and names none, so it gets as many as we name.
            listed = ranking[: len(named["rnnlab"])] if label == "Dolos" else ranking
            column.update(planted.copies.get(pair, "independent pairs") for pair in listed)
    print(f"{'':34}", *(f"{label:>13}" for label in columns))
    for row in (*KINDS, RING, "independent pairs", "above the first independent pair"):
        print(f"{row:34}", *(f"{column[row]:13}" for column in columns.values()))
    print(f"rnnlab took {seconds:.1f} s of CPU time for {given.students} students.")


main()
