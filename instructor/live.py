"""Runs a check live: each call goes to the student's confined process, and to the reference's."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import hypothesis
import pytest

from autograder import assertions, declarations, plain
from autograder.assertions import Exchange, Failed
from autograder.attempts import Limits, Skips, Stop, attempt
from autograder.bank import Exercise
from autograder.course import Course
from autograder.errors import Unusable
from autograder.marking import show_call
from autograder.modules import find_modules
from autograder.proof import describe_exercises, import_unit
from autograder.sandbox.pool import Sandboxes
from autograder.sandbox.session import Confined, compile_confined
from instructor.intake.nodes import Unreadable
from instructor.intake.sizes import Sizes
from instructor.intake.submissions import read_submission

_LIMITS = Limits(seconds=10)  # shrinking a failure takes more calls than grading does


class Live:
    def __init__(self, root: Path) -> None:
        """Call this before the checks are imported."""
        self.course = Course(root)
        self.skips = Skips()
        self._cleanup = ExitStack()
        phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate, hypothesis.Phase.shrink]
        quiet = list(hypothesis.HealthCheck)
        hypothesis.settings.register_profile(
            "live", deadline=None, database=None, phases=phases, report_multiple_bugs=False, suppress_health_check=quiet
        )
        hypothesis.settings.load_profile("live")

    def start(self, submission: Path | None, trust: bool) -> None:
        """The course's own stubs need no confinement."""
        try:
            self.course.activate()
            self.files = read_submission(submission or self.course.root / "exercises", Sizes())
            secrets = sorted(self.course.root.glob("solutions/*.py"))
            self.sandboxes = self._cleanup.enter_context(closing(Sandboxes(_LIMITS, trust or not submission, secrets)))
            self.compiler = self.sandboxes.zygote(["numpy"])
        except (Unusable, Unreadable) as error:
            pytest.exit(str(error), 2)

    def exercise_of(self, item: pytest.Item) -> str | None:
        return next((check.exercise for check in declarations.CHECKS if check.test is getattr(item, "obj", None)), None)

    @contextmanager
    def running(self, item: pytest.Item) -> Iterator[None]:
        name = self.exercise_of(item)
        if name is None:
            yield
            return
        unit = name.partition(".")[0]
        import_unit(self.course, unit)
        exercises = {exercise.name: exercise for exercise in describe_exercises(self.course, unit)}
        exercise = exercises[name]
        student = self._session(exercise, find_modules(self.files, exercises).files, self.skips)
        with closing(student), closing(self._session(exercise, self.course.solution_files(), Skips())) as reference:
            stops: list[Stop] = []

            def ask(target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exchange:
                call = plain.dumps([target, list(args), kwargs])
                try:
                    replies = [] if stops else student.answer([call])
                except Stop as stop:
                    stops.append(stop)
                if stops:
                    raise Failed(stops[0].reason, Exchange(call, "", ""))
                exchange = Exchange(call, replies[0], reference.answer([call])[0])
                if exchange.reply.startswith("~"):
                    raise Failed("it changed one of its arguments", exchange)
                return exchange

            try:
                with assertions.student(ask, exercise.tolerance):
                    yield
            except Failed as failure:
                message = f"{show_call(exercise, failure.exchange)}\n{failure.reason}"
                raise pytest.fail.Exception(message, pytrace=False) from None

    def _session(self, exercise: Exercise, files: dict[str, bytes], skips: Skips) -> Confined:
        programs = compile_confined(self.compiler, files | self.course.given_files(exercise.unit))

        def start() -> Confined:
            return Confined(self.sandboxes.zygote(exercise.libraries), programs, exercise, skips.places)

        if stop := attempt(exercise.unit, [], start, skips).stop:  # this also finds the top-level code that hangs
            pytest.fail(stop.reason, pytrace=False)
        session = start()
        session.load()
        return session

    def close(self) -> None:
        self._cleanup.close()
