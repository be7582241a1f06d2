"""Counts the work in a piece of code. It tells an attempt from a guess."""

import ast

_OPERATIONS = (ast.BinOp, ast.AugAssign, ast.Compare, ast.For, ast.While, ast.comprehension)
_IDLE = "print len float int bool list tuple float64 array asarray astype copy zeros zeros_like ones ones_like shape"
_IDLE_CALLS = frozenset(_IDLE.split())


def operations(node: ast.AST) -> int:
    """Checks of the input, conversions and printing do not count."""
    match node:
        case (
            ast.Assert()
            | ast.arguments()
            | ast.If(body=[ast.Raise()], orelse=[])
            | ast.Expr(ast.Call(ast.Name("print")))
        ):
            return 0
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            own = name not in _IDLE_CALLS
        case ast.Subscript(_, index, context):
            own = isinstance(context, ast.Store) or isinstance(index, ast.Name)
        case _:
            own = isinstance(node, _OPERATIONS)
    return own + sum(map(operations, ast.iter_child_nodes(node)))
