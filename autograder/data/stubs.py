"""What makes a stub a stub, its `raise NotImplementedError`: in a file's text, in its syntax tree and in a reply."""

import ast

_EXCEPTION = NotImplementedError.__name__
_STATEMENT = f"raise {_EXCEPTION}"
_LEFTOVER = "the stub's `raise` stops your code; delete it, and return the result"


def count_stubs(source: bytes) -> int:
    """Without parsing, so it is safe on a student's file in a trusted process."""
    return source.count(_STATEMENT.encode())


def is_stub_exception(kind: str, message: str) -> bool:
    return kind == _EXCEPTION and message != _LEFTOVER


def mark_leftover(node: ast.stmt) -> None:
    """A stub's `raise` above the student's code, or below code that never returns, says so and is no longer a stub."""
    if not isinstance(node, ast.FunctionDef):
        return
    body = node.body[1:] if ast.get_docstring(node, clean=False) else node.body
    for index, step in enumerate(body):
        if len(body) > 1 and isinstance(step, ast.Raise) and ast.unparse(step) == _STATEMENT:
            if not any(isinstance(part, ast.Return) for above in body[:index] for part in ast.walk(above)):
                step.exc = ast.Call(ast.Name(_EXCEPTION, ast.Load()), [ast.Constant(_LEFTOVER)], [])
                ast.fix_missing_locations(step)
            return
