"""`rnnlab grade`: grades what has changed, and writes the class's files."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from autograder.errors import GraderFault, Unusable
from autograder.judge import (
    Ground,
    Hold,
    Judges,
    Limits,
    LocalJudges,
    Result,
    Setup,
    cores,
    open_release,
    prove_installation,
    ungraded,
)
from rnnlab.built_in import installed_answers
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.hand_edits import require_grades_unedited, require_pages_unedited
from rnnlab.grading.history import History
from rnnlab.grading.marks import TOTAL
from rnnlab.grading.publishing import Change, Publisher, people_in
from rnnlab.grading.right_folder import require_own_place, require_same_assignment
from rnnlab.grading.rules import ClassRules, read_rules
from rnnlab.grading.teams import shares_of
from rnnlab.grading.versions import Keeper
from rnnlab.grading.work import fingerprint
from rnnlab.intake.kinds import Kind
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.sizes import Sizes
from rnnlab.intake.students import Submission, find_submissions, name_key
from rnnlab.pages import render as pages
from rnnlab.terminal import errors, say, track

_FEWEST_STRANGERS = 3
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
    rules: ClassRules
    kind: Kind
    kind_was_given: bool
    absent: list[str]  # graded before, and not among the submissions now
    rewritten: list[str]  # students whose result file was damaged
    results: list[Result] = field(default_factory=list)  # of the whole class, with one failed check an exercise at most
    graded: list[str] = field(default_factory=list)  # in this run
    faults: list[str] = field(default_factory=list)  # students on whom the grader itself failed
    replaced: list[Change] = field(default_factory=list)  # automatic totals, of those who handed in other work
    changes: list[Change] | None = None  # since the release before, if there was one


def grade_class(release_path: Path, source: Path, out: Path, options: GradeOptions) -> ClassOutcome:
    release, outputs = open_release(release_path), GradedFolder(out)
    require_own_place(outputs, source, release)
    known = outputs.students()
    ignored = {out.resolve(), release_path.resolve()}
    kind, submissions = find_submissions(source, options.sizes, ignored, known, options.kind)
    submissions = _under_known_names(submissions, known)
    chosen = _chosen(submissions, options.only, source)
    secrets = _secrets(source, out) + installed_answers()
    setup = Setup(str(release.private), options.limits, options.trust, secrets=secrets)
    require_same_assignment(outputs, release, submissions, setup)
    read_rules(outputs, outputs.state_under(release, submissions))  # a faulty row stops it before the judges start
    with closing(options.judges(setup, min(options.jobs or cores(), len(chosen)))) as judges:
        keeper = Keeper(release, setup, judges, outputs, afresh=bool(options.only))
        changed = {each.student for each in track(chosen, "Comparing", len(chosen)) if keeper.has_changed(each)}
        if changed:
            threading.Thread(target=pages.compile_templates).start()  # meanwhile we only wait for a judge to start
            prove_installation(release, judges)  # before anything is written
        with outputs.taken():
            run = _ClassRun(keeper, submissions, chosen, changed, kind, options.kind is not None)
            return run.to_the_end()


def _is_another_class(students: set[str], earlier: set[str]) -> bool:
    """Late work has few new names, and the class itself lacks few."""
    new, missing = len(students - earlier), len(earlier - students)
    return min(new, missing) >= max(_FEWEST_STRANGERS, len(earlier) / 2)


def _under_known_names(submissions: list[Submission], known: list[str]) -> list[Submission]:
    """A folder that was renamed from ada to Ada is still ada's, unless the class has two of that name."""
    present = {submission.student for submission in submissions}
    keys = set(map(name_key, known))
    absent = {name_key(name): name for name in known if name not in present and f"{name_key(name)} (2)" not in keys}
    stored = set(known)
    return [
        each if each.student in stored else replace(each, student=absent.get(name_key(each.student), each.student))
        for each in submissions
    ]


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
    """Grades and publishes each team, then writes the class's files. Its caller holds the folder's lock."""

    def __init__(
        self,
        keeper: Keeper,
        submissions: list[Submission],
        chosen: list[Submission],
        changed: set[str],
        kind: Kind,
        kind_was_given: bool,
    ) -> None:
        """Raises Unusable if the run would undo an edit. Nothing is written yet."""
        self.keeper, self.outputs, self.changed = keeper, keeper.outputs, changed
        self.present = {submission.student for submission in submissions}
        self.chosen = {submission.student: submission for submission in chosen}
        self.known = self.outputs.students()  # again, now that no other run can add one
        state = self.outputs.state_under(keeper.release, submissions)
        rules = read_rules(self.outputs, state)
        passed_over = self.present.difference(self.chosen, self.known)  # by --only, though they handed in
        teams = rules.teams(student for student in rules.roster.students if student not in passed_over)
        self.teams = [[student for student in team if student not in passed_over] for team in teams]

        stored = require_pages_unedited(self.outputs, sorted({*self.known, *chain(*self.teams)}), rules)
        state.listed = require_grades_unedited(self.outputs, stored, rules)
        damaged = [student for student in self.known if student not in stored and self.outputs.result_files(student)]
        earlier = [student for student in self.known if student in state.handed_in]
        absent = [student for student in earlier if student not in self.present]
        self.outcome = ClassOutcome(rules, kind, kind_was_given, absent, damaged)
        self.publisher = Publisher(self.outputs, rules)

        self.strangers = _is_another_class(self.present, set(earlier) & {*state.listed, *rules.roster.joint})
        is_late_work = len(absent) > len(self.present)  # in a folder of its own
        self.watched = (
            {} if is_late_work else self._by_code(student for student in absent if student in rules.overrides)
        )
        self._stopped = False

    def _by_code(self, students: Iterable[str]) -> dict[str, str]:
        """These students by their code: should it come under a new name, their overrides must not be left behind."""
        histories = filter(None, map(self.outputs.history, students))
        return {version.code: each.student for each in histories for version in each.versions if version.result.score}

    def to_the_end(self) -> ClassOutcome:
        state, outcome = self.publisher.rules.state, self.outcome
        self.outputs.begin(state, self.keeper.release, self.chosen)
        self.publisher.retire(self.known)
        # One thread more than there are judges, so that none waits while files are read and written. With nothing for
        # a judge to do, threads would only take turns.
        with ThreadPoolExecutor(self.keeper.judges.size + 1 if self.changed else 1) as pool:
            try:
                done = track(pool.map(self._publish, self.teams), "Grading", len(self.teams))
                outcome.results = people_in(chain.from_iterable(done))
            except BaseException:
                self._stopped = True
                pool.shutdown(wait=False, cancel_futures=True)
                self.keeper.judges.close()  # so that the threads end now, while the folder is still ours
                say("Stopped. The same command carries on from here.", "yellow", errors)
                raise
        state.pending = [student for student in state.pending if student in self.present and student not in self.chosen]
        outcome.changes = self.publisher.whole_class(outcome.results)
        return outcome

    def _publish(self, team: list[str]) -> list[Result]:
        histories = list(map(self.publisher.open, team))
        # A row that is new was written about the result as it was, so it is noted before anything is graded.
        shares_of([each for each in histories if not each.is_new], self.publisher.rules)
        for history in histories:
            if history.student in self.chosen:
                self._take(history, self.chosen[history.student])
            elif history.is_new:
                history.failure = ungraded(history.student, self.keeper.release, _DAMAGED)
        return self.publisher.team(histories)

    def _take(self, history: History, submission: Submission) -> None:
        try:
            self._mark(history, submission)
        except Unreadable as cause:
            self._fail(history, submission, Hold(Ground.UNREADABLE, str(cause)))
        except GraderFault as fault:
            if self._stopped:  # the judges were stopped on purpose, so what is stored still stands
                raise
            self.outcome.faults.append(submission.student)
            self._fail(history, submission, Hold(Ground.GRADER_FAULT, f"the grader failed, not the student: {fault}"))
        if submission.lms_id or submission.lms_folder:  # late work in a plain folder does not make them unknown
            history.lms_id, history.lms_folder = submission.lms_id, submission.lms_folder
        history.lms_files = list(submission.lms_files) or history.lms_files

    def _mark(self, history: History, submission: Submission) -> None:
        before = history.version(history.latest) if history.versions else None
        kept = len(history.versions)
        if submission.student in self.changed and self.keeper.take(history, submission.read()):
            self.outcome.graded.append(submission.student)
        latest = history.version(history.latest)
        if not before:
            history.namesake = self.watched.get(latest.code)
        elif before is not latest:
            latest.among_strangers |= self.strangers and len(history.versions) > kept and not submission.lms_id
            self.outcome.replaced.append(Change(submission.student, TOTAL, before.result.score, latest.result.score))
        if submission.late is not None:
            latest.result.late = submission.late
        history.upload, history.failure = str(latest.number), None
        history.doubts = [Hold(Ground.HANDED_IN_TWICE, doubt) for doubt in submission.doubts]

    def _fail(self, history: History, submission: Submission, hold: Hold) -> None:
        history.failure = replace(ungraded(submission.student, self.keeper.release, hold), late=submission.late)
        history.upload, history.doubts = fingerprint([hold.cause.encode(errors="replace")]), []
        history.inputs = ""
