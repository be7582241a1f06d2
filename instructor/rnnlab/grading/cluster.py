"""`rnnlab grade --cluster`: the same judges, on the workers of a Dask cluster. No file system is shared."""

import shutil
import tempfile
import uuid
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from autograder import __version__
from autograder.errors import GraderFault, Unusable
from autograder.judge import Job, Judgement, LocalJudges, Setup
from rnnlab.built_in import installed_answers
from rnnlab.files import read_tree, write_tree

try:
    import distributed
except ImportError as error:
    raise Unusable("--cluster needs Dask. Install rnnlab with its extra `cluster`.") from error


class _WorkerJudges(distributed.WorkerPlugin):
    """Carries the release to each worker, also to those that join later."""

    def __init__(self, setup: Setup) -> None:
        self.settings, self.files, self.version = setup, read_tree(Path(setup.private), "**/*"), __version__

    def setup(self, worker: Any) -> None:
        if self.version != __version__:
            raise Unusable(f"it has rnnlab {__version__}, not {self.version}")
        self.folder = Path(tempfile.mkdtemp(prefix="rnnlab-", dir=worker.local_directory))
        write_tree(self.folder, self.files)
        setup = msgspec.structs.replace(self.settings, private=str(self.folder), secrets=installed_answers())
        self.judges = LocalJudges(setup, worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        self.judges.close()
        shutil.rmtree(self.folder)


def _run_on_worker(plugin: str, job: Job) -> Judgement:
    worker: Any = distributed.get_worker()
    return worker.plugins[plugin].judges.run(job)


class ClusterJudges:
    def __init__(self, address: str, setup: Setup, jobs: int | None) -> None:
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise Unusable(f"No Dask scheduler answers at {address}: {error}") from error
        self._plugin = f"rnnlab-{uuid.uuid4().hex}"
        threads = sum(self._client.nthreads().values())
        self.size = jobs or 2 * threads  # a job is always waiting, so no worker idles for a round trip
        try:
            if not threads:
                raise Unusable("the cluster has no workers")
            self._client.register_plugin(_WorkerJudges(setup), name=self._plugin)
        except Exception as error:
            self.close()
            raise Unusable(f"The cluster at {address} cannot grade; each worker needs this rnnlab: {error}") from error

    def run(self, job: Job) -> Judgement:
        try:
            return self._client.submit(_run_on_worker, self._plugin, job, pure=False).result()
        except (GraderFault, Unusable):
            raise
        except (Exception, CancelledError) as error:
            raise GraderFault(f"the cluster lost the job ({type(error).__name__})") from error

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone, or this may be the second call
            self._client.unregister_worker_plugin(self._plugin)
        self._client.close()
