"""The roster, and groups. The students are synthetic."""

import pytest

from autograder.errors import Unusable
from rnnlab.grading.summary import print_outcome
from tests.classroom.samples import (
    CARELESS,
    FIRST,
    HALF,
    MODEL,
    RIGHT,
    STUB,
    grades,
    held,
    override,
    page_text,
    roster,
    scores,
    workbook,
)
from tests.support import read_result, snapshot

PAIR = "student,group", "ada,Owls", "bo,owls"


def test_a_member_who_handed_in_nothing_gets_the_groups_mark_and_feedback(term, homework, out, capsys):
    roster(out, *PAIR, "cy,")  # before the first run
    outcome = term({"ada/parameters.py": CARELESS, "ada/parameters.ipynb": workbook(homework, "Fourfold.")})
    print_outcome(outcome, out)
    assert "On the roster, but with no submission (1): cy" in capsys.readouterr().out
    assert scores(out) == {"ada": 3.5, "bo": 3.5, "cy": None} and grades(out)["bo"]["group"] == "Owls"
    page = page_text(out, "bo")
    assert "Owls, with ada" in page and "that ada handed in" in page and "KeyError" in page and "Fourfold." in page
    assert "No submission of yours" in page_text(out, "cy") and not (out / "results/cy.json").exists()
    assert ">1 answer to mark<" in (out / "report.html").read_text()
    before = snapshot(out)
    assert term().graded == [] and snapshot(out) == before


def test_rows_about_the_work_go_with_it_and_a_penalty_is_a_persons(term, homework, out):
    roster(out, *PAIR, "cy,Owls")
    term({"ada/parameters.py": HALF, "ada/parameters.ipynb": workbook(homework, "Fourfold.")})
    rows = f"ada,{FIRST},2,Good.", "ada,penalty,1,Private.", "OWLS,bonus,0.5,Tidy.", f"cy,{MODEL},4,Shown in person."
    override(out, *rows)
    assert held(out) == {} and scores(out) == {"ada": 5.5, "bo": 6.5, "cy": 10.5}
    assert "Good." in page_text(out, "bo") and "Private" not in page_text(out, "bo")

    term({"ada/parameters.ipynb": workbook(homework, "Twofold.")})
    roster(out, *PAIR, "cy,Owls", "di,Owls")  # who joins later gets the row as outdated as it is
    assert all("the answer has changed" in held(out)[name] for name in ("ada", "bo", "cy", "di"))


def test_different_work_is_held_until_one_members_is_chosen(term, out):
    roster(out, *PAIR, "cy,Owls")
    term({"ada/parameters.py": RIGHT, "bo/parameters.py": HALF})
    assert scores(out) == {"ada": 8, "bo": 4, "cy": 8}
    assert list(held(out)) == ["ada", "bo", "cy"] and "ada earns 8, bo earns 4" in held(out)["cy"]
    override(out, "bo,version,1,As you asked.")
    assert held(out) == {} and scores(out) == {"ada": 4, "bo": 4, "cy": 4}
    term({"cy/parameters.py": CARELESS})
    assert list(held(out)) == ["ada", "bo", "cy"]
    override(out, "ada,version,1,The whole work.")
    assert held(out) == {} and scores(out) == {"ada": 8, "bo": 8, "cy": 8}
    override(out, "Owls,accept,,Each worked alone.")
    assert held(out) == {} and scores(out) == {"ada": 8, "bo": 4, "cy": 3.5}


def test_the_same_work_twice_and_untouched_stubs_need_no_choice(term, out):
    roster(out, *PAIR, "cy,Owls")
    term({"ada/parameters.py": STUB, "bo/parameters.py": HALF, "cy/parameters.py": HALF + "\n# cy\n"})
    override(out, f"cy,{MODEL},1,Begun.")
    assert held(out) == {} and scores(out) == {"ada": 5, "bo": 5, "cy": 5}


def test_a_members_unreadable_upload_gets_the_groups_mark_after_a_look(term, out):
    roster(out, *PAIR)
    term({"ada/parameters.py": RIGHT, "bo.pdf": "%PDF"})
    assert scores(out) == {"ada": 8, "bo": 8} and "bo has no mark" in held(out)["bo"]
    assert "Your own upload was not graded" in page_text(out, "bo")
    override(out, "ada,version,1,The code is in this upload.")
    assert held(out) == {}


@pytest.mark.parametrize(
    "name",
    [
        "Team 1/parameters.py",
        "team1_101_9001_parameters.py",
        "team_1_101_9001_parameters.py",
        "Team 1_1_assignsubmission_file/parameters.py",
    ],
)
def test_a_submission_in_the_groups_name_is_no_students(term, out, name):
    roster(out, "student,lms_id,group", "Ada Lovelace,101,Team 1", "Bo Li,102,Team 1", "Zed Stranger,1,")
    term({name: HALF})
    override(out, "team 1,penalty,1,No names in the file.")
    assert list(held(out)) == ["Zed Stranger"]
    assert scores(out) == {"Ada Lovelace": 3, "Bo Li": 3, "Zed Stranger": None}
    assert "the work that the group handed in" in page_text(out, "Bo Li")


def test_a_download_is_matched_by_number_or_name_and_late_work_finds_its_rows(term, out):
    roster(out, "name,canvas_user_id,group_name", "Ada King,101,", "Bo van Li,,", "Cy Young,103,", "Cy Young,104,")
    term({"lovelaceada_101_1_parameters.py": RIGHT, "youngcy_104_2_parameters.py": HALF})
    override(out, "Ada King,bonus,1,Typo.", "Bo van Li,total,0,Nothing came.")
    assert list(held(out)) == ["Cy Young_103"]
    assert scores(out) == {"Bo van Li": 0, "Cy Young_103": None, "lovelaceada_101": 9, "youngcy_104": 4}
    term({"vanlibo_102_3_parameters.py": RIGHT})
    assert "Bo van Li" not in scores(out) and not (out / "feedback/Bo van Li.html").exists()
    assert "total was set to 0 by hand, and since then" in held(out)["vanlibo_102"]


def test_who_leaves_the_roster_leaves_the_folder_and_a_lost_roster_is_noticed(term, out):
    roster(out, "student", "ada")
    term({"ada/parameters.py": RIGHT})
    alone = snapshot(out)
    roster(out, *PAIR)
    term()
    assert read_result(out, "bo")["work_of"] == "ada"
    (out / "roster.csv").unlink()
    with pytest.raises(Unusable, match=r"roster\.csv is missing"):
        held(out)
    roster(out, "student", "ada")
    term()
    assert snapshot(out) == alone


def test_only_does_not_say_that_the_others_handed_in_nothing(term, out):
    roster(out, "student", "ada", "bo")
    term({"ada/parameters.py": RIGHT, "bo/parameters.py": HALF}, only=["ada"])
    assert scores(out) == {"ada": 8}


def test_the_fence_of_a_pasted_example_is_no_student(term, out):
    roster(out, "```csv", "student,group", "ada,", "```")
    term({"ada/parameters.py": RIGHT})
    assert scores(out) == {"ada": 8}


def test_a_name_on_the_roster_stays_inside_the_folder(term, out):
    roster(out, "student,group", "ada,=1+1", "../../bo,=1+1")
    term({"ada/parameters.py": RIGHT})
    assert scores(out) == {"ada": 8, "_._.._bo": 8} and grades(out)["ada"]["group"] == "'=1+1"


def test_a_repository_that_github_classroom_lists_for_each_member_is_the_groups(term, out):
    header = "github_username,roster_identifier,student_repository_name,group_name"
    roster(out, header, "ada,101,hw2-owls,Owls", "bo,,hw2-owls,Owls", "cy,103,Cy Young,", "cy2,104,Cy Young,")
    term({"hw2-owls/parameters.py": HALF, "Cy Young/parameters.py": RIGHT})
    namesakes = {"Cy Young": 8, "Cy Young_103": None, "Cy Young_104": None}  # who are in no group, and share nothing
    assert scores(out) == {"hw2-owls_101": 4, "hw2-owls_bo": 4} | namesakes
    assert read_result(out, "hw2-owls_101")["roster_id"] == "101"
