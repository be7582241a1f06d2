"""What import-linter cannot see."""

import ast
import inspect
from collections import Counter

from autograder import api
from tests.support import ROOT

SOURCE = [*ROOT.glob("autograder/**/*.py"), *ROOT.glob("instructor/**/*.py")]


def test_no_class_shares_its_name():
    trees = (ast.parse(path.read_bytes()) for path in SOURCE)
    names = Counter(node.name.lstrip("_") for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []


def test_each_public_name_has_an_example_that_uses_it():
    for name in api.__all__:
        example = inspect.getdoc(getattr(api, name)).partition("Example:\n")[2]
        assert name in {node.id for node in ast.walk(ast.parse(f"if True:\n{example}")) if isinstance(node, ast.Name)}
