from contextlib import closing

import pytest

from autograder.judge import Job, Limits, LocalJudges, Setup, open_release
from tests.command.toy_course import released, toy_course
from tests.explaining import own_course
from tests.support import ROOT, rnnlab

IMPORTS = "import numpy as np\nfrom exercises.given import *\n"


class Grader:
    """Grades some definitions as a unit's whole module. A line that ends in `# <-` is at fault."""

    def __init__(self, judges):
        self.judges = judges

    def __call__(self, unit, code):
        text = IMPORTS * (unit not in ("basics", "toy")) + code
        self.at_fault = [number for number, line in enumerate(text.split("\n"), 1) if line.endswith("# <-")]
        self.judgement = self.judges.run(Job({unit: text.replace("  # <-", "").encode()}))
        assert not self.judgement.fault
        return {each.name.function: each for each in self.judgement.exercises if each.status != "not_started"}


def grader_of(release, seconds=3):
    with closing(LocalJudges(Setup(str(open_release(release).private), Limits(seconds)), 1)) as judges:
        yield Grader(judges)


@pytest.fixture(scope="session")
def grade(release):
    yield from grader_of(release)


@pytest.fixture(scope="session")
def grade_plain(tmp_path_factory):
    """An instructor's own course in plain Python. Three of its exercises have no known mistakes."""
    release = tmp_path_factory.mktemp("plain") / "release"
    rnnlab("release", release, "--course", ROOT / "benchmarks/plain_course", "--seed", 0)
    yield from grader_of(release, seconds=1)


@pytest.fixture(scope="session")
def grade_own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    released(toy_course(folder / "course", own_course.ADDED), folder / "release")
    yield from grader_of(folder / "release", seconds=1)
