"""`rnnlab export` with a roster, groups and lateness, and Canvas's zip of feedback. The students are synthetic."""

import ast
import io
import tarfile
import zipfile

import nbformat
import pytest

from autograder.errors import Unusable
from rnnlab.intake.kinds import Kind
from rnnlab.lms.export import export_marks
from rnnlab.lms.wrapping import wrapped
from tests.classroom.samples import CARELESS, FIRST, HALF, RIGHT, override, roster, rows, workbook, zipped
from tests.support import write

HOMEWORK = "Homework 2 (8)"
CANVAS = (
    f"Student,ID,SIS Login ID,Quiz 1 (7),{HOMEWORK}\nPoints Possible,,,12,12\n"
    '"Lovelace, Ada",101,ada1,,\n"Li, Bo",102,bo2,,\n"Young, Cy",103,cy3,,\n"Stranger, Zed",1,zed,,\n'
)
MOODLE = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)\n"
    'Participant 11,Ada Lovelace,Submitted{0},Owls,,12,"Saturday, 13 February 2027, 6:30 PM"\n'
    'Participant 13,Bo Li,Submitted{0},Owls,,12,"Saturday, 13 February 2027, 6:30 PM"\n'
    "Participant 12,Zed Stranger,No submission,Bats,,12,-\n"
)


@pytest.fixture
def export(out, tmp_path):
    def run(book=CANVAS, column="Homework 2"):
        lms = "canvas" if book.startswith("Student") else "moodle"
        path = write(tmp_path, {"book.csv": book}) / "book.csv"
        status = export_marks(out, lms, path, tmp_path / "up.csv", column if lms == "canvas" else None)
        cells = [list(row.values()) for row in rows(tmp_path / "up.csv")]
        marks = {row[1]: row[-1] for row in cells[1:]} if lms == "canvas" else {row[1]: row[4] for row in cells}
        return status, {who: float(mark) for who, mark in marks.items() if mark}

    return run


def feedback(folder):
    with zipfile.ZipFile(folder / "up-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def user_and_attachment(name):
    """Canvas takes the first two parts of a name that are numbers."""
    assert not name.split("_")[-1].startswith("link")
    return [part for part in name.split("_") if part.isdigit()][:2]


def test_an_unmarked_answer_never_leaves_as_a_zero(term, homework, export, out, tmp_path, capsys):
    work = {"parameters.py": RIGHT, "parameters.ipynb": workbook(homework, "Fourfold.")}
    term({"lovelaceada_101_9001_exercises.zip": zipped(work), "libo_102_9002_parameters.py": HALF})
    assert export() == (1, {"102": 4}) and list(feedback(tmp_path)) == ["libo_102_9002_parameters.py"]
    assert "until their written answers are marked (1)" in capsys.readouterr().out
    override(out, f"lovelaceada_101,{FIRST},1.5,Nearly.")
    assert export() == (0, {"101": 9.5, "102": 4})
    with zipfile.ZipFile(io.BytesIO(feedback(tmp_path)["lovelaceada_101_9001_exercises.zip"])) as inner:
        assert inner.read("feedback.html") == (out / "feedback/lovelaceada_101.html").read_bytes()


def test_feedback_opens_as_the_kind_of_file_that_was_handed_in(term, out):
    term({"ada/parameters.py": CARELESS.replace("raise KeyError", "fence = '```'; raise KeyError")})
    override(out, "ada,total,3,It costs $5 or $6 <script>*not* bold\u2028x = 1")
    term()
    page = (out / "feedback/ada.html").read_bytes()
    with tarfile.open(fileobj=io.BytesIO(wrapped(page, "Work.TAR.GZ"))) as archive:
        assert archive.extractfile("feedback.html").read() == page
    script = wrapped(page, "parameters.py").decode()
    assert ast.parse(script).body == [] and "3 / 12" in script and "$5 or $6 <script>*not* bold" in script
    assert "fence = '```'; raise KeyError" in script
    top, _, listed = script.partition("Every exercise")
    assert "written answers" not in top  # as the page's bar of links has it
    assert "- ✗" in top and "`model_parameters`" in listed and "- ✓" not in listed
    notebook = nbformat.reads(wrapped(page, "hw.ipynb").decode(), as_version=4)
    nbformat.validate(notebook)
    (cell,) = notebook.cells
    assert (
        r"\<script\>\*not\* bold" in cell.source and "\n````\n" in cell.source and "recurrent_parameters" in cell.source
    )


def test_each_upload_gets_one_file_under_a_name_that_canvas_reads(term, export, out, tmp_path, capsys):
    files = {
        "lovelaceada_LATE_101_9001_parameters.py": RIGHT,
        "lovelaceada_LATE_101_9002_my_links.zip": zipped({"a.txt": ""}),
    }
    term(files | {"12_102_9003_parameters.py": HALF, "youngcy_103_9004_essay.pdf": "%PDF"})
    override(out, "youngcy_103,total,5,On paper.", "*,penalty,0,Canvas takes off for lateness.")
    assert export() == (0, {"101": 8, "102": 4, "103": 5})
    assert sorted(map(user_and_attachment, feedback(tmp_path))) == [["101", "9002"], ["102", "9003"]]
    said = capsys.readouterr().out
    assert "No feedback file for youngcy_103, since Canvas would give it" in said and "second time" not in said


def test_a_roster_maps_folders_to_the_lms(term, export, out, tmp_path, capsys):
    roster(out, "student,lms_id,group,submitted", "hw2-octo,101,A,2027-02-13 12:00", "bo,BO2,A,", "cy,103,,")
    term({"hw2-octo/parameters.py": RIGHT})
    assert export() == (0, {"101": 7.2, "102": 7.2}) and not (tmp_path / "up-feedback.zip").exists()
    said = capsys.readouterr().out
    assert "will take points off a second time" in said and "*,penalty,0," in said and "Young, Cy (103)" in said


def test_a_canvas_group_gets_one_page_with_nothing_personal(term, export, out, tmp_path, capsys):
    term({"team_1_101_9001_parameters.py": HALF})
    assert export() == (1, {}) and "user 1 or 101" in capsys.readouterr().out
    assert export(CANVAS.replace(",1,zed", ",2,zed")) == (0, {"101": 4})
    assert export(CANVAS.replace(",101,", ",105,")) == (1, {})
    roster(out, "name,canvas_user_id,group_name", "Ada Lovelace,101,team_1", "Bo Li,102,team_1", "Zed Stranger,1,")
    override(out, "Ada Lovelace,penalty,1,Private.")
    assert export() == (0, {"101": 3, "102": 4})
    ((name, text),) = feedback(tmp_path).items()
    assert user_and_attachment(name) == ["101", "9001"] and b"4 / 12" in text and b"Private" not in text
    assert "Assign grades to each student individually" in capsys.readouterr().out


def test_a_file_whose_name_starts_with_a_number_is_still_its_students(term, export):
    term({"lovelaceada_101_1_2027_work.zip": zipped({"parameters.py": RIGHT})})
    assert export() == (0, {"101": 8})


def test_a_moodle_group_needs_no_roster_and_its_worksheet_gives_the_time(term, export, out, tmp_path):
    term({"Owls_12_assignsubmission_file/parameters.py": RIGHT})
    assert export(MOODLE.format("")) == (0, {"Ada Lovelace": 8, "Bo Li": 8})
    assert [name.split("_")[1] for name in feedback(tmp_path)] == ["11", "13"]
    late = MOODLE.format(" for grading - 18 hours 31 mins late")
    assert export(late) == (1, {})
    write(out, {"roster.csv": late})
    assert export(late) == (0, {"Ada Lovelace": 7.2, "Bo Li": 7.2})


def test_a_column_that_is_another_assignments_is_noticed(term, export, capsys):
    term({"lovelaceada_101_9001_parameters.py": RIGHT})
    for column in ("Quiz 1", "Quiz 1 (7)"):
        with pytest.raises(Unusable, match=r"sounds like 'Homework 2 \(8\)'.*--column 7"):
            export(column=column)
    assert export(column="8") == (0, {"101": 8}) and "Check the column" not in capsys.readouterr().out
    assert export(column="7") == (0, {"101": 8}) and "Check the column" in capsys.readouterr().out
    assert export(CANVAS.replace("Homework 2", "Homework 2: Counting"), None) == (0, {"101": 8})


def test_with_no_title_the_points_show_a_wrong_column(grade, export, out, tmp_path, capsys):
    grade(write(tmp_path / "class", {"lovelaceada_101_9001_parameters.py": RIGHT}), out)
    export(CANVAS.replace("12,12", "20,8"), "Quiz 1")
    assert f"out of 8, as {HOMEWORK!r} is, and 'Quiz 1 (7)' is not" in capsys.readouterr().out


def test_members_who_are_graded_singly_share_one_file_and_no_private_reason(term, export, out, tmp_path):
    term(
        {
            "lovelaceada_101_9001_parameters.py": HALF,
            "libo_102_9001_parameters.py": HALF,
            "cy_103_9_parameters.py": HALF,
        },
        kind=Kind.CANVAS,
    )
    override(out, "libo_102,penalty,1,Private.")
    assert export() == (0, {"101": 4, "102": 3, "103": 4})
    assert sorted(map(user_and_attachment, feedback(tmp_path))) == [["101", "9001"], ["103", "9"]]
