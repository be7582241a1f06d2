"""Grades labelled wrong answers, and prints how well they are explained and marked.

python -m benchmarks.explanations [FILE]    # FILE gets each answer with its feedback, for reading
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from benchmarks.wrong_answers import WrongAnswer, wrong_answers
from rnnlab.built_in import BUILT_IN
from tests.support import lost, read_result, rnnlab, write

HERE = Path(__file__).parent
PLAIN = HERE / "plain_course"


class Graded(NamedTuple):
    answer: WrongAnswer
    results: list[dict[str, Any]]  # of the exercises that lost marks; the first is its own

    @property
    def shown(self) -> set[int]:
        return {each["line"] for each in self.results[0]["lines"]}

    @property
    def right(self) -> set[int]:
        return self.shown & set().union(*self.answer.mistakes)

    @property
    def share(self) -> float:
        return self.results[0]["score"] / self.results[0]["max_score"]


MEASURES: dict[str, Callable[[list[Graded]], float]] = {
    "a right line is marked": lambda graded: mean(bool(each.right) for each in graded),
    "of the lines marked, right": lambda graded: sum(len(e.right) for e in graded) / sum(len(e.shown) for e in graded),
    "a sentence or a line": lambda graded: mean(bool(each.shown or each.results[0]["diagnosis"]) for each in graded),
    "an edit is confirmed": lambda graded: mean(bool(each.results[0]["repairs"]) for each in graded),
    "earns nothing": lambda graded: mean(each.share == 0 for each in graded),
    "costs more than one exercise": lambda graded: mean(len(each.results) > 1 for each in graded),
    "distance from a fair mark": lambda graded: mean(abs(each.share - each.answer.fair_share) for each in graded),
}


def grade(answers: list[WrongAnswer], *options: object) -> Iterator[Graded]:
    with tempfile.TemporaryDirectory() as scratch:
        release, submissions, out = (Path(scratch, name) for name in ("release", "class", "out"))
        rnnlab("release", release, "--seed", 1, *options)
        write(submissions, {f"{number}/{each.file}": each.module for number, each in enumerate(answers)})
        rnnlab("grade", release, submissions, "--out", out, status=None)
        for number, answer in enumerate(answers):
            wrong = [each for each in lost(read_result(out, str(number))).values() if each["status"] != "not_started"]
            if wrong:
                yield Graded(answer, sorted(wrong, key=lambda each: each["name"] not in answer.exercises))
            else:
                print(f"Full marks for {answer.exercises[0]}: {answer.fault}")


def for_reading(number: int, graded: Graded) -> str:
    result = graded.results[0]
    lines = [line for listing in result["listings"] for line in listing["lines"]]
    code = "".join(f"{'>' if line['marked'] else ' '}{line['number']:>4} {line['text']}\n" for line in lines)
    head = f"[{number}] {result['name']} ({graded.answer.kind}), {graded.share:.0%} of the points"
    return f"{head}\nWrong: {graded.answer.fault}\n{code}Said: {result['diagnosis']}\n\n"


def main() -> None:
    course = wrong_answers(HERE / "answers/course", BUILT_IN / "tests/right_solutions/loops")
    plain = wrong_answers(HERE / "answers/plain", PLAIN / "solutions")
    graded, in_plain = list(grade(course, "--units", "all")), list(grade(plain, "--course", PLAIN))
    kinds = ("slip", "several", "public", "shared")
    groups = {kind: [each for each in graded if each.answer.kind == kind] for kind in kinds}
    groups |= {"all": graded, "plain Python": in_plain}
    print("| |", " | ".join(f"{name} ({len(group)})" for name, group in groups.items()), "|")
    for name, measure in MEASURES.items():
        print(f"| {name} |", " | ".join(f"{measure(group):.0%}" for group in groups.values()), "|")
    for file in sys.argv[1:]:
        Path(file).write_text("".join(for_reading(*each) for each in enumerate(graded + in_plain)), "utf-8")


if __name__ == "__main__":
    main()
