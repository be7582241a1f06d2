"""The kit's pytest plugin: one test for each exercise, and a scoreboard in place of tracebacks."""

import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from autograder.data.ids import ExerciseId
from autograder.data.status import Status
from autograder.kit.checking import Kit, Verdict
from autograder.kit.scoreboard import FAILURES_IN_FULL, exercise_lines, scoreboard
from autograder.runner import watchdog

ROOT = Path(__file__).resolve().parents[2]
PUBLIC_CHECKS = ROOT / "grading_tests" / "public"
_KIT = pytest.StashKey[Kit]()
_RUN = pytest.StashKey[dict[str, Verdict]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--snippet", action="store_true", help="print Python that makes the first failure happen again")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_KIT], config.stash[_RUN] = Kit(ROOT, debugger=True), {}
    if config.args_source == config.ArgsSource.INVOCATION_DIR:  # run from within exercises/, say
        config.args = [str(PUBLIC_CHECKS)]


def pytest_sessionfinish(session: pytest.Session) -> None:
    if session.config.stash[_RUN]:
        session.config.stash[_KIT].write_receipt()


def pytest_enter_pdb() -> None:
    watchdog.debugging.set()


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    folder = module_path.resolve().parent
    unit = module_path.stem.removeprefix("test_") if folder == PUBLIC_CHECKS else module_path.stem
    if folder in (PUBLIC_CHECKS, ROOT / "exercises"):
        names = [name for name in parent.config.stash[_KIT].exercises if name.unit == unit]
        if names:
            return UnitFile.from_parent(parent, path=module_path, names=names)
    return None


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    order: dict[str, int] = {name: position for position, name in enumerate(config.stash[_KIT].exercises)}
    items.sort(key=lambda item: order.get(getattr(item, "exercise", ""), len(order)))


class UnitFile(pytest.File):
    def __init__(self, *, names: list[ExerciseId], **options: Any) -> None:
        super().__init__(**options)
        self.names = names

    def collect(self) -> Iterator[pytest.Item]:
        for name in self.names:
            yield ExerciseItem.from_parent(self, name=name.function, exercise=name)


class ExerciseItem(pytest.Item):
    def __init__(self, *, exercise: ExerciseId, **options: Any) -> None:
        super().__init__(**options)
        self.exercise = exercise

    def runtest(self) -> None:
        kit = self.config.stash[_KIT]
        verdict = self.config.stash[_RUN][self.nodeid] = kit.check(self.exercise)
        if verdict.result.status is Status.PASSED:
            return
        if self.config.getoption("usepdb", False) and verdict.failing_call:
            _call_again(kit, self.exercise, verdict.failing_call)
        raise AssertionError

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        verdict = self.config.stash[_RUN].get(self.nodeid)
        if verdict is None:
            return super().repr_failure(excinfo, style)
        lines = [line.fit_for(sys.stdout.encoding) for line in exercise_lines(verdict)]
        if self.config.getoption("usepdb", False) and excinfo.errisinstance(AssertionError):
            lines.append("To step through this call, type:  debug function(*args, **kwargs)")
        return "\n".join(lines)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, str(self.exercise)


def _call_again(kit: Kit, exercise: ExerciseId, call: str) -> None:
    """Make the failing call with nothing in between, so that --pdb opens where the student's code raises."""
    with closing(kit.session(kit.exercises[exercise])) as session:
        session.load()
        function, args, kwargs = session.caller.bind(call)
        result = function(*args, **kwargs)
        function, args, kwargs = session.caller.bind(call)
        raise AssertionError(result)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> Generator[None, None, None]:
    kit, run = config.stash[_KIT], config.stash[_RUN]
    failed = terminalreporter.stats.get("failed", [])
    ours = [report for report in failed if report.nodeid in run]
    failed[:] = [report for report in failed if report.nodeid not in run]  # the scoreboard speaks for these
    yield
    failed += ours
    if run:
        noisy = [run[report.nodeid].result.name for report in ours if report.capstdout][:FAILURES_IN_FULL]
        printed = {} if watchdog.debugging.is_set() else {name: kit.printed(name) for name in noisy}
        complete, terminal = len(run) == len(kit.exercises), config.get_terminal_writer()
        snippet = config.getoption("snippet", False)
        coloured = terminal.hasmarkup and terminal.code_highlight
        terminalreporter.write_line("")
        for line in scoreboard(list(run.values()), kit.notes, complete, terminal.fullwidth, printed, coloured, snippet):
            terminalreporter.write_line(
                line.fit_for(sys.stdout.encoding, coloured), **({line.colour: True} if line.colour else {})
            )
