"""Small edits of one statement."""

import ast
from collections.abc import Iterator

from autograder.data.edits import EditKind as Kind
from autograder.runner.editing import vocabulary
from autograder.runner.editing.source import Option, Source, is_remark

Options = Iterator[Option]

_LOOPS = (ast.For, ast.While)
_BLOCKS = (*_LOOPS, ast.If, ast.With)


def edits_of_statement(source: Source, node: ast.stmt) -> Options:
    parent, (start, end) = source.parents[node], source.span(node)
    if isinstance(parent, (ast.Module, ast.ClassDef)) or isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return
    block = next(part for _, part in ast.iter_fields(parent) if isinstance(part, list) and node in part)
    if isinstance(node, ast.If) and source.of(node).startswith("elif"):
        yield Option((start, start + 4), "if", Kind.FLOW, 1.6)
    else:
        yield Option((start, end), "pass", Kind.EXTRA_STATEMENT, 1.9)
        yield from _moves(source, node, block)
    match node:
        case ast.Assign([target], value):
            yield from _assignments(source, node, target, value)
        case ast.AugAssign(target, _, value):
            place = source.between(target, value)
            operator = source.text[slice(*place)][:-1]
            for other, cost in {**vocabulary.OPERATORS.get(operator, {}), "": 1.2}.items():
                kind = Kind.UPDATE if not other else Kind.SIGN if {operator, other} == {"+", "-"} else Kind.OPERATOR
                yield Option(place, f"{other}=", kind, cost)
            anew = f"{source.of(target)} = {source.of(target)} {operator} {source.operand(value)}"
            yield Option((start, end), anew, Kind.IN_PLACE, 1.0, place)
        case ast.Expr(value):
            yield from _lost_values(source, node, value)
        case ast.Break() | ast.Continue():
            yield Option((start, end), "continue" if isinstance(node, ast.Break) else "break", Kind.FLOW, 1.2)
        case ast.If(test) | ast.While(test):
            yield source.replace(test, f"not {source.operand(test)}", Kind.CONDITION, 1.7)
            if isinstance(test, (ast.Name, ast.UnaryOp)):
                name, negated = (test.operand, "") if isinstance(test, ast.UnaryOp) else (test, "not ")
                yield source.replace(test, f"{source.of(name)} is {negated}None", Kind.CONDITION, 1.2)
            if isinstance(node, ast.If):
                yield Option((start, start + 2), "elif", Kind.FLOW, 1.8)
                yield Option((start, start + 2), "while", Kind.FLOW, 1.8)
        case ast.Return(value):
            yield from _returns(source, node, value)
    if node is block[-1] and not isinstance(node, (*_BLOCKS, ast.Return, ast.Raise)):
        if isinstance(parent, ast.If):
            yield Option((end, end), "; break", Kind.FLOW, 1.8, (start, end))
        elif isinstance(parent, ast.FunctionDef):
            for each in source.values(node):
                yield Option((end, end), f"; return {each.text}", Kind.NOT_RETURNED, 1.5 - each.unused, (start, end))
    is_first = node is next((each for each in block if not is_remark(each)), None)
    if is_first and isinstance(parent, ast.FunctionDef):
        yield from _beginnings(source, node, parent)


def _beginnings(source: Source, node: ast.stmt, function: ast.FunctionDef) -> Options:
    start, end = source.span(node)
    if function.name == "__init__":
        yield Option((start, start), "super().__init__(); ", Kind.PARENT_INIT, 0.5, (start, end))
    defaulted = [each.arg for each in function.args.args[::-1][: len(function.args.defaults)]]
    for each in source.values(node):
        if each.kind[0] in ("list", "dict", "set") and each.text in (*source.top_level, *defaulted):
            if isinstance(node, _BLOCKS):  # no statement may share its line
                place = source.span(getattr(node, "iter", None) or getattr(node, "test", node))[0]
                yield Option((place, place), f"{each.text}.clear() or ", Kind.REMEMBERED, 1.0, (start, end))
            else:
                yield Option((start, start), f"{each.text}.clear(); ", Kind.REMEMBERED, 1.0, (start, end))


def _assignments(source: Source, node: ast.stmt, target: ast.expr, value: ast.expr) -> Options:
    place, start = source.between(target, value), source.span(node)[0]
    for update, cost in {"+=": 1.2, "*=": 1.8, "-=": 1.8}.items():
        yield Option(place, update, Kind.UPDATE, cost)
    if isinstance(value, (ast.Name, ast.Subscript)):
        yield source.swap(target, value, Kind.ORDER, 1.4)
    if isinstance(target, ast.Name):
        for other in source.values(node):
            if other.kind[:1] + other.kind[2:] == source.kind(value)[:1] + source.kind(value)[2:]:
                yield Option((start, start), f"{other.text} = ", Kind.NOT_KEPT, 1.9, source.span(target))
                yield Option(source.span(target), other.text, Kind.VARIABLE, 1.8)
    if isinstance(value, ast.Call) and source.kind(value) == ["NoneType"]:  # such as `items = items.sort()`
        yield Option(source.span(node), source.of(value), Kind.EXTRA_STEP, 1.0, source.span(target))


def _returns(source: Source, node: ast.stmt, value: ast.expr | None) -> Options:
    start, end = source.span(node)
    if isinstance(source.parents[node], (ast.If, *_LOOPS)):
        yield Option((start, end), "continue", Kind.FLOW, 2.0)
    if isinstance(value, ast.Call) and source.kind(value)[:1] and source.kind(value)[0].endswith("Error"):
        yield Option((start, start + len("return")), "raise", Kind.FLOW, 0.5)
    if isinstance(value, ast.Call) and source.kind(value) == ["NoneType"] and isinstance(value.func, ast.Attribute):
        text = f"{source.of(value)}; return {source.of(value.func.value)}"
        yield Option((start, end), text, Kind.NOT_RETURNED, 0.5, source.span(value))


def _lost_values(source: Source, node: ast.stmt, value: ast.expr) -> Options:
    start = source.span(node)[0]
    yield Option((start, start), "return ", Kind.NOT_RETURNED, 1.2, source.span(node))
    if isinstance(value, ast.Call) and source.of(value.func) == "print":
        yield Option(source.span(value.func), "return ", Kind.NOT_RETURNED, 1.0)
    elif source.kind(value) != ["NoneType"]:
        for name in (part.id for part in ast.walk(value) if isinstance(part, ast.Name)):
            yield Option((start, start), f"{name} = ", Kind.NOT_KEPT, 1.0, source.span(node))
    if isinstance(value, (ast.Attribute, ast.Name)):
        yield source.replace(value, f"{source.of(value)}()", Kind.MISSING_STEP, 1.0)


def _moves(source: Source, node: ast.stmt, block: list[ast.stmt]) -> Options:
    """It may belong after the next statement, or in the block beside it, or outside its own."""
    parent, index, at = source.parents[node], block.index(node), source.span(node)

    def indented(statement: ast.stmt, like: ast.stmt) -> str:
        own, wanted = (source.text[source.whole_lines(each)[0] : source.span(each)[0]] for each in (statement, like))
        lines = source.text[slice(*source.whole_lines(statement))].split("\n")
        return "\n".join(wanted + line.removeprefix(own) for line in lines)

    start, end = source.whole_lines(node)
    if index + 1 < len(block) and (after := block[index + 1]).lineno > (node.end_lineno or 0):
        later, last = source.whole_lines(after)
        text = source.text[later:last] + source.text[end:later] + source.text[start:end]
        yield Option((start, last), text, Kind.TOO_EARLY, 1.8, at)
        if isinstance(after, _LOOPS) and (first := source.whole_lines(after.body[0])[0]) > later:
            text = source.text[end + 1 : first] + indented(node, after.body[0])
            yield Option((start, first - 1), text, Kind.PLACEMENT, 1.7, at)
    if index and isinstance(before := block[index - 1], _BLOCKS):
        yield Option((start, end), indented(node, before.body[-1]), Kind.PLACEMENT, 1.4, at)
    if isinstance(parent, _BLOCKS) and node.lineno > parent.lineno:
        if block is not parent.body and len(block) == 1 and isinstance(outer := source.parents[parent], _LOOPS):
            top = source.text.rfind("\n", 0, source.text.rfind("else", 0, start)) + 1  # `else: return`, in a loop
            yield Option(
                (top, end), "\n" * source.text.count("\n", top, start) + indented(node, outer), Kind.PLACEMENT, 1.4, at
            )
        elif index == len(block) - 1:
            yield Option((start, end), indented(node, parent), Kind.PLACEMENT, 1.2, at)
        if isinstance(parent, _LOOPS) and len(block) > 1:
            top = source.whole_lines(parent)[0]
            yield Option(
                (top, end), f"{indented(node, parent)}\n{source.text[top : start - 1]}", Kind.PLACEMENT, 1.5, at
            )
