"""Times every tool in one run, for docs/speed.md."""

import csv
import hashlib
import os
import shutil
import statistics
import tempfile
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from autograder.sandbox.fresh_python import cores
from benchmarks.measure import Cost, measure, median
from benchmarks.peers import Peers, gradebook_scores, tool
from benchmarks.synthetic_class import Modules, synthetic_class
from rnnlab.files import read_tree, write_tree
from rnnlab.nbgrader.accounts import NO_STUDENTS
from tests.support import edited, solved, write

RNNLAB = tool("rnnlab")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # users' Pythons keep what they have compiled


def main(
    students: Annotated[int, typer.Option(help="Submissions for `rnnlab grade`.")] = 200,
    nbgrader: Annotated[int, typer.Option(help="The first so many, for nbgrader, stock and with our engine.")] = 8,
    others: Annotated[int, typer.Option(help="The first so many, for the other tools.")] = 2,
    prairielearn: Annotated[Path | None, typer.Option(help="A folder with pytest-prairielearn-grader in it.")] = None,
    seed: int = 0,
) -> None:
    os.environ[NO_STUDENTS] = "1"  # the course is a made-up one, so the clone may stay open to other accounts
    with tempfile.TemporaryDirectory() as scratch:
        _Benchmark(Path(scratch), students, seed).run(nbgrader, others, prairielearn)


class _Benchmark:
    def __init__(self, folder: Path, size: int, seed: int) -> None:
        self.folder, self.release = folder, folder / "release0"
        print(
            f"{cores()} cores;", ", ".join(f"{name} {version(name)}" for name in ("nbgrader", "otter-grader", "pytest"))
        )
        print("\n| command | submissions | wall s | CPU s | peak MB |\n|---|--:|--:|--:|--:|")
        releasing = median(lambda n: measure([RNNLAB, "release", folder / f"release{n}", "--seed", 0]), 3)
        self.releasing = _row("`rnnlab release`", 0, releasing)
        self.students = synthetic_class(self.release, size, seed)
        self.right = synthetic_class(self.release, size, seed, faults=False)

    def first(self, count: int, right: bool = False) -> dict[str, Modules]:
        return dict(islice((self.right if right else self.students).items(), count))

    def with_all_cases(self) -> Path:
        """A release that keeps every drawn case, since its course lists no known mistakes to choose them by."""
        course, release = self.folder / "no-mistakes", self.folder / "all-cases"
        measure([RNNLAB, "new", course])
        shutil.rmtree(course / "grading_tests/mistakes")
        measure([RNNLAB, "release", release, "--course", course, "--seed", 0])
        return release

    def run(self, some: int, few: int, prairielearn: Path | None) -> None:
        size, peers = len(self.students), Peers(self.with_all_cases(), self.folder / "peers")
        fewer = Peers(self.release, self.folder / "fewer")
        demo = _row(
            "`rnnlab demo`", 9, median(lambda n: measure([RNNLAB, "demo", "--out", self.folder / f"demo{n}"]), 3)
        )
        right = _row("`rnnlab grade`, right ones", size, self.grade("right", size, right=True))
        stock_right = _row("stock nbgrader, right ones", some, peers.nbgrader("right", self.first(some, True))[0])
        fewer_right = _row("the same, on fewer cases", some, fewer.nbgrader("right", self.first(some, True))[0])
        whole = _row("`rnnlab grade`", size, self.grade("class", size))
        one = _row("`rnnlab grade`", 1, median(lambda n: self.grade(f"one{n}", 1), 5))
        ours, stored = self.under_nbgrader(some)
        _row("`nbgrader autograde`, our engine", some, ours)
        stock, stock_scores = peers.nbgrader("some", self.first(some))
        _row("`nbgrader autograde`, stock", some, stock)
        fewer_stock = _row("the same, on fewer cases", some, fewer.nbgrader("some", self.first(some))[0])
        three = _row("`nbgrader autograde`, stock", 3, peers.nbgrader("three", self.first(3))[0])
        stock_one = _row(
            "`nbgrader autograde`, stock", 1, median(lambda n: peers.nbgrader(f"one{n}", self.first(1))[0], 3)
        )
        otter, otter_scores = peers.otter(self.first(few))
        _row("`otter run`", few, otter)
        plain = _row("plain `pytest`", few, peers.pytest(self.first(few)))
        rate, nearest = size / whole.wall, []
        if prairielearn:
            peers.prairielearn({"reference": peers.reference}, prairielearn, statuses=(0,))
            cost = _row("pytest-prairielearn-grader", few, peers.prairielearn(self.first(few), prairielearn))
            nearest = [(f"`rnnlab grade`, {size}", "pytest-prairielearn-grader, likewise", "", rate * cost.wall / few)]
        kit, failing, bare = self.kit()
        our_help, their_help = _help("rnnlab"), _help("pytest")
        print("\n| through | against | target | measured |\n|---|---|--:|--:|")
        for through, against, target, ratio in [
            (f"`rnnlab grade`, {size} right", "stock nbgrader", "50×", size / right.wall * stock_right.wall / some),
            (f"`rnnlab grade`, {size} right", "on fewer cases", "", size / right.wall * fewer_right.wall / some),
            (f"`rnnlab grade`, {size}", "stock nbgrader, submissions a second", "25×", rate * stock.wall / some),
            (f"`rnnlab grade`, {size}", "on fewer cases", "", rate * fewer_stock.wall / some),
            (f"`rnnlab grade`, {size}", "`otter run`, submissions a second", "", rate * otter.wall / few),
            (f"`rnnlab grade`, {size}", "plain pytest, submissions a second", "", rate * plain.wall / few),
            *nearest,
            (f"`nbgrader autograde`, {some}", "stock nbgrader", "5×", stock.wall / ours.wall),
            ("`rnnlab grade`, 1", "stock nbgrader on one", "4×", stock_one.wall / one.wall),
            ("the solved kit's `pytest`", "one test that imports NumPy", "0.5×", bare.wall / kit.wall),
            ("the kit's `pytest` with a failure and its line", "the same", "0.5×", bare.wall / failing.wall),
            ("`rnnlab release`", "stock nbgrader on three", "1×", three.wall / self.releasing.wall),
            ("`rnnlab demo`", "stock nbgrader on three", "1×", three.wall / demo.wall),
            ("`rnnlab --help`", "`pytest --help`", "1×", their_help.wall / our_help.wall),
        ]:
            print(f"| {through} | {against} | {target} | {ratio:.2f}× |")
        self.compare_marks({"nbgrader with our engine": stored, "stock nbgrader": stock_scores, "Otter": otter_scores})

    def grade(self, name: str, count: int, right: bool = False) -> Cost:
        for student, modules in self.first(count, right).items():
            write_tree(self.folder / name / student / "exercises", _files(modules))
        return measure([RNNLAB, "grade", self.release, self.folder / name, "--out", self.folder / f"{name}-out"])

    def under_nbgrader(self, count: int) -> tuple[Cost, dict[str, float]]:
        course = self.folder / "course"
        measure([RNNLAB, "nbgrader", self.release, course])
        measure([tool("nbgrader"), "generate_assignment", "rnn"], cwd=course)
        for student, modules in self.first(count).items():
            submitted = shutil.copytree(course / "release" / "rnn", course / "submitted" / student / "rnn")
            write_tree(submitted / "exercises", _files(modules))
        return measure([tool("nbgrader"), "autograde", "rnn"], cwd=course), gradebook_scores(course)

    def kit(self) -> list[Cost]:
        kit, bare = shutil.copytree(self.release / "student", self.folder / "kit"), self.folder / "bare"
        write_tree(kit / "exercises", read_tree(self.release / "private/course/solutions", "[!_]*.py"))
        write_tree(bare, {"test_one.py": b"import numpy\ndef test_one():\n    assert numpy.ones(1).sum() == 1\n"})
        failing = shutil.copytree(kit, self.folder / "failing")
        write(failing / "exercises", edited(solved(), "cells.lstm_step", "np.tanh(new_c)", "np.tanh(c)"))
        folders = {
            "the solved kit's `pytest`": kit,
            "the kit's `pytest`, one failure": failing,
            "`pytest`, one test that imports NumPy": bare,
        }
        runs = [
            [
                measure([tool("pytest")], statuses=(int(each is failing),), cwd=each, env=_BARE)
                for each in folders.values()
            ]
            for _ in range(9)
        ]
        return [_row(name, 0, statistics.median(costs)) for name, *costs in zip(folders, *runs, strict=True)]

    def compare_marks(self, others: dict[str, dict[str, float]]) -> None:
        assert set(_scores(self.folder / "right-out").values()) == {100}
        table, ours = (self.folder / "class-out" / "grades.csv").read_text(), _scores(self.folder / "class-out")
        digest = hashlib.sha256(table.encode()).hexdigest()[:12]
        full = list(ours.values()).count(100)
        print(f"\nMean mark {statistics.mean(ours.values()):.1f}; {full} with full marks; grades.csv {digest}")
        for name, scores in others.items():
            same = sum(abs(score - ours[student]) < 1e-6 for student, score in scores.items())
            agreed = sum((score > 99.999) == (ours[student] == 100) for student, score in scores.items())
            print(f"{name}: the same mark for {same} of {len(scores)}; the same answer to 'full marks?' for {agreed}")


# A student's pytest has none of this environment's plugins.
_BARE = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def _scores(out: Path) -> dict[str, float]:
    with (out / "grades.csv").open() as file:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(file)}


def _help(name: str) -> Cost:
    return _row(f"`{name} --help`", 0, median(lambda _: measure([tool(name), "--help"], env=_BARE), 9))


def _files(modules: Modules) -> dict[str, bytes]:
    return {f"{unit}.py": source.encode() for unit, source in modules.items()}


def _row(command: str, submissions: int, cost: Cost) -> Cost:
    memory = f"{cost.megabytes:.0f}" if cost.wall > 0.5 else ""  # a shorter run may fall between two samples
    print(f"| {command} | {submissions or ''} | {cost.wall:.2f} | {cost.cpu:.2f} | {memory} |", flush=True)
    return cost


if __name__ == "__main__":
    typer.run(main)
