"""Lays an instructor's files over the built-in course.

A module that both have becomes one. The instructor's version of an exercise takes the place of the built-in one, and
whatever was written for the built-in one alone goes with it. For that, the built-in mistakes and the workbook get
another name for the exercise, and that name is withheld, like an exercise that an assignment does not set.
"""

import ast
import re
from collections.abc import Set
from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import HIDDEN, PUBLIC, ExerciseId
from autograder.proof import WITHHELD, Course, definitions, parse
from rnnlab.assignment.outline import exercise_names
from rnnlab.authoring.joining import is_future, join
from rnnlab.built_in import BUILT_IN
from rnnlab.releasing.choosing import course_files
from rnnlab.releasing.hints import hints_markdown, read_hints
from rnnlab.statements import TopLevel, module_bytes, statements, without

_BUILT_IN = Course(BUILT_IN)
_FORMER = "_as_built_in"  # ends that other name
_NAMES_EXERCISES = re.compile(r"(?m)^(?:check\(|%%needs|<!-- *needs).*")  # such lines of a workbook
_EXPERIMENTS = "exercises/experiments/"  # scripts, which an instructor's own replace whole


class Layering:
    def __init__(self, own: Course) -> None:
        self._own, self._below, self._withheld = own, course_files(_BUILT_IN), list[str]()
        mine = course_files(own)
        self.files = self._below | mine
        self.faults: dict[str, str] = {}  # by unit, or by the name of a shared module
        in_both = [name for name in mine if name in self._below and not name.startswith(_EXPERIMENTS)]
        units, modules = {unit.name for unit in _BUILT_IN.units()}, set(map(_module_of, in_both))
        self.untouched_units = units - modules
        for module in sorted(modules):
            code = [_BUILT_IN.root / name for name in in_both if _module_of(name) == module and name.endswith(".py")]
            try:
                if module in units:
                    self._lay_unit(module)
                    code = [path for path in code if path.parent.name in ("adapters", "strategies")]
                for path in code:
                    self._join(path)
            except Unusable as error:
                self.faults[module] = str(error).replace(f"{own.root}/", "")
        if self._withheld:
            self.files[WITHHELD] = "".join(f"{name}\n" for name in self._withheld).encode()

    def _mine(self, path: Path) -> Path:
        return self._own.root / path.relative_to(_BUILT_IN.root)

    def _statements(self, path: Path) -> list[TopLevel]:
        return statements(self._mine(path)) if self._mine(path).is_file() else []

    def _lay_unit(self, unit: str) -> None:
        names = exercise_names(_BUILT_IN, unit)
        stub, solution = _BUILT_IN.stub(unit), _BUILT_IN.solution(unit)
        changed = [name for name in names if self._differs(solution, name) or self._differs(stub, name)]
        for path in (stub, solution):
            self._join(path, replaceable={name.function for name in names})
        rechecked = self._lay_checks(_BUILT_IN.checks(HIDDEN, unit), [])
        self._lay_checks(_BUILT_IN.checks(PUBLIC, unit), changed)
        self._lay_mistakes(unit, [name for name in names if name in changed or name in rechecked])
        self._lay_workbook(unit, changed)
        self._lay_hints(unit, changed)

    def _differs(self, path: Path, name: ExerciseId) -> bool:
        own = definitions(parse(self._mine(path))).get(name.function) if self._mine(path).is_file() else None
        return own is not None and _meaning(own) != _meaning(definitions(parse(path))[name.function])

    def _lay_checks(self, path: Path, changed: list[ExerciseId]) -> list[ExerciseId]:
        """The instructor's checks of an exercise replace all the built-in ones. Returns those whose checks changed."""
        own, below = self._statements(path), statements(path)
        rechecked = sorted({ExerciseId(each.checks) for each in own if each.checks})
        with_options = {each.declares for each in own if each.declares and not each.checks}  # by exercise(...)
        gone = [each for each in below if each.declares in (changed + rechecked if each.checks else with_options)]
        self._join(path, without(below, gone))

        def code(checks: list[TopLevel], name: ExerciseId) -> list[str]:
            return [ast.dump(each.node) for each in checks if each.checks == name]

        return [name for name in rechecked if code(own, name) != code(below, name)]

    def _join(self, path: Path, below: list[TopLevel] | None = None, replaceable: Set[str] = frozenset()) -> None:
        below = statements(path) if below is None else below
        joined = join(below, self._statements(path), self._mine(path), replaceable)
        self.files[path.relative_to(_BUILT_IN.root).as_posix()] = module_bytes(joined)

    def _lay_mistakes(self, unit: str, replaced: list[ExerciseId]) -> None:
        path = f"grading_tests/mistakes/{unit}.py"
        mistakes = self._below[path]
        for name in replaced:
            self._withheld.append(name + _FORMER)
            mistakes = mistakes.replace(f'"{name}"'.encode(), f'"{name}{_FORMER}"'.encode())
        own = self._statements(_BUILT_IN.root / path)
        self.files[path] = mistakes + b"\n" + module_bytes(each for each in own if not is_future(each))

    def _lay_workbook(self, unit: str, changed: list[ExerciseId]) -> None:
        workbook, answers = f"exercises/workbooks/{unit}.md", f"solutions/answers/{unit}.md"
        if (self._own.root / workbook).is_file():
            if not (self._own.root / answers).is_file():
                self.files.pop(answers, None)  # they answer other questions
        elif changed:
            names = re.compile(rf"\b(?:{'|'.join(name.function for name in changed)})\b")
            text = _NAMES_EXERCISES.sub(
                lambda line: names.sub(rf"\g<0>{_FORMER}", line[0]), self._below[workbook].decode()
            )
            self.files[workbook] = text.encode()

    def _lay_hints(self, unit: str, changed: list[ExerciseId]) -> None:
        path, functions = f"exercises/hints/{unit}.md", definitions(ast.parse(self.files[f"exercises/{unit}.py"]))
        built_in = read_hints(_BUILT_IN.root / path, functions)
        kept = {function: each for function, each in built_in.items() if ExerciseId.of(unit, function) not in changed}
        self.files[path] = hints_markdown(kept | read_hints(self._own.root / path, functions)).encode()


def _module_of(name: str) -> str:
    return Path(name).stem.removeprefix("test_")


def _meaning(definition: ast.AST) -> str:
    """Its code without docstrings."""
    for node in ast.walk(definition):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and ast.get_docstring(node):
            node.body = node.body[1:]
    return ast.dump(definition)
