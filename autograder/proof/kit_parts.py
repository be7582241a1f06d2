"""What students get of the engine and of the public bank."""

import json
from pathlib import Path

from autograder.data.bank import Bank, Exercise
from autograder.kit.recognising import Fingerprint, fingerprint
from autograder.sandbox.fresh_python import ENGINE_ROOT

KIT_LAYERS = ("data", "runner", "checks", "explain", "kit")
_NEED_THE_REFERENCE = ("combining", "consulting", "placing", "resemblance")  # of explain/, and so of no use in a kit


def kit_engine() -> dict[str, bytes]:
    """The files by their path within the package."""
    package = ENGINE_ROOT / "autograder"
    patterns = ["[!_]*.py", *(f"{layer}/**/*.py" for layer in KIT_LAYERS)]
    paths = (path for pattern in patterns for path in package.glob(pattern) if path.stem not in _NEED_THE_REFERENCE)
    return {path.relative_to(package).as_posix(): path.read_bytes() for path in paths}


def kit_bank(public: Path) -> dict[str, bytes]:
    """The members of the bank that `KitBank` reads."""
    bank = Bank(public)
    members = {
        "index": bank.exercises,
        "fingerprints": {exercise.name: _fingerprints(bank, exercise) for exercise in bank.exercises},
        **{f"{exercise.name}.checks": bank.checks(exercise.name) for exercise in bank.exercises},
    }
    return {f"{name}.json": json.dumps(each, separators=(",", ":")).encode() for name, each in members.items()}


def _fingerprints(bank: Bank, exercise: Exercise) -> list[tuple[str, Fingerprint]]:
    expected = [line for check in bank.checks(exercise.name) for line in check.expected]
    shown = (mistake for mistake in bank.mistakes(exercise.name) if mistake.replies)
    return [(mistake.advice, fingerprint(mistake.replies, expected, exercise.tolerance)) for mistake in shown]
