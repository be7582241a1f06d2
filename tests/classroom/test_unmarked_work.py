"""Work that may lie outside the modules is never a silent loss, and what is beside the point holds nobody."""

import os
import socket
import tracemalloc

import pytest

from autograder.judge import open_release
from rnnlab.intake.finding_work import require_modules
from rnnlab.intake.reading import read_submission
from rnnlab.intake.sizes import Sizes
from tests.classroom.packing import docx, notebook, patched, tarred
from tests.classroom.samples import HALF, LAYER, MODEL, RIGHT, STUB, grades, override, zipped
from tests.support import snapshot, write

MODULE = "exercises/parameters.py"
WORK = {MODULE: RIGHT}
DEFLATE64 = patched(zipped(WORK), 10, "<H", 9)
HIDING_PLACES = {
    "work.tar.gz": (tarred(WORK), "work.tar.gz"),
    "work.tgz": (tarred(WORK)[:-20], "cut short"),
    "work.tar": (tarred({"hw.ipynb": notebook(RIGHT)}, ""), "work.tar/hw.ipynb has code for"),
    "work.7z": (b"7z", "work.7z is a kind of file that cannot be read"),
    "work.RAR": (b"Rar!", "work.RAR is a kind"),
    "work.tar.zst": (b"(", "work.tar.zst is a kind"),
    "parameters.py.gz": (b"\x1f", "parameters.py.gz is a kind"),
    "windows.zip": (DEFLATE64, "Deflate64"),
    "secret.zip": (patched(zipped(WORK), 8, "<H", 1), "encrypted"),
    "cut.zip": (zipped(WORK)[:-30], "damaged"),
    "deep.zip": (zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(WORK)})})}), "other zips"),
    "large.zip": (zipped(WORK | {"data.bin": bytes(2**22)}), "--max-size"),
    "parameters.ipynb": (notebook("x = 1", "%%writefile parameters.py\n" + RIGHT), "parameters.ipynb has code for"),
    "cut.ipynb": (notebook(RIGHT)[:-5], "cut.ipynb cannot be read"),
    "answers.docx": (docx(RIGHT), "answers.docx has code for"),
    "answers.txt": (RIGHT.replace("\n", "\r\n"), "answers.txt has code for"),
    "hw1.py": (RIGHT, "hw1.py has code for"),
}


@pytest.fixture
def holds(tiny_release, tmp_path):
    def of(files, links=(), release=tiny_release):
        write(tmp_path, files)
        for name in links:
            (tmp_path / name).symlink_to(os.__file__)
        return require_modules(open_release(release), read_submission(tmp_path, Sizes(megabytes=3))).holds

    return of


@pytest.mark.parametrize("place", HIDING_PLACES)
@pytest.mark.parametrize(("module", "unfinished"), [(STUB, {LAYER, MODEL}), (HALF, {MODEL})], ids=["stubs", "half"])
def test_unfinished_exercises_are_held_if_the_work_may_lie_elsewhere(holds, place, module, unfinished):
    content, cause = HIDING_PLACES[place]
    [hold] = holds({MODULE: module, place: content})
    assert cause in hold.cause
    assert unfinished <= set(hold.exercises)


def test_nothing_holds_a_module_that_is_all_attempted(holds):
    assert holds(WORK | {place: content for place, (content, _) in HIDING_PLACES.items() if place != "cut.ipynb"}) == []


@pytest.mark.parametrize(
    ("files", "links", "cause"),
    [
        ({MODULE: STUB, "scan.pdf": "%PDF"}, [], "no exercise is begun in the .py files, and scan.pdf"),
        ({MODULE: STUB}, ["mine"], "mine is a link"),
        ({"old/parameters.py": RIGHT}, ["parameters.py"], "parameters.py is a link"),
        ({"parameters.py": HALF}, ["exercises"], "exercises is a link"),
        ({MODULE: "from .counting import *"}, ["exercises/counting.py"], "the code needs counting.py"),
        ({MODULE: RIGHT + "open('gates.json')"}, ["exercises/gates.json"], "the code needs gates.json"),
        ({"parameters.py": RIGHT, "later.zip": DEFLATE64}, [], "Deflate64"),
        ({"parameters.py": RIGHT, "exercises (1).rar": "Rar!"}, [], "exercises (1).rar"),
        ({"parameters.py": RIGHT + "# tidied", "work.tgz": tarred(WORK)}, [], "may be the later one"),
    ],
)
def test_what_is_named_or_placed_like_the_work_is_held(holds, files, links, cause):
    [hold] = holds(files, links)
    assert cause in hold.cause


@pytest.mark.parametrize(
    ("files", "links"),
    [
        ({MODULE: HALF, "report.pdf": "%PDF", "report.docx": docx("I ran out of time.")}, ["data"]),
        ({MODULE: HALF, "data.tgz": tarred({"a.csv": "1"}), "words.csv.gz": "", "old.ipynb": notebook(STUB)}, []),
        ({"parameters.py": RIGHT, "data.zip": "PK", "data.7z": "", "glove.zip": zipped({"a": bytes(2**22)})}, []),
        ({MODULE: RIGHT + "    raise NotImplementedError\n", "data.7z": ""}, []),
        ({"parameters.py": STUB, "work.tgz": tarred(WORK)}, []),
        (WORK, ["parameters.py", "exercises/latest", "exercises/unused.py"]),
    ],
)
def test_what_is_beside_the_point_holds_nobody(holds, files, links):
    assert holds(files, links) == []


def test_searching_a_long_definition_takes_little_memory(holds):
    tracemalloc.start()
    try:
        assert holds({MODULE: HALF, "long.py": "def model_parameters():" + "\n x" * 300_000})
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_the_untouched_kit_of_every_unit_holds_nobody(whole_release):
    files = read_submission(whole_release / "student", Sizes())
    assert sum(path.endswith(".ipynb") for path in files) >= 13
    modules = require_modules(open_release(whole_release), files)
    assert (modules.holds, modules.notebooks) == ([], [])


def test_in_a_class_strays_cost_nothing_and_a_look_ends_a_hold(grade, tiny_release, tmp_path, monkeypatch):
    write(tmp_path / "class/ada", WORK)
    (tmp_path / "class/ada/exercises/answers").symlink_to(tiny_release / "private/course/solutions")
    os.mkfifo(tmp_path / "class/ada/exercises/log.txt")
    monkeypatch.chdir(tmp_path / "class/ada")  # a socket's path must be short
    with socket.socket(socket.AF_UNIX) as stray:
        stray.bind("kernel.sock")
    write(tmp_path / "class/bo", snapshot(tiny_release / "student") | {MODULE: HALF, "work.zip": DEFLATE64})

    def marks():
        grade(tmp_path / "class", tmp_path / "out")
        return {
            name: (row["score"], "Deflate64" in row.get("note", "")) for name, row in grades(tmp_path / "out").items()
        }

    assert marks() == {"ada": ("8.0", False), "bo": ("4.0", True)}
    assert grades(tmp_path / "out")["ada"]["note"] == ""
    override(tmp_path / "out", f"bo,{MODEL},4,It was in the zip.")
    assert marks() == {"ada": ("8.0", False), "bo": ("8.0", False)}
