"""Grades one submission after another against a release. It holds the answers, and never runs a student's code."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from autograder import replies
from autograder.attempts import Attempt, Skips, Stop, attempt
from autograder.bank import Bank, Exercise, StoredMistake, in_grading_order
from autograder.course import Course
from autograder.diagnosis import Outputs
from autograder.marking import mark
from autograder.modules import reachable
from autograder.replies import Raised
from autograder.results import ExerciseResult
from autograder.sandbox.pool import Sandboxes
from autograder.sandbox.session import Confined, compile_confined


class Judge:
    def __init__(self, private: Path, kind: str, sandboxes: Sandboxes) -> None:
        self.kind, self.sandboxes = kind, sandboxes
        self.bank = Bank(private / f"{kind}.zip")
        self.exercises = {exercise.name: exercise for exercise in self.bank.exercises}
        self.course = Course(private / "course")
        self.course.activate()
        self._given: dict[str, dict[str, str]] = {}
        self._solutions: dict[str, str] = {}
        self._in_full: dict[tuple[str, str], dict[int, str]] = {}

    def grade(self, files: Mapping[str, bytes], undecided: Mapping[str, str]) -> tuple[list[ExerciseResult], list[str]]:
        """Each exercise's result, and notes on the submission. `files` are its modules by name."""
        submission = _Submission(self, files)
        submission.skips.lost.update({unit: Stop("error", cause) for unit, cause in undecided.items()})
        results = {each.name: submission.grade(each) for each in in_grading_order(self.bank.exercises)}
        return [results[name] for name in self.exercises], list(submission.notes)[:50]

    def compile(self, files: Mapping[str, bytes]) -> dict[str, str]:
        return compile_confined(self.sandboxes.zygote(["numpy"]), files)

    def given(self, unit: str) -> dict[str, str]:
        if unit not in self._given:
            self._given[unit] = self.compile(self.course.given_files(unit))
        return self._given[unit]

    def start_reference(self, exercise: Exercise, instead: Mapping[str, str] = {}) -> Confined:
        """The reference may get its arguments from a student's code, so it runs confined too."""
        self._solutions = self._solutions or self.compile(self.course.solution_files())
        programs = {**self._solutions, **instead, **self.given(exercise.unit)}
        return Confined(self.sandboxes.zygote(exercise.libraries), programs, exercise)

    def suspects(self, outputs: Outputs) -> list[StoredMistake]:
        """The known mistakes whose few stored replies these outputs share, now with all their replies."""
        exercise = outputs.exercise
        suspects = [mistake for mistake in self.bank.mistakes(exercise.name) if outputs.share(mistake.replies)]
        return [mistake._replace(replies=self._replies(exercise, mistake.code)) for mistake in suspects]

    def _replies(self, exercise: Exercise, code: str) -> dict[int, str]:
        if (exercise.name, code) not in self._in_full:
            checks = self.bank.checks(exercise.name)
            module = self.compile(
                {exercise.unit: self.course.solution(exercise.unit).read_bytes() + b"\n" + code.encode()}
            )
            batches = [check.calls for check in checks]
            tried = attempt(exercise.unit, batches, lambda: self.start_reference(exercise, module), Skips())
            self._in_full[exercise.name, code] = {} if tried.stop else Outputs(exercise, checks, tried).differences()
        return self._in_full[exercise.name, code]


class _Submission:
    def __init__(self, judge: Judge, files: Mapping[str, bytes]) -> None:
        self.judge, self.files = judge, files
        self.programs = judge.compile(files)
        self.skips = Skips()
        self.notes: dict[str, None] = {}
        self.wrong: dict[str, str] = {}  # the status of each exercise that was attempted and failed

    def grade(self, exercise: Exercise) -> ExerciseResult:
        result, tried = self._better_attempt(exercise)
        if result.status not in ("passed", "not_started"):
            self.wrong[exercise.name] = result.status
            if not tried.stop:
                outputs = Outputs(exercise, self.judge.bank.checks(exercise.name), tried)
                result.diagnosis = outputs.diagnose(self.judge.suspects(outputs))
                result.behaviour = None if result.diagnosis else outputs.behaviour()
        return result

    def _better_attempt(self, exercise: Exercise) -> tuple[ExerciseResult, Attempt]:
        """Follow-through: an exercise that calls a wrong helper is also tried with the reference in its place."""
        help_first = "limit" in self.wrong.values()  # or a helper's endless loop would be waited out again
        first = self._attempt(exercise, help_first)
        if first[0].status == "passed" or not first[1].used_helpers:
            return first
        second = self._attempt(exercise, not help_first)
        own, helped = (second, first) if help_first else (first, second)
        return helped if helped[0].score >= own[0].score and helped[1].replies != own[1].replies else own

    def _attempt(self, exercise: Exercise, helped: bool) -> tuple[ExerciseResult, Attempt]:
        judge, checks = self.judge, self.judge.bank.checks(exercise.name)
        programs = {name: self.programs[name] for name in reachable([exercise.unit], self.files)}
        if not programs:
            self.skips.lost.setdefault(exercise.unit, Stop("not_started", f"there is no file {exercise.unit}.py"))
        with closing(_Reference(judge)) as reference:

            def start() -> Confined:
                zygote, code = judge.sandboxes.zygote(exercise.libraries), programs | judge.given(exercise.unit)
                return Confined(zygote, code, exercise, self.skips.places, self.wrong, reference if helped else None)

            tried = attempt(exercise.unit, [check.calls for check in checks], start, self.skips)
        for answers, check in zip(tried.replies, checks, strict=False):
            answers[:] = map(replies.bounded, answers, check.expected)
        self.notes.update(dict.fromkeys(tried.notes))
        result = mark(exercise, checks, tried, judge.kind)
        result.follow_through = tried.used_helpers if helped else []
        return result, tried


class _Reference:
    """Answers a student's calls of wrong helpers. Only values and the kinds of exceptions go back, never source."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.sessions: dict[str, Confined | None] = {}

    def __call__(self, helper: str, call: str) -> str:
        if helper not in self.sessions:
            self.sessions[helper] = started = self.judge.start_reference(self.judge.exercises[helper])
            started.load()
        kinds = ["Exception"]
        is_the_helper = call.startswith(f'["{helper.partition(".")[2]}",')  # and not an adapter
        if is_the_helper and (session := self.sessions[helper]):
            try:
                [line] = session.answer([call])
            except Stop:
                self.sessions[helper] = None
            else:
                if line.startswith("="):
                    return line
                if isinstance(reply := replies.decode(line), Raised):
                    kinds = reply.kinds
        return replies.encode(Raised(kinds, "", []))

    def close(self) -> None:
        for session in filter(None, self.sessions.values()):
            session.close()
