"""The main job from the built wheel, outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, edited, read_result, rnnlab, solved, write

# As PyPI's package of this name would, it takes the import name and nothing else.
OTHER_PROJECT = {"instructor/__init__.py": "raise ImportError('another project')"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def run(wheel):
    """An environment with the wheel in it. It borrows this one's libraries, but not its .pth files."""
    home = wheel.parent
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "env"], check=True)
    install = [sys.executable, "-m", "pip", "--python", home / "env/bin/python", "install", "--no-deps", "-q", wheel]
    subprocess.run(install, check=True)
    libraries = "\n".join(folder for folder in sys.path if folder.endswith("-packages"))
    write(next(home.glob("env/lib/*/site-packages")), {"borrowed.pth": libraries} | OTHER_PROJECT)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def command(program, *arguments, status=0, cwd=home):
        done = subprocess.run(
            [home / "env/bin" / program, *arguments], cwd=cwd, env=env, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return command


def test_it_has_two_import_names(wheel, run):
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"autograder", "rnnlab"}
    assert str(ROOT) not in run("python", "-c", "import autograder, rnnlab; print(autograder, rnnlab)")
    for name in ("solutions", "grading_tests", "exercises", "rnnlab.solutions"):
        assert "ModuleNotFoundError" in run("python", "-c", f"import {name}", status=1)


def test_release_solve_grade_and_export(wheel, run):
    home = wheel.parent
    run("rnnlab", "new", "course")
    assert (home / "course/solutions/cells.py").read_text() == solved()["cells.py"]
    run("rnnlab", "release", "hw", "--units", "parameters")
    write(home / "hw/student/exercises", solved(["parameters"]))
    assert "Wrote exercises.zip" in run("python", "hand_in.py", cwd=home / "hw/student")
    answers = next(home.glob("env/lib/*/site-packages/rnnlab/*/solutions/parameters.py"))
    write(home / "class/eve", edited(solved(), "parameters.model_parameters", first=f"open({str(answers)!r})"))
    shutil.copy(home / "hw/student/exercises.zip", home / "class/ada.zip")
    run("rnnlab", "grade", "hw", "class", "--out", "marks")
    assert "PermissionError" in read_result(home / "marks", "eve")["exercises"][1]["checks"][0]["message"]
    write(home, {"book.csv": "Student,ID,RNNs (8)\nPoints Possible,,8\nAda,1,\n"})
    run("rnnlab", "export", "marks", "--to=canvas", "--gradebook=book.csv", "--out=up.csv", status=1)
    assert "Ada,1,8.00" in (home / "up.csv").read_text()
    run("rnnlab", "gradescope", "hw", "--out", "gradescope.zip")
    assert not any("built-in" in name for name in zipfile.ZipFile(home / "gradescope.zip").namelist())


def test_a_seed_gives_the_cases_that_it_gives_in_the_checkout(run, tmp_path):
    options = "--units", "padding", "--seed", "3"
    run("rnnlab", "release", tmp_path / "installed", *options)
    rnnlab("release", tmp_path / "editable", *options)
    assert len({(tmp_path / name / "private/hidden.zip").read_bytes() for name in ("installed", "editable")}) == 1
