"""`rnnlab grade --cluster`: the same judges, on the workers of a Dask cluster. No file system is shared.

Nothing is registered with the scheduler: a worker plugin would outlive a killed client, and go to every later worker.
"""

import threading
import time
import uuid
import warnings
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path

import dask
import distributed

from autograder import __version__
from autograder.errors import GraderFault, Unusable
from autograder.judge import MANIFEST, Job, Judgement, Setup, open_release
from rnnlab.grading.cluster_worker import Declined, Shipment, end_run, mark_on_worker
from rnnlab.terminal import errors, say

_POLL_SECONDS = 0.5
_FETCH_SECONDS = 10
_TRIES = 3


class ClusterJudges:
    def __init__(self, address: str, setup: Setup, jobs: int | None) -> None:
        try:
            distributed.comm.get_address_host(address)  # a client that is given a malformed one takes a minute to end
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise Unusable(f"No Dask scheduler answers at {address}: {error}") from error
        self._address, self._run = address, uuid.uuid4().hex
        release = open_release(Path(setup.private))
        files = {name: (release.private / name).read_bytes() for name in (*release.manifest.files, MANIFEST)}
        self._shipment = Shipment(__version__, setup, files)
        warnings.filterwarnings("ignore", "Sending large graph")  # the release, which goes to each worker once
        self._unfit: dict[str, str] = {}  # why, by worker
        self._lock, self._given_up = threading.Lock(), False
        threads = sum(self._client.nthreads().values())
        self.size = jobs or 2 * threads  # a job is always waiting, so no worker idles for a round trip
        try:
            if not threads:
                raise Unusable("the cluster has no workers")
            self._client.run(end_run, self._run)  # it fails where rnnlab cannot be imported
        except Exception as error:
            self.close()
            raise Unusable(f"The cluster at {address} cannot grade; each worker needs this rnnlab: {error}") from error

    def run(self, job: Job, tries: int = _TRIES) -> Judgement:
        try:
            return self._run_once(job)
        except (GraderFault, Unusable):
            raise
        except (Exception, CancelledError) as error:
            if tries > 1:
                return self.run(job, tries - 1)
            raise GraderFault(f"the cluster lost the job ({type(error).__name__})") from error

    def _run_once(self, job: Job) -> Judgement:
        reply = None
        while not isinstance(reply, Judgement):
            if reply and not reply.cause:
                reply = self._ask([reply.worker], job, self._shipment)
                continue
            if reply:
                self._leave_out(reply)
            reply = self._ask(self._await_workers(), job, None)
        return reply

    def _ask(self, workers: list[str], job: Job, shipment: Shipment | None) -> Judgement | Declined | None:
        """The reply of one of these workers. None if they are all gone."""
        future = self._client.submit(mark_on_worker, self._run, job, shipment, workers=workers, pure=False)
        while set(workers) & set(self._client.nthreads()):
            with suppress(distributed.TimeoutError):
                # Dask fetches several threads' results together, and a fetch that times out is cancelled for them all.
                future.exception(timeout=_POLL_SECONDS)  # this waits, and fetches nothing
                return future.result(timeout=_FETCH_SECONDS)
        future.cancel()
        return None

    def _leave_out(self, reply: Declined) -> None:
        with self._lock:
            if reply.worker not in self._unfit:
                self._unfit[reply.worker] = reply.cause
                if not self._fit_workers():
                    self._given_up = True
                    raise Unusable(f"No worker at {self._address} can grade. On {reply.worker}: {reply.cause}")
                say(f"The worker {reply.worker} is left out. On it: {reply.cause}", "yellow", errors)

    def _fit_workers(self) -> list[str]:
        return [worker for worker in self._client.nthreads() if worker not in self._unfit]

    def _await_workers(self) -> list[str]:
        with self._lock:  # one thread waits, and speaks, for all
            if workers := self._fit_workers():
                return workers
            seconds = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
            if not self._given_up:
                say(f"The cluster has no worker left. Waiting {seconds:g} s for one.", "yellow", errors)
                deadline = time.monotonic() + seconds
                while time.monotonic() < deadline:
                    time.sleep(_POLL_SECONDS)
                    if workers := self._fit_workers():
                        return workers
            self._given_up = True
            causes = "".join(f" On {worker}: {cause}" for worker, cause in list(self._unfit.items())[-1:])
            raise Unusable(f"The cluster at {self._address} has no worker left that can grade.{causes}")

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone, or this may be the second call
            self._client.run(end_run, self._run, on_error="ignore")
        self._client.close()
