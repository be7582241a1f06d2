"""An instructor's mishaps around `grade` and its folder lose nothing."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.errors import Unusable
from autograder.judge.messages import Setup
from autograder.judge.release import open_release
from autograder.proof import seal
from rnnlab.files import new_folder, write_tree
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.right_folder import require_same_assignment
from rnnlab.intake.sizes import Sizes
from rnnlab.intake.students import find_submissions
from tests.classroom.samples import CARELESS, HALF, LAYER, MODEL, RIGHT, grades, held, override, page_text, scores
from tests.support import ROOT, snapshot, wait_for, write

CLASS = {"ada/parameters.py": RIGHT, "bo/parameters.py": HALF, "007/parameters.py": CARELESS, "Zoë.pdf": "%PDF"}
SCORES = {"007": 3.5, "ada": 8, "bo": 4, "Zoë": None}


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "class", CLASS)


@pytest.fixture
def out(grade, source, tmp_path):
    grade(source, tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def refused(tmp_path):
    """Returns the message of a call that must be refused with nothing changed."""

    def run(function, *arguments):
        before = snapshot(tmp_path)
        with pytest.raises(Unusable) as refusal:
            function(*arguments)
        assert snapshot(tmp_path) == before
        return str(refusal.value)

    return run


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("name", "old", "new", "message", "row"),
    [
        ("grades.csv", "bo,4.0", "bo,5", "bo,total,5,REASON", "bo,total,5,why"),
        ("grades.csv", "bo,4.0,8.0,4.0,0.0", "bo,6,8,4,2", f"bo,{MODEL},2,REASON", f"bo,{MODEL},2,why"),
        ("grades.csv", "Zoë,,", "Zoë,0,", "Zoë,total,0,REASON", "Zoë,total,0,why"),
        ("grades.csv", "ada,8.0", "ada,", "ada: score is blank", None),
        ("grades.csv", "007,3.5", "7,4.5", "7: score is 4.5", None),
        ("grades.csv", "\nbo,", "\npaper,6\nbo,", "paper: score is 6", None),
        ("grades.csv", "4.0,4.0,", "4.0,4.0,好", "ada: note is 好", None),
        ("grades.csv", "note\n007,3.5,8.0,3.5,0.0,", "note,Quiz\n007,3.5,8.0,3.5,0.0,,9", "007: Quiz is 9", None),
        ("grades.csv", "student,score", "name,mark", "may hold edits", None),
        ("results/bo.json", '"score": 4.0', '"score": 5', "bo,total,5,REASON", "bo,total,5,why"),
        ("results/bo.json", '"score": 0.0', '"score": 1', "was edited", None),
        ("feedback/bo.html", "</h1>", "</h1>Well done!", "edited by hand", None),
    ],
)
def test_an_edit_of_an_output_is_never_undone_in_silence(grade, source, out, refused, name, old, new, message, row):
    edit(out / name, old, new)
    assert message in refused(grade, source, out) and message in refused(held, out)
    if row:
        override(out, row)
    else:
        (out / name).unlink()
    grade(source, out)
    assert (scores(out) != SCORES) is bool(row)


def test_a_spreadsheets_save_is_no_edit(grade, source, out):
    override(out, "ada,penalty,33.333%,Très tard.")
    grade(source, out)
    before = snapshot(out)
    header, *lines = (out / "grades.csv").read_text().replace("5.33336", "5.33").replace("007", "7").splitlines()
    cells = (line.replace(".0,", ",").replace(",", ";").replace("; only", ", only") for line in reversed(lines))
    text = "\r\n".join([header.replace(",", ";").title(), *cells, ";;;"]).replace("3.5", "3,50")
    write(out, {"grades.csv": text.encode("cp1252")})
    grade(source, out)
    assert snapshot(out) == before


def variant(release, folder, corrects=None, format_1=False):
    """Another release with the same units and checks."""
    private = write(shutil.copytree(release / "private", folder / "private"), {"course/name.txt": folder.name})
    seal(private, open_release(release).manifest.points, 0, open_release(corrects) if corrects else None)
    if format_1:
        manifest = json.loads((private / "release.json").read_text()) | {"format": 1}
        write(private, {"release.json": json.dumps({key: manifest[key] for key in manifest if key != "corrects"})})
    return folder


def test_only_a_correction_is_graded_into_the_same_folder(grade, tiny_release, corrected, source, out, refused):
    other = variant(tiny_release, out.with_name("hw2"))
    assert "another assignment" in refused(grade, source, out, other)
    assert "another assignment" in refused(grade, source, out, variant(other, out.with_name("hw2-fixed"), other))
    for release in (corrected, variant(tiny_release, out.with_name("second"), tiny_release), corrected, tiny_release):
        assert len(grade(source, out, release).graded) == 3
    assert scores(out) == SCORES
    (out / ".rnnlab.json").unlink()
    assert "another assignment" in refused(grade, source, out, other)


def test_a_release_of_format_1_is_a_correction_if_the_work_is_the_same(grade, tiny_release, source, out, refused):
    old = variant(tiny_release, out.with_name("old"), format_1=True)
    other = write(out.with_name("other"), {name: f"{text}# for another task" for name, text in CLASS.items()})
    assert "with the earlier release first" in refused(grade, other, out, old)
    grade(write(source, {"bo/parameters.py": RIGHT}), out, old)
    assert scores(out) == SCORES | {"bo": 8}


def test_a_folder_of_format_1_knows_its_work_and_its_edits(tmp_path, refused):
    archive = ROOT / "tests/stored/format1.tar.xz"
    subprocess.run(["tar", "-xf", archive, "-C", tmp_path, "release", "class", "graded"], check=True)
    out, source, setup = tmp_path / "graded", tmp_path / "class", Setup("")
    release = open_release(variant(tmp_path / "release", tmp_path / "fixed", format_1=True))
    require_same_assignment(GradedFolder(out), release, find_submissions(source, Sizes())[1], setup)
    for module in source.rglob("cells.py"):
        module.write_text(f"{module.read_text()}# for another task")
    arguments = GradedFolder(out), release, find_submissions(source, Sizes())[1], setup
    assert "another assignment" in refused(require_same_assignment, *arguments)

    edit(out / "grades.csv", "torch,56.5", "torch,58")
    assert "torch,total,58,REASON" in refused(held, out)
    edit(out / "grades.csv", "torch,58", "torch,56.5")
    (out / "results/right.json").unlink()
    assert list(held(out)) == ["essay", "rivals"]
    assert "Not marked" in page_text(out, "rivals") and "crashed" not in (out / "report.html").read_text()


@pytest.mark.parametrize(
    ("target", "message"),
    [
        *((each, "a student's work") for each in ("class/bo", "class/bo/marks", "class/empty", "link", "late/cy")),
        *((each, "in the kit") for each in ("hw1/student", "hw1/student/marks", "kit/marks")),
        *((each, "in the release") for each in ("hw1", "hw1/private/course", "hw1/marks")),
        ("class", "is the folder of submissions"),
    ],
)
def test_the_marks_go_into_no_release_kit_or_students_folder(grade, tiny_release, source, refused, target, message):
    top = write(source.parent, {"late/cy/parameters.py": HALF})
    shutil.copytree(shutil.copytree(tiny_release, top / "hw1") / "student", top / "kit")
    (source / "empty").mkdir()
    (top / "link").symlink_to(source / "bo")
    assert message in refused(grade, source, top / target)


def test_swapped_arguments_are_named(grade, tiny_release, source, out, refused):
    assert "not submissions" in refused(grade, out, source)
    assert "not submissions" in refused(grade, out / "versions", out)
    assert "is a release" in refused(grade, tiny_release, out)


def test_only_our_own_files_are_written_or_deleted(grade, corrected, source, tmp_path, refused):
    theirs = {"dl/.thesis.pdf.partial": b"1", ".draft.partial": b"2", ".2027.partial": b"3"}
    out = write(tmp_path / "out", theirs)
    grade(source, out)
    theirs |= {"results/stats.json": b"{}", "results/ada copy.json": (out / "results/ada.json").read_bytes()}
    theirs |= {"feedback/index.html": b"4", "feedback/.index.partial": b"5", "results/cy.json": b"6"}
    grade(source, write(out, theirs))
    assert snapshot(out).items() >= theirs.items() and scores(out) == SCORES
    assert "changes.csv" in refused(grade, source, write(out, {"changes.csv": "what,when"}), corrected)
    assert "not written by rnnlab" in refused(grade, write(source, {"cy/parameters.py": HALF}), out)


def test_lost_overrides_are_not_taken_back_in_silence(grade, source, out, refused, capsys):
    override(out, "bo,penalty,10%,Late.", f'ada,{LAYER},1,"Copied, in part."')
    grade(source, out)
    before = snapshot(out)
    (out / "overrides.csv").unlink()
    assert "is missing" in refused(held, out)
    write(out, {"overrides.csv": refused(grade, source, out).partition("\n")[2]})
    grade(source, out)
    assert snapshot(out) | {"overrides.csv": b""} == before | {"overrides.csv": b""}
    override(out, "bo,penalty,10%,Late.")  # as when an older copy is put back
    grade(source, out)
    assert f'no longer has these rows:\n  ada,{LAYER},1,"Copied, in part."' in capsys.readouterr().out


def test_overrides_saved_as_a_workbook_are_not_passed_over(grade, source, out, refused):
    os.utime(write(out, {"overrides.xlsx": "PK"}) / "overrides.csv", (0, 0))
    assert "overrides.xlsx is newer" in refused(grade, source, out)


@pytest.mark.parametrize("name", [".rnnlab.json", "grades.csv", "results", "feedback"])
def test_a_deleted_output_comes_back_even_for_those_who_are_absent(grade, out, name):
    late = write(out.with_name("late"), {"cy/parameters.py": HALF})
    override(out, "bo,total,5,Appeal.")
    grade(late, out)
    before = snapshot(out)
    shutil.rmtree(out / name) if (out / name).is_dir() else (out / name).unlink()
    grade(late, out)
    assert snapshot(out) == before


def test_deleting_the_versions_changes_no_mark_and_clears_no_hold(grade, source, out):
    override(out, f"007,{LAYER},3.75,Nearly.", "bo,penalty,1,Late.", "ada,total,7,Appeal.")
    grade(write(source, {"007/parameters.py": HALF}), out)
    before = scores(out), list(held(out))
    shutil.rmtree(out / "versions")
    grade(source, out)
    assert (scores(out), list(held(out))) == before == ({"007": 3.75, "ada": 7, "bo": 3, "Zoë": None}, ["007", "Zoë"])


def test_a_student_is_removed_with_their_result_and_their_work_stays(grade, source, out, capsys):
    shutil.rmtree(source / "bo")
    (out / "results/bo.json").unlink()
    grade(source, out)
    assert "bo" not in grades(out) and "keeps their work: bo" in capsys.readouterr().out
    assert (out / "versions/bo/1/parameters.py").read_text() == HALF


def test_a_renamed_student_does_not_shed_a_penalty(grade, source, out):
    override(out, "ada,penalty,1,Late.", "bo,penalty,1,Late.")
    (source / "ada").rename(source / "Ada")
    (source / "bo").rename(source / "Bo Chen")
    grade(source, out)
    assert scores(out) == SCORES | {"ada": 7, "bo": 3, "Bo Chen": 4}
    assert "its code is that of bo" in held(out)["Bo Chen"]
    override(out, "ada,penalty,1,Late.", "Bo Chen,penalty,1,Late.")
    assert "Bo Chen" not in held(out)


def test_a_namesake_in_another_class_takes_over_no_mark(grade, out):
    grade(write(out.with_name("other"), {f"{name}/parameters.py": RIGHT for name in ("bo", "di", "ed", "flo")}), out)
    assert list(held(out)) == ["bo", "Zoë"] and "another class" in held(out)["bo"]


def test_a_folder_graded_with_the_wrong_release_takes_the_right_one(grade, tiny_release, tmp_path):
    source = write(tmp_path / "class", {"ada/other.py": "x = 1"})
    grade(source, tmp_path / "out", variant(tiny_release, tmp_path / "wrong"))
    grade(write(source, {"ada/parameters.py": RIGHT}), tmp_path / "out")
    assert scores(tmp_path / "out") == {"ada": 8}


FILLING = """
import os, signal, sys
from pathlib import Path
from rnnlab.files import new_folder, write_tree

def rename(path, target, rename=Path.rename):
    if target.name == sys.argv[2]:
        os.killpg(0, signal.SIGKILL)
    return rename(path, target)

Path.rename = rename
with new_folder(Path(sys.argv[1])) as staging:
    write_tree(staging, {"private/answers.py": b"1", "student/stub.py": b"2"})
"""


@pytest.mark.parametrize("moment", [".rnnlab-ready.partial", "private", "student"])
def test_a_killed_release_blocks_no_rerun_and_leaves_no_answers(tmp_path, moment):
    target = tmp_path / "term/hw1"
    killed = subprocess.run([sys.executable, "-c", FILLING, target, moment], start_new_session=True)
    assert killed.returncode == -signal.SIGKILL
    if moment.endswith(".partial"):
        wait_for(lambda: not any(target.iterdir()))
    with new_folder(target) as staging:
        write_tree(staging, {"new.py": b"3"})
    assert list(tmp_path.rglob("*")) == [target.parent, target, target / "new.py"]


def test_a_failed_release_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Unusable, match="Another rnnlab"), new_folder(Path("term/hw1")) as staging:
        write_tree(staging, {"answers.py": b"1"})
        with new_folder(Path("term/hw1")):
            pass
    assert not list(tmp_path.iterdir())
