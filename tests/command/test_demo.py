"""`rnnlab demo`, the first command that a newcomer runs."""

from tests.classroom.samples import grades
from tests.support import lost, read_result, snapshot


def test_it_grades_its_class_and_can_be_run_again(with_shared_proofs, tmp_path):
    out = tmp_path / "demo/graded"
    said = with_shared_proofs("demo", "--out", out.parent)
    assert "9 of 9 students have a mark (9 graded" in said and "--kind" not in said  # the demo has no such option
    rows = grades(out)
    assert [student for student, row in rows.items() if row["score"] == "100.0"] == ["sample-perfect"]
    assert rows["sample-untouched"]["score"] == "0.0" and not any(row.get("note") for row in rows.values())
    assert list(lost(read_result(out, "sample-wrong-sigmoid"))) == ["cells.sigmoid"]
    before = snapshot(tmp_path)
    with_shared_proofs("demo", "--out", out.parent)
    assert snapshot(tmp_path) == before
