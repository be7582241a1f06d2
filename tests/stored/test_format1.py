"""What users stored in format 1 opens whole, and keeps its marks."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.classroom.samples import grades, rows
from tests.nbgrader_course.course import QUESTION, Course, isolate
from tests.support import read_result, rnnlab

EXPECTED = json.loads(Path(__file__).with_name("format1.json").read_text())


@pytest.fixture
def stored(tmp_path):
    subprocess.run(["tar", "-xf", Path(__file__).with_name("format1.tar.xz"), "-C", tmp_path], check=True)
    return tmp_path


def export(stored):
    arguments = "--to=canvas", "--gradebook=gradebook.csv", "--out=new.csv"
    said = rnnlab("export", "graded", *arguments, cwd=stored, status=1).stdout
    assert "rivals: parameters is not marked" in said and "rivals-settled" not in said
    left_out = {row["SIS Login ID"]: "" for row in rows(stored / "gradebook.csv") if row["SIS Login ID"]}
    return left_out | {row["SIS Login ID"]: row["RNNs (8)"] for row in rows(stored / "new.csv") if row["SIS Login ID"]}


def test_the_graded_folder_is_exported_with_all_that_it_held(stored):
    before = {student: read_result(stored / "graded", student) for student in ("gates", "raises", "torch", "rivals")}
    assert export(stored) == EXPECTED["canvas"]
    assert grades(stored / "graded") == EXPECTED["grades"]
    for student, old in before.items():
        assert_holds(read_result(stored / "graded", student), old | {"format": None})
    page = (stored / "graded/feedback/raises.html").read_text()
    assert "raise KeyError(&#39;oops&#39;)" in page and "A day late." in page


def assert_holds(new, old):
    """Every field of the old record is in the new one, with the same value."""
    if isinstance(old, dict):
        for key, value in old.items():
            if value is not None:
                assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


def test_the_release_gives_the_same_marks_into_the_old_folder_and_into_a_new_one(stored):
    (stored / "new").mkdir()
    shutil.copy(stored / "graded/overrides.csv", stored / "new")
    diagnoses = [each["diagnosis"] for each in read_result(stored / "graded", "gates")["exercises"]]
    for out in ("graded", "new"):
        rnnlab("grade", "release", "class", "--out", out, cwd=stored)
        assert grades(stored / out) == EXPECTED["grades"]
        assert [each["diagnosis"] for each in read_result(stored / out, "gates")["exercises"]] == diagnoses
    assert export(stored) == EXPECTED["canvas"]


def test_the_nbgrader_course_keeps_its_marks_and_edits(stored, monkeypatch):
    isolate(monkeypatch, stored)
    course = Course(stored / "course")
    course.hand_in("newcomer", {})
    (course.root / "submitted/torch/rnn/parameters.ipynb").unlink()  # stock nbgrader sets its marks to 0
    shutil.move(course.root / "submitted/gates", stored / "gates")  # so that its folder in autograded/ stays
    said = course.run("autograde", "rnn", "--force", status=1)
    shutil.move(stored / "gates", course.root / "submitted/gates")
    assert "its assignments cannot be graded" in said and "is not plugged in" in said
    assert set(course.marks("newcomer").values()) == {None}
    shutil.rmtree(course.root / "submitted/newcomer")
    with course.gradebook() as gradebook:
        gradebook.remove_student("newcomer")

    said = rnnlab("nbgrader", "release", "course", cwd=stored).stdout
    assert "Updated the lines that an earlier rnnlab wrote" in said and "not installed" not in said
    config = (course.root / "nbgrader_config.py").read_text()
    assert config.count("import plug_in") == 1 and "run `rnnlab nbgrader` again" in config
    assert course.export() == EXPECTED["nbgrader export"] | {"right": "", "torch": ""}
    course.run("autograde", "rnn", "--force")
    assert {student: course.marks(student) for student in EXPECTED["nbgrader"]} == EXPECTED["nbgrader"]
    assert course.grades("gates")[QUESTION]["manual_score"] == 1.5 and QUESTION not in course.flagged("gates")
    assert [path.name for path in (course.root / "rnnlab-private/rnn/history/gates").glob("*/") if path.is_dir()] == [
        "1"
    ]
    assert course.export() == EXPECTED["nbgrader export"]
    assert course.api().generate_assignment("rnn")["success"]
    assert "My own title" in (course.root / "release/rnn/cells.ipynb").read_text()
