"""Has a confined child make modules of notebooks, and tells a result in the notebooks' terms."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace

import msgspec

from autograder.data.attempts import Stop
from autograder.data.course import Course
from autograder.data.holds import Ground, Hold
from autograder.data.ids import ExerciseId, by_unit
from autograder.data.notebooks import Reading
from autograder.data.results import Result
from autograder.data.status import Status
from autograder.explain.relocating import Relocator
from autograder.judge.messages import Job, Judgement
from autograder.judge.stored import from_json
from autograder.runner.notebook.exports import text_of_script
from autograder.runner.notebook.magics import TRANSFORMER
from autograder.sandbox.sandboxes import Sandboxes
from autograder.sandbox.session import notebooks_confined

_LOADS = re.compile(r'load\("(\w+)"\)\.(\w+)')
_IN_THE_KIT = "kit = Kit(Path.cwd())"
_WITH_IPYTHON = ["numpy", TRANSFORMER]


def read_confined(job: Job, course: Course, exercises: list[ExerciseId], sandboxes: Sandboxes) -> Judgement:
    stubs = {unit: course.stub(unit).read_text("utf-8") for unit in by_unit(exercises)}
    modules = {name: text_of_script(data) for name, data in job.files.items()}
    request = [list(map(asdict, job.notebooks)), stubs, exercises, modules]
    try:
        reading = _reading(request, sandboxes)
    except (Stop, msgspec.DecodeError):
        paths = " or ".join(each.path for each in job.notebooks[:3])
        cause = f"{paths} cannot be read: its code is too long or too deeply nested"
        reading = Reading(holds=[Hold(Ground.UNREADABLE, cause, tuple(exercises))])
    return Judgement(reading=reading)


def _reading(request: Sequence[object], sandboxes: Sandboxes) -> Reading:
    """IPython has a parent of its own, so that no student's code can import it. The first line magic starts that."""
    if not sandboxes.has(_WITH_IPYTHON):
        reply = notebooks_confined(sandboxes.zygote(["numpy"]), request)
        if reply != b"null":
            return from_json(reply, Reading)
    return from_json(notebooks_confined(sandboxes.zygote(_WITH_IPYTHON), request), Reading)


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
