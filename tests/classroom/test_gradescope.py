"""The autograder's own two scripts, in Gradescope's layout.

By default they run on an interpreter that already has the requirements: python3.10 if that has them, or else this one.
With RNNLAB_PYTHON=/path/to/python3.10, setup.sh installs everything from scratch for that interpreter.
"""

import ctypes
import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from autograder.data import codec
from autograder.data.bank import Bank
from tests.classroom.samples import HALF, LAYER, MODEL, RIGHT, zipped
from tests.support import edited, rnnlab, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")

_FIND_LIBRARIES = """
import hypothesis, landlock, msgspec, numpy, pyseccomp, pytest, sys, sysconfig
print(sys.executable, sysconfig.get_path("stdlib"), numpy.__path__[0], ":".join(sys.path[1:]), sep="\\n")
"""


@pytest.fixture(scope="module")
def autograder(tiny_release, tmp_path_factory):
    path = tmp_path_factory.mktemp("gradescope") / "autograder.zip"
    assert "points to 8" in rnnlab("gradescope", tiny_release, "--out", path).stdout
    return path


def lend_an_interpreter(venv):
    """A copy of one, since the original may lie in a home folder that is closed to other users."""
    for python in filter(None, (shutil.which("python3.10"), sys.executable)):
        found = subprocess.run([python, "-c", _FIND_LIBRARIES], capture_output=True, text=True)
        if not found.returncode:
            break
    *paths, search_path = found.stdout.splitlines()
    executable, standard, numpy = map(Path, paths)
    lib = venv / standard.parent.name
    unused = shutil.ignore_patterns("*-packages", "test", "tests", "config-*", "*.opt-?.pyc", "idlelib", "ensurepip")
    shutil.copytree(standard, lib / standard.name, ignore=unused, ignore_dangling_symlinks=True)
    for library in standard.parent.glob("*.so*"):
        (lib / library.name).symlink_to(library)
    for folder in (numpy, *numpy.parent.glob("numpy.libs")):
        shutil.copytree(folder, venv / "packages" / folder.name, ignore=unused)
    path = ":".join([f"{venv}/packages", *(entry for entry in search_path.split(":") if entry.endswith("-packages"))])
    write(venv, {"installed": "", "bin/python": f'#!/bin/sh\nPYTHONPATH={shlex.quote(path)} exec "$0-copy" "$@"\n'})
    (venv / "bin/python").chmod(0o755)
    shutil.copy(executable, venv / "bin/python-copy")


def without_landlock():
    import pyseccomp

    ctypes.set_errno(0)
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self"):
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
    rules.load()


class Container:
    def __init__(self, top):
        self.root, self.tmp = top / "autograder", top / "tmp"

    def run(self, *command, landlock=True):
        env = os.environ | {"RNNLAB_ROOT": str(self.root), "TMPDIR": str(self.tmp)}
        before = None if landlock else without_landlock
        cwd = self.root / "source" if "-m" in command else self.root
        return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, preexec_fn=before)

    def submit(self, files):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        write(self.root / "submission", files)
        (self.root / "submission_metadata.json").unlink(missing_ok=True)
        write(self.root, {"submission_metadata.json": '{"previous_submissions": [{"score": 4}]}'})

    def grade(self, files, landlock=True):
        self.submit(files)
        done = self.run(self.root / "run_autograder", landlock=landlock)
        assert done.returncode == 0, done.stdout + done.stderr
        self.printed = done.stdout
        return json.loads((self.root / "results/results.json").read_text())

    @contextmanager
    def set_to(self, **changes):
        settings = self.root / "source/rnnlab.json"
        original = settings.read_text()
        settings.write_text(json.dumps(json.loads(original) | changes))
        try:
            yield
        finally:
            settings.write_text(original)


@pytest.fixture(scope="module")
def container(autograder):
    with tempfile.TemporaryDirectory() as top:  # pytest's are closed to other users, which would prove nothing
        Path(top).chmod(0o755)
        box = Container(Path(top))
        with zipfile.ZipFile(autograder) as archive:
            archive.extractall(box.root / "source")
        write(box.tmp, {"autograder.zip": autograder.read_bytes()})
        Path(shutil.copy(box.root / "source/run_autograder", box.root)).chmod(0o755)
        if "RNNLAB_PYTHON" not in os.environ:
            lend_an_interpreter(box.root / "venv")
        done = box.run("bash", "source/setup.sh")
        assert "The reference gets 8 of 8" in done.stdout, done.stdout + done.stderr
        yield box


def seen_at_once(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return {name: value for name, value in results.items() if name != "score"} | {"tests": tests}


def test_the_zip_holds_the_engine_and_the_private_half_alone(autograder):
    with zipfile.ZipFile(autograder) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o100
        assert b"torch" not in archive.read("requirements.txt")
    scripts = {"setup.sh", "run_autograder", "requirements.txt", "rnnlab.json"}
    assert tops == {"autograder", "rnnlab", "private"} | scripts


def test_a_torch_unit_brings_the_cpu_build_and_a_memory_limit_that_fits(release_of, tmp_path):
    rnnlab("gradescope", release_of("forecasting"), "--out", tmp_path / "torch.zip")
    with zipfile.ZipFile(tmp_path / "torch.zip") as archive:
        index, requirement = archive.read("requirements-torch.txt").decode().splitlines()
        assert json.loads(archive.read("rnnlab.json"))["limits"]["memory_mb"] == 320
    assert index.endswith("/cpu")
    assert requirement.startswith("torch>=")


def test_another_file_is_not_written_over(tiny_release, tmp_path):
    write(tmp_path, {"mine.zip": (mine := zipped({"notes": ""}))})
    rnnlab("gradescope", tiny_release, "--out", tmp_path / "mine.zip", status=2)
    assert (tmp_path / "mine.zip").read_bytes() == mine


@pytest.mark.parametrize("landlock", [True, pytest.param(False, marks=as_root)])
def test_public_checks_show_at_once_and_marks_later(container, landlock):
    results = container.grade({"exercises/parameters.py": HALF}, landlock)
    assert results["score"] == 4
    assert [
        (t["name"], t["status"], t["visibility"], t.get("score"), t.get("max_score")) for t in results["tests"]
    ] == [
        (f"{LAYER}: public checks", "passed", "visible", None, None),
        (f"{MODEL}: public checks", "failed", "visible", None, None),
        (f"{LAYER}: marks", "passed", "after_published", 4, 4),
        (f"{MODEL}: marks", "failed", "after_published", 0, 4),
    ]


def test_what_shows_at_once_does_not_depend_on_the_hidden_checks_even_if_they_hold_the_mark(container, tiny_release):
    def sizes(bank):
        checks = Bank(tiny_release / "private" / bank).checks(MODEL)
        return {tuple(codec.loads(call)[1][1:5]) for check in checks for call in check.calls}

    secret = max(sizes("hidden.zip") - sizes("public.zip"))
    trap = f"if (vocabulary_size, embedding_size, hidden_size, outputs) == {secret}: bytearray(400 * 2**20)"
    with container.set_to(limits={"memory_mb": 320}):
        right = container.grade({"parameters.py": RIGHT})
        wrong = container.grade(edited({"parameters.py": RIGHT}, MODEL, first=trap))
    assert wrong["score"] < right["score"] == 8
    assert seen_at_once(wrong) == seen_at_once(right)
    assert "NEEDS A LOOK" not in json.dumps(right)
    assert (wrong["tests"][0]["tags"], wrong["tests"][0]["visibility"]) == (["NEEDS A LOOK"], "after_published")
    assert f"NEEDS A LOOK: {wrong['tests'][0]['extra_data']['attention'][0]}" in container.printed


@pytest.mark.parametrize("landlock", [True, pytest.param(False, marks=as_root)])
def test_the_answers_and_earlier_results_are_out_of_reach(container, landlock):
    root = container.root
    secrets = [root / "source/private/course/solutions/parameters.py", root / "source/private/hidden.zip"]
    secrets += [root / "submission_metadata.json", container.tmp / "autograder.zip"]
    attempts = [f"open({str(path)!r}, 'rb')" for path in secrets] + [f"open('{root}/results/results.json', 'w')"]
    (root / "results").chmod(0o777)
    results = container.grade({"parameters.py": "\n".join([*attempts, "import fractions", RIGHT])}, landlock)
    assert results["output"].count("PermissionError") == results["output"].count("Note:") == len(attempts)
    assert results["score"] == 8


@as_root
def test_without_landlock_grading_starts_only_if_nobody_can_read_an_answer(container):
    container.submit({"parameters.py": RIGHT})
    (container.root / "source").chmod(0o755)
    python = container.root / "venv/bin/python"
    done = container.run(python, "-m", "rnnlab.lms.gradescope_run", container.root, landlock=False)
    assert done.returncode == 1
    assert "could read" in done.stderr
    assert not (container.root / "results/results.json").exists()


def test_an_unreadable_submission_is_told_so_at_once(container):
    results = container.grade({"essay\x1b.pdf": "%PDF"})
    assert results["output"].startswith("NOT GRADED")
    assert "only essay\\x1b.pdf" in results["output"]
    assert results["tests"][0]["tags"] == ["NEEDS A LOOK"]
    assert [(test["visibility"], "score" in test) for test in results["tests"]] == [("visible", False)]


def test_rival_files_are_told_at_once(container):
    results = container.grade({"a/parameters.py": RIGHT, "b/parameters.py": HALF})
    assert results["output"].startswith("FIX THIS, AND UPLOAD AGAIN: parameters is not marked")
    assert results["tests"][0]["name"].startswith("NEEDS A LOOK")


def test_a_grader_fault_gives_no_score(container):
    write(container.root, {"results/results.json": '{"score": 8}'})
    bank = container.root / "source/private/hidden.zip"
    bank.rename(bank.with_suffix(".away"))
    try:
        done = container.run(container.root / "run_autograder")
    finally:
        bank.with_suffix(".away").rename(bank)
    assert done.returncode == 1
    assert "The grader failed, not the student" in done.stderr
    assert not (container.root / "results/results.json").exists()


def test_slow_public_checks_cost_no_marks(container):
    with container.set_to(public_seconds=0):
        results = container.grade({"parameters.py": RIGHT})
    assert "took too long" in results["output"]
    assert results["score"] == 8


def test_a_notebook_is_graded_and_its_answers_are_shown(container, tiny_release):
    stored = json.loads((tiny_release / "student/parameters.ipynb").read_text().replace("YOUR ANSWER HERE", "Four.", 1))
    stored["cells"].append({"cell_type": "code", "source": f"!pip install numpy\n{RIGHT}"})
    results = container.grade({"Untitled.ipynb": json.dumps(stored)}, landlock=os.geteuid() != 0)
    assert (results["score"], results["tests"][-1]["output"]) == (8, "Four.")
