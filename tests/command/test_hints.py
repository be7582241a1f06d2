"""Hints, from an instructor's file to a student's terminal."""

import shutil
import subprocess
import sys

import pytest

from autograder.data.ids import ExerciseId
from autograder.data.names import find_exercise
from autograder.errors import Unusable
from autograder.kit import hints
from autograder.proof import Course
from rnnlab.releasing.hints import hint_files, hint_texts, hints_markdown, read_hints
from rnnlab.releasing.leaks import prove_no_leak
from tests.command.toy_course import RIGHT, toy_course
from tests.support import ROOT, edited, snapshot, solved, write

HINTS, HALVE = "exercises/hints/toy.md", ExerciseId("toy.halve")
WRITTEN = """# Hints
Not shown.

## halve
### The idea
Share it <!-- ask the TA -->
fairly.

- one for
  you
- one for me

```
## no heading
```
### The example
3 is 1.5 and 1.5.
"""


@pytest.fixture
def kit(small_release, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(shutil.copytree(small_release / "student", tmp_path / "kit"))
    return tmp_path / "kit"


def asked(*arguments):
    done = subprocess.run([sys.executable, "-B", "hint.py", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def titles(text):
    return [line.partition(":")[0] for line in text.splitlines() if ", hint " in line]


def test_terminal_and_notebook_go_on_from_each_other_and_leave_the_kit_alone(kit, capsys):
    before = snapshot(kit)
    status, text = asked("sigmoid")
    assert (status, titles(text)) == (0, ["sigmoid, hint 1 of 3"])
    assert text.endswith("python hint.py sigmoid\n")
    for name, number, shown in [
        ("cells.sigmoid", None, 2),
        ("sigmoid", 1, 1),
        ("sigmoid", None, 3),
        ("sigmoid", None, 3),
    ]:
        hints.hint(name, number, root=kit)
        text = capsys.readouterr().out
        assert (len(titles(text)), "0.3679" in text, "last hint" in text) == (shown, shown == 3, shown == 3)
    assert {name: data for name, data in snapshot(kit).items() if "__pycache__" not in name} == before
    assert not any(b"squashes any number" in data for data in before.values())


def test_without_a_name_it_is_the_scoreboards_next_exercise(kit):
    write(kit / "exercises", edited(solved(), "cells.readout", " + b", ""))
    assert titles(asked()[1]) == ["readout, hint 1 of 3"]


def test_where_nothing_can_be_saved_the_hints_still_go_on(kit, capsys):
    (kit.parent / "home").write_text("not a folder")
    hints.hint("readout", root=kit)
    assert "with the number 2" in capsys.readouterr().out
    hints.hint("readout", root=kit)
    assert len(titles(capsys.readouterr().out)) == 2


def test_a_mistyped_name_gets_the_right_one_and_no_hint(kit, capsys):
    hints.hint("sigmiod", root=kit)
    assert capsys.readouterr() == ("", "There is no exercise 'sigmiod'. Did you mean sigmoid?\n")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("HALVE", "Did you mean halve?"),
        ("toy.halv", "Did you mean toy.halve?"),
        ("toy", "Name one of its exercises: halve, step."),
        ("step", "Name one of: toy.step, other.step."),
        ("\x1b[2J", r"'\x1b[2J'. The exercises are"),
    ],
)
def test_a_name_that_is_not_one_exercise_says_what_to_type(typed, said):
    with pytest.raises(Unusable) as error:
        find_exercise(typed, [HALVE, ExerciseId("toy.step"), ExerciseId("other.step")])
    assert said in str(error.value)


def test_a_kit_gets_the_hints_of_its_own_exercises_alone(tmp_path):
    kit = hint_files(Course(ROOT), [ExerciseId("cells.gru_step")])
    assert list(hint_texts(kit)) == [f"hint {number} for cells.gru_step" for number in (1, 2, 3)]
    assert hint_files(Course(toy_course(tmp_path)), [HALVE]) == {}


@pytest.mark.parametrize(
    "saved",
    [WRITTEN, "\ufeff" + WRITTEN.replace("\n", "  \r\n"), WRITTEN.replace("## halve", "## `toy.halve()`")],
    ids=["plain", "windows", "as code"],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, saved):
    path = write(tmp_path, {HINTS: saved}) / HINTS
    read = read_hints(path, ["halve"])
    assert [(hint.title, hint.text) for hint in read["halve"]] == [
        ("The idea", "Share it fairly.\n\n- one for you\n- one for me\n\n    ## no heading"),
        ("The example", "3 is 1.5 and 1.5."),
    ]
    path.write_text(hints_markdown(read))
    assert read_hints(path, ["halve"]) == read


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (WRITTEN.replace("## halve", "## halv"), "line 4: the unit toy has no exercise 'halv'. Did you mean halve?"),
        (WRITTEN + "## halve\n### More\nText.", "line 18: halve already has a section"),
        (WRITTEN.replace("## halve", "# halve"), "line 4: write `## halve` here"),
        ("```\n" + WRITTEN, "line 5: write `## halve` here"),
        (WRITTEN.replace("## halve", ""), "line 5: this is in no exercise's section"),
        (WRITTEN.replace("-->", ""), "line 6: this comment is never closed"),
        ("## halve\n\n1. Think.\n2. Divide.\n", "line 3: a hint's title is missing"),
        ("## halve\n### The idea\n### The example\nText.", "line 2: a hint needs a title, and text below it"),
        (WRITTEN.replace("fairly", "fairly, café").encode("cp1252"), "line 7: this is not UTF-8"),
    ],
    ids=["name", "twice", "level", "fence", "no name", "comment", "list", "empty", "encoding"],
)
def test_a_fault_in_the_file_is_named_with_its_line(tmp_path, text, said):
    course = Course(write(toy_course(tmp_path), {HINTS: text}))
    with pytest.raises(Unusable) as error:
        hint_files(course, [HALVE])
    assert str(error.value).startswith(f"{HINTS}, {said}")


@pytest.mark.parametrize("name", ["Toy.md", "toys.md", "toy.md.txt"])
def test_a_misnamed_file_is_not_passed_over(tmp_path, name):
    course = Course(write(toy_course(tmp_path), {f"exercises/hints/{name}": WRITTEN}))
    with pytest.raises(Unusable, match=r"Did you mean toy\.md"):
        hint_files(course, [HALVE])


def test_a_solution_in_a_hint_is_found(tmp_path):
    course = Course(toy_course(tmp_path, {HINTS: f"## halve\n### Stuck?\n```python\n{RIGHT}```\n"}))
    with pytest.raises(Unusable, match=r"hint 1 for toy\.halve holds the body of halve"):
        prove_no_leak(course, ["toy"], hint_files(course, [HALVE]))
