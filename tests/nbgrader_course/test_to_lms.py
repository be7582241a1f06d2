"""`rnnlab export` from an nbgrader course. The students are synthetic."""

from pathlib import Path

import pytest

from autograder.errors import Unusable
from rnnlab.lms.export import export_marks
from tests.classroom.samples import HALF, RIGHT, rows
from tests.nbgrader_course.course import answer, succeeds
from tests.support import write

BOOK = (
    "Student,ID,SIS Login ID,RNNs (8)\nPoints Possible,,,24\n"
    '"Lovelace, Ada",101,ada,\n"Li, Bo",102,x1,\n"Young, Cy",103,x2,\n"New, Di",104,di,\n'
)


def test_marks_go_to_canvas_with_nbgraders_penalty_alone_and_no_silent_zero(tiny, tmp_path, capsys, monkeypatch):
    def export(assignment=None):
        book = write(tmp_path, {"book.csv": BOOK}) / "book.csv"
        status = export_marks(Path(tiny.root.name), "canvas", book, tmp_path / "up.csv", None, assignment)
        return status, {row["ID"]: row["RNNs (8)"] for row in rows(tmp_path / "up.csv")[1:]}

    monkeypatch.chdir(tiny.root.parent)
    with (tiny.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with pytest.raises(Unusable, match="nbgrader autograde rnn"):
        export()
    with tiny.gradebook() as gradebook:
        gradebook.update_or_create_assignment("rnn", duedate="2030-01-02 00:00:00 UTC")
        gradebook.update_or_create_student("bo", lms_user_id="102")
        gradebook.update_or_create_student("cy", first_name="Cy", last_name="Young")
    answer(tiny.hand_in("ada", {"parameters.py": RIGHT}) / "parameters.ipynb", "It approaches 4.")
    tiny.hand_in("bo", {"parameters.py": HALF})
    tiny.hand_in("cy", {"parameters.py": RIGHT}, when="2030-01-03 10:00:00 UTC")
    succeeds(tiny.api().autograde("rnn", "*"))
    tiny.hand_in("di", {"parameters.py": RIGHT})

    assert export() == (1, {"102": "8.00", "103": "0.00"}) and tiny.export()["ada"] == ""
    said = capsys.readouterr().out
    assert "ada: 1 written answer not marked yet" in said and "di: it has not been autograded" in said
    assert "the work is late (1): cy" in said
    tiny.mark("ada", "parameters-question-1", 1.5)
    assert export("rnn")[1]["101"] == "19.00" and tiny.export()["ada"] == "9.5"
    with pytest.raises(Unusable, match="--assignment, as one of: rnn"):
        export("hw9")
