"""A course of one small exercise, which is quick to release."""

from rnnlab.releasing.release import make_release
from tests.support import write

STUB, SOLUTION = "exercises/toy.py", "solutions/toy.py"
HIDDEN, PUBLIC = "grading_tests/hidden/test_toy.py", "grading_tests/public/test_toy.py"
MISTAKES = "grading_tests/mistakes/toy.py"
RIGHT = """def halve(n):
    if n < 0:
        raise ValueError("n is negative")
    half = n / 2
    return half
"""
PACKAGES = ("exercises", "solutions", "grading_tests", "grading_tests/hidden", "grading_tests/public")
FILES = {f"{package}/__init__.py": "" for package in PACKAGES} | {
    STUB: 'def halve(n):\n    """Example: halve(3) is 1.5."""\n    raise NotImplementedError\n',
    SOLUTION: RIGHT,
    HIDDEN: """from hypothesis import assume, given, strategies as st
from autograder.api import *
unit("toy", order=1, core=True)
SIZES = st.integers(1, 10**6)

@check("toy.halve", points=1)
@given(n=SIZES)
def test_values(student, n):
    "halves"
    assert_agrees(student.halve, n)
""",
    PUBLIC: "from autograder.api import *\n",
    MISTAKES: "from autograder.api import mistake\n",
}


def check(body, name="test_added", above="", parameters="student", points=1):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f'@check("toy.halve", points={points})\n{above}def {name}({parameters}):\n    "{name}"\n{lines}'


def toy_course(folder, added=None):
    """`added` is appended to the files that it names."""
    added = added or {}
    return write(folder, FILES | {name: FILES.get(name, "") + text for name, text in added.items()})


def released(course, target, seed=0, cases_from=None, **options):
    return make_release(target, None, seed, course, cases_from, **options)
