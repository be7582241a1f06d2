"""A course that holds only the instructor's own units, and builds on the built-in one."""

import subprocess
import sys

import pytest

from autograder.data.bank import Bank
from autograder.errors import Unusable
from autograder.judge import ExerciseId
from autograder.kit.hints import has_hints
from autograder.proof import Course, definitions, parse
from rnnlab.assignment.outline import exercise_names, outline
from rnnlab.authoring.source import CourseSource
from rnnlab.authoring.starting import start_course
from rnnlab.releasing.hints import hint_files
from rnnlab.releasing.lessons import lesson_of
from rnnlab.releasing.release import make_release
from tests.support import ROOT, snapshot, write

BIAS = {
    "exercises/cells.py": '''import numpy as np

FORGET = 2.0


def lstm_bias(hidden_size):
    """FORGET in the second quarter, else 0. Example: lstm_bias(1) is [0, 2, 0, 0]."""
    raise NotImplementedError
''',
    "solutions/cells.py": """import numpy as np


def lstm_bias(hidden_size):
    return np.repeat([0, 2.0, 0, 0], hidden_size)
""",
    "grading_tests/hidden/test_cells.py": '''from hypothesis import given, strategies as st
from autograder.api import assert_agrees, check


@check("cells.lstm_bias", points=6)
@given(size=st.integers(1, 40))
def test_mine(student, size):
    """opens the forget gate wide"""
    assert_agrees(student.lstm_bias, size)
''',
}


@pytest.fixture
def course(tmp_path):
    start_course(tmp_path / "mine", "activations", None)
    return tmp_path / "mine"


def release(course, lines=None, name="out"):
    file = lines and write(course, {"hw.toml": f"[exercises]\n{lines}"}) / "hw.toml"
    return make_release(course.parent / name, None, 0, None if lines else course, None, assignment=file)


def test_the_new_unit_is_small_and_runs_live(course):
    assert len(snapshot(course)) == 5 and sum(data.count(b"\n") for data in snapshot(course).values()) < 60
    command = [sys.executable, "-m", "pytest", "--assert=plain", "grading_tests", "--submission", "solutions"]
    assert "4 passed" in subprocess.run(command, cwd=course, capture_output=True, text=True).stdout


def test_an_unfinished_unit_blocks_only_itself(course):
    write(course, {"exercises/later.py": "def f(:\n    raise NotImplementedError", "solutions/cells.py": "def ("})
    assert release(course, "activations = true").points == {"activations.leaky_relu": 2}
    with pytest.raises(Unusable, match=r"^exercises/later\.py, line 1: "):
        release(course, "later = true", "other")
    with pytest.raises(Unusable, match=r"^solutions/cells\.py, line 1: "):
        release(course, "cells = true", "other")
    with pytest.raises(Unusable, match="Name it with --course"):
        make_release(course.parent / "other", None, None, None, course.parent / "out")


def test_an_exercise_is_replaced_and_what_was_written_for_the_built_in_one_goes(course):
    summary = release(write(course, BIAS), '"cells.lstm_bias" = true\n"cells.stack_weights" = true')
    assert summary.points == {"cells.stack_weights": 2, "cells.lstm_bias": 6} and not summary.remarks
    bank, kit = Bank(course.parent / "out/private/hidden.zip"), course.parent / "out/student"
    assert [check.title for check in bank.checks("cells.lstm_bias")] == ["opens the forget gate wide"]
    assert not bank.mistakes("cells.lstm_bias") and bank.mistakes("cells.stack_weights")
    assert "FORGET = 2.0" in (kit / "exercises/cells.py").read_text()
    workbook = (kit / "cells.ipynb").read_text()
    assert "cells.lstm_bias" in workbook and "The usual start" not in workbook and "Many texts" in workbook
    assert not has_hints(ExerciseId("cells.lstm_bias"), kit) and has_hints(ExerciseId("cells.stack_weights"), kit)


def test_an_error_names_the_line_of_the_instructors_own_file(course):
    write(course, BIAS | {"exercises/cells.py": BIAS["exercises/cells.py"].replace("[0, 2,", "[0, 3,")})
    with pytest.raises(Unusable, match=r" exercises/cells\.py, line 7: the example says"):
        release(course, '"cells.lstm_bias" = true')


def test_a_name_that_the_built_in_checks_need_cannot_change_its_meaning(course):
    name = "grading_tests/hidden/test_cells.py"
    write(course, BIAS | {name: BIAS[name] + "\nvectors = 3\n"})
    with pytest.raises(Unusable, match=rf"^{name}, line 11: .* `vectors`.* Rename yours"):
        release(course, "cells = true")


def test_data_and_experiments_of_ones_own_leave_the_built_in_units_alone(course, tmp_path):
    mine = {"exercises/data/embeddings.txt": "", "exercises/experiments/river_bank.py": "def main(): ...\n"}
    source = CourseSource(write(course, mine), tmp_path / "both")
    source.require_whole(["activations"])
    assert source.default_units == "activations" and all((tmp_path / "both" / n).read_text() == mine[n] for n in mine)


@pytest.mark.parametrize(("options", "points"), [("public=True, points=3", 4), ("3, True", 4), ("points=N", None)])
def test_the_list_reads_a_checks_points_wherever_they_stand(course, options, points):
    path = course / "grading_tests/hidden/test_activations.py"
    path.write_text(path.read_text().replace("points=1", options, 1))
    assert [each.points for each in outline(Course(course), "activations")] == [points]


@pytest.mark.parametrize(
    ("unit", "functions"),
    [("cells", ["gru_step", "rnn_forward"]), ("sequences", ["unroll"]), ("sentiment", ["SentimentModel"])],
)
def test_copied_exercises_change_nothing_until_they_are_edited(unit, functions, tmp_path):
    for function in functions:
        start_course(tmp_path / "mine", f"{unit}.{function}", None)
    with pytest.raises(Unusable, match="is there already"):
        start_course(tmp_path / "mine", f"{unit}.{functions[0]}", None)
    assert list(definitions(parse(tmp_path / f"mine/exercises/{unit}.py"))) == functions
    source, built_in = CourseSource(tmp_path / "mine", tmp_path / "both"), CourseSource(None, tmp_path).course
    source.require_whole([unit])
    names = exercise_names(built_in, unit)
    assert source.default_units == unit and outline(source.course, unit) == outline(built_in, unit)
    assert hint_files(source.course, names) == hint_files(built_in, names)
    assert len(lesson_of(source.course, unit, names).passages) == len(lesson_of(built_in, unit, names).passages)


def test_each_built_in_mistake_names_its_exercise_in_full():
    """That is how those of a replaced exercise are found."""
    course = CourseSource(None, ROOT).course
    for unit in (unit.name for unit in course.units()):
        text = (ROOT / f"grading_tests/mistakes/{unit}.py").read_text()
        assert all(f'"{name}"' in text for name in exercise_names(course, unit)) and f'f"{unit}.' not in text


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("My Unit", "--unit my_unit"),
        ("../up", "no built-in exercise"),
        ("2d", "--unit unit_2d"),
        ("random", "--unit my_random"),
        ("cells.gru", "Did you mean cells.gru_step"),
        ("activations", "is there already"),
    ],
)
def test_a_name_that_cannot_be_used_changes_nothing(course, name, advice):
    before = snapshot(course.parent)
    with pytest.raises(Unusable, match=advice):
        start_course(course, name, None)
    assert snapshot(course.parent) == before
