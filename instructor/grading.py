"""`rnnlab grade`: grades what has changed, and writes the class's files."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from autograder import grader
from autograder.attempts import Limits
from autograder.errors import GraderFault, Unusable
from autograder.grader import Judges, LocalJudges
from autograder.interpreter import cores
from autograder.release import Release, open_release
from autograder.results import Result
from autograder.worker import Job, Setup
from instructor import pages, sheets
from instructor.files import write_file
from instructor.intake import Sizes, Submission, Unreadable, find_submissions
from instructor.outputs import Marks, Outputs, has_mark, marks_of
from instructor.terminal import track


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    only: list[str] = field(default_factory=list)
    limits: Limits = field(default_factory=Limits)
    sizes: Sizes = field(default_factory=Sizes)
    trust: bool = False
    judges: Callable[[Setup, int], Judges] = LocalJudges


class Change(NamedTuple):
    student: str
    exercise: str
    old: float | str
    new: float | str


@dataclass
class Outcome:
    results: list[Result] = field(default_factory=list)  # of the whole class, with one failed check an exercise at most
    graded: list[str] = field(default_factory=list)  # in this run
    faults: list[str] = field(default_factory=list)  # students on whom the grader itself failed
    changes: list[Change] | None = None


def grade_class(release_path: Path, source: Path, out: Path, options: Options) -> Outcome:
    release, outputs = open_release(release_path), Outputs(out)
    submissions = find_submissions(source, options.sizes, {out.resolve(), release_path.resolve()})
    if unknown := sorted(set(options.only) - {submission.student for submission in submissions}):
        raise Unusable(f"{source} holds no submission of {unknown[0]!r}. Use the name as grades.csv has it.")
    chosen = [submission for submission in submissions if not options.only or submission.student in options.only]
    outputs.require_fit_for(release)
    setup = Setup(str(release.private), options.limits, options.trust, secrets=_secrets(source, out))
    with closing(options.judges(setup, min(options.jobs or cores(), len(chosen)))) as judges:
        judges.grade(Job({}))  # proves the confinement before anything is written
        with outputs.writing(release) as earlier:
            run = _Run(release, setup, judges, outputs, again=bool(options.only))
            results = run.grade_all(chosen)
            absent = set(outputs.students()) - {submission.student for submission in chosen}
            results += [run.finish(result) for result in map(outputs.load, absent) if result]
            outcome = run.outcome
            outcome.results = sorted(results, key=lambda result: (result.student.casefold(), result.student))
            write_file(out / "grades.csv", sheets.authored(_grade_rows(outcome.results, release)))
            write_file(out / "report.html", pages.report(outcome.results, release.manifest.points))
            if earlier is not None:
                outcome.changes = list(_changes(earlier, outcome.results))
                write_file(out / "changes.csv", sheets.authored([Change._fields, *outcome.changes]))
    return outcome


def _secrets(source: Path, out: Path) -> tuple[str, ...]:
    """One file of the students' work and one of their results, which no student's code may be able to read."""
    samples = [source] if source.is_file() else [next(filter(Path.is_file, source.rglob("*")), None)]
    return tuple(str(path.resolve()) for path in (*samples, out / "grades.csv") if path)


class _Run:
    def __init__(self, release: Release, setup: Setup, judges: Judges, outputs: Outputs, again: bool) -> None:
        self.release, self.setup, self.judges, self.outputs, self.again = release, setup, judges, outputs, again
        self.outcome = Outcome()
        self._over = False

    def grade_all(self, submissions: list[Submission]) -> list[Result]:
        # One thread more than there are judges, so that none waits while files are read and written.
        pool = ThreadPoolExecutor(self.judges.size + 1)
        try:
            return list(track(pool.map(self._grade, submissions), "Grading", len(submissions)))
        finally:
            self._over = True
            pool.shutdown(wait=False, cancel_futures=True)

    def _grade(self, submission: Submission) -> Result:
        try:
            result = self._mark(submission)
        except Unreadable as cause:
            result = grader.ungraded(submission.student, self.release, str(cause))
        except GraderFault as fault:
            if self._over:  # the judges were stopped on purpose, so what is stored still stands
                raise
            self.outcome.faults.append(submission.student)
            result = grader.ungraded(submission.student, self.release, f"the grader failed, not the student: {fault}")
        result.late, result.lms_id, result.lms_folder = submission.late, submission.lms_id, submission.lms_folder
        return self.finish(result)

    def _mark(self, submission: Submission) -> Result:
        modules = grader.modules_of(self.release, submission.read())
        if not modules.files and not modules.undecided:
            raise Unreadable(f"it holds none of the modules, such as {self.release.units[0]}.py")
        digest = grader.digest(self.release, self.setup, modules)
        stored = self.outputs.load(submission.student)
        if stored and stored.submission == digest and not self.again:
            return stored
        result = grader.grade(submission.student, self.release, modules, self.judges)
        self.outcome.graded.append(submission.student)
        return replace(result, submission=digest)

    def finish(self, result: Result) -> Result:
        """Store a result, and return as much of it as the class's files need."""
        self.outputs.store(result, pages.feedback(result))
        for exercise in result.exercises:
            exercise.checks = [check for check in exercise.checks if not check.passed][:1]
        if result.release != self.release.id:
            result.attention.append("it was graded with an earlier release")
        return result


def _grade_rows(results: list[Result], release: Release) -> Iterator[list[str | float]]:
    late = any(result.late is not None for result in results)
    notes = any(result.attention for result in results)
    yield ["student", "score", "max_score", *release.manifest.points, *["late"] * late, *["note"] * notes]
    for result in results:
        marks = marks_of(result) if has_mark(result) else {}
        yield [
            *(result.student, result.score if marks else "", result.max_score),
            *(marks.get(name, "") for name in release.manifest.points),
            *["yes" if result.late else "no"] * late,
            *["; ".join(result.attention)] * notes,
        ]


def _changes(earlier: Marks, results: list[Result]) -> Iterator[Change]:
    for result in results:
        if old := earlier.get(result.student):
            new = marks_of(result) if has_mark(result) else {}
            for name in new | old:
                if old.get(name) != new.get(name):
                    yield Change(result.student, name, old.get(name, ""), new.get(name, ""))
