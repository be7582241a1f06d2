"""The kit's pytest plugin: one test for each exercise, and a scoreboard in place of tracebacks."""

import gc
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from autograder.data.ids import ExerciseId, by_unit
from autograder.data.names import nearest, short_name
from autograder.data.text import printable
from autograder.kit import ROOT
from autograder.kit.checking import Kit, Verdict
from autograder.kit.handed_out import HandedOut
from autograder.kit.hints import has_hints
from autograder.kit.scoreboard import FAILURES_IN_FULL, Line, exercise_lines, next_exercise, scoreboard
from autograder.runner import watchdog

PUBLIC_CHECKS = ROOT / "grading_tests" / "public"
_KIT = pytest.StashKey[Kit]()
_RUN = pytest.StashKey[dict[str, Verdict]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--snippet", action="store_true", help="print Python that makes the first failure happen again")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_KIT], config.stash[_RUN] = Kit(ROOT, debugger=True), {}
    gc.freeze()  # or the collector walks all of pytest and NumPy again and again
    if config.args_source == config.ArgsSource.INVOCATION_DIR:  # run from within exercises/, say
        config.args = [str(PUBLIC_CHECKS)]


def pytest_sessionfinish(session: pytest.Session) -> None:
    if session.config.stash[_RUN]:
        session.config.stash[_KIT].write_receipt()
    gc.freeze()  # pytest collects garbage several times on its way out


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
        self.extra_keyword_matches.add(exercise)  # -k cells.sigmoid

    def runtest(self) -> None:
        kit = self.config.stash[_KIT]
        verdict = self.config.stash[_RUN][self.nodeid] = kit.check(self.exercise)
        if verdict.passes:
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
    terminal = config.get_terminal_writer()
    coloured = terminal.hasmarkup and terminal.code_highlight
    lines = []
    if run:
        noisy = [run[report.nodeid].result.name for report in ours if report.capstdout][:FAILURES_IN_FULL]
        printed = {} if watchdog.debugging.is_set() else {name: kit.printed(name) for name in noisy}
        verdicts, complete, snippet = list(run.values()), len(run) == len(kit.exercises), config.getoption("snippet")
        lines = [Line(""), *scoreboard(verdicts, kit.notes, complete, terminal.fullwidth, printed, coloured, snippet)]
        if complete and (heading := HandedOut(ROOT).heading):
            lines.insert(1, Line(printable(heading), "bold"))
        if (name := next_exercise(verdicts)) and has_hints(name):
            lines.insert(-1, Line(f"For a hint: python hint.py {short_name(name, kit.exercises)}"))
    if run or terminalreporter.stats.keys() & {"deselected", "passed", "failed"} == {"deselected"}:
        lines += _mistyped(config.option.keyword, list(kit.exercises))
    for line in lines:
        colour = {line.colour: True} if line.colour else {}
        terminalreporter.write_line(line.fit_for(sys.stdout.encoding, coloured), **colour)


def _mistyped(expression: str, exercises: list[ExerciseId]) -> Iterator[Line]:
    units = by_unit(exercises)
    searched = " ".join([*exercises, *(f"grading_tests/public/test_{unit}.py" for unit in units)]).lower()
    for word in re.findall(r"[^\s()]+", expression):
        if word not in ("and", "or", "not") and word.lower() not in searched:
            meant = nearest(word, exercises if "." in word else [*(name.function for name in exercises), *units])
            advice = f"Did you mean {meant}?" if meant else f"The units are: {', '.join(units)}."
            yield Line(f"There is no exercise or unit '{printable(word, 60)}'. {advice}", "yellow")
