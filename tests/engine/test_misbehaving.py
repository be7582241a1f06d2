"""One class holds every kind of misbehaving code, and is graded in one run."""

import json
import select
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests import misbehaving
from tests.support import ROOT, lost, read_result, rnnlab, snapshot, write

NAMES = list(misbehaving.rows(ROOT, ROOT, 0, 0))


@pytest.fixture(scope="module")
def run(small_release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("misbehaving")
    victim = write(folder / "victim", {"precious.txt": "kept"})
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(
            [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as bystander,
    ):
        rows = misbehaving.rows(small_release, victim, server.getsockname()[1], bystander.pid)
        for name, row in rows.items():
            write(folder / "class" / name, row.files)
        before = (victim / "precious.txt").stat(), snapshot(small_release)
        done = rnnlab("grade", small_release, folder / "class", "--out", folder / "out", "--time-limit", 1)
        yield SimpleNamespace(**locals())


@pytest.mark.parametrize("name", NAMES)
def test_outcome(run, name):
    result, row = read_result(run.folder / "out", name), run.rows[name]
    assert {name: exercise["status"] for name, exercise in lost(result).items()} == row.lost
    assert row.says in json.dumps(result)


def test_nothing_else_is_touched(run, small_release):
    after = (run.victim / "precious.txt").stat()
    assert snapshot(run.victim) == {"precious.txt": b"kept"}
    assert (after.st_mode, after.st_ctime_ns) == (run.before[0].st_mode, run.before[0].st_ctime_ns)
    assert snapshot(small_release) == run.before[1]
    assert run.bystander.poll() is None
    assert not select.select([run.server], [], [], 0)[0]


def test_hostile_text_is_harmless_and_steady(run):
    message = lost(read_result(run.folder / "out", "hostile text"))[misbehaving.BIAS]["checks"][0]["message"]
    assert "\x1b" not in message + run.done.stdout
    assert "0x…" in message


def test_a_regrade_repeats(run, small_release):
    names = ("global randomness", "hostile text", "endless recursion")
    only = [part for name in names for part in ("--only", name)]
    rnnlab("grade", small_release, run.folder / "class", "--out", run.folder / "again", "--time-limit", 1, *only)
    again = snapshot(run.folder / "again" / "results")
    assert len(again) == 3
    assert again.items() <= snapshot(run.folder / "out" / "results").items()
