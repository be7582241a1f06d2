"""Wrong solutions that a model wrote from the stubs alone, and labelled common or subtle. They are only read."""

import ast
from pathlib import Path
from typing import NamedTuple

IMPORTS = "import numpy as np\nfrom exercises.given import *\n"  # what they take for granted


class Fresh(NamedTuple):
    exercise: str
    kind: str
    fault: str
    code: str


def fresh_mistakes() -> list[Fresh]:
    found = []
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                kind, _, fault = (ast.get_docstring(node) or "").partition(": ")
                found.append(Fresh(f"{path.stem}.{node.name}", kind, fault, ast.unparse(node) + "\n"))
    return found
