"""Builds and proves one unit's part of the case banks. It runs in an interpreter of its own, which holds one course."""

import ast
import importlib
import json
import sys
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from autograder.checks import declarations
from autograder.checks.assertions import CheckFailed
from autograder.checks.declarations import Check, ExerciseOptions
from autograder.checks.marking import mark_attempt, run_trial
from autograder.data.bank import HIDDEN, PUBLIC, Bank, Exercise, StoredCheck, Trial
from autograder.data.course import Course, definitions, parse
from autograder.data.ids import ExerciseId
from autograder.data.limits import Limits
from autograder.data.results import total
from autograder.data.status import Status
from autograder.data.stubs import count_stubs
from autograder.errors import Unusable
from autograder.explain import wording
from autograder.proof import recording
from autograder.proof.known_mistakes import MistakeProof, Survivor
from autograder.runner.compiling import compile_files
from autograder.runner.in_process import InProcess, attempt_here

MAX_DRAWS = 3  # an unlucky draw of cases should not fail a release
MAX_RESULT_BYTES = 64_000
MAX_EXERCISE_BYTES = 2_000_000


def declared_checks(kind: str, exercise: str) -> list[Check]:
    prefix = f"grading_tests.{kind}."
    return [c for c in declarations.CHECKS if c.exercise == exercise and c.body.__module__.startswith(prefix)]


def describe_exercises(course: Course, unit: str) -> list[Exercise]:
    """The unit's exercises in the order of their stubs. Its checks must have been imported."""
    stubs = definitions(parse(course.stub(unit)))
    adapters = definitions(parse(course.adapters(unit))) if course.adapters(unit).exists() else {}
    libraries = course.libraries(unit)
    exercises = []
    for function, stub in stubs.items():
        name = ExerciseId.of(unit, function)
        if checks := declared_checks(HIDDEN, name):
            parameters = {adapter: _parameters(node)[1:] for adapter, node in adapters.items()}
            options = declarations.OPTIONS.get(name, ExerciseOptions())
            points = total([check.points for check in checks])
            parameters[function] = _parameters(stub)
            exercises.append(Exercise(name, points, *options, libraries, parameters, list(stubs)))
        elif count_stubs(ast.unparse(stub).encode()):
            raise Unusable(f"{name} has a stub but no hidden check.")
    return exercises


def _parameters(node: ast.FunctionDef | ast.ClassDef) -> list[str]:
    return [argument.arg for argument in node.args.args] if isinstance(node, ast.FunctionDef) else []


class UnitProof:
    def __init__(self, course: Course, unit: str, seed: int, old: Path | None) -> None:
        self.course, self.unit, self.seed = course, unit, seed
        self.old = Bank(old / f"{HIDDEN}.zip") if old else None
        self.references = definitions(parse(course.solution(unit)))
        self.programs = compile_files(course.given_files(unit) | course.solution_files())
        self.stub = compile_files({unit: course.stub(unit).read_bytes()})
        self.fingerprints = recording.Fingerprints(course, unit)
        self.members: dict[str, dict[str, Any]] = {HIDDEN: {}, PUBLIC: {}}
        self.remarks: list[str] = []
        self.mistakes = 0

    def run(self) -> dict[str, Any]:
        exercises = describe_exercises(self.course, self.unit)
        self._check_declarations({exercise.name for exercise in exercises})
        for exercise in exercises:
            checks, mistakes = self._prove(exercise)
            self.remarks += mistakes.remarks
            self.mistakes += mistakes.count
            for kind, members in self.members.items():
                members[f"{exercise.name}.checks"] = checks[kind]
                members[f"{exercise.name}.mistakes"] = mistakes.stored[kind]
        return {"exercises": exercises, "remarks": self.remarks, "mistakes": self.mistakes, **self.members}

    def _prove(self, exercise: Exercise, draw: int = 1) -> tuple[dict[str, list[StoredCheck]], MistakeProof]:
        checks = self._record(exercise, draw)
        self._prove_stub(exercise, checks[HIDDEN])
        mistakes = MistakeProof(exercise, self.programs, checks)
        try:
            mistakes.run()
        except Survivor:
            if draw == MAX_DRAWS:
                raise
            return self._prove(exercise, draw + 1)
        return checks, mistakes

    def _check_declarations(self, names: set[ExerciseId]) -> None:
        named = {check.exercise for check in declarations.CHECKS} | {known.exercise for known in declarations.MISTAKES}
        named |= set(declarations.OPTIONS)
        if unknown := sorted(name for name in named - names if name.unit == self.unit or not name.function):
            raise Unusable(f"{unknown[0]} is named in grading_tests, but it lacks a stub or a hidden check.")
        counts = Counter((check.body.__module__, check.body.__name__) for check in declarations.CHECKS)
        for check in declarations.CHECKS:
            where = f"The check {check.body.__name__} of {check.exercise}"
            if counts[check.body.__module__, check.body.__name__] > 1:
                raise Unusable(f"{where} has the name of another check.")
            if not check.title:
                raise Unusable(f"{where} needs a docstring: it is the title that students read.")
            if check in declared_checks(HIDDEN, check.exercise) and check.points <= 0:
                raise Unusable(f"{where} is hidden, so it needs points.")

    def _record(self, exercise: Exercise, draw: int = 1) -> dict[str, list[StoredCheck]]:
        if exercise.function not in self.references:
            raise Unusable(f"{exercise.name} has no reference in {self.course.solution(self.unit).name} of solutions.")
        stored: dict[str, list[StoredCheck]] = {HIDDEN: [], PUBLIC: []}
        samples: list[Trial] = []
        seed = f"{self.seed}" + "+" * (draw - 1)
        with closing(InProcess(self.programs, exercise, limits=Limits(seconds=120))) as session:
            session.load()
            for kind, checks in stored.items():
                for check in declared_checks(kind, exercise.name):
                    try:
                        checks.append(self._record_check(kind, check, exercise, session.caller.answer, seed, samples))
                    except Exception as error:
                        raise Unusable(_reference_fails(check, error)) from error
        if samples:
            title = "agrees with the recorded examples"
            stored[PUBLIC].append(StoredCheck("recorded", title, 0.0, "", recording.smallest_first(samples)))
        if not stored[PUBLIC]:
            raise Unusable(f"{exercise.name} needs a public check, or a hidden one with two cases or more.")
        for kind, checks in stored.items():
            sizes = [len(line) for check in checks for line in check.expected]
            if max(sizes) > MAX_RESULT_BYTES or sum(sizes) > MAX_EXERCISE_BYTES:
                raise Unusable(f"The results of {exercise.name} are too large: 64 kB each and 2 MB in all at most.")
            again = attempt_here(self.programs, exercise, checks)
            if mark_attempt(exercise, checks, again, kind).status is not Status.PASSED:
                raise Unusable(f"The reference of {exercise.name} changes an argument, is slow or does not repeat.")
        return stored

    def _record_check(
        self,
        kind: str,
        check: Check,
        exercise: Exercise,
        reference: recording.Answer,
        seed: str,
        samples: list[Trial],
    ) -> StoredCheck:
        name = check.body.__name__
        fingerprint = self.fingerprints.of(check) if kind == HIDDEN else ""
        trials, public = recording.draw(check, exercise, reference, seed)
        if fingerprint and (old := self._old_trials(exercise, name, fingerprint)):
            trials = recording.record_again(check, exercise, reference, old)
            public = [trial for trial in public if all(trial.calls != kept.calls for kept in trials)]
        samples += [trial._replace(case="", agrees_only=True) for trial in public]
        for trial in trials:
            run_trial(exercise, check.body, trial, trial.expected)  # from the stored form, as in grading
        return StoredCheck(name, check.title, check.points, fingerprint, trials)

    def _old_trials(self, exercise: Exercise, name: str, fingerprint: str) -> list[Trial] | None:
        if not self.old or all(each.name != exercise.name for each in self.old.exercises):
            return None
        checks = self.old.checks(exercise.name)
        return next((check.trials for check in checks if (check.name, check.fingerprint) == (name, fingerprint)), None)

    def _prove_stub(self, exercise: Exercise, checks: list[StoredCheck]) -> None:
        if mark_attempt(exercise, checks, attempt_here(self.programs | self.stub, exercise, checks), HIDDEN).score:
            raise Unusable(f"The untouched stub of {exercise.name} earns marks.")


def _reference_fails(check: Check, error: BaseException) -> str:
    while getattr(error, "exceptions", None):  # Hypothesis groups failures
        error = error.exceptions[0]  # type: ignore[attr-defined]
    cause = wording.message(error.failure) if isinstance(error, CheckFailed) else error
    return f"The check {check.body.__name__} of {check.exercise} fails on the reference{_where(error)}: {cause}"


def _where(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "grading_tests" in frame.filename]
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""


def import_unit(course: Course, unit: str) -> None:
    course.activate()
    for module in (f"hidden.test_{unit}", f"public.test_{unit}", f"mistakes.{unit}"):
        if (course.root / "grading_tests" / f"{module.replace('.', '/')}.py").exists():
            try:
                importlib.import_module(f"grading_tests.{module}")
            except Exception as error:
                raise Unusable(f"grading_tests.{module} cannot be imported{_where(error)}: {error!r}") from error


def serve(job: type[UnitProof]) -> None:
    """Run the job on the unit that the command line names, and write its outcome as JSON."""
    root, unit, seed, old, target = sys.argv[1:]
    recording.configure_hypothesis()
    try:
        course = Course(Path(root))
        import_unit(course, unit)
        outcome = job(course, unit, int(seed), Path(old) if old else None).run()
    except Unusable as error:
        outcome = {"failure": str(error)}
    Path(target).write_text(json.dumps(outcome))


if __name__ == "__main__":
    serve(UnitProof)
