"""Units that are written as ordinary pytest: objects, changed arguments, several right results, shipped files."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.judge import Limits, wording
from benchmarks.snippets import Answer, faults, grade
from rnnlab.releasing.release import make_release
from tests.support import ROOT, snapshot, write

COURSE = Path(__file__).with_name("course")
RIGHT = {path.name: path.read_text() for path in (COURSE / "solutions").glob("*.py")}


def changed(*edits):
    files = RIGHT
    for old, new in edits:
        assert sum(old in text for text in files.values()) == 1, old
        files = {name: text.replace(old, new) for name, text in files.items()}
    return files


OTHERWISE = changed(
    ("x * (rng.random(x.shape) >= p) / (1 - p)", "np.where(rng.binomial(1, p, x.shape), 0, x / (1 - p)).tolist()"),
    ("        param -= lr * grad\n", "        param[:] = param - grad * lr\n    return params\n"),
    ("for node in range(count)", "for node in reversed(range(count))"),
    ("np.random.default_rng(seed).normal(size=size)", "np.random.RandomState(seed).randn(size)"),
    ("return sum(grad.sum() for grad in copies.values())", "return np.float32(sum(map(np.sum, copies.values())))"),
    ("self.params[i] -= self.lr * m / (np.sqrt(v) + 1e-8)", "self.params[i][...] -= self.lr * m / np.sqrt(v + 1e-16)"),
)
# By name: the edit, the one exercise that it costs, and words of the feedback.
WRONG = {
    "unscaled": ((" / (1 - p)", ""), "dropout", "The check says: `np.allclose(np.full(("),
    "keeps p": ((">= p", "< p"), "dropout", "rng=np.random.default_rng(seed=0))"),
    "rebinds": (("param -= lr * grad", "param = param - lr * grad"), "sgd_step", "`params` is left as it was"),
    "replaces": (("param -= lr * grad", "params[0] = param - lr * grad"), "sgd_step", "a new object at `params[0]`"),
    "spoils": (("param -= lr * grad", "grad *= lr; param -= grad"), "sgd_step", "it changed its argument `grads`"),
    "forgets": (("self.beta * self.v + grad", "grad"), "Momentum", "The velocity forgets the earlier steps."),
    "miscounts": (("        self.t += 1\n        self.v =", "        self.v ="), "Momentum", "; momentum.t\n"),
    "misorders": (("if b == node", "if b == node and count < 4"), "ordering", "must hold, and does not"),
    "always scales": (("min(1, limit / norm)", "limit / norm"), "clip", "(in the argument, after the call)"),
    "narrow": (("normal(size=size)", "uniform(size=size)"), "noise", "< 0.05` must hold"),
    "no correction": (("self.m[i] / (1 - 0.9**self.t)", "self.m[i]"), "Adam", "adam = Adam(params=params, grads=["),
    "copies": (("= params, grads, lr, 0", "= params, [g + 0 for g in grads], lr, 0"), "Adam", "grads[0][...] = "),
}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    target = tmp_path_factory.mktemp("own-units") / "release"
    assert not [each for each in make_release(target, "layers,habits", 0, COURSE, None).remarks if "layers." in each]
    return target


@pytest.fixture(scope="module")
def answers(release):
    answers = {name: Answer(name, changed(edit), [RIGHT, OTHERWISE]) for name, (edit, *_) in WRONG.items()}
    answers["otherwise"] = Answer("otherwise", OTHERWISE | {"utils.py": "WORDS = []"}, [])
    grade(release, list(answers.values()), Limits())
    return answers


def run_pytest(folder, *arguments):
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def in_the_kit(release, folder, files):
    kit = shutil.copytree(release / "student", folder / "kit")
    return run_pytest(write(kit / "exercises", files).parent)


def test_right_answers_in_other_styles_get_full_marks(release, answers, tmp_path):
    assert not answers["otherwise"].results
    done = in_the_kit(release, tmp_path, OTHERWISE)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_answer_costs_its_own_exercise_and_is_told_why(answers, name):
    _, function, words = WRONG[name]
    [result] = answers[name].results
    said = "\n".join(wording.as_text(result))
    assert result.name.function == function and result.score < result.max_score and words in said
    if function in ("dropout", "ordering", "noise"):
        assert not re.search("expected|should be|wrong order", said.partition(wording.SEE_IT_AGAIN)[0])


def test_each_call_shown_is_true_and_each_snippet_fails_on_wrong_code_alone(release, answers):
    assert faults(release, list(answers.values()), kits_own=True) == []


def test_the_kit_runs_a_shared_check_and_minds_a_replaced_array_as_the_hidden_check_does(release, tmp_path):
    wrong = changed(WRONG["keeps p"][0], WRONG["replaces"][0])["layers.py"]
    said = " ".join(in_the_kit(release, tmp_path, {"layers.py": wrong}).stdout.split())
    assert "== approx(0.2, abs=0.06)` must hold" in said
    assert "✗ sgd_step" in said and "a new object at `params[0]`" in said
    assert "NotImplementedError" not in said  # though a stub in habits.py comes with its __init__


def test_the_kit_holds_what_the_units_name_and_no_hidden_check(release):
    kit = snapshot(release / "student")
    assert kit["exercises/data/words.txt"] == b"ant\nbee\ncat\n" and "exercises/utils.py" in kit
    assert not [name for name, data in kit.items() if "draft" in name or b"2 + lr" in data]
    with zipfile.ZipFile(release / "student/grading_tests/recorded.zip") as bank:
        recorded = bank.read("habits.word_id.checks.json")
    assert b"bee" in recorded and b"cat" not in recorded


def test_the_live_checks_agree(tmp_path):
    course = shutil.copytree(COURSE, tmp_path / "course")
    write(tmp_path / "ada", changed(WRONG["rebinds"][0], WRONG["forgets"][0]))
    options = "--submission", tmp_path / "ada", "--trust-submissions", "-k", "not values and not noise"
    said = run_pytest(course, "grading_tests", *options).stdout
    assert re.findall(r"FAILED \S+::(\w+)", said) == ["test_in_place", "test_steps"], said


def test_the_manual_shows_this_very_unit():
    manual = (ROOT / "docs/authors.md").read_text()
    for name in ("exercises/layers.py", "solutions/layers.py", "grading_tests/hidden/test_layers.py"):
        assert (COURSE / name).read_text() in manual
