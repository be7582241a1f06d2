"""What runs in Gradescope's container: grades one submission, and writes results.json.

Students resubmit at will, so all that they see at once comes from the public checks alone. Those run first and in
processes of their own, so nothing that the code learns from the hidden cases can show in them.
"""

import json
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from autograder import grader
from autograder.attempts import Limits
from autograder.course import Course
from autograder.errors import GraderFault, Unusable
from autograder.modules import Modules
from autograder.release import Release, open_release
from autograder.results import ExerciseResult, Result
from autograder.worker import Setup
from instructor.files import write_file
from instructor.intake.nodes import Unreadable
from instructor.intake.sizes import Sizes
from instructor.intake.submissions import read_submission, require_modules

SETTINGS = "rnnlab.json"
AT_ONCE, LATER = "visible", "after_published"


class Settings(msgspec.Struct):
    limits: Limits = Limits()
    sizes: Sizes = Sizes()
    public_seconds: int = 150  # of Gradescope's ten minutes; the rest is for the checks that count


class _Container:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.release = open_release(root / "source" / "private")
        self.settings = msgspec.json.decode((root / "source" / SETTINGS).read_bytes(), type=Settings)

    def prove(self) -> None:
        reference = Course(self.release.private / "course").solution_files()
        modules = require_modules(self.release, {f"{name}.py": data for name, data in reference.items()})
        result = self._hidden(modules)
        if failed := [exercise.name for exercise in result.exercises if exercise.status != "passed"]:
            raise GraderFault(f"the reference does not get full marks here, in {', '.join(failed)}")
        print(f"The reference gets {result.score:g} of {result.max_score:g}, confined as a student's code is.")

    def results(self) -> dict[str, Any]:
        try:
            modules = require_modules(self.release, read_submission(self.root / "submission", self.settings.sizes))
        except Unreadable as cause:
            print(f"Not graded: {cause}")
            return _not_graded(str(cause))
        public = self._public(modules)
        return _graded(self.release, modules, public, self._hidden(modules))

    def _judges(self, kind: str) -> grader.LocalJudges:
        secrets = (self.root / "submission_metadata.json", Path(tempfile.gettempdir(), "autograder.zip"))
        setup = Setup(str(self.release.private), self.settings.limits, kind=kind, secrets=tuple(map(str, secrets)))
        return grader.LocalJudges(setup, 1)

    def _hidden(self, modules: Modules) -> Result:
        with closing(self._judges("hidden")) as judges:
            return grader.grade("", self.release, modules, judges)

    def _public(self, modules: Modules) -> Result | None:
        """None if they take too long."""
        late = threading.Event()
        with closing(self._judges("public")) as judges:

            def give_up() -> None:
                late.set()
                judges.close()

            timer = threading.Timer(self.settings.public_seconds, give_up)
            timer.start()
            try:
                return grader.grade("", self.release, modules, judges)
            except GraderFault:
                if late.is_set():
                    return None
                raise
            finally:
                timer.cancel()


def _page(score: float, lines: list[str], tests: list[dict[str, Any]], **facts: Any) -> dict[str, Any]:
    return {
        "score": score,
        "output": "\n".join(lines),
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": AT_ONCE,
        "stdout_visibility": "hidden",
        "extra_data": facts,
        "tests": tests,
    }


def _not_graded(cause: str) -> dict[str, Any]:
    """Gradescope insists on a score, so the words have to say that this one is none."""
    lines = [
        f"NOT GRADED. Your submission could not be read: {cause}.",
        "The 0 is not a mark. Run `python hand_in.py` in your kit, and upload the exercises.zip that it writes.",
    ]
    test = {"name": "Not graded: upload your work again", "status": "failed", "output": lines[0]}
    return _page(0, lines, [test | {"visibility": AT_ONCE}], graded=False)


def _graded(release: Release, modules: Modules, public: Result | None, hidden: Result) -> dict[str, Any]:
    lines = [f"FIX THIS, AND UPLOAD AGAIN: {doubt}." for doubt in modules.doubts]
    tests = []
    if public:
        passed = sum(exercise.status == "passed" for exercise in public.exercises)
        lines += [f"{passed} of {len(public.exercises)} exercises pass the public checks, which carry no points."]
        lines += [f"Note: {note}" for note in public.notes]
        tests += [_test(f"1.{n}", "public checks", each, AT_ONCE) for n, each in enumerate(public.exercises, 1)]
    else:
        lines += ["The public checks took too long and were stopped. Run pytest in your kit to find the slow code."]
    lines += ["Your mark comes from the hidden checks, which you will see once the marks are published."]
    for n, each in enumerate(hidden.exercises, 1):
        tests.append(_test(f"2.{n}", "marks", each, LATER) | {"score": each.score, "max_score": each.max_score})
    return _page(hidden.score, lines, tests, graded=True, release=release.id)


def _test(number: str, what: str, exercise: ExerciseResult, visibility: str) -> dict[str, Any]:
    lines = [exercise.diagnosis] if exercise.diagnosis else []
    if exercise.follow_through:
        lines.append(f"This is not charged for the mistake in {', '.join(exercise.follow_through)}.")
    if exercise.status == "not_started":
        lines += [f"Not started: {check.message}" for check in exercise.checks[:1]]
    else:
        for check in exercise.checks:
            lines.append(f"{'✓' if check.passed else '✗'} {check.title}")
            lines += [f"    {line}" for text in (check.input, check.message) for line in text.splitlines()]
    return {
        "number": number,
        "name": f"{exercise.name}: {what}",
        "status": "passed" if exercise.status == "passed" else "failed",
        "output": "\n".join(lines),
        "visibility": visibility,
    }


def main(root: Path, proving: bool) -> None:
    results = root / "results" / "results.json"
    results.unlink(missing_ok=True)
    try:
        container = _Container(root)
        if proving:
            container.prove()
        else:
            write_file(results, json.dumps(container.results(), indent=1))
    except (Unusable, GraderFault) as error:
        # With no results.json, Gradescope reports a failed autograder. Any score would pass for the student's.
        sys.exit(f"The grader failed, not the student: {error}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--prove" in sys.argv[2:])
