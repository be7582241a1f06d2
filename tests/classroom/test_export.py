"""`rnnlab export`. The gradebooks follow Canvas's and Moodle's source code; the students are synthetic."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import Unusable
from rnnlab.lms.export import export_marks
from rnnlab.sheets import read_sheet
from tests.classroom.samples import HALF, LAYER, MODEL, RIGHT, override, scores, zipped
from tests.support import rnnlab, snapshot, write

CANVAS_CLASS = {
    "lovelaceada_101_1_parameters.py": RIGHT,
    "lovelaceada_LATE_102_2_parameters.py": HALF,
    "pdfpat_103_3_essay.pdf": "%PDF",
}
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),RNNs (8),Final Score (2027)\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,25.00,(read only)\n"
    '"Lovelace, Ada",101,007,ada1,"A",9.50,{},95.00\n'
    '"Lovelace, Ada",102,008,ada2,A,,{},\n'
    '"Pdf, Pát",103,009,pat,A,,{},\n'
    '"=""=Absent, Al""",104,010,al,A,EX,,\n'
)
UPLOAD_HEAD = "Student,ID,SIS User ID,SIS Login ID,Section,RNNs (8)\n    Points Possible,,,,,25.00\n"
UPLOAD_ROWS = ('"Lovelace, Ada",101,007,ada1,"A",', '"Lovelace, Ada",102,008,ada2,A,', '"Pdf, Pát",103,009,pat,A,')
MOODLE_CLASS = {
    "Ada Lovelace_11_assignsubmission_file/parameters.py": RIGHT,
    "José Núñez_12_assignsubmission_file/parameters.py": HALF,
}
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    '"Participant 11","Ada Lovelace",ada@example.org,Submitted,{},15.00,Yes,"Friday, 1 January 2027",-,"Good\nwork"\n'
    '"Participant 12","José Núñez",jose@example.org,Submitted,{},15.00,Yes,"Friday, 1 January 2027",-,\n'
    '"Participant 111","Al Absent",al@example.org,"No submission",,15.00,Yes,-,-,\n'
)
GERMAN = (
    "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden\r\n"
    'Teilnehmer/in11,Ada Lovelace,Abgegeben,1,{},"15,00",Ja\r\n'
    'Teilnehmer/in12,José Núñez,Abgegeben,1,{},"15,00",Ja'
)


@pytest.fixture
def exported(grade, tmp_path):
    def run(files, lms, gradebook, column=None, overrides=()):
        grade(write(tmp_path / "class", files), tmp_path / "out")
        override(tmp_path / "out", *overrides)
        write(tmp_path, {"book.csv": gradebook})
        status = export_marks(tmp_path / "out", lms, tmp_path / "book.csv", tmp_path / "upload.csv", column)
        return status, (tmp_path / "upload.csv").read_bytes()

    return run


def blank(template):
    return template.replace("{}", "")


def upload(*marks):
    """Canvas's upload for CANVAS, in which a student with no mark has no row."""
    return UPLOAD_HEAD + "".join(f"{row}{mark}\n" for row, mark in zip(UPLOAD_ROWS, marks, strict=False) if mark)


def test_from_download_to_upload(grade, tmp_path):
    write(tmp_path / "in", CANVAS_CLASS)
    write(tmp_path, {"book.csv": CANVAS.format("3.00", "", "")})
    grade(tmp_path / "in", tmp_path / "out")
    arguments = "export", "out", "--to", "canvas", "--gradebook", "book.csv", "--out", "upload.csv"
    assert "'Quiz (7)', 'RNNs (8)'." in rnnlab(*arguments, status=2, cwd=tmp_path).stderr
    said = rnnlab(*arguments, "--column", "rnns", cwd=tmp_path).stdout
    assert (tmp_path / "upload.csv").read_bytes() == upload("25.00", "12.50").encode()
    assert "pdfpat_103: it holds no .py files" in said
    assert "Absent, Al" in said
    assert "lovelaceada_101: 3.00 -> 25.00" in said


def european(text):
    return text.replace(",", ";").replace("; ", ", ").replace(".", ",").replace("\n", "\r\n")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: european(text).encode("utf-8-sig"),
        lambda text: (
            european(text)
            .replace("10,00", "10")
            .replace(";25,00;(", ";25;(")
            .replace(";;25,00\r", ";;25\r")
            .encode("cp1252")
        ),
        lambda text: text.replace(",", "\t").replace("\n", "\r").encode(),
        lambda text: text.replace("Student,", "LastName,").encode(),
    ],
)
def test_the_upload_is_written_as_the_gradebook_was(exported, saved):
    assert exported(CANVAS_CLASS, "canvas", saved(blank(CANVAS)), "8") == (0, saved(upload("25.00", "12.50")))


LINES = CANVAS.format("", "", "2.00").splitlines(keepends=True)


@pytest.mark.parametrize(
    "book",
    [
        "".join(LINES),
        "Grades\n\n" + ",,,,,,,\n".join(LINES).rstrip(),
        "".join([LINES[0], *LINES[3:], *LINES[1:3]]),
        "".join(LINES).replace("Quiz (7)", "Notes").replace("Final Score (2027)", "Override Score"),
    ],
    ids=["as downloaded", "a title and empty rows", "sorted", "notes and final overrides"],
)
def test_the_canvas_upload_holds_nothing_that_could_undo_a_later_mark(exported, book):
    assert exported(CANVAS_CLASS, "canvas", book, "8") == (0, upload("25.00", "12.50").encode())


def test_the_only_assignment_needs_no_column_and_thousands_are_read(exported):
    book = 'Student,ID,RNNs (8)\nPoints Possible,,"1,000.00"\nA,101,{}\nB,102{}\n'
    assert exported(CANVAS_CLASS, "canvas", blank(book)) == (0, book.format("1000.00", ",500.00").encode())


@pytest.mark.parametrize("cell", ["EX", "N/A"])
def test_an_excused_student_stays_excused(exported, cell):
    _, data = exported(CANVAS_CLASS, "canvas", CANVAS.format("", cell, "2.00"), "RNNs (8)")
    assert data == upload("25.00").encode()


def test_a_failed_match_is_listed_and_gets_no_zero(exported, capsys):
    book = CANVAS.replace(",102,", ",999,")
    assert exported(CANVAS_CLASS, "canvas", blank(book), "8") == (1, upload("25.00").encode())
    said = capsys.readouterr().out
    assert "lovelaceada_102 (4 / 8)" in said
    assert "Lovelace, Ada (999)" in said


@pytest.mark.parametrize(
    ("overrides", "status", "cell"),
    [
        ([], 1, ""),
        ([f"lovelaceada_102,{LAYER},4,looked"], 1, ""),
        ([f"lovelaceada_102,{LAYER},4,looked", f"lovelaceada_102,{MODEL},2,looked"], 0, "18.75"),
        (["lovelaceada_102,total,0,copied"], 0, "0.00"),
        (["lovelaceada_102,total,1,3.125 rounds up"], 0, "3.13"),
    ],
)
def test_a_doubtful_mark_is_withheld_until_it_is_settled(exported, overrides, status, cell):
    files = CANVAS_CLASS | {"lovelaceada_LATE_102_9_parameters-1.py": RIGHT}
    files["lovelaceada_LATE_102_2_parameters (2).py"] = files.pop("lovelaceada_LATE_102_2_parameters.py")
    expected = status, upload("25.00", cell).encode()
    assert exported(files, "canvas", blank(CANVAS), "8", overrides) == expected


def test_two_results_of_one_student_are_both_withheld(exported):
    files = CANVAS_CLASS | {"byronada_101_8_parameters.py": HALF}
    assert exported(files, "canvas", blank(CANVAS), "8") == (1, upload("", "12.50").encode())


def test_plain_folders_match_by_an_exact_and_unique_name(exported):
    files = {f"{name}/parameters.py": HALF for name in ("PAT", "Ada Lovelace", "a")}
    assert exported(files, "canvas", blank(CANVAS), "8") == (1, upload("", "", "12.50").encode())


def test_moodle_gets_marks_and_feedback_with_fresh_overrides(exported, tmp_path):
    done = exported(MOODLE_CLASS, "moodle", blank(MOODLE), None, ["José Núñez_12,total,6,after the appeal"])
    assert done == (0, MOODLE.format("15.00", "11.25").encode())
    assert scores(tmp_path / "out")["José Núñez_12"] == 6
    with zipfile.ZipFile(tmp_path / "upload-feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    ada, jose = (f"{name}_assignsubmission_file_/feedback.html" for name in ("Ada Lovelace_11", "José Núñez_12"))
    assert list(pages) == [ada, jose]
    assert "after the appeal" in pages[jose]
    assert "Núñez" not in pages[ada]
    for mine in ("mine", zipped({ada: "with my own remarks"})):
        write(tmp_path, {"upload-feedback.zip": mine})
        with pytest.raises(Unusable, match="not a zip of feedback"):
            exported(MOODLE_CLASS, "moodle", blank(MOODLE), None)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_translated_worksheet(exported, encoding):
    expected = GERMAN.format('"15,00"', '"7,50"').encode(encoding)
    assert exported(MOODLE_CLASS, "moodle", blank(GERMAN).encode(encoding)) == (0, expected)
    assert exported(MOODLE_CLASS, "moodle", blank(GERMAN).encode(encoding), "Bewertung") == (0, expected)


def test_blind_marking(exported):
    book = "Identifier,Status,Grade,Maximum Grade,Grade can be changed\nParticipant 11,Submitted,{},10.00,Yes\n"
    files = {"Participant_11_assignsubmission_file/parameters.py": HALF}
    assert exported(files, "moodle", blank(book)) == (0, book.format("5.00").encode())


def test_a_groups_number_is_not_taken_for_a_participants(exported, tmp_path):
    strangers = {"03": "Bo Li", "Team Red": "Cy Red", "#": "Di Fox", "Student 2": "Student 1", "红队": "??"}
    strangers |= {"Participant group": "Ed Ng", "Lee and Kim": "Jo Lee", "Team Blue": "Blue"}
    book = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 11,Ada Lovelace,Team Blue,{},8\n"
    files = {"Team Blue-Ada Lovelace_11_assignsubmission_file/parameters.py": RIGHT}
    for number, (group, name) in enumerate(strangers.items(), 12):
        book += f"Participant {number},{name},Others,,8\n"
        files[f"{group}_{number}_assignsubmission_file/parameters.py"] = RIGHT
    assert exported(files, "moodle", blank(book)) == (1, book.format("8.00").encode())
    with zipfile.ZipFile(tmp_path / "upload-feedback.zip") as archive:
        assert archive.namelist() == ["Ada Lovelace_11_assignsubmission_file_/feedback.html"]


def test_names_in_any_script_lead_from_the_download_to_the_upload(exported):
    names = ["शर्मा", "สมศักดิ์", "İnce", "علی\u200cرضا", "12"]
    book = "Student,ID,RNNs (8)\nPoints Possible,,8\n" + "".join(f"{x},{n},{{}}\n" for n, x in enumerate(names, 10))
    download = zipped({f"{name.lower()}_{n}_90{n}_parameters.py": RIGHT for n, name in enumerate(names, 10)})
    assert exported({"submissions.zip": download}, "canvas", blank(book)) == (0, book.replace("{}", "8.00").encode())


def test_a_control_character_reaches_no_csv_and_no_terminal(exported, tmp_path, capsys):
    files = CANVAS_CLASS | {"eve_104_4_\x1b[2J\x9b\x07.pdf": "%PDF", "a\x1b]0;x/parameters.py": RIGHT}
    _, data = exported(files, "canvas", blank(CANVAS).replace("Ada", "\x1bAda").replace("Al", "\x1bAl"), "8")
    texts = data.decode(), (tmp_path / "out/grades.csv").read_text(), capsys.readouterr().out
    assert "only \\x1b[2J" in texts[1]
    assert not set("".join(texts)) & set("\x1b\x9b\x07")


def test_a_second_moodle_export_replaces_the_first_and_says_what_moodle_skips(exported, capsys):
    exported(MOODLE_CLASS, "moodle", blank(MOODLE))
    capsys.readouterr()
    done = exported(MOODLE_CLASS, "moodle", blank(MOODLE), None, ["José Núñez_12,total,6,appeal"])
    assert done == (0, MOODLE.format("15.00", "11.25").encode())
    assert "Allow updating records" in capsys.readouterr().out


def test_canvas_gets_a_bonus_above_the_maximum(exported):
    done = exported(CANVAS_CLASS, "canvas", blank(CANVAS), "8", ["lovelaceada_101,bonus,2,Found a typo."])
    assert done == (0, upload("31.25", "12.50").encode())


def test_moodle_gets_the_maximum_since_it_would_skip_more(exported, capsys):
    done = exported(MOODLE_CLASS, "moodle", blank(MOODLE), None, ["Ada Lovelace_11,bonus,2,Found a typo."])
    assert done == (0, MOODLE.format("15.00", "7.50").encode())
    assert "Ada Lovelace_11: 18.75 -> 15" in capsys.readouterr().out


def test_a_grade_that_moodle_has_locked_is_not_called_entered(exported, capsys):
    book = MOODLE.replace("Yes", "No", 1)
    assert exported(MOODLE_CLASS, "moodle", blank(book)) == (1, book.format("", "7.50").encode())
    assert "locked their grade" in capsys.readouterr().out


def test_work_that_came_after_the_download_is_pointed_out(exported, capsys):
    exported(MOODLE_CLASS, "moodle", blank(MOODLE).replace("No submission", "Submitted for grading"))
    assert "download the submissions again (1):\n  Al Absent" in capsys.readouterr().out


def test_another_assignments_worksheet_gives_no_mark_to_anyone(exported):
    book = blank(MOODLE).replace('t 11"', 't 13"').replace('t 12"', 't 11"').replace('t 13"', 't 12"')
    assert exported(MOODLE_CLASS, "moodle", book) == (1, book.encode())


@pytest.mark.parametrize(
    ("book", "column"), [(MOODLE, "Maximum Grade"), (MOODLE, "Feedback comments"), (GERMAN, "Bestwertung")]
)
def test_marks_go_into_no_other_column_of_a_worksheet(exported, book, column):
    with pytest.raises(Unusable, match="not the grade's column"):
        exported(MOODLE_CLASS, "moodle", blank(book), column)


@pytest.mark.parametrize(
    ("files", "lms", "book", "message"),
    [
        (CANVAS_CLASS, "canvas", MOODLE, "right header"),
        (CANVAS_CLASS, "canvas", CANVAS.replace(",10", ",90"), "None of the graded students"),
        (CANVAS_CLASS, "canvas", "PK\3\4\0", "Save it as CSV"),
        (CANVAS_CLASS, "moodle", CANVAS, "no identifiers"),
        (CANVAS_CLASS, "moodle", MOODLE.replace("t 11", "t 101"), "None of the graded students"),
        (CANVAS_CLASS, "canvas", CANVAS.replace("25.00", "0.00"), "Give the assignment points"),
        (CANVAS_CLASS, "canvas", CANVAS.replace("25.00", "1.000"), "two ways"),
        (CANVAS_CLASS, "canvas", CANVAS.replace("Points Possible", ""), "no row Points Possible"),
        (CANVAS_CLASS, "canvas", CANVAS.replace(",102,", ",1.02E+02,"), "line 5: the ID"),
        (CANVAS_CLASS, "canvas", CANVAS.replace(",102,", ",101,"), "already further up"),
        (CANVAS_CLASS, "canvas", CANVAS.replace('"Pdf, Pát"', "Pdf, Pát"), "line 6"),
        (MOODLE_CLASS, "moodle", MOODLE.replace("15.00", "Fail Pass"), "Give the assignment points"),
    ],
)
def test_an_unusable_gradebook_is_named(exported, tmp_path, files, lms, book, message):
    with pytest.raises(Unusable, match=message):
        exported(files, lms, blank(book), "8" if lms == "canvas" else None)
    assert not (tmp_path / "upload.csv").exists()


def test_only_an_earlier_export_is_written_over(exported, tiny_release, tmp_path):
    assert exported(CANVAS_CLASS, "canvas", blank(CANVAS), "8") == exported(CANVAS_CLASS, "canvas", blank(CANVAS), "8")
    mine = {
        "my-marks.csv": "Student,ID,Midterm\nAda,101,9\n",
        "filled-by-hand.csv": CANVAS.format("1.00", "2.00", "3.00"),
        "upload.csv": upload("25.00", "20.00"),  # the export, edited since
    }
    write(tmp_path / "kit", snapshot(tiny_release / "student"))
    before = snapshot(write(tmp_path, mine))
    for target in (*mine, "book.csv", "out/overrides.csv", "out/grades.csv", "class", "kit/exercises/upload.csv"):
        with pytest.raises(Unusable, match="Name a new file"):
            export_marks(tmp_path / "out", "canvas", tmp_path / "book.csv", tmp_path / target, "8")
    assert snapshot(tmp_path) == before


def test_an_export_of_the_whole_gradebook_with_the_same_marks_is_replaced(exported, tmp_path):
    write(tmp_path, {"upload.csv": CANVAS.format("25.00", "12.50", "")})
    assert exported(CANVAS_CLASS, "canvas", blank(CANVAS), "8") == (0, upload("25.00", "12.50").encode())


@given(st.lists(st.sampled_from([b",", b";", b'"', b"\r", b"\n", b" ", b"a", b"\xe9"])).map(b"".join))
def test_any_sheet_that_is_read_goes_back_byte_for_byte(tmp_path_factory, body):
    data = b"x,y,z\n" + body
    path = write(tmp_path_factory.getbasetemp(), {"sheet.csv": data}) / "sheet.csv"
    try:
        assert read_sheet(path, lambda labels: "x" in labels, "").to_bytes() == data
    except Unusable as refusal:
        assert ", line " in str(refusal)
