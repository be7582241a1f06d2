"""The student's lines on the scoreboard."""

import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.data.ids import ExerciseId
from autograder.data.listings import CodeLine, ListedLine, Listing
from autograder.explain import excerpts
from autograder.kit.checking import Verdict
from autograder.kit.scoreboard import scoreboard
from tests.classroom.listed import EDIT, SNIPPET, WRONG_LINE, hostile, wrong
from tests.support import CORE, solved

COLOUR = re.compile(r"\x1b\[[\d;]+m")


def board(exercise, encoding="utf-8", coloured=False, complete=True, snippet=False):
    lines = scoreboard([Verdict(exercise, 30, [], [])], [], complete, 80, highlighted=coloured, snippet=snippet)
    return "\n".join(line.fit_for(encoding, coloured) for line in lines)


def test_only_the_marked_line_is_shown_and_it_is_the_next_step():
    shown = board(wrong())
    assert f"      41 │ {WRONG_LINE}\n         │ {' ' * 24}^\n      The hidden state is made" in shown
    assert "c_new" not in shown and EDIT not in shown
    assert shown.endswith("Next: exercises/cells.py, line 41 (lstm_step), then: pytest -k lstm_step")


def test_the_bars_stand_in_one_column_after_the_longest_units_name():
    exercise = wrong()
    exercise.name = ExerciseId("recurrent_architectures.lstm_step")
    bars = re.findall(r"(?m)^(\w[\w ]* )─", board(exercise))
    assert bars == ["recurrent_architectures ", "in all" + " " * 18]


def test_a_line_in_another_file_is_named_and_marked_whole_if_no_part_is():
    listing = Listing("tools/lin.py", [ListedLine(2, "  return x @ W", True)])
    shown = board(wrong(listings=[listing], lines=[]))
    assert "      in exercises/tools/lin.py:\n      2 │   return x @ W\n        │   ^^^^^^^^^^^^\n" in shown
    exercise = wrong(listings=[listing])
    exercise.lines = [CodeLine("tools/lin.py", 2)]
    assert "Next: exercises/tools/lin.py, line 2 (lstm_step)" in board(exercise)


@pytest.mark.parametrize(
    ("encoding", "code"), [("utf-8", "│     宽 = 'e\u0301…\\x1b' + "), ("cp1252", "|     ?? = 'e?\\x1b' + ")]
)
def test_carets_stand_under_their_place_after_tabs_and_wide_characters(encoding, code):
    text = "\t宽 = 'e\u0301…\x1b' + x"
    shown = board(wrong(lines=[ListedLine(7, text, True, (len(text) - 1, len(text)))]), encoding)
    assert f"      7 {code}x\n        {code[0]}{' ' * 21}^\n" in shown


def test_hostile_code_brings_no_escape_and_keeps_to_the_width():
    plain = board(hostile())
    assert all(line.isprintable() and excerpts.columns(line) < 80 for line in plain.split("\n") if "│" in line)
    assert plain.replace("\n", "").isprintable() and plain.count("W") == 200
    assert board(hostile(), "ascii").isascii()
    assert COLOUR.sub("", board(hostile(), coloured=True)).split() == plain.split()


def test_colours_come_from_pygments_and_the_kit_does_without_it(monkeypatch):
    def coloured():
        excerpts._lexer.cache_clear(), excerpts._tokens.cache_clear()
        return board(wrong(lines=[ListedLine(7, "return 1", True)]), coloured=True)

    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pygments.lexers.python", None)
        assert "return 1" in coloured()
    assert "\x1b[35mreturn\x1b[0m" in coloured()


def test_a_snippet_that_can_be_pasted_is_offered_and_given():
    offer = board(wrong(), complete=False)
    assert "add --snippet" in offer and "assert" not in offer
    assert f"\n\n{SNIPPET}\n" in board(wrong(), snippet=True)
    assert "== '<\\xe9>'\n" in board(wrong(), "ascii", snippet=True)


def test_reading_word_by_word_gives_the_colours_of_the_whole_line():
    def kinds(row):
        return [piece.kind for piece in row for char in piece.text if char != " "]

    lines = [line for text in solved(CORE).values() for line in text.splitlines() if line.strip()[:1] != "@"]
    assert len(lines) > 200
    assert [line for line in lines if kinds(excerpts._line(line)) != kinds(excerpts._tokens(line))] == []


def test_a_string_is_followed_over_its_lines():
    lines = [ListedLine(n, text) for n, text in enumerate(["s = '''if", "else''' or 1"])]
    assert [piece[:2] for piece in excerpts.pieces(lines)[1]][:3] == [
        ("else'''", "string"),
        (" ", ""),
        ("or", "keyword"),
    ]


@given(st.lists(st.lists(st.sampled_from([*"ab1 #'\"\\{}f(é宽", "'''", "def "]), max_size=12).map("".join), max_size=4))
def test_highlighting_changes_no_character(texts):
    rows = excerpts.pieces([ListedLine(n, text, True, (1, 3)) for n, text in enumerate(texts)])
    assert ["".join(piece.text for piece in row) for row in rows] == texts
    assert ["".join(piece.text for piece in row if piece.at_fault) for row in rows] == [text[1:3] for text in texts]
