"""The reference of one exercise, with each of its known mistakes put in."""

import functools
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from pathlib import Path

from autograder.checks import declarations
from autograder.checks.declarations import Mistake
from autograder.data.attempts import Attempt
from autograder.data.bank import Exercise, StoredCheck
from autograder.data.source_files import definitions, parse
from autograder.explain.diagnosis import Comparison
from autograder.proof import edits
from autograder.runner.compiling import compile_module
from autograder.runner.in_process import attempt_here
from autograder.runner.statements import Program


class Mistaken:
    def __init__(
        self, exercise: Exercise, programs: Mapping[str, Program], checks: list[StoredCheck], originals: list[Path]
    ) -> None:
        """`originals` are other versions of the unit's reference, for which the edits may have been written."""
        self.exercise, self._programs = exercise, programs
        self.module_with = functools.cache(self._compile)
        source = "\n".join(programs[exercise.unit].lines)
        self.definition = edits.split(source, exercise.function)[1]
        self.codes: list[tuple[Mistake, str]] = []  # each with the definition that makes it
        self.stale: list[Mistake] = []  # their edits fit no longer
        texts = [*self._equivalent(originals, checks), source]
        for mistake in declarations.MISTAKES:
            if mistake.exercise == exercise.name:
                edited = (edits.edit_definition(text, exercise.function, mistake.edits) for text in texts)
                if code := next((code for code in edited if code and not edits.unknown_names(source, code)), None):
                    self.codes.append((mistake, code))
                else:
                    self.stale.append(mistake)

    def programs_with(self, code: str) -> dict[str, Program]:
        return {**self._programs, self.exercise.unit: self.module_with(code)}

    def attempt(self, code: str, checks: list[StoredCheck]) -> Attempt:
        return attempt_here(self.programs_with(code), self.exercise, checks)

    def _equivalent(self, originals: list[Path], checks: list[StoredCheck]) -> Iterator[str]:
        """A reworded reference that behaves as before keeps the mistakes that were written for the old words."""
        for path in filter(Path.is_file, originals):
            if self.exercise.function in definitions(parse(path)):
                text = decode_source(path.read_bytes())
                code = edits.split(text, self.exercise.function)[1]
                if code.strip() != self.definition.strip():
                    tried = self.attempt(code, checks)
                    if not tried.stop and not Comparison(self.exercise, checks, tried).wrong:
                        yield text

    def _compile(self, code: str) -> Program:
        """The reference's module with this definition after it."""
        base = self._programs[self.exercise.unit]
        extra = compile_module(base.filename, ("\n" * len(base.lines) + code).encode())
        return base._replace(lines=base.lines + code.split("\n"), statements=base.statements + extra.statements)
