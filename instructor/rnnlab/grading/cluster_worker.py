"""What `grade --cluster` runs on a Dask worker. The answers come with a job, and go soon after the last one."""

import tempfile
import threading
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import distributed
import msgspec

from autograder import __version__
from autograder.errors import Unusable
from autograder.judge import Job, Judgement, LocalJudges, Setup, open_release, prove_installation
from rnnlab.built_in import installed_answers
from rnnlab.files import write_tree

IDLE_SECONDS = 5  # a client that was killed says no goodbye


@dataclass(frozen=True)
class Shipment:
    version: str
    setup: Setup
    files: dict[str, bytes]  # the release's private half


@dataclass(frozen=True)
class Declined:
    worker: str
    cause: str = ""  # none if the worker only lacks the release


class _Lease:
    """One run's release and judges on this worker."""

    def __init__(self) -> None:
        self._lock, self._stack = threading.Lock(), ExitStack()
        self._judges: LocalJudges | None = None
        self._timer: threading.Timer | None = None
        self._running = 0

    def mark(self, job: Job, shipment: Shipment | None) -> Judgement | Declined:
        address = distributed.get_worker().address
        with self._lock:
            if not self._judges:
                if not shipment:
                    return Declined(address)
                try:
                    self._judges = self._unpack(shipment)
                except (Unusable, OSError) as cause:
                    return Declined(address, str(cause))
            judges = self._judges
            self._running += 1
        try:
            return judges.run(job)
        finally:
            with self._lock:
                self._running -= 1
                if self._timer:
                    self._timer.cancel()
                self._timer = threading.Timer(IDLE_SECONDS, self.end, kwargs={"if_idle": True})
                self._timer.daemon = True
                self._timer.start()

    def _unpack(self, shipment: Shipment) -> LocalJudges:
        if shipment.version != __version__:
            raise Unusable(f"It has rnnlab {__version__}, not {shipment.version}.")
        worker = distributed.get_worker()
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="rnnlab-", dir=worker.local_directory))
            write_tree(Path(folder), shipment.files)
            setup = msgspec.structs.replace(shipment.setup, private=folder, secrets=installed_answers())
            judges = stack.enter_context(closing(LocalJudges(setup, worker.state.nthreads)))
            prove_installation(open_release(Path(folder)), judges)
            self._stack = stack.pop_all()
        return judges

    def end(self, if_idle: bool = False) -> None:
        with self._lock:
            if not (if_idle and self._running):
                self._judges = None
                self._stack.close()


_leases: dict[tuple[str, str], _Lease] = {}  # by run and worker, since workers may share a process


def mark_on_worker(run: str, job: Job, shipment: Shipment | None) -> Judgement | Declined:
    return _leases.setdefault((run, distributed.get_worker().address), _Lease()).mark(job, shipment)


def end_run(run: str, dask_worker: distributed.Worker) -> None:
    if lease := _leases.pop((run, dask_worker.address), None):
        lease.end()
