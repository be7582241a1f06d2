"""Interruptions, late work and corrected releases."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from autograder.errors import Unusable
from rnnlab.grading.folder import GradedFolder
from rnnlab.lms.export import export_marks
from rnnlab.pages import render
from tests.classroom.samples import (
    CARELESS,
    HALF,
    LAYER,
    MODEL,
    RIGHT,
    failing_on,
    grades,
    held,
    override,
    page_text,
    rows,
    scores,
)
from tests.support import processes_marked, read_result, rnnlab, snapshot, wait_for, write

CLASS = {"ada/parameters.py": RIGHT, "bo/parameters.py": HALF, "cy.pdf": "%PDF"}
BOOK = "Student,ID,SIS Login ID,RNNs (8)\nPoints Possible,,,8\nA,1,ada,\nB,2,bo,\n"


def export_to_canvas(folder):
    write(folder, {"book.csv": BOOK})
    return export_marks(folder / "out", "canvas", folder / "book.csv", folder / "upload.csv", None)


def test_only_what_changed_is_graded_again(grade, tmp_path):
    source, out = write(tmp_path / "class", CLASS), tmp_path / "out"
    assert sorted(grade(source, out).graded) == ["ada", "bo"]
    assert grade(write(source, {"ada/notes.txt": "no code"}), out).graded == []
    (source / "cy.pdf").unlink()
    write(source, {"bo/parameters.py": RIGHT, "cy/parameters.py": HALF})
    assert sorted(grade(source, out).graded) == ["bo", "cy"]
    write(out, {"results/ada.json": "{"})
    assert grade(source, out).rewritten == ["ada"]
    grade(source, tmp_path / "fresh")
    assert grades(out) == grades(tmp_path / "fresh")
    assert read_result(out, "ada") == read_result(tmp_path / "fresh", "ada")


def test_a_rerun_asks_no_judge_and_makes_only_the_pages_that_change(grade, tmp_path, out, monkeypatch):
    source, made = write(tmp_path / "class", {"ada/parameters.py": RIGHT, "bo/parameters.py": HALF}), []
    grade(source, out)
    monkeypatch.setattr(render, "feedback", lambda *a, real=render.feedback: made.append(a[0].student) or real(*a))
    override(out, "bo,bonus,1,Found a typo.")
    grade(source, out, alter=lambda *_: pytest.fail("a judge was asked"))
    assert made == ["bo"] and "Found a typo." in page_text(out, "bo")
    (out / "feedback/ada.html").unlink()
    export_to_canvas(tmp_path)
    assert made == ["bo", "ada"]
    grade(write(source, {"bo/rest.rar": "Rar!"}), out)  # no file that is read has changed
    assert "rest.rar" in held(out)["bo"]


def test_late_work_may_come_in_a_folder_of_its_own(grade, tmp_path):
    grade(write(tmp_path / "class", CLASS), tmp_path / "out")
    outcome = grade(write(tmp_path / "late", {"di/parameters.py": RIGHT}), tmp_path / "out")
    assert outcome.absent == ["ada", "bo", "cy"]
    assert scores(tmp_path / "out") == {"ada": 8, "bo": 4, "cy": None, "di": 8}
    write(tmp_path / "out", {"results/bo.json": "{"})
    with pytest.raises(Unusable, match="damaged"):
        export_to_canvas(tmp_path)
    assert grade(tmp_path / "late", tmp_path / "out").rewritten == ["bo"]
    assert scores(tmp_path / "out")["bo"] == 4
    shutil.rmtree(write(tmp_path / "out", {"results/bo.json": "{"}) / "versions")
    grade(tmp_path / "late", tmp_path / "out")
    assert "damaged" in grades(tmp_path / "out")["bo"]["note"]


def test_only_grades_one_student_afresh_and_keeps_the_rest(grade, tmp_path):
    source, out = write(tmp_path / "class", CLASS), tmp_path / "out"
    grade(source, out)
    assert grade(write(source, {"bo/parameters.py": RIGHT}), out, only=["Ada"]).graded == ["ada"]
    assert scores(out) == {"ada": 8, "bo": 4, "cy": None}
    with pytest.raises(Unusable, match="no submission of 'eve'"):
        grade(source, out, only=["eve"])


def test_the_output_folder_may_lie_among_the_submissions(grade, tmp_path):
    source = write(tmp_path, CLASS)
    for _ in range(2):
        grade(source, source / "out")
    assert list(scores(source / "out")) == ["ada", "bo", "cy"]


def test_other_work_in_the_output_folder_is_safe(grade, tmp_path):
    source, out = write(tmp_path / "class", CLASS), write(tmp_path / "out", {"grades.csv": "mine"})
    with pytest.raises(Unusable, match="did not write"):
        grade(source, out)
    assert snapshot(out) == {"grades.csv": b"mine"}
    with GradedFolder(tmp_path / "busy").taken(), pytest.raises(Unusable, match="Another rnnlab"):
        grade(source, tmp_path / "busy")


@pytest.mark.parametrize("command", ["release", "nbgrader"])
def test_other_commands_overwrite_nothing_either(tiny_release, tmp_path, command):
    mine = {"student.zip": b"mine", "source/rnn/notes.ipynb": b"mine"}
    write(tmp_path, mine)
    rnnlab(command, *[tiny_release] * (command == "nbgrader"), tmp_path, status=2)
    assert snapshot(tmp_path) == mine


def test_a_grader_fault_is_no_zero_and_the_next_run_mends_it(grade, tmp_path):
    source, out = write(tmp_path / "class", CLASS), tmp_path / "out"
    assert grade(source, out, alter=failing_on(HALF)).faults == ["bo"]
    assert scores(out) == {"ada": 8, "bo": None, "cy": None}
    assert not (out / "results/bo.json").exists()
    assert grade(source, out).graded == ["bo"]


def test_a_corrected_release_lists_every_mark_that_changed(grade, corrected, tmp_path):
    source = write(tmp_path / "class", CLASS | {"=di/parameters.py": CARELESS, "ed/parameters.py": CARELESS})
    out = tmp_path / "out"
    grade(source, out)
    override(out, "ed,total,5,appeal", f"bo,{MODEL},1,appeal")
    grade(source, out)

    grade(source, out, corrected, only=["ada"])
    assert "earlier release" in grades(out)["bo"]["note"]
    assert export_to_canvas(tmp_path) == 1
    assert (tmp_path / "upload.csv").read_text() == BOOK.replace("ada,\nB,2,bo,", "ada,8.00")

    said = rnnlab("grade", corrected, source, "--out", out).stdout
    assert "=di: 3.5 -> 3.25" in said
    assert [list(row.values()) for row in rows(out / "changes.csv")] == [
        ["'=di", LAYER, "3.5", "3.25"],
        ["'=di", "total", "3.5", "3.25"],
        ["ed", LAYER, "3.5", "3.25"],
    ]
    assert scores(out) == {"ada": 8, "bo": 5, "cy": None, "'=di": 3.25, "ed": 5}
    assert list(held(out)) == ["cy", "ed"] and "has gone from 3.5 to 3.25" in held(out)["ed"]


@pytest.mark.parametrize("regrading", [False, True])
def test_a_disk_that_fills_at_any_write_costs_nothing(grade, corrected, tmp_path, monkeypatch, regrading):
    source, start, out = write(tmp_path / "class", CLASS), tmp_path / "start", tmp_path / "out"
    start.mkdir()
    if regrading:
        grade(source, start, corrected)
        override(start, "cy,total,3,on paper")
        write(source, {"ada/parameters.py": HALF, "bo/parameters.py": RIGHT})
    grade(source, shutil.copytree(start, tmp_path / "whole"))
    before, whole, write_bytes = snapshot(start), snapshot(tmp_path / "whole"), Path.write_bytes
    for room in count():
        writes = count()

        def filling(path, data, room=room, writes=writes):
            if next(writes) < room:
                return write_bytes(path, data)
            write_bytes(path, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")

        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(start, out)
        with monkeypatch.context() as patch, suppress(OSError):
            patch.setattr(Path, "write_bytes", filling)
            grade(source, out)
            break
        for name, data in snapshot(out).items():
            assert name == ".rnnlab.json" or data in (before.get(name), whole.get(name)), name
        if room:
            with pytest.raises(Unusable, match="interrupted"):
                export_to_canvas(tmp_path)
        grade(source, out)
        assert snapshot(out) == whole
    assert room >= 10


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_killed_again_and_again_it_ends_as_if_never_interrupted(grade, tiny_release, tmp_path, stop):
    dozing = "import time\ntime.sleep(0.1)\n"  # so that the run is still going when the signal comes
    files = {f"s{n:02}/parameters.py": dozing + (HALF if n % 2 else RIGHT) for n in range(8)}
    source, out, scratch = write(tmp_path / "class", files), tmp_path / "out", tmp_path / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "rnnlab", "grade", tiny_release, source, "--out", out, "--jobs", "2"]
    for moment in (lambda: len(processes_marked(scratch)) > 2, lambda: len(list(out.glob("results/*.json"))) >= 2):
        with subprocess.Popen(
            command,
            env=os.environ | {"TMPDIR": str(scratch)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            wait_for(moment)
            process.send_signal(stop)
            assert b"Traceback" not in process.stderr.read()
        assert process.returncode != 0
        wait_for(lambda: not processes_marked(scratch))
        assert not list(scratch.iterdir())
    write(out, {"results/.rnnlab-1.partial": "{"})  # what a kill in the middle of a write leaves
    assert len(grade(source, out).graded) <= 6
    grade(source, tmp_path / "whole")
    assert snapshot(out) == snapshot(tmp_path / "whole")


def test_the_commands_that_only_handle_marks_start_without_numpy():
    modules = "rnnlab.grading.summary, rnnlab.lms.export, rnnlab.similar.command, rnnlab.desk.serving"
    code = f"import sys, rnnlab.cli, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "autograder.judge" in loaded and "numpy" not in loaded
