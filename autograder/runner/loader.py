"""Runs a submission's modules, in the kit and in grading alike.

The modules get an `import` of their own. So every way of naming a neighbour finds the same module, a file called
numpy.py shadows nothing, and packages outside the task are absent on every machine.
"""

import builtins
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from types import ModuleType
from typing import Any

from autograder.data.attempts import Place
from autograder.data.bank import Exercise
from autograder.data.text import printable, steady
from autograder.runner.compiling import Program, Statement

PACKAGE = "exercises"
_PLOTTING = frozenset({"matplotlib", "pylab", "seaborn"})
_DEBUGGERS = frozenset({"pdb", "ipdb"})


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
        self.debugger = debugger
        self.modules: dict[str, ModuleType] = {}
        self.notes: list[str] = []
        self.loaded = False  # set once the top-level code has run
        self.unbound: dict[tuple[str, str], str] = {}  # why a name is missing from a module
        self.wrappers: dict[str, dict[str, Callable[[Any], Any]]] = {}
        self._wrapped: list[Any] = []
        self._builtins = {**vars(builtins), "__import__": self._import, "input": _no_input}
        if not debugger:
            self._builtins["breakpoint"] = _Inert()
        self._package = ModuleType(PACKAGE)
        vars(self._package)["__getattr__"] = self._package_attribute

    def module(self, name: str) -> ModuleType:
        if name not in self.modules:
            if name not in self.programs:
                raise ModuleNotFoundError(f"there is no file {name}.py among your exercises")
            program = self.programs[name]
            module = self.modules[name] = sys.modules[f"submitted_{name}"] = ModuleType(f"submitted_{name}")
            vars(module).update(__builtins__=self._builtins, __file__=program.filename, __package__=PACKAGE)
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
        if statement.code is None:
            fault = statement.fault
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
        note = f"{module}.py, line {statement.line}: {printable(steady(fault))}"
        self.notes.append(note)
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
                self.notes.append(f"{module}.py, line {statement.line}: it reuses the name {name}; that was undone")

    def _wrap_helpers(self, module: str) -> None:
        """Wrap a watched function as soon as it is defined, before any other name can get hold of it."""
        for name, wrap in self.wrappers.get(module, {}).items():
            own = vars(self.modules[module]).get(name)
            if callable(own) and not isinstance(own, type) and not any(own is done for done in self._wrapped):
                self._wrapped.append(wrap(own))
                for namespace in map(vars, self.modules.values()):
                    namespace.update({alias: self._wrapped[-1] for alias, value in namespace.items() if value is own})

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top, *rest = name.split(".")
        if top == PACKAGE or (level and not name):
            module = self.module(rest[0].lower()) if rest else self._package
            return module if fromlist else self._package
        if top in _DEBUGGERS and not self.debugger:
            return _Inert()
        if not level and (top in sys.stdlib_module_names or top in self.exercise.libraries):
            return builtins.__import__(name, globals, locals, fromlist)
        if level or top.lower() in self.programs:
            return self.module(top.lower())
        if top in _PLOTTING:
            self.notes.append(f"{top} is imported; nothing is plotted while your code is checked")
            return _Inert()
        allowed = ", ".join(self.exercise.libraries)
        raise ModuleNotFoundError(f"{top} cannot be used here, only {allowed}, the standard library and your own files")

    def _package_attribute(self, name: str) -> ModuleType:
        if name.lower() not in self.programs:
            raise AttributeError(f"there is no file {name}.py among your exercises")
        return self.module(name.lower())


def text_of(error: BaseException) -> str:
    try:
        return str(error)[:1000]
    except Exception:  # a student's exception class can fail to describe itself
        return ""


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() has nothing to read while your code is checked")


def _broken(note: str) -> Callable[..., None]:
    def does_not_compile(*args: Any, **kwargs: Any) -> None:
        raise SyntaxError(note)

    return does_not_compile


class _Inert:
    """Stands in for a plotting library or a debugger, so that a leftover call costs nothing."""

    def __getattr__(self, name: str) -> "_Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def _ignore(self, *args: Any, **kwargs: Any) -> "_Inert":
        return self

    __call__ = __getitem__ = __setitem__ = _ignore

    def __iter__(self) -> Iterator["_Inert"]:
        return iter((self, self))  # figure, axes = plt.subplots()
