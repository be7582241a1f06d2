"""Refuses an output folder that is in the wrong place, or that holds another assignment or other people's files."""

import re
from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import MANIFEST, Release, Setup, by_unit
from rnnlab.files import kit_around
from rnnlab.grading.folder import PARTS, GradedFolder
from rnnlab.grading.overrides import FILE as OVERRIDES
from rnnlab.grading.roster import FILE as ROSTER
from rnnlab.grading.state import STATE
from rnnlab.grading.versions import is_same_code
from rnnlab.intake.finding_work import require_modules
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.students import Submission

_ELSEWHERE = "Name a folder of its own for the marks."
_USAGE = "The command is: rnnlab grade RELEASE SUBMISSIONS --out OUT."


def require_own_place(outputs: GradedFolder, source: Path, release: Release) -> None:
    given, out, source = outputs.folder, outputs.folder.resolve(), source.resolve()
    if out.exists() and not out.is_dir():
        raise Unusable(f"{given} is a file. --out names a folder.")
    if source == out:
        raise Unusable(f"--out is the folder of submissions. {_ELSEWHERE}")
    if (source / STATE).is_file() or any(source.is_relative_to(out / part) for part in PARTS):
        raise Unusable(f"{source} holds marks that rnnlab wrote, not submissions. {_USAGE}")
    if _is_release(source):
        raise Unusable(f"{source} is a release, not the submissions. {_USAGE}")
    ours = bool(state := outputs.state())
    if kit := kit_around(out):
        raise Unusable(f"--out lies in the kit {kit}, where students would get everyone's marks. {_ELSEWHERE}")
    for folder in (out, *out.parents):
        if _is_private(folder) or (_is_release(folder) and not ours):
            raise Unusable(f"--out lies in the release {folder}. {_ELSEWHERE}")
    if theirs := _students_folder(out, source, release, ours):
        raise Unusable(f"--out would put the marks in {theirs}, which is taken for a student's work. {_ELSEWHERE}")
    taken = [name for name in ("grades.csv", "report.html", "changes.csv", *PARTS) if (out / name).exists()]
    if taken and not ours:
        raise Unusable(f"{given} holds a {taken[0]} that rnnlab did not write. Name another folder.")
    if state and state.release != release.id and "changes.csv" in taken:
        labels = re.findall(rb"[a-z]+", (out / "changes.csv").read_bytes())
        if labels[:4] != [b"student", b"exercise", b"old", b"new"]:
            raise Unusable(f"{given} holds a changes.csv that rnnlab did not write, and would replace. Move it away.")


def _is_private(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and (folder / "hidden.zip").is_file()


def _is_release(folder: Path) -> bool:
    return _is_private(folder) or _is_private(folder / "private")


def _is_prepared(out: Path) -> bool:
    """Whether it holds what the instructor wrote for the first run, and nothing else."""
    names = {path.name for path in out.iterdir()}
    return bool(names) and names <= {OVERRIDES, ROSTER}


def _students_folder(out: Path, source: Path, release: Release, ours: bool) -> Path | None:
    """Among the submissions, the marks may have a new folder of their own, and no other."""
    for entry in sorted(source.iterdir()) if source.is_dir() else ():
        if entry.name.startswith(".") or not entry.exists() or not out.is_relative_to(entry.resolve()):
            continue
        if out != entry.resolve() or not (ours or _is_prepared(out)):
            return entry
    if out.is_relative_to(source) and out.parent != source and not out.relative_to(source).parts[0].startswith("."):
        return source / out.relative_to(source).parts[0]
    holds_work = any((out / f"{unit}.py").is_file() for unit in release.units)
    return out if holds_work and (not ours or out.is_relative_to(source)) else None


def require_same_assignment(
    outputs: GradedFolder, release: Release, submissions: list[Submission], setup: Setup
) -> None:
    state = outputs.state()
    if not state or {release.id, *release.manifest.corrects} & {state.release, *state.family}:
        return
    if not any(history and history.versions for history in map(outputs.history, outputs.students())):
        return  # nothing could be graded, so that release was the wrong one
    if set(by_unit(state.points)) != set(release.units):
        raise Unusable(f"{outputs.folder} holds the marks of another assignment, with other units. Name a new folder.")
    advice = "If it is a correction, make it with --cases-from the release that was graded here."
    if release.manifest.format == 1 or (release.manifest.corrects and not state.whole_family):
        if _is_same_work(outputs, release, submissions, setup):
            return
        advice = "If it is a correction, grade these submissions here with the earlier release first."
    raise Unusable(
        f"{outputs.folder} holds the marks of another assignment: release {release.id} is not known to correct "
        f"{state.release}. Name a new folder. {advice}"
    )


def _is_same_work(outputs: GradedFolder, release: Release, submissions: list[Submission], setup: Setup) -> bool:
    """A correction regrades the work that is there, and another assignment brings other work."""
    votes = []
    for submission in submissions:
        history = outputs.history(submission.student)
        if worked := [version for version in (history.versions if history else ()) if version.result.score]:
            try:
                modules = require_modules(release, files := submission.read())
            except Unreadable:
                continue
            votes.append(any(is_same_code(version, modules, files, setup) for version in worked))
    return any(votes) and 2 * sum(votes) >= len(votes)
