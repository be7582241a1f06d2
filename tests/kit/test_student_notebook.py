"""student.ipynb in a real kernel. `python -m benchmarks.jupyterlab` works through it in a browser."""

import ast
import re

import nbformat
import pytest

from autograder.judge import open_release
from rnnlab.assignment.terms import Terms
from rnnlab.releasing.notebook import MAX_BYTES, StudentNotebook
from tests.kit.kernels import kernel, plots, text
from tests.support import SMALL, snapshot, solved

RIGHT = {
    node.name: ast.unparse(node)
    for module in solved().values()
    for node in ast.parse(module).body
    if isinstance(node, ast.FunctionDef)
}


@pytest.fixture
def notebook(small_release):
    return nbformat.read(small_release / "student.ipynb", 4)


def plain(cell):
    return re.sub(r"\x1b\[[\d;]*m", "", text(cell))


def test_it_holds_every_stub_above_its_check_and_every_lesson_and_question(notebook, small_release):
    nbformat.validate(notebook)
    assert (small_release / "student.ipynb").stat().st_size < MAX_BYTES
    sources = [cell.source for cell in notebook.cells]
    for unit in SMALL:
        stub = (small_release / "student" / "exercises" / f"{unit}.py").read_text()
        for node in ast.parse(stub).body:
            [at] = [at for at, source in enumerate(sources) if ast.get_source_segment(stub, node) in source][-1:]
            assert not isinstance(node, ast.FunctionDef) or sources[at + 1] == f'check("{unit}.{node.name}")'
        for cell in nbformat.read(small_release / "student" / f"{unit}.ipynb", 4).cells[3:-2]:
            assert any(source.endswith(cell.source.removeprefix("%%needs")) for source in sources)
    answers = [cell.id for cell in notebook.cells if cell.source == "YOUR ANSWER HERE"]
    assert answers == [f"{unit}-question-{number}" for unit in SMALL for number in (1, 2)]


def test_alone_in_an_empty_folder_it_goes_from_unsolved_to_solved(notebook, tmp_path):
    (folder := tmp_path / "empty").mkdir()
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    with kernel(folder) as run:
        said = [plain(run(source)) for source in code]
        assert said[0] == "Ready: 10 exercises.\n" and "Next: sigmoid. Edit cell [3], line 1" in said[-1]
        for source, output in zip(code, said, strict=True):
            assert output.startswith("Waiting for") == bool(re.match(r"%%lesson \w+ needs", source))
            assert "not started" in output or not source.startswith("check(")

        def check(name, *cells):
            for source in cells:
                run(source)
            return plain(run(f"check({name!r})"))

        count = run(RIGHT["sigmoid"]).execution_count
        wrong = check("gru_step", RIGHT["gru_step"].replace("(1 - z) * h + z * g", "z * h + (1 - z) * g"))
        assert f"in cell [{count + 1}]:" in wrong and "as PyTorch's does" in wrong and "exercises/" not in wrong
        assert 'hint("gru_step")' in wrong

        readout = "def readout(h, W, b):\n    return h @ W + b * {}"
        assert "✓" in check("readout", "ONE = 1", readout.format("ONE"))
        forgotten = check("readout", "globals()['UNIT'] = 1", readout.format("UNIT"))  # as if its cell were deleted
        assert "NameError" in forgotten and "uses UNIT, which the kernel remembers" in forgotten
        (folder / "one.txt").write_text("1")
        assert "this notebook alone" in check("readout", readout.format("int(open('one.txt').read())"))
        assert "this notebook alone" in check("readout", "import scipy", readout.format("scipy.special.exp2(0)"))

        for source in RIGHT.values():
            run(source)
        run(code[0])  # a second time
        for source in reversed([source for source in code if source.startswith(("%%lesson", "check("))]):
            cell = run(source)
            assert not re.search("Waiting|Stopped|Not run|✗|Note", text(cell)), text(cell)
            assert plots(cell) >= source.count("panels(")
        assert "All public checks pass" in text(run("standing()"))
        assert text(run("from exercises.cells import sigmoid as f; print(f(0), cells.sigmoid(0))")) == "0.5 0.5\n"
    assert [path.name for path in folder.iterdir() if path.name != ".ipython"] == ["one.txt"]


@pytest.mark.parametrize("url", ["", "https://example.edu/hw/student.zip"])
def test_a_kit_that_is_too_large_is_not_carried_and_the_notebook_says_where_to_get_it(url, small_release):
    release, terms, remarks = open_release(small_release), Terms(kit_url=url), []
    facts = {"terms": terms, "exercises": list(release.manifest.points), "minutes": {}}
    kit = snapshot(small_release / "student") | {"exercises/corpus.bin": bytes(20 * MAX_BYTES)}
    data = StudentNotebook(release.course, release.manifest.points, terms, facts).to_bytes(kit, remarks)
    opening, setup = (cell.source for cell in nbformat.reads(data.decode(), 4).cells[:2])
    assert '_CARRIED = ""' in setup and f"{url!r}, _CARRIED)" in setup
    assert "student.zip" in opening and url in opening and "no other file" not in opening
    assert ["kit_url" in remark for remark in remarks] == ([] if url else [True])
