"""The student's code, the marked line and the edit, on the feedback page, in the report and on Gradescope."""

import html
import json
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from autograder.data.ids import ExerciseId
from autograder.data.listings import ListedLine, Listing, Repair
from autograder.explain import wording
from rnnlab.lms import gradescope_run
from rnnlab.pages import render as pages
from rnnlab.pages.mistakes import shared_failures
from rnnlab.pages.report import report as class_report
from tests.classroom.listed import EDIT, HOSTILE, SNIPPET, WRONG_LINE, hostile, result, right, wrong
from tests.classroom.samples import LAYER
from tests.classroom.test_pages import PHONE, fits, show, tab, texts  # noqa: F401
from tests.support import edited, lost, read_result, snapshot, solved, write

# ruff: noqa: F811

LSTM, GRU = ExerciseId("cells.lstm_step"), ExerciseId("cells.gru_step")
COLOUR = re.compile(r"\x1b\[[\d;]+m")


def report(*results):
    return class_report(list(results), {each.name: each.max_score for each in results[0].exercises})


def gradescope(graded):
    release = SimpleNamespace(id="r1", manifest=SimpleNamespace(files={}, points={}), course=None)
    return gradescope_run._graded(release, SimpleNamespace(holds=[]), graded, graded)


def style(page, selector, name):
    return page.locator(selector).first.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def test_the_line_is_marked_by_more_than_colour_in_every_medium(show):
    page = show(pages.feedback(result(wrong())))
    assert texts(page, ".listing figcaption") == ["cells.py: look at line 41"]
    assert [text.replace(" ", "") for text in texts(page, ".margin")] == ["30", "⋮", "40", "▶41", "42"]
    assert page.text_content(".at-fault pre") == WRONG_LINE
    assert texts(page, "mark") == ["c"] and texts(page, ".code-keyword") == ["def", "return"]
    seen = []
    for media, scheme in (("screen", "light"), ("screen", "dark"), ("print", "dark")):
        page.emulate_media(media=media, color_scheme=scheme)
        assert style(page, "mark", "borderBottomWidth") == "2px"
        assert style(page, ".code-keyword", "color") != style(page, ".listing", "color")
        seen.append(style(page, ".listing", "backgroundColor"))
    assert seen[0] == seen[2] != seen[1]


@pytest.mark.parametrize("render", [pages.feedback, report])
def test_no_part_of_the_code_takes_a_style_of_the_page(show, render):
    page = show(render(result(wrong())))
    boxes = page.locator(".code-row pre span").evaluate_all(
        "all => all.map(each => getComputedStyle(each)).map(each => [each.padding, each.margin, each.backgroundColor])"
    )
    assert {tuple(box) for box in boxes} == {("0px", "0px", "rgba(0, 0, 0, 0)")}


def test_a_helper_is_shown_with_the_function_of_its_own_file(show):
    helper, other = ([ListedLine(number, "SCALE = 2", True)] for number in (3, 5))
    listings = [*wrong().listings, Listing("tools.py", other), Listing("cells.py", helper)]
    page = show(pages.feedback(result(wrong(listings=listings))))
    assert texts(page, ".listing figcaption") == ["cells.py: look at lines 3 and 41", "tools.py: look at line 5"]


def test_one_click_selects_the_snippet_and_copied_code_has_no_numbers(show):
    page = show(pages.feedback(result(wrong())))
    assert not texts(page, ".to-paste")
    page.click(".snippet summary")
    page.click(".to-paste")
    assert page.evaluate("getSelection().toString()").strip() == SNIPPET.strip()
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.at-fault'))")
    assert page.evaluate("getSelection().toString()").strip("\n") == WRONG_LINE


@pytest.mark.parametrize("render", [pages.feedback, report])
def test_hostile_code_stays_text_and_fits_a_phone(show, render):
    page = show(render(result(hostile())))
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    shown = page.locator(".listing:has-text('look at') .code-row pre").all_text_contents()
    spelled = r"    z   = '\x1b[2J\x07\r\x00\x85\u2028\u202e\u2066\ufeff'"
    assert shown == [*HOSTILE[:3], spelled, *HOSTILE[4:]]
    assert page.title() != "ran" and not page.locator("main img, main script").count()
    assert fits(page)
    assert page.evaluate("[...document.querySelectorAll('.listing')].every(e => e.scrollWidth <= e.clientWidth)")


def test_the_edit_is_for_the_instructor_alone(show):
    graded = result(wrong())
    assert EDIT not in pages.feedback(graded) + json.dumps(gradescope(graded))
    page = show(report(graded))
    assert texts(page, "#mistakes mark") == ["c", EDIT]
    page.click("summary:has-text('The code of ada')")
    assert texts(page, "#mistakes .code-defined") == ["lstm_step"]


def test_a_real_edit_is_written_only_to_the_instructors_files(grade, tmp_path):
    write(tmp_path / "class/ada", edited(solved(["parameters"]), LAYER, "biases * hidden_size", "biases + hidden_size"))
    grade(tmp_path / "class", tmp_path / "out")
    [repair] = lost(read_result(tmp_path / "out", "ada"))[LAYER]["repairs"]
    files = {
        name: html.unescape(re.sub("<[^>]*>", "", data.decode())) for name, data in snapshot(tmp_path / "out").items()
    }
    assert repair["before"] in files["feedback/ada.html"]
    holders = {name.partition("/")[0] for name, text in files.items() if repair["after"] in text}
    assert holders == {"report.html", "results", "versions"}


def test_the_numbers_of_a_near_miss_add_up(show):
    graded = result(wrong(near_miss=2.5), right(GRU, charged_in=[LSTM]))
    page = show(pages.feedback(graded))
    assert texts(page, "#lost .points") == ["4.5 / 8", "2 / 2", "0 / 6", "+ 2.5"]
    assert texts(page, "#lost .aside") == ["Charged only here: the same slip was mended before marking your gru_step."]
    assert "the slip that is charged in lstm_step" in texts(page, "#all-exercises summary")[0]
    charged, spared = gradescope(graded)["tests"][2:]
    assert (charged["score"], spared["score"]) == (4.5, 8)
    assert "keeps 2.5 more" in charged["output"] and "Charged only here" in charged["output"]
    assert "shares a slip with your `lstm_step`" in spared["output"]


@pytest.mark.parametrize("spared", [{"charged_in": [LSTM]}, {"follow_through": [LSTM]}])
def test_charged_only_here_is_said_only_where_it_is_known(spared):
    def says_so(exercise, *others):
        [said] = wording.charges(exercise, [exercise, right(GRU, **spared), *others])
        return said.startswith("Charged only here")

    elsewhere = wrong("cells.readout", [ListedLine(7, "pass", True)])
    assert says_so(wrong()) and says_so(wrong(), elsewhere)
    assert not says_so(wrong(), wrong("cells.readout"))  # on the same line
    assert not says_so(wrong(), wrong("cells.readout", []))  # on a line that was not found
    assert not says_so(wrong(lines=[]), elsewhere)
    assert not says_so(replace(wrong(), score=8.0))  # the instructor gave the points back


def test_gradescope_gets_colours_and_no_escape_of_the_students():
    plain, rough = (gradescope(result(exercise))["tests"][1] for exercise in (wrong(), hostile()))
    assert plain["output_format"] == "ansi" and "\x1b[35mdef\x1b[0m" in plain["output"]
    shown = COLOUR.sub("", plain["output"])
    assert f"> 41 │ {WRONG_LINE}\n     │ {' ' * 24}^\n" in shown and shown.endswith("\n" + SNIPPET.rstrip())
    assert COLOUR.sub("", rough["output"]).replace("\n", "").isprintable()


def test_failures_with_no_diagnosis_are_grouped_by_behaviour_and_show_their_line(show):
    unexplained = {"ada": "one way", "bo": "another", "cy": "one way"}.items()
    page = show(
        report(*(result(wrong(diagnosis=None, repairs=[], behaviour=way), student=name) for name, way in unexplained))
    )
    assert texts(page, "#unexplained .who") == ["ada cy", "bo"]
    assert texts(page, "#unexplained .actual") == ["0.25"] * 2 and texts(page, "#unexplained mark") == ["c"] * 2


def groups(*diagnoses):
    found = shared_failures([result(wrong(diagnosis=said), student=str(n)) for n, said in enumerate(diagnoses)])
    return [(group.diagnosis, "".join(group.students), group.points_lost) for group in found]


def test_a_student_with_two_mistakes_is_in_two_groups_and_the_loss_is_counted_once():
    sign, axis = "The sign is wrong, e.g. for `a. B` in 0 ... 0.5.", "h is summed over the wrong axis."
    assert groups(f"{sign} {axis}", sign, axis, sign) == [(sign, "013", 15), (axis, "02", 9)]
    assert groups(f"{sign} {axis}", f"{sign} {axis}") == [(f"{sign} {axis}", "01", 12)]


def test_line_numbers_and_own_names_part_no_group_but_arguments_and_operators_do():
    parts = [("3", "new"), ("4 of tools.py", "tmp @ W"), ("9", "h"), ("12", "h"), ("5", "c"), ("5", "+"), ("5", "-")]
    said = [f"On line {line}, `{part}` is wrong." for line, part in parts]
    assert [group[:2] for group in groups(*said)] == [
        *((said[0], "01"), (said[2], "23")),
        *((said[4], "4"), (said[5], "5"), (said[6], "6")),
    ]
    assert len(groups("`new` is never read.", "`tmp` is never read.", "`a.T` is never read.")) == 2


def test_a_group_shows_its_plainest_case_and_every_other_edit():
    other = [Repair("cells.py", 3, "a - b", "a + b")]
    exercises = [wrong(diagnosis="One. Two.", repairs=other), wrong(diagnosis="One.", repairs=[])]
    exercises += [wrong(diagnosis="One."), wrong(diagnosis="One.", repairs=other)]
    group = shared_failures([result(each, student=str(n)) for n, each in enumerate(exercises)])[0]
    assert (group.example_student, group.other_repairs) == ("2", [(other, ["0", "3"])])
