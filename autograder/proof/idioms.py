"""Refuses those habits of pytest's that mean nothing once a check is replayed without it, and says what to write."""

import ast
from collections.abc import Iterator
from pathlib import Path

from autograder.data.source_files import parse
from autograder.errors import Unusable
from autograder.proof.places import place

_NO_MARK = "would leave a student without a mark. To leave cases out, narrow the strategy or use `assume`"
_NO_FIXTURES = "cannot be used, since grading runs no fixtures. Call a plain function from the check"
_EXITS = ("sys.exit", "os._exit", "os.abort", "pytest.exit", "exit", "quit")
_SKIPS = ("pytest.skip", "pytest.xfail", "pytest.mark.skip", "pytest.mark.skipif", "pytest.mark.xfail")
_REFUSED = {
    **dict.fromkeys((*_SKIPS, "unittest.skip", "unittest.skipIf", "unittest.SkipTest"), _NO_MARK),
    **dict.fromkeys(_EXITS, 'ends a program, not a check. Write `assert condition, "why"`'),
    **dict.fromkeys(("pytest.fixture", "pytest.mark.usefixtures"), _NO_FIXTURES),
    **dict.fromkeys(("pytest.warns", "pytest.deprecated_call"), "cannot be used: a check sees no student's warnings"),
    "pytest.importorskip": "would leave a student without a mark. Write a plain `import`",
    "hypothesis.strategies.data": "cannot be used, since cases are drawn before the check runs. Use `st.composite`",
}
_SET_UP = ("setup_function", "setup_module", "teardown_function", "teardown_module")


def refuse_idioms(root: Path, path: Path) -> None:
    if found := min(_refusals(parse(path)), default=None):
        raise Unusable(f"{place(root, path, found[0])}: {found[1]}.")


def _refusals(tree: ast.Module) -> Iterator[tuple[int, str]]:
    meanings = _meanings(tree)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Name, ast.Attribute)) and (name := _full_name(node, meanings)) in _REFUSED:
            yield node.lineno, f"`{ast.unparse(node)}` {_REFUSED[name]}"
        elif isinstance(node, ast.AsyncFunctionDef):
            yield node.lineno, f"{node.name} is async, and a check is a plain function"
        elif isinstance(node, ast.FunctionDef) and node.name in _SET_UP:
            yield node.lineno, f"`{node.name}` {_NO_FIXTURES}"
        elif isinstance(node, ast.ClassDef) and any(map(_is_test, node.body)):
            yield node.lineno, f"{node.name} is a class of tests. Write each check as a plain function"


def _is_test(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    return node.name.startswith("test") or "student" in [each.arg for each in node.args.args]


def _meanings(tree: ast.Module) -> dict[str, str]:
    """The full name behind each name that the module binds. A variable stands for nothing."""
    meanings: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            meanings |= {alias.asname: alias.name for alias in node.names if alias.asname}
        elif isinstance(node, ast.ImportFrom):
            meanings |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.arg):
            meanings.setdefault(node.arg, "")
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            meanings.setdefault(node.id, "")
    return meanings


def _full_name(node: ast.expr, meanings: dict[str, str]) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_full_name(node.value, meanings)}.{node.attr}"
    return meanings.get(node.id, node.id) if isinstance(node, ast.Name) else ""
