"""Runs a submission's modules, in the kit and in grading alike."""

import builtins
import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.data.attempts import Place
from autograder.data.bank import Exercise
from autograder.data.text import printable, steady
from autograder.runner.compiling import file_of
from autograder.runner.importing import PACKAGE, Importer
from autograder.runner.stand_ins import Inert
from autograder.runner.statements import Program, Statement
from autograder.runner.surroundings import OWN_MODULE, may_work_elsewhere, text_of
from autograder.runner.unset_memory import FILLING, filling


class Loader:
    def __init__(
        self,
        programs: Mapping[str, Program],
        exercise: Exercise,
        skipped: Collection[Place] = (),
        on_statement: Callable[[Place], None] = lambda place: None,
        debugger: bool = False,
    ) -> None:
        """Unless a person can answer a `debugger`, a leftover breakpoint does nothing."""
        self.programs, self.exercise, self.skipped, self.on_statement = programs, exercise, skipped, on_statement
        self.modules: dict[str, ModuleType] = {}
        self.notes: list[str] = []
        self.loaded = False  # set once the top-level code has run
        self.unbound: dict[tuple[str, str], str] = {}  # why a name is missing from a module; "*" is any name
        self.refused: dict[tuple[str, str], str] = {}  # likewise, where it may be there on another machine
        self.wrappers: dict[str, dict[str, Callable[[Any], Any]]] = {}
        self.on_error: Callable[[BaseException], None] = lambda error: None
        self._wrapped: list[Any] = []
        self._home = Path.cwd()  # a student's code may change it
        importer = Importer(programs, self.module, exercise.libraries, debugger, self._note_plotting)
        self.builtins = {**vars(builtins), "__import__": importer, "input": _no_input, FILLING: filling}
        if not debugger:
            self.builtins["breakpoint"] = Inert()

    def _note_plotting(self, library: str) -> None:
        self.notes.append(f"{library} is imported; nothing is plotted while your code is checked")

    def module(self, name: str) -> ModuleType:
        if name not in self.modules:
            program = self.programs[name]
            module = self.modules[name] = sys.modules[OWN_MODULE + name] = ModuleType(OWN_MODULE + name)
            package = ".".join([PACKAGE, *name.split(".")[:-1]])
            vars(module).update(
                __builtins__=self.builtins, __file__=str(self._home / program.filename), __package__=package
            )
            own = self.exercise.neighbours if name == self.exercise.unit else []
            for statement in program.statements:
                functions = {each: vars(module)[each] for each in own if callable(vars(module).get(each))}
                self._execute(name, statement)
                self._restore(name, statement, functions)
                self._wrap_helpers(name)
        return self.modules[name]

    def _execute(self, module: str, statement: Statement) -> None:
        namespace = vars(self.modules[module])
        place = (module, statement.line)
        refused: tuple[str, ...] = ()
        if statement.code is None:
            fault = statement.fault
            refused = statement.names if "*" in statement.names else ()  # the rest of the module was not read
        elif place in self.skipped:
            fault = "it did not finish, so it was left out"
        elif statement.acts and sum(other == module and line < place[1] for other, line in self.skipped) >= 2:
            fault = "it was left out, since two lines above it did not finish"
        else:
            try:
                self.on_statement(place)
                exec(statement.code, namespace)
                return
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                fault = f"{type(error).__name__}: {text_of(error)}; the line was left out"
                self.on_error(error)
                if may_work_elsewhere(error):  # a failed import takes away its names alone
                    refused = statement.names if isinstance(error, ImportError) and statement.names else ("*",)
        note = f"{file_of(module)}, line {statement.line}: {printable(steady(fault), 380)}"
        self.notes.append(note)
        self.refused.update({(module, name): note for name in refused})
        for name in statement.names:
            self.unbound[module, name] = note
            if statement.code is None:
                namespace[name] = _broken(note)

    def _restore(self, module: str, statement: Statement, functions: dict[str, Any]) -> None:
        """Undo scratch code such as `coverage = coverage(lengths, 5)`."""
        namespace = vars(self.modules[module])
        for name, function in functions.items():
            if not callable(namespace.get(name)):
                namespace[name] = function
                self.notes.append(
                    f"{file_of(module)}, line {statement.line}: it reuses the name {name}; that was undone"
                )

    def _wrap_helpers(self, module: str) -> None:
        """Wrap a watched function as soon as it is defined, before any other name can get hold of it."""
        for name, wrap in self.wrappers.get(module, {}).items():
            own = vars(self.modules[module]).get(name)
            if callable(own) and not isinstance(own, type) and not any(own is done for done in self._wrapped):
                self._wrapped.append(wrap(own))
                for namespace in map(vars, self.modules.values()):
                    namespace.update({alias: self._wrapped[-1] for alias, value in namespace.items() if value is own})


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() has nothing to read while your code is checked")


def _broken(note: str) -> Callable[..., None]:
    def does_not_compile(*args: Any, **kwargs: Any) -> None:
        raise SyntaxError(note)

    return does_not_compile
