"""Written answers, comments, rows for everyone, and `accept`. The students are synthetic."""

import pytest

from autograder.errors import Unusable
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.publishing import Publisher
from rnnlab.grading.rules import read_rules
from rnnlab.grading.state import STATE
from rnnlab.grading.summary import print_outcome
from tests.classroom.samples import (
    CARELESS,
    FIRST,
    HALF,
    LAYER,
    MODEL,
    RIGHT,
    SECOND,
    grades,
    held,
    override,
    page_text,
    roster,
    scores,
    workbook,
)
from tests.support import read_result, snapshot, write

CLASS = {"ada/parameters.py": RIGHT, "bo/parameters.py": HALF, "cy.pdf": "%PDF"}


@pytest.fixture
def answered(term, homework):
    return term(CLASS | {"ada/parameters.ipynb": workbook(homework, "U grows <b>fourfold</b>.")})


def test_an_answer_waits_for_its_mark_and_a_blank_one_does_not(answered, out, capsys):
    print_outcome(answered, out)
    said = capsys.readouterr().out
    assert "Not marked yet: 1 written answer of 1 student" in said and "Needs a look: ada" not in said
    assert held(out)["ada"] == "1 written answer not marked yet" and "bo" not in held(out)
    assert [grades(out)["ada"][name] for name in ("max_score", FIRST, SECOND)] == ["12.0", "", "0.0"]
    assert grades(out)["cy"][FIRST] == ""
    assert "provisional" in page_text(out, "ada") and "not marked yet" in page_text(out, "ada")

    override(out, f"ada,{FIRST},1.5,Say what it approaches.", f"bo,{SECOND},2,")
    assert list(held(out)) == ["cy"]
    assert scores(out) == {"ada": 9.5, "bo": 6, "cy": None}
    page = page_text(out, "ada")
    for shown in ("Homework 2: counting", "Deep learning", "In the table, doubling", "U grows <b>fourfold</b>."):
        assert shown in page
    assert "1.5 / 2" in page and "Say what it approaches." in page and "provisional" not in page
    assert "Marking:" not in page and "comes to dominate" not in page


def test_a_mark_on_an_answer_is_held_once_the_answer_changes(answered, term, homework, out):
    override(out, f"ada,{FIRST},1.5,Nearly.")
    term({"ada/parameters.py": RIGHT + "\n# tidied\n"})
    assert "ada" not in held(out)
    term({"ada/parameters.ipynb": workbook(homework, "It approaches 4.")})
    assert "the answer has changed" in held(out)["ada"]
    override(out, f"ada,{FIRST},2,")
    assert "ada" not in held(out) and scores(out)["ada"] == 10


def test_a_resubmission_without_the_workbook_loses_no_answer(answered, term, out, tmp_path):
    override(out, f"ada,{FIRST},2,")
    (tmp_path / "class/ada/parameters.ipynb").unlink()
    term({"ada/parameters.py": RIGHT + "\n# tidied\n"})
    assert f"only that one has writing for {FIRST}" in held(out)["ada"] and scores(out)["ada"] == 10


def test_writing_under_no_question_counts_as_work_between_versions_and_partners(term, out, tmp_path):
    essay = "The count grows with the square of the hidden size, since U is square."
    roster(out, "student,group,submitted", "ada,,", "bo,,2027-02-12 20:00", "cy,Owls,", "di,Owls,")
    names = "ada", "bo", "cy", "di"
    term({f"{name}/parameters.py": RIGHT for name in names} | {f"{name}/essay.md": essay for name in names})
    assert "different work" not in held(out)["cy"]
    (tmp_path / "class/ada/essay.md").unlink()
    term({f"{name}/essay.md": essay.replace("square", "cube") for name in ("bo", "di")})
    causes = held(out)
    assert f"only that one has writing for {FIRST}" in causes["ada"]
    assert "the same time for version 1 and version 2" in causes["bo"] and "different work" in causes["cy"]


def test_unreadable_work_has_no_blank_answers_and_a_total_needs_no_marking(answered, out):
    override(out, f"cy,{LAYER},4,On paper.", f"cy,{MODEL},4,On paper.", "ada,total,11,Oral exam.")
    assert held(out) == {"cy": "2 written answers not marked yet"}
    assert scores(out)["ada"] == 11


def test_questions_without_points_take_comments_only(grade, tiny_release, tmp_path, out):
    source = write(tmp_path / "class", CLASS | {"ada/parameters.ipynb": workbook(tiny_release, "Fourfold.")})
    grade(source, out)
    override(out, f"ada,{FIRST},,Good.")
    assert "ada" not in held(out) and grades(out)["ada"]["max_score"] == "8.0" and FIRST not in grades(out)["ada"]
    assert "Fourfold. From your instructor: Good." in page_text(out, "ada")
    override(out, f"ada,{FIRST},1,Good.")
    with pytest.raises(Unusable, match=r"line 2: .* does not count the questions"):
        held(out)


def test_a_row_for_everyone_lowers_nobody_and_makes_no_mark(answered, term, out):
    term({"di/parameters.py": HALF})
    rows = f"*,{MODEL},3,Unclear.", f"*,{FIRST},1,Too hard.", "*,bonus,1,A typo.", "bo,bonus,0.5,Found it."
    override(out, *rows, f"di,{MODEL},0,Copied.")
    assert list(held(out)) == ["ada", "cy"]  # her answer may be worth more than everyone gets
    assert scores(out) == {"ada": 10, "bo": 9.5, "cy": None, "di": 6}
    assert "Everyone gets at least 3 here, which raises this mark from 0. Unclear." in page_text(out, "bo")
    assert "Unclear." not in page_text(out, "ada")
    override(out, f"*,{FIRST},2,Withdrawn.", "*,total,7,Curve.")
    assert list(held(out)) == ["cy"] and scores(out) == {"ada": 10, "bo": 7, "cy": None, "di": 7}


def test_an_earlier_row_below_what_everyone_then_gets_is_held(answered, out):
    own = f"bo,{MODEL},1,Half done."
    override(out, own)
    assert "bo" not in held(out)
    override(out, own, f"*,{MODEL},1,Unclear.")
    assert "bo" not in held(out)
    override(out, own, f"*,{MODEL},4,Unclear.")
    assert "since then everyone was given 4" in held(out)["bo"]


def test_comments_reach_their_pages_and_change_no_mark(answered, out):
    before = scores(out)
    rows = f"ada,{LAYER},,Neat.", f"ada,{LAYER},,'- and short", "*,total,,Well done all.", f"*,{MODEL},,See slide 4."
    override(out, *rows, "bo,,,Come and see me.")
    held(out)
    assert scores(out) == before
    assert "From your instructor: Neat. From your instructor: - and short" in page_text(out, "ada")
    assert "Neat" not in page_text(out, "bo") and "Come and see me." in page_text(out, "bo")
    assert all("Well done all." in page_text(out, name) and "slide 4" in page_text(out, name) for name in before)
    (out / "overrides.csv").unlink()
    with pytest.raises(Unusable, match=r"(?s)is missing.*\*,total,,Well done all\."):
        held(out)


def test_accept_ends_the_holds_that_it_saw_and_sets_nothing(answered, term, out):
    term({"bo/parameters.py": CARELESS})
    assert "version 1 earns 4" in held(out)["bo"]
    override(out, "bo,accept,,Private note.", "ada,accept,,Seen.", "cy,accept,,Seen.")
    assert list(held(out)) == ["ada", "cy"] and read_result(out, "bo")["override"] is None
    assert "Private note" not in page_text(out, "bo")
    term({"bo/parameters.py": CARELESS + "\nagain = 1\n"})
    assert "bo" in held(out)


def test_republishing_one_student_gives_the_files_of_a_whole_run(answered, out):
    outputs, before = GradedFolder(out), snapshot(out)
    override(out, f"ada,{FIRST},2,")
    publisher = Publisher(outputs, read_rules(outputs, outputs.state()))
    results = publisher.republish(["ada"])
    changed = {name for name, data in snapshot(out).items() if before[name] != data}
    assert changed == {"overrides.csv", "results/ada.json", "feedback/ada.html", "versions/ada/history.json"}
    publisher.write_grades(results)
    partly = snapshot(out)
    held(out)
    assert {name for name, data in snapshot(out).items() if partly[name] != data} == {"report.html"}


def test_without_its_state_a_folder_does_not_forget_the_questions(answered, term, out):
    (out / STATE).unlink()
    with pytest.raises(Unusable, match="Run `rnnlab grade` again"):
        held(out)
    term()
    assert "not marked yet" in held(out)["ada"]
