"""Tells a result in the terms of the notebooks that its modules were made of."""

import re
from dataclasses import replace

from autograder.data.holds import Ground, Hold
from autograder.data.ids import ExerciseId
from autograder.data.notebooks import Reading
from autograder.data.results import Result
from autograder.data.status import Status
from autograder.explain.relocating import Relocator

_LOADS = re.compile(r'load\("(\w+)"\)\.(\w+)')
_IN_THE_KIT = "kit = Kit(Path.cwd())"


def tell_by_cells(result: Result, reading: Reading, kit_reads_notebooks: bool) -> None:
    relocator = Relocator(reading.modules)
    result.notes = list(dict.fromkeys(map(relocator.text, result.notes)))
    result.holds = [replace(hold, cause=relocator.text(hold.cause)) for hold in result.holds]
    held = {name for hold in result.holds for name in hold.exercises}
    doubted: dict[str, list[ExerciseId]] = {}
    for exercise in result.exercises:
        relocator.exercise(exercise)
        for failure in (check.failure for check in exercise.checks if check.failure):
            failure.reproduce = _snippet(failure.reproduce, reading, kit_reads_notebooks)
        if exercise.status is not Status.PASSED and exercise.name in reading.doubts.keys() - held:
            doubted.setdefault(reading.doubts[exercise.name], []).append(exercise.name)
    for cause, names in doubted.items():
        result.holds.append(Hold(Ground.RIVAL_FILES, f"{', '.join(names)} {cause}", tuple(names)))


def _snippet(text: str, reading: Reading, kit_reads_notebooks: bool) -> str:
    """It must load the student's code from where that is, and not from the stubs in the kit's folder."""
    loads = next((found for found in _LOADS.finditer(text) if found[1] in reading.modules), None)
    if not loads:
        return text
    module = reading.modules[loads[1]]
    name = module.path.rpartition("/")[2]
    if kit_reads_notebooks:
        text = text.replace("from pathlib import Path\n", "").replace(_IN_THE_KIT, f"kit = kit_of({name!a})")
        text = text.replace("from autograder.kit.checking import Kit", "from autograder.kit.notebook import kit_of")
        return f"# Run this in a new cell of your notebook, or with {name!a} in the kit's folder.\n{text}"
    if module.notes or module.doubts:  # the student's own run may not have the code that was marked
        return ""
    names = f'__import__("runpy").run_path({module.written_to!a})' if module.written_to else "globals()"
    text = text.replace(loads[0], f'{names}["{loads[2]}"]')
    return f"# Run this at the end of {name!a}, in the kit's folder.\n{text}"
