"""Grading on a local Dask cluster, whose workers are processes of their own."""

import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

from distributed import Client, LocalCluster

from tests.support import edited, lost, read_result, rnnlab, snapshot, solved, write


def test_a_cluster_gives_the_same_bytes_also_when_a_worker_is_killed(small_release, tmp_path):
    for number in range(12):
        slow = edited(solved(), "cells.lstm_bias", first=f"import time; time.sleep(0.02); hidden_size += {number % 3}")
        write(tmp_path / "class" / f"student{number}", slow)
    thief = f"import glob; return open(glob.glob({str(tmp_path / 'dask/**/hidden.zip')!r}, recursive=True)[0])"
    write(tmp_path / "class/thief", edited(solved(), "cells.lstm_bias", first=thief))
    rnnlab("grade", small_release, tmp_path / "class", "--out", tmp_path / "local")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
        ThreadPoolExecutor() as pool,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        call = "grade", small_release, tmp_path / "class", "--out", tmp_path / "far", "--cluster"
        grading = pool.submit(rnnlab, *call, cluster.scheduler_address)
        while not grading.done() and not any((tmp_path / "far").glob("results/*.json")):
            time.sleep(0.02)
        assert not grading.done(), grading.result()
        os.kill(victim, signal.SIGKILL)
        grading.result()
        assert not any(client.run(lambda dask_worker: [p for p in dask_worker.plugins if "rnnlab" in p]).values())
    assert snapshot(tmp_path / "far") == snapshot(tmp_path / "local")
    assert "IndexError" in lost(read_result(tmp_path / "far", "thief"))["cells.lstm_bias"]["checks"][0]["message"]


def test_an_address_without_a_scheduler_is_named(small_release, tmp_path):
    write(tmp_path / "class/ada", solved())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        call = "grade", small_release, tmp_path / "class", "--out", tmp_path / "out", "--cluster", address
        done = rnnlab(*call, status=2, env=os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"})
    assert f"No Dask scheduler answers at {address}" in done.stderr
    assert not (tmp_path / "out").exists()
