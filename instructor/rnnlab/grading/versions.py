"""Marks what a student handed in, and keeps it as a version: OUT/versions/<student>/<number>/."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path, PurePosixPath

import msgspec

from autograder import __version__
from autograder.judge import (
    ExerciseId,
    Ground,
    Hold,
    Judges,
    Modules,
    Parts,
    Release,
    Result,
    Setup,
    digest,
    find_modules,
    from_json,
    is_format_1_result_of,
    is_python,
    result_of,
    to_json,
)
from rnnlab.files import write_file
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.history import UNKNOWN, History, KeptFile, Version, lower_in
from rnnlab.grading.work import code_of, fingerprint, work_by_exercise
from rnnlab.intake.answers import WrittenAnswers, read_answers
from rnnlab.intake.finding_work import find_work, require_modules
from rnnlab.intake.handed_in import HandedIn
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.released import released
from rnnlab.intake.students import Submission, name_key

_UNFIT = re.compile(r"[^\w .,()+-]|^\.")
_FROM_CELLS = ".from-cells"  # in a version's folder
_PARTS = ".parts.json"  # likewise
_LONGEST_NAME = 50  # in characters, of up to four bytes each


def is_same_code(version: Version, modules: Modules, files: HandedIn, setup: Setup) -> bool:
    if version.code == UNKNOWN:
        return is_format_1_result_of(version.result, modules, setup.limits)
    return version.code == code_of(modules, files)


def graded_code(
    outputs: GradedFolder, student: str, version: Version, exercises: Iterable[ExerciseId]
) -> dict[str, bytes]:
    """The modules that were marked, by file name, as far as they are still there."""
    folder = outputs.versions(student) / str(version.number)
    paths = {kept.path: folder / name for name, kept in version.files.items() if is_python(kept.path)}
    files = {path: file.read_bytes() for path, file in paths.items() if file.is_file()}
    found = {f"{name}.py": data for name, data in find_modules(files, exercises).files.items()}
    return found | {path.name: path.read_bytes() for path in sorted((folder / _FROM_CELLS).glob("*.py"))}


@dataclass
class Keeper:
    release: Release
    setup: Setup
    judges: Judges
    outputs: GradedFolder
    afresh: bool  # what is stored is graded again

    def has_changed(self, submission: Submission) -> bool:
        """False if these very files were taken last, under this release, these limits and this confinement."""
        history = None if self.afresh else self.outputs.history(submission.student)
        try:
            return not (history and history.inputs) or history.inputs != self._inputs(submission.read())
        except Unreadable:
            return True

    def _inputs(self, files: HandedIn) -> str:
        return fingerprint([to_json([__version__, self.release.id, self.setup.limits, self.setup.trust, files.digest])])

    def take(self, history: History, files: HandedIn) -> bool:
        """Make these files the latest version. Returns whether they had to be graded.

        Raises Unreadable or GraderFault, and then no version has been added.
        """
        answers = read_answers(self.release, files)
        modules = self._modules(files, answers)
        code = code_of(modules, files)
        alike = [each for each in history.versions if is_same_code(each, modules, files, self.setup)]
        alike = [each for each in alike if each.code == UNKNOWN or each.writing == (answers.texts, answers.loose)]
        modules.holds += answers.holds
        grounds = digest(self.release, self.setup, modules)
        alike.sort(key=lambda each: (each.result.submission != grounds, each.number != history.latest, -each.number))
        version = alike[0] if alike else None
        for each in alike:
            each.code = code
        for other in history.versions:
            if other is not version:
                self._bring_up_to_date(history.student, other)
        if version and version.result.submission == grounds and not self.afresh:
            history.latest, history.inputs = version.number, self._inputs(files)
            return False

        parts = {} if self.afresh else self._parts(history.student, history.versions)
        result = self._mark(history.student, modules, parts)
        result.answers = answers.texts
        own = self._to_keep(files, modules) | answers.files
        if not version:  # of work that is known only by its marks, the same marks are the only sign
            unknown = (each for each in history.versions if each.code == UNKNOWN)
            version = next((each for each in unknown if _scores(each.result) == _scores(result)), None)
        elif not self._may_replace(history.student, version, result, own):
            version = None
        elif version.result.release == result.release and not modules.receipt:
            result.holds += _doubts_from_receipt(version.result, result)
        if not version:
            version = Version(number=self._free_number(history, own), result=result)
            history.versions.append(version)

        version.files = version.files or self._keep(history.student, version.number, own)
        self._keep_modules(history.student, version.number, modules)
        write_file(self._folder(history.student, version.number) / _PARTS, to_json(parts))
        result.late = version.result.late
        version.code, version.loose, version.result = code, answers.loose, result
        version.work = work_by_exercise(modules, code, self.release.manifest.points)
        history.latest, history.inputs = version.number, self._inputs(files)
        return True

    def _modules(self, files: HandedIn, answers: WrittenAnswers) -> Modules:
        """Written answers that come with no code are kept too."""
        try:
            return require_modules(self.release, files, self.judges)
        except Unreadable as cause:
            if not answers.texts:
                raise
            return Modules(holds=[Hold(Ground.UNREADABLE, str(cause), tuple(self.release.manifest.points))])

    def _parts(self, student: str, versions: list[Version]) -> Parts:
        """What need not be run again. A file that is missing or damaged costs only time."""
        parts: Parts = {}
        for version in versions:
            with suppress(OSError, UnicodeError, msgspec.DecodeError):
                parts |= from_json((self._folder(student, version.number) / _PARTS).read_bytes(), Parts)
        return parts

    def _mark(self, student: str, modules: Modules, parts: Parts) -> Result:
        result = result_of(student, self.release, modules, self.judges, parts)
        result.submission = digest(self.release, self.setup, modules)
        unread = [hold for hold in result.holds if hold.ground is Ground.UNREADABLE]
        for exercise in result.exercises:
            if not exercise.score and any(exercise.name in hold.exercises for hold in unread):
                exercise.skipped = Ground.UNREADABLE
            elif exercise.name.unit in modules.undecided:
                exercise.skipped = Ground.RIVAL_FILES
        return result

    def _may_replace(self, student: str, version: Version, result: Result, files: dict[str, bytes]) -> bool:
        """Whether a new result of the same code loses nothing. Only a corrected release may lower a mark."""
        kept = sorted(each.digest for each in version.files.values())
        if not kept or kept == sorted(fingerprint([data]) for data in files.values()):
            return version.result.release != result.release or not lower_in(result, version.result)
        self._bring_up_to_date(student, version)
        return _scores(version.result) == _scores(result)  # else the other data files made a difference

    def _bring_up_to_date(self, student: str, version: Version) -> None:
        """Versions are compared under one release. One whose files were removed or edited keeps the marks it has."""
        if version.result.release == self.release.id or not version.files:
            return
        files = {}
        for name, kept in version.files.items():
            path = self._folder(student, version.number) / name
            if not path.is_file() or fingerprint([data := path.read_bytes()]) != kept.digest:
                return
            files[kept.path] = data
        modules = find_work(self.release, files, self.judges)
        late, answers = version.result.late, version.result.answers
        about_files = (Ground.UNREADABLE, Ground.RIVAL_FILES)  # some come from files that are not kept
        modules.holds = [hold for hold in version.result.holds if hold.ground in about_files]
        version.result = self._mark(student, modules, parts := self._parts(student, [version]))
        write_file(self._folder(student, version.number) / _PARTS, to_json(parts))
        version.result.holds = list(dict.fromkeys(version.result.holds))
        version.result.late, version.result.answers = late, answers
        version.work = work_by_exercise(modules, version.code, self.release.manifest.points)

    def _to_keep(self, files: dict[str, bytes], modules: Modules) -> dict[str, bytes]:
        """What was graded, and the student's other Python files."""
        graded = {*modules.files.values(), *modules.data.values(), *filter(None, [modules.receipt])}
        graded.update(files[notebook.path] for notebook in modules.notebooks)
        return {
            path: data
            for path, data in files.items()
            if data in graded or (is_python(path) and data not in released(self.release).files)
        }

    def _free_number(self, history: History, files: dict[str, bytes]) -> int:
        """The next whose folder holds nothing else. A killed run may have begun it."""
        wanted = {name: files[path] for name, path in _names(files).items()}
        return next(
            number
            for number in count(max((version.number for version in history.versions), default=0) + 1)
            if all(
                path.is_file() and path.read_bytes() == wanted.get(path.name)
                for path in self._folder(history.student, number).glob("[!.]*")
            )
        )

    def _keep(self, student: str, number: int, files: dict[str, bytes]) -> dict[str, KeptFile]:
        kept = {}
        for name, path in _names(files).items():
            if not (target := self._folder(student, number) / name).exists():
                write_file(target, files[path])
            kept[name] = KeptFile(path.encode(errors="replace").decode(), fingerprint([files[path]]))
        return kept

    def _keep_modules(self, student: str, number: int, modules: Modules) -> None:
        """What was made of the notebooks, for whoever wants to read or compare the code without a judge."""
        made = {f"{name}.py": data for name, data in modules.reading.files.items() if name in modules.files}
        for name, path in _names(made).items():
            write_file(self._folder(student, number) / _FROM_CELLS / name, made[path])

    def _folder(self, student: str, number: int) -> Path:
        return self.outputs.versions(student) / str(number)


def _scores(result: Result) -> dict[str, float]:
    return {exercise.name: exercise.score for exercise in result.exercises}


def _doubts_from_receipt(old: Result, new: Result) -> list[Hold]:
    """What a receipt showed still holds when the same code comes without it, and gets the same marks."""
    held = {name for hold in new.holds for name in hold.exercises}
    doubts = [hold for hold in old.holds if hold.ground is Ground.SURROUNDINGS and held.isdisjoint(hold.exercises)]
    return doubts if _scores(old) == _scores(new) else []


def _names(files: Mapping[str, bytes]) -> dict[str, str]:
    """A plain name for each path, since a path in an archive may be anything."""
    names, taken = {}, set()
    for place, path in enumerate(sorted(files, key=lambda path: (path.count("/"), path)), 1):
        wishes = [_UNFIT.sub("_", each[-_LONGEST_NAME:]) for each in (PurePosixPath(path).name, path)]
        choices = chain(wishes, (f"{number}-{wishes[0]}" for number in count(place)))
        name = next(name for name in choices if name_key(name) not in taken)
        taken.add(name_key(name))
        names[name] = path
    return names
