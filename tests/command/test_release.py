"""Releasing, editing a copy of the course, and refusing what cannot be used."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from autograder.data.bank import Bank
from rnnlab.authoring.starting import start_course
from rnnlab.cli import main
from tests.support import (
    CORE,
    ROOT,
    edited,
    lost,
    processes_marked,
    read_result,
    rnnlab,
    snapshot,
    solved,
    wait_for,
    write,
)

HIDDEN = "grading_tests/hidden/test_parameters.py"
MISTAKES = "grading_tests/mistakes/parameters.py"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "course"
    rnnlab("new", folder)
    return folder


@pytest.fixture
def course(copy, tmp_path):
    return shutil.copytree(copy, tmp_path / "course")


def append(path, text):
    path.write_text(f"{path.read_text()}\n\n{text}\n")


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_core_is_whole(release):
    points = json.loads((release / "private/release.json").read_text())["points"]
    assert (len(points), sum(points.values())) == (30, 100)
    bank = Bank(release / "private/hidden.zip")
    assert all(len(bank.mistakes(name)) >= 2 for name in points)
    assert sum(len(bank.mistakes(name)) for name in points) >= 120
    said = release.with_name(f"{release.name}.txt").read_text()
    assert "known mistake of" not in said and "were run and hold: 30 of 30" in said


def test_the_kit_holds_no_private_file(release):
    names = " ".join(name for name in snapshot(release / "student") if not name.startswith("autograder/"))
    assert not re.search("solutions|hidden|strategies|mistakes|answers", names)
    assert (release / "private").stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(release / "student/grading_tests/recorded.zip") as bank:
        assert {name.split(".")[-2] for name in bank.namelist()} == {"index", "checks", "fingerprints"}
    with zipfile.ZipFile(release / "student/autograder/engine.zip") as engine:
        assert not [name for name in engine.namelist() if name.startswith(("judge/", "proof/", "sandbox/"))]


def test_the_kit_is_a_small_download(release):
    assert (release / "student.zip").stat().st_size < 400_000


def test_the_kits_bank_quotes_no_line_of_the_reference(release):
    with zipfile.ZipFile(release / "student/grading_tests/recorded.zip") as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode().replace("\\", "")
    lines = {
        line.strip() for module in solved(CORE).values() for line in module.splitlines() if line.startswith("    ")
    }
    assert "ValueError" in text and [line for line in lines if len(line) > 20 and line in text] == []


def test_an_exercise_is_added_to_a_full_copy(course, tmp_path):
    start_course(tmp_path / "sample", "cells", None)
    for name in ("exercises/cells.py", "solutions/cells.py", "grading_tests/hidden/test_cells.py"):
        append(course / name, (tmp_path / "sample" / name).read_text())
    known = 'mistake("cells.leaky_relu", "Negative entries should keep a small slope.", ("slope * z", "0 * z"))'
    (course / "grading_tests/mistakes/cells.py").write_text(f"from autograder.api import mistake\n{known}")
    said = rnnlab("release", tmp_path / "release", "--course", course, "--units", "cells").stdout
    assert "were run and hold: 9 of 9" in said
    right = {"cells.py": (course / "solutions/cells.py").read_text()}
    write(tmp_path / "class/ada", right)
    write(tmp_path / "class/bo", edited(right, "cells.leaky_relu", first="return np.maximum(z, 0)"))
    rnnlab("grade", tmp_path / "release", tmp_path / "class", "--out", tmp_path / "out")
    assert read_result(tmp_path / "out", "ada")["score"] == 36
    assert "small slope" in lost(read_result(tmp_path / "out", "bo"))["cells.leaky_relu"]["diagnosis"]


def test_an_edited_reference_wins_over_the_installed_one(course, tmp_path):
    replace(course / "solutions/parameters.py", "return embedding + recurrent + dense", "return embedding + recurrent")
    (course / "grading_tests/public/test_parameters.py").unlink()
    replace(course / "exercises/parameters.py", " + 257 = 591,649", " = 591,392")
    write(
        course,
        {MISTAKES: "from autograder.api import mistake\nmistake('parameters.model_parameters', 'Old.', ('?', ''))"},
    )
    checks = "".join(
        f'@check("parameters.{name}", points=1)\n@given(st.integers(1, 99))\ndef test_{name}(student, n):\n'
        f'    """counts"""\n    assert_close(student.{name}("rnn", {sizes}), parameters.{name}("rnn", {sizes}))\n'
        for name, sizes in (("recurrent_parameters", "n, 3"), ("model_parameters", "n, 3, 4, 5"))
    )
    imports = "from hypothesis import given, strategies as st\nfrom autograder.api import *\n"
    imports += "from solutions import parameters\n"
    write(course, {HIDDEN: f'{imports}unit("parameters", order=2)\n{checks}'})
    options = "--course", course, "--units", " Parameters,", "--drop-stale-mistakes"
    said = rnnlab("release", tmp_path / "release", *options).stdout
    assert "left out" in said
    assert f"(seed {json.loads((tmp_path / 'release/private/release.json').read_text())['seed']})" in said
    write(tmp_path / "class/built-in", solved(["parameters"]))
    as_floats = (course / "solutions/parameters.py").read_text().replace("return embedding", "return 0.0 + embedding")
    write(tmp_path / "class/edited", {"parameters.py": as_floats})
    moved = shutil.move(tmp_path / "release/private", tmp_path / "moved")
    shutil.rmtree(course)
    rnnlab("grade", moved, tmp_path / "class", "--out", tmp_path / "out")
    assert [read_result(tmp_path / "out", name)["score"] for name in ("built-in", "edited")] == [1.5, 2]


def test_a_reworded_reference_keeps_its_known_mistakes(course, release_of, tmp_path):
    replace(course / "solutions/parameters.py", "gates", "counts")
    replace(course / "solutions/parameters.py", "embedding + recurrent + dense", "sum([embedding, recurrent, dense])")
    rnnlab("release", tmp_path / "new", "--course", course, "--units", "parameters", "--seed", 0)
    for bank in ("hidden.zip", "public.zip"):
        assert (tmp_path / "new/private" / bank).read_bytes() == (
            release_of("parameters") / "private" / bank
        ).read_bytes()


def test_cases_from_keeps_the_cases_of_format_1(tmp_path):
    subprocess.run(["tar", "-xf", ROOT / "tests/stored/format1.tar.xz", "-C", tmp_path, "release"], check=True)
    old = tmp_path / "release/private"
    (course := shutil.copytree(old / "course", tmp_path / "course")).joinpath(MISTAKES).unlink()
    options = "--course", course, "--units", "parameters", "--cases-from", old, "--seed", 77
    assert "(seed 77)" in rnnlab("release", tmp_path / "new", *options).stdout
    then, now = Bank(old / "hidden.zip"), Bank(tmp_path / "new/private/hidden.zip")
    for name in ("parameters.recurrent_parameters", "parameters.model_parameters"):
        assert [check.calls for check in then.checks(name)] == [check.calls for check in now.checks(name)]


def test_a_release_that_is_killed_in_its_proof_leaves_no_answers(tmp_path):
    target, temporary = tmp_path / "hw1", write(tmp_path / "tmp", {"keep": ""})
    command = [sys.executable, "-m", "rnnlab", "release", target, "--units", "parameters"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as process:
        wait_for(lambda: any("plan.json" in files for _, _, files in os.walk(tmp_path)))
        modes = [path.stat().st_mode & 0o077 for path in target.iterdir()]
        wait_for(lambda: len(processes_marked(temporary)) > 2)  # the third proves the unit, and outlives the command
        process.kill()
    wait_for(lambda: not processes_marked(temporary))
    assert modes == [0]
    assert sorted(tmp_path.rglob("*")) == [target, temporary, temporary / "keep"]


def test_only_release_imports_jupytext():
    code = "import sys, rnnlab.cli, rnnlab.releasing.mutation, rnnlab.releasing.release; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"jupytext", "nbformat", "pytest", "hypothesis"}.intersection(loaded)


def test_bad_input_gets_one_message_and_changes_nothing(small_release, release_of, tmp_path, monkeypatch, capsys):
    write(tmp_path, {"class/ada/parameters.py": solved()["parameters.py"], "taken/thesis.tex": "mine", "file": ""})
    (tmp_path / "empty").mkdir()
    for name in ("damaged", "later"):
        shutil.copytree(small_release / "private", tmp_path / name)
    write(tmp_path / "damaged", {"hidden.zip": (small_release / "private/hidden.zip").read_bytes()[:-9]})
    replace(tmp_path / "later/release.json", '"format": 2', '"format": 99')
    rnnlab("grade", release_of("parameters"), tmp_path / "class", "--out", tmp_path / "marks")
    before = snapshot(tmp_path), sorted(tmp_path.iterdir())
    monkeypatch.chdir(tmp_path)
    for call, cause in [
        (["release", "out", "--units", "cells,lstm"], "no unit 'lstm'"),
        (["release", "out", "--course", "empty"], "not a course"),
        (["release", "out", "--cases-from", "missing"], "not a release"),
        (["release", "taken"], "other work"),
        (["release", "file"], "other work"),
        (["new", "taken"], "other work"),
        (["demo", "--out", "taken"], "other work"),
        (["grade", "missing", "class", "--out", "out"], "not a release"),
        (["grade", "damaged", "class", "--out", "out"], "case bank"),
        (["grade", "later", "class", "--out", "out"], "later rnnlab"),
        (["grade", small_release, "empty", "--out", "out"], "no submissions"),
        (["grade", small_release, "missing", "--out", "out"], "missing"),
        (["grade", small_release, "class", "--out", "file"], "is a file"),
        (["grade", small_release, "class", "--out", "marks"], "another assignment"),
    ]:
        monkeypatch.setattr(sys, "argv", ["rnnlab", *map(str, call)])
        with pytest.raises(SystemExit, match=r"^2$"):
            main()
        [message] = capsys.readouterr().err.splitlines()
        assert cause in message
    assert (snapshot(tmp_path), sorted(tmp_path.iterdir())) == before
