"""A course on disk: its units, its files, and importing it in place of any installed copy."""

import ast
import importlib.util
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import NamedTuple

from autograder.data.libraries import DEBUGGERS, NEVER_ALLOWED, PLOTTING, PROGRESS_BARS
from autograder.data.source_files import Import, definitions, imports, needed_imports, parse, strings
from autograder.data.stubs import count_stubs
from autograder.errors import Unusable

PACKAGES = ("exercises", "solutions", "grading_tests")
# The modules of the course that run beside a student's. No student's file can take the second name.
GIVEN, ADAPTERS = "given", "<adapters>"
LAST = 1000  # the order of a unit that states none
_NOT_GIVEN = ("experiments", "workbooks", "hints", "__pycache__")  # folders of exercises/ with other jobs


class Unit(NamedTuple):
    order: int
    name: str
    core: bool


@dataclass(frozen=True)
class Course:
    root: Path

    def units(self) -> list[Unit]:
        """Unfinished ones too; `fault` tells them."""
        if not any((self.root / package).is_dir() for package in PACKAGES):
            raise Unusable(f"{self.root} is not a course: it has no folder exercises. `rnnlab new` starts one.")
        names = {path.stem.removeprefix("test_") for path in self.root.glob("grading_tests/hidden/test_*.py")}
        stubs = self.root.glob("exercises/[!_.]*.py")
        names |= {path.stem for path in stubs if path.stem != GIVEN and self._is_a_stub(path)}
        return sorted(_declared_unit(self.checks("hidden", name), name) for name in names)

    def fault(self, unit: str) -> str:
        """Why the unit cannot be released yet, as far as its text shows. For most it is empty."""
        needed = {self.stub(unit): "stubs", self.solution(unit): "reference", self.checks("hidden", unit): "checks"}
        try:
            if not re.fullmatch("[a-z][a-z0-9_]*", unit) or unit in {*sys.stdlib_module_names, "numpy", GIVEN}:
                raise Unusable(
                    f"{next(filter(Path.is_file, needed), self.stub(unit))}: a unit's name is made of small letters, "
                    "digits and _, and is not that of one of Python's modules. Rename the unit's files."
                )
            for path, what in needed.items():
                if not path.is_file():
                    raise Unusable(f"The unit {unit} has no {what} yet. Write {path}.")
                parse(path)
        except Unusable as error:
            return str(error).replace(f"{self.root}/", "")
        return ""

    def stub(self, unit: str) -> Path:
        return self.root / "exercises" / f"{unit}.py"

    def solution(self, unit: str) -> Path:
        return self.root / "solutions" / f"{unit}.py"

    def checks(self, kind: str, unit: str) -> Path:
        return self.root / "grading_tests" / kind / f"test_{unit}.py"

    def adapters(self, unit: str) -> Path:
        return self.root / "grading_tests" / "adapters" / f"{unit}.py"

    def libraries(self, unit: str) -> list[str]:
        """What the unit's code may import, beside the standard library: whatever the course's own code for it does."""
        paths, found = self._beside_student(unit), set()
        for path in paths:
            found |= {each.package for each in needed_imports(path)}
            for each in imports(parse(path)):
                found |= {each.package} & {"torch"}
                if path.parent.name == "solutions":  # and the modules that the reference is split into
                    paths += [one for one in map(self.solution, each.parts) if one.is_file() and one not in paths]
        own = {path.stem for package in PACKAGES for path in (self.root / package).glob("*")}
        no_libraries = sys.stdlib_module_names | NEVER_ALLOWED | PLOTTING | DEBUGGERS | PROGRESS_BARS | own
        return ["numpy", *sorted(found - no_libraries - {"", "numpy"})]

    def given(self, unit: str) -> dict[str, bytes]:
        """The modules and data files that come with the unit, by their path in exercises/. They hold no answers."""
        folder, code = self.root / "exercises", self._beside_student(unit)
        modules = [path for path in code if path.is_relative_to(folder) and not self._is_a_stub(path)]
        words = {word for path in code for text in strings(parse(path)) for word in re.findall(r"[\w.-]*\w", text)}
        named = (path for path in sorted(folder.rglob("*.*")) if path.name in words and path.suffix != ".py")
        data = [path for path in named if self._may_be_given(path)]
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in [*modules, *data]}

    def given_files(self, unit: str) -> dict[str, bytes]:
        """The course's own code that runs beside a student's, by module name."""
        modules = {given_module(path): data for path, data in self.given(unit).items() if path.endswith(".py")}
        return modules | ({ADAPTERS: self.adapters(unit).read_bytes()} if self.adapters(unit).is_file() else {})

    def given_data(self, unit: str) -> dict[str, bytes]:
        return {path: data for path, data in self.given(unit).items() if not path.endswith(".py")}

    def _beside_student(self, unit: str) -> list[Path]:
        """The unit's code, and the modules of exercises/ that it imports."""
        own = [self.stub(unit), self.stub(GIVEN), self.solution(unit), self.adapters(unit)]
        paths = list(filter(Path.is_file, own))
        for path in paths:
            named = (file for found in imports(parse(path)) for file in self._named_in_exercises(path, found))
            # To a reference, another unit's name means that unit's reference.
            paths += {file for file in named if path != own[2] or not self._is_a_stub(file)}.difference(paths)
        return sorted(paths)

    def _named_in_exercises(self, importer: Path, found: Import) -> Iterator[Path]:
        folder, parts = self.root / "exercises", found.parts
        if not found.package and importer.is_relative_to(folder):
            dots = len(found.module) - len(found.module.lstrip("."))
            folder = importer.parents[min(dots, len(importer.relative_to(folder).parts)) - 1]
        for part in parts[parts[:1] == ["exercises"] :] if found.package not in sys.stdlib_module_names else ():
            yield from filter(self._may_be_given, (folder / f"{part}.py", folder / part / "__init__.py"))
            folder /= part

    def _may_be_given(self, path: Path) -> bool:
        folder = self.root / "exercises"
        is_inside = path.is_file() and path.resolve().is_relative_to(folder.resolve())  # and no link to an answer
        return is_inside and path.relative_to(folder).parts[0] not in _NOT_GIVEN

    def _is_a_stub(self, path: Path) -> bool:
        """Whether this module of exercises/ is a unit's, perhaps one that is unfinished or left out."""
        if path.parent != self.root / "exercises" or path.stem == GIVEN:
            return False
        if self.solution(path.stem).is_file() or self.checks("hidden", path.stem).is_file():
            return True
        with suppress(Unusable):
            found = definitions(parse(path)).values()
            functions = [node for node in found if isinstance(node, ast.FunctionDef)]  # a class may be abstract
            return any(count_stubs(ast.unparse(node).encode()) for node in functions or found)
        return bool(count_stubs(path.read_bytes()))

    def solution_files(self) -> dict[str, bytes]:
        return {path.stem: path.read_bytes() for path in sorted((self.root / "solutions").glob("[!_]*.py"))}

    def activate(self) -> None:
        """Bind the course's three package names to this folder, so that no installed copy can win."""
        sys.dont_write_bytecode = True
        for package in PACKAGES:
            folder, loaded = self.root / package, sys.modules.get(package)
            if loaded is None:
                sys.modules[package] = module = importlib.util.module_from_spec(spec := _package_at(folder))
                if spec.has_location and spec.loader:
                    spec.loader.exec_module(module)
            elif folder.resolve() != (other := Path(next(iter(loaded.__path__))).resolve()):
                raise Unusable(f"`{package}` is already imported from {other}, not from {self.root}.")


def given_module(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".").lower()


def original_of(path: str) -> str:
    """Where a kit keeps its own copy of a given file, out of the student's way."""
    return "grading_tests/given.py" if path == f"{GIVEN}.py" else f"grading_tests/originals/{path}"


def _package_at(folder: Path) -> ModuleSpec:
    """It needs no __init__.py."""
    init = folder / "__init__.py"
    spec = importlib.util.spec_from_file_location(folder.name, init) if init.is_file() else None
    spec = spec or ModuleSpec(folder.name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    return spec


def _declared_unit(checks: Path, name: str) -> Unit:
    """The one statement is read by itself, so a core unit stays one while its file has a syntax error."""
    text = checks.read_text("utf-8-sig", "replace") if checks.is_file() else ""
    values = {}
    with suppress(SyntaxError, ValueError):
        if found := re.search(r"(?m)^(?:\w+\.)*(unit\([^()]*\))", text):
            call = ast.parse(found[1], mode="eval").body
            assert isinstance(call, ast.Call)
            given = dict(zip(("name", "order", "core"), call.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            values = {key: value.value for key, value in given.items() if isinstance(value, ast.Constant)}
    return Unit(order if isinstance(order := values.get("order"), int) else LAST, name, bool(values.get("core")))
