"""Makes an `assert` without a message show its values, and never its source, which may hold the solution's formula.

pytest's own rewriting quotes the source, and differs between versions, so the course's checks are imported past it.
"""

import ast
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from autograder.data import codec
from autograder.data.show import EXACT, show
from autograder.data.text import CUT, printable

_KEEP, _KEPT, _SAY = "@keep", "@kept", "@say"  # no check can use these names
_TESTS = frozenset(
    ["all", "any", "allclose", "isclose", "array_equal", "array_equiv", "isfinite", "isnan", "isinstance"]
)
_WIDEST = 90


class Values(str):
    """The message of a plain `assert`, as opposed to its author's own words."""


def install() -> None:
    if _ChecksFinder not in sys.meta_path:
        sys.meta_path.insert(0, _ChecksFinder)


class _ChecksFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith("grading_tests.") else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Rewriting(name, spec.origin)
        return spec


class _Rewriting(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        tree = _Asserts().visit(ast.parse(self.get_data(self.path), self.path))
        return compile(tree, self.path, "exec", dont_inherit=True, optimize=0)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update({_KEEP: _keep, _SAY: _say})
        super().exec_module(module)


class _Asserts(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, ast.expr) else super().visit(node)  # no expression holds an assert

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        if node.msg:
            return [node]
        if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And):
            parts = (ast.copy_location(ast.Assert(part, None), node) for part in node.test.values)
            return [statement for part in parts for statement in self.visit_Assert(part)]
        self._count = 0
        test, outline = self._split(node.test)
        message = _call(_SAY, ast.Constant(ast.unparse(outline)), ast.Constant(self._count))
        start = ast.Assign([ast.Name(_KEPT, ast.Store())], ast.Dict([], []))
        return [ast.fix_missing_locations(ast.copy_location(each, node)) for each in (start, ast.Assert(test, message))]

    def _split(self, node: ast.expr) -> tuple[ast.expr, ast.expr]:
        """The test, which now keeps its operands, and its outline, with a gap for each."""
        match node:
            case ast.Compare(left, operators, others):
                kept, gaps = zip(*map(self._operand, [left, *others]), strict=True)
                return ast.Compare(kept[0], operators, list(kept[1:])), ast.Compare(gaps[0], operators, list(gaps[1:]))
            case ast.BoolOp(operator, values):
                kept, gaps = zip(*map(self._split, values), strict=True)
                return ast.BoolOp(operator, list(kept)), ast.BoolOp(operator, list(gaps))
            case ast.UnaryOp(ast.Not() as denial, operand):
                test, outline = self._split(operand)
                return ast.UnaryOp(denial, test), ast.UnaryOp(denial, outline)
            case ast.Call(ast.Name("all"), [ast.GeneratorExp(item, loops)], []) if not self._count:
                test, outline = self._split(item)  # it stops at the item that fails
                return ast.Call(node.func, [ast.GeneratorExp(test, loops)], []), outline
            case ast.Call(ast.Attribute(owner, "all" | "any" as name), [], []):
                test, outline = self._split(owner)
                return _method(test, name), _method(outline, name)
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name(), name), args, keywords) if name in _TESTS:
                if args and not any(isinstance(each, (ast.Starred, ast.GeneratorExp)) for each in args):
                    kept, gaps = zip(*map(self._split, args), strict=True)
                    named = [(each.arg, self._operand(each.value)) for each in keywords]
                    return (
                        ast.Call(node.func, list(kept), [ast.keyword(key, pair[0]) for key, pair in named]),
                        ast.Call(node.func, list(gaps), [ast.keyword(key, pair[1]) for key, pair in named]),
                    )
        return self._operand(node)

    def _operand(self, node: ast.expr) -> tuple[ast.expr, ast.expr]:
        self._count += 1
        return _call(_KEEP, ast.Constant(self._count - 1), node), ast.Name(f"{{{self._count - 1}}}", ast.Load())


def _call(helper: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(helper, ast.Load()), [ast.Name(_KEPT, ast.Load()), *args], [])


def _method(owner: ast.expr, name: str) -> ast.Call:
    return ast.Call(ast.Attribute(owner, name, ast.Load()), [], [])


def _keep(kept: dict[int, Any], index: int, value: Any) -> Any:
    kept[index] = value
    return value


def _say(kept: dict[int, Any], outline: str, count: int) -> Values:
    if outline in ("{0}", "not {0}") and isinstance(kept.get(0), (bool, np.bool_)):
        return Values()
    pair = [_expected(kept[index]) for index in (0, 1) if index in kept]
    texts = [_text(value, 6) for value in pair]
    digits = EXACT if len(set(texts)) < len(texts) and not texts[0].endswith(CUT) else 6
    test = outline.format(*(_text(kept[index], digits) if index in kept else "..." for index in range(count)))
    is_equality = any(word in outline for word in ("==", "close(", "array_equ")) and "not " not in outline
    where = _largest_difference(*pair) if is_equality and CUT in test and len(pair) == 2 else ""
    return Values(f"`{test}` must hold, and does not.{where}")


def _expected(value: Any) -> Any:
    return value.expected if type(value).__name__.startswith("Approx") else value


def _text(value: Any, digits: int) -> str:
    if (inside := _expected(value)) is not value:
        limits = {name: getattr(value, name) for name in ("rel", "abs")}
        stated = "".join(f", {name}={limit!r}" for name, limit in limits.items() if limit is not None)
        return f"approx({_text(inside, digits)}{stated})"
    if isinstance(value, (type, np.dtype)):
        return getattr(value, "__name__", str(value))
    if isinstance(value, tuple) and value and all(isinstance(each, type) for each in value):
        return f"({', '.join(each.__name__ for each in value)})"
    if isinstance(value, (set, frozenset, type({}.keys()))):
        return printable("{" + ", ".join(sorted(_text(item, digits) for item in value)) + "}", _WIDEST)
    try:
        return show(codec.loads(codec.dumps(value)), _WIDEST, digits)
    except codec.NotPlain:
        return f"<{type(value).__name__}>"


def _largest_difference(one: Any, other: Any) -> str:
    with suppress(TypeError, ValueError), np.errstate(all="ignore"):
        one, other = np.broadcast_arrays(np.asarray(one, float), np.asarray(other, float))
        place = np.unravel_index(np.argmax(abs(one - other)), one.shape)
        texts = [show(each[place], digits=10) for each in (one, other)]
        if texts[0] != texts[1]:
            return f" The two differ most at {list(map(int, place))}: {' and '.join(texts)}."
    return ""
