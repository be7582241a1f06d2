"""The student's side of a diagnosis run: makes calls with edits in place. It is sent no answer, and earns no mark."""

import __future__

import ast
import functools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from autograder.data import traces
from autograder.data.attempts import Stop
from autograder.data.edits import Splice
from autograder.data.traces import Detail, Run
from autograder.runner.calling import Caller, reset_global_state
from autograder.runner.loader import Loader
from autograder.runner.outline import spliced
from autograder.runner.performing import snapshot
from autograder.runner.tracing import NOTE, Instrumenter, Tracer
from autograder.runner.unset_memory import MAY_LEAVE_UNSET, wrap_calls

_Compiled = tuple[list[tuple[str, CodeType]], dict[str, list[str]]]  # the edited definitions, and each module's lines


class Bench(Caller):
    """Answers the requests of `data.traces`, where a Caller answers calls."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        self._given = loader.exercise.given_modules
        own = {name: program for name, program in loader.programs.items() if name not in self._given}
        self._traced = {program.filename: name for name, program in own.items()}
        self._compiled = functools.lru_cache(maxsize=300)(self._compile)

    def answer(self, call: str) -> str:
        splices, call, detail, fuel = traces.decode_request(call)
        reset_global_state()  # so that a run does not depend on which others came before it
        try:
            codes, lines = self._compiled(splices, detail is Detail.EXPRESSIONS)
            self._tracer = tracer = Tracer(self._traced, fuel, lines if detail else None, detail is Detail.EXPRESSIONS)
            self.loader.builtins[NOTE] = tracer.note
            with self._in_place(codes):
                return traces.encode_run(Run(super().answer(call), tracer.steps, tracer.events))
        except (Stop, Exception):  # the edit does not compile, its definition raises, or it runs out of memory
            return traces.encode_run(Run())

    def bind(self, call: str) -> tuple[Callable[..., Any], list[Any], dict[str, Any]]:
        function, args, kwargs = super().bind(call)

        def traced(*args: Any, **kwargs: Any) -> Any:
            arguments = [*args, *kwargs.values()]
            before = snapshot(arguments)
            return self._tracer.run(lambda: function(*args, **kwargs), lambda: snapshot(arguments) != before)

        return traced, args, kwargs

    def _compile(self, splices: tuple[Splice, ...], instrumented: bool) -> _Compiled:
        programs = self.loader.programs
        codes, lines = [], {name: program.lines for name, program in programs.items()}
        for (module, first, last), text in spliced(programs, splices).items():
            lines[module] = [*lines[module][: first - 1], *text.split("\n"), *lines[module][last:]]
            source: Any = "\n" * (first - 1) + text
            if instrumented:
                source = Instrumenter(module).visit(ast.parse(source))
            if MAY_LEAVE_UNSET.search(text):
                wrap_calls(source := ast.parse(source))  # a tree stays as it is
            flags = __future__.annotations.compiler_flag
            codes.append((module, compile(source, programs[module].filename, "exec", flags, dont_inherit=True)))
        return codes, lines

    @contextmanager
    def _in_place(self, codes: list[tuple[str, CodeType]]) -> Iterator[None]:
        """Cheaper than loading the modules again, and nearly always the same."""
        spaces = {name: vars(module) for name, module in self.loader.modules.items() if name not in self._given}
        saved, sleep = {name: dict(space) for name, space in spaces.items()}, time.sleep
        time.sleep = lambda seconds: None
        try:
            for module, code in codes:
                if module in spaces:
                    exec(code, spaces[module])
                    for name, old in saved[module].items() if len(spaces) > 1 else ():
                        for space in spaces.values():  # others may have imported it
                            if space.get(name) is old:
                                space[name] = spaces[module][name]
            self.function = spaces[self.unit].get(self.name)
            yield
        finally:
            time.sleep = sleep
            for name, space in spaces.items():
                space.update(saved[name])
