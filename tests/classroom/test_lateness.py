"""The late rule, extensions, and the roster's dates. The deadline is 12 February 2027, 23:59 at UTC-5."""

from datetime import datetime

import pytest

from autograder.errors import Unusable
from rnnlab.assignment.terms import Terms
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.roster import Listed, read_roster
from rnnlab.grading.state import State
from rnnlab.grading.summary import print_outcome
from tests.classroom.samples import CARELESS, HALF, RIGHT, grades, held, override, page_text, roster, scores
from tests.support import write

TIMES = "student,submitted,due"


def at(text):
    return datetime.fromisoformat(f"2027-{text}-05:00")


def read(folder, text):
    write(folder, {"roster.csv": text})
    return read_roster(GradedFolder(folder), State("", {}, terms=Terms(due=at("02-12 23:59"))))


def test_the_rule_counts_days_begun_after_the_grace(term, out, capsys):
    times = {
        "early": ("2027-02-13T04:58:00Z,", 8),
        "grace": ("2027-02-13 00:14,", 8),
        "minute": ("2027-02-13 00:15,", 7.2),
        "day": ("2027-02-13,", 7.2),
        "two": ("2027-02-14 09:00,", 6.4),
        "month": ("2027-03-20 09:00,", 0),
        "extended": ("2027-02-15 23:59:30,2027-02-15", 8),
        "beyond": ("2027-02-16 10:00,2027-02-15", 7.2),
        "unknown": (",", 8),
    }
    roster(out, TIMES, *(f"{name},{cells}" for name, (cells, _) in times.items()))
    print_outcome(term({f"{name}/parameters.py": RIGHT for name in times}), out)
    assert scores(out) == {name: score for name, (_, score) in times.items()} and held(out) == {}
    assert "gives no time under `submitted` (1): unknown" in capsys.readouterr().out
    assert [grades(out)["two"][name] for name in ("late", "days_late", "penalty")] == ["yes", "2", "1.6"]
    assert "takes 1.6 points (20% of 8) off your total. Handed in 2 days late." in page_text(out, "two")
    assert "Your extended deadline was 15 February 2027, 23:59" in page_text(out, "extended")
    assert "late" not in page_text(out, "extended").partition("Every exercise")[0]


def test_without_a_rule_nothing_comes_off(grade, tmp_path, out):
    roster(write(out, {"roster.csv": ""}), TIMES, "ada,2027-02-20 10:00,2027-02-15")
    grade(write(tmp_path / "class", {"ada/parameters.py": RIGHT}), out)
    assert scores(out) == {"ada": 8} and grades(out)["ada"]["days_late"] == "5"


def test_a_penalty_row_takes_the_place_of_the_rule(term, out, capsys):
    roster(out, TIMES, *(f"{name},2027-02-14 09:00," for name in ("ada", "bo", "cy")))
    override(out, "ada,penalty,10%,A day late.", "bo,penalty,0,Ill.", "cy,total,5,On paper.")
    print_outcome(term({f"{name}/parameters.py": RIGHT for name in ("ada", "bo", "cy")}), out)
    assert scores(out) == {"ada": 7.2, "bo": 8, "cy": 4}
    assert "takes the place of the late rule (2): ada, bo" in capsys.readouterr().out
    override(out, "*,penalty,0,Canvas takes off for lateness.")
    assert held(out) == {} and set(scores(out).values()) == {8}
    assert "No penalty is taken off here. Canvas takes off" in page_text(out, "cy")


def test_what_canvas_calls_late_is_held_until_its_time_is_known(term, out):
    term({"ada_101_1_parameters.py": RIGHT, "bo_LATE_102_2_parameters.py": RIGHT, "cy_LATE_103_3_parameters.py": RIGHT})
    override(out, "bo_102,total,8,A total says nothing of the time.")
    assert list(held(out)) == ["bo_102", "cy_103"] and "not how late" in held(out)["bo_102"]
    roster(out, "student,lms_id,submitted", "Bo,102,2027-02-13 12:00", "Cy,103,2027-02-13 00:05")
    assert held(out) == {} and scores(out) == {"ada_101": 8, "bo_102": 7.2, "cy_103": 8}


def test_the_time_of_the_version_that_counts_is_the_one_that_counts(term, out):
    roster(out, TIMES, *(f"{name},2027-02-12 20:00," for name in ("ada", "bo", "cy")))
    term({f"{name}/parameters.py": CARELESS for name in ("ada", "bo", "cy")})
    roster(out, TIMES, "ada,2027-02-14 20:00,", "bo,2027-02-14 20:00,", "cy,2027-02-12 20:00,")
    term({"ada/parameters.py": RIGHT, "bo/parameters.py": HALF, "cy/parameters.py": RIGHT})
    assert scores(out) == {"ada": 6.4, "bo": 3.5, "cy": 8}
    causes = held(out)
    assert list(causes) == ["bo", "cy"] and "earns 3.2 after the late rule, but version 1 earns 3.5" in causes["bo"]
    assert "the same time for version 1 and version 2" in causes["cy"]
    override(out, "bo,version,1,It was on time.", "cy,accept,,I mended the file.")
    assert held(out) == {} and grades(out)["bo"]["late"] == "no"


def test_a_group_has_one_time_and_its_latest_extension(term, out):
    rows = "ada,A,2027-02-15 10:00,", "bo,A,,2027-02-14", "cy,B,2027-02-15 10:00,", "di,B,,", "B,,,2027-02-15"
    roster(out, "student,group,submitted,due", *rows)
    term({"ada/parameters.py": RIGHT, "cy/parameters.py": RIGHT})
    assert scores(out) == {"ada": 7.2, "bo": 7.2, "cy": 8, "di": 8}


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-13 18:30",
        "2027/02/13 18:30:00",
        "2027-02-13T23:30:00Z",
        "2027-02-13 23:30:00 UTC",
        "2027-02-14 01:30 GMT+2",
        "2027-02-13 15:30:00 -0800",
        "2/13/2027 6:30:00 PM",
        "2/13/27 18:30",
        "13/02/2027 18:30",
        "13.02.2027 18:30",
        "13-Feb-27 18:30",
        "Feb 13 at 6:30pm",
        "Saturday, 13 February 2027, 6:30 PM",
        "2/13/2027 6:30\u202fPM",
        "46431.7708333333",
    ],
)
def test_a_time_as_it_is_really_saved(tmp_path, text):
    assert read(tmp_path, f'student,submitted\nada,"{text}"').listed["ada"].submitted == at("02-13 18:30")


def test_the_order_of_day_and_month_comes_from_the_file_or_is_asked_for(tmp_path):
    assert read(tmp_path, "student;due\nada;02.03.2027").listed["ada"].due == at("03-02 23:59:59")
    assert read(tmp_path, "student,due\nada,03/03/2027").listed["ada"].due == at("03-03 23:59:59")
    found = read(tmp_path, "student,due\nada,02/03/2027\nbo,14/02/2027")
    assert found.listed["ada"].due == at("03-02 23:59:59") and "'02/03/2027' is read as 2 March" in found.remarks[0]
    for others in ("", "bo,2027-02-14", "bo,14/02/2027\ncy,2/14/2027"):
        with pytest.raises(Unusable, match=r"line 2: the date '02/03/2027' is ambiguous.*3 February.*2 March"):
            read(tmp_path, f"student,due\nada,02/03/2027\n{others}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((f"student,due\nada,{text}", "is not a date") for text in ("3", "18:30", "Feb 2027", "Monday", "2027-02-30")),
        *((f"student,due\nada,{text}", "is not a date") for text in ("+2 days", "######", "2027-13-02", "9" * 400)),
        ("student,due\nada,2027-02-13 10:00 EST", "names the zone EST"),
        ("student,due\nada,2072-02-13", "over a year from the deadline"),
        ("student,group\nada,A\nAda,B", "line 3: Ada is already further up"),
        ("student,group\n,A", "names no student"),
        ("student,lms_id\nada,1.23457E+11", "has rounded"),
        ("student,extension\nada,2027-02-14", "'extension', which would not be read"),
        ("who,group\nada,A", "right header"),
    ],
)
def test_a_roster_that_cannot_be_used_is_named(tmp_path, text, message):
    with pytest.raises(Unusable, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffClass list;;;\r\n;;;\r\nStudent;LMS ID;Group;Submitted\r\n Zoë ;11,0;A;13.02.2027 18:30\r\n;;;\r\n",
        'Identifier,"Full name",Status,Group,"Last modified (submission)"\n'
        '"Participant 11",Zoë,Submitted,A,"Saturday, 13 February 2027, 6:30 PM"',
        "github_username,roster_identifier,student_repository_name,submission_timestamp,group_name\n"
        "zo,11,Zoë,2027-02-13 23:30:00 UTC,A",
    ],
    ids=["a spreadsheet", "Moodle's worksheet", "GitHub Classroom's grades"],
)
def test_other_lists_serve_as_the_roster(tmp_path, text):
    assert read(tmp_path, text).listed == {"Zoë": Listed("Zoë", "11", "A", at("02-13 18:30"))}
