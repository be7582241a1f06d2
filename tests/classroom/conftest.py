from contextlib import closing

import pytest

from autograder.judge.messages import Setup
from autograder.judge.pool import LocalJudges
from rnnlab.grading.run import GradeOptions, grade_class


@pytest.fixture(scope="session")
def tiny_release(release_of):
    """Two exercises of four points each."""
    return release_of("parameters")


class _Lent:
    size = 1

    def __init__(self, judges):
        self.run = judges.run

    def close(self):
        pass


@pytest.fixture(scope="module")
def grade(tiny_release):
    """`rnnlab grade` with a real judge that stays up from one run to the next."""
    with closing(LocalJudges(Setup(str(tiny_release / "private")), 1)) as judges:

        def run(source, out, **options):
            return grade_class(tiny_release, source, out, GradeOptions(judges=lambda *_: _Lent(judges), **options))

        yield run
