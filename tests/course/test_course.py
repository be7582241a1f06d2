"""The course against work that was written from its stubs alone, with no sight of the reference or the catalogue."""

from collections import Counter

import pytest

from tests.fresh_mistakes import IMPORTS, fresh_mistakes
from tests.support import ROOT, edited, lost, read_result, rnnlab, solved, write

STYLES = sorted(path.name for path in (ROOT / "tests/right_solutions").glob("[a-z]*"))


@pytest.fixture(scope="module")
def graded(whole_release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    sources = {style: f"tests/right_solutions/{style}" for style in STYLES}
    for student, source in (sources | {"reference": "solutions", "stubs": "exercises"}).items():
        write(folder / "class" / student, {path.name: path.read_text() for path in (ROOT / source).glob("*.py")})
    rnnlab("grade", whole_release, folder / "class", "--out", folder / "out")
    return lambda student: read_result(folder / "out", student)


def test_the_reference_gets_everything_and_the_stubs_nothing(graded, whole_release):
    assert (len(graded("reference")["exercises"]), lost(graded("reference"))) == (83, {})
    assert {(each["status"], each["score"]) for each in graded("stubs")["exercises"]} == {("not_started", 0)}
    said = whole_release.with_name(f"{whole_release.name}.txt").read_text().splitlines()
    assert [line.split()[0] for line in said if "too large for student.ipynb" not in line] == [
        "Released",
        "Proved:",
        "Checks:",
        "Hand",
        "Keep",
    ]


@pytest.mark.parametrize("style", STYLES)
def test_other_right_solutions_get_full_marks_and_no_diagnosis(graded, style):
    units = {path.stem for path in (ROOT / "tests/right_solutions" / style).glob("*.py")}
    written = [each for each in graded(style)["exercises"] if each["name"].partition(".")[0] in units]
    assert len(written) >= 30
    assert {(each["status"], each["diagnosis"], *each["follow_through"]) for each in written} == {("passed", None)}


@pytest.mark.large
def test_fresh_mistakes_cost_their_own_exercise_and_most_are_named(whole_release, tmp_path):
    mistakes = fresh_mistakes()[::5]
    for number, fresh in enumerate(mistakes):
        unit = fresh.exercise.partition(".")[0]
        files = edited(solved([unit], "tests/right_solutions/loops"), fresh.exercise, whole=fresh.code)
        write(tmp_path / "class" / str(number), {name: IMPORTS + text for name, text in files.items()})
    rnnlab("grade", whole_release, tmp_path / "class", "--out", tmp_path / "out")
    named = Counter()
    for number, fresh in enumerate(mistakes):
        wrong = [
            each for each in lost(read_result(tmp_path / "out", number)).values() if each["status"] != "not_started"
        ]
        assert [each["name"] for each in wrong] == [fresh.exercise], fresh.fault
        named[fresh.kind] += wrong[0]["diagnosis"] is not None
    kinds = Counter(fresh.kind for fresh in mistakes)
    assert named["common"] >= 0.8 * kinds["common"] >= 12
    assert named["subtle"] >= 0.5 * kinds["subtle"] >= 8
