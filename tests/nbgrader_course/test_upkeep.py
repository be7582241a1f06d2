"""Adding, correcting and regrading assignments, through the API behind formgrader's buttons."""

import json
import shutil
import sys

import pytest
from nbgrader.apps import NbGraderAPI
from traitlets.config import Config

from autograder.errors import GraderFault, Unconfined, Unusable
from autograder.judge.pool import LocalJudges
from autograder.judge.release import open_release
from rnnlab.nbgrader.generate import GUARD
from rnnlab.nbgrader.install import install
from tests.nbgrader_course.course import (
    QUESTION,
    Course,
    add,
    answer,
    edit_cells,
    fails,
    ordinary_notebook,
    reissued,
    succeeds,
)
from tests.support import edited, rnnlab, snapshot, solved, write

pytestmark = pytest.mark.usefixtures("isolated")


def test_the_command_keeps_its_options_but_never_trust(small_release, tmp_path):
    release = shutil.copytree(small_release, tmp_path / "release")
    write(release / "student/exercises", solved())  # an instructor tried the kit out
    first = rnnlab(
        "nbgrader", release, tmp_path / "c", "--no-questions", "--time-limit=7", "--trust-submissions"
    ).stdout
    assert "without the written questions" in first and "7 s" in first and "unconfined" in first
    assert "NotImplementedError" in (tmp_path / "c/source/rnn/exercises/cells.py").read_text()
    before = snapshot(tmp_path / "c")
    second = rnnlab("nbgrader", release, tmp_path / "c", "--memory-limit=600").stdout
    assert "without the written questions" in second and "7 s and 600 MB" in second and "unconfined" not in second
    changed = [name for name, data in snapshot(tmp_path / "c").items() if before.get(name) != data]
    assert changed == ["rnnlab-private/rnn/settings.json"]


@pytest.mark.parametrize(("shared", "mode"), [(False, 0o700), (True, 0o2770)])
def test_the_private_half_is_for_instructors_only(small_release, tmp_path, shared, mode):
    add(small_release, write(tmp_path, {"nbgrader_config.py": f"c.CourseDirectory.groupshared = {shared}"}))
    assert {folder.stat().st_mode & 0o7777 for folder in tmp_path.glob("rnnlab-private/**/")} == {mode}


def test_without_rnnlab_the_rest_of_the_configuration_still_loads(small_release, tmp_path, monkeypatch, capsys):
    course = add(small_release, tmp_path / "deep101")
    monkeypatch.setitem(sys.modules, "rnnlab.nbgrader", None)
    assert course.config().CourseDirectory.course_id == "deep101"
    assert "run `rnnlab nbgrader` again" in capsys.readouterr().out


def test_two_releases_share_a_course(course, release_of):
    add(release_of("parameters"), course.root, "week 2", questions=False)
    api = course.api()
    assert api.course_id == "My-course"
    succeeds(api.generate_assignment("week 2"))
    course.hand_in("ada", solved(["cells"]))
    course.hand_in("ada", solved(["parameters"]), "week 2")
    succeeds(api.autograde("*", "*"))
    for name, unit in (("rnn", "cells."), ("week 2", "parameters.")):
        points = open_release(course.root / "rnnlab-private" / name).manifest.points
        assert course.marks("ada", name) == {each: worth * each.startswith(unit) for each, worth in points.items()}
    assert len(course.grades("ada", "week 2")) == len(points)
    assert "Question" not in (course.root / "release/week 2/parameters.ipynb").read_text()


def test_a_course_may_have_its_own_layout_steps_and_hooks(small_release, tmp_path):
    root = tmp_path / "elsewhere"
    config = f"""
import pathlib
def unpack(assignment, student, notebooks):
    folder = pathlib.Path(notebooks[0]).parent
    (folder / "packed").replace(folder / "exercises/cells.py")
c.CourseDirectory.root = {str(root)!r}
c.CourseDirectory.directory_structure = "{{assignment_id}}/{{nbgrader_step}}/{{student_id}}"
c.CourseDirectory.source_directory = "master"
c.CourseDirectory.submitted_directory = "inbox"
c.ClearSolutions.enabled = False
c.IncludeHeaderFooter.header = "header.ipynb"
c.Autograde.pre_convert_hook = unpack
c.Autograde.autograde_preprocessors = ["nbgrader.preprocessors.Execute", "nbgrader.preprocessors.SaveAutoGrades"]
"""
    header = {"cell_type": "markdown", "id": "head", "metadata": {}, "source": "Honour code"}
    write(root, {"header.ipynb": json.dumps(json.loads(ordinary_notebook()) | {"cells": [header]})})
    add(small_release, write(tmp_path / "start", {"nbgrader_config.py": config}))
    assert [path.name for path in (tmp_path / "start").iterdir()] == ["nbgrader_config.py"]
    api = NbGraderAPI(config=Course(tmp_path / "start").config())
    succeeds(api.generate_assignment("rnn"))
    assert "Marking" in (root / "rnn/master/cells.ipynb").read_text()
    assert "Marking" not in (root / "rnn/release/cells.ipynb").read_text()
    write(shutil.copytree(root / "rnn/release", root / "rnn/inbox/ada"), {"packed": solved()["cells.py"]})
    succeeds(api.autograde("rnn", "ada"))
    assert Course(root).marks("ada")["cells.gru_step"] == open_release(small_release).manifest.points["cells.gru_step"]
    assert "Honour code" in (root / "rnn/autograded/ada/cells.ipynb").read_text()


def test_a_corrected_release_keeps_edits_and_manual_marks(course, small_release, tmp_path, capsys):
    api, source = course.api(), course.root / "source/rnn"
    answer(course.hand_in("ada", solved()) / "cells.ipynb", "Because")
    succeeds(api.autograde("rnn", "ada"))
    with course.gradebook() as gradebook:
        gradebook.find_grade(QUESTION, "cells", "rnn", "ada").manual_score = 1
        gradebook.db.commit()
    write(source, {"requirements.txt": "mine", "pytest.ini": "mine", "syllabus.txt": "mine"})

    def correct(kit):
        write(kit, {"pytest.ini": "corrected", "conftest.py": "# corrected"})
        (kit / "hand_in.py").unlink()

    add(reissued(small_release, tmp_path / "corrected", correct), course.root)
    assert (
        f"Kept your edited {source / 'pytest.ini'}" in (said := capsys.readouterr().out) and "requirements" not in said
    )
    assert {(source / name).read_text() for name in ("requirements.txt", "pytest.ini", "syllabus.txt")} == {"mine"}
    assert (source / "conftest.py").read_text() == "# corrected" and not (source / "hand_in.py").exists()
    succeeds(api.generate_assignment("rnn"))
    assert "graded with an earlier release" in succeeds(api.autograde("rnn", "ada", force=False))
    assert "earlier release" not in succeeds(api.autograde("rnn", "ada"))
    assert course.grades("ada")[QUESTION]["manual_score"] == 1

    before = snapshot(course.root)
    with pytest.raises(Unusable, match="cannot add or remove its cell cells-question-1"):
        add(small_release, course.root, questions=False)
    assert snapshot(course.root) == before


def test_the_courses_limits_apply(tiny, release_of):
    add(release_of("parameters"), tiny.root, memory_mb=100)
    greedy = "def model_parameters(*_, **__):\n    return len(bytearray(200 * 2**20))"
    tiny.hand_in("ada", edited(solved(), "parameters.model_parameters", whole=greedy))
    succeeds(tiny.api().autograde("rnn", "ada"))
    assert tiny.marks("ada") == {"parameters.recurrent_parameters": 4, "parameters.model_parameters": 0}
    assert "more memory than the limit" in (tiny.root / "autograded/ada/rnn/parameters.ipynb").read_text()


def test_a_regrade_runs_only_what_changed_unless_one_student_is_forced(course):
    api, parts = course.api(), course.root / "rnnlab-private/rnn/history/ada/parts.json"
    course.hand_in("ada", solved())
    succeeds(api.autograde("rnn", "ada"))
    full, stored = course.marks("ada"), json.loads(parts.read_text())
    for part in stored.values():
        part[0]["notes"] = [f"{part[0]['result']['name'].partition('.')[0]} was not run again"]
    parts.write_text(json.dumps(stored))

    def notes():
        return json.loads((course.root / "rnnlab-private/rnn/results/ada.json").read_text())["notes"]

    course.hand_in("ada", edited(solved(), "cells.readout", whole="def readout(*_):\n    raise NotImplementedError"))
    succeeds(api.autograde("rnn", "*"))
    assert notes() == ["parameters was not run again"]
    assert course.marks("ada") == full | {"cells.readout": 0}
    succeeds(api.autograde("rnn", "ada"))
    assert notes() == []


def test_a_mark_that_was_earned_unconfined_is_not_reused(tiny, release_of):
    peeks = edited(solved(), "parameters.model_parameters", first=f"open({str(tiny.root / 'gradebook.db')!r}).close()")
    tiny.hand_in("eve", peeks)
    for trust in (True, False):
        install(release_of("parameters"), tiny.root, "rnn", {}, None, trust)
        succeeds(tiny.api().autograde("rnn", "*"))
        assert (tiny.marks("eve")["parameters.model_parameters"] == 4) == trust


def test_students_code_cannot_read_the_course(course):
    secrets = ["gradebook.db", "source/rnn/cells.ipynb", "rnnlab-private/rnn/private/course/solutions/cells.py"]
    modules = solved()
    for exercise, secret in zip(("readout", "lstm_bias", "stack_weights"), secrets, strict=True):
        modules = edited(modules, f"cells.{exercise}", first=f"raise ValueError(open({str(course.root / secret)!r}))")
    course.hand_in("eve", modules)
    succeeds(course.api().autograde("rnn", "eve"))
    result = json.loads((course.root / "rnnlab-private/rnn/results/eve.json").read_text())
    messages = [each["checks"][0]["message"] for each in result["exercises"] if each["status"] == "error"]
    assert len(messages) == 3 and all("PermissionError" in message for message in messages)


def test_a_fault_is_loud_stores_no_marks_and_stops_no_one_else(course, monkeypatch):
    real = LocalJudges.run

    def grade(judges, job):
        if b"unlucky" in job.files["cells"]:
            raise GraderFault("the judge's process ended")
        return real(judges, job)

    monkeypatch.setattr(LocalJudges, "run", grade)
    course.hand_in("ada", {"cells.py": "# unlucky"})
    course.hand_in("bob", solved(), when="last week")
    course.hand_in("cy", solved())
    log = fails(course.api().autograde("rnn", "*"))
    assert "rnn of ada is NOT graded: the grader failed, not the student" in log
    assert "rnn of bob is NOT graded: its timestamp.txt" in log and "Traceback" not in log
    assert course.marks("ada") == course.marks("bob") == {} and min(course.marks("cy").values()) > 0
    assert [path.name for path in (course.root / "autograded").iterdir()] == ["cy"]


def test_nothing_is_graded_without_confinement_the_engine_or_a_whole_release(course, monkeypatch):
    def refuse(judges, job):
        raise Unconfined("Students' code cannot be confined here.")

    monkeypatch.setattr(LocalJudges, "run", refuse)
    course.hand_in("ada", solved())
    assert "cannot be confined" in fails(course.api().autograde("rnn", "ada"))
    write(course.root, {"rnnlab-private/rnn/private/hidden.zip": "cut"})
    assert "is damaged" in fails(course.api().autograde("rnn", "ada"))
    assert course.marks("ada") == {} and not (course.root / "autograded").exists()
    bare = NbGraderAPI(config=Config({"CourseDirectory": {"root": str(course.root)}}))
    assert GUARD in fails(bare.autograde("rnn", "ada"))
    assert set(course.marks("ada").values()) == {None}
    assert GUARD in fails(bare.generate_assignment("rnn"))


def test_a_source_that_would_leak_or_mislead_is_not_released(course):
    api, source, released = course.api(), course.root / "source/rnn", snapshot(course.root / "release")
    original = snapshot(source)
    for files, cause in (
        ({"exercises/cells.py": solved()["cells.py"]}, "has solutions in it"),
        ({"mine/solved.py": solved()["cells.py"]}, "mine/solved.py holds the body of"),
        ({"extra.ipynb": ordinary_notebook()}, "no kernel runs this assignment"),
        ({"cells.ipynb": "{"}, "is not a notebook"),
    ):
        write(source, files)
        assert cause in fails(api.generate_assignment("rnn"))
        shutil.rmtree(source)
        write(source, original)
    edit_cells(source / "cells.ipynb", lambda _, find: find(QUESTION).update(metadata={}))
    assert "holds the model answer" in fails(api.generate_assignment("rnn"))
    edit_cells(source / "cells.ipynb", lambda _, find: find("cells-sigmoid")["metadata"]["nbgrader"].update(points=9))
    assert "cells-sigmoid is worth 9 points" in fails(api.generate_assignment("rnn"))
    assert snapshot(course.root / "release") == released


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({"source/rnn/mine.ipynb": "{}"}, "rnn", "has an assignment rnn of its own"),
        ({"nbgrader_config.py": "c.X = oops"}, "rnn", "NameError: name 'oops'"),
        ({"nbgrader_config.py": "c.CourseDirectory.ignore = 3"}, "rnn", "'ignore' trait"),
        ({"nbgrader_config.py": "c.CourseDirectory.include = ['*.ipynb']"}, "rnn", "include would keep"),
        ({"nbgrader_config.py": "c.CourseDirectory.ignore = ['*.zip']"}, "rnn", "ignore would keep"),
        ({"notes.txt": ""}, "../up", "cannot name an assignment"),
        ({"notes.txt": ""}, "a+b", "cannot name an assignment"),
    ],
)
def test_an_unfit_course_is_refused_and_left_as_it_was(small_release, tmp_path, files, name, cause):
    folder = write(tmp_path / "course", files)
    with pytest.raises(Unusable, match=cause):
        add(small_release, folder, name)
    assert snapshot(folder) == {path: text.encode() for path, text in files.items()}
