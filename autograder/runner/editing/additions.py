"""Small edits that add what may have been left out around a value: a step, a term or a factor."""

import ast
import functools
import itertools
from collections.abc import Iterator

from autograder.data.edits import EditKind as Kind
from autograder.runner.editing import vocabulary
from autograder.runner.editing.source import Option, Source, Value

_OPERATORS = {"+": 0, "*": 0, "-": 0.3, "/": 0.3}  # that join a term, each with its cost


def additions(source: Source, node: ast.expr) -> Iterator[Option]:
    kind, parent = source.kind(node), source.parents[node]
    if not kind or isinstance(parent, ast.Expr):
        return
    operand, text = source.operand(node), source.of(node)
    is_whole, extra = isinstance(parent, ast.stmt), _extra_cost(source, node)
    steps = vocabulary.STEPS.get(kind[0], []) + vocabulary.STEPS_OF_A_MATRIX * (kind[0] != "tuple" and len(kind) > 3)
    for form, what, cost in steps:
        if cost + extra <= source.affordable:
            yield source.replace(node, form.format(operand, text), what, cost + extra, _is_an_operation(form))
    for value in source.values(node) if isinstance(parent, ast.Assign) else ():
        if value.unused and value.kind[0] == kind[0]:
            yield source.replace(node, f"{text} if {value.text} is None else {value.text}", Kind.IGNORED, 1.4)
    if kind[0] == "list" and source.is_parameter(node):  # anywhere else, sorting would hide a faulty sort
        yield source.replace(node, f"sorted({text})", Kind.MISSING_STEP, 2.6)
    for value in source.values(node) if kind[0] == "list" and is_whole else ():  # such as what is left at the end
        item = value.text if value.kind[0] == "list" else f"[{value.text}]"
        # A second pass over a list can make up for a fault within the loop.
        for joined in (f"{item} + {operand}", f"{operand} + {item}") if item != text else ():
            yield source.replace(node, joined, Kind.MISSING_TERM, 2.6)
    for function in source.functions[:3] if kind[0] == "array" and is_whole else ():
        yield source.replace(node, f"{function}({text})", Kind.MISSING_STEP, 2.1 + extra)
    if kind[0] in vocabulary.NUMERIC:
        yield from _with_a_term(source, node, is_whole, 2 * extra)


def _extra_cost(source: Source, node: ast.expr) -> float:
    """A variable is mended where it is defined, and a part of a formula is less often at fault than the whole."""
    if isinstance(node, ast.Name):
        return 0.6 if source.formula_of(node) else 0.2
    return -0.2 if isinstance(source.parents[node], ast.stmt) else 0


@functools.cache
def _is_an_operation(form: str) -> bool:
    return isinstance(ast.parse(form.format("x", "x"), mode="eval").body, (ast.BinOp, ast.UnaryOp))


def _with_a_term(source: Source, node: ast.expr, is_whole: bool, extra: float) -> Iterator[Option]:
    operand, is_likely = source.operand(node), is_whole or source.kind(node)[0] == "int"
    summand = source.of(node) if isinstance(node, ast.BinOp) else operand
    for value in source.values(node):
        base = extra + (1.5 if value.unused else 3.2 if is_likely else 3.8)
        terms = _terms(value, is_whole) if base <= source.affordable else {}
        for (term, more), (operator, cost) in itertools.product(terms.items(), _OPERATORS.items()):
            text = f"{summand if operator in '+-' else operand} {operator} {term}"
            yield source.replace(node, text, Kind.MISSING_TERM, base + more + cost, loose=True)
        for operator in "*/" if value.kind[0] == "float" and is_whole else ():  # such as the share that is kept
            yield source.replace(node, f"{operand} {operator} (1 - {value.text})", Kind.MISSING_TERM, extra + 2.7, True)


def _terms(value: Value, is_whole: bool) -> dict[str, float]:
    """What may be made of a value before it is joined, each with its cost."""
    name, kind = value.text, value.kind[0]
    terms = {name: 0.0} if kind in vocabulary.NUMERIC else {}
    if kind in ("array", "tensor", "list") and is_whole:
        terms[f"len({name})"] = 0.5 + 1.5 * value.unused
    if kind == "array" and is_whole:
        terms[f"np.linalg.norm({name})"] = 0.6 + 1.5 * value.unused
    if kind in ("array", "tensor") and value.unused:
        terms[f"{name}[..., None]"] = 0.5
    return terms
