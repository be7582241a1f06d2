"""One definition's text and syntax tree, with what a failing call showed of its values."""

import ast
import functools
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.data.edits import Edit, EditKind, Facts, Splice, line_key
from autograder.data.traces import expression_key, variable_key
from autograder.runner.statements import Program

Span = tuple[int, int]

INSIDE_A_RIGHT_VALUE = 3.0
_REPEATED = (EditKind.VARIABLE, EditKind.FUNCTION, EditKind.EXTRA_STEP)
_OPERATOR = re.compile(r"not in|is not|[^\s()\\]+")
_VARIABLE = re.compile(r"\w+|self\.\w+")
_LITERAL = re.compile(r"""(?<![\w.])\d+\.\d+|"[\w<>]{1,20}"|'[\w<>]{1,20}'""")
_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant, ast.List, ast.ListComp, ast.Dict)


class Option(NamedTuple):
    span: Span
    text: str
    kind: EditKind
    cost: float
    at: Span | None = None  # what is at fault, if not all that is replaced


class Value(NamedTuple):
    """A variable, a field of one, or a constant of the module."""

    text: str
    kind: list[str]
    unused: bool


class Source:
    def __init__(
        self, module: str, first: int, last: int, text: str, program: Program, words: set[str], facts: Facts
    ) -> None:
        self.module, self.first, self.last, self.text, self.words = module, first, last, text, words
        self.top_level = [name for each in program.statements for name in each.names]
        self.functions = [
            name
            for each in program.statements
            for name in each.names
            if program.lines[each.line - 1].startswith("def ")
        ]
        self._module_text = "\n".join(program.lines)
        self.tree = ast.parse("\n" * (first - 1) + text)
        self._facts, self._right = facts, set(facts.right)
        self._lines = text.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self.affordable = math.inf  # dearer options would be dropped, so they need not be made
        self._made: set[str] = {text}
        self._values, self.span = functools.cache(self._values_of), functools.cache(self._span_of)

    def nodes_that_ran(self) -> Iterator[tuple[Any, float]]:
        """Each with what an edit of it costs extra."""

        def visit(node: ast.AST, doubt: float | None, within_right: bool) -> Iterator[tuple[Any, float]]:
            if isinstance(node, ast.stmt):
                header = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno or 0
                keys = (line_key(self.module, line) for line in range(node.lineno, max(header, node.lineno) + 1))
                doubt = min((self._facts.doubts[key] for key in keys if key in self._facts.doubts), default=None)
                if isinstance(node, ast.Raise) and doubt is None:
                    return
            if doubt is not None and isinstance(node, (ast.stmt, ast.expr)):
                yield node, doubt + INSIDE_A_RIGHT_VALUE * within_right
            within_right |= isinstance(node, ast.expr) and expression_key(self.module, node) in self._right
            for field, children in ast.iter_fields(node):
                for child in children if isinstance(children, list) else [children]:
                    if isinstance(child, ast.AST) and field not in ("annotation", "returns") and not is_remark(child):
                        yield from visit(child, doubt, within_right)

        return visit(self.tree, None, False)

    def _span_of(self, node: Any) -> Span:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, column: int) -> int:
        text = self._lines[line - self.first]
        return self._starts[line - self.first] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def whole_lines(self, node: Any) -> Span:
        return self._starts[node.lineno - self.first], self._starts[node.end_lineno - self.first + 1] - 1

    def of(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def operand(self, node: ast.expr) -> str:
        return self.of(node) if isinstance(node, _ATOMS) else f"({self.of(node)})"

    def replace(self, node: ast.expr, text: str, kind: EditKind, cost: float, loose: bool = False) -> Option:
        """A `loose` text is an operation, which may need brackets where it stands."""
        parent = self.parents[node]
        tight = isinstance(parent, (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred))
        tight |= isinstance(parent, ast.Subscript) and parent.value is node
        return Option(self.span(node), f"({text})" if loose and tight else text, kind, cost)

    def swap(self, one: Any, other: Any, kind: EditKind, cost: float) -> Option:
        (start, middle), (later, end) = self.span(one), self.span(other)
        return Option((start, end), self.of(other) + self.text[middle:later] + self.of(one), kind, cost)

    def throughout(self, node: ast.AST, option: Option) -> Iterator[Option]:
        """The same edit at each later place in its line, since a slip is often repeated; for a misspelling, in all."""
        if option.cost < 1.7 and option.kind in _REPEATED and isinstance(node, (ast.Name, ast.Attribute, ast.Call)):
            is_undefined = isinstance(node, ast.Name) and not self.kind(node) and option.kind is EditKind.VARIABLE
            (start, end), stop = option.span, len(self.text) if is_undefined else self.whole_lines(node)[1]
            old, rest, count = self.text[start:end], self.text[end:stop], 0
            if old and old in rest:  # a new pattern is slow to compile
                rest, count = re.subn(rf"(?<![\w.]){re.escape(old)}(?!\w)", lambda _: option.text, rest)
            if count:
                yield Option(
                    (start, stop), option.text + rest, option.kind, option.cost + 0.3, option.at or option.span
                )

    def between(self, left: Any, right: Any) -> Span:
        """Where the operator between two nodes stands."""
        start, end = self.span(left)[1], self.span(right)[0]
        found = _OPERATOR.search(self.text[start:end])
        return (start + found.start(), start + found.end()) if found else (start, end)

    def kind(self, node: ast.expr) -> list[str]:
        """Empty if it gave no value."""
        if isinstance(node, ast.Constant):
            return [type(node.value).__name__]
        return self._facts.kinds.get(expression_key(self.module, node), "").split()

    def function_of(self, node: ast.AST) -> ast.FunctionDef | None:
        parent = self.parents.get(node)
        return parent if parent is None or isinstance(parent, ast.FunctionDef) else self.function_of(parent)

    def is_parameter(self, node: ast.expr) -> bool:
        names = self._names.get((self.function_of(node), node.id), []) if isinstance(node, ast.Name) else []
        return any(isinstance(name, ast.arg) for name in names)

    def formula_of(self, node: ast.expr) -> ast.expr | None:
        """For a variable that is assigned once, and read here alone."""
        names = self._names.get((self.function_of(node), node.id), []) if isinstance(node, ast.Name) else []
        match [self.parents[name] for name in names if name is not node]:
            case [ast.Assign([ast.Name() as target], value)] if target in names and target.lineno < node.lineno:
                return value
        return None

    @functools.cached_property
    def _names(self) -> dict[tuple[ast.FunctionDef | None, str], list[ast.AST]]:
        found: dict[tuple[ast.FunctionDef | None, str], list[ast.AST]] = {}
        for node in self.parents:
            if isinstance(node, (ast.Name, ast.arg)):
                name = node.id if isinstance(node, ast.Name) else node.arg
                found.setdefault((self.function_of(node), name), []).append(node)
        return found

    def values(self, node: ast.AST) -> list[Value]:
        """Those that could be named at this node."""
        return self._values(self.function_of(node))

    def _values_of(self, function: ast.FunctionDef | None) -> list[Value]:
        if not function:
            return []
        nodes = [node for node in ast.walk(function) if isinstance(node, (ast.Name, ast.Attribute, ast.arg))]
        read = Counter(self.of(node) for node in nodes if isinstance(getattr(node, "ctx", None), ast.Load))
        kinds: dict[str, list[str]] = {}
        for node in nodes:
            if not isinstance(node, ast.arg) and self.kind(node) and _VARIABLE.fullmatch(self.of(node)):
                kinds[self.of(node)] = self.kind(node)
        for name in (node.arg if isinstance(node, ast.arg) else getattr(node, "id", "") for node in nodes):
            if kind := self._variable(function, name):
                kinds[name] = kind
        whole = Counter(read)  # uses of a named tuple that pick no field
        whole.subtract(Counter(self.of(node.value) for node in nodes if isinstance(node, ast.Attribute)))
        found = [Value(name, kind, not read[name] and name != "_") for name, kind in kinds.items()]
        for name, kind in kinds.items():
            for field in (f"{name}.{field}" for field in kind[1:] if kind[0] == "tuple" and field in self.words):
                found.append(Value(field, self._variable(function, field) or [""], not read[field] and not whole[name]))
        for name in self.top_level:
            if name.isupper() and name not in kinds:
                found.append(Value(name, ["int"], False))
        found += [value for value in self.values(function) if value.text not in kinds]  # of a function around it
        return [value for value in found if value.kind[0] != "module" and value.text != "self"]

    def _variable(self, function: ast.FunctionDef, name: str) -> list[str]:
        return self._facts.kinds.get(variable_key(self.module, function.name, name), "").split()

    @functools.cached_property
    def literals(self) -> list[str]:
        """The numbers and quoted words in it, be they in its docstring. A constant gets those of its whole module."""
        text = self.text if self.text.startswith(("def ", "class ", "@")) else self._module_text
        return list(dict.fromkeys(_LITERAL.findall(text)))[:12]

    def edit(self, option: Option, cost: float) -> Edit | None:
        """None for a repeat. The edit keeps the number of lines, so that the student's line numbers still hold."""
        (start, end), text = option.span, option.text
        missing = self.text.count("\n", start, end) - text.count("\n")
        text += ("\n" if option.kind is EditKind.EXTRA_STATEMENT else " \\\n") * missing
        edited = self.text[:start] + text + self.text[end:]
        if missing < 0 or edited in self._made:
            return None
        self._made.add(edited)
        low, high = option.at or option.span
        index = self.text.count("\n", 0, low)
        before, offset = self._lines[index], self._starts[index]
        after = edited.split("\n")[self.text.count("\n", 0, start) : self.text.count("\n", 0, end) + 1]
        splice = Splice(self.module, self.first, self.last, start, end, text)
        columns = low - offset, min(high - offset, len(before))
        return Edit(splice, option.kind, cost, self.first + index, columns, before, "\n".join(after))


def is_remark(node: ast.AST) -> bool:
    """A docstring, or the words of an exception."""
    is_string = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_string or isinstance(node, ast.JoinedStr)
