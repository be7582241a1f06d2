"""Grading starts only on evidence that students' code is confined."""

import errno
import os
import signal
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
