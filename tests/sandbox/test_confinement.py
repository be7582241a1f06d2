"""Grading starts only on evidence that students' code is confined."""

import errno
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyseccomp
import pytest

from autograder.data.limits import Limits
from autograder.errors import Unconfined
from autograder.sandbox.sandboxes import Sandboxes
from tests.support import edited, lost, read_result, rnnlab, solved, write


def without_landlock():
    """Run in a new process, this makes the kernel look like one that has no Landlock."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
    rules.load()


def test_a_readable_secret_stops_grading():
    sandboxes = Sandboxes(Limits(), trust=False, secrets=[Path(os.__file__)])
    try:
        with pytest.raises(Unconfined, match=r"could read .*os\.py"):
            sandboxes.zygote(["numpy"])
    finally:
        sandboxes.close()


def test_without_confinement_grade_refuses_and_trust_keeps_the_limits(small_release, tmp_path):
    write(tmp_path / "class/ada", edited(solved(), "cells.lstm_bias", first="while True: pass"))
    call = "grade", small_release, tmp_path / "class", "--out", tmp_path / "out", "--time-limit", 1

    def no_means():
        without_landlock()
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "setuid")  # or root would fall back on another user
        rules.load()

    refusal = rnnlab(*call, status=2, preexec_fn=no_means).stderr
    assert "no Landlock" in refusal and "--trust-submissions" in refusal
    assert not (tmp_path / "out").exists()
    rnnlab(*call, "--trust-submissions", preexec_fn=no_means)
    assert [each["status"] for each in lost(read_result(tmp_path / "out", "ada")).values()] == ["limit"]


def test_marks_that_were_earned_unconfined_do_not_stand_in_a_confined_run(release_of, tmp_path):
    secret = write(tmp_path, {"secret": ""}) / "secret"
    peeks = edited(solved(["parameters"]), "parameters.model_parameters", first=f"open({str(secret)!r}).close()")
    write(tmp_path / "class/eve", peeks)
    call = "grade", release_of("parameters"), tmp_path / "class", "--out", tmp_path / "out"
    rnnlab(*call, "--trust-submissions")
    assert not lost(read_result(tmp_path / "out", "eve"))
    rnnlab(*call, status=None)
    assert read_result(tmp_path / "out", "eve")["holds"]


def test_a_kill_from_outside_is_no_zero(small_release, tmp_path):
    waits = "import os, time; open(f'{os.getpid()}.pid', 'w').close(); time.sleep(60)"
    write(
        tmp_path, {"class/ada/cells.py": edited(solved(), "cells.lstm_bias", first=waits)["cells.py"], "tmp/keep": ""}
    )
    call = "grade", small_release, tmp_path / "class", "--out", tmp_path / "out", "--time-limit", 30
    with ThreadPoolExecutor() as pool:
        grading = pool.submit(rnnlab, *call, status=1, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")})
        while not (found := list(tmp_path.glob("tmp/*/*.pid"))) and not grading.done():
            time.sleep(0.02)
        os.kill(int(found[0].stem), signal.SIGKILL)
        assert "ada: the grader failed" in grading.result().stderr
    assert not (tmp_path / "out/results/ada.json").exists()


def test_a_kernel_whose_name_the_library_cannot_parse_has_no_landlock(tmp_path):
    script = (
        "import os, platform, pathlib; platform.release = lambda: '6.1.123+'; os.geteuid = lambda: 1000\n"
        "from autograder.sandbox.confined.confinement import Confinement; Confinement(pathlib.Path(), [])"
    )
    done = subprocess.run([sys.executable, "-c", script], preexec_fn=without_landlock, capture_output=True, text=True)
    assert "Unavailable: this kernel offers no Landlock" in done.stderr.splitlines()[-1]


def test_the_kernel_limits_threads_also_for_root(small_release, tmp_path):
    waits = "import os, time; open(f'{os.getpid()}.pid', 'w').close(); time.sleep(0.5)"
    write(tmp_path, {"class/ada/parameters.py": waits, "tmp/keep": ""})
    call = "grade", small_release, tmp_path / "class", "--out", tmp_path / "out"
    with ThreadPoolExecutor() as pool:
        grading = pool.submit(rnnlab, *call, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")})
        while not (found := list(tmp_path.glob("tmp/*/*.pid"))) and not grading.done():
            time.sleep(0.02)
        status, limits = (Path("/proc", found[0].stem, name).read_text() for name in ("status", "limits"))
    assert not re.search(r"Uid:\s+0\s", status)  # the kernel exempts the real user 0, and two capabilities
    assert int(re.search(r"CapEff:\s+(\w+)", status)[1], 16) < 16
    assert re.search(r"Max processes\s+\d+", limits)
