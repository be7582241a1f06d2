"""`rnnlab new --from`: a unit from a file with nbgrader's markers."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.errors import Unusable
from rnnlab.authoring.marked_source import split_source
from rnnlab.authoring.starting import start_course
from rnnlab.releasing.release import make_release
from tests.support import snapshot, write

SOURCE = '''"""Norms."""
import numpy as np
### BEGIN SOLUTION
import math as secret_math


def _secret_helper(x):
    return secret_math.sqrt(x)
### END SOLUTION


def as_floats(values):
    return np.asarray(values, dtype=float).ravel()


def length(v):
    """The Euclidean length."""
    v = as_floats(v)
    ### BEGIN SOLUTION
    secret = _secret_helper(v @ v)
    ### END SOLUTION
    return secret


# BEGIN SOLUTION
def mean(values: list) -> float:
    """The mean."""
    return sum(values) / len(values)  # secret
# END SOLUTION


sides = [3, 4]
assert length(sides) == 5
print(length([1]))
### BEGIN HIDDEN TESTS
result = mean([101, 103])
assert np.isclose(result, 102)
### END HIDDEN TESTS
'''
TO_FILL_IN = "def halve(n: int):\n    ### BEGIN SOLUTION\n    return n / 2\n    ### END SOLUTION\n"


def split(folder, text, name="mine.py"):
    return [each.decode() for each in split_source(write(folder, {name: text}) / name, "mine", [])]


def test_a_marked_file_with_asserts_releases_as_it_is(tmp_path):
    start_course(tmp_path / "course", None, write(tmp_path, {"My norms.py": SOURCE}) / "My norms.py")
    assert make_release(tmp_path / "out", None, 0, tmp_path / "course", None).points == {
        "my_norms.length": 1,
        "my_norms.mean": 1,
    }
    stub = (tmp_path / "out/student/exercises/my_norms.py").read_text()
    assert stub.replace("return secret", "").count("secret") == 0 and "SOLUTION" not in stub and "103" not in stub
    assert "sides" not in stub
    assert "v = as_floats(v)\n    # YOUR CODE HERE\n" in stub and 'list) -> float:\n    """The mean."""' in stub


def test_without_asserts_the_release_stops_at_the_check_to_fill_in(tmp_path):
    start_course(tmp_path / "course", "mine", write(tmp_path, {"a.py": TO_FILL_IN}) / "a.py")
    with pytest.raises(Unusable, match=r"hidden/test_mine\.py, line 13: .* delete this line"):
        make_release(tmp_path / "out", None, 0, tmp_path / "course", None)


@pytest.mark.parametrize(
    "saved",
    [
        SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
        SOURCE.replace("### BEGIN SOLUTION", "## begin solution ##").replace("### END SOLUTION", "#End Solution "),
    ],
)
def test_it_is_read_the_same_however_it_was_saved(saved, tmp_path):
    assert split(tmp_path, saved) == split(tmp_path, SOURCE)


def test_an_import_among_the_hidden_tests_takes_no_constant_with_it(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nimport math\nassert halve(2) == math.e**0\n### END HIDDEN TESTS\n"
    stub, _, checks = split(tmp_path, f"import math\n{TO_FILL_IN}{hidden}TAU = 2 * math.pi\n")
    assert "TAU" in stub and "import math\n    assert student.halve(2)" in checks


def test_a_notebook_is_read_too(tmp_path):
    whole = new_code_cell("def twice(n):\n    return n + n", metadata={"nbgrader": {"solution": True}})
    cells = [new_markdown_cell("Text"), new_code_cell(f"%load_ext x\n{TO_FILL_IN}"), whole]
    stub, solution, _ = split(tmp_path, nbformat.writes(new_notebook(cells=cells)), "a.ipynb")
    assert stub.count("raise NotImplementedError") == 2 and "return" not in stub and solution.count("return") == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TO_FILL_IN.replace("    ### END SOLUTION\n", ""), "line 2: this marker has no END"),
        (TO_FILL_IN.replace("    ### BEGIN SOLUTION\n", ""), "line 3: nothing has begun"),
        (TO_FILL_IN.replace("END", "BEGIN"), "line 4: the marker of line 2 is still open"),
        (TO_FILL_IN.replace("BEGIN SOLUTION", "BEGIN SOLUTOIN"), "line 2: write ### BEGIN SOLUTION"),
        (TO_FILL_IN + "def f():\n    return 1  ### BEGIN SOLUTION\n", "line 6: write ### BEGIN SOLUTION"),
        (
            "def f():\n    return [\n    ### BEGIN SOLUTION\n    1,\n    ### END SOLUTION\n    ]\n",
            "line 3: the rest is",
        ),
        ("def f(:\n", "line 1: "),
        ("def f():\n    return 1\n", "no function with a line"),
    ],
)
def test_markers_that_could_let_an_answer_through_are_refused(text, cause, tmp_path):
    write(tmp_path, {"a.py": text})
    with pytest.raises(Unusable, match=cause):
        start_course(tmp_path / "course", "mine", tmp_path / "a.py")
    assert list(snapshot(tmp_path)) == ["a.py"]
