"""Runs a lesson's cell once the exercises that it needs pass. It never raises, so Run All reaches the end."""

import ast
import contextlib
import dis
import inspect
import sys
import traceback
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any, NamedTuple

from autograder.data.attempts import Stop
from autograder.data.ids import ExerciseId, by_unit
from autograder.data.names import find_exercise
from autograder.data.text import printable
from autograder.errors import Unusable
from autograder.kit.checking import Kit, silenced
from autograder.kit.handed_out import HandedOut
from autograder.kit.seeding import seeds_forgotten
from autograder.kit.work import WorkOnDisk
from autograder.runner.surroundings import text_of

_CELL = "<this cell>"


class LessonCell(NamedTuple):
    unit: str
    needs: list[str]
    code: str


class Lessons:
    """Lessons and the student's cells share their variables, but neither may replace those that the other needs."""

    def __init__(self, shell: Any, work: WorkOnDisk, shared: Mapping[str, Any]) -> None:
        self._shell, self._work, self._shared = shell, work, shared
        self._names: dict[str, Any] = shell.user_ns
        self._made: dict[str, dict[str, Any]] = {}  # by each unit's lessons

    def run(self, lesson: LessonCell) -> None:
        import experiments

        try:
            self._run(self._work.kit(), lesson)
            return
        except (experiments.CannotRun, Unusable) as error:
            print(f"Not run: {error}")
        except ModuleNotFoundError as error:
            print(f"Not run: this cell {experiments.how_to_install(error)}")
        except (Exception, SystemExit, Stop) as error:
            print(f"Stopped by {type(error).__name__}{self._place(error)}: {printable(text_of(error))}")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # half a plot would mislead

    def _run(self, kit: Kit, lesson: LessonCell) -> None:
        written = list(_written(kit, lesson.unit))
        steps = self._with_those_it_builds_on(lesson, written)
        needed = dict.fromkeys(name for step in [lesson, *steps] for name in _exercises(kit, step))
        with silenced():
            unsolved = [name.function for name in needed if not kit.mark(name).passes]
        if unsolved:
            once = "it passes" if len(unsolved) == 1 else "they pass"
            print(f"Waiting for {', '.join(unsolved)}. Once {once} the checks, run this cell again.")
            return
        if steps[1:]:
            print("This cell builds on an earlier one that had not run, so that comes first.")
        redefined = {name for each in written for name in self._uses(each)[1]}
        shared = {name: value for name, value in self._shared.items() if name not in redefined}
        with self._lending(lesson.unit, shared | {unit: kit.module(unit) for unit in by_unit(needed)}):
            for step in steps:
                self._execute(step)

    def _with_those_it_builds_on(self, lesson: LessonCell, written: list[LessonCell]) -> list[LessonCell]:
        """The earlier cells whose variables it needs and does not find, then itself."""
        codes = [each.code.strip() for each in written]
        earlier = written[: codes.index(lesson.code.strip())] if lesson.code.strip() in codes else written
        steps, missing = [lesson], self._missing(lesson)
        for each in reversed(earlier):
            if missing & (made := self._uses(each)[1]):
                steps, missing = [each, *steps], (missing - made) | self._missing(each)
        return steps

    def _missing(self, lesson: LessonCell) -> set[str]:
        names = self._uses(lesson)[0] - self._made.get(lesson.unit, {}).keys()
        return {name for name in names if name not in self._names or self._is_a_lessons(name)}

    def _uses(self, lesson: LessonCell) -> tuple[set[str], set[str]]:
        """The names that it takes, and those that it makes."""
        taken, made = set(), set()
        with contextlib.suppress(SyntaxError):
            code = compile(self._shell.transform_cell(lesson.code), _CELL, "exec")
            for step in dis.get_instructions(code):
                if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                    made.add(step.argval)
                elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in made:
                    taken.add(step.argval)
            taken |= set(_globals_in(code)) - made
        return taken, made

    def _is_a_lessons(self, name: str) -> bool:
        return any(name in made and made[name] is self._names[name] for made in self._made.values())

    @contextlib.contextmanager
    def _lending(self, unit: str, lent: dict[str, Any]) -> Iterator[None]:
        """Afterwards the student has back their functions, and their own variables of the names that were lent."""
        own = {
            name: value
            for name, value in self._names.items()
            if (name in lent or _is_defined_in_a_cell(value)) and not self._is_a_lessons(name)
        }
        for name, value in self._made.get(unit, {}).items():
            if name not in self._names or name in own or self._is_a_lessons(name):
                self._names[name] = value
        self._names.update(lent)
        try:
            yield
        finally:
            self._names.update(own)

    def _execute(self, lesson: LessonCell) -> None:
        tree = ast.parse("\n" + self._shell.transform_cell(lesson.code))  # the first line was the magic's
        last = tree.body.pop() if tree.body and not lesson.needs and isinstance(tree.body[-1], ast.Expr) else None
        with seeds_forgotten():
            exec(compile(tree, _CELL, "exec"), self._names)
            if last:  # its value is shown, as in a plain cell
                exec(compile(ast.Interactive([last]), _CELL, "single"), self._names)
        made = {name: self._names[name] for name in self._uses(lesson)[1] if name in self._names}
        self._made.setdefault(lesson.unit, {}).update(made)

    def _place(self, error: BaseException) -> str:
        """The innermost line of the student's own code, or else of the cell."""
        frames = traceback.extract_tb(error.__traceback__)
        for frame in reversed(frames):
            if place := self._work.place(frame.filename, frame.lineno or 0):
                return f" in {frame.name} ({place})"
        lines = [frame.lineno for frame in frames if frame.filename == _CELL]
        return f" at line {lines[-1]} of this cell" if lines else ""


def _exercises(kit: Kit, lesson: LessonCell) -> Iterator[ExerciseId]:
    for name in lesson.needs:
        own = ExerciseId.within(lesson.unit, name)
        yield own if own in kit.exercises else find_exercise(name, kit.exercises)


def _written(kit: Kit, unit: str) -> Iterator[LessonCell]:
    for source in HandedOut(kit.root).lessons.get(unit, ()):
        line, _, code = source.partition("\n")
        yield LessonCell(unit, line.split()[1:], code) if line.startswith("%%needs") else LessonCell(unit, [], source)


def _globals_in(code: CodeType) -> Iterator[str]:
    for inner in filter(inspect.iscode, code.co_consts):
        yield from (step.argval for step in dis.get_instructions(inner) if step.opname == "LOAD_GLOBAL")
        yield from _globals_in(inner)


def _is_defined_in_a_cell(value: object) -> bool:
    return (inspect.isfunction(value) or inspect.isclass(value)) and value.__module__ == "__main__"
