"""Runs a check live: each call goes to the student's confined process, and to the reference's."""

import functools
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import hypothesis
import pytest
from hypothesis.errors import UnsatisfiedAssumption

from autograder.checks import assertions, declarations
from autograder.checks.failing import CheckFailed, Demand, Exchange, UnexplainedFailure
from autograder.checks.findings import finding_of
from autograder.checks.marking import changed_argument
from autograder.checks.student import Function, Student
from autograder.data.attempts import Stop
from autograder.data.bank import Exercise
from autograder.data.course import Course
from autograder.data.failures import Failure, FailureKind
from autograder.data.ids import ExerciseId
from autograder.data.limits import Limits
from autograder.data.notebooks import NotebookCode
from autograder.explain import wording
from autograder.explain.relocating import Relocator
from autograder.explain.showing import Sources, shown
from autograder.judge.messages import Job
from autograder.judge.notebooks import read_confined
from autograder.proof.declared import describe_exercises, import_unit, options_of
from autograder.proof.recorder import MAX_RESULT_BYTES
from autograder.proof.scripting import Script, changed_by
from autograder.runner.attempting import Skips, attempt
from autograder.runner.finding import Modules, find_modules
from autograder.runner.notebook.exports import defining
from autograder.sandbox.reading import compile_confined
from autograder.sandbox.sandboxes import Sandboxes
from autograder.sandbox.session import Confined

_LIMITS = Limits(seconds=10)  # shrinking a failure takes more calls than grading does


class Live:
    def __init__(self, root: Path) -> None:
        """Call this before the checks are imported."""
        self.course = Course(root)
        self.skips = Skips()
        self.student = Student(assertions.with_reference)
        self._cleanup = ExitStack()
        self._modules: dict[str, Modules] = {}  # by unit
        phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate, hypothesis.Phase.shrink]
        quiet = list(hypothesis.HealthCheck)
        hypothesis.settings.register_profile(
            "live", deadline=None, database=None, phases=phases, report_multiple_bugs=False, suppress_health_check=quiet
        )
        hypothesis.settings.load_profile("live")

    def start(self, files: dict[str, bytes], notebooks: list[NotebookCode], trust: bool, secrets: list[Path]) -> None:
        """`notebooks` are those among the files, and the scripts."""
        self.course.activate()
        self.files, self.notebooks = files, notebooks
        secrets = [*secrets, *sorted(self.course.root.glob("solutions/*.py"))]
        self.sandboxes = self._cleanup.enter_context(closing(Sandboxes(_LIMITS, trust, secrets)))
        self.compiler = self.sandboxes.zygote(["numpy"])

    def exercise_of(self, item: pytest.Item) -> ExerciseId | None:
        return next((check.exercise for check in declarations.CHECKS if check.test is getattr(item, "obj", None)), None)

    @contextmanager
    def running(self, item: pytest.Item) -> Iterator[None]:
        name = self.exercise_of(item)
        if name is None:
            yield
            return
        unit = name.unit
        import_unit(self.course, unit)
        exercises = {exercise.name: exercise for exercise in describe_exercises(self.course, unit)}
        exercise = exercises[name]._replace(largest_reply=3 * MAX_RESULT_BYTES)
        modules = self._modules[unit] = self._modules.get(unit) or self._find(unit, list(exercises))
        student = self._session(exercise, modules.files, self.skips, modules.data)
        with closing(student), closing(self._session(exercise, self.course.solution_files(), Skips())) as reference:
            calls = _LiveCalls(exercise, student, reference)
            try:
                with _each_case_answered(item.obj, calls):  # type: ignore[attr-defined]
                    yield
            except CheckFailed as failed:
                if isinstance(failed, UnexplainedFailure) and failed.failure.kind is FailureKind.OTHER:
                    raise failed.__cause__ or failed from None  # pytest tells the author more than a student is told
                one_result = failed.demand is Demand.AGREEMENT or bool(options_of(name).one_result)
                exercise = calls.exercise._replace(several_results=not one_result)
                finding = finding_of(exercise, failed, lambda others: False, one_result)
                message = "\n".join(wording.evidence(shown(exercise, finding, Sources(), {}, [])))
                raise pytest.fail.Exception(Relocator(modules.reading.modules).text(message), pytrace=False) from None

    def _find(self, unit: str, exercises: list[ExerciseId]) -> Modules:
        modules, defines = find_modules(self.files, exercises), defining([name.function for name in exercises])
        others = (each for each in self.notebooks if not (each.plain and unit in modules.files))
        if notebooks := [each for each in others if any(defines.search(cell.source) for cell in each.cells)]:
            job = Job(modules.files, notebooks=notebooks)
            return find_modules(
                self.files, exercises, read_confined(job, self.course, exercises, self.sandboxes).reading
            )
        return modules

    def _session(
        self, exercise: Exercise, files: dict[str, bytes], skips: Skips, data: dict[str, bytes] | None = None
    ) -> Confined:
        programs = compile_confined(self.compiler, files | self.course.given_files(exercise.unit))

        def start() -> Confined:
            zygote, given = self.sandboxes.zygote(exercise.libraries), self.course.given_data(exercise.unit)
            return Confined(zygote, programs, exercise, skips.places, data=data, given_data=given)

        if stop := attempt(exercise.unit, [], start, skips).stop:  # this also finds the top-level code that hangs
            pytest.fail(stop.reason, pytrace=False)
        session = start()
        session.load()
        return session

    def close(self) -> None:
        self._cleanup.close()


class _LiveCalls:
    def __init__(self, exercise: Exercise, student: Confined, reference: Confined) -> None:
        self.exercise, self._student, self._reference = exercise, student, reference
        self._stop: Stop | None = None

    def one_case(self) -> AbstractContextManager[Student]:
        self._script = Script(self.exercise)
        return assertions.answered_by(self._ask, self.exercise, on_effect=self._script.taken_effect)

    def _ask(self, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exchange:
        call = self._script.write(function, args, kwargs)
        [expected] = self._reference.answer([call])
        if names := changed_by(self.exercise, call, expected):  # so students' code is meant to change them too
            self.exercise = self._script.exercise = self.exercise._replace(changes=[*self.exercise.changes, *names])
            call = self._script.write_again()
            [expected] = self._reference.answer([call])
        self._script.ended(expected)
        try:
            answers = [] if self._stop else self._student.answer([call])
        except Stop as stop:
            self._stop = stop
        if self._stop:
            raise CheckFailed(Failure(FailureKind.OTHER, detail=self._stop.reason), Exchange(call, "", ""))
        exchange = Exchange(call, answers[0], expected)
        if not set(changed_by(self.exercise, call, exchange.reply)).issubset(self.exercise.changes):
            raise changed_argument(self.exercise, exchange)
        return exchange


@contextmanager
def _each_case_answered(test: Any, calls: _LiveCalls) -> Iterator[None]:
    """Each case is a run of its own, as in grading."""
    if not hasattr(test, "hypothesis"):
        with calls.one_case():
            yield
        return
    body = test.hypothesis.inner_test

    @functools.wraps(body)
    def one_case(*args: Any, **kwargs: Any) -> None:
        try:
            with calls.one_case():
                body(*args, **kwargs)
        except UnexplainedFailure as failed:
            if isinstance(failed.__cause__, UnsatisfiedAssumption):
                raise failed.__cause__ from None
            raise

    test.hypothesis.inner_test = one_case
    try:
        yield
    finally:
        test.hypothesis.inner_test = body
