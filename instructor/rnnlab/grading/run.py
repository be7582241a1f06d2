"""`rnnlab grade`: grades what has changed, and writes the class's files."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from autograder.errors import GraderFault, Unusable
from autograder.judge import (
    Ground,
    Hold,
    Judges,
    Limits,
    LocalJudges,
    Release,
    Result,
    Setup,
    cores,
    digest,
    open_release,
    prove_installation,
    result_of,
    ungraded,
)
from rnnlab.built_in import installed_answers
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.overrides import read_overrides
from rnnlab.grading.publishing import Change, Publisher
from rnnlab.intake.kinds import Kind
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.reading import require_modules
from rnnlab.intake.sizes import Sizes
from rnnlab.intake.students import Submission, find_submissions, name_key
from rnnlab.terminal import errors, say, track

_DAMAGED = Hold(Ground.UNREADABLE, "its stored result was damaged; grade the submission again")


@dataclass(frozen=True)
class GradeOptions:
    jobs: int | None = None
    only: list[str] = field(default_factory=list)
    limits: Limits = field(default_factory=Limits)
    sizes: Sizes = field(default_factory=Sizes)
    trust: bool = False
    kind: Kind | None = None
    judges: Callable[[Setup, int], Judges] = LocalJudges


@dataclass
class ClassOutcome:
    results: list[Result] = field(default_factory=list)  # of the whole class, with one failed check an exercise at most
    graded: list[str] = field(default_factory=list)  # in this run
    faults: list[str] = field(default_factory=list)  # students on whom the grader itself failed
    absent: list[str] = field(default_factory=list)  # graded before, and not among the submissions now
    changes: list[Change] | None = None
    kind: Kind = Kind.FOLDERS


def grade_class(release_path: Path, source: Path, out: Path, options: GradeOptions) -> ClassOutcome:
    release, outputs = open_release(release_path), GradedFolder(out)
    outputs.require_fit_for(release)
    if source.resolve() == out.resolve():
        raise Unusable("--out is the folder of submissions. Name a folder of its own for the marks.")
    known = outputs.students()
    kind, submissions = find_submissions(
        source, options.sizes, {out.resolve(), release_path.resolve()}, known, options.kind
    )
    students = {submission.student for submission in submissions}
    chosen = _chosen(submissions, options.only, source)
    by_hand = read_overrides(out, {*known, *students}, release.manifest.points)
    setup = Setup(
        str(release.private), options.limits, options.trust, secrets=_secrets(source, out) + installed_answers()
    )
    with closing(options.judges(setup, min(options.jobs or cores(), len(chosen)))) as judges:
        prove_installation(release, judges)  # before anything is written
        with outputs.taken():
            names = {submission.student for submission in chosen}
            publisher = Publisher(outputs, state := outputs.begin(release, names), by_hand)
            outcome = _ClassRun(release, setup, judges, publisher, again=bool(options.only)).mark_all(chosen)
            others = [
                publisher.student(outputs.load(student) or ungraded(student, release, _DAMAGED))
                for student in outputs.students()
                if student not in names
            ]
            outcome.absent = [result.student for result in others if result.student not in students]
            outcome.results += others
            outcome.kind = kind
            outcome.changes = publisher.whole_class(outcome.results)
            pending = [student for student in state.pending if student in students and student not in names]
            outputs.save(msgspec.structs.replace(state, pending=pending))
    return outcome


def _chosen(submissions: list[Submission], only: list[str], source: Path) -> list[Submission]:
    by_key = {name_key(submission.student): submission for submission in submissions}
    if unknown := [name for name in only if name_key(name) not in by_key]:
        raise Unusable(f"{source} holds no submission of {unknown[0]!r}. Use the name as grades.csv has it.")
    return [by_key[key] for key in dict.fromkeys(map(name_key, only))] or submissions


def _secrets(source: Path, out: Path) -> tuple[str, ...]:
    """One file of the students' work and one of their results, which no student's code may be able to read."""
    plain = (path for path in source.rglob("*") if not path.is_symlink() and path.is_file())
    return tuple(str(path.resolve()) for path in (next(plain, source), out / "grades.csv"))


class _ClassRun:
    def __init__(self, release: Release, setup: Setup, judges: Judges, publisher: Publisher, again: bool) -> None:
        self.release, self.setup, self.judges, self.publisher, self.again = release, setup, judges, publisher, again
        self.outcome = ClassOutcome()
        self._stopped = False

    def mark_all(self, submissions: list[Submission]) -> ClassOutcome:
        # One thread more than there are judges, so that none waits while files are read and written.
        with ThreadPoolExecutor(self.judges.size + 1) as pool:
            try:
                self.outcome.results = list(track(pool.map(self._publish, submissions), "Grading", len(submissions)))
            except BaseException:
                self._stopped = True
                pool.shutdown(wait=False, cancel_futures=True)
                self.judges.close()  # so that the threads end now, while the folder is still ours
                say("Stopped. The same command carries on from here.", "yellow", errors)
                raise
        return self.outcome

    def _publish(self, submission: Submission) -> Result:
        try:
            result = self._mark(submission)
        except Unreadable as cause:
            result = ungraded(submission.student, self.release, Hold(Ground.UNREADABLE, str(cause)))
        except GraderFault as fault:
            if self._stopped:  # the judges were stopped on purpose, so what is stored still stands
                raise
            self.outcome.faults.append(submission.student)
            hold = Hold(Ground.GRADER_FAULT, f"the grader failed, not the student: {fault}")
            result = ungraded(submission.student, self.release, hold)
        result.late, result.lms_id, result.lms_folder = submission.late, submission.lms_id, submission.lms_folder
        return self.publisher.student(result)

    def _mark(self, submission: Submission) -> Result:
        modules = require_modules(self.release, submission.read())
        grounds = digest(self.release, self.setup, modules)
        result = self.publisher.outputs.load(submission.student)
        if not result or result.submission != grounds or self.again:
            result = result_of(submission.student, self.release, modules, self.judges)
            self.outcome.graded.append(submission.student)
        holds = [hold for hold in result.holds if hold.ground is not Ground.HANDED_IN_TWICE]
        holds += [Hold(Ground.HANDED_IN_TWICE, doubt) for doubt in submission.doubts]
        return replace(result, submission=grounds, holds=holds)
