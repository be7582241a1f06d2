"""Runs a piece of code beside a unit's modules, with the loader and the limits that a student's code gets."""

from collections.abc import Mapping
from contextlib import closing

from autograder.data import codec, replies
from autograder.data.attempts import Stop
from autograder.data.bank import Exercise
from autograder.data.ids import ExerciseId
from autograder.data.replies import Refused, Reply
from autograder.runner.compiling import compile_files
from autograder.runner.in_process import InProcess
from autograder.runner.statements import Program

_PROBE = ExerciseId.of("rnnlab_probe", "probe")


def probe(programs: Mapping[str, Program], exercise: Exercise, header: str, statements: list[str]) -> list[Reply]:
    """What each statement, such as a `return`, comes to in a function of a module that starts with `header`."""
    branches = "".join(f"    if _which == {index}:\n        {text}\n" for index, text in enumerate(statements))
    module = compile_files({_PROBE.unit: f"{header}\ndef probe(_which):\n{branches}    pass\n".encode()})
    calls = [codec.dumps([_PROBE.function, [index], {}]) for index in range(len(statements))]
    with closing(InProcess({**programs, **module}, exercise._replace(name=_PROBE))) as session:
        try:
            session.load()
            return list(map(replies.decode, session.answer(calls)))
        except Stop as stop:
            return [Refused(stop.reason, False) for _ in statements]
