"""The marking desk's pages and choices. The students are synthetic."""

import base64
import json
import subprocess
from pathlib import Path

import pytest

from rnnlab.desk.finding import matching
from tests.classroom.marking import Marker
from tests.classroom.samples import (
    CARELESS,
    FIRST,
    HALF,
    LAYER,
    MODEL,
    RIGHT,
    SECOND,
    failing_on,
    grades,
    held,
    override,
    page_text,
    roster,
    rows,
    scores,
    workbook,
)
from tests.support import snapshot

NO_LOOK = "No mark needs a look"


def test_a_regrade_reaches_the_files_and_can_be_undone(term, out):
    term({"ada/parameters.py": CARELESS, "bo/parameters.py": RIGHT})
    before, marker = snapshot(out), Marker(out)
    page = marker.open("find?q=AD")
    assert "raise KeyError" in page.text and "ValueError" in page.text and "An edit that mends" in page.text
    saved = page.send(item=LAYER, score="3,75", reason='-¼ only; "fair", I think')
    assert "3.75 / 12" in saved.text and "Set by Grace" in saved.text
    marker.publish()
    assert scores(out) == {"ada": 3.75, "bo": 8}
    assert 'from 3.5 to 3.75. -¼ only; "fair", I think' in page_text(out, "ada")
    assert rows(out / "overrides.csv")[0]["reason"].startswith("'-") and "fair" in (out / "report.html").read_text()
    at_the_desk = snapshot(out)
    term()
    assert snapshot(out) == at_the_desk

    assert "3.5 / 12" in saved.send("Undo").text
    marker.publish()
    assert {name: snapshot(out)[name] for name in before} == before
    logged = [(row["marker"], row["old_score"], row["new_score"], row["undoes"]) for row in rows(out / "desk-log.csv")]
    assert logged == [("Grace", "", "3.75", ""), ("Grace", "3.75", "", "1")]


def test_what_cannot_be_saved_comes_back_as_it_was_typed(term, out):
    term({"ada/parameters.py": CARELESS})
    marker = Marker(out)
    before = snapshot(out)
    for item, score, reason, cause in [
        ("due", "02/03/2027", "", "is ambiguous"),
        ("penalty", "-2", "Late.", "with no sign"),
        (LAYER, "4", "", "gives no reason"),
        (LAYER, "9", "A long thought.", "from 0 to 4"),
    ]:
        refused = marker.mark("ada", item, score, reason)
        assert refused.status == 422 and cause in refused.text and ", line " not in refused.text
        assert snapshot(out) == before
    assert refused.send(score="4").status == 200
    assert rows(out / "overrides.csv")[0]["reason"] == "A long thought."


def test_a_penalty_a_bonus_a_comment_and_an_extension(term, out):
    roster(out, "Name;Submitted;notes", "ADA;2027-02-14 20:00;keep me", "bo;2027-02-14 20:00;")
    term({"ada/parameters.py": RIGHT, "bo/parameters.py": RIGHT, "cy/parameters.py": RIGHT})
    marker = Marker(out)
    extended = marker.mark("ada", "due", "15 Feb 2027")
    marker.mark("cy", "penalty", "25%", "No name on it.")
    marker.mark("cy", "bonus", "0.5", "Found a typo.")
    marker.mark("cy", MODEL, "", "Neat.")
    marker.publish()
    assert scores(out) == {"ada": 8, "bo": 6.4, "cy": 6.5} and "Neat." in page_text(out, "cy")
    wanted = "Name;Submitted;notes;due\nADA;2027-02-14 20:00;keep me;15 Feb 2027\nbo;2027-02-14 20:00;\n"
    assert (out / "roster.csv").read_text() == wanted
    extended.send("Undo")
    marker.open("mistakes").send(item="bonus", score="1", reason="The server was down.")
    marker.publish()
    assert scores(out) == {"ada": 7.4, "bo": 7.4, "cy": 7.5}


def test_a_partner_who_handed_in_nothing_is_added_and_removed(term, out):
    term({"ada/parameters.py": CARELESS})
    marker = Marker(out)
    marker.open("students").send("Add", student="Bo Birch", lms_id="102").send(item="group", score="pair")
    marker.mark("ada", "group", "Pair")
    marker.mark("ada", LAYER, "4", "Fine.")
    marker.publish()
    assert scores(out) == {"ada": 4, "Bo Birch": 4}
    assert "This is the work of ada" in marker.open("find?q=102").text
    for change in (4, 3, 2, 1):
        marker.client.post("/the-token/undo", data={"change": change})
    marker.publish()
    assert scores(out) == {"ada": 3.5} and not list(out.rglob("Bo Birch*"))


def test_a_version_is_chosen_and_asked_about_again_after_another_upload(term, out):
    term({"ada/parameters.py": RIGHT})
    marker = Marker(out)
    term({"ada/parameters.py": HALF})
    queue = marker.open()
    assert "version 2 and earns 4, but version 1 earns 8." in queue.text and "overrides.csv" not in queue.text
    assert "NotImplementedError" in queue.follow("Compare versions 1 and 2").text
    assert NO_LOOK in queue.send("Count version 2").text
    assert not held(out) and scores(out) == {"ada": 4}
    term({"ada/parameters.py": CARELESS})
    assert NO_LOOK in marker.open().send("Count version 2").text  # the very same row
    assert not held(out) and scores(out) == {"ada": 4}


@pytest.mark.parametrize(
    ("button", "typed", "score"), [("Confirm 3.75", {}, 7.75), ("Drop 3.75", {}, 8), ("Set another", {"score": "3"}, 7)]
)
def test_an_outdated_row_is_settled_and_waits_again_if_that_is_undone(term, out, button, typed, score):
    override(out, f"ada,{LAYER},3.75,Nearly.")
    term({"ada/parameters.py": CARELESS})
    term({"ada/parameters.py": RIGHT})
    settled = Marker(out).open().send(button, **typed)
    assert NO_LOOK in settled.text and not held(out) and scores(out) == {"ada": score}
    assert "Confirm 3.75" in settled.send("Undo").text
    assert list(held(out)) == ["ada"] and scores(out) == {"ada": 7.75}


def test_every_other_kind_of_hold_has_a_choice_that_settles_it(term, out):
    roster(out, "student,group", "di,pair", "ed,pair")
    files = {"ada/a/parameters.py": RIGHT, "ada/b/parameters.py": HALF, "bo.pdf": "%PDF", "cy/parameters.py": CARELESS}
    files |= {"di/parameters.py": RIGHT, "ed/parameters.py": HALF, "flo/parameters.py": HALF, "flo.zip": "no zip"}
    term(files, alter=failing_on(CARELESS))
    assert set(held(out)) == {"ada", "bo", "cy", "di", "ed", "flo"} | {name for name in held(out) if "flo" in name}
    page = Marker(out).open().send("Count the work of ed")
    for _ in held(out):
        if "Set a mark" in page.buttons():
            page = page.send("Set a mark", score="1", reason="Marked on paper.")
        else:
            page = page.send("Keep this mark")
    assert NO_LOOK in page.text and not held(out)
    assert [scores(out)[name] for name in ("bo", "cy", "di", "ed")] == [1, 1, 4, 4]


@pytest.mark.parametrize(
    ("button", "typed", "score"),
    [("Set the time", {"score": "2027-02-13 9:00"}, 7.2), ("Set a penalty", {"score": "1"}, 7), ("Keep", {}, 8)],
)
def test_work_that_canvas_calls_late(term, out, button, typed, score):
    term({"lovelaceada_LATE_101_1_parameters.py": RIGHT})
    Marker(out).open().send(button, **typed)
    assert not held(out) and scores(out) == {"lovelaceada_101": score}


def test_a_group_is_marked_at_once_but_for_those_with_another_mistake_or_a_mark_of_their_own(term, out):
    renamed, worse = "# mine\n" + CARELESS.replace("gates", "blocks"), CARELESS.replace('"gru": 3', '"gru": 2')
    override(out, f"cy,{LAYER},1,Copied.")
    modules = {"ada": CARELESS, "bo": renamed, "cy": CARELESS, "di": worse, "ed": RIGHT}
    term({f"{name}/parameters.py": module for name, module in modules.items()})
    marker, before = Marker(out), scores(out)
    group = marker.open("mistakes").follow(LAYER)
    assert [each.text for each in group.soup.select(".members bdi")] == ["ada", "bo", "cy"]
    assert "blocks" in group.follow("Read another").text
    saved = group.send("Save", score="3.9", reason="Any error will do.")
    assert "Saved for 2 students" in saved.text
    marker.publish()
    assert scores(out) == before | {"ada": 3.9, "bo": 3.9}
    marker.mark("bo", LAYER, "4", "On appeal.")
    assert "1 row had been changed again" in saved.send("Undo").text
    marker.publish()
    assert scores(out) == before | {"bo": 4}


def test_written_answers_are_marked_with_no_name_in_sight(term, homework, out):
    names = [f"student{letter}" for letter in "abcdefgh"]
    files = {f"{name}/{name}.ipynb": workbook(homework, f"It is ${at}^2$.") for at, name in enumerate(names)}
    files["studenta/studenta-Copy1.ipynb"] = workbook(homework, "It is $0^2$, or not.")
    term(files | {f"{name}/parameters.py": RIGHT for name in (*names, "blank")})
    marker, order = Marker(out), []
    page = marker.open("questions").follow(FIRST)
    while page.soup.select("#answer"):
        assert not any(name in page.html + page.address for name in names) and "grows fourfold" in page.text
        order.append(number := int(page.soup.select_one("#answer msup mn").text))
        page = page.send("Save", score="2" if number % 2 else "1", reason="" if number % 2 else "Say why.")
    assert sorted(order) == list(range(8)) != order
    overview = marker.open(f"questions/{FIRST}")
    assert overview.follow("1").soup.select_one("[data-key=a]")["data-reason"] == "Say why."
    overview.send("Change in 4 answers", score="0.5")
    assert not any(name in shown.html for name in names for shown in (overview, marker.open("log")))
    marker.publish()
    assert [grades(out)[name][FIRST] for name in (*names, "blank")] == [*["0.5", "2.0"] * 4, "0.0"] and not held(out)


def test_writing_under_no_question_is_shown_and_a_mark_on_it_is_held_once_it_changes(term, out):
    essay = "The count grows with the square of the hidden size, since U is square."
    term({"lovelace/parameters.py": RIGHT, "lovelace/lovelace-essay.md": essay})
    marker = Marker(out)
    assert essay in marker.open().follow("Read their writing").soup.select_one("#loose[open]").text
    page = marker.open(f"questions/{FIRST}/next")
    assert essay in page.soup.select_one("#loose[open]").text and "lovelace" not in page.html
    page.send("Save", score="2")
    marker.open(f"questions/{SECOND}/next").send("Save", score="0")
    assert not held(out) and scores(out) == {"lovelace": 10}
    term({"lovelace/lovelace-essay.md": essay.replace("square", "cube")})
    assert f"{FIRST} was set to 2 by hand, and since then the answer has changed" in held(out)["lovelace"]
    compared = marker.open().follow("Compare versions 1 and 2").text
    assert "U is square" in compared and "U is cube" in compared


def test_a_picture_in_an_answer_is_shown(term, homework, out):
    png = b"\x89PNG not much of one"
    notebook = workbook(homework, f"![plot](data:image/png;base64,{base64.b64encode(png).decode()})")
    term({"ada/parameters.py": RIGHT, "ada/parameters.ipynb": notebook})
    marker = Marker(out)
    address = marker.open(f"questions/{FIRST}/next").soup.select_one("#answer img")["src"]
    with marker.client.get(address) as reply:
        assert (reply.data, reply.mimetype) == (png, "image/png") and "ada" not in address.split("/")
    assert marker.client.get(address.rpartition("/")[0] + "/parameters.py").status_code == 404
    assert "import" in marker.open("students/ada/code?file=parameters.ipynb").soup.select_one(".listing").text


def test_a_folder_of_format_1_opens_and_keeps_its_marks(tmp_path):
    stored = Path(__file__).parents[1] / "stored"
    subprocess.run(["tar", "-xf", stored / "format1.tar.xz", "-C", tmp_path, "graded"], check=True)
    out, expected = tmp_path / "graded", json.loads((stored / "format1.json").read_text())["grades"]
    marker = Marker(out)
    pages = ["", "students", "mistakes", "questions", "log", *(f"students/{name}" for name in expected)]
    assert {marker.open(path).status for path in pages} == {200}
    assert marker.open("mistakes").follow("parameters.").status == 200
    marker.mark("gates", "bonus", "1", "Found a typo.")
    marker.publish()
    before = {name: float(row["score"]) if row["score"] else None for name, row in expected.items()}
    assert scores(out) == before | {"gates": before["gates"] + 1}
    assert f"{before['gates'] + 1:g} / " in marker.open("students/gates").text


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("soren", ["Søren Müller_12"]),
        ("Müller, Søren", ["Søren Müller_12"]),
        ("Ada Lovelace", ["lovelaceada_101"]),
        ("ada", ["ada", "adam", "lovelaceada_101"]),
        ("101", ["lovelaceada_101"]),
        ("u77@example.org", ["adam"]),
        ("zed", []),
    ],
)
def test_a_student_is_found_as_people_write_the_name(typed, found):
    names = {name: [name] for name in ("lovelaceada_101", "Søren Müller_12", "ada")} | {"adam": ["adam", "u77"]}
    assert matching(typed, names) == found
