"""The demo's class. It is synthetic: each submission is the reference or the stubs, with a few edits."""

import re

from autograder.judge import ExerciseId
from autograder.proof import Course, edit_module
from rnnlab.built_in import BUILT_IN
from rnnlab.files import zip_bytes

# By student: (exercise, text of the reference, text in its place)
_EDITS = {
    "perfect": [],
    "pytorch-habits": [
        ("cells.gru_step", "(1 - z) * h + z * g", "z * h + (1 - z) * g"),
        ("cells.lstm_bias", "[hidden_size : 2 * hidden_size]", "[:hidden_size]"),
    ],
    "wrong-sigmoid": [("cells.sigmoid", "z >= 0", "z < 0")],
    "float32": [("gradients.gradient_factor", "np.float64", "np.float32")],
    "edge-cases": [
        ("embeddings.embedding_lookup", "(ids < 0) | ", ""),
        ("embeddings.embedding_backward", "np.add.at(total, ids, grad)", "total[ids] += grad"),
        ("sampling.softmax_with_temperature", "(logits - peak)", "logits"),
        ("padding.coverage", "<=", "<"),
    ],
    "syntax-error": [("padding.encode", "[START, *ids]", "[START, *ids")],
    "hangs": [("gradients.last_nonzero_step", "step += 1", "step + 1")],
    "half-way": [("cells.gru_step", "(1 - z) * h + z * g", "z * h + (1 - z) * g")],
    "untouched": [],
}
_UNITS_DONE = {"half-way": 3, "untouched": 0}
_COMMENT = re.compile("  # .*")  # what the reference says of a line is not true of its edit


def sample_class(units: list[str]) -> dict[str, bytes]:
    """The files of the folder of submissions. One student hands in a zip."""
    course, files = Course(BUILT_IN), {}
    for student, edits in _EDITS.items():
        done = units[: _UNITS_DONE.get(student)]
        sources = {unit: (course.solution if unit in done else course.stub)(unit).read_text("utf-8") for unit in units}
        for exercise, old, new in edits:
            name = ExerciseId(exercise)
            edited = edit_module(sources[name.unit], name.function, [(old, new)])
            assert edited, f"the sample edit of {exercise} no longer fits the reference"
            sources[name.unit] = _COMMENT.sub("", edited)
        modules = {f"exercises/{unit}.py": source.encode() for unit, source in sources.items()}
        if student == "perfect":
            files[f"sample-{student}.zip"] = zip_bytes(modules)
        else:
            files |= {f"sample-{student}/{name}": data for name, data in modules.items()}
    return files
