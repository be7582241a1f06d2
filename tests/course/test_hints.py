"""The built-in hints: every exercise has them, their numbers are true, and they give nothing away."""

import ast
import re
from decimal import Decimal

import numpy as np
import pytest

from autograder.data.course import Course
from autograder.data.source_files import definitions, parse
from rnnlab.releasing.hints import read_hints
from tests.course.worked_values import worked_values
from tests.support import ROOT

COURSE = Course(ROOT)
STUBS = {unit.name: parse(COURSE.stub(unit.name)) for unit in COURSE.units()}
EXERCISES = {name: unit for unit, stub in STUBS.items() for name in definitions(stub)}
HINTS = {
    name: hints
    for unit, stub in STUBS.items()
    for name, hints in read_hints(ROOT / "exercises/hints" / f"{unit}.md", definitions(stub)).items()
}
NUMBER = r"(?<![\w.])-?(?:inf\b|\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?)"
ROW = rf"\[{NUMBER}(?:, {NUMBER})*\]"
SUM = rf"({NUMBER}(?: [-+*/] {NUMBER})+) = ({NUMBER})"


def docstrings(name):
    stub = STUBS[EXERCISES[name]]
    own = [node for node in ast.walk(definitions(stub)[name]) if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
    return "\n".join(ast.get_docstring(node) or "" for node in own)


def rounds_to(values, written):
    """A whole number, or one with a single decimal, must be exact, as far as float32 is."""
    number = Decimal(written.replace(",", ""))
    last = number.as_tuple().exponent if number.is_finite() else 0
    return np.isclose(values, float(number), rtol=1e-7, atol=0.501 * 10.0**last if last < -1 else 1e-12)


def untrue(text, computed, stated):
    """The sums that are wrong, and the rows and numbers that are neither computed, stated nor the result of a sum."""
    known = [*np.concatenate(computed), *(float(each.replace(",", "")) for each in re.findall(NUMBER, stated))]
    for terms, result in re.findall(SUM, text):
        value = float(result.replace(",", ""))
        if not np.isclose(eval(terms.replace(",", "")), value, rtol=1e-9, atol=1e-4):  # its terms are rounded too
            yield f"{terms} = {result}"
        known.append(value)
    for row in re.findall(ROW, text):
        entries = re.findall(NUMBER, row)
        runs = (np.lib.stride_tricks.sliding_window_view(v, len(entries)) for v in computed if len(v) >= len(entries))
        if row not in stated and not any(np.all([*map(rounds_to, run.T, entries)], axis=0).any() for run in runs):
            yield row
    yield from (number for number in re.findall(NUMBER, text) if not rounds_to(known, number).any())


def test_every_exercise_has_two_or_three_hints_from_the_idea_to_the_example():
    assert list(HINTS) == list(EXERCISES)
    for name, hints in HINTS.items():
        assert len(hints) in (2, 3), name
        assert (hints[0].title, hints[-1].title[:11]) == ("The idea", "The example"), name


@pytest.mark.parametrize("name", EXERCISES)
def test_the_numbers_of_the_last_hint_are_those_of_the_worked_example(name):
    assert list(untrue(HINTS[name][-1].text, worked_values(EXERCISES[name], name), docstrings(name))) == []


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("lstm_step", "0.8811", "0.8812"),
        ("rnn_step", "0.5 * 0.4", "0.5 * 0.3"),
        ("attention", "[0.2689, 0.7311, 0]", "[0.7311, 0.2689, 0]"),
    ],
)
def test_a_false_number_sum_or_row_would_be_found(name, right, wrong):
    text = HINTS[name][-1].text.replace(right, wrong)
    assert any(wrong in each for each in untrue(text, worked_values(EXERCISES[name], name), docstrings(name)))


def test_no_hint_holds_code_or_names_an_exercise_that_its_docstring_does_not():
    for name, hints in HINTS.items():
        text = "\n".join(hint.text for hint in hints)
        assert not re.findall(r"\w\(|\w\[|@|\*\*|[=+]=|\w=\w|\b(?:def|lambda|import) ", text), name
        allowed = f"{name} {docstrings(name)} {ast.get_docstring(STUBS[EXERCISES[name]])}"
        assert not (set(re.findall(r"\w+", text)) & set(EXERCISES)) - set(re.findall(r"\w+", allowed)), name


def test_hints_fit_any_terminal():
    for name, hints in HINTS.items():
        lines = [line for hint in hints for line in hint.text.split("\n")]
        assert [line for line in lines if not line.isascii() or (line.startswith("    ") and len(line) > 77)] == [], (
            name
        )
