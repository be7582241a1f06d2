"""A shared process and a partial regrade save work, and change no result."""

import shutil
from contextlib import closing

import pytest

from autograder.judge import (
    Limits,
    LocalJudges,
    Parts,
    Setup,
    find_modules,
    from_json,
    open_release,
    result_of,
    to_json,
)
from autograder.proof import seal
from autograder.runner.compiling import compile_module
from autograder.sandbox.plainness import names_if_plain
from tests.support import edited, solved

RIGHT = solved(["cells", "parameters", "padding"])
COUNT, MODEL = "parameters.recurrent_parameters", "parameters.model_parameters"
WRONG = edited(edited(RIGHT, "cells.rnn_step", "np.tanh", "np.sin"), COUNT, first="hidden_size += 1")
REUSED = "this ruling was not worked out again"


@pytest.fixture(scope="module")
def release(engine_release):
    return open_release(engine_release)


@pytest.fixture(scope="module")
def judges(release):
    with closing(LocalJudges(Setup(str(release.private), Limits(seconds=1)), 1)) as judges:
        yield judges


@pytest.fixture(scope="module")
def mark(release, judges):
    def mark(files, parts=None, release=release):
        modules = find_modules({name: text.encode() for name, text in files.items()}, release.manifest.points)
        return result_of("ada", release, modules, judges, parts)

    return mark


def lost(result):
    return [each.name for each in result.exercises if each.score < each.max_score]


@pytest.mark.parametrize(
    "code",
    [
        "def f(): np.kept = 1",
        "def f(): setattr(np, 'kept', 1)",
        "def f(): np.__dict__['kept'] = 1",
        "def f(): np.set_printoptions(precision=2)",
        "from numpy import save as keep",
        "class A:\n    def f(self): open('kept', 'w')",
        "def f(): import threading",
        "import importlib",
        "def f(: pass",
    ],
)
def test_code_that_may_leave_something_behind_is_not_plain(code):
    assert names_if_plain(compile_module("a.py", code.encode())) is None


def test_the_reference_is_plain():
    assert all(names_if_plain(compile_module(name, text.encode())) for name, text in RIGHT.items())


@pytest.mark.parametrize(
    ("leaves", "needs"),
    [
        ("KEPT.append(1)", "KEPT[0]"),
        ("import math; math.kept = 1", "import math; math.kept"),
        ("open('kept', 'w').close()", "open('kept').close()"),
        ("import random; random.seed(7)", "import random; assert random.getstate() == random.Random(7).getstate()"),
    ],
)
def test_what_one_exercise_leaves_behind_earns_no_pass_in_the_next(mark, leaves, needs):
    files = edited(edited(solved(["parameters"]), COUNT, first=leaves), MODEL, first=needs)
    result = mark({"parameters.py": f"KEPT = []\n{files['parameters.py']}"})
    assert [name for name in lost(result) if name.unit == "parameters"] == [MODEL]


def test_plain_code_that_is_too_slow_to_share_a_process_keeps_its_marks(mark):
    files = edited(RIGHT, COUNT, first="sum(range(300_000))")  # some 5 ms in each of its calls
    assert not lost(mark(files))


def test_a_large_table_is_not_counted_again_each_time_its_module_loads(mark):
    table = "import numpy as np\nTABLE = np.zeros((400_000, 100))\n"  # 305 MB
    assert to_json(mark(RIGHT | {"parameters.py": RIGHT["parameters.py"] + table})) == to_json(mark(RIGHT))


@pytest.mark.parametrize(
    ("imports", "own"),
    [
        ("from lin import same  # it is in tools/", {"tools/lin.py": "same = int"}),
        (
            "from utils import fresh; same = fresh('lin').same",
            {"utils.py": "from importlib import import_module as fresh", "lin.py": "same = int"},
        ),
    ],
)
def test_plain_code_gets_the_modules_that_it_gets_in_the_kit(mark, imports, own):
    files = edited(RIGHT, COUNT, first="biases = same(biases)")
    assert not lost(mark(files | own | {"parameters.py": f"{imports}\n{files['parameters.py']}"}))


def stamped(parts):
    """So that the result shows which units were not run."""
    for rulings in parts.values():
        rulings[0].notes.append(f"{rulings[0].result.name.unit}: {REUSED}")
    return parts


def reused(result):
    return sorted(note.partition(":")[0] for note in result.notes if REUSED in note)


@pytest.fixture(scope="module")
def earlier(mark):
    mark(WRONG, parts := {})
    return to_json(parts)


def parts_of(earlier):
    return from_json(earlier, Parts)


def test_a_resubmission_runs_the_changed_module_alone_with_the_same_result(mark, earlier):
    files = WRONG | {"parameters.py": edited(RIGHT, MODEL, first="1 / 0")["parameters.py"]}
    assert to_json(mark(files, parts_of(earlier))) == to_json(mark(files))
    assert reused(mark(files, stamped(parts_of(earlier)))) == ["cells", "padding"]


def test_a_module_is_run_again_with_the_one_that_it_imports(mark):
    files = RIGHT | {"padding.py": f"from exercises import parameters\n{RIGHT['padding.py']}"}
    mark(files, parts := {})
    assert reused(mark(edited(files, COUNT, first="pass"), stamped(parts))) == ["cells"]


def test_after_a_hang_all_is_run_again_and_nothing_is_kept(mark, earlier):
    files = WRONG | {"padding.py": f"while True: pass\n{RIGHT['padding.py']}"}
    assert not reused(mark(files, parts := stamped(parts_of(earlier))))
    assert not parts


@pytest.mark.parametrize(
    ("changed", "left_alone"),
    [("grading_tests/hidden/test_padding.py", ["cells", "parameters"]), ("exercises/given.py", [])],
)
def test_a_correction_runs_the_units_that_it_touches(mark, release, tmp_path, changed, left_alone):
    private = shutil.copytree(release.private, tmp_path / "private")
    with (private / "course" / changed).open("a") as file:
        file.write("# corrected\n")
    seal(private, release.manifest.points, release.manifest.seed, release)
    mark(RIGHT, parts := {})
    assert reused(mark(RIGHT, stamped(parts), open_release(private))) == left_alone
