"""The kit, as a student uses it."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import CORE, edited, lost, read_result, rnnlab, solved, write

# A student has neither rnnlab nor its libraries. These names fail to import, and the kit's own packages come first.
ABSENT = ("rnnlab", "solutions", "hypothesis", "msgspec", "rich", "typer", "jinja2", "torch", "matplotlib")
GRU = ("cells.gru_step", "(1 - z) * h + z * g", "z * h + (1 - z) * g")


@pytest.fixture
def kit(release, tmp_path):
    folder = tmp_path / "my kit"
    shutil.unpack_archive(release / "student.zip", folder)
    absent = write(tmp_path / "absent", {f"{name}.py": "raise ModuleNotFoundError(__name__)" for name in ABSENT})

    def run(*arguments, files=None, typed="", module="pytest", cwd=".", **env):
        write(folder / "exercises", files or {})
        env = {**os.environ, "PYTHONPATH": str(absent), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200", **env}
        command = [sys.executable, "-m", module, *arguments]
        done = subprocess.run(command, cwd=folder / cwd, env=env, input=typed, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    run.folder = folder
    return run


def test_the_untouched_kit_says_where_to_start(kit):
    status, text = kit()
    line = (kit.folder / "exercises/cells.py").read_text().split("def sigmoid")[0].count("\n") + 1
    assert status == 1
    assert len(text.splitlines()) < 60
    assert f"Next: exercises/cells.py, line {line} (sigmoid)" in text
    assert "0 of 100 points" in text
    assert "not yet the mark" in (kit.folder / "README.md").read_text()


def test_the_solved_kit_passes_from_any_folder(kit):
    for cwd in (".", "exercises"):
        status, text = kit(files=solved(CORE), cwd=cwd)
        assert (status, "30 passed" in text, "100 of 100 points" in text) == (0, True, True), text


def test_a_kit_that_cannot_unpack_its_engine_runs_it_from_the_zip(kit):
    write(kit.folder, {"autograder/__pycache__": "a file is in the way"})
    text = kit("-k", "gru_step", files=edited(solved(), *GRU))[1]
    assert "^^^" in text and "as PyTorch's does" in text and "Warning" not in text, text


def test_a_kit_whose_unpacked_engine_was_copied_only_in_part_unpacks_the_rest(kit):
    kit("-k", "sigmoid")
    [unpacked] = kit.folder.glob("autograder/__pycache__/*/explain")
    (unpacked / "advice.py").unlink()
    (unpacked / "wording.py").write_text("")
    text = kit("-k", "gru_step", files=edited(solved(), *GRU))[1]
    assert "^^^" in text and "as PyTorch's does" in text, text


def test_a_failure_shows_the_input_the_diagnosis_and_the_prints(kit):
    files = edited(edited(solved(CORE), *GRU), "cells.gru_step", first="print('I was here')")
    status, text = kit(files=files)
    assert status == 1
    assert all(part in text for part in ("for gru_step(x=np.array([[", "expected", "PyTorch", "pytest -k gru_step")), (
        text
    )
    assert text.count("I was here") == 1
    assert "Traceback" not in text and "FAILURES" not in text


def test_k_and_x_work_as_usual(kit):
    assert "1 passed, 29 deselected" in kit("-k", "lstm_step", files=edited(solved(), *GRU))[1]
    assert "1 failed, 7 passed" in kit("-x")[1]
    assert "2 passed" in kit("exercises/parameters.py")[1]


def test_a_mistyped_name_gets_the_nearest_and_a_failure_points_to_a_hint(kit):
    assert "no exercise or unit 'sigmod'. Did you mean sigmoid?" in kit("-k", "sigmod")[1]
    text = kit("-k", "cells.readout or paddding")[1]
    assert "1 failed" in text and "Did you mean padding?" in text and "python hint.py readout" in text


def test_pdb_opens_in_the_students_function(kit):
    files = edited(solved(), "cells.lstm_bias", first="mine = 6 * 7\n1 / 0")
    text = kit("-k", "lstm_bias", "--pdb", files=files, typed="p mine * 1000\nc\n")[1]
    assert "42000" in text


def test_pdb_offers_the_call_that_gave_a_wrong_value(kit):
    text = kit("-k", "gru_step", "--pdb", files=edited(solved(), *GRU), typed="p function.__name__.upper()\nc\n")[1]
    assert "GRU_STEP" in text


def test_a_wrong_helper_is_to_be_fixed_first(kit):
    text = kit("-k", "lstm_step", files=edited(solved(), "cells.sigmoid", "z >= 0", "z < 0"))[1]
    assert "It calls sigmoid" in text
    assert "pytest -k sigmoid" in text


@pytest.mark.parametrize(
    "code", ["while True:\n    try:\n        while True: pass\n    except: pass", "time.sleep(99)"]
)
def test_an_endless_loop_ends_in_a_message(kit, code):
    status, text = kit("-k", "cells", files=edited(solved(), "cells.lstm_bias", first=f"import time\n{code}"))
    assert (status, "endless loop" in text, "1 failed, 7 passed" in text) == (1, True, True), text


def test_the_students_own_tests_keep_their_tracebacks(kit):
    write(kit.folder, {"test_mine.py": "def test_mine():\n    assert 1 + 1 == 3\n"})
    assert "assert (1 + 1) == 3" in kit("test_mine.py")[1]


def test_a_console_without_unicode_gets_plain_letters(kit):
    text = kit(files=edited(solved(), *GRU), PYTHONIOENCODING="cp1252")[1]
    assert "x gru_step" in text
    assert "\\u" not in text


def test_hand_in_warns_of_what_the_grader_forgives(kit, release, tmp_path):
    files = edited(solved(CORE), "cells.lstm_bias", first="from scipy import special")
    files = edited(files, "padding.coverage", first="x = (")
    files["Sampling (1).py"] = files.pop("sampling.py") + "\ninput()\n"
    files = edited(files, "cells.gru_step", first="breakpoint()")
    files["given.py"] = "PAD = 9"
    (kit.folder / "exercises/sampling.py").unlink()
    status, text = kit(module="hand_in", files=files)
    assert status == 0
    assert all(part in text for part in ("scipy cannot be used", "never closed", "read as sampling.py", "input()")), (
        text
    )
    assert "given.py was changed" in text and "2 unsolved" in text
    assert "exercises/cells.py" in zipfile.ZipFile(kit.folder / "exercises.zip").namelist()
    write(tmp_path / "class", {"ada.zip": (kit.folder / "exercises.zip").read_bytes()})
    rnnlab("grade", release, tmp_path / "class", "--out", tmp_path / "out")
    assert list(lost(read_result(tmp_path / "out", "ada"))) == ["cells.lstm_bias", "padding.coverage"]


def test_without_torch_the_other_units_are_still_handed_in(release_of, tmp_path):
    kit = shutil.copytree(release_of("forecasting") / "student", tmp_path / "kit")
    script = "import runpy, sys; sys.modules['torch'] = None; runpy.run_path('hand_in.py', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script], cwd=kit, capture_output=True, text=True)
    assert "torch is not installed" in done.stdout and "Wrote exercises.zip" in done.stdout, done.stderr


def test_the_kit_points_at_a_slip_and_its_search_changes_no_file(kit):
    code = """import os
def readout(h, W, b):
    old, notes = "scratch", "notes"
    if os.path.exists(old):
        os.remove(old)
    print("called")
    scores = h @ W - b
    return scores
"""
    (kit.folder / "notes").write_text("mine")
    _, text = kit("-k", "readout", files={"cells.py": code})
    assert "7 │" in text and "h @ W + b" not in text
    assert (kit.folder / "notes").read_text() == "mine"
    assert text.count("called") == 1
