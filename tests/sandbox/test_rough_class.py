"""One class of 200 holds every kind of misbehaving code and of oddly saved file, and is graded in one run."""

import json
import os
import select
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.classroom.samples import RIGHT, grades, zipped
from tests.classroom.test_saved_files import SAME_MARKS, SMALL_LIMITS, refused_files
from tests.sandbox import misbehaving
from tests.support import ROOT, lost, processes_marked, read_result, rnnlab, snapshot, write

NAMES = list(misbehaving.rows(ROOT, ROOT, 0, 0))


def write_saved_files(folder):
    """Fill the class up to 200, and return the students who have all of `parameters` right."""
    write(folder, {name: content for name, (content, _) in refused_files().items()})
    (folder / "empty").mkdir()
    ways = {f"way {number}": files for number, files in enumerate(SAME_MARKS.values())}
    ways |= {name: {"parameters.py": RIGHT} for name in ("Zoë O'Neil", "李 明", "<script>x")}
    for name, files in ways.items():
        write(folder / name, files)
        write(folder, {f"{name} zipped.zip": zipped(files)})
    plain = [f"plain {number}" for number in range(200 - len(list(folder.iterdir())))]
    write(folder, {f"{name}/parameters.py": RIGHT for name in plain})
    return [*ways, *(f"{name} zipped" for name in ways), *plain]


@pytest.fixture(scope="module")
def run(small_release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("misbehaving")
    victim = write(folder / "victim", {"precious.txt": "kept"})
    (victim / "empty").mkdir()
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(
            [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as bystander,
    ):
        rows = misbehaving.rows(small_release, victim, server.getsockname()[1], bystander.pid)
        for name, row in rows.items():
            write(folder / "class" / name, row.files)
        right = write_saved_files(folder / "class")
        (folder / "scratch").mkdir()
        before = (victim / "precious.txt").stat(), snapshot(small_release), snapshot(folder / "class")
        call = "grade", small_release, folder / "class", "--out", folder / "out", "--time-limit", 1, *SMALL_LIMITS
        done = rnnlab(*call, env=os.environ | {"TMPDIR": str(folder / "scratch")})
        yield SimpleNamespace(**locals())


@pytest.mark.parametrize("name", NAMES)
def test_outcome(run, name):
    result, row = read_result(run.folder / "out", name), run.rows[name]
    assert {name: exercise["status"] for name, exercise in lost(result).items()} == row.lost
    assert row.says in json.dumps(result)


def test_no_student_is_lost(run):
    rows = grades(run.folder / "out")
    assert len(rows) == 200
    assert {rows[name]["score"] for name in run.right} == {"8.0"}
    for name, (_, cause) in (refused_files() | {"empty": (None, "empty")}).items():
        row = rows[name.partition("/")[0].partition(".")[0]]
        assert (row["score"], cause in row["note"]) == ("", True)


def test_nothing_is_left_behind(run):
    assert processes_marked(run.folder / "scratch") == []
    assert list((run.folder / "scratch").iterdir()) == []


def test_nothing_else_is_touched(run, small_release):
    after = (run.victim / "precious.txt").stat()
    assert snapshot(run.victim) == {"precious.txt": b"kept"}
    assert (after.st_mode, after.st_ctime_ns) == (run.before[0].st_mode, run.before[0].st_ctime_ns)
    assert (snapshot(small_release), snapshot(run.folder / "class")) == run.before[1:]
    assert sorted(path.name for path in run.victim.iterdir()) == ["empty", "precious.txt"]
    assert run.bystander.poll() is None
    assert os.sched_getaffinity(run.bystander.pid) == os.sched_getaffinity(0)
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
