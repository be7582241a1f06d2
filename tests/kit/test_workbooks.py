"""The workbooks: how they are made, what they keep back, and how they run in a student's kernel."""

import ast
import json
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade, is_locked, is_solution

from autograder.data.course import Course
from autograder.data.ids import ExerciseId
from autograder.errors import Unusable
from rnnlab.assignment.terms import Terms
from rnnlab.files import zip_bytes
from rnnlab.releasing.leaks import prove_no_leak
from rnnlab.releasing.workbook_text import read_workbook
from rnnlab.releasing.workbooks import notebooks, read_answers
from tests.kit.kernels import kernel, plots, text
from tests.support import CORE, ROOT, edited, rnnlab, solved, write

COURSE = Course(ROOT)
WORKBOOKS = {path.stem: path for path in sorted((ROOT / "exercises" / "workbooks").glob("*.md"))}
every_workbook = pytest.mark.parametrize("unit", WORKBOOKS)


def needs(unit, source):
    names = source.splitlines()[0].split()[1:] if source.startswith("%%needs") else []
    return [ExerciseId.within(unit, name) for name in names]


def units_of(unit):
    """The workbook's own unit, and the others that it uses."""
    named = (name for cell in read_workbook(COURSE, unit) for name in needs(unit, cell.source))
    return sorted({unit, *(name.partition(".")[0] for name in named)})


def kit_copy(release, folder, modules):
    kit = shutil.copytree(release / "student", folder / "kit")
    write(kit / "exercises", modules)
    return kit


@pytest.fixture(scope="module")
def run_all(whole_release, tmp_path_factory):
    """All workbooks share a kernel, since starting one and importing its libraries takes longer than most of them."""
    kit = kit_copy(whole_release, tmp_path_factory.mktemp("workbooks"), {})

    def run_workbook(unit, folder):
        write(kit / "exercises", solved(units_of(unit), folder))
        run("%reset -f")
        return [run(cell) for cell in nbformat.read(kit / f"{unit}.ipynb", 4).cells if cell.cell_type == "code"]

    with kernel(kit) as run:
        run("%config InlineBackend.print_figure_kwargs = {'bbox_inches': None}")  # to crop a plot, it draws it twice
        yield run_workbook


def passes(cell):
    score, most = determine_grade(cell)
    return score == most


@every_workbook
def test_a_solved_workbook_passes_its_checks_and_draws_its_plots(unit, run_all):
    cells = run_all(unit, "solutions")
    assert all(passes(cell) for cell in cells if is_grade(cell))
    for cell in cells:
        assert not re.search("Waiting for|Stopped by", text(cell)), text(cell)
        assert not any(output.get("name") == "stderr" for output in cell.outputs), text(cell)
        if "Not run:" in text(cell):  # only a further unit may depend on a download
            assert unit not in CORE and "not installed" not in text(cell), text(cell)
        elif unit in CORE:
            assert plots(cell) == cell.source.count("panels(")
    assert sum(map(plots, cells)) >= 1


@pytest.mark.parametrize("unit", ["cells", "gradients", "generation", "transformers"])
def test_an_unsolved_workbook_runs_to_its_end_and_says_what_it_waits_for(unit, run_all):
    cells = run_all(unit, "exercises")
    graded, waiting = [cell for cell in cells if is_grade(cell)], [cell for cell in cells if needs(unit, cell.source)]
    assert graded and all(not passes(cell) and "not started" in text(cell) for cell in graded)
    assert waiting and all(text(cell).startswith("Waiting for") and not plots(cell) for cell in waiting)
    assert f"Edit exercises/{unit}.py" in text(cells[-1])


@every_workbook
def test_a_notebook_carries_the_points_and_questions_as_nbgrader_expects(unit, whole_release):
    release = whole_release
    notebook = nbformat.read(release / "student" / f"{unit}.ipynb", 4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert len({cell.id for cell in notebook.cells}) == len(notebook.cells)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    marked = {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells if "nbgrader" in cell.metadata}
    for name, points in json.loads((release / "private" / "release.json").read_text())["points"].items():
        if name.startswith(f"{unit}."):
            cell = marked.pop(name.replace(".", "-"))
            assert is_grade(cell) and is_locked(cell) and cell.metadata.nbgrader.points == points
    answers = (release / "private" / "course" / "solutions" / "answers" / f"{unit}.md").read_text()
    numbers = re.findall(r"(?m)^## Question (\d+)", answers)
    assert numbers
    assert list(marked) == [f"{unit}-question-{number}{end}" for number in numbers for end in ("-prompt", "")]
    for prompt, answer in zip(list(marked.values())[::2], list(marked.values())[1::2], strict=True):
        assert is_locked(prompt) and not is_grade(prompt)
        assert is_solution(answer) and answer.metadata.nbgrader.points == 2 and answer.source == "YOUR ANSWER HERE"


@every_workbook
def test_a_cell_names_every_exercise_that_it_calls(unit):
    stubs = {name: COURSE.stub(name).read_text() for name in units_of(unit)}
    for cell in read_workbook(COURSE, unit):
        called = re.findall(r"(?<![\w.])(\w+)\.(\w+)\(", cell.source) if cell.is_code else []
        for module, function in called:
            if re.search(rf"(?ms)^(def|class) {function}\b((?!^\w).)*NotImplementedError", stubs.get(module, "")):
                assert f"{module}.{function}" in needs(unit, cell.source), cell.source


def test_a_student_edits_and_reruns_in_one_kernel(small_release, tmp_path):
    kit, right = kit_copy(small_release, tmp_path, {}), solved()
    check, use = 'check("cells.sigmoid")', "%%needs sigmoid\npanels().plot(cells.sigmoid(np.zeros(777)))"

    def save(**change):
        write(kit / "exercises", edited(right, "cells.sigmoid", **change))

    with kernel(kit) as run:
        setup = next(cell for cell in nbformat.read(kit / "cells.ipynb", 4).cells if cell.cell_type == "code")
        run(setup)
        assert "not started" in text(run(check))
        save(first="print('looking'); return z")
        said = text(run(check))
        assert "✗ sigmoid" in said and "expected" in said and said.count("looking\n") == 1
        assert "\x1b[35mreturn\x1b[0m z" in said and "^^^" in said  # the line at fault, highlighted
        assert text(run(use)).startswith("Waiting for sigmoid.")
        assert text(run("print(cells.sigmoid(5))")) == "looking\n5\n"
        save(first="while True: pass")
        assert "endless loop" in text(run(check)) and text(run(use)).startswith("Waiting for sigmoid.")
        save(first="return (")
        assert "SyntaxError" in text(run(check))
        save(first="assert np.size(z) != 777, 'too long'")
        assert "✓ sigmoid" in text(run(check))
        stopped = run(use)
        assert text(stopped) == "Stopped by AssertionError in sigmoid (exercises/cells.py, line 7): too long\n"
        assert not plots(stopped)
        write(kit / "exercises", right)
        assert text(run("print(cells.sigmoid(0))")) == "0.5\n"
        assert plots(run(use)) == 1
        assert "Not run: this cell needs absent_library" in text(run("%%needs sigmoid\nimport absent_library"))
        assert "Stopped by ZeroDivisionError at line 3 of this cell" in text(run("%%needs sigmoid\nx = 0\n1 / x"))
        assert "Did you mean sigmoid?" in text(run("%%needs sigmod\npass"))
        assert (
            text(run("import sys; print({'torch', 'rich', 'instructor', 'solutions'} & set(sys.modules))")) == "set()\n"
        )


def test_a_workbook_leaves_the_students_own_cells_alone_and_up_to_date(small_release, tmp_path):
    kit = kit_copy(small_release, tmp_path, solved())
    cells = [cell.source for cell in nbformat.read(kit / "cells.ipynb", 4).cells if cell.cell_type == "code"]
    with kernel(kit) as run:
        run(cells[0])
        seeded, draw = "import random; random.seed(7); np.random.seed(7)", "print(random.random(), np.random.randn())"
        assert text(run(f"{seeded}; check('sigmoid'); {draw}")).endswith(text(run(f"{seeded}; {draw}")))
        after_a_seed = [run(each) for each in ["%%needs sigmoid\nrandom.seed(0); np.random.seed(0)", draw] * 2][1::2]
        assert len({number for cell in after_a_seed for number in text(cell).split()}) == 4
        assert "sigmoid(z" in text(run("help(cells)"))
        assert "Did you mean sigmoid?" in text(run("check('sigmod')"))
        assert "Did you mean cells?" in text(run("standing('cels')"))
        assert "sigmoid, hint 1 of" in text(run("hint('sigmoid')"))

        run("from exercises.cells import sigmoid, sigmoid as squash\nimport exercises.cells as mine")
        uses = "print(sigmoid(0), squash(0), mine.sigmoid(0), cells.sigmoid(0))"
        write(kit / "exercises", edited(solved(), "cells.sigmoid", first="return 7"))
        assert text(run(uses)) == "7 7 7 7\n"
        assert 'run hint("sigmoid")' in text(run("check(sigmoid)"))
        write(kit / "exercises", edited(solved(), "cells.gru_step", first="x = ("))
        assert "cells.py cannot be imported now, so its old code runs" in text(run(uses))
        assert "Waiting for gru_step" in text(run(cells[-2]))
        write(kit / "exercises", solved())
        assert text(run(uses)) == "0.5 0.5 0.5 0.5\n"

        run("cells, panels = [1], [2]\ndef write(): return 3")
        last = run(cells[-2])  # it needs the variables of two cells that have never run
        assert "builds on an earlier one" in text(last) and "Stopped" not in text(last) and plots(last) == 2
        assert plots(run(cells[-2])) == 1
        assert text(run("print(cells, panels, write())")) == "[1] [2] 3\n"

        write(kit / "exercises", edited(solved(), "cells.readout", first="raise NotImplementedError"))
        run("def readout(h, W, b): return h @ W + b")
        assert "readout is defined in a cell" in text(run("check('readout')"))


def test_a_workbook_runs_an_experiment_on_the_students_module(release, tmp_path):
    marked = edited(solved(["gradients"]), "gradients.gradient_factor", first="if steps == 49: print('mine')")
    with kernel(kit_copy(release, tmp_path, marked)) as run:
        run("from autograder.kit.workbook import start; start('gradients')")
        cell = run("%%needs gradient_factor\nexperiment('vanishing-gradients', max_norm=3)")
        assert "mine" in text(cell) and "clipped at 3" in text(cell) and plots(cell) == 1
        refused = run("%%needs gradient_factor\nexperiment('vanishing-gradients', start=0)")
        assert text(refused).startswith("Not run: The start must be")


def test_nbgrader_validate_fails_just_the_unsolved_exercise(small_release, tmp_path):
    kit = kit_copy(small_release, tmp_path, edited(solved(), "cells.gru_step", first="return h"))
    command = [sys.executable, "-m", "nbgrader", "validate", "cells.ipynb"]
    said = subprocess.run(command, cwd=kit, capture_output=True, text=True, check=True).stdout
    assert "VALIDATION FAILED ON 1 CELL(S)" in said and "✗ gru_step" in said


def made(folder, workbook, points, answers=""):
    if workbook is not None:
        write(folder, {"exercises/workbooks/mine.md": workbook, "solutions/answers/mine.md": answers})
    remarks, points = [], {ExerciseId(name): worth for name, worth in points.items()}
    notebook = nbformat.reads(notebooks(Course(folder), points, remarks, Terms())["mine.ipynb"].decode(), 4)
    MetadataValidator().validate_nb(notebook)
    return notebook.cells, remarks


def grade_ids(cells):
    return [cell.metadata.nbgrader.grade_id for cell in cells if is_grade(cell)]


def block(code):
    return f"\n```python\n{code}\n```\n"


@pytest.mark.parametrize("workbook", [None, "", "# Mine\n" + block('check("old")')])
def test_every_exercise_gets_a_graded_cell_whatever_the_workbook_says(workbook, tmp_path):
    cells, remarks = made(tmp_path, workbook, {"mine.old": 1.0, "mine.new": 2.5})
    assert cells[0].source == "# Mine" and grade_ids(cells) == ["mine-old", "mine-new"] and not remarks


def test_cells_that_cannot_work_are_left_out_and_named(tmp_path):
    code = ['check("f")', 'check("f")', 'check("gone")', "%%needs gone\nfirst()", "%%needs other.g\nsecond()"]
    cells, remarks = made(tmp_path, "# Mine\n\n### Question\n\nWhy?\n" + "".join(map(block, code)), {"mine.f": 1})
    everything = "".join(cell.source for cell in cells)
    assert grade_ids(cells) == ["mine-question-1", "mine-f"]
    assert "first()" not in everything and "second()" not in everything
    for remark, cause in zip(remarks, ("twice", "mine.gone", "mine.gone", "has 1 questions"), strict=True):
        assert cause in remark


def test_an_unreadable_workbook_is_named(tmp_path):
    with pytest.raises(Unusable, match=r"mine\.md, line 1: this is not UTF-8"):
        made(tmp_path, b"# Caf\xe9", {"mine.f": 1})


def test_a_solution_in_a_workbook_stops_the_release(tmp_path):
    rnnlab("new", tmp_path / "course")
    workbook = tmp_path / "course" / "exercises" / "workbooks" / "parameters.md"
    body = ast.parse(solved()["parameters.py"]).body[-1].body
    commented = "\n".join(f"{ast.unparse(step)}  # a hint" for step in body)
    code = "%%needs model_parameters\ndef hint():\n" + re.sub("(?m)^", "    ", commented)
    workbook.write_text(workbook.read_text() + block(code))
    done = rnnlab("release", tmp_path / "out", "--units", "parameters", "--course", tmp_path / "course", status=2)
    assert "parameters.ipynb holds the body of model_parameters" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["cells.ipynb", "README.md", "experiments/_notes.txt"])
def test_one_rewrapped_sentence_of_a_model_answer_is_a_leak(name):
    sentence = max(re.split(r"(?<=\.)\s+", read_answers(COURSE, "cells")), key=len)
    leak = "Hint: " + "\n".join(sentence.split())
    data = json.dumps({"cells": [{"source": [leak]}]}) if name.endswith(".ipynb") else leak
    with pytest.raises(Unusable, match=f"{name} holds the model answer .* from solutions/answers/cells.md"):
        prove_no_leak(COURSE, ["cells"], {name: data.encode()})


@pytest.mark.parametrize("name", ["autograder/engine.zip", "grading_tests/recorded.zip", "exercises/data/more.zip"])
def test_a_solution_inside_an_archive_is_a_leak(name):
    kit = {"exercises/data/broken.zip": b"no zip", name: zip_bytes({"a.py": solved()["cells.py"].encode()})}
    with pytest.raises(Unusable, match=f"{name}/a.py holds the body of"):
        prove_no_leak(COURSE, ["cells"], kit)


def test_no_workbook_or_experiment_holds_a_solution_of_any_unit():
    paths = [*WORKBOOKS.values(), *(ROOT / "exercises" / "experiments").glob("*.*")]
    prove_no_leak(COURSE, [unit.name for unit in COURSE.units()], {path.name: path.read_bytes() for path in paths})
    core_text = "".join(WORKBOOKS[unit].read_text() for unit in CORE)
    lines = [
        line.strip() for module in solved(CORE).values() for line in module.splitlines() if line.startswith("    ")
    ]
    assert [line for line in lines if len(line) > 24 and line in core_text] == []


def test_the_kit_has_no_answers_and_nothing_but_modules_in_the_folder_to_hand_in(release):
    with zipfile.ZipFile(release / "student.zip") as archive:
        names = archive.namelist()
    assert {name for name in names if name.endswith(".ipynb")} == {f"{unit}.ipynb" for unit in CORE}
    assert [name for name in names if name.endswith(".md")] == ["README.md"]
    expected = {f"exercises/{name}.py" for name in (*CORE, "given", "__init__")}
    assert {name for name in names if name.startswith("exercises/")} == expected
