"""Reading an assignment file, and working out its exercises and points."""

import base64
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import Unusable
from autograder.judge import total
from autograder.proof import Course, apportion
from rnnlab.assignment.choice import choose
from rnnlab.assignment.file import find_assignment, read_assignment, ready_ones
from rnnlab.assignment.instructions import read_instructions
from rnnlab.assignment.outline import outline
from rnnlab.assignment.points import assign_points
from rnnlab.assignment.terms import LateRule
from tests.support import ROOT, write

COURSE = Course(ROOT)
EXAMPLE = """title = "Übung 2: gates"
due = 2027-02-12T23:59:00-05:00
questions = 2

[exercises]
"cells.lstm_step" = 10
"embeddings.analogy" = 7.5
sampling = true
"sampling.sample_index" = false

[late]
percent_per_day = 10
grace_minutes = 15
"""
CHOSEN = {"cells.lstm_step": 10, "embeddings.analogy": 7.5, "sampling.softmax_with_temperature": 5}


@pytest.fixture
def read(tmp_path):
    return lambda content: read_assignment(write(tmp_path, {"hw.toml": content}) / "hw.toml")


def points_of(file, questions=0, units=None):
    choice = choose(COURSE, file, units, None)
    exercises = [each for unit in choice.units for each in outline(COURSE, unit) if each.name not in choice.withheld]
    return assign_points(file, choice, {each.name: each.points for each in exercises}, questions)


@pytest.mark.parametrize(
    "content",
    [
        EXAMPLE,
        EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        EXAMPLE.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + EXAMPLE.encode("utf-16-be"),
        EXAMPLE.replace("\n", "\r").rstrip(),
        EXAMPLE.replace("title", "Title").replace("[exercises]", "[Exercises]").replace("cells.lstm", "Cells.LSTM"),
        EXAMPLE.replace('"cells.lstm_step"', "cells.lstm_step").replace("grace_minutes", "grace-minutes"),
        EXAMPLE.replace("2027-02-12T23:59:00-05:00", '"2027-02-12 23:59-05:00"').replace(" = ", "\xa0=\xa0"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    file = read(content)
    assert (file.terms.title, file.terms.late) == ("Übung 2: gates", LateRule(10, 15))
    assert file.terms.due == datetime(2027, 2, 12, 23, 59, tzinfo=timezone(timedelta(hours=-5)))
    assert points_of(file, questions=3) == (CHOSEN, 2)


@pytest.mark.parametrize(
    ("content", "line", "advice"),
    [
        ('\ntitel = "x"', 2, "Did you mean `title`?"),
        ("deadline = 2027-02-12T23:59:00Z", 1, "Did you mean `due`?"),
        ("[exercise]\ncells = true", 1, "Did you mean `exercises`?"),
        ("[late]\npercent_day = 1", 2, "Did you mean `percent_per_day`?"),
        ("[late]\ntotal = 1", 2, "Move this line above"),
        ("[late]\npercent_per_day = 110", 2, "from 0 to 100"),
        ("[late]\npercent_per_day = 10%", 2, "the number alone"),
        ("percent_per_day = 1", 1, "under [late]"),
        ('"cells.sigmoid" = 1', 1, "under [exercises]"),
        ('exercises = ["cells"]', 1, "Write [exercises]"),
        ('[exercises]\ncells = true\ntitle = "x"', 3, "Move this line above"),
        ("[exercises]\ncells = true\ntotal = 50", 3, "Move this line above"),
        ('[exercises]\n"cells.lstm_stp" = 1', 2, 'Did you mean "cells.lstm_step"?'),
        ("[exercises]\ncells.lstm_stp = 1", 2, 'Did you mean "cells.lstm_step"?'),
        ('[exercises]\n"cells.analogy" = 1', 2, 'Did you mean "embeddings.analogy"?'),
        ("[exercises]\nlstm_step = 1", 2, 'Did you mean "cells.lstm_step"?'),
        ("[exercises]\nembedings = false", 2, 'Did you mean "embeddings"?'),
        ('[exercises]\n"cells.sigmoid" = "7,5"', 2, "Write 7.5, without quotes"),
        ('[exercises]\n"cells.sigmoid" = 7,5', 2, "decimal point"),
        ('[exercises]\n"cells.sigmoid" = 0', 2, "false to leave it out"),
        ('[exercises]\n"cells.sigmoid" = -1', 2, "from 0.01"),
        ('[exercises]\n"cells.sigmoid" = nan', 2, "from 0.01"),
        ("[exercises]\ncells = True", 2, "lower case"),
        ("[exercises]\ncells = true\ncells.sigmoid = false", 3, '"quotes"'),
        ("[exercises]\ncells = true\nCells = 3", 2, "named twice"),
        ("[exercises]\ncore = 50", 2, "use `total`"),
        ("[exercises]\ncore = false", 1, "leaves no exercise"),
        ('[exercises]\nsampling = 4\n"sampling.sample_index" = 4', 2, "leaves none for the others"),
        ("total = 0", 1, "from 0.01"),
        ("total = true", 1, "cannot be true"),
        ("total = 1\ntotal = 2", 2, "set twice"),
        ("title = Homework 2", 1, 'in "quotes"'),
        ("title = “Homework”", 1, "straight quotes"),
        ("title = 2", 1, 'title = "2"'),
        ('title = "Übung"'.encode("cp1252"), 1, "Save the file as UTF-8"),
        ('instructions = "docs\\hw.md"', 1, "with / in place"),
        ("due = 2027-02-12", 1, "that is due = 2027-02-12T23:59:00"),
        ("due = 2027-02-12T17:00:00", 1, "that is due = 2027-02-12T17:00:00"),
        ('due = "2027-02-12"', 1, "that is due = 2027-02-12T23:59:00"),
        ("due = 0001-01-01T00:00:00+05:00", 1, "such as due"),
        ("due = 02/03/2027", 1, "Write a date as"),
        ('kit_url = "student.zip"', 1, "https://"),
    ],
)
def test_a_fault_names_its_line_and_what_would_be_right(read, content, line, advice):
    with pytest.raises(Unusable) as refused:
        points_of(read(content))
    assert f"hw.toml, line {line}: " in str(refused.value) and advice in str(refused.value)
    assert "\n" not in str(refused.value)


@pytest.mark.parametrize(
    ("lines", "count", "points"),
    [
        ("", 30, 100),
        ('[exercises]\n"cells.gru_step" = false', 29, 92),
        ("[exercises]\ncore = true\ncells = false\ncontext = 6", 25, 72),
        ('[exercises]\ncells = false\n"cells.sigmoid" = true', 1, 3),
        ('[exercises]\nparameters = 3\n"parameters.model_parameters" = 1', 2, 3),
        ("total = 7\n[exercises]\ncells = true", 8, 7),
    ],
)
def test_a_name_overrules_its_unit_and_a_unit_its_group(read, lines, count, points):
    found, _ = points_of(read(lines))
    assert (len(found), total(list(found.values()))) == (count, points)


def test_the_total_covers_the_questions(read):
    points, each = points_of(read(f"total = 53\n{EXAMPLE}"), questions=2)
    assert (points, each) == ({name: 2 * worth for name, worth in CHOSEN.items()}, 4)


def test_units_choose_only_if_the_file_does_not(read):
    assert len(points_of(read('title = "x"'), units="sampling")[0]) == 2
    with pytest.raises(Unusable, match="--units cannot"):
        points_of(read(EXAMPLE), units="sampling")


@given(st.integers(1, 10**7), st.lists(st.integers(1, 40), min_size=1, max_size=20))
def test_parts_add_up_exactly_and_keep_their_proportions(hundredths, quarters):
    points, weights = hundredths / 100, [each / 4 for each in quarters]
    parts = apportion(points, weights)
    assert total(parts) == points and min(parts) > 0
    assert parts == pytest.approx([points * each / sum(weights) for each in weights], abs=0.01)


def test_the_ready_ones(tmp_path):
    found = {name: points_of(read_assignment(find_assignment(Path(name))))[0] for name in ready_ones()}
    assert [total(list(found[name].values())) for name in ("lab", "core", "sequence-2")] == [10, 100, 100]
    sequence = [name for number in (1, 2, 3) for name in found[f"sequence-{number}"]]
    assert len(set(sequence)) == len(sequence) and set(found["core"]) < set(sequence)
    write(tmp_path, {"hw.toml.txt": ""})
    with pytest.raises(Unusable, match=r"Did you mean .*hw\.toml\.txt"):
        find_assignment(tmp_path / "hw.toml")


def test_instructions_are_a_text_or_a_file_with_its_pictures(read, tmp_path):
    text = "Löse es.\r\n\r\n![a plot](a%20b.png) `![](code.png)` ![](https://example.org/c.png)"
    write(tmp_path, {"docs/HW.md": text.encode("utf-16"), "docs/a b.png": b"picture"})
    embedded = f"data:image/png;base64,{base64.b64encode(b'picture').decode()}"
    wanted = text.replace("\r", "").replace("a%20b.png", embedded)
    assert read_instructions(read(r"instructions = 'docs\hw.md'")) == wanted
    for text in ("Work alone.", "Hand in exercises.zip", "请独立完成。", "https://example.org/hw2.html", "é" * 200):
        assert read_instructions(read(f'instructions = "{text}"')) == text
    with pytest.raises(Unusable, match=r"hw\.md, which is not there\.$"):  # hw.toml is not what was meant
        read_instructions(read('instructions = "hw.md"'))
    write(tmp_path, {"The task.pdf": ""})
    with pytest.raises(Unusable, match="Save it as Markdown"):
        read_instructions(read('instructions = "The task.pdf"'))
    with pytest.raises(Unusable, match=r"line 1: .* not there\. Did you mean HW\.md"):
        read_instructions(read('instructions = "docs/hw2.md"'))
