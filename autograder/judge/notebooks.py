"""Has a confined child make modules of notebooks."""

from collections.abc import Sequence
from dataclasses import asdict

import msgspec

from autograder.data.attempts import Stop
from autograder.data.course import Course
from autograder.data.holds import Ground, Hold
from autograder.data.ids import ExerciseId, by_unit
from autograder.data.notebooks import Reading
from autograder.judge.messages import Job, Judgement
from autograder.judge.stored import from_json
from autograder.runner.notebook.exports import text_of_script
from autograder.runner.notebook.magics import TRANSFORMER
from autograder.sandbox.sandboxes import Sandboxes
from autograder.sandbox.session import notebooks_confined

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
