"""Tells whether two submissions are the same work, as a whole and exercise by exercise. It only reads the text."""

import hashlib
import re
from collections.abc import Iterable

import msgspec

from autograder.judge import ExerciseId, Ground, Modules, is_python
from rnnlab.intake.handed_in import HandedIn

_TOP_LEVEL = re.compile(rb"^(?=[A-Za-z_])", re.MULTILINE)
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))  # a table for `translate`, which is quicker than a search
_DEFINES = re.compile(rb"(?:def|class)\s+(\w+)|(\w+)\s*[:=]")


def fingerprint(parts: Iterable[bytes]) -> str:
    """The same for these parts in any order."""
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(part).digest() for part in parts))).hexdigest()[:20]


def code_of(modules: Modules, files: HandedIn) -> str:
    """Data files and the kit's receipt are no part of it. Where it is in doubt which file is meant, all count."""
    if modules.notebooks:  # how they are read is no part of it either
        cells = (msgspec.json.encode([(cell.number, cell.source) for cell in each.cells]) for each in modules.notebooks)
        return fingerprint([*cells, *(data for path, data in files.items() if is_python(path))])
    if not _in_doubt(modules):
        return fingerprint(modules.files.values())
    texts = [text.encode(errors="replace") for text in files.texts.values()]
    return fingerprint([*(data for path, data in files.items() if is_python(path)), *texts])


def _in_doubt(modules: Modules) -> set[ExerciseId]:
    """The exercises whose code may lie in a file that is not among the modules."""
    held = ((hold.ground, name) for hold in modules.holds for name in hold.exercises)
    return {name for ground, name in held if ground is Ground.RIVAL_FILES or name.unit in modules.undecided}


def work_by_exercise(modules: Modules, code: str, exercises: Iterable[ExerciseId]) -> dict[ExerciseId, str]:
    """A digest of each exercise's function and of all that it names. If that is not found, its module stands in."""
    definitions: dict[bytes, list[bytes]] = {}
    for source in modules.files.values():
        lines = (line.rstrip() for line in source.splitlines())
        for piece in _TOP_LEVEL.split(b"".join(line + b"\n" for line in lines if line)):
            if match := _DEFINES.match(piece):
                definitions.setdefault(match[1] or match[2], []).append(piece)
    named = {
        name: definitions.keys() & b"".join(own).translate(_ONLY_WORDS).split() for name, own in definitions.items()
    }
    digests = {name: fingerprint(own).encode() for name, own in definitions.items()}
    in_doubt = _in_doubt(modules)

    def work(exercise: ExerciseId) -> str:
        if exercise in in_doubt:
            return code
        if (function := exercise.function.encode()) not in definitions:
            return fingerprint([modules.files.get(exercise.unit, b"")])
        seen, waiting = {function}, [function]
        while waiting:
            waiting += (new := named[waiting.pop()] - seen)
            seen |= new
        return fingerprint(digests[name] for name in seen)

    return {exercise: work(exercise) for exercise in exercises}
