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
        from autograder.errors import Unusable
        from instructor.intake import Unreadable
        from instructor.live import Live

        submission = config.getoption("submission")
        try:
            config.stash[_LIVE] = Live(tests.parent, submission and Path(submission), config.option.trust_submissions)
        except (Unusable, Unreadable, OSError) as error:
            pytest.exit(str(error), 2)
        config.add_cleanup(config.stash[_LIVE].close)


@pytest.fixture(scope="session")
def student() -> Any:
    from autograder.assertions import Student

    return Student()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if _LIVE not in item.config.stash:
        return (yield)
    with item.config.stash[_LIVE].running(getattr(item, "obj", None)):
        return (yield)
