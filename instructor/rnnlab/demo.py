"""`rnnlab demo`: the whole job, on the built-in course and a synthetic class."""

from pathlib import Path

from autograder.errors import Unconfined
from rnnlab.files import new_folder, write_tree
from rnnlab.grading.run import GradeOptions, grade_class
from rnnlab.grading.summary import print_outcome
from rnnlab.intake.kinds import Kind
from rnnlab.releasing.release import make_release
from rnnlab.sample_class import sample_class
from rnnlab.terminal import say

_MARKER = "README.txt"
_ABOUT = b"""Made by `rnnlab demo`. The class in submissions/ is synthetic: edits of the reference, no one's work.
It holds the answers, as does release/private. Running the demo again regrades what is here.
"""


def run_demo(folder: Path) -> int:
    released, submissions, out = folder / "release", folder / "submissions", folder / "graded"
    if not (folder / _MARKER).is_file() or (folder / _MARKER).read_bytes() != _ABOUT:
        with new_folder(folder) as staging:
            summary = make_release(staging / released.name, None, 0, None, None)
            write_tree(staging / submissions.name, sample_class(summary.units))
            write_tree(staging, {_MARKER: _ABOUT})
        say(f"Released {len(summary.points)} exercises, and proved that {summary.mistakes} known mistakes lose marks.")
    say("Grading a synthetic class. One submission hangs on purpose.")
    try:
        outcome = grade_class(released, submissions, out, GradeOptions(kind=Kind.FOLDERS))
    except Unconfined:
        say("This machine cannot confine code, so the demo runs its own samples unconfined.", "yellow")
        outcome = grade_class(released, submissions, out, GradeOptions(kind=Kind.FOLDERS, trust=True))
    print_outcome(outcome, out)
    say(f"Kit       {released / 'student'}  (run pytest there, as a student would)")
    return 1 if outcome.faults else 0
