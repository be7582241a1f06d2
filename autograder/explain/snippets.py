"""Python that shows a failure again, in the kit's folder: it raises on this code, and passes on any that is right.

It uses only what kits of every format have. All its names and code are the course's or ours; where a student's value
has to be in it, it is a literal that `data.show` writes.
"""

import builtins
import keyword
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograder.checks.findings import Finding
from autograder.data import replies
from autograder.data.bank import Exercise
from autograder.data.codec import target_of
from autograder.data.course import ADAPTERS, GIVEN
from autograder.data.failures import FailureKind
from autograder.data.limits import OUT_OF_MEMORY, Limits
from autograder.data.replies import Raised, Returned
from autograder.explain import snippet_asserts as asserts
from autograder.explain.showing import Sources, Trace, arguments_of, parameter
from autograder.runner.spying import START

_OUR_NAMES = (
    "adapters before caught closing deepcopy dumps expected key kit load np result results session torch tracemalloc"
)
_IMPORTS = {
    "namedtuple(": "from collections import namedtuple",
    "closing(": "from contextlib import closing",
    "deepcopy(": "from copy import deepcopy",
    "Path.": "from pathlib import Path",
    "tracemalloc.": "import tracemalloc",
    "np.": "import numpy as np",
    "torch.no_grad": "import torch",
    "Kit(": "from autograder.kit.checking import Kit",
}
_ONLY_PLAIN_DATA = [
    "try:",
    "    from autograder.data.codec import dumps",
    "except ImportError:  # an older kit",
    "    from autograder.plain import dumps",
    "dumps(result)  # it takes only numbers, strings, lists, tuples, dicts and arrays",
]


@dataclass(frozen=True)
class Setting:
    """What a snippet must allow for, beside the finding."""

    sources: Sources
    limits: Limits
    guarded: bool = False  # the call needs the checks' time limit, or their random seeds
    slow_to_load: bool = False  # a top-level line never finishes


def snippet(
    exercise: Exercise, finding: Finding, setting: Setting, traces: dict[str, Trace], earlier: list[str]
) -> str:
    writer = _Writer(exercise, setting, traces)
    steps = [line for call in earlier for line in writer.earlier_call(call)] + list(writer.failing_call(finding))
    body = [*writer.definitions, "", *steps]
    session = f'kit.session(kit.exercises["{exercise.name}"])'
    lines = ["kit = Kit(Path.cwd())  # to load your code as the checks do"]
    if setting.slow_to_load:
        lines.append(f'kit.check("{exercise.name}")  # finds the top-level lines that never finish')
    if setting.guarded:
        lines += [f"with closing({session}) as session:", "    session.load()  # with the checks' time limit and seeds"]
        lines += _indented(["load = session.loader.module", *body])
    else:
        lines += [f"load = {session}.loader.module", *body]
    text = "\n".join(lines)
    imports = [line for use, line in _IMPORTS.items() if re.search(rf"\b{re.escape(use)}", text)]
    return "\n".join([*imports, "", text, ""])


class _Writer:
    def __init__(self, exercise: Exercise, setting: Setting, traces: dict[str, Trace]) -> None:
        self.exercise, self.setting, self.traces = exercise, setting, traces
        self.function = exercise.function + "_" * (exercise.function in _OUR_NAMES.split())
        self.definitions = {f'{self.function} = load("{exercise.unit}").{exercise.function}': None}

    def earlier_call(self, call: str) -> Iterator[str]:
        assignments, expression, _ = self._call(call)
        yield from [*assignments, f"{expression}  # an earlier call, which must leave nothing behind", ""]

    def failing_call(self, finding: Finding) -> Iterator[str]:
        failure, reply = finding.failure, replies.decode(finding.exchange.reply or "=null")
        if failure.kind is FailureKind.REJECTED and finding.wrong_type is None:
            yield from self._rejected(finding)
            return
        assignments, call, variables = self._call(finding.exchange.call)
        yield from assignments
        if finding.exceptions:
            yield from _raises(finding.exceptions, call)
        elif failure.kind is FailureKind.CHANGED_ARGUMENT and isinstance(reply, Returned):
            changed = ", ".join([name for key, name in variables.items() if key in reply.changed] or variables.values())
            yield from [f"before = deepcopy([{changed}])", call]
            yield f'np.testing.assert_equal([{changed}], before, err_msg="an argument was changed")'
        else:
            yield from self._result(finding, call, isinstance(reply, Raised) and "SystemExit" in reply.kinds)
            yield from _ONLY_PLAIN_DATA if failure.kind is FailureKind.NOT_PLAIN else []
            trace = self.traces.get(finding.exchange.call)
            yield from self._without_gradients(asserts.of(finding, is_start=bool(trace and trace.returns == START)))

    def _result(self, finding: Finding, call: str, exits: bool) -> list[str]:
        if exits:
            return [
                "try:",
                f"    result = {call}",
                "except SystemExit:",
                '    raise AssertionError("it ends the program")',
            ]
        if finding.failure.detail != OUT_OF_MEMORY:
            return [f"result = {call}"]
        limit = f"assert tracemalloc.get_traced_memory()[1] < {self.setting.limits.memory_mb} * 2**20"
        return ["tracemalloc.start()", f"result = {call}", f'{limit}, "it takes too much memory"', "tracemalloc.stop()"]

    def _rejected(self, finding: Finding) -> Iterator[str]:
        """The check's own code stays hidden, so all that can be asked is that the same does not come back."""
        several, same = len(finding.exchanges) > 1, []
        yield from ["results = []"] * several
        for position, exchange in enumerate(finding.exchanges.values()):
            assignments, call, _ = self._call(exchange.call)
            yield from assignments
            if replies.is_exception(exchange.reply):
                yield from _raises(["Exception"], call, keep=True)
                call = "caught.exception"
            yield f"results.append({call})" if several else f"result = {call}"
            same += asserts.unchanged(
                f"results[{position}]" if several else "result", exchange, self.exercise.tolerance
            )
        yield "# The check rejected what follows. Another result gets past this line, and may still be wrong."
        yield from self._without_gradients(
            ["assert not (", *_indented(("\nand ".join(same) or "False").split("\n")), ")"]
        )

    def _without_gradients(self, lines: list[str]) -> list[str]:
        if "torch" not in self.exercise.libraries or not lines:
            return lines
        return ["with torch.no_grad():  # so that NumPy can read a tensor", *_indented(lines)]

    def _call(self, call: str) -> tuple[list[str], str, dict[int | str, str]]:
        """The lines that set the arguments, the call itself, and each argument's variable."""
        target, trace, arguments = target_of(call), self.traces.get(call), arguments_of(call)
        variables = {key: self._variable(parameter(self.exercise, target, key), key) for key in arguments}
        passed = [_passed(key, name) for key, name in variables.items()]
        self._define_records(list(arguments.values()))
        assignments = [asserts.wrapped(f"{variables[key]} = ", value) for key, value in arguments.items()]
        if target == self.exercise.function or (trace and trace.only_passes_on(call)):
            return assignments, f"{self.function}({', '.join(passed)})", variables
        self.definitions[f'adapters = load("{ADAPTERS}")  # grading_tests/adapters/{self.exercise.unit}.py'] = None
        return assignments, f"adapters.{target}({', '.join([self.function, *passed])})", variables

    def _variable(self, name: str, key: int | str) -> str:
        if not name.isidentifier() or keyword.iskeyword(name):
            return f"argument_{key + 1}" if isinstance(key, int) else f"argument_{key.encode().hex()}"
        return name + "_" * (name in [*_OUR_NAMES.split(), self.function] or hasattr(builtins, name))

    def _define_records(self, value: Any) -> None:
        if fields := getattr(value, "_fields", None):
            name = type(value).__name__
            is_given = re.search(rf"^(class {name}\b|{name} *=)", self.setting.sources.given, re.MULTILINE)
            kind = f'load("{GIVEN}").{name}' if is_given else f'namedtuple("{name}", "{" ".join(fields)}")'
            self.definitions[f"{name} = {kind}"] = None
        for item in value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else ():
            self._define_records(item)


def _passed(key: int | str, variable: str) -> str:
    if isinstance(key, int):  # by position, as in grading: a student may rename a parameter
        return variable
    return f"{key}={variable}" if key.isidentifier() and not keyword.iskeyword(key) else f"**{{{key!r}: {variable}}}"


def _raises(kinds: list[str], call: str, keep: bool = False) -> list[str]:
    if all(isinstance(getattr(builtins, kind, None), type) for kind in kinds):
        classes = kinds[0] if len(kinds) == 1 else f"({', '.join(kinds)})"
        return [f"with np.testing.assert_raises({classes}){' as caught' * keep}:", f"    {call}"]
    due = f"assert any(kind.__name__ in {kinds!r} for kind in type(caught.exception).__mro__), caught.exception"
    return [*_raises(["Exception"], call, keep=True), due]


def _indented(lines: list[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]
