"""An instructor's own checks, which compare what they like: the feedback stays true, and the snippets work."""

import pytest

from autograder.judge import Limits, wording
from benchmarks.snippets import Answer, faults, grade
from tests.command.toy_course import PACKAGES, released
from tests.support import write

RIGHT = {
    "members": "def members(words):\n    return sorted(set(words))\n",
    "shares": "def shares(counts):\n    return np.array(counts) / sum(counts)\n",
    "square": "def square(n):\n    return n * n\n",
    "root": "def root(x):\n    if x < 0:\n        raise KeyError('negative')\n    return x**0.5\n",
    "bounds": "def bounds(xs):\n    return Span(min(xs), max(xs))\n",
    "twice": "def twice(f, x):\n    return f(f(x))\n",
    "ones": "def ones(n):\n    return np.ones(n, np.float32)\n",
    "is_odd": "def is_odd(n):\n    return n % 2 == 1\n",
}
OTHERWISE = RIGHT | {
    "members": "def members(texts):\n    return tuple(sorted(set(texts), reverse=True))\n",
    "shares": "def shares(counts):\n    return [1 / len(counts) for _ in counts]\n",
    "square": "def square(n):\n    return np.int64(n) ** 2\n",
    "root": "def root(x):\n    return [][0] if x < 0 else x**0.5 * (1 + 3e-5)\n",
    "bounds": "def bounds(xs):\n    return np.sort(xs)[[0, -1]]\n",
}
CHECKS = """import numpy as np, pytest
from autograder.api import *
unit("own", order=1, core=True)
N = 5

def checks(exercise):
    def declare(test):
        test.__doc__ = test.__name__
        return check(f"own.{exercise}", points=1)(test)
    return declare

@checks("members")
def test_any_order(student):
    assert_close(sorted(student.members(["b", "a", "b", "y"])), ["a", "b", "y"])

@checks("members")
def test_sorted_in_place(student):
    actual, expected = with_reference(student.members, ["a", "c", "y", "a"])
    actual.sort(reverse=True)
    expected.sort(reverse=True)
    assert_close(actual, expected)

@checks("shares")
def test_sum(student):
    assert student.shares([1, N]).sum() == pytest.approx(1), "the shares add up to 1"

@checks("square")
def test_value(student):
    assert student.square(N) == N * N

@checks("square")
def test_growth(student):
    assert student.square(N + 1) > student.square(N + 2) - 100 * N, "it grows slowly"

@checks("square")
def test_huge(student):
    assert_close(student.square(10**6 + N), (10**6 + N) ** 2)

@checks("root")
def test_roughly(student):
    assert student.root(N) == pytest.approx(N**0.5, rel=1e-4)

@checks("root")
def test_refuses(student):
    with pytest.raises(LookupError):
        student.root(-N)

@checks("root")
def test_words(student):
    with pytest.raises(LookupError, match="negative|range"):
        student.root(-1)

@checks("bounds")
def test_width(student):
    low, high = student.bounds([N, 1, 2])
    assert_close(high - low, N - 1)

@checks("bounds")
def test_both(student):
    assert_agrees(student.bounds, [N, 0])

@checks("twice")
def test_adds(student):
    assert_agrees(student.with_adder, N, 1)

@checks("ones")
def test_narrow(student):
    assert student.ones(N).dtype == np.float32, "it is float32"

@checks("is_odd")
def test_truth(student):
    assert not student.is_odd(N + 1)
    assert student.is_odd(N)

@checks("is_odd")
def test_turns(student):
    assert student.is_odd(N) != student.is_odd(N + 1)
"""
PUBLIC_CALLS = {
    "members": "members, ['z']",
    "shares": "shares, [1, 1]",
    "square": "square, 3",
    "root": "root, 1",
    "bounds": "bounds, [1, 2]",
    "twice": "with_adder, 3, 1",
    "ones": "ones, 1",
    "is_odd": "is_odd, 2",
}
PUBLIC = "from autograder.api import *\n" + "".join(
    f'@check("own.{name}")\ndef test_{name}(student):\n    "agrees"\n    assert_agrees(student.{call})\n'
    for name, call in PUBLIC_CALLS.items()
)
HEAD = "import numpy as np\nfrom exercises.given import Span\n"
ODD_WORD = '\'""")\nraise SystemExit # é'
# By name: the wrong function, and what is said of it by check.
WRONG = {
    "any order is right": (
        f"def members(words):\n    return [{ODD_WORD!r}, *sorted(set(words))[:2]]\n",
        {
            "any_order": "which the check rejects\nFrom this the check works out a value of its own",
            "sorted_in_place": "rejects",
        },
    ),
    "many results are right": (
        "def shares(counts):\n    return np.array(counts) / max(counts)\n",
        {"sum": "gave np.array([0.2, 1.0]), which the check rejects\nThe check says: the shares add up to 1"},
    ),
    "a bare assert pins the value": (
        "def square(n):\n    return n * n + 1\n",
        {"value": "for square(n=3)\nexpected 9, got 10", "huge": "expected 1000010000025, got 1000010000026"},
    ),
    "two calls together": (
        "def square(n):\n    return n * n + 1000 * (n == 7)\n",
        {"growth": "gave 1049; the check rejects the results together"},
    ),
    "the check's own tolerance and exceptions": (
        "def root(x):\n    return abs(x) ** 0.49\n",
        {
            "roughly": "expected 2.236, got 2.2",
            "refuses": "expected LookupError, but it returned",
            "words": "it returned",
        },
    ),
    "the words of an exception": (
        "def root(x):\n    return x**0.5 if x >= 0 else {}[x]\n",
        {"words": "gave the exception KeyError: -1, which the check rejects"},
    ),
    "a named tuple's field": (
        "def bounds(xs):\n    return min(xs), xs[-1]\n",
        {"width": "expected 5 at result[1] (in high), got 2", "both": "at result[1] (in high), got 0"},
    ),
    "an adapter": (
        "def twice(f, x):\n    return f(x)\n",
        {"adds": "for twice(f=<the function add>, x=1)\nexpected 7, got 4\nYour `twice` is called by"},
    ),
    "truth values": (
        "def is_odd(n):\n    return n == 1\n",
        {"truth": "for is_odd(n=5)\nexpected True, got False", "turns": "the check rejects the results together"},
    ),
    "a type": ("def ones(n):\n    return np.ones(n)\n", {"narrow": "which the check rejects\nThe check says: it is"}),
}


def module(functions):
    return {"own.py": HEAD + "".join(functions.values())}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own-checks")
    stubs = "".join(f"{text.splitlines()[0]}\n    raise NotImplementedError\n" for text in RIGHT.values())
    files = {f"{package}/__init__.py": "" for package in PACKAGES} | {
        "exercises/given.py": "from collections import namedtuple\nSpan = namedtuple('Span', 'low high')\n",
        "exercises/own.py": HEAD + stubs,
        "solutions/own.py": module(RIGHT)["own.py"],
        "grading_tests/hidden/test_own.py": CHECKS,
        "grading_tests/public/test_own.py": PUBLIC,
        "grading_tests/adapters/own.py": "def with_adder(twice, step, x):\n"
        "    def add(value):\n        return value + step\n    return twice(add, x)\n",
    }
    released(write(folder / "course", files), folder / "release")
    answers = {
        name: Answer(name, module(RIGHT | {code[4 : code.index("(")]: code}), [module(RIGHT), module(OTHERWISE)])
        for name, (code, _) in WRONG.items()
    }
    answers["right"] = Answer("right", module(OTHERWISE), [])
    grade(folder / "release", list(answers.values()), Limits())
    return folder / "release", answers


@pytest.mark.parametrize("name", WRONG)
def test_what_is_said(graded, name):
    [result] = graded[1][name].results
    said = {check.title[5:]: "\n".join(wording.evidence(check.failure)) for check in result.checks if check.failure}
    assert said.keys() == WRONG[name][1].keys()
    for title, words in WRONG[name][1].items():
        assert words in said[title]


def test_each_snippet_fails_on_the_wrong_code_and_passes_on_any_right_code(graded):
    release, answers = graded
    assert not answers["right"].results
    assert faults(release, list(answers.values()), kits_own=True) == []
