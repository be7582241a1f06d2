"""Canvas and Moodle downloads. The names follow those systems' source code; the students are synthetic."""

import zipfile

import pytest

from autograder.errors import Unusable
from rnnlab.intake.sizes import Sizes
from rnnlab.intake.students import find_submissions
from tests.classroom.samples import HALF, RIGHT, grades, scores, zipped
from tests.support import rnnlab, write

CANVAS = {
    "lovelaceada_101_9001_parameters-1.py": "from counting import *",
    "lovelaceada_101_9002_counting.py": RIGHT,
    "lovelaceada_LATE_102_9003_exercises.zip": zipped({"exercises/parameters.py": HALF}),
    "núñezjosé_103_9004_2027_01_parameters.py": RIGHT,
    "student7_104_9005_essay.pdf": "%PDF",
    "typist_105_text.html": "<p>",
    "cut_106_9006_exercises.zip": b"PK",
}
CANVAS_SCORES = {"lovelaceada_101": 8, "lovelaceada_102": 4, "núñezjosé_103": 8}
CANVAS_SCORES |= dict.fromkeys(["student7_104", "typist_105", "cut_106"])
MOODLE = {
    "Ada Lovelace_11_assignsubmission_file/exercises/parameters.py": RIGHT,
    "Ada Lovelace_11_assignsubmission_onlinetext/onlinetext.html": "<p>",
    "Ada Lovelace_12_assignsubmission_file_/exercises.zip": zipped({"exercises/parameters.py": HALF}),
    "李 明_13_assignsubmission_file_parameters.py": "from my_counting import *",
    "李 明_13_assignsubmission_file_my_counting.py": RIGHT,
    "Typist_14_assignsubmission_onlinetext_onlinetext.html": "<p>",
}
MOODLE_SCORES = {"Ada Lovelace_11": 8, "Ada Lovelace_12": 4, "李 明_13": 8, "Typist_14": None}
PLAIN = {"ada/exercises/parameters.py": RIGHT, "bo.zip": zipped({"parameters.py": HALF})}


def wrapped(files):
    return {f"download/{name}": content for name, content in files.items()} | {"__MACOSX/download/._x": ""}


FORMS = {
    "unpacked": lambda folder, files: write(folder / "in", files),
    "zipped": lambda folder, files: write(folder, {"in.zip": zipped(files)}) / "in.zip",
    "zipped again": lambda folder, files: write(folder, {"in.zip": zipped(wrapped(files))}) / "in.zip",
    "unpacked in a folder": lambda folder, files: write(folder / "in", wrapped(files)),
    "zipped in a folder": lambda folder, files: write(folder / "in", {"submissions.zip": zipped(files)}),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("files", "expected"), [(CANVAS, CANVAS_SCORES), (MOODLE, MOODLE_SCORES)])
def test_downloads_are_recognised(grade, tmp_path, form, files, expected):
    grade(FORMS[form](tmp_path, files), tmp_path / "out")
    assert scores(tmp_path / "out") == expected


@pytest.mark.parametrize("form", ["zipped", "zipped again"])
def test_a_plain_class_may_be_zipped(grade, tmp_path, form):
    grade(FORMS[form](tmp_path, PLAIN), tmp_path / "out")
    assert scores(tmp_path / "out") == {"ada": 8, "bo": 4}


def test_lateness_is_a_column_and_a_late_resubmission_keeps_its_name(grade, tmp_path):
    grade(FORMS["zipped"](tmp_path, CANVAS), tmp_path / "out")
    assert [name for name, row in grades(tmp_path / "out").items() if row["late"] == "yes"] == ["lovelaceada_102"]
    again = {name: content for name, content in CANVAS.items() if "_104_" not in name}
    again["student7_LATE_104_9100_parameters.py"] = RIGHT
    assert grade(FORMS["zipped"](tmp_path, again), tmp_path / "out").graded == ["student7_104"]
    assert scores(tmp_path / "out") == CANVAS_SCORES | {"student7_104": 8}
    assert grades(tmp_path / "out")["student7_104"]["late"] == "yes"


def test_two_versions_in_one_canvas_download_are_pointed_out(grade, tmp_path):
    grade(write(tmp_path / "in", {"a_1_10_parameters.py": HALF, "a_1_11_parameters-1.py": RIGHT}), tmp_path / "out")
    assert "handed in 2 times" in grades(tmp_path / "out")["a_1"]["note"]


def test_a_bad_path_in_a_download_costs_one_student(grade, tmp_path):
    files = MOODLE | {"Eve_15_assignsubmission_file/../Ada Lovelace_11_assignsubmission_file/parameters.py": HALF}
    grade(FORMS["zipped"](tmp_path, files), tmp_path / "out")
    assert scores(tmp_path / "out") == MOODLE_SCORES | {"Eve_15": None}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ada_2027_01_hw.zip", "bo_2027_02_hw.zip"], {"ada_2027_01_hw": None, "bo_2027_02_hw": None}),
        (["hw_1_2027_ada.zip", "hw_1_2027_bo.zip"], {"hw_1_2027_ada": None, "hw_1_2027_bo": None}),
        (["ada_2027_01_hw.zip", "bo.zip", "cy.zip"], {"ada_2027_01_hw": None, "bo": None, "cy": None}),
        (["शर्मा_5_7_a.py", "สมศักดิ์_6_8_a.py", "i̇nce_9_10_a.py"], {"शर्मा_5": "5", "สมศักดิ์_6": "6", "i̇nce_9": "9"}),
        (["2027_10_15_ada.zip", "2027_10_16_bo.zip"], {"2027_10_15_ada": None, "2027_10_16_bo": None}),
        (["12_101_9001_a.py", "03_LATE_102_9002_a.py"], {"12_101": "101", "03_102": "102"}),
        (["team_1_101_9001_a.py", "team_2_102_9002_a.py"], {"team_1": None, "team_2": None}),
        (["anon_12345_8_a.py", "anon_7_9_a.py"], {"anon_12345": None, "anon_7": "7"}),
        ([". Sari_5_assignsubmission_file_a.py", "._Bo_6_assignsubmission_file_a.py"], {"_ Sari_5": "5"}),
        (["anon_aB3dE_7_a.py", "LATE_anon_12345_8_a.py"], {"anon_aB3dE": None, "anon_12345": None}),
        (["_31_7_a.py", "de_la_cruz_late_32_8_a.py", "notes.txt"], {"31": "31", "de_la_cruz_32": "32", "notes": None}),
    ],
)
def test_who_is_who(tmp_path, names, expected):
    _, found = find_submissions(write(tmp_path, dict.fromkeys(names, "")), Sizes())
    assert {each.student: each.lms_id for each in found} == expected


@pytest.mark.parametrize("download", [CANVAS, MOODLE])
@pytest.mark.parametrize("beside", ["gradebook.csv", "submissions (1).zip"])
def test_a_download_among_other_things_is_not_taken_for_a_student(tmp_path, download, beside):
    write(tmp_path, {"submissions.zip": zipped(download), beside: zipped(download)})
    with pytest.raises(Unusable, match="download of a whole class"):
        find_submissions(tmp_path, Sizes())


def test_the_kind_is_told_and_an_option_names_it(grade, tiny_release, tmp_path):
    write(tmp_path / "in", {"ada_2027_01_work.zip": zipped({"parameters.py": RIGHT})})
    assert "a Canvas download" in grade(tmp_path / "in", tmp_path / "a").kind.in_words
    said = rnnlab("grade", tiny_release, "in", "--out", "b", "--kind", "folders", cwd=tmp_path).stdout
    assert "as one folder or zip for each student" in said
    assert (scores(tmp_path / "a"), scores(tmp_path / "b")) == ({"ada_2027": 8}, {"ada_2027_01_work": 8})
    refusal = rnnlab("grade", tiny_release, "in", "--out", "c", "--kind", "moodle", cwd=tmp_path, status=2).stderr
    assert "named as in a Moodle download" in refusal


def test_a_large_download_is_opened_once_and_each_entry_read_once(tmp_path, monkeypatch):
    write(tmp_path, {"in.zip": zipped({f"s_{n}_{n + 5000}_parameters.py": f"n = {n}" for n in range(2000)})})
    calls = []
    for name in ("__init__", "infolist", "open"):
        real = getattr(zipfile.ZipFile, name)
        monkeypatch.setattr(zipfile.ZipFile, name, lambda *a, name=name, real=real: calls.append(name) or real(*a))
    _, found = find_submissions(tmp_path / "in.zip", Sizes())
    assert calls == ["__init__", "infolist"]
    assert all(each.read() == {"parameters.py": f"n = {each.lms_id}".encode()} for each in found)
    assert calls[2:] == ["open"] * 2000
