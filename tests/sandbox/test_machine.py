"""The machine changes no mark: not its speed, its disk or its installation."""

import os
import shutil
import subprocess
from contextlib import closing

import pytest

from autograder.data import codec
from autograder.data.bank import Bank
from autograder.judge import Ground, Limits, LocalJudges, Setup, find_modules, open_release, result_of, wording
from autograder.sandbox.stopwatch import TOO_SLOW
from tests.classroom.samples import LAYER, MODEL, grades, scores
from tests.sandbox.habits import RIGHT, inside
from tests.support import edited, rnnlab, write

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a disk or become another user")
SPIN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"


@pytest.fixture(scope="module")
def marked(release_of):
    """With a time limit of 1 s."""
    release = open_release(release_of("parameters"))

    def result(files):
        modules = find_modules({name: text.encode() for name, text in files.items()}, release.manifest.points)
        return result_of("ada", release, modules, judges)

    with closing(LocalJudges(Setup(str(release.private), Limits(seconds=1)), 1)) as judges:
        yield result


def calls_so_far(code):
    return inside(f"globals()['calls'] = calls = globals().get('calls', 0) + 1\n{code}").files


def test_the_limit_counts_for_each_call(marked):
    result = marked(calls_so_far(f"if calls <= 3: exec({SPIN.format(0.5)!r})"))
    assert (result.score, result.holds) == (8, [])


def test_waiting_counts_for_each_call_too(marked):
    result = marked(calls_so_far("import time; time.sleep(0.9 * (calls <= 4))"))
    assert (result.score, result.holds) == (8, [])


def test_after_a_crash_the_later_checks_have_their_full_time(marked, release_of):
    first_call = Bank(release_of("parameters") / "private/hidden.zip").checks(MODEL)[0].calls[0]
    sizes = tuple(codec.loads(first_call)[1][:5])
    crash = f"if calls == 1 and (cell, vocabulary_size, embedding_size, hidden_size, outputs) == {sizes}: os._exit(1)"
    checks = marked(calls_so_far(f"{crash}\nif calls == 1: exec({SPIN.format(0.6)!r})")).exercises[1].checks
    assert [check.passed for check in checks] == [False] + [True] * (len(checks) - 1) != [False]


def test_past_the_cap_a_slow_exercise_is_held_and_a_quick_one_is_marked(marked):
    result = marked(edited(RIGHT, LAYER, first="import time; time.sleep(0.2)"))
    assert [(hold.ground, hold.exercises) for hold in result.holds] == [(Ground.TOO_SLOW, (LAYER,))]
    assert {wording.headline(check.failure) for check in result.exercises[0].checks} == {TOO_SLOW}
    assert result.exercises[1].score == 4


def test_a_function_that_never_returns_is_told_the_limit_that_it_met(marked):
    result = marked(inside("while True: pass").files)
    first, *later = (wording.headline(check.failure) for check in result.exercises[1].checks)
    assert "limit of 1 s" in first and later and all("limit of 0.4 s" in each for each in later)
    assert (result.score - result.exercises[1].near_miss, result.holds) == (4, [])


def test_a_right_caller_is_not_charged_for_the_time_of_follow_through(marked):
    wrong = edited(RIGHT, LAYER, first="return 0")
    many = "for n in range(1800): recurrent_parameters('rnn', n % 300 + 1, 2)"
    result = marked(edited(wrong, MODEL, first=f"if outputs == 1: exec({many!r})"))
    assert (result.exercises[1].score, result.holds) == (4, [])


def test_a_right_solution_that_fails_here_stops_the_class(release_of, tmp_path):
    write(tmp_path, {"class/ada/parameters.py": RIGHT["parameters.py"], "site/sitecustomize.py": BROKEN_LIBRARY})
    call = "grade", release_of("parameters"), tmp_path / "class", "--out", tmp_path / "out"
    said = rnnlab(*call, status=2, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}).stderr
    assert "Nothing was graded" in said and "a right solution fails parameters." in said and "ended the process" in said
    assert not (tmp_path / "out").exists()


# As a numerical library does that meets a refused system call.
BROKEN_LIBRARY = """
import os, sys
if "zygote" in " ".join(sys.orig_argv):
    import numpy.random
    numpy.random.seed = lambda seed: os.abort()
"""


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]).returncode:
        pytest.skip("this machine mounts no tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@as_root
def test_a_full_disk_lowers_no_mark(release_of, tmp_path, small_disk):
    hog = "import time\nf = open('all', 'wb', 0)\n"
    hog += "try:\n    while f.write(bytes(4096)): pass\nexcept OSError: time.sleep(1)"
    write(tmp_path / "class/a-hog", {"parameters.py": f"{hog}\n{RIGHT['parameters.py']}"})
    logs = inside("with open('debug.log', 'a') as f: f.write('x' * 999)\nimport time; time.sleep(0.002)").files
    for number in range(4):
        write(tmp_path / "class" / f"logs{number}", logs)
    call = "grade", release_of("parameters"), tmp_path / "class", "--out", tmp_path / "out", "--jobs", 2
    env = os.environ | {"TMPDIR": str(small_disk)}
    rnnlab(*call, env=env)
    # It comes later: a judge that starts while the disk is full gets another temporary folder from Python.
    write(tmp_path / "class/z-large", inside("with open('all', 'wb') as f: f.write(bytes(10**7))").files)
    assert "z-large: the grader failed, not the student" in rnnlab(*call, status=1, env=env).stderr
    assert scores(tmp_path / "out") == {"a-hog": 8, "z-large": None} | {f"logs{number}": 8 for number in range(4)}
    assert "disk is full" in grades(tmp_path / "out")["z-large"]["note"]

    # With no room at all, Python would pick another temporary folder.
    (small_disk / "full").write_bytes(bytes(shutil.disk_usage(small_disk).free - 4096))
    assert "disk is full" in rnnlab(*call, status=2, env=env).stderr
