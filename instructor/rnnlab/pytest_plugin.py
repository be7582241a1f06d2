"""`pytest grading_tests [--submission DIR]`: a course's checks as live Hypothesis tests.

This is an installed plugin, not a conftest.py. pytest has to know the option before it looks for conftest files, or it
would take DIR for a folder of tests and run a student's conftest.py unconfined.
"""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

_LIVE = pytest.StashKey[Any]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rnnlab")
    group.addoption("--submission", metavar="DIR", help="run grading_tests on this folder or zip, not on exercises/")
    group.addoption("--trust-submissions", action="store_true", help="run the code unconfined; only for your own")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> None:
    tests, config = file_path.parent.parent, parent.config
    if tests.name == "grading_tests" and (tests / "hidden").is_dir() and _LIVE not in config.stash:
        from autograder.proof import live_checks

        config.stash[_LIVE] = live_checks(tests.parent)
        config.add_cleanup(config.stash[_LIVE].close)


def pytest_itemcollected(item: pytest.Item) -> None:
    if _LIVE in item.config.stash and (name := item.config.stash[_LIVE].exercise_of(item)):
        item.extra_keyword_matches.add(name)  # so that -k takes an exercise's name


def pytest_collection_finish(session: pytest.Session) -> None:
    if _LIVE in session.config.stash:
        from autograder.errors import Unusable
        from rnnlab.built_in import installed_answers
        from rnnlab.intake.nodes import Unreadable
        from rnnlab.intake.reading import read_submission
        from rnnlab.intake.sizes import Sizes

        live, submission = session.config.stash[_LIVE], session.config.option.submission
        trust = session.config.option.trust_submissions or not submission  # the course's own stubs need no confinement
        try:
            files = read_submission(Path(submission) if submission else live.course.root / "exercises", Sizes())
            live.start(files, trust, list(map(Path, installed_answers())))
        except (Unusable, Unreadable) as error:
            pytest.exit(str(error), 2)


@pytest.fixture(scope="session")
def student(pytestconfig: pytest.Config) -> Any:
    return pytestconfig.stash[_LIVE].student


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if _LIVE not in item.config.stash:
        return (yield)
    with item.config.stash[_LIVE].running(item):
        return (yield)
