"""A shared environment, with real accounts: an instructor's, a colleague's and a student's."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbgrader
import pytest
from nbgrader.coursedir import CourseDirectory

from autograder.errors import Unusable
from rnnlab.nbgrader import accounts
from tests.support import ROOT, write

INSTRUCTOR, COLLEAGUE, STUDENT, STAFF = 61001, 61002, 61003, 61004  # numbers that name no one

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other accounts")


@pytest.fixture
def hub():
    """A folder that every account can reach, unlike pytest's."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def act(user, *command, cwd="/", **env):
    groups = [] if user == STUDENT else [STAFF]
    options = {"user": user, "group": user, "extra_groups": groups, "umask": 0o022, "cwd": cwd, "text": True}
    return subprocess.run(
        command, env=env | {"PATH": os.defpath}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )


def reads(user, path):
    assert path.exists()
    return act(user, "wc", path).returncode == 0


def shared_python():
    for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        if act(STUDENT, "env", python, "-c", "import json").returncode == 0:
            return python
    return pytest.skip("other accounts can run no Python of this version")


def test_a_student_can_use_the_environment_but_not_read_the_answers(hub, release_of):
    def run(user, *arguments, status=0, cwd=hub / "home"):
        libraries = os.pathsep.join(map(str, [hub / "env", Path(nbgrader.__file__).parents[1]]))
        done = act(user, python, "-m", *arguments, cwd=cwd, PYTHONPATH=libraries, HOME=str(hub / str(user)))
        assert done.returncode == status, done.stdout
        return done.stdout

    python, built_in, course = shared_python(), hub / "env/rnnlab/built-in", hub / "home/course"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", hub], cwd=ROOT, check=True)
    zipfile.ZipFile(next(hub.glob("*.whl"))).extractall(hub / "env")
    compileall.compile_dir(built_in / "solutions", quiet=1)
    shutil.copytree(release_of("parameters"), hub / "home/hw")
    write(course, {"nbgrader_config.py": "c.CourseDirectory.groupshared = True"})
    for user in (INSTRUCTOR, COLLEAGUE, STUDENT):
        os.chown(write(hub / str(user), {"test_it.py": "def test_it(): pass"}), user, user)
    subprocess.run(["chown", "-R", f"{INSTRUCTOR}:{INSTRUCTOR}", hub / "env", hub / "home"], check=True)
    subprocess.run(["chmod", "-R", "go+rX", hub], check=True)
    os.chown(course, INSTRUCTOR, STAFF)
    course.chmod(0o2775)
    answers = [built_in / "solutions/cells.py", next(built_in.rglob("*.pyc")), hub / "home/hw/private/release.json"]
    assert all(reads(STUDENT, path) for path in answers)

    assert "Closed the installed answers" in run(INSTRUCTOR, "rnnlab", "nbgrader", "hw", "course")
    answers += [course / "source/rnn/parameters.ipynb", course / "rnnlab-private/rnn/settings.json"]
    assert not any(reads(STUDENT, path) for path in answers) and all(reads(COLLEAGUE, path) for path in answers)
    assert "1 passed" in run(STUDENT, "pytest", "-p", "no:hypothesispytest", "test_it.py", cwd=hub / str(STUDENT))

    built_in.chmod(0o755)  # as a reinstall leaves it
    said = run(COLLEAGUE, "nbgrader", "generate_assignment", "rnn", cwd=course, status=1)
    assert f"Have its owner run: chmod 700 {built_in}" in said and not (course / "release").exists()


def test_a_checkout_that_others_can_read_is_refused_and_left_as_it_is(hub, monkeypatch):
    answers = write(hub, {"solutions/cells.py": "", ".git/HEAD": ""}) / "solutions/cells.py"
    monkeypatch.setattr(accounts, "BUILT_IN", hub)
    monkeypatch.setattr(accounts, "IN_CHECKOUT", True)
    monkeypatch.setattr(sys, "prefix", str(hub))
    monkeypatch.setattr(sys, "base_prefix", str(hub))
    with pytest.raises(Unusable, match=f"Run: chmod go-rwx {hub}/solutions {hub}/.git"):
        accounts.close_installation(CourseDirectory())
    assert reads(STUDENT, answers)
    subprocess.run(["chmod", "go-rwx", hub / "solutions", hub / ".git"], check=True)
    assert accounts.close_installation(CourseDirectory()) == [] and not reads(STUDENT, answers)
