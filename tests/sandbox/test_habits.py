"""The kit and the grader agree: right code gets full marks, or the kit says so beforehand, or the mark is held."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.classroom.samples import grades
from tests.sandbox.habits import FULL, HABITS, HELD, LOST, MODEL, RIGHT, TOLD, inside
from tests.support import edited, read_result, rnnlab, write

# hand_in.py in each kit, twice, as a student would come back to it. One interpreter's start serves them all.
HAND_IN_ALL = """
import os, sys
from pathlib import Path
from autograder.kit.hand_in import main
for kit in [*map(Path, sys.argv[1:])] * 2:
    if not os.fork():
        os.chdir(kit)
        with open("said.txt", "w") as sys.stdout:
            try:
                main(kit)
            except SystemExit as refusal:
                print(refusal)
        os._exit(0)
    os.wait()
"""
WRONG = edited(RIGHT, MODEL, "embedding + recurrent", "embedding - recurrent")
ONLY_IN_THE_KIT = "assert os.getenv('PATH')"
OTHERS = {
    "wrong": WRONG,
    "wrong beside scratch code": {"parameters.py": "open('corpus.txt')\n" + WRONG["parameters.py"]},
    "raises": inside("1 / 0").files,
    "forgets a helper": inside("from mine import one", files={"mine.py": "one = 1"}).files,
    "edits afterwards": inside(ONLY_IN_THE_KIT).files,
    "edits on another Python": inside(ONLY_IN_THE_KIT).files,
    "gets other line ends": inside(ONLY_IN_THE_KIT).files,
    "also wrong": inside(f"if cell == 'gru': return 0\n{ONLY_IN_THE_KIT}").files,
    "forges": RIGHT,
    "garbles": WRONG,
}


def tamper(folder):
    """What can happen to a student's files between the kit and the grader."""

    def change(student, name, edit):
        path = folder / student / "exercises" / name
        path.write_bytes(edit(path.read_bytes()))

    (folder / "forgets a helper/exercises/mine.py").unlink()
    for student in ("edits afterwards", "edits on another Python"):
        change(student, "parameters.py", lambda text: text + b"# tidied\n")
    change("edits on another Python", "receipt.json", lambda text: text.replace(b'"Python": "3.', b'"Python": "3.9'))
    change("gets other line ends", "parameters.py", lambda text: text.replace(b"\n", b"\r\n"))
    change("garbles", "receipt.json", lambda text: b"[" * 100_000)
    wrong = json.loads((folder / "wrong/exercises/receipt.json").read_text())
    wrong["exercises"][MODEL]["passed"] = list(range(99))
    wrong["versions"]["Python"] = "<b>\x1b[2J"
    write(folder / "forges/exercises", WRONG | {"receipt.json": json.dumps(wrong)})


@pytest.fixture(scope="module")
def run(release_of, tmp_path_factory):
    release, folder = release_of("parameters"), tmp_path_factory.mktemp("habits")
    students = {name.replace("/", ""): habit.files for name, habit in HABITS.items()} | OTHERS
    for name, files in students.items():
        kit = shutil.copytree(release / "student", folder / "kits" / name, ignore=shutil.ignore_patterns("autograder"))
        write(kit / "exercises", files)
        write(folder / "class" / f"{name} bare", files)
    command = [sys.executable, "-B", "-c", HAND_IN_ALL, *(folder / "kits" / name for name in students)]
    wide = os.environ | {"COLUMNS": "999"}
    subprocess.run(command, cwd=release / "student", env=wide, check=True, stderr=subprocess.DEVNULL)
    for kit in (folder / "kits").iterdir():
        if (kit / "exercises.zip").exists():
            shutil.unpack_archive(kit / "exercises.zip", folder / "class" / kit.name)
    tamper(folder / "class")
    rnnlab("grade", release, folder / "class", "--out", folder / "out")
    rows = grades(folder / "out")

    def outcome(student):
        row = rows[student]
        return HELD if row["note"] else FULL if row["score"] == "8.0" else LOST

    return SimpleNamespace(folder=folder, out=folder / "out", rows=rows, outcome=outcome)


@pytest.mark.parametrize("name", HABITS)
def test_a_habit(run, name):
    habit, student = HABITS[name], name.replace("/", "")
    said = (run.folder / "kits" / student / "said.txt").read_text()
    assert ("Upload that file." in said) == (habit.by_kit != TOLD), said
    if student in run.rows:  # the kit zips no module that it cannot read
        assert run.outcome(student) == (LOST if habit.by_kit == TOLD else habit.by_kit), run.rows[student]
    assert run.outcome(f"{student} bare") == habit.bare, run.rows[f"{student} bare"]
    assert habit.says in said
    assert habit.says in next(run.out.glob(f"*/{student} bare.json")).read_text()


def test_ordinary_mistakes_are_not_held(run):
    for student in (
        "wrong",
        "wrong bare",
        "raises",
        "raises bare",
        "garbles",
        "edits afterwards",
        "wrong beside scratch code bare",
    ):
        assert run.outcome(student) == LOST, student


def test_the_receipt_outlasts_what_happens_on_the_way(run):
    for student in ("forgets a helper", "gets other line ends", "also wrong", "edits on another Python"):
        assert "passed public checks in the student's kit (Python 3." in run.rows[student]["note"], student
    assert f"fail here (Python {sys.version.split()[0]}, numpy " in run.rows["also wrong"]["note"]
    assert "before a later edit" in run.rows["edits on another Python"]["note"]


def test_a_forged_receipt_gains_a_look_alone(run):
    forged, honest = read_result(run.out, "forges"), read_result(run.out, "wrong")
    assert forged["exercises"] == honest["exercises"]
    assert [hold["exercises"] for hold in forged["holds"]] == [[MODEL]]
    assert "\x1b" not in forged["attention"][0]
