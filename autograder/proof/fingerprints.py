"""Tells which checks are unchanged since an earlier release, from the course files that it holds."""

import ast
from pathlib import Path

from autograder.data.bank import HIDDEN, Bank, Trial
from autograder.data.course import Course
from autograder.data.ids import ExerciseId
from autograder.data.source_files import imports, parse
from autograder.proof.shipping import with_imported


class EarlierCases:
    """Both sides are read by this interpreter and nothing is stored, so the version of Python has no say."""

    def __init__(self, private: Path, course: Course, unit: str) -> None:
        self._bank = Bank(private / f"{HIDDEN}.zip")
        self._then, self._now = (_CheckCode(each, unit) for each in (Course(private / "course"), course))

    def of(self, exercise: ExerciseId, check: str) -> list[Trial] | None:
        if all(each.name != exercise for each in self._bank.exercises) or self._then.of(check) != self._now.of(check):
            return None
        return next((each.trials for each in self._bank.checks(exercise) if each.name == check), None)


class _CheckCode:
    def __init__(self, course: Course, unit: str) -> None:
        checks = course.checks(HIDDEN, unit)
        self._nodes: dict[str, list[ast.AST]] = {}
        for path in with_imported(course.root, [checks] if checks.is_file() else []):
            if path.is_relative_to(course.root / "grading_tests"):
                for node in parse(path).body:
                    self._add(node)

    def _add(self, node: ast.stmt) -> None:
        if isinstance(node, ast.FunctionDef):  # a new title or other points need no new cases
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
            node.decorator_list = [each for each in node.decorator_list if not ast.unparse(each).startswith("check(")]
        if isinstance(node, ast.ImportFrom):
            for alias, found in zip(node.names, imports(node), strict=True):
                if alias.asname:
                    self._nodes.setdefault(alias.asname, []).append(ast.Name(found.name, ast.Load()))
        for name in defined(node):
            self._nodes.setdefault(name, []).append(node)

    def of(self, check: str) -> dict[str, list[str]]:
        """The check's code and all the code that it names, strategies too."""
        seen, names = {}, [check, "pytestmark"]
        while names:
            name = names.pop()
            if name not in seen and name in self._nodes:
                seen[name] = sorted(map(ast.dump, self._nodes[name]))
                parts = (part for node in self._nodes[name] for part in ast.walk(node))
                names += [getattr(part, "id", None) or getattr(part, "attr", "") for part in parts]
        return seen


def defined(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    return [part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
