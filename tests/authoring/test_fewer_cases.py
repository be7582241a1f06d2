"""With enough known mistakes to show which drawn cases matter, a release keeps only those."""

import pytest

from autograder.data import cases
from autograder.data.bank import Bank
from autograder.proof.choosing import FEWEST_MISTAKES
from rnnlab.releasing.release import make_release
from tests.support import write

STUB = 'def twice(x):\n    """Example: twice(2) is 4."""\n    raise NotImplementedError\n'
CHECKS = """from hypothesis import example, given, strategies as st
from autograder.api import assert_agrees, check

@check("numbers_.twice", points=1)
@example(x=123456)
@given(x=st.integers(1000, 9999))
def test_positive(student, x):
    assert_agrees(student.twice, x)

@check("numbers_.twice", points=1)
@given(x=st.integers(-9999, -1000))
def test_negative(student, x):
    assert_agrees(student.twice, x)
"""
OFFSETS = [f"2 * x + {offset}" for offset in range(1, FEWEST_MISTAKES)]


def kept(folder, wrong_results):
    """Each check's cases, and the release's remarks."""
    mistakes = [f'mistake("numbers_.twice", "Slip {n}.", ("2 * x", "{each}"))' for n, each in enumerate(wrong_results)]
    files = {
        "exercises/numbers_.py": STUB,
        "solutions/numbers_.py": "def twice(x):\n    return 2 * x\n",
        "grading_tests/hidden/test_numbers_.py": CHECKS,
        "grading_tests/mistakes/numbers_.py": "\n".join(["from autograder.api import mistake", *mistakes]),
    }
    made = make_release(folder / "out", "numbers_", 0, write(folder / "course", files), None)
    checks = Bank(folder / "out/private/hidden.zip").checks("numbers_.twice")
    return [{cases.restore(trial.case)["x"] for trial in check.trials} for check in checks], made.remarks


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    return kept(tmp_path_factory.mktemp("few-mistakes"), OFFSETS)[0]


@pytest.fixture(scope="module")
def spare(tmp_path_factory, drawn):
    """A negative case that is drawn, and left out."""
    positive, negative = kept(tmp_path_factory.mktemp("many-mistakes"), [*OFFSETS, "3 * x"])[0]
    assert 123456 in positive
    assert positive < drawn[0] and 10 <= len(negative) <= 20
    return min(drawn[1] - negative)


def test_all_cases_stay_with_a_short_catalogue(drawn):
    assert list(map(len, drawn)) == [51, 50]


def test_a_case_stays_if_it_alone_makes_a_mistake_fail_its_check(tmp_path, spare):
    (_, negative), _ = kept(tmp_path, [*OFFSETS, f"2 * x - (x > 0 or x == {spare})"])
    assert spare in negative
    assert len(negative) <= 21


def test_all_cases_stay_if_two_mistakes_would_look_alike_without_them(tmp_path, drawn, spare):
    checks, remarks = kept(tmp_path, [*OFFSETS, f"2 * x + 1 + (x == {spare})"])
    assert checks == drawn
    assert not [remark for remark in remarks if "behaves like" in remark]


def test_two_mistakes_that_only_a_public_case_tells_apart_are_remarked_on(tmp_path, drawn):
    hidden = sorted(drawn[0] | drawn[1])
    _, remarks = kept(tmp_path, [*OFFSETS, f"2 * x + 1 + (x not in {hidden})"])
    assert [remark for remark in remarks if 'behaves like "Slip 0."' in remark]
