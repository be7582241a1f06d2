"""Runs the worked examples of a stub on the reference."""

import ast
import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from autograder.checks.compare import alike
from autograder.data import codec
from autograder.data.bank import Exercise, Tolerance
from autograder.data.course import GIVEN, Course
from autograder.data.replies import Raised, Reply, Returned
from autograder.data.show import show
from autograder.data.source_files import definitions, parse
from autograder.errors import Unusable
from autograder.proof.claims import Claim, claims
from autograder.proof.places import place
from autograder.proof.probing import probe
from autograder.runner.statements import Program


def _claims(course: Course, exercise: Exercise) -> tuple[list[Claim], str]:
    """With the head of a module in which they can be run."""
    tree, given = parse(course.stub(exercise.unit)), course.stub(GIVEN)
    records = definitions(parse(given)) if given.is_file() else {}
    found = list(claims(definitions(tree)[exercise.function], records))
    header = ["import math", "import numpy as np", "from numpy import array, inf, nan", "from exercises.given import *"]
    header += [ast.unparse(node) for node in tree.body if isinstance(node, (ast.Import, ast.ImportFrom))]
    header += [*_defined_in_docstring(tree), f"from exercises.{exercise.unit} import *"]
    return found, "\n".join(header)


def example_calls(
    course: Course, programs: Mapping[str, Program], exercise: Exercise
) -> Iterator[tuple[str, Tolerance]]:
    """The examples that are one call of the function, each with how exactly it states the result."""
    found, header = _claims(course, exercise)
    for claim in found:
        match ast.parse(claim.code, mode="eval").body:
            case ast.Call(ast.Name(exercise.function)) if not claim.setup and not exercise.is_class:
                arguments = f"return (lambda *a, **k: [list(a), k]){claim.code.removeprefix(exercise.function)}"
                if isinstance(reply := probe(programs, exercise, header, [arguments])[0], Returned):
                    finest = _Exactness(claim.value, claim.about, exercise.tolerance).of()
                    within = Tolerance(*(max(each, 1e-5) for each in finest))
                    yield codec.dumps([exercise.function, *reply.value]), within


def run_examples(course: Course, programs: Mapping[str, Program], exercise: Exercise) -> int:
    """How many of the stub's claims could be run. Raises Unusable if the reference contradicts one."""
    path, (found, header) = course.stub(exercise.unit), _claims(course, exercise)
    statements = ["; ".join([*claim.setup, f"return {code}"]) for claim in found for code in (claim.code, claim.value)]
    outcomes = probe(programs, exercise, header, statements) if found else []
    count = 0
    for claim, got, stated in zip(found, outcomes[::2], outcomes[1::2], strict=True):
        if not isinstance(stated, Returned) or _is_prose(got):
            continue
        exactness = _Exactness(claim.value, claim.about, exercise.tolerance)
        if not isinstance(got, Returned) or not exactness.holds(got.value, stated.value):
            advice = "Correct the example, or the reference."
            if isinstance(got, Raised):
                advice += " A list stands for an array where the parameter is annotated np.ndarray."
            raise Unusable(
                f"{place(course.root, path, claim.line)}: the example says that {claim.subject} is {claim.value}, but "
                f"the reference {_outcome(got)}. {advice}"
            )
        count += 1
    return count


def _defined_in_docstring(tree: ast.Module) -> list[str]:
    """The functions that the module's docstring spells out for its examples, as indented blocks."""
    blocks = (ast.get_docstring(tree) or "").split("\n\n")
    return ["\n".join(line[4:] for line in block.split("\n")) for block in blocks if block.startswith("    def ")]


def _is_prose(reply: Reply) -> bool:
    """The example names something that it only describes in words, or gives what cannot be written as a value."""
    if isinstance(reply, Raised):
        return reply.kinds[0] == "NameError"
    return not isinstance(reply, Returned)


class _Exactness:
    """How far off each stated number may be. After "about", or with two decimals or more, its last digit is rounded."""

    def __init__(self, value: str, about: bool, least: Tolerance) -> None:
        self._least, self._margins = least, dict[float, float]()
        for node in ast.walk(ast.parse(value)):
            if isinstance(node, ast.Constant) and isinstance(node.value, float) and math.isfinite(node.value):
                last = int(Decimal(ast.get_source_segment(value, node) or "").as_tuple().exponent)
                if about or last <= -2:
                    may_be_cut_short = about and last < 0
                    margin = 10.0**last * (1 if may_be_cut_short else 0.501)
                    self._margins[node.value] = max(self._margins.get(node.value, 0), margin)
        self._finest = min(self._margins.values(), default=0.501 if about else 0)

    def of(self, number: Any = None) -> Tolerance:
        """A number with no margin of its own, such as the 0 in [0, 0.731], gets the finest one."""
        margin = self._margins.get(abs(number), self._finest) if isinstance(number, float) else self._finest
        return Tolerance(max(self._least.absolute, margin), max(self._least.relative, 1e-9))

    def holds(self, got: Any, stated: Any) -> bool:
        if alike(got, stated, self.of(stated)):
            return True
        if not alike(got, stated, Tolerance(np.inf, 0)) or not isinstance(stated, (dict, list, tuple, np.ndarray)):
            return False
        if isinstance(stated, np.ndarray):
            return self.holds(got, stated.tolist())
        keys = stated if isinstance(stated, dict) else range(len(stated))
        return all(self.holds(got[key], stated[key]) for key in keys)


def _outcome(reply: Reply) -> str:
    if isinstance(reply, Raised):
        return f"raises {reply.kinds[0]}: {reply.message}"
    return f"gives {show(reply.value, 200, 6)}" if isinstance(reply, Returned) else ""
