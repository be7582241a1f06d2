"""What runs in Gradescope's container: grades one submission, and writes results.json.

Students resubmit at will, so all that they see at once comes from the public checks alone. Those run first and in
processes of their own, so nothing that the code learns from the hidden cases can show in them.
"""

import json
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from autograder.errors import GraderFault, Unusable
from autograder.judge import (
    HIDDEN,
    PUBLIC,
    ExerciseResult,
    Ground,
    Hold,
    Limits,
    LocalJudges,
    Modules,
    Release,
    Result,
    Setup,
    Status,
    harmless,
    open_release,
    prove_installation,
    result_of,
    wording,
)
from rnnlab.assignment.terms import terms_of
from rnnlab.files import write_file
from rnnlab.intake.answers import WrittenAnswers, read_answers
from rnnlab.intake.finding_work import require_modules
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.reading import read_submission
from rnnlab.intake.sizes import Sizes

SETTINGS = "rnnlab.json"
AT_ONCE, LATER = "visible", "after_published"
NEEDS_A_LOOK = "NEEDS A LOOK"  # what instructors search for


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
        with closing(self._judges(HIDDEN)) as judges:
            prove_installation(self.release, judges)
        points = sum(self.release.manifest.points.values())
        print(f"The reference gets {points:g} of {points:g}, confined as a student's code is.")

    def results(self) -> dict[str, Any]:
        with closing(self._judges(PUBLIC)) as judges:
            try:
                files = read_submission(self.root / "submission", self.settings.sizes)
                modules = require_modules(self.release, files, judges)
            except Unreadable as cause:
                print(f"{NEEDS_A_LOOK}: not graded: {harmless(str(cause))}")
                return _not_graded(harmless(str(cause)))
            public = self._public(modules, judges)
        hidden = self._hidden(modules)
        hidden.holds += self._short_of_memory(hidden)
        for hold in hidden.holds:
            print(f"{NEEDS_A_LOOK}: {harmless(hold.cause)}")  # only instructors see this output
        page = _graded(self.release, modules, public, hidden)
        page["tests"] += _written(read_answers(self.release, files))
        return page

    def _short_of_memory(self, hidden: Result) -> list[Hold]:
        """A small container must not cost a mark that `rnnlab grade` would have given."""
        megabytes = self.settings.limits.memory_mb
        stopped = tuple(each.name for each in hidden.exercises if each.status is Status.LIMIT)
        if not stopped or megabytes >= Limits.memory_mb:
            return []
        cause = f"{stopped[0]} passed a limit, and had {megabytes} MB here in place of {Limits.memory_mb}"
        return [Hold(Ground.SURROUNDINGS, cause, stopped)]

    def _judges(self, kind: str) -> LocalJudges:
        secrets = (self.root / "submission_metadata.json", Path(tempfile.gettempdir(), "autograder.zip"))
        setup = Setup(str(self.release.private), self.settings.limits, kind=kind, secrets=tuple(map(str, secrets)))
        return LocalJudges(setup, 1)

    def _hidden(self, modules: Modules) -> Result:
        with closing(self._judges(HIDDEN)) as judges:
            return result_of("", self.release, modules, judges)

    def _public(self, modules: Modules, judges: LocalJudges) -> Result | None:
        """None if they take too long."""
        late = threading.Event()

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
        "If you worked in a notebook, upload its .ipynb file.",
    ]
    test = {"name": "Not graded: upload your work again", "status": "failed", "output": lines[0]}
    return _page(0, lines, [test | {"visibility": AT_ONCE, "tags": [NEEDS_A_LOOK]}], graded=False)


def _graded(release: Release, modules: Modules, public: Result | None, hidden: Result) -> dict[str, Any]:
    lines = [harmless(heading)] if (heading := terms_of(release).heading) else []
    lines += [f"FIX THIS, AND UPLOAD AGAIN: {harmless(hold.cause)}." for hold in modules.holds]
    tests = [_held(hidden)] if hidden.holds else []
    if public:
        passed = sum(exercise.status is Status.PASSED for exercise in public.exercises)
        lines += [f"{passed} of {len(public.exercises)} exercises pass the public checks, which carry no points."]
        lines += [f"Note: {harmless(note)}" for note in public.notes]
        tests += [_test(f"1.{n}", "public checks", each, AT_ONCE) for n, each in enumerate(public.exercises, 1)]
    else:
        lines += ["The public checks took too long and were stopped. Run pytest in your kit to find the slow code."]
    lines += ["Your mark comes from the hidden checks, which you will see once the marks are published."]
    for n, each in enumerate(hidden.exercises, 1):
        test = _test(f"2.{n}", "marks", each, LATER, hidden.exercises)
        tests.append(test | {"score": each.score, "max_score": each.max_score})
    return _page(hidden.score, lines, tests, graded=True, release=release.id)


def _written(answers: WrittenAnswers) -> list[dict[str, Any]]:
    """With no score: the student sees what has arrived, and the marker can read it in one place."""
    return [
        {
            "number": f"3.{number}",
            "name": f"{question}: your written answer",
            "output": "\n".join(map(harmless, text.split("\n"))),
            "visibility": AT_ONCE,
        }
        for number, (question, text) in enumerate(answers.texts.items(), 1)
    ]


def _held(hidden: Result) -> dict[str, Any]:
    """Whether a mark is held depends on the hidden checks, so this shows no sooner than they do."""
    return {
        "number": "0",
        "name": f"{NEEDS_A_LOOK}: this mark is not final",
        "status": "failed",
        "output": "The automatic mark may be too low. If your instructor has not looked at it, ask them to.",
        "visibility": LATER,
        "tags": [NEEDS_A_LOOK],
        "extra_data": {"attention": list(map(harmless, hidden.attention))},
    }


def _test(
    number: str, what: str, exercise: ExerciseResult, visibility: str, marked: Sequence[ExerciseResult] = ()
) -> dict[str, Any]:
    return {
        "number": number,
        "name": f"{exercise.name}: {what}",
        "status": "passed" if exercise.status is Status.PASSED else "failed",
        "output": "\n".join(wording.as_text(exercise, marked, coloured=True)),
        "output_format": "ansi" if exercise.listings else "text",  # never HTML, so that code cannot become markup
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
