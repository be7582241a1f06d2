"""A fault in one place of a module spares the rest of it."""

import pytest

from autograder.data.bank import Exercise
from autograder.data.ids import ExerciseId
from autograder.runner.compiling import compile_module
from autograder.runner.finding import find_modules
from autograder.runner.loader import Loader

EXERCISE = Exercise(ExerciseId("unit.middle"), 1, None, False, ["numpy"], {}, ["above", "middle", "below"])
MODULE = '''"""A module.

def not_code():
"""
import math
LIMIT = (
1
)

def above():
    """Doc."""
    return LIMIT

{faulty}

TABLE = {{"a": 3}}

@staticmethod
def decorated():
    pass

def below():
    """Doc, with text
at the margin."""
    return TABLE["a"] + math.floor(0.5)
'''


def load(data):
    loader = Loader({"unit": compile_module("unit.py", data)}, EXERCISE)
    return loader.module("unit"), loader.notes


@pytest.mark.parametrize(
    ("faulty", "line"),
    [
        ("def middle():\n    return (1 +", 15),
        ("def middle():\n    return [1, 2)", 15),
        ("def middle()\n    return 2", 14),
        ("def middle():", 14),
        ("def middle():\n    if True:\n", 15),
        ("def middle():\n    x = 1\n      return x", 16),
        ("def middle():\n    x = 1\n  return x", 16),
        ('def middle():\n    """No end.\n    return 2', 15),
        ("def middle():\n    return 'no end", 15),
        ("def middle():\n    return 1 − 2", 15),
        ("def middle():\n    break", 15),
        ("def middle():\n    return 1\n        + 1", 16),
        ("def middle():\n    print 'two'", 15),
        (" def middle():\n    return 2", 14),
        ("@staticmethod\ndef middle():\n    return +", 16),
        ("class middle:\n    def __init__(self):\n        return +\n    def f(self): pass", 16),
        ("class middle:\n    x = +\n    def f(self): pass", 15),
    ],
)
def test_a_syntax_error_costs_one_function(faulty, line):
    module, notes = load(MODULE.format(faulty=faulty).encode())
    assert (module.above(), module.below()) == (1, 3)
    assert len(notes) == 1
    with pytest.raises(SyntaxError, match=f"unit.py, line {line}: "):
        module.middle()


@pytest.mark.parametrize("stray", ["%matplotlib inline", "!pip install numpy", ">>> above()", "```", "return 5"])
def test_stray_lines_cost_nothing(stray):
    module, notes = load(MODULE.format(faulty=stray).encode())
    assert (module.above(), module.below()) == (1, 3)
    assert "line 14" in notes[0]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: text.replace("    return", "\treturn").encode(),
        lambda text: f"# coding: latin-1\né = 1\n{text}".encode("latin-1"),
        lambda text: f"# André\n{text}".encode("cp1252"),
        lambda text: f"from __future__ import annotations\n{text}".encode(),
    ],
)
def test_files_as_people_save_them(save):
    module, notes = load(save(MODULE.format(faulty="def middle(x: missing.Type = 2):\n    return x")))
    assert (module.above(), module.middle(), module.below(), notes) == (1, 2, 3, [])


@pytest.mark.parametrize(
    "draft", ['"""old try\ndef above():\n    return 9', "if True\n    def above():\n        return 9", "def above(:"]
)
def test_a_broken_draft_replaces_nothing(draft):
    assert load((MODULE.format(faulty="") + draft).encode())[0].above() == 1


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", ["unit.py", "mine.py"])
def test_a_module_that_cannot_be_decoded_is_held(encoding, name):
    files = {"unit.py": "import mine", "mine.py": "x = 1", "other.py": "y = 2"}
    saved = {path: text.encode(encoding if path == name else "utf-8") for path, text in files.items()}
    found = find_modules(saved, [EXERCISE.name, ExerciseId("other.task")])
    [hold] = found.holds
    assert (list(found.files), hold.exercises) == (["other"], (EXERCISE.name,))
    assert f"{name} is not UTF-8 text" in hold.cause
