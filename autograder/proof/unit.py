"""Builds and proves one unit's part of the case banks. It runs in an interpreter of its own, which holds one course."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from autograder.checks.marking import body_of, mark_attempt, run_trial
from autograder.data.bank import HIDDEN, PUBLIC, Exercise, StoredCheck
from autograder.data.course import Course
from autograder.data.replies import without_source
from autograder.errors import Unusable
from autograder.judge.stored import from_json
from autograder.proof import reach, recording
from autograder.proof.choosing import telling_cases
from autograder.proof.contract import Contract
from autograder.proof.declared import (
    declared_checks,
    describe_check,
    describe_exercises,
    import_unit,
    refuse_declarations,
)
from autograder.proof.examples import run_examples
from autograder.proof.fingerprints import EarlierCases
from autograder.proof.idioms import refuse_idioms
from autograder.proof.jobs import Plan
from autograder.proof.known_mistakes import MistakeProof, Survivor
from autograder.proof.mistaken import Mistaken
from autograder.proof.places import cause_of, place_of_error
from autograder.proof.recorder import Checks, Recorder, blaming
from autograder.proof.shipping import with_imported
from autograder.proof.wrong_replies import can_fail, guards_arguments, passes_results_on
from autograder.runner.compiling import compile_files
from autograder.runner.in_process import attempt_here

MAX_DATA_BYTES = 5_000_000


class UnitProof:
    def __init__(self, plan: Plan, unit: str) -> None:
        self.plan, self.unit = plan, unit
        self.course = course = Course(Path(plan.root))
        if fault := course.fault(unit):
            raise Unusable(fault)
        self.checks_files = list(filter(Path.is_file, (course.checks(kind, unit) for kind in (HIDDEN, PUBLIC))))
        for path in with_imported(course.root, [*self.checks_files, *course.root.glob("grading_tests/**/conftest.py")]):
            if path.is_relative_to(course.root / "grading_tests"):
                refuse_idioms(course.root, path)
        reach.refuse_missing_libraries(course, unit)
        import_unit(course, unit)
        _lay_out(course.given_data(unit))
        self.earlier = EarlierCases(Path(plan.cases_from), course, unit) if plan.cases_from else None
        self.programs = compile_files(course.given_files(unit) | course.solution_files())
        self.stubs = compile_files(course.given_files(unit) | {u: course.stub(u).read_bytes() for u in plan.units})

    def run(self) -> dict[str, Any]:
        refuse_declarations(self.course, self.unit)
        exercises = describe_exercises(self.course, self.unit)
        if not exercises:
            raise Unusable(f"exercises/{self.unit}.py has no exercise. Write a stub there, and a hidden check of it.")
        self._refuse_what_is_not_shipped(exercises[0])
        outcome: dict[str, Any] = {"exercises": [], HIDDEN: {}, PUBLIC: {}}
        outcome |= {"remarks": [], "stale": [], "mistakes": 0, "checks": 0, "examples": 0}
        for declared in exercises:
            recorder = self.recorder(declared)
            checks = recorder.record()
            outcome["examples"] += bool(run_examples(self.course, self.programs, recorder.exercise))
            recorder.exercise = self._prove_checks(recorder.exercise, checks)
            exercise = recorder.add_kits_checks(checks)
            self._prove_marks(exercise, checks, recorder.contract)
            mistakes = self._prove_on_fewer_cases(recorder, self.mistaken(exercise, checks[HIDDEN]), checks)
            checks = mistakes.checks
            outcome["exercises"].append(exercise)
            outcome["remarks"] += recorder.remarks + mistakes.twins
            outcome["stale"] += mistakes.stale
            outcome["mistakes"] += mistakes.count
            checks[PUBLIC] = list(map(_fit_to_hand_out, checks[PUBLIC]))
            for kind in (HIDDEN, PUBLIC):
                outcome["checks"] += len(declared_checks(kind, exercise.name))
                outcome[kind][f"{exercise.name}.checks"] = checks[kind]
                # A mistake's outputs on a hidden call would tell too much of the right ones.
                is_secret = kind == PUBLIC and recorder.shows_a_hidden_call
                outcome[kind][f"{exercise.name}.mistakes"] = [] if is_secret else mistakes.stored[kind]
        return outcome

    def recorder(self, exercise: Exercise) -> Recorder:
        return Recorder(self.course, self.programs, exercise, str(self.plan.seed), self.earlier)

    def mistaken(self, exercise: Exercise, checks: list[StoredCheck]) -> Mistaken:
        originals = [Course(Path(root)).solution(self.unit) for root in self.plan.originals]
        return Mistaken(exercise, self.programs, checks, originals)

    def _refuse_what_is_not_shipped(self, exercise: Exercise) -> None:
        course, unit = self.course, self.unit
        given = [course.root / "exercises" / name for name in exercise.given if name.endswith(".py")]
        for path in filter(Path.is_file, (course.stub(unit), *given, course.adapters(unit))):
            reach.refuse_beside_student(course, path, self.stubs, exercise)
        reach.refuse_beside_student(course, course.solution(unit), self.programs, exercise)
        reach.refuse_in_hidden_checks(course, unit)
        if course.checks(PUBLIC, unit).is_file():
            reach.refuse_in_public_checks(course, course.checks(PUBLIC, unit), exercise)

    def _prove_checks(self, exercise: Exercise, stored: Checks) -> Exercise:
        """Returns the exercise, with the checks that guard its arguments."""
        for kind, checks in stored.items():
            for declared, check in zip(declared_checks(kind, exercise.name), checks, strict=True):
                if not check.trials[0].agrees_only and not recording.repeats(declared, exercise, check.trials[0]):
                    raise Unusable(
                        f"{describe_check(self.course, declared)} makes other calls each time that it runs. Make its "
                        "data inside the check from a fixed seed, as with np.random.default_rng(0), or use @given."
                    )
                with blaming(self.course, declared):
                    body = body_of(exercise, check, kind)
                    for trial in check.trials:  # from the stored form, as in grading, but with no shortcut
                        run_trial(exercise, body, trial, trial.expected)
                if exercise.several_results and passes_results_on(exercise, body, check.trials[-1]):
                    raise Unusable(
                        f"{describe_check(self.course, declared)} passes a result on to a further call, which in "
                        "grading gets the reference's. Give that call fixed arguments or, if each call has one right "
                        f'result, add exercise("{exercise.name}", one_result=True).'
                    )
                if can_fail(exercise, body, check.trials):
                    continue
                if not guards_arguments(exercise, body, check.trials):
                    raise Unusable(
                        f"{describe_check(self.course, declared)} passes whatever the function returns. "
                        "Assert something of the result's values or shape, or delete the check."
                    )
                exercise = exercise._replace(guards=[*exercise.guards, check.name])
        return exercise

    def _prove_marks(self, exercise: Exercise, stored: Checks, contract: Contract) -> None:
        for kind, checks in stored.items():
            again = attempt_here(self.programs, exercise, checks)
            if again.stop:
                raise Unusable(f"{contract.at_reference}: under students' limits, {again.stop}. Use smaller cases.")
            if failed := mark_attempt(exercise, checks, again, kind).first_failed:
                raise Unusable(
                    f'{contract.at_reference}: when it is run again, the reference fails "{failed.title}". Pass it a '
                    "generator or a seed, and have it keep nothing between calls."
                )
        stub = mark_attempt(exercise, stored[HIDDEN], attempt_here(self.stubs, exercise, stored[HIDDEN]), HIDDEN)
        if passed := next((check for check in stub.checks if check.passed), None):
            raise Unusable(
                f'{contract.at_stub}: the untouched stub passes "{passed.title}". End the stub in '
                "`raise NotImplementedError`, and have each check ask for something that students write."
            )

    def _prove_on_fewer_cases(self, recorder: Recorder, mistaken: Mistaken, checks: Checks) -> MistakeProof:
        """All the cases stay if two known mistakes could not be told apart without them."""
        fewer = checks | {HIDDEN: telling_cases(checks[HIDDEN], recorder.optional, mistaken)}
        if fewer == checks:
            return self._prove_mistakes(recorder, mistaken, checks)
        self._prove_marks(mistaken.exercise, fewer, recorder.contract)
        proof = self._prove_mistakes(recorder, mistaken, fewer)
        whole = self._prove_mistakes(recorder, mistaken, checks) if proof.twins else proof
        return whole if len(whole.twins) < len(proof.twins) else proof

    def _prove_mistakes(self, recorder: Recorder, mistaken: Mistaken, checks: Checks) -> MistakeProof:
        """A case that had to be sought for a mistake is added to `checks`."""
        while True:
            mistakes = MistakeProof(self.course.root, mistaken, checks)
            try:
                mistakes.run()
            except Survivor as survivor:
                if not recorder.add_catching_case(checks[HIDDEN], survivor.fails):
                    raise
            else:
                return mistakes


def _fit_to_hand_out(check: StoredCheck) -> StoredCheck:
    trials = [trial._replace(expected=list(map(without_source, trial.expected))) for trial in check.trials]
    return check._replace(trials=trials)


def _lay_out(data: dict[str, bytes]) -> None:
    """In the working folder, where the reference finds these files and no others, as it will in grading."""
    if sum(map(len, data.values())) > MAX_DATA_BYTES:
        largest = max(data, key=lambda name: len(data[name]))
        raise Unusable(f"exercises/{largest}: a unit's data files may take 5 MB in all. Hand out a part of it.")
    for name, content in data.items():
        Path("exercises", name).parent.mkdir(parents=True, exist_ok=True)
        Path("exercises", name).write_bytes(content)


def serve(job: type[UnitProof]) -> None:
    """Run the job on the unit that the command line names, and write its outcome as JSON."""
    text, unit, target = sys.argv[1:]
    plan = from_json(Path(text).read_bytes(), Plan)
    recording.configure_hypothesis()
    os.chdir(home := Path(target).parent)
    outside = reach.OutsideReads(Path(plan.root), home)
    try:
        outcome = job(plan, unit).run()
        outside.refuse()
    except Unusable as error:
        outcome = {"failure": str(error).replace(f"{plan.root}/", "")}
    except Exception as error:
        if not (where := place_of_error(Path(plan.root), error)):
            raise  # none of the course's code was running, so the fault is ours
        outcome = {"failure": f"{where}: {cause_of(error)}"}
    Path(target).write_text(json.dumps(outcome))


if __name__ == "__main__":
    serve(UnitProof)
