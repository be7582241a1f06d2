import pytest

from autograder.errors import Unusable
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.history import ByHand
from rnnlab.grading.overrides import Given, read_overrides
from rnnlab.grading.roster import Roster
from rnnlab.grading.state import State
from tests.classroom.samples import CARELESS, HALF, LAYER, MODEL, RIGHT, grades, held, override, page_text, scores
from tests.support import edited, read_result, snapshot, write

CLASS = {"ada/parameters.py": RIGHT, "Zoë/parameters.py": HALF, "cy.pdf": "%PDF", "=di/parameters.py": HALF}


def read(out):
    return read_overrides(GradedFolder(out), State("", {LAYER: 8}), Roster(["Zoë"]))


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
    assert read_result(out, "ada")["override"].items() >= {"reason": "two days late", "automatic_score": 8}.items()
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


def test_a_penalty_and_a_bonus_apply_to_whatever_the_total_then_is(grade, graded):
    source, out = graded
    rows = "Zoë,penalty,10%,A day late.", "ada,bonus,2,Found a typo.", "=di,penalty,50,Copied.", "cy,bonus,1,Neat."
    override(out, *rows)
    grade(source, out)
    assert scores(out) == {"ada": 10, "Zoë": 3.6, "cy": None, "'=di": 0}
    assert [grades(out)[name]["penalty"] for name in ("ada", "Zoë", "'=di")] == ["", "0.4", "4.0"]
    assert read_result(out, "ada")["bonus"] == {"points": 2, "percent": None, "reason": "Found a typo."}
    assert "A bonus adds 2 points to your total. Found a typo." in page_text(out, "ada")
    assert "A penalty takes 4 points off your total of 4. Copied." in page_text(out, "=di")
    assert "bonus" not in page_text(out, "cy")

    override(out, *rows, "=di,bonus,25 %,Owned up.", "cy,total,4,On paper.")
    grade(write(source, {"Zoë/parameters.py": RIGHT}), out)
    assert scores(out) == {"ada": 10, "Zoë": 7.2, "cy": 5, "'=di": 1}
    assert "A penalty takes 0.8 points (10% of 8) off your total. A day late." in page_text(out, "Zoë")
    assert 'penalty of 10%: <bdi class="soft">A day late.' in (out / "report.html").read_text()
    assert held(out) == {}


def test_a_total_is_changed_from_what_the_other_overrides_made_it(grade, graded):
    source, out = graded
    override(out, f"Zoë,{MODEL},4,Shown in class.", "Zoë,total,6,Appeal.", "Zoë,penalty,1,Late.")
    grade(source, out)
    page = page_text(out, "Zoë")
    assert "changed your total from 8 to 6." in page and "changed this mark from 0 to 4." in page
    assert "off your total of 6" in page and "5 / 8" in page and "Full marks" not in page
    assert "Zoë" not in held(out)


def test_a_total_is_held_when_a_mark_under_it_is_set_later(grade, graded):
    _, out = graded
    override(out, "Zoë,total,3.6,Late.")
    assert "Zoë" not in held(out)
    override(out, "Zoë,total,3.6,Late.", f"Zoë,{MODEL},4,Unclear task.")
    assert "has gone from 4 to 8" in held(out)["Zoë"]
    override(out, "Zoë,total,7.2,Late.", f"Zoë,{MODEL},4,Unclear task.")
    assert "Zoë" not in held(out)


@pytest.mark.parametrize("applied_first", [True, False])
def test_an_override_is_held_once_other_work_comes_and_an_edit_confirms_it(grade, tmp_path, applied_first):
    source, out = tmp_path / "class", tmp_path / "out"
    first = dict.fromkeys(["mended", "reworded", "elsewhere", "total"], CARELESS)
    grade(write(source, {f"{name}/parameters.py": text for name, text in first.items()}), out)
    rows = [f"{name},{LAYER},3.75,Nearly." for name in ("reworded", "elsewhere")] + ["total,total,5,Appeal."]
    override(out, f"mended,{LAYER},3.75,Nearly.", *rows)
    if applied_first:
        assert held(out) == {}
    reworded = CARELESS.replace("raise KeyError", "raise IndexError")
    elsewhere = edited({"parameters.py": CARELESS}, MODEL, first="to_do = 1")["parameters.py"].replace("\n", "\r\n")
    second = {"mended": HALF, "reworded": reworded, "elsewhere": elsewhere, "total": elsewhere}
    grade(write(source, {f"{name}/parameters.py": text for name, text in second.items()}), out)
    causes = held(out)
    assert list(causes) == ["mended", "reworded", "total"]
    assert "from 3.5 to 4" in causes["mended"] and f"other work has been handed in for {MODEL}" in causes["total"]
    page = page_text(out, "mended")
    assert "provisional" in page and "Without that it would now be 4." in page and "changed this mark" not in page

    override(out, f"mended,{LAYER},3.75,Still nearly.", *rows)
    grade(source, out)
    assert list(held(out)) == ["reworded", "total"]
    assert "provisional" not in page_text(out, "mended")


def test_no_override_settles_a_hold_that_came_after_it(grade, graded):
    source, out = graded
    rows = "Zoë,total,5,Appeal.", "cy,total,3,On paper.", f"=di,{LAYER},4,Seen.", f"=di,{MODEL},1,Seen."
    override(out, *rows, "ada,penalty,1,Late.")
    assert held(out) == {}
    (source / "cy.pdf").rename(source / "cy.docx")
    grade(write(source, {f"{name}/parameters.py": CARELESS for name in ("ada", "Zoë", "=di")}), out)
    assert list(held(out)) == ["=di", "ada", "cy", "Zoë"]
    assert "came after the mark was set by hand" in held(out)["Zoë"]
    override(out, *(f"{row} Again." for row in rows), "ada,penalty,2,Later.")
    assert list(held(out)) == ["ada"]
    grade(write(source, {"Zoë/parameters.py": CARELESS + "# once more"}), out)
    assert list(held(out)) == ["ada", "Zoë"]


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
        *((f"ada,total,{score},why", "not a number from 0 to 8") for score in ("-1", "nan", "75%", "3/4", "+2")),
        *((f"ada,penalty,{score},why", "a percentage from 0%") for score in ("-1", "+2%", "101%", "%", "ten")),
        ("ada,penalty,7,5%", "Write 7.5%"),
        ("ada,version,2,why", "not a version of ada, who has 1."),
        ("ada,total,5,", "no reason"),
        ("ada,total,,", "neither a score nor a comment"),
        ("ada,penalty,,why", "not points such as 2"),
        ("*,penalty,1,why", "lowers nobody"),
        ("ada,accept,4,why", "takes no score"),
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
    assert read(tmp_path) == {"Zoë": Given({"total": ByHand(7.5, "late, but ill")})}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named(tmp_path, encoding):
    write(tmp_path, {"overrides.csv": "student,exercise,score,reason\nZoë,total,1,why".encode(encoding)})
    with pytest.raises(Unusable, match="CSV UTF-8"):
        read(tmp_path)
