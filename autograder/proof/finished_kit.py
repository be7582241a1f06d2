"""Replays every public check from a finished kit's own files. It runs in an interpreter of its own.

A right answer equals the stored replies and skips a check's body, so only this shows that the body runs in the kit.
"""

import sys
from pathlib import Path

from autograder.checks.marking import body_of, run_trial
from autograder.data.bank import PUBLIC
from autograder.kit.bank import KitBank
from autograder.proof.places import cause_of, place_of_error


def _fault(kit: Path) -> str | None:
    sys.path.insert(0, str(kit))
    sys.dont_write_bytecode = True
    sys.modules["hypothesis"] = sys.modules["solutions"] = None  # type: ignore[assignment]  # students have neither
    bank = KitBank(kit)
    for exercise in bank.exercises:
        for check in bank.checks(exercise.name):
            try:
                for trial in check.trials:
                    if trial.case:  # the recorded examples have no body
                        run_trial(exercise, body_of(exercise, check, PUBLIC), trial, trial.expected)
            except Exception as error:
                origin = error.__cause__ or error
                where = place_of_error(kit, origin) or f"grading_tests/public/test_{exercise.unit}.py"
                return (
                    f"{where}: the check {check.name} fails in the kit: {cause_of(origin).replace(f'{kit}/', '')}. "
                    "Put what a public check needs in grading_tests/public/."
                )
    return None


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(_fault(Path(sys.argv[1])) or "")
