"""Small edits of one expression."""

import ast
import difflib
import functools
import itertools
from collections.abc import Iterator

from autograder.data.edits import EditKind as Kind
from autograder.runner.editing import vocabulary
from autograder.runner.editing.additions import additions
from autograder.runner.editing.source import Option, Source, Value

Options = Iterator[Option]

_TRANSPOSING = ("T", "transpose", "swapaxes", "permute")
_CONVERTING = ("int", "float", "astype", "float32", "float16", "list", "tuple", "str", "tolist", "item")
_RESHAPING = ("squeeze", "unsqueeze", "reshape", "flatten", "ravel", "view", "atleast_2d", "expand_dims")


def edits_of_expression(source: Source, node: ast.expr) -> Options:
    parent = source.parents[node]
    if isinstance(parent, ast.Call) and parent.func is node:
        yield from _other_functions(source, node)
        return
    match node:
        case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
            # A variable that is read once stands for its formula, and that is then what is wrong.
            formula = source.formula_of(node)
            for option in _names(source, node):
                if formula and option.kind is Kind.VARIABLE:
                    yield option._replace(span=source.span(formula))
                yield option._replace(cost=option.cost + 0.6 * bool(formula))
        case ast.Constant():
            yield from _constants(source, node)
        case ast.BinOp():
            yield from _operations(source, node)
        case ast.UnaryOp(op, operand):
            kind = Kind.SIGN if isinstance(op, ast.USub) else Kind.CONDITION
            yield source.replace(node, source.of(operand), kind, 1.1, loose=isinstance(operand, ast.BinOp))
        case ast.Compare() | ast.BoolOp() | ast.IfExp():
            yield from _conditions(source, node)
        case ast.Call():
            yield from _calls(source, node)
        case ast.Subscript() | ast.Slice():
            yield from _indices(source, node)
        case ast.Tuple(parts) | ast.List(parts):
            kind = Kind.AXIS if isinstance(parent, ast.Subscript) else Kind.ORDER
            if parts and all(source.kind(part) == ["str"] for part in parts):
                end = source.span(parts[-1])[1]
                for text in source.literals:
                    yield Option((end, end), f", {text}", Kind.CONSTANT, 2.0, source.span(node))
            if isinstance(parent, ast.Return):
                yield from (source.replace(node, source.of(part), Kind.EXTRA_OUTPUT, 1.6) for part in parts)
            yield from (source.swap(*pair, kind, 1.3) for pair in itertools.combinations(parts[:6], 2))
        case ast.Dict(_, values):
            yield from (source.swap(*pair, Kind.ORDER, 1.5) for pair in itertools.combinations(values[:6], 2))
        case ast.ListComp() | ast.GeneratorExp() | ast.DictComp():
            for test in (test for loop in node.generators for test in loop.ifs):
                yield source.replace(test, "True", Kind.CONDITION, 2.0)
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and not isinstance(node, ast.Constant):
        yield from additions(source, node)


def _label(source: Source, node: ast.expr) -> str:
    """The keyword or the function that a value is given to."""
    parent = source.parents[node]
    if isinstance(parent, (ast.UnaryOp, ast.Tuple)):
        return _label(source, parent)
    return parent.arg or "" if isinstance(parent, ast.keyword) else _called(parent)


def _called(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def _distance(kind: list[str], value: Value) -> float | None:
    """What it costs to take this value for one of that kind, if a student might."""
    if not kind:
        return 0.8
    if kind[0] != value.kind[0]:
        return 1.6 if {kind[0], value.kind[0]} <= {*vocabulary.NUMERIC, "list", "tuple", "str"} else None
    return 0.0 if kind[2:] == value.kind[2:] else 0.7


@functools.lru_cache(maxsize=5000)
def _likeness(name: str, other: str) -> float:
    return difflib.SequenceMatcher(None, name, other).quick_ratio()


def _names(source: Source, node: ast.Name | ast.Attribute) -> Options:
    text, kind = source.of(node), source.kind(node)
    if isinstance(node, ast.Attribute):
        yield from _other_functions(source, node)
        if source.kind(node.value)[:1] == ["module"]:
            return
        if node.attr in ("T", "real"):
            what = Kind.TRANSPOSE if node.attr == "T" else Kind.EXTRA_STEP
            yield source.replace(node, source.operand(node.value), what, 0.9)
    if kind[:1] == ["module"]:
        return
    for value in source.values(node):
        if (distance := _distance(kind, value)) is not None:
            cost = 1.5 + distance - 0.5 * _likeness(text, value.text) - 0.8 * value.unused
            yield source.replace(node, value.text, Kind.VARIABLE, cost)
    if kind[:1] in (["int"], ["float"]):
        cost = 1.7 if isinstance(source.parents[node], ast.Assign) else 2.6  # as the start of a sum or a product
        yield from (source.replace(node, number, Kind.VARIABLE, cost) for number in ("0", "1", "-1"))
    if kind[:1] == ["int"]:
        for value in source.values(node):
            if value.kind[0] in ("list", "str", "tuple"):
                yield source.replace(node, f"{value.text}[{text}]", Kind.POSITION, 2.0)
            if value.kind[0] in ("list", "str", "tuple", "array"):
                yield source.replace(node, f"len({value.text})", Kind.VARIABLE, 2.3)


def _other_functions(source: Source, node: ast.expr) -> Options:
    if not isinstance(node, (ast.Name, ast.Attribute)):
        return
    name = node.id if isinstance(node, ast.Name) else node.attr
    end = source.span(node)[1]
    for other in (other for family in vocabulary.FAMILIES if name in family for other in family):
        kind = Kind.TYPE if other.startswith(("float", "int")) else Kind.FUNCTION
        yield Option((end - len(name), end), other, kind, 1.1 if kind is Kind.TYPE else 1.4, source.span(node))
    call = source.parents[node]
    if not isinstance(call, ast.Call) or call.func is not node:
        return
    own = [*(value.text for value in source.values(node) if value.kind[0] == "function"), *source.functions]
    if name in own or source.of(node) in own or name in ("tanh", "exp"):
        yield from (source.replace(node, other, Kind.FUNCTION, 1.6) for other in ["np.tanh", *own[:12]])
    if isinstance(node, ast.Name) or source.of(node.value) == "math":
        yield source.replace(node, f"np.{name}", Kind.FUNCTION, 1.8 + (name in own))
    if not source.kind(call):  # it may be misspelt
        for other in difflib.get_close_matches(name, sorted(source.words)[:3000], 3, 0.7):
            yield Option((end - len(name), end), other, Kind.FUNCTION, 1.6)


def _constants(source: Source, node: ast.Constant) -> Options:
    value, label = node.value, _label(source, node)
    if isinstance(value, bool):
        yield source.replace(node, str(not value), Kind.SHAPE if label.startswith("keepdim") else Kind.CONSTANT, 1.0)
    elif isinstance(value, str):
        if value in ("True", "False", "None") or value.isdigit():
            yield source.replace(node, value, Kind.TYPE, 0.8)
        texts = [text for text in source.literals if not text[0].isdigit()]
        yield from (source.replace(node, text, Kind.CONSTANT, 1.5) for text in texts if " " not in value)
    elif isinstance(value, (int, float)):
        is_axis = label in ("axis", "dim") or (label in vocabulary.REDUCTIONS and isinstance(value, int))
        parent = source.parents[node]
        is_index = isinstance(parent, (ast.Subscript, ast.Slice))
        kind = Kind.AXIS if is_axis else Kind.INDEX if is_index else Kind.CONSTANT
        whole = parent if isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub) else node
        value = value if whole is node else -value
        near = [value + 1, value - 1] if value % 1 == 0 else []
        others: dict[float, float] = {2: 2.2, -2: 2.2, 0.5: 2.2, -value: 2.2, 0: 1.5, 1: 1.5, -1: 1.5}
        others |= dict.fromkeys(near, 1.1) | ({1e-300: 1.3} if 0 < value < 0.1 else {})
        yield from (source.replace(whole, repr(other), kind, cost, other < 0) for other, cost in others.items())
        if not is_axis:
            texts = [text for text in source.literals if text[0].isdigit()] + ["float('inf')", "float('-inf')"]
            yield from (source.replace(whole, text, kind, 2.4) for text in texts if not is_index)
            for each in source.values(node):
                if each.kind[0] in ("int", "float"):
                    yield source.replace(whole, each.text, kind, (1.6 if is_index else 2.3) - each.unused)


def _operations(source: Source, node: ast.BinOp) -> Options:
    left, right, place = node.left, node.right, source.between(node.left, node.right)
    operator, (start, end) = source.text[slice(*place)], source.span(node)
    for other, cost in vocabulary.OPERATORS.get(operator, {}).items():
        if other == "**" and source.kind(right) == ["int", "large"]:  # it might take minutes
            continue
        cost += 0.3 * (source.of(right) == "1")  # it is likelier to be off by one than by two
        yield Option(place, other, Kind.SIGN if {operator, other} == {"+", "-"} else Kind.OPERATOR, cost)
    for kept, dropped in ((left, right), (right, left)):
        is_one = operator in "+-" and isinstance(dropped, ast.Constant) and source.kind(node)[:1] == ["int"]
        kind = Kind.OFF_BY_ONE if is_one and source.of(dropped) == "1" else Kind.EXTRA_TERM
        cost = 1.0 if isinstance(dropped, ast.Constant) else 1.6
        yield source.replace(node, source.of(kept), kind, cost, isinstance(kept, ast.BinOp))._replace(
            at=source.span(dropped)
        )
    if operator not in "+*" or source.kind(node)[:1] in (["list"], ["str"], ["tuple"]):
        yield Option((start, end), f"{source.operand(right)} {operator} {source.operand(left)}", Kind.ORDER, 1.3)
    if operator == "/" and not isinstance(right, ast.Constant):
        yield source.replace(right, f"{source.of(right)} + 1e-300", Kind.ZERO_DIVISOR, 1.8, True)
    if isinstance(left, ast.BinOp):
        inner = source.text[slice(*source.between(left.left, left.right))]
        one, two, three = map(source.operand, (left.left, left.right, right))
        yield source.replace(node, f"{one} {inner} ({two} {operator} {three})", Kind.BRACKETS, 1.5, True)
        yield source.replace(node, f"{one} {inner} {two} {operator} {three}", Kind.BRACKETS, 1.6, True)
        if operator != inner:
            yield source.replace(node, f"({one} {operator} {three}) {inner} {two}", Kind.BRACKETS, 2.0, True)
    if isinstance(right, ast.BinOp):
        inner = source.text[slice(*source.between(right.left, right.right))]
        one, two, three = map(source.operand, (left, right.left, right.right))
        yield source.replace(node, f"({one} {operator} {two}) {inner} {three}", Kind.BRACKETS, 1.5, True)
    if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp) and operator in "+-":  # each has the other's weight
        for factor in (left.left, left.right):
            if isinstance(factor, ast.Name) and isinstance(right.right, ast.Name):
                yield source.swap(factor, right.right, Kind.ORDER, 0.9)
    for call, outer, form in ((left, right, "{0} {2} {1}"), (right, left, "{1} {2} {0}")):
        if isinstance(call, ast.Call) and call.args:  # the operation may belong inside the call
            (low, high), (first, last) = source.span(call), source.span(call.args[0])
            inside = form.format(source.operand(call.args[0]), source.operand(outer), operator)
            yield source.replace(node, source.text[low:first] + inside + source.text[last:high], Kind.BRACKETS, 1.5)


def _conditions(source: Source, node: ast.Compare | ast.BoolOp | ast.IfExp) -> Options:
    if isinstance(node, ast.IfExp):
        yield source.swap(node.body, node.orelse, Kind.ORDER, 1.3)
        yield from (
            source.replace(node, source.of(kept), Kind.CONDITION, 2.0, True) for kept in (node.body, node.orelse)
        )
        return
    if isinstance(node, ast.BoolOp) and isinstance(first := node.values[0], ast.Compare):  # `x == 1 or 2`
        choices = ", ".join(map(source.of, [first.comparators[0], *node.values[1:]]))
        test = "in" if isinstance(first.ops[0], ast.Eq) else "not in"
        if all(isinstance(each, ast.Constant) for each in node.values[1:]):
            yield source.replace(node, f"{source.of(first.left)} {test} ({choices})", Kind.CONDITION, 0.5)
    parts = node.values if isinstance(node, ast.BoolOp) else [node.left, *node.comparators]
    for left, right in itertools.pairwise(parts):
        place = source.between(left, right)
        if isinstance(node, ast.BoolOp):
            yield Option(place, "or" if isinstance(node.op, ast.And) else "and", Kind.CONDITION, 1.0)
            yield source.swap(left, right, Kind.ORDER, 1.8)
            for kept in (left, right):
                yield Option((source.span(left)[0], source.span(right)[1]), source.of(kept), Kind.CONDITION, 1.7)
        operator = source.text[slice(*place)]
        for other, cost in vocabulary.COMPARISONS.get(operator, {}).items():
            cost -= 1.2 * (other.startswith("is") and source.of(right) == "None")
            is_boundary = operator[0] == other[0] and other[0] in "<>"
            yield Option(place, other, Kind.BOUNDARY if is_boundary else Kind.COMPARISON, cost)


def _calls(source: Source, node: ast.Call) -> Options:
    name, arguments = _called(node), [*node.args, *node.keywords]
    receiver = node.func.value if isinstance(node.func, ast.Attribute) else None
    is_method = receiver is not None and source.kind(receiver)[:1] != ["module"]
    for kept in ([receiver] if receiver and is_method else []) + node.args[:2]:
        by_name = [(_TRANSPOSING, Kind.TRANSPOSE), (_CONVERTING, Kind.TYPE), (_RESHAPING, Kind.SHAPE)]
        kind = next((kind for names, kind in by_name if name in names), Kind.EXTRA_STEP)
        option = source.replace(node, source.of(kept), kind, 1.4, not isinstance(kept, (ast.Name, ast.Call)))
        yield option._replace(at=source.span(node.func))
    yield from (source.swap(*pair, Kind.ORDER, 1.4) for pair in itertools.combinations(node.args[:8], 2))
    if len(node.args) == 1 and isinstance(inner := node.args[0], ast.BinOp):
        operator = source.text[slice(*source.between(inner.left, inner.right))]
        function, left, right = source.of(node.func), source.operand(inner.left), source.operand(inner.right)
        for text in (f"{function}({left}) {operator} {right}", f"{left} {operator} {function}({right})"):
            yield source.replace(node, text, Kind.BRACKETS, 1.6, True)
    if node.args and isinstance(first := node.args[0], ast.Call) and first.args:
        (start, end), (low, high), core = map(source.span, (node, first, first.args[0]))
        outside = source.text[start:low] + source.of(first.args[0]) + source.text[high:end]
        yield source.replace(node, source.text[low : core[0]] + outside + source.text[core[1] : high], Kind.ORDER, 1.6)
    for index, argument in enumerate(arguments):
        if index or isinstance(argument, ast.keyword):
            start = source.span(arguments[index - 1])[1] if index else source.span(argument)[0]
            end = source.span(arguments[1])[0] if not index and arguments[1:] else source.span(argument)[1]
            kind = _kind_of_option(source.of(argument))
            yield Option((start, end), "", kind, 1.4, source.span(argument))
    if receiver and name == "reshape" and len(source.kind(receiver)) == len(source.kind(node)) > 4:  # 3 axes or more
        option = source.replace(node, f"{source.operand(receiver)}.swapaxes(0, 1)", Kind.FUNCTION, 1.2)
        yield option._replace(at=source.span(node.func))
    if receiver and node.args and name in ("append", "insert"):
        other = "append(" if name == "insert" else "insert(0, "
        yield source.replace(node, f"{source.of(receiver)}.{other}{source.of(node.args[-1])})", Kind.DIRECTION, 1.3)
    if receiver and source.of(receiver) in ("np.random", "numpy.random"):
        passed = ", ".join(map(source.of, arguments))
        draw = vocabulary.OLDER_DRAWS.get(name, name + "({0})").format(passed)
        for value in (each for each in source.values(node) if each.kind[0] in vocabulary.GENERATORS):
            text = value.text if source.kind(node) == value.kind else f"{value.text}.{draw}"
            yield source.replace(node, text, Kind.GENERATOR, 0.8)._replace(at=source.span(node.func))
    if name == "range" and len(node.args) == 1:
        yield source.replace(node, f"range(1, {source.of(node.args[0])} + 1)", Kind.OFF_BY_ONE, 1.6)
        yield source.replace(node, f"range(1, {source.of(node.args[0])})", Kind.OFF_BY_ONE, 1.6)
    extras = dict.fromkeys(vocabulary.OPTIONS.get(name, []), 1.4)
    if name in vocabulary.REDUCTIONS:
        extras |= dict.fromkeys(["axis=-1", "axis=0", "axis=1", "keepdims=True"], 1.3)
        extras |= dict.fromkeys(["axis=-1, keepdims=True", "axis=1, keepdims=True"], 1.6)
    for value in source.values(node):
        if value.unused or name in source.functions:
            extras |= dict.fromkeys(
                [value.text, f"{value.text}={value.text}"][: 1 + value.unused], 2.8 - 1.4 * value.unused
            )
    end = source.span(arguments[-1])[1] if arguments else source.span(node)[1] - 1
    for extra, cost in extras.items():
        yield Option((end, end), ", " * bool(arguments) + extra, _kind_of_option(extra), cost, source.span(node))


def _kind_of_option(text: str) -> Kind:
    kinds = {"axis": Kind.AXIS, "dim": Kind.AXIS, "keepdims": Kind.SHAPE, "dtype": Kind.TYPE, "reverse": Kind.DIRECTION}
    return kinds.get(text.partition("=")[0].strip(), Kind.ARGUMENT)


def _indices(source: Source, node: ast.Subscript | ast.Slice) -> Options:
    if isinstance(node, ast.Slice):
        low, high, step = (source.of(part) if part else "" for part in (node.lower, node.upper, node.step))
        negated = [f"-{source.operand(part)}" if part else "" for part in (node.lower, node.upper)]
        texts = [f"{high}:{low}", f":{high}", f"{low}:", f"{negated[1]}:{negated[0]}", low or high]
        texts += [f"{low or 1}:{high}", f"{low}:{high or -1}"]
        for position, text in enumerate(filter(None, texts)):
            yield Option(source.span(node), text + f":{step}" * bool(step and position), Kind.INDEX, 1.5)
        return
    index = source.of(node.slice)
    if isinstance(node.ctx, ast.Load):
        yield source.replace(node, source.operand(node.value), Kind.INDEX, 1.6)._replace(at=source.span(node.slice))
        for default in (
            ["0", *(each.text for each in source.values(node))] if source.kind(node.value) == ["dict"] else ()
        ):
            text = f"{source.operand(node.value)}.get({index}, {default})"
            yield source.replace(node, text, Kind.MISSING_KEY, 1.2 if default == "0" or default.isupper() else 2.4)
        if isinstance(node.slice, ast.Name):
            yield source.replace(node, index, Kind.POSITION, 1.5)
    if source.kind(node.value)[:1] in (["array"], ["tensor"]):
        yield Option(source.span(node.slice), f":, {index}", Kind.AXIS, 1.2, source.span(node))
        yield Option(source.span(node.slice), f"..., {index}", Kind.AXIS, 1.5, source.span(node))
        if index.startswith(":,"):
            yield Option(source.span(node.slice), index[2:].strip(), Kind.AXIS, 1.3, source.span(node))
            yield Option(source.span(node.slice), f"...{index[1:]}", Kind.AXIS, 1.3, source.span(node))
    if not isinstance(node.slice, (ast.Slice, ast.Tuple)):
        yield from (Option(source.span(node.slice), text, Kind.INDEX, 2.2) for text in (f":{index}", f"{index}:"))
