"""Explains a failure with what a kit has: the public cases, and no reference."""

import io
import logging
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass

from autograder.data.attempts import Attempt, Place
from autograder.data.bank import Exercise, StoredCheck
from autograder.data.edits import Definition, Edit, Facts, Splice
from autograder.explain.explanation import Effort
from autograder.runner.attempting import Session, Skips, attempt
from autograder.runner.bench import Bench
from autograder.runner.calling import Caller
from autograder.runner.editing import small_edits
from autograder.runner.in_process import InProcess
from autograder.runner.outline import with_splices
from autograder.runner.stand_ins import Inert
from autograder.runner.statements import Program

QUICK = Effort(on_a_further_edit=64, on_one_edit=250, on_several_edits=0)
NO_SEARCH = Effort(0, 0, 0, 0, 0)


@dataclass
class CodeInTheKit:
    exercise: Exercise
    checks: list[StoredCheck]
    programs: Mapping[str, Program]
    skipped: list[Place]
    definitions: dict[Definition, float]
    read_only: Callable[[], AbstractContextManager[None]]

    def bench(self) -> Session:
        return self._session(self.programs, Bench)

    def edits(self, tried: Sequence[Splice], facts: Facts, count: int) -> list[Edit]:
        return small_edits(self.programs, tried, facts, count)

    def attempt(self, splices: Sequence[Splice]) -> Attempt:
        programs, batches = with_splices(self.programs, splices), [check.calls for check in self.checks]
        return attempt(self.exercise.unit, batches, lambda: self._session(programs, Caller), Skips(list(self.skipped)))

    def suits_others(self, splices: Sequence[Splice]) -> bool:
        return True

    def _session(self, programs: Mapping[str, Program], answering: type[Caller]) -> InProcess:
        return InProcess(programs, self.exercise, self.skipped, within=self._unnoticed(), answering=answering)

    @contextmanager
    def _unnoticed(self) -> Iterator[None]:
        """Edited code runs on the student's own machine, so it may change no file."""
        with ExitStack() as stack:
            for context in (redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), self.read_only()):
                stack.enter_context(context)
            # The rules see neither of these write.
            stack.callback(logging.disable, logging.root.manager.disable)
            logging.disable()
            if torch := sys.modules.get("torch"):
                stack.callback(setattr, torch, "save", torch.save)
                vars(torch)["save"] = Inert()
            yield
