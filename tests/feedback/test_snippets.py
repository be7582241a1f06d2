"""Each failure can be run again as it is shown. `python -m benchmarks.snippets` tries every sample mistake."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from autograder.data.bank import Bank
from autograder.judge import Limits, Result, dump_result, load_result, wording
from benchmarks.snippets import Answer, faults, fresh_answers, grade, in_other_styles
from tests.support import edited, solved

BIAS = "cells.lstm_bias"
FIRST_BLOCK = BIAS, "[hidden_size : 2 * hidden_size]", "[:hidden_size]"
SCRATCH = "import tqdm, matplotlib.pyplot as plt\nfrom cells import sigmoid\nprint(missing)\ninput()\ndef broken(:\n"


def with_scratch(files):
    return {name: text + SCRATCH for name, text in files.items()}


def changed(exercise, *edit, **options):
    return edited(solved([exercise.partition(".")[0]]), exercise, *edit, **options)


def whole(body):
    return changed(BIAS, whole=f"def lstm_bias(hidden_size, seen=[]):\n    size = hidden_size\n    {body}")


RIGHT_BIAS = "np.repeat([0.0, 1, 0, 0], size)"
# By name: the wrong code, and words that each of its failures has.
AWKWARD = {
    "sorted by the check": (whole("return np.repeat([1, 1, 0, 0], size)"), "expected np.array([0.0, "),
    "scratch code": (with_scratch(changed(*FIRST_BLOCK)), "lstm_bias(hidden_size="),
    "alone in its file": (
        {"cells.py": "def lstm_bias(hidden_size):\n    return [0] * 4 * hidden_size\n"},
        "got [0, 0, 0, 0",
    ),
    "a generator": (whole(f"return (each for each in {RIGHT_BIAS})"), "not plain data"),
    "strings": (whole(f"return list(map(str, {RIGHT_BIAS}))"), "at result[0], got '0.0'"),
    "far too large": (whole("return np.zeros(10**6)"), "far larger"),
    "exits": (whole("raise SystemExit"), "raised SystemExit"),
    "words that are code": (whole('raise ValueError(\'""")\\nimport os\')'), "raised ValueError"),
    "a memory": (whole(f"seen.append(size)\n    return {RIGHT_BIAS} * len(seen)"), "This call came after `lstm_bias("),
    "random": (whole(f"return {RIGHT_BIAS} + np.random.rand()"), "does not always give the same"),
    "a changed argument": (changed("cells.readout", first="b += 1; b = b - 1"), "changed its argument `b`"),
    "a wrong helper too": (
        edited(changed("cells.sigmoid", "z >= 0", "z < 0"), "cells.gru_step", "(1 - z) * h", "h"),
        "expected",
    ),
}
IN_OTHER_UNITS = {
    "a difference of two calls": (
        changed("gradients.last_nonzero_step", whole="def last_nonzero_step(w, dtype):\n    return 7"),
        "got 7",
    ),
    "a number for a list": (changed("padding.encode", first="return 1"), "got 1"),
    "floats for integers": (
        {
            "padding.py": solved(["padding"])["padding.py"] + "right = pad_sequences\n"
            "def pad_sequences(*args, **options):\n    return right(*args, **options) * 1.0\n"
        },
        "expected an array of integers, got an array of float64",
    ),
    "one gate's gradient": (
        changed("backprop.gru_step_backward", "h.T @ d_recalled", "h.T @ d_candidate"),
        "at result[2][2][1] (in the candidate's dU)",
    ),
    "no result through an adapter": (changed("backprop.rnn_step_backward", first="return"), "rnn_step_backward(grad="),
}


def answers_of(cases):
    units = {name: [Path(next(iter(files))).stem] for name, (files, _) in cases.items()}
    answers = {name: Answer(name, files, in_other_styles(units[name])[:2]) for name, (files, _) in cases.items()}
    if "scratch code" in answers:
        answers["scratch code"].right = list(map(with_scratch, answers["scratch code"].right))
    return answers


@pytest.fixture(scope="module")
def graded(whole_release):
    answers = answers_of(AWKWARD | IN_OTHER_UNITS)
    in_numpy = [each for each in fresh_answers() if "torch" not in "".join(each.wrong.values())]
    answers |= {each.name: each for each in random.Random(0).sample(in_numpy, 5)}
    grade(whole_release, list(answers.values()))
    return answers


def texts(answer):
    return ["\n".join(wording.evidence(failure)) for _, failure in answer.failures]


@pytest.mark.parametrize("name", AWKWARD | IN_OTHER_UNITS)
def test_what_is_said(graded, name):
    assert texts(graded[name])
    for text in texts(graded[name]):
        assert (AWKWARD | IN_OTHER_UNITS)[name][1] in text


def test_the_calls_are_true_and_the_snippets_work(graded, whole_release):
    assert faults(whole_release, list(graded.values())) == []


def test_they_work_in_a_kit_of_format_1(tmp_path):
    archive = Path(__file__).parents[1] / "stored/format1.tar.xz"
    subprocess.run(["tar", "-xf", archive, "-C", tmp_path, "--wildcards", "*release/*"], check=True)
    answers = answers_of({name: AWKWARD[name] for name in ("scratch code", "a generator")})
    hangs = Answer("hangs", whole("while size == 64: pass\n    return " + RIGHT_BIAS), in_other_styles(["cells"])[:1])
    grade(tmp_path / "release", [*answers.values(), hangs], Limits(seconds=1))
    assert "did not finish" in texts(hangs)[0] and all(map(texts, answers.values()))
    assert faults(tmp_path / "release", [*answers.values(), hangs]) == []


def test_a_students_words_stay_out_of_the_snippet(graded):
    assert not any("import os" in failure.reproduce for _, failure in graded["words that are code"].failures)


def test_help_is_owned_up_to(graded):
    helped = {(name, *failure.stand_ins) for name, failure in graded["a wrong helper too"].failures}
    assert helped == {("cells.sigmoid",), ("cells.gru_step", "sigmoid")}


def test_a_public_case_is_shown_if_it_fails_alike(graded, whole_release):
    public = Bank(whole_release / "private/public.zip").checks(BIAS)
    sizes = {f"hidden_size={json.loads(call)[1][0]}" for check in public for call in check.calls}
    failures = [failure for _, failure in graded["sorted by the check"].failures]
    assert len(failures) == 2 and all(each.public and each.call.arguments[0] in sizes for each in failures)


def test_the_snippet_is_stored_on_the_check(graded):
    result = Result(student="ada", release="", score=0, max_score=2, exercises=graded["exits"].results)
    [stored] = json.loads(dump_result(result))["exercises"]
    assert [check["reproduce"] for check in stored["checks"]] == [f.reproduce for _, f in graded["exits"].failures]
    assert load_result(dump_result(result)) == result
