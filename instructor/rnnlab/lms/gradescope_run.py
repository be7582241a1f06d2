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

from autograder.errors import GraderFault, Unusable
from autograder.judge import (
    HIDDEN,
    PUBLIC,
    ExerciseResult,
    Limits,
    LocalJudges,
    Modules,
    Release,
    Result,
    Setup,
    Status,
    open_release,
    result_of,
    wording,
)
from rnnlab.files import write_file
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.reading import read_submission, require_modules
from rnnlab.intake.sizes import Sizes

SETTINGS = "rnnlab.json"
AT_ONCE, LATER = "visible", "after_published"


class ContainerSettings(msgspec.Struct):
    limits: Limits = Limits()
    sizes: Sizes = Sizes()
    public_seconds: int = 150  # of Gradescope's ten minutes; the rest is for the checks that count


class _Container:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.release = open_release(root / "source" / "private")
        self.settings = msgspec.json.decode((root / "source" / SETTINGS).read_bytes(), type=ContainerSettings)

    def prove(self) -> None:
        reference = self.release.course.solution_files()
        modules = require_modules(self.release, {f"{name}.py": data for name, data in reference.items()})
        result = self._hidden(modules)
        if failed := [exercise.name for exercise in result.exercises if exercise.status is not Status.PASSED]:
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

    def _judges(self, kind: str) -> LocalJudges:
        secrets = (self.root / "submission_metadata.json", Path(tempfile.gettempdir(), "autograder.zip"))
        setup = Setup(str(self.release.private), self.settings.limits, kind=kind, secrets=tuple(map(str, secrets)))
        return LocalJudges(setup, 1)

    def _hidden(self, modules: Modules) -> Result:
        with closing(self._judges(HIDDEN)) as judges:
            return result_of("", self.release, modules, judges)

    def _public(self, modules: Modules) -> Result | None:
        """None if they take too long."""
        late = threading.Event()
        with closing(self._judges(PUBLIC)) as judges:

            def give_up() -> None:
                late.set()
                judges.close()

            timer = threading.Timer(self.settings.public_seconds, give_up)
            timer.start()
            try:
                return result_of("", self.release, modules, judges)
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
    lines = [f"FIX THIS, AND UPLOAD AGAIN: {hold.cause}." for hold in modules.holds]
    tests = []
    if public:
        passed = sum(exercise.status is Status.PASSED for exercise in public.exercises)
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
    return {
        "number": number,
        "name": f"{exercise.name}: {what}",
        "status": "passed" if exercise.status is Status.PASSED else "failed",
        "output": "\n".join(wording.as_text(exercise)),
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
