"""Small edits that add what may have been left out around a value: a step, a term or a factor."""

import ast
import itertools
from collections.abc import Iterator

from autograder.data.edits import EditKind as Kind
from autograder.runner.editing import vocabulary
from autograder.runner.editing.source import Option, Source


def additions(source: Source, node: ast.expr) -> Iterator[Option]:
    kind, parent = source.kind(node), source.parents[node]
    if not kind or isinstance(parent, ast.Expr):
        return
    operand, text = source.operand(node), source.of(node)
    is_whole = isinstance(parent, ast.stmt)
    # A variable is mended where it is defined, and a part of a formula is less often at fault than the whole.
    extra = (
        -0.2
        if is_whole and not isinstance(node, ast.Name)
        else 0.6
        if source.formula_of(node)
        else 0.2 * isinstance(node, ast.Name)
    )
    steps = vocabulary.STEPS.get(kind[0], []) + vocabulary.STEPS_OF_A_MATRIX * (kind[0] != "tuple" and len(kind) > 3)
    for form, what, cost in steps:
        loose = " " in form.partition("(")[0].partition("[")[0] or form[0] == "-"
        yield source.replace(node, form.format(operand, text), what, cost + extra, loose)
    for value in source.values(node) if isinstance(parent, ast.Assign) else ():
        if value.unused and value.kind[0] == kind[0]:
            yield source.replace(node, f"{text} if {value.text} is None else {value.text}", Kind.IGNORED, 1.4)
    if kind[0] == "list" and source.is_parameter(node):  # anywhere else, sorting would hide a faulty sort
        yield source.replace(node, f"sorted({text})", Kind.MISSING_STEP, 2.6)
    for value in source.values(node) if kind[0] == "list" and is_whole else ():  # such as what is left at the end
        item = value.text if value.kind[0] == "list" else f"[{value.text}]"
        for joined in (f"{item} + {operand}", f"{operand} + {item}"):
            yield source.replace(node, joined, Kind.MISSING_TERM, 2.6)
    if kind[0] not in vocabulary.NUMERIC:
        return
    for function in source.functions[:3] if kind[0] == "array" and is_whole else ():
        yield source.replace(node, f"{function}({text})", Kind.MISSING_STEP, 2.1 + extra)
    for value in source.values(node):
        terms = {value.text: 0.0} if value.kind[0] in vocabulary.NUMERIC else {}
        if value.kind[0] in ("array", "tensor", "list") and is_whole:
            terms[f"len({value.text})"] = 0.5 + 1.5 * value.unused
        if value.kind[0] == "array" and is_whole:
            terms[f"np.linalg.norm({value.text})"] = 0.6 + 1.5 * value.unused
        if value.kind[0] in ("array", "tensor") and value.unused:
            terms[f"{value.text}[..., None]"] = 0.5
        for (term, more), (operator, cost) in itertools.product(
            terms.items(), {"+": 0, "*": 0, "-": 0.3, "/": 0.3}.items()
        ):
            cost += more + 2 * extra + (1.5 if value.unused else 3.2 if is_whole or kind[0] == "int" else 3.8)
            left = text if operator in "+-" and isinstance(node, ast.BinOp) else operand
            yield source.replace(node, f"{left} {operator} {term}", Kind.MISSING_TERM, cost, True)
