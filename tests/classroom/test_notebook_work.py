"""Notebooks and scripts as they are handed in: their marks, their lines, and the written answers in them."""

import base64
import json
import shutil
import subprocess
import sys
import tracemalloc
from contextlib import closing

import nbformat
import pytest

from autograder.judge import (
    RECEIPT_TYPE,
    CodeCell,
    Job,
    Limits,
    LocalJudges,
    NotebookCode,
    Questionnaire,
    SavedCell,
    Setup,
    open_release,
)
from autograder.judge.notebooks import read_confined
from autograder.proof.edits import split
from autograder.runner.notebook.magics import TRANSFORMER
from autograder.sandbox.sandboxes import Sandboxes
from benchmarks.notebooks import forms_of
from benchmarks.synthetic_class import synthetic_class
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.versions import graded_code
from rnnlab.intake.answers import read_answers
from rnnlab.intake.finding_work import require_modules
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.reading import read_submission
from rnnlab.intake.sizes import Sizes
from tests.classroom.packing import notebook
from tests.classroom.samples import CARELESS, HALF, LAYER, MODEL, RIGHT, STUB, held, page_text, scores
from tests.support import write

MODULE, FIRST, SECOND = "exercises/parameters.py", "parameters.question_1", "parameters.question_2"
PNG = b"\x89PNG and so on"
ENCODED = base64.b64encode(PNG).decode()
TRAINS = "from google.colab import drive\n!pip install torch\nwhile True:\n    pass"
SLIP = "def _times(a, b):\n    return a + b"
USES_IT = RIGHT.replace("def recurrent_parameters", "def _layer") + (
    "\ndef recurrent_parameters(*args, **kwargs):\n    return _times(_layer(*args, **kwargs), 1)"
)


def in_format_3(source):
    sheet = nbformat.v3.new_worksheet(cells=[nbformat.v3.new_code_cell(source)])
    return nbformat.v3.writes_json(nbformat.v3.new_notebook(worksheets=[sheet]))


@pytest.fixture(scope="module")
def graded(grade, tiny_release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    workbook = (tiny_release / "student/parameters.ipynb").read_bytes()
    students = {
        "cells": {"Untitled3.ipynb": notebook(TRAINS, RIGHT, 'check("x")', split(STUB, "model_parameters")[1])},
        "written": {"hw.ipynb.txt": notebook(f"%%writefile parameters.py\n{RIGHT}"), MODULE: STUB},
        "script": {"hw1.py": f"{RIGHT}\nwhile True:\n    pass".encode("utf-16")},
        "export": {"parameters.py": f"# In[1]:\n\nget_ipython().system('ls')\n{RIGHT}\nwhile True:\n    pass"},
        "renamed": {"hw1.py": notebook(RIGHT)},
        "old": {"hw.ipynb": in_format_3(RIGHT)},
        "helper": {"hw.ipynb": notebook("from mine import _times", USES_IT), "mine.py": SLIP.replace("+", "*")},
        "workbook": {MODULE: RIGHT, "parameters.ipynb": workbook, "student.ipynb": notebook(STUB)},
        "torn": {MODULE: HALF, "hw.ipynb": notebook(RIGHT)[:-9]},
        "torn too": {MODULE: RIGHT, "hw.ipynb": notebook(RIGHT)[:-9]},
        "mended": {"hw.ipynb": notebook("K = [2]", USES_IT + "\ndef _times(a, b):\n    return a * K[0]", "K[0] = 1")},
        "both": {MODULE: RIGHT, "hw.ipynb": notebook(CARELESS)},
        "slip": {"hw.ipynb": notebook("x = 1", f"%%time\n\n{SLIP}", USES_IT)},
        "raises": {"hw.ipynb": notebook("x = 1", RIGHT, "\ndef model_parameters(*a, **k):\n    return a[99]")},
        "typo": {"hw.ipynb": notebook(HALF, "# mine\ndef model_parameters(*a):\n    return (1 +")},
    }
    for name, files in students.items():
        write(folder / "class" / name, files)
    grade(folder / "class", folder / "out")
    return folder / "out"


def result(out, student):
    return json.loads(next(out.glob(f"*/{student}.json")).read_text())


def test_right_work_gets_its_marks_wherever_it_lies(graded):
    right = ["cells", "written", "script", "export", "renamed", "old", "helper", "workbook", "both", "torn too"]
    assert {name: scores(graded)[name] for name in right} == dict.fromkeys(right, 8)
    assert held(graded).keys() == {"torn", "torn too", "both", "mended"}
    assert "uses K as it is set in hw.ipynb, cell 1, line 1, but hw.ipynb, cell 3" in held(graded)["mended"]
    assert "hw.ipynb cannot be read: it is damaged or cut short" in held(graded)["torn"]
    assert "hw.ipynb has other code for recurrent_parameters" in held(graded)["both"]


def test_lines_are_given_by_cell(graded):
    layer = result(graded, "slip")["exercises"][0]
    assert layer["lines"] == [{"file": "hw.ipynb", "line": 4, "cell": 2}]
    assert "line 3 of cell 3 raises IndexError" in result(graded, "raises")["exercises"][1]["diagnosis"]
    assert [(each["cell"], each["line"]) for each in layer["repairs"]] == [(2, 4)]
    assert "hw.ipynb, cell 2: look at line 4" in page_text(graded, "slip")
    assert "hw.ipynb, cell 3, line 3, in model_parameters" in page_text(graded, "raises")
    assert "hw.ipynb, cell 2, line 3: '(' was never closed" in page_text(graded, "typo")
    assert not any("parameters.py," in page_text(graded, name) for name in ("slip", "raises", "typo"))


def test_the_marked_code_is_kept(graded):
    [version] = (outputs := GradedFolder(graded)).history("cells").versions
    code = graded_code(outputs, "cells", version, [exercise.name for exercise in version.result.exercises])
    assert b"def model_parameters" in code["parameters.py"] and b"drive" not in code["parameters.py"]
    nbformat.read(graded / "versions/cells/1/Untitled3.ipynb", 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("<!DOCTYPE html>", "a web page"),
        ('{"cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "its cells are not those of a notebook"),
        ('{"nbformat": 3}', "its cells are not those of a notebook"),
        ('{"cells":' + "[" * 100_000, "damaged"),
        (notebook(*[""] * 10_001), "more than 10,000 cells"),
        (notebook("x" * 2**21), "more than 1 MB of code"),
        (notebook("print(1)"), "hw.ipynb defines none of the exercises"),
    ],
    ids=range(9),
)
def test_a_notebook_that_cannot_be_used_names_the_cause(tiny_release, tmp_path, content, cause):
    write(tmp_path, {"hw.ipynb": content})
    with pytest.raises(Unreadable, match=cause):
        require_modules(open_release(tiny_release), read_submission(tmp_path, Sizes(python_megabytes=1)))


def test_long_outputs_are_passed_over(tmp_path):
    cell = {"cell_type": "code", "source": RIGHT, "outputs": [{"text": ["1\n"] * 1_000_000}]}
    write(tmp_path, {"hw.ipynb": json.dumps({"cells": [cell]})})
    tracemalloc.start()
    try:
        assert len(read_submission(tmp_path, Sizes())["hw.ipynb"]) < 5000
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()


def text(source, **more):
    return {"cell_type": "markdown", "source": source, "metadata": {}} | more


@pytest.fixture
def answered(tiny_release):
    """The workbook with these cells in the place of its first answer's."""

    def with_cells(*cells, ids=True):
        stored = json.loads((tiny_release / "student/parameters.ipynb").read_text())
        at = [cell["id"] for cell in stored["cells"]].index("parameters-question-1")
        stored["cells"][at : at + 1] = [stored["cells"][at] | cells[0], *cells[1:]]
        for cell in () if ids else stored["cells"]:
            cell.pop("id", None)
            cell["metadata"] = {"id": "Xy12"}
        return json.dumps(stored)

    return with_cells


@pytest.fixture
def answers(tiny_release, tmp_path):
    def of(files):
        write(tmp_path, files)
        return read_answers(open_release(tiny_release), read_submission(tmp_path, Sizes()))

    return of


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([{}], None),
        ([{"source": "Four gates."}], "Four gates."),
        ([{"source": "YOUR ANSWER HERE\n\nFour gates."}], "Four gates."),
        ([{"source": "**Question 1**: four."}], "**Question 1**: four."),
        ([{}, text("Four."), text("## Why\nGates.")], "Four.\n\n## Why\nGates."),
        ([{"cell_type": "code", "source": "4 * 3"}, text("So 12.")], "```\n4 * 3\n```\n\nSo 12."),
    ],
)
def test_an_answer_is_all_that_follows_its_question(answered, answers, cells, expected, ids):
    found = answers({"any name.ipynb": answered(*cells, ids=ids)})
    assert (found.texts, found.holds) == ({FIRST: expected} if expected else {}, [])


def as_colab_export(stored):
    parts = ['"""hw.ipynb\n\nAutomatically generated by Colab.\n"""']
    for cell in json.loads(stored)["cells"]:
        source = "".join(cell["source"])
        if source.startswith("%%"):
            lines = ["Commented out IPython magic to ensure Python compatibility.", *source.split("\n")]
            source = "\n".join(f"# {line}" for line in lines)
        parts.append(source if cell["cell_type"] == "code" else f'"""{source}\n"""')
    return "\n\n".join(parts).replace('\n"""\n\n"""', "\n\n")


def as_jupyter_export(stored):
    from nbconvert import PythonExporter

    return PythonExporter().from_notebook_node(nbformat.reads(stored, 4))[0]


@pytest.mark.parametrize("export", [as_colab_export, as_jupyter_export])
def test_an_export_has_the_same_answer(answered, answers, export):
    stored = answered({"source": "Four gates,\nnot one.\n\n- so 4"})
    assert answers({"hw.py": export(stored)}).texts == {FIRST: "Four gates,\nnot one.\n\n- so 4"}
    assert answers({"hw.ipynb": stored}).holds == []  # beside its export


def test_rival_answers_are_both_shown(answered, answers):
    files = {"a.ipynb": answered({"source": "Old."}), "a-Copy1.ipynb": answered({"source": "New."})}
    found = answers(files | {"blank.ipynb": answered({})})
    assert found.texts == {FIRST: "[From a.ipynb]\n\nOld.\n\n[From a-Copy1.ipynb]\n\nNew."}
    assert [hold.exercises for hold in found.holds] == [(FIRST,)]


@pytest.mark.parametrize(
    "cell",
    [
        {"source": "![](attachment:my%20plot.png)", "attachments": {"my plot.png": {"image/png": ENCODED}}},
        {"source": f"![image.png](data:image/png;base64,{ENCODED})"},
        {"source": '<img width="50" src="plots/a.png">'},
        {"source": "plot()", "cell_type": "code", "outputs": [{"data": {"image/png": ENCODED}}]},
    ],
)
def test_pictures_are_kept(answered, answers, cell):
    found = answers({"hw.ipynb": answered(cell), "plots/a.png": PNG})
    [name] = (name for name, data in found.files.items() if data == PNG)
    assert found.texts[FIRST].endswith(f"[Picture: {name}]") and not found.holds


def test_what_cannot_be_read_holds_the_question(answered, answers):
    found = answers({"hw.ipynb": answered({"source": "![](gone.png)"})})
    assert "gone.png could not be kept" in found.texts[FIRST] and found.holds
    [hold] = answers({"hw.ipynb": json.dumps({"cells": [text("## Question one\nFour.")]})}).holds
    assert "fits none of the questions" in hold.cause and FIRST in hold.exercises


@pytest.mark.parametrize(
    "files",
    [
        {"hw.ipynb": json.dumps({"cells": [text("**Q1.** Four gates."), text("## Question 2"), text("No.")]})},
        {"hw1.py": f'# Question 1: Four gates.\n{RIGHT}\n"""\nAnswer 2\nNo.\n"""'},
        {MODULE: RIGHT, "answers.md": "# Mine\n\n## Question 1\nFour gates.\n\n## Question 2\nNo.\n"},
    ],
    ids=["notebook", "script", "text"],
)
def test_an_answer_is_found_by_its_number(answers, files):
    found = answers(files)
    assert (found.texts, found.holds) == ({FIRST: "Four gates.", SECOND: "No."}, [])


@pytest.mark.parametrize("path", ["mine.pdf", "mine.txt", "mine.ipynb"])
def test_a_blank_question_is_held_if_its_answer_may_be_elsewhere(answered, answers, path):
    writing = "The embedding table is most of it, so shrink that."
    stored = json.loads(answered({"source": "Four."}))
    stored["cells"] += [text('check("x")', cell_type="code"), text(writing)]
    files = {"hw.ipynb": answered({"source": "Four."}), "README.md": writing}
    assert not answers(files).holds
    [hold] = answers({path: json.dumps(stored) if path.endswith(".ipynb") else writing}).holds
    assert path in hold.cause and hold.exercises == (SECOND,)


def test_the_courses_own_text_is_no_answer(tiny_release, answers, tmp_path):
    shutil.copytree(tiny_release / "student", tmp_path, dirs_exist_ok=True)
    stored = (tiny_release / "student.ipynb").read_text()
    found = answers({"student.ipynb": stored, "student.py": as_colab_export(stored)})
    assert (found.texts, found.holds) == ({}, [])


def test_the_title_of_a_later_unit_is_not_the_students_writing():
    title = "# Gates\n\nThis unit takes about twenty minutes, and is about gates."
    questionnaire = Questionnaire([[SavedCell(f"**Homework 2**\n\n{title}")]], [])
    assert [cell.source for cell in questionnaire.read([SavedCell(title), SavedCell("Mine.")]).loose] == ["", "Mine."]


@pytest.mark.parametrize("first", [0, 1])
def test_merged_cells_keep_their_answers_apart(answered, answers, first):
    cells = json.loads(answered({"source": "Four."}))["cells"]
    one, answer, two, _ = cells = [cell for cell in cells if "-question-" in cell["id"]]
    merged = "\n\n".join("".join(cell["source"]) for cell in [one, answer, two, text("No.")][first:])
    found = answers({"hw.ipynb": json.dumps({"cells": [*cells[:first], cells[first] | {"source": merged}]})})
    assert found.texts == {FIRST: "Four.", SECOND: "No."}


def test_a_changed_answer_is_a_new_version(grade, answered, corrected, tmp_path):
    for answer in ("Three.", "Four.", "Four."):
        write(tmp_path / "class/ada", {"hw.ipynb": notebook(RIGHT), "mine.ipynb": answered({"source": answer})})
        write(tmp_path / "class/bo", {"parameters.ipynb": answered({"source": answer})})
        grade(tmp_path / "class", tmp_path / "out")
        assert [result(tmp_path / "out", name)["answers"] for name in ("ada", "bo")] == [{FIRST: answer}] * 2
    grade(tmp_path / "class", tmp_path / "out", release=corrected)  # the earlier version too, from its kept files
    versions = GradedFolder(tmp_path / "out").history("ada").versions
    assert {(each.result.release, each.result.score) for each in versions} == {(open_release(corrected).id, 8)}
    assert [each.result.answers[FIRST] for each in versions] == ["Three.", "Four."]
    assert held(tmp_path / "out").keys() == {"bo"}


def test_a_synthetic_student_gets_the_same_marks_in_every_form(grade, tiny_release, tmp_path):
    students = synthetic_class(tiny_release, 1, seed=1)
    for form, files in forms_of(tiny_release, *students.values()).items():
        write(tmp_path / "class" / form, files)
    grade(tmp_path / "class", tmp_path / "out")
    [mark] = set(scores(tmp_path / "out").values())
    assert 0 < mark < 8 and not held(tmp_path / "out")


def test_a_class_of_loose_notebooks_or_a_download_of_them(grade, tmp_path):
    for kind, names in {"loose": ["ada", "bo"], "canvas": ["ada_101_9001_hw", "bo_102_9002_Untitled-1"]}.items():
        write(tmp_path / kind, {f"{name}.ipynb": notebook(RIGHT) for name in names})
        grade(tmp_path / kind, tmp_path / f"{kind}-out")
        assert list(scores(tmp_path / f"{kind}-out").values()) == [8, 8]


def in_the_kit(release, folder, files, *arguments):
    write(shutil.copytree(release / "student", folder, dirs_exist_ok=True), files)
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def test_hand_in_says_what_it_zips(grade, tiny_release, answered, tmp_path):
    files = {"parameters-Copy1.ipynb": answered({}, text("So: ![](a.png)"), ids=False), "a.png": PNG}
    said = in_the_kit(tiny_release, tmp_path / "kit", files | {"mine.ipynb": notebook(RIGHT)}, "hand_in.py").stdout
    assert "8 of 8" in said and "Included, as last saved: mine.ipynb, a.png, parameters-Copy1.ipynb." in said
    assert "Left out, with no answer or exercise saved in them: parameters.ipynb" in said
    assert "Written answers: 1 of 2. None yet for parameters.question_2." in said
    write(tmp_path / "class", {"ada.zip": (tmp_path / "kit/exercises.zip").read_bytes()})
    grade(tmp_path / "class", tmp_path / "out")
    stored = result(tmp_path / "out", "ada")
    assert (stored["score"], stored["attention"]) == (8, []) and stored["answers"][FIRST].startswith("So: [Picture: ")


def test_a_snippet_is_true_of_the_notebook(graded, tiny_release, tmp_path):
    snippet = next(check["reproduce"] for check in result(graded, "slip")["exercises"][0]["checks"] if check["failure"])
    for helper, error in ((SLIP, "AssertionError"), (SLIP.replace("+", "*"), "")):
        done = in_the_kit(tiny_release, tmp_path, {"hw.ipynb": notebook(helper, USES_IT)}, "-c", snippet)
        assert error in done.stderr and bool(done.returncode) == bool(error)


@pytest.mark.parametrize("export", [str, as_colab_export, as_jupyter_export])
def test_the_student_notebook_has_only_the_answers_that_are_written_in_it(tiny_release, answers, export):
    above, _, below = (tiny_release / "student.ipynb").read_text().rpartition("YOUR ANSWER HERE")
    found = answers({"hw.ipynb" if export is str else "hw.py": export(f"{above}The last.{below}")})
    assert (found.texts, found.holds) == ({"parameters.question_2": "The last."}, [])


def test_the_receipts_of_its_checks_are_gathered(tiny_release, tmp_path):
    def checked(name):
        run = {"cases": 1, "modules": {}, "passed": [0], "refused": False}
        receipt = {"versions": {"numpy": "1.26"}, "exercises": {name: run}, "written": []}
        return {"cell_type": "code", "source": RIGHT, "outputs": [{"data": {RECEIPT_TYPE: receipt}}]}

    write(tmp_path, {"hw.ipynb": json.dumps({"cells": [checked(LAYER), checked(MODEL)]})})
    release = open_release(tiny_release)
    with closing(LocalJudges(Setup(str(release.private)), 1)) as judges:
        modules = require_modules(release, read_submission(tmp_path, Sizes()), judges)
    assert json.loads(modules.receipt)["exercises"].keys() == {LAYER, MODEL}


@pytest.mark.parametrize("trust", [False, True])
def test_ipython_is_loaded_for_the_first_line_magic_and_no_sooner(tiny_release, trust):
    release = open_release(tiny_release)

    def module_of(source):
        job = Job({}, notebooks=[NotebookCode("hw.ipynb", [CodeCell(source, 1)])])
        judgement = read_confined(job, release.course, list(release.manifest.points), sandboxes)
        return judgement.reading.modules["parameters"].text

    with closing(Sandboxes(Limits(), trust, [])) as sandboxes:
        assert "return 1" in module_of("%%time\ndef model_parameters():\n    return 1")
        assert not sandboxes.has(["numpy", TRANSFORMER])
        assert "    pass\n    return 1" in module_of("def model_parameters():\n    !ls\n    return 1")
        assert sandboxes.has(["numpy", TRANSFORMER])
