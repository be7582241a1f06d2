"""Each version of a student's work is kept, and one that lowers a mark waits for the instructor."""

import shutil
from dataclasses import replace

import pytest

from autograder.data.holds import Ground, Hold
from autograder.data.ids import ExerciseId
from autograder.data.limits import Limits
from autograder.data.receipt import RECEIPT
from rnnlab.grading import versions
from tests.classroom.samples import (
    CARELESS,
    HALF,
    LAYER,
    MODEL,
    RIGHT,
    failing_on,
    grades,
    held,
    override,
    page_text,
    rows,
    scores,
    zipped,
)
from tests.support import edited, read_result, snapshot, write


@pytest.fixture
def hand_in(grade, tmp_path, out):
    """Grades a folder that holds just these modules, by student, or these files, by path."""

    def run(files=(), options=(), **modules):
        shutil.rmtree(tmp_path / "class", ignore_errors=True)
        files = dict(files) | {f"{student}/parameters.py": text for student, text in modules.items()}
        return grade(write(tmp_path / "class", files), out, **dict(options))

    return run


def kept(out, student):
    return [(row["version"], row["counts"], row["score"]) for row in rows(out / "versions" / student / "marks.csv")]


def test_better_work_counts_and_the_earlier_is_kept(hand_in, out):
    hand_in(ada=HALF)
    assert hand_in(ada=RIGHT).replaced == [("ada", "total", 4, 8)]
    assert (scores(out), held(out)) == ({"ada": 8}, {})
    assert kept(out, "ada") == [("1", "no", "4.0"), ("2", "yes", "8.0")]
    assert [(out / f"versions/ada/{number}/parameters.py").read_text() for number in (1, 2)] == [HALF, RIGHT]


def test_worse_work_waits_until_a_version_is_chosen(hand_in, out):
    hand_in(ada=RIGHT, bo=RIGHT, cy=RIGHT)
    late = {"ada/parameters.py": HALF, "bo/essay.pdf": "%PDF", "cy/parameters.py": HALF}
    hand_in(late)
    assert scores(out) == {"ada": 8, "bo": 8, "cy": 8}
    assert "version 2 and earns 4, but version 1 earns 8" in held(out)["ada"]
    assert "essay.pdf" in held(out)["bo"] and "bo,version,1,REASON" in held(out)["bo"]
    assert "Waiting for your instructor: model_parameters." in page_text(out, "ada")
    assert "essay.pdf" in page_text(out, "bo") and "overrides.csv" not in page_text(out, "bo")
    before = snapshot(out)
    assert hand_in(late).graded == [] and snapshot(out) == before

    override(out, "ada,version,2,The last one counts.", "bo,version,1,Wrong file.", "cy,version,1,The best counts.")
    assert (held(out), scores(out)) == ({}, {"ada": 4, "bo": 8, "cy": 8})
    assert "chose version 2 of your work. The last one counts." in page_text(out, "ada")
    hand_in(late | {"ada/parameters.py": RIGHT, "cy/parameters.py": CARELESS})
    assert (list(held(out)), scores(out)) == (["cy"], {"ada": 4, "bo": 8, "cy": 8})


def test_a_higher_total_that_loses_an_exercise_waits_too(hand_in, out):
    hand_in(ada=HALF)
    hand_in(ada=edited({"parameters.py": RIGHT}, LAYER, "raise ValueError", "raise KeyError")["parameters.py"])
    assert scores(out)["ada"] > 4 and f"earns 4, with more in {LAYER}" in held(out)["ada"]


def test_an_older_download_does_not_undo_a_newer_one(hand_in, out):
    for module in (HALF, RIGHT, HALF):
        hand_in(ada=module)
    assert scores(out) == {"ada": 8} and "ada" in held(out)
    assert hand_in(ada=RIGHT).graded == []
    assert held(out) == {} and len(kept(out, "ada")) == 2


def test_a_grader_fault_on_a_rerun_leaves_the_mark(hand_in, out):
    hand_in(ada=HALF)
    before = snapshot(out)
    assert hand_in(ada=HALF, options={"only": ["ada"], "alter": failing_on(HALF)}).faults == ["ada"]
    assert scores(out) == {"ada": 4} and "version 1 earns 4" in held(out)["ada"]
    assert "provisional" in page_text(out, "ada") and "hidden check" not in page_text(out, "ada")
    hand_in(ada=HALF)
    assert snapshot(out) == before


def test_a_limit_that_is_forgotten_on_a_rerun_lowers_nothing(hand_in, out):
    def out_of_time(job, judgement):
        judgement.exercises[0].score = 0.0
        return judgement

    hand_in(ada=HALF, options={"limits": Limits(seconds=99)})
    hand_in(ada=HALF, options={"alter": out_of_time})
    assert scores(out) == {"ada": 4} and "the same code, graded again, is version 2 and earns 0" in held(out)["ada"]
    hand_in(ada=HALF, options={"limits": Limits(seconds=99)})
    assert held(out) == {}


def test_a_correction_lowers_a_mark_with_no_hold_and_regrades_every_version(hand_in, corrected, out):
    hand_in(ada=CARELESS, bo=CARELESS)
    hand_in(ada=CARELESS, bo=CARELESS + "# tidied", options={"release": corrected})
    assert (scores(out), held(out)) == ({"ada": 3.25, "bo": 3.25}, {})
    assert kept(out, "ada") == [("1", "yes", "3.25")]
    assert kept(out, "bo") == [("1", "no", "3.25"), ("2", "yes", "3.25")]


def test_a_log_or_the_kits_own_files_make_no_version(hand_in, tiny_release, out):
    kit = {f"ada/{name}": data for name, data in snapshot(tiny_release / "student").items()}
    for log in ("one run", "two runs"):
        hand_in(
            kit | {"ada/exercises/parameters.py": HALF, "ada/exercises/debug.log": log, f"ada/exercises/{RECEIPT}": log}
        )
    assert snapshot(out / "versions/ada/1").keys() >= {"parameters.py", RECEIPT}
    assert [path.name for path in out.glob("versions/ada/*/*.py")] == ["parameters.py"]


def test_a_data_file_that_is_left_out_lowers_nothing(hand_in, out):
    line = "open(__file__.replace('parameters.py', 'gates.json')).close()"
    reading = edited({"parameters.py": HALF}, LAYER, first=line)["parameters.py"]
    hand_in({"ada/gates.json": "{}"}, ada=reading)
    hand_in(ada=reading)
    assert scores(out) == {"ada": 4} and "but version 1 earns 4" in held(out)["ada"]
    assert (out / "versions/ada/1/gates.json").read_text() == "{}"


def test_files_of_any_name_are_kept_apart(hand_in, out):
    files = {"a/parameters.py": RIGHT, "A/parameters.py": HALF, f"{'é' * 200}.py": "1", "x\x1b.py": "2"}
    hand_in({"ada.zip": zipped(files)})
    kept = [data for name, data in snapshot(out / "versions/ada/1").items() if name != ".parts.json"]
    assert sorted(kept) == sorted(text.encode() for text in files.values())


def test_kept_files_are_never_written_over(hand_in, out):
    hand_in(ada=HALF)
    for name in ("versions/ada/history.json", "results/ada.json"):
        (out / name).unlink()
    hand_in(ada=RIGHT)
    assert [(out / f"versions/ada/{number}/parameters.py").read_text() for number in (1, 2)] == [HALF, RIGHT]


@pytest.mark.parametrize("ground", [Ground.UNREADABLE, Ground.SURROUNDINGS, Ground.TOO_SLOW])
def test_a_judges_hold_outlasts_a_rerun_and_unread_code_gets_no_zero(hand_in, out, monkeypatch, ground):
    def holding(*arguments, result_of=versions.result_of):
        return replace(result_of(*arguments), holds=[Hold(ground, "the cause", (ExerciseId(MODEL),))])

    with monkeypatch.context() as patch:
        patch.setattr(versions, "result_of", holding)
        hand_in(ada=HALF)
    assert hand_in(ada=HALF).graded == []
    if ground is Ground.SURROUNDINGS:  # as when a receipt showed it, and is missing now
        assert hand_in(ada=HALF, options={"only": ["ada"]}).graded == ["ada"]
    assert read_result(out, "ada")["attention"] == ["the cause"]
    unread = ground is Ground.UNREADABLE
    assert grades(out)["ada"][MODEL] == ("" if unread else "0.0")
    assert ("0 / 4" in page_text(out, "ada")) is not unread
    override(out, "ada,total,6,Looked at.")
    assert held(out) == {} and grades(out)["ada"][MODEL] == ("" if unread else "0.0")
