"""Follow-through between the core's further exercises, whose arguments and results are more varied."""

import pytest

from tests.engine.judging import judged_by
from tests.support import CORE, edited, solved

RIGHT = solved(CORE)


@pytest.fixture(scope="module")
def grade(release):
    yield from judged_by(release)


def test_a_helper_from_another_unit_counts(grade):
    files = edited(RIGHT, "gradients.global_norm", "np.sqrt(total)", "total")
    files = edited(files, "embeddings.analogy", first="from exercises.gradients import global_norm")
    files = edited(files, "embeddings.analogy", "rows / lengths", "[row / global_norm([row]) for row in rows]")
    assert list(grade(files, "gradients", "embeddings")[0]) == ["gradients.global_norm"]


def test_a_helper_may_be_given_a_set(grade):
    files = edited(
        edited(RIGHT, "embeddings.nearest", "-scores", "scores"), "embeddings.analogy", "(a, b, c))", "{a, b, c})"
    )
    assert list(grade(files, "embeddings")[0]) == ["embeddings.nearest"]


def test_the_reference_answers_in_the_students_own_container(grade):
    files = edited(RIGHT, "embeddings.nearest", "allowed[:k]", "np.array(allowed[::-1][:k], int)")
    files = edited(files, "embeddings.analogy", "(a, b, c))", "(a, b, c)).tolist()")
    assert list(grade(files, "embeddings")[0]) == ["embeddings.nearest"]


def test_a_helper_that_cannot_be_replaced_leads_to_no_false_diagnosis(grade):
    files = edited(
        RIGHT, "embeddings.nearest", "cosine_similarity(table, query)", "table @ query; exclude = [*exclude]"
    )
    files = edited(files, "embeddings.analogy", "(a, b, c))", "iter((a, b, c)))")
    assert grade(files, "embeddings")[0]["embeddings.analogy"].diagnosis is None


def test_a_hang_on_one_edge_case_costs_what_a_wrong_value_there_costs(grade):
    hangs, wrong = (
        grade(edited(RIGHT, "gradients.gradient_factor", first=code), "gradients")[0]["gradients.gradient_factor"]
        for code in ("while steps == 0: pass", "if steps == 0: return 7.0")
    )
    assert (hangs.status, hangs.score) == ("limit", wrong.score)
    assert hangs.score >= 2


def test_two_exercises_cannot_earn_their_marks_from_each_other(grade):
    files = edited(
        RIGHT,
        "embeddings.cosine_similarity",
        whole="def cosine_similarity(a, b):\n    return 1 - cosine_distance(a, b)",
    )
    assert grade(files, "embeddings")[0]["embeddings.cosine_similarity"].score == 0


def test_the_reference_shows_no_source_and_cannot_swell_the_judge(grade):
    files = edited(RIGHT, "embeddings.one_hot", first="return None")
    spy = "import os\nos.write(3, b'?embeddings.one_hot [\"one_hot\",[%s],{}]\\n')\nraise OSError(os.read(3, 999))"
    for arguments in ('[1],"x"', "[1],100000000000"):
        lost, _ = grade(edited(files, "embeddings.analogy", first="one_hot([0], 1)\n" + spy % arguments), "embeddings")
        assert all("arange" not in str(check.failure) for check in lost["embeddings.analogy"].checks)
        assert lost["embeddings.analogy"].status == "error"
