import pytest

from autograder.errors import Unusable
from rnnlab.grading.overrides import read_overrides
from tests.classroom.samples import HALF, LAYER, MODEL, RIGHT, grades, override, scores
from tests.support import read_result, snapshot, write

CLASS = {"ada/parameters.py": RIGHT, "Zoë/parameters.py": HALF, "cy.pdf": "%PDF", "=di/parameters.py": HALF}


@pytest.fixture
def graded(grade, tmp_path):
    grade(write(tmp_path / "class", CLASS), tmp_path / "out")
    return tmp_path / "class", tmp_path / "out"


def test_overrides_apply_without_regrading_and_can_be_removed(grade, graded):
    source, out = graded
    before = snapshot(out)
    override(out, f"zoë,{MODEL},1.5,shown in office hours", "ada,total,6,two days late", "cy,total,5,=marked on paper")
    assert grade(source, out).graded == []
    assert scores(out) == {"ada": 6, "Zoë": 5.5, "cy": 5, "'=di": 4}
    assert read_result(out, "ada")["override"] == {"reason": "two days late", "automatic_score": 8}
    assert read_result(out, "Zoë")["exercises"][1]["override"]["automatic_score"] == 0
    assert "shown in office hours" in (out / "feedback/Zoë.html").read_text()
    assert (grades(out)["cy"][LAYER], grades(out)["cy"]["note"]) == ("", "total set by hand: =marked on paper")

    write(out, {"overrides.csv": before["overrides.csv"]})
    assert grade(source, out).graded == []
    assert snapshot(out) == before


def test_overrides_survive_every_regrade(grade, graded):
    source, out = graded
    override(out, f"Zoë,{LAYER},1,copied", "'=di,total,7,appeal")
    assert grade(write(source, {"Zoë/parameters.py": RIGHT}), out).graded == ["Zoë"]
    assert grade(source, out, only=["=di"]).graded == ["=di"]
    assert scores(out) == {"ada": 8, "Zoë": 5, "cy": None, "'=di": 7}


def test_an_ungraded_student_gets_no_zeros_beside_an_override(grade, graded):
    source, out = graded
    override(out, f"cy,{LAYER},3,on paper")
    grade(source, out)
    assert [grades(out)["cy"][column] for column in ("score", LAYER, MODEL)] == ["", "3.0", ""]
    override(out, f"cy,{LAYER},3,on paper", f"cy,{MODEL},2,on paper")
    grade(source, out)
    assert scores(out)["cy"] == read_result(out, "cy")["score"] == 5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("adda,total,5,why", "no student 'adda'. Is it 'ada'?"),
        ("ada,model_parameters,1,why", f"Is it '{MODEL}'?"),
        ("ada,,1,why", "no exercise ''"),
        (f"ada,{MODEL},4.5,why", "not a number from 0 to 4"),
        *((f"ada,total,{score},why", "not a number from 0 to 8") for score in ("", "-1", "nan", "75%", "3/4", "+2")),
        ("ada,total,5,", "no reason"),
        ("ada,total,7,5,why", "more cells than the header"),
        ("ada,total,7,5", "Write 7.5"),
        ('ada,total,7,"why\ncy,total,1,why', "does not end"),
        ("Zoë,total,2,why", "already set"),
    ],
)
def test_a_bad_row_stops_the_run_before_anything_is_written(grade, graded, line, message):
    source, out = graded
    override(out, "Zoë,total,1,fine", line)
    before = snapshot(out)
    with pytest.raises(Unusable, match=r"overrides\.csv, line 3: ") as refusal:
        grade(write(source, {"new/parameters.py": RIGHT}), out)
    assert message in str(refusal.value)
    assert snapshot(out) == before


@pytest.mark.parametrize(
    "text",
    [
        'student,exercise,score,reason\nZoë,total,7.5,"late, but ill"',
        "\ufeffStudent;Exercise;Score;Reason;\r\n;;;;\r\nZoë ;Total;7,50;late, but ill;\r\n;;;;\r\n",
        'sep=,\rOverrides,,,\rreason,score,exercise,student\r"late,\nbut ill","7,5",total,Zoe\u0308\r',
        'student,exercise,score,reason\n\xa0Zoë,ｔｏｔａｌ,７．５,"late,\xa0but ill"',
        "student\texercise\tscore\treason\tby\nZoë\ttotal\t7.5\tlate, but ill\tme\n",
    ],
)
def test_a_file_from_a_spreadsheet_reads_as_a_clean_one(tmp_path, text):
    write(tmp_path, {"overrides.csv": text})
    assert read_overrides(tmp_path, ["Zoë"], {LAYER: 8}) == {"Zoë": {"total": (7.5, "late, but ill")}}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named(tmp_path, encoding):
    write(tmp_path, {"overrides.csv": "student,exercise,score,reason\nZoë,total,1,why".encode(encoding)})
    with pytest.raises(Unusable, match="CSV UTF-8"):
        read_overrides(tmp_path, ["Zoë"], {LAYER: 8})
