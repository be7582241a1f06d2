"""A course on disk: its units, its files, and importing it in place of any installed copy."""

import ast
import importlib.util
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Unusable

PACKAGES = ("exercises", "solutions", "grading_tests")
# The modules of the course that run beside a student's. No student's file can take the second name.
GIVEN, ADAPTERS = "given", "<adapters>"


class Unit(NamedTuple):
    order: int
    name: str
    core: bool


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except OSError as error:
        raise Unusable(f"The course needs the file {path}: {error.strerror}.") from error
    except SyntaxError as error:
        raise Unusable(f"{path}, line {error.lineno}: {error.msg}.") from error


def definitions(tree: ast.Module) -> dict[str, ast.FunctionDef | ast.ClassDef]:
    return {node.name: node for node in tree.body if isinstance(node, (ast.FunctionDef, ast.ClassDef))}


class Import(NamedTuple):
    line: int
    module: str  # a relative one starts with its dots
    name: str = ""  # in `from module import name`

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def parts(self) -> list[str]:
        return [part for part in [*self.module.split("."), self.name] if part]


def imports(tree: ast.AST) -> Iterator[Import]:
    """Wherever they stand."""
    for node in ast.walk(tree):
        match node:
            case ast.Import():
                yield from (Import(node.lineno, alias.name) for alias in node.names)
            case ast.ImportFrom():
                module = "." * node.level + (node.module or "")
                yield from (Import(node.lineno, module, alias.name) for alias in node.names)
            case ast.Call(ast.Name(function) | ast.Attribute(_, function), [ast.Constant(str(module)), *_]):
                if function in ("import_module", "__import__"):
                    yield Import(node.lineno, module)


@dataclass(frozen=True)
class Course:
    root: Path

    def units(self) -> list[Unit]:
        missing = [package for package in PACKAGES if not (self.root / package / "__init__.py").is_file()]
        if missing:
            raise Unusable(f"{self.root} is not a course: it has no {missing[0]}/__init__.py.")
        return sorted(map(_declared_unit, (self.root / "grading_tests" / "hidden").glob("test_*.py")))

    def stub(self, unit: str) -> Path:
        return self.root / "exercises" / f"{unit}.py"

    def solution(self, unit: str) -> Path:
        return self.root / "solutions" / f"{unit}.py"

    def checks(self, kind: str, unit: str) -> Path:
        return self.root / "grading_tests" / kind / f"test_{unit}.py"

    def adapters(self, unit: str) -> Path:
        return self.root / "grading_tests" / "adapters" / f"{unit}.py"

    def libraries(self, unit: str) -> list[str]:
        """What the unit's code may import, beside the standard library."""
        paths = [self.stub(unit), *filter(Path.is_file, [self.solution(unit), self.adapters(unit)])]
        for path in paths:
            for found in imports(parse(path)):
                if found.package == "torch":
                    return ["numpy", "torch"]
                if path.parent.name == "solutions":  # and the modules that the reference is split into
                    paths += [each for each in map(self.solution, found.parts) if each.is_file() and each not in paths]
        return ["numpy"]

    def given_files(self, unit: str) -> dict[str, bytes]:
        """The course's own code that runs beside a student's, by module name."""
        paths = {GIVEN: self.root / "exercises" / "given.py", ADAPTERS: self.adapters(unit)}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}

    def solution_files(self) -> dict[str, bytes]:
        return {path.stem: path.read_bytes() for path in sorted((self.root / "solutions").glob("[!_]*.py"))}

    def activate(self) -> None:
        """Bind the course's three package names to this folder, so that no installed copy can win."""
        sys.dont_write_bytecode = True
        for package in PACKAGES:
            init = self.root / package / "__init__.py"
            loaded = sys.modules.get(package)
            if loaded is None:
                spec = importlib.util.spec_from_file_location(package, init)
                assert spec and spec.loader
                sys.modules[package] = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(sys.modules[package])
            elif not init.samefile(loaded.__file__ or ""):
                raise Unusable(f"`{package}` is already imported from {loaded.__file__}, not from {self.root}.")


def _declared_unit(path: Path) -> Unit:
    name = path.stem.removeprefix("test_")
    for node in parse(path).body:
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call) and ast.unparse(call.func) == "unit":
            given = dict(zip(("name", "order", "core"), call.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            values = {key: value.value for key, value in given.items() if isinstance(value, ast.Constant)}
            if values.get("name") == name and isinstance(order := values.get("order"), int):
                return Unit(order, name, bool(values.get("core")))
    raise Unusable(f'{path} needs a line such as unit("{name}", order=14).')
