"""Grades submissions side by side, one judge a core, and gives each student's result."""

import hashlib
import queue
import threading
from typing import Protocol

import msgspec

from autograder import __version__
from autograder.data.holds import Hold
from autograder.data.results import ExerciseResult, Result, total
from autograder.data.status import Status
from autograder.errors import DiskFull, GraderFault, Unusable
from autograder.explain import wording
from autograder.judge.by_cells import tell_by_cells
from autograder.judge.messages import Job, Judgement, Parts, Setup
from autograder.judge.release import Release
from autograder.judge.worker import Worker
from autograder.runner.finding import Modules


class Judges(Protocol):
    """Whatever marks jobs, on this machine or on others. `run` is called from up to `size` threads."""

    size: int

    def run(self, job: Job) -> Judgement: ...
    def close(self) -> None: ...


class LocalJudges:
    def __init__(self, setup: Setup, size: int) -> None:
        self.setup, self.size = setup, size
        self._idle: queue.LifoQueue[Worker | None] = queue.LifoQueue()
        self._all: list[Worker] = []
        self._closed = False
        self._turn = threading.Lock()
        for _ in range(size):
            self._idle.put(None)  # a place for a worker, which starts when it is first needed

    def run(self, job: Job) -> Judgement:
        try:
            return self._run(job, 1)
        except DiskFull:  # another submission may have taken the room, so this one gets the machine to itself
            return self._run(job, self.size)

    def _run(self, job: Job, places: int) -> Judgement:
        with self._turn:
            taken = [self._idle.get() for _ in range(places)]
        try:
            if self._closed:
                raise GraderFault("grading was stopped")
            if not (worker := taken[0]):
                worker = taken[0] = Worker(self.setup)
                self._all.append(worker)
            return worker.ask(job)
        except GraderFault:
            if taken[0]:
                taken[0].close()
            taken[0] = None
            raise
        finally:
            for each in taken:
                self._idle.put(each)

    def close(self) -> None:
        self._closed = True
        for worker in self._all:
            worker.close()


def prove_installation(release: Release, judges: Judges) -> None:
    """Mark the release's own reference as a submission. Raises Unusable, with the cause, unless it gets full marks."""
    try:
        judgement = judges.run(Job(release.course.solution_files(), apart=True))
    except GraderFault as fault:
        raise Unusable(f"Nothing was graded: a right solution cannot be marked here, since {fault}.") from fault
    for exercise in judgement.exercises:
        if (check := exercise.first_failed) and check.failure:
            cause = "; ".join([*wording.message(check.failure).splitlines(), *judgement.notes[:1]])
            raise Unusable(
                f"Nothing was graded: with this installation and these limits, a right solution fails {exercise.name} "
                f"({cause})."
            )


def digest(release: Release, setup: Setup, modules: Modules) -> str:
    """Equal for two runs that must give the same marks."""
    grounds = [__version__, release.id, setup.limits, setup.trust, modules]
    return hashlib.sha256(msgspec.json.encode(grounds, enc_hook=str, order="sorted")).hexdigest()[:20]


def result_of(student: str, release: Release, modules: Modules, judges: Judges, parts: Parts | None = None) -> Result:
    """Raises GraderFault if the grader goes wrong, and Unconfined if this machine cannot confine the code.

    `parts` of the student's earlier work are not run again if they are unchanged. This work's take their place.
    """
    job = Job(modules.files, modules.undecided, modules.data, modules.receipt)
    if parts is not None:
        job.units = {unit: release.manifest.units.get(unit, release.id) for unit in release.units}
        job.earlier = dict(parts)
    judgement = judges.run(job)
    if parts is not None:
        parts.clear()
        parts.update(judgement.parts)
    result = Result(
        student=student,
        release=release.id,
        score=total([exercise.score for exercise in judgement.exercises]),
        max_score=total([exercise.max_score for exercise in judgement.exercises]),
        exercises=judgement.exercises,
        notes=modules.notes + judgement.notes,
        holds=modules.holds + judgement.holds,
    )
    tell_by_cells(result, modules.reading, kit_reads_notebooks=release.manifest.format > 1)
    return result


def ungraded(student: str, release: Release, hold: Hold) -> Result:
    """The record of a student who has no mark: the submission cannot be read, or the grader failed on it."""
    points = release.manifest.points
    return Result(
        student=student,
        release=release.id,
        score=0.0,
        max_score=total(list(points.values())),
        exercises=[ExerciseResult(name, 0.0, worth, Status.NOT_STARTED) for name, worth in points.items()],
        holds=[hold],
        graded=False,
    )
