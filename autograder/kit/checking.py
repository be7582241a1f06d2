"""Runs the public checks on the modules in a kit, with the same loader and marking as the grader's."""

import contextlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from types import ModuleType

from autograder.checks.marking import mark_attempt
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import PUBLIC, Exercise, in_grading_order
from autograder.data.course import ADAPTERS, GIVEN, Course
from autograder.data.edits import reach
from autograder.data.ids import ExerciseId
from autograder.data.limits import Limits
from autograder.data.notebooks import Reading
from autograder.data.receipt import RECEIPT, KitRun, Receipt, checksum, digests, read_receipt, versions
from autograder.data.results import ExerciseResult
from autograder.data.status import Status
from autograder.explain.diagnosis import Comparison
from autograder.kit.bank import KitBank
from autograder.kit.given import GivenFiles
from autograder.kit.rules import Rules
from autograder.runner import watchdog
from autograder.runner.attempting import Skips, attempt
from autograder.runner.compiling import compile_module, file_of
from autograder.runner.finding import find_modules, is_data, is_junk, is_python, reachable
from autograder.runner.in_process import InProcess
from autograder.runner.outline import outline
from autograder.runner.statements import Program, Statement

SEARCHES = 3  # the first failures of a run are searched for a slip

_compiled = lru_cache(maxsize=100)(compile_module)  # each cell and each save makes a new Kit, of much the same files


@dataclass
class Verdict:
    result: ExerciseResult
    line: int | None  # where the function stands in the student's file
    fix_first: list[ExerciseId]  # unsolved exercises that it calls
    notes: list[str]  # from loading its module
    failing_call: str | None = None

    @property
    def passes(self) -> bool:
        return self.result.status is Status.PASSED


class Kit:
    """The kit's files as they are now. Make a new one after they have been edited."""

    def __init__(
        self, root: Path, debugger: bool = False, files: dict[str, bytes] | None = None, reading: Reading | None = None
    ) -> None:
        """`files` stand in for the student's own on disk, and so do the modules of a `reading` of notebooks."""
        self.root, self.debugger = root, debugger
        self.bank = KitBank(root)
        self.exercises = {exercise.name: exercise for exercise in self.bank.exercises}
        self.files = own_files(root) if files is None else files
        self.modules = find_modules(self.files, self.exercises, reading)
        self.file_notes = self.modules.notes + [hold.cause for hold in self.modules.holds]
        self._skips = Skips(lost={unit: Stop(Status.ERROR, cause) for unit, cause in self.modules.undecided.items()})
        self._programs = {
            name: _compiled(str(root / "exercises" / file_of(name)), data) for name, data in self.modules.files.items()
        }
        self._verdicts: dict[ExerciseId, Verdict] = {}
        self._unexplained: dict[ExerciseId, Attempt] = {}
        self._runs: dict[str, KitRun] = {}
        self.searches = 0
        given = GivenFiles(root, self.bank.exercises)
        self._programs |= given.programs
        self.file_notes += given.notes
        self._receipt = read_receipt(self.modules.receipt)
        handed_in = [*filter(is_python, self.files), *(f"exercises/{name}" for name in self.modules.data), *given.paths]
        self._rules = Rules(root, handed_in, self._receipt.written)

    @property
    def notes(self) -> list[str]:
        """On the files, and on the modules that have been checked so far."""
        loading = (note for verdict in self._verdicts.values() for note in verdict.notes)
        return list(dict.fromkeys([*self.file_notes, *loading]))

    def session(self, exercise: Exercise, helpers: list[ExerciseId] | None = None, debugger: bool = True) -> InProcess:
        """The student's code for one exercise, not yet loaded. Snippets call this, in kits of every format."""
        programs, debugger = self._programs_of(exercise), debugger and self.debugger
        rules = self._rules.in_force({program.filename for program in programs.values()})
        return InProcess(programs, exercise, self._skips.places, helpers or [], debugger=debugger, within=rules)

    def module(self, unit: str) -> ModuleType:
        """For use outside a check. Raises Stop if there is none."""
        exercise = next(each for each in self.exercises.values() if each.unit == unit)
        with silenced():
            self.mark(exercise.name)  # this finds the top-level lines that never finish
            with contextlib.closing(self.session(exercise)) as session:
                try:
                    session.load()
                except Stop:  # perhaps only for want of that exercise
                    if not session.loader.loaded:
                        raise
                return session.loader.module(unit)

    def _programs_of(self, exercise: Exercise) -> dict[str, Program]:
        programs, adapters = dict(self._programs), Course(self.root).adapters(exercise.unit)
        if adapters.exists():
            programs[ADAPTERS] = _compiled(str(adapters), adapters.read_bytes())
        return programs

    def check(self, name: ExerciseId) -> Verdict:
        """The verdict, with a failure explained and fit to show."""
        verdict, exercise = self.mark(name), self.exercises[name]
        if tried := self._unexplained.pop(name, None):
            if not verdict.fix_first:  # a wrong helper could pass for a mistake of this exercise
                self._explain(exercise, tried, verdict.result)
            verdict.failing_call = self._add_evidence(exercise, verdict.result)
        return verdict

    def mark(self, name: ExerciseId) -> Verdict:
        """The quick half of `check`: what passes, and not yet why the rest fails."""
        if name not in self._verdicts:
            self._verdicts[name] = self._mark(self.exercises[name])
        return self._verdicts[name]

    def stopped(self, name: ExerciseId, stop: Stop) -> Verdict:
        """The verdict on code that took its process down with it."""
        result = mark_attempt(self.exercises[name], self.bank.checks(name), Attempt(stop=stop), PUBLIC)
        return Verdict(result, self._line(self.exercises[name]), [], [])

    def _mark(self, exercise: Exercise) -> Verdict:
        order = [each.name for each in in_grading_order(self.bank.exercises)]
        earlier = order[: order.index(exercise.name)]
        checks = self.bank.checks(exercise.name)
        tried = attempt(exercise.unit, [c.calls for c in checks], lambda: self.session(exercise, earlier), self._skips)
        verdict = Verdict(mark_attempt(exercise, checks, tried, PUBLIC), self._line(exercise), [], tried.notes)
        modules = digests({name: self.modules.files[name] for name in reachable([exercise.unit], self.modules.files)})
        passed = [position for position, check in enumerate(verdict.result.checks) if check.passed]
        self._runs[exercise.name] = KitRun(checksum(checks), modules, passed, bool(tried.refusal_in(verdict.result)))
        if verdict.result.status.went_wrong:
            self._unexplained[exercise.name] = tried
            verdict.fix_first = [name for name in tried.used_helpers if not self.mark(name).passes]
        return verdict

    def _add_evidence(self, exercise: Exercise, result: ExerciseResult) -> str | None:
        """Returns the first call that is shown."""
        from autograder.explain.evidence import Evidence  # a run that passes need not wait for these
        from autograder.explain.showing import Sources
        from autograder.explain.snippets import Setting

        texts = {name: "\n".join(program.lines) for name, program in self._programs_of(exercise).items()}
        sources = Sources(*(texts.get(name, "") for name in (exercise.unit, ADAPTERS, GIVEN)))
        setting = Setting(sources, Limits(), slow_to_load=bool(self._skips.places))
        evidence = Evidence(exercise, self.bank.checks(exercise.name), [], setting, partial(self._answer, exercise))
        return next(iter(evidence.add_to(result)), None)

    def _answer(self, exercise: Exercise, calls: list[str]) -> list[str] | None:
        """Unheard, and with no stop at a breakpoint."""
        session = self.session(exercise, debugger=False)
        with contextlib.closing(session), contextlib.suppress(Stop), silenced():
            session.load()
            return session.answer(calls)
        return None

    def _explain(self, exercise: Exercise, tried: Attempt, result: ExerciseResult) -> None:
        from autograder.explain import listing  # a run that passes need not wait for these
        from autograder.explain.explanation import Explainer, Explanation
        from autograder.explain.outcomes import Outcomes
        from autograder.kit.explaining import NO_SEARCH, QUICK, CodeInTheKit
        from autograder.kit.recognising import suspects

        checks, programs, found = self.bank.checks(exercise.name), self._programs_of(exercise), Explanation()
        own = {name: program for name, program in programs.items() if name not in exercise.given_modules}
        definitions = reach(outline(own), exercise.name, {name.function for name in self.exercises})
        if not (tried.stop and tried.stop.call is None):
            rules = partial(self._rules.in_force, {each.filename for each in programs.values()}, read_only=True)
            code = CodeInTheKit(exercise, checks, programs, self._skips.places, dict.fromkeys(definitions, 0), rules)
            self.searches += 1
            effort = QUICK if self.searches <= SEARCHES and not watchdog.debugging.is_set() else NO_SEARCH
            comparison = None if tried.stop else Comparison(exercise, checks, tried)
            explainer = Explainer(Outcomes(exercise, checks, tried, PUBLIC), code, None, effort)
            known = suspects(comparison, self.bank.fingerprints(exercise.name)) if comparison else []
            found = explainer.explain(comparison, known)
        listing.fill_in(result, found, definitions)

    def write_receipt(self) -> bytes:
        """Note what has passed so far. The grader holds a mark for a look if the same checks fail there."""
        now = versions(sorted({library for exercise in self.exercises.values() for library in exercise.libraries}))
        earlier = self._receipt.exercises if self._receipt.versions == now else {}
        written = sorted(
            path.relative_to(self.root).as_posix() for path in self._rules.written if path.is_relative_to(self.root)
        )
        data = Receipt(now, earlier | self._runs, written[:200]).to_bytes()
        with contextlib.suppress(OSError):  # a kit that cannot be written to still checks
            (self.root / "exercises" / RECEIPT).write_bytes(data)
        return data

    def _line(self, exercise: Exercise) -> int | None:
        return next((step.line for step in reversed(self._definitions(exercise))), None)

    def _definitions(self, exercise: Exercise) -> list[Statement]:
        program = self._programs.get(exercise.unit)
        return [step for step in program.statements if exercise.function in step.names] if program else []

    def text(self, name: ExerciseId) -> list[str]:
        """The lines that define the exercise, or else why they do not compile."""
        lines = []
        for step in self._definitions(self.exercises[name]):
            first, last = step.span or (1, 0)
            lines += self._programs[name.unit].lines[first - 1 : last] or [re.sub(r"line \d+", "", step.fault)]
        return lines

    def printed(self, name: ExerciseId) -> str:
        """What the student's code prints in the failing call alone."""
        call, output = self.check(name).failing_call, io.StringIO()
        if call:
            with contextlib.closing(self.session(self.exercises[name])) as session, contextlib.suppress(Stop):
                with contextlib.redirect_stdout(io.StringIO()):
                    session.load()
                with contextlib.redirect_stdout(output):
                    session.answer([call])
        return output.getvalue()


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        yield


def own_files(root: Path) -> dict[str, bytes]:
    """Those that the grader would read."""
    paths = {path.relative_to(root).as_posix(): path for path in sorted((root / "exercises").rglob("*"))}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if not any(map(is_junk, name.split("/"))) and path.is_file()
        if is_python(name) or is_data(name, path.stat().st_size)
    }
