"""An assignment file, from `list` to a correction after the deadline."""

import json
import subprocess
import sys

import pytest

from autograder.errors import Unusable
from autograder.judge import open_release
from rnnlab.assignment.file import read_assignment
from rnnlab.assignment.listing import list_command
from rnnlab.assignment.terms import terms_of
from rnnlab.releasing.release import make_release
from tests.command.toy_course import released, toy_course
from tests.support import edited, read_result, rnnlab, snapshot, solved, write

RIGHT = solved(["padding", "parameters"])
TITLE = "Homework <2>: *gates* & more"
FILE = f"""title = "{TITLE}"
instructions = "hw.md"
due = 2027-02-12T23:59:00-05:00
questions = 1

[exercises]
"padding.coverage" = 10
"parameters.model_parameters" = 2.5
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("assignment"), {"hw.toml": FILE, "hw.md": "Work alone, please."})
    said = rnnlab("release", "hw", "--assignment", "hw.toml", cwd=folder).stdout
    assert "2 exercises, 12.5 points" in said and "Friday 12 February 2027, 23:59 (UTC-05:00)" in said
    return folder


def test_the_kit_has_the_choice_and_nothing_of_the_rest(folder):
    kit = {name: data for name, data in snapshot(folder / "hw/student").items() if not name.startswith("autograder")}
    assert not [name for name, data in kit.items() if b"pad_sequences" in data or b"recurrent_parameters" in data]
    assert (
        b"Work alone, please." in kit["README.md"] and b"gates" in kit["README.md"] and b"gates" in kit["padding.ipynb"]
    )
    cells = [cell["metadata"].get("nbgrader", {}) for cell in json.loads(kit["parameters.ipynb"])["cells"]]
    assert {each["grade_id"]: each["points"] for each in cells if "points" in each} == {
        "parameters-model_parameters": 2.5
    }


def test_the_solved_kit_passes(folder, tmp_path):
    write(write(tmp_path, snapshot(folder / "hw/student")) / "exercises", RIGHT)
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True)
    assert "12.5 of 12.5 points" in done.stdout and done.returncode == 0


def test_points_are_corrected_after_the_deadline(folder, tmp_path):
    wrong = edited(RIGHT, "parameters.model_parameters", first="if cell not in ('rnn', 'gru', 'lstm'):\n    return 0")
    write(tmp_path / "class/ada", wrong)
    rnnlab("grade", folder / "hw", tmp_path / "class", "--out", tmp_path / "out")
    before = read_result(tmp_path / "out", "ada")
    assert "Homework &lt;2&gt;: *gates* &amp; more" in (tmp_path / "out/report.html").read_text()
    assert "Homework &lt;2&gt;: *gates* &amp; more" in (tmp_path / "out/feedback/ada.html").read_text()
    write(tmp_path, {"hw.toml": FILE.replace("2.5", "5"), "hw.md": "Corrected."})
    make_release(tmp_path / "again", None, None, None, folder / "hw", assignment=tmp_path / "hw.toml")
    rnnlab("grade", tmp_path / "again", tmp_path / "class", "--out", tmp_path / "out")
    after = read_result(tmp_path / "out", "ada")
    assert 10 < before["score"] < 12.5 and (after["max_score"], after["attention"]) == (15, [])
    assert after["score"] - 10 == pytest.approx(2 * (before["score"] - 10), abs=0.03)


def test_a_correction_without_the_file_keeps_the_terms(tmp_path):
    write(tmp_path, {"hw.toml": FILE.partition("[exercises]")[0], "hw.md": "Work alone."})
    released(course := toy_course(tmp_path / "course"), tmp_path / "first", assignment=tmp_path / "hw.toml")
    (tmp_path / "hw.md").unlink()
    released(course, tmp_path / "again", None, tmp_path / "first")
    again = open_release(tmp_path / "again")
    assert (terms_of(again).title, terms_of(again).instructions) == (TITLE, "Work alone.")
    assert again.id == open_release(tmp_path / "first").id


def test_nbgrader_gets_the_due_date(folder, tmp_path):
    from nbgrader.api import Gradebook

    assert TITLE in rnnlab("nbgrader", folder / "hw", tmp_path, "--trust-submissions").stdout
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        assert str(gradebook.find_assignment("rnn").duedate) == "2027-02-13 04:59:00"


def test_the_list_shows_all_and_writes_a_file_that_is_the_core(tmp_path):
    listed = " ".join(rnnlab("list").stdout.split())
    assert "lstm_step 8 Return (h', c')" in listed and "LSTM. Builds on sigmoid." in listed and "sequence-3" in listed
    list_command(None, None, tmp_path / "hw.toml", None)
    points = read_assignment(tmp_path / "hw.toml").exercises
    assert (len(points), sum(points.values())) == (30, 100)


def test_a_wrong_call_writes_nothing(tmp_path):
    write(tmp_path, {"hw.toml": "titel = 'mine'"})
    with pytest.raises(Unusable, match="there already"):
        list_command(None, None, tmp_path / "hw.toml", None)
    with pytest.raises(Unusable, match="`title`"):
        make_release(tmp_path / "out", None, None, None, None, assignment=tmp_path / "hw.toml")
    assert snapshot(tmp_path) == {"hw.toml": b"titel = 'mine'"} and not (tmp_path / "out").exists()
