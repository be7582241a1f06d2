"""Grading on a local Dask cluster, whose workers are processes of their own."""

import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import dask
import pytest
from distributed import Client, LocalCluster, get_worker

from autograder.errors import Unusable
from autograder.judge import Job, Setup
from rnnlab.grading import cluster_worker
from rnnlab.grading.cluster import ClusterJudges
from tests.classroom.samples import CARELESS, MODEL, RIGHT
from tests.support import edited, lost, read_result, rnnlab, snapshot, solved, wait_for, write


def test_a_cluster_gives_the_same_bytes_also_when_a_worker_is_killed(grade, tiny_release, tmp_path):
    dozing = "import time\ntime.sleep(0.05)\n"  # so that the run is still going when a worker is killed
    thief = f"import glob; return open(glob.glob({str(tmp_path / 'dask/**/hidden.zip')!r}, recursive=True)[0])"
    write(tmp_path / "class", {f"s{n}/parameters.py": dozing + (RIGHT if n else CARELESS) for n in range(8)})
    write(tmp_path / "class/thief", edited({"parameters.py": RIGHT}, MODEL, first=thief))
    grade(tmp_path / "class", tmp_path / "local")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
        ThreadPoolExecutor() as pool,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        call = "grade", tiny_release, tmp_path / "class", "--out", tmp_path / "far", "--cluster"
        grading = pool.submit(rnnlab, *call, cluster.scheduler_address)
        while not grading.done() and not any((tmp_path / "far").glob("results/*.json")):
            time.sleep(0.02)
        assert not grading.done(), grading.result()
        os.kill(victim, signal.SIGKILL)
        grading.result()
        assert not any(client.run(lambda dask_worker: list(Path(dask_worker.local_directory).glob("rnnlab*"))).values())
    assert snapshot(tmp_path / "far") == snapshot(tmp_path / "local")
    assert "IndexError" in lost(read_result(tmp_path / "far", "thief"))[MODEL]["checks"][0]["message"]


def test_an_address_without_a_scheduler_is_named(tiny_release, tmp_path):
    write(tmp_path / "class/ada", solved())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        call = "grade", tiny_release, tmp_path / "class", "--out", tmp_path / "out", "--cluster", address
        done = rnnlab(*call, status=2, env=os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"})
    assert f"No Dask scheduler answers at {address}" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_dashboards_address_is_refused_before_a_client_starts(tiny_release, monkeypatch):
    monkeypatch.setattr("distributed.Client", lambda *_, **__: pytest.fail("it would take a minute to end"))
    with pytest.raises(Unusable, match="unknown address scheme 'http'"):
        ClusterJudges("http://127.0.0.1:8787", Setup(str(tiny_release / "private")), 1)


@pytest.fixture
def cluster(tmp_path):
    """Its workers are threads of this process, so a test can change their installation."""
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:
        yield cluster


def test_a_killed_client_leaves_no_answers_on_old_workers_or_new_ones(release_of, cluster, tmp_path, monkeypatch):
    def answers():
        return [folder for folder, _, files in os.walk(tmp_path / "dask") if "hidden.zip" in files]

    monkeypatch.setattr(cluster_worker, "IDLE_SECONDS", 0.5)
    write(tmp_path / "class/ada", solved())
    call = "grade", release_of("parameters"), tmp_path / "class", "--out", tmp_path / "out", "--cluster"
    with subprocess.Popen([sys.executable, "-m", "rnnlab", *call, cluster.scheduler_address]) as client:
        wait_for(answers)
        client.kill()
    wait_for(lambda: not answers() and not cluster.scheduler.tasks)
    cluster.scale(2)
    cluster.wait_for_workers(2)
    assert not answers()


def test_a_worker_that_fails_the_proof_marks_no_one_and_none_left_is_said(release_of, cluster, monkeypatch, capsys):
    def prove(release, judges):
        if get_worker().name == 0:
            raise Unusable("A right solution fails here.")

    monkeypatch.setattr(cluster_worker, "prove_installation", prove)
    setup = Setup(str(release_of("parameters") / "private"))
    job = Job({"parameters": solved()["parameters.py"].encode()})
    with closing(ClusterJudges(cluster.scheduler_address, setup, 1)) as judges:
        with pytest.raises(Unusable, match=r"No worker at .* can grade.*A right solution fails here"):
            judges.run(job)
        cluster.scale(2)
        cluster.wait_for_workers(2)
        assert all(each.score == each.max_score for each in judges.run(job).exercises)
    with closing(ClusterJudges(cluster.scheduler_address, setup, 1)) as judges:
        cluster.scale(0)
        wait_for(lambda: not cluster.scheduler.workers)
        with dask.config.set({"distributed.comm.timeouts.connect": "1s"}), pytest.raises(Unusable, match="no worker"):
            judges.run(job)
    assert "no worker left. Waiting 1 s" in capsys.readouterr().err
