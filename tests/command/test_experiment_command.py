"""`rnnlab experiment`, the experiments' shared code, and the experiments that a kit gets."""

import ast
import io
import math
import shutil
import subprocess
import sys

import pytest
from matplotlib.figure import Figure

from autograder.data.course import Course
from exercises.experiments import progress, table, vanishing_gradients
from rnnlab.releasing.experiments import experiment_files, experiments
from solutions import gradients
from tests.support import ROOT, edited, rnnlab, solved, write

PNG = b"\x89PNG"
COIN = '''"""Tosses a coin."""

from pathlib import Path
from typing import Annotated, Literal

from . import CannotRun, panels, progress, table
from ._sides import SIDES

QUICK_OPTIONS = {"tosses": 2}


def run(
    sampling,
    *,
    seed: int = 0,
    tosses: Annotated[int, "How many, 100% fair."] = 10,
    data: Annotated[Path | None, "A file."] = None,
    metal: Literal["gold", "tin"] = "tin",
    spin: bool = False,
):
    if data and not data.exists():
        raise CannotRun(f"There is no file {data}.")
    seen = [SIDES[sampling.sample_index([0.5, 0.5], 0.7)] for _ in progress(range(tosses), "Tossing")]
    print(seed, len(seen), seen[0], metal, spin)


def plot(results):
    panels(), panels()
'''


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiments") / "course"
    rnnlab("new", folder)
    files = {
        "coin_toss.py": COIN,
        "_sides.py": "from pathlib import Path\nSIDES = Path(__file__).with_name('_names.txt').read_text().split()\n",
        "_names.txt": "heads tails",
        "exotic.py": '"""Needs more."""\nimport absent_library\ndef run(cells, sampling): ...\ndef plot(_): ...\n',
    }
    write(folder / "exercises" / "experiments", files)
    return folder


@pytest.fixture
def course(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "course")


def test_the_gradient_experiment_prints_the_courses_numbers_and_saves_its_plot(tmp_path):
    said = rnnlab("experiment", "vanishing-gradients", cwd=tmp_path).stdout
    for number in ("3.12e-02", "9.77e-04", "8.88e-16", "7.89e-31", "3.05e-151", "1,074", "149", "9.46e-69", "nan"):
        assert number in said
    assert "Saved the plot to vanishing-gradients.png" in said
    assert (tmp_path / "vanishing-gradients.png").read_bytes().startswith(PNG)


@pytest.mark.parametrize("power", ["return float(w) ** steps", "return float(np.prod([w] * steps))"])
def test_training_ends_in_nan_unless_clipped_however_the_power_is_written(power):
    module = type(sys)("gradients")
    exec(edited(solved(["gradients"]), "gradients.gradient_factor", first=power)["gradients.py"], vars(module))
    free, clipped = vanishing_gradients.explosion(module).values()
    assert math.isnan(free.losses[-1])
    assert clipped.losses[-1] < 1e-6 and clipped.weights[-1] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(("start", "max_norm"), [(1, 7), (10, math.inf), (1.2, 1e300), (1e-9, 1e-9)])
def test_training_can_be_drawn_from_any_start_and_limit(start, max_norm):
    axes = Figure().subplots(1, 2)
    vanishing_gradients.draw_explosion(axes, vanishing_gradients.explosion(gradients, start, max_norm))
    axes[0].figure.savefig(io.BytesIO())
    low, high = axes[0].get_ylim()
    assert low < min(start, 1) and max(start, 1) < high


def test_clipping_does_nothing_for_a_vanishing_gradient():
    free, clipped = vanishing_gradients.explosion(gradients, start=0.8).values()
    assert free == clipped and clipped.losses[-1] > 0.49


def test_listing_imports_no_experiment(course):
    lines = rnnlab("experiment", "--course", course).stdout.splitlines()
    summaries = dict(line.strip().split(maxsplit=1) for line in lines if line)
    assert summaries["exotic"] == "Needs more." and summaries["coin-toss"] == "Tosses a coin."
    assert "vanishing-gradients" in summaries and not any("sides" in name for name in summaries)


def test_options_come_from_the_signature_and_the_reference_from_the_course(course, tmp_path):
    write(course / "solutions", edited(solved(["sampling"]), "sampling.sample_index", first="return 0"))
    options = ("--seed", 3, "--tosses=4", "--metal", "gold", "--spin", "--plot", "new/coin.png")
    done = rnnlab("experiment", "coin_toss", "--course", course, *options, cwd=tmp_path)
    assert done.stdout.startswith("3 4 heads gold True\n") and done.stderr == "Tossing ...\n"
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["coin-2.png", "coin.png"]
    said = rnnlab("experiment", "coin-toss", "--help", "--course", course).stdout
    assert "100% fair. [default: 10" in " ".join(said.split())


def test_a_quick_run_without_matplotlib_still_prints_its_results(pristine, tmp_path):
    script = "import sys; sys.modules['matplotlib'] = None; from rnnlab.cli import main; main()"
    command = [sys.executable, "-c", script, "experiment", "coin-toss", "--quick", "--course", pristine]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "quick run" in said and "0 2 tails" in said and "pip install matplotlib" in said
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("coin", "There is no experiment 'coin'. The experiments are"),
        ("exotic", "needs absent_library, which is not installed"),
        ("--seed 1", "Name the experiment first"),
        ("coin-toss --data nowhere", "There is no file nowhere."),
        ("coin-toss --tosses 0", "Invalid value for '--tosses'"),
        ("coin-toss --seed -1", "Invalid value for '--seed'"),
        ("coin-toss --metal lead", "'lead' is not one of 'gold', 'tin'"),
        ("coin-toss --colour red", "No such option: --colour"),
        ("coin-toss --plot notes.txt", "needs the name of a PNG file"),
        ("vanishing-gradients --max-norm nan", "maximum norm above 0"),
    ],
)
def test_a_bad_call_gets_one_message(words, cause, pristine, tmp_path):
    done = rnnlab("experiment", *words.split(), "--course", pristine, cwd=tmp_path, status=2)
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert not done.stdout and not any(tmp_path.iterdir())


def test_a_kit_gets_the_experiments_that_its_units_can_run_and_what_those_name(pristine):
    def kit(*units):
        return {name.removeprefix("experiments/") for name in experiment_files(Course(pristine), list(units))}

    assert kit("sampling") == {"__init__.py", "coin_toss.py", "_sides.py", "_names.txt"}
    assert kit("gradients") == {"__init__.py", "vanishing_gradients.py"}
    assert "exotic.py" in kit("cells", "sampling") - kit("cells")


@pytest.mark.parametrize("experiment", experiments(Course(ROOT)).values(), ids=lambda each: each.name)
def test_an_experiment_imports_only_what_a_kit_of_its_units_has(experiment):
    files = experiment_files(Course(ROOT), experiment.units)
    assert experiment.summary and experiment.units
    for name in (name for name in files if name.endswith(".py")):
        for node in ast.walk(ast.parse(files[name])):
            if isinstance(node, ast.ImportFrom) and node.level:
                shared = [node.module] if node.module else [each.name for each in node.names]
                paths = [f"experiments/{each}.py" for each in shared]
                assert all(path in files for path in paths if (ROOT / "exercises" / path).exists()), name
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                module = ast.unparse(node).split()[1]
                absent = ("rich", "typer", "rnnlab", "solutions", "grading_tests", "exercises")
                assert module == "exercises.given" or module.partition(".")[0] not in absent, name


def test_a_table_aligns_numbers_and_spells_out_control_characters(capsys):
    table("Title", ("word", "count", "share"), [("a\x1b", 12345, 0.5), ("b", 7, 1 / 3)])
    assert capsys.readouterr().out.splitlines() == [
        "Title",
        "  word    count   share",
        "  -----  ------  ------",
        "  a\\x1b  12,345  0.5000",
        "  b           7  0.3333",
        "",
    ]


def test_a_progress_bar_on_a_terminal_is_wiped_at_the_end(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert list(progress("abc", "Reading")) == ["a", "b", "c"]
    _, first, *_, wipe, end = sys.stderr.getvalue().split("\r")
    assert first == "Reading [--------------------] 0 of 3" and wipe.isspace() and end == ""
