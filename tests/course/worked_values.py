"""Every value that right code computes on an exercise's worked examples."""

import ast
import math
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from autograder.data.source_files import definitions, parse
from autograder.proof.claims import claims
from autograder.proof.examples import _defined_in_docstring
from exercises import given
from tests.support import ROOT

# The reference is terse. The other right solutions pass through the smaller steps that a hint may show.
RIGHT_CODE = ("solutions", "tests/right_solutions/loops", "tests/right_solutions/epsilons")
_WATCHED = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Subscript, ast.Name, ast.ListComp, ast.List)


def worked_values(unit, function):
    """For each expression of the code, the numbers that it came to, in the order in which it did."""
    stub = parse(ROOT / "exercises" / f"{unit}.py")
    examples = list(claims(definitions(stub)[function], definitions(parse(ROOT / "exercises/given.py"))))
    assert examples
    seen = defaultdict(list)

    def note(place, value):
        seen[place] += _numbers(value)
        return value

    for path in filter(Path.is_file, (ROOT / folder / f"{unit}.py" for folder in RIGHT_CODE)):
        names = vars(given) | {"np": np, "math": math, "array": np.array, "_note": note, "__name__": unit}
        exec("\n".join(ast.unparse(n) for n in stub.body if isinstance(n, (ast.Import, ast.ImportFrom))), names)
        for code in (*_defined_in_docstring(stub), path.read_text()):
            exec(_watched(code), names)
        for example in examples:
            exec(_watched(example.code), names)
    return [np.array(numbers) for numbers in seen.values() if numbers]


@cache
def _watched(code):
    class Watching(ast.NodeTransformer):
        def visit(self, node):
            if isinstance(node, (ast.arguments, ast.JoinedStr)):
                return node
            self.generic_visit(node)
            if isinstance(node, _WATCHED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                place = ast.Constant(f"{hash(code)} {node.lineno} {node.col_offset} {node.end_col_offset}")
                return ast.Call(ast.Name("_note", ast.Load()), [place, node], [])
            return node

    return compile(ast.fix_missing_locations(Watching().visit(ast.parse(code))), "<watched>", "exec")


def _numbers(value):
    if hasattr(value, "tolist") and not callable(value):
        value = value.tolist()
    if isinstance(value, (list, tuple, range)):
        return [number for each in value for number in _numbers(each)]
    return [float(value)] if isinstance(value, (int, float)) else []
