"""Runs the reference and the known mistakes for the judge. They may get a student's arguments, so they run confined."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cache, cached_property, partial
from importlib.util import decode_source

from autograder.data import calls, codec, effects, replies
from autograder.data.attempts import Stop
from autograder.data.bank import Bank, Exercise, StoredMistake
from autograder.data.course import Course
from autograder.data.edits import Definition, Splice, reach
from autograder.data.ids import ExerciseId
from autograder.data.replies import Raised
from autograder.errors import GraderFault
from autograder.explain.combining import Catalogue
from autograder.explain.consulting import Consultant
from autograder.explain.diagnosis import Comparison
from autograder.runner.attempting import Skips, attempt
from autograder.runner.finding import reachable
from autograder.sandbox.protocol import are_plain, plain_names
from autograder.sandbox.reading import Reader, compile_confined
from autograder.sandbox.sandboxes import Sandboxes
from autograder.sandbox.session import Confined
from autograder.sandbox.spare import Spare


class ConfinedReference:
    def __init__(self, course: Course, bank: Bank, sandboxes: Sandboxes) -> None:
        self.course, self.bank, self.sandboxes = course, bank, sandboxes
        self.exercises = {exercise.name: exercise for exercise in bank.exercises}
        self._given: dict[str, dict[str, str]] = {}
        self.given_data = cache(course.given_data)
        self._imported_by, self._spare = cache(self._find_imported), Spare(uses_files=False)
        self._catalogues: dict[ExerciseId, Catalogue] = {}
        self._in_full: dict[tuple[str, str], dict[int, str]] = {}

    def _compile(self, files: Mapping[str, bytes]) -> dict[str, str]:
        return compile_confined(self.sandboxes.zygote(["numpy"]), files, ours=True)

    @cached_property
    def _solutions(self) -> dict[str, str]:
        return self._compile(self.course.solution_files())

    def given(self, unit: str) -> dict[str, str]:
        if unit not in self._given:
            self._given[unit] = self._compile(self.course.given_files(unit))
        return self._given[unit]

    def start(self, exercise: Exercise, splices: Sequence[Splice] = (), bench: bool = False) -> Confined:
        programs, data = {**self._solutions, **self.given(exercise.unit)}, self.given_data(exercise.unit)
        zygote = self.sandboxes.zygote(exercise.libraries)
        return Confined(zygote, programs, exercise, splices=splices, bench=bench, given_data=data)

    def _start_for_stored_calls(
        self, exercise: Exercise, splices: Sequence[Splice] = (), bench: bool = False
    ) -> Confined:
        """Nothing of a student's reaches such a process, so one can serve a whole class."""
        programs = self._imported_by(exercise.unit)
        if not are_plain(programs) or self.given_data(exercise.unit):
            return self.start(exercise, splices, bench)
        zygote = self.sandboxes.zygote(exercise.libraries)
        return Confined(zygote, programs, exercise, splices=splices, bench=bench, spare=self._spare)

    def _find_imported(self, unit: str) -> dict[str, str]:
        """Complete only if they are all plain."""
        programs, given = self._solutions | self.given(unit), self.given(unit)
        names = {module: " ".join(plain_names(program) or ()).encode() for module, program in programs.items()}
        return {module: programs[module] for module in reachable([unit, *given], names)}

    def _lines(self, unit: str) -> list[str]:
        return decode_source(self.course.solution(unit).read_bytes()).split("\n")

    @cached_property
    def _outline(self) -> list[Definition]:
        with closing(Reader(self.sandboxes.zygote(["numpy"]))) as reader:
            return reader.outline(self._solutions)

    def consultant(self, exercise: Exercise) -> Consultant:
        if exercise.name not in self._catalogues:
            definitions = reach(self._outline, exercise.name, {name.function for name in self.exercises})
            text = "\n".join(self._lines(exercise.unit)[definitions[0].first - 1 : definitions[0].last])
            parameters, mistakes = exercise.parameters[exercise.function], self.bank.mistakes(exercise.name)
            self._catalogues[exercise.name] = Catalogue(definitions, text, parameters, mistakes)
        return Consultant(self._catalogues[exercise.name], lambda: self._start_for_stored_calls(exercise, bench=True))

    def handed_out(self, definition: Definition) -> set[int]:
        """The lines of a student's definition that are the stub's, and that the reference keeps too."""
        module, names = definition.module, definition.names
        kept = {
            text for each in self._outline if (each.module, each.names) == (module, names) for _, text in each.shown
        }
        stub = self.course.stub(module)
        kept &= set(decode_source(stub.read_bytes()).split("\n") if kept and stub.is_file() else ())
        return {number for number, text in definition.shown if text in kept}

    def stand_in(self) -> "StandIn":
        return StandIn(self)

    def suspects(self, comparison: Comparison) -> list[StoredMistake]:
        """The known mistakes whose few stored replies these outputs share, now with all their replies."""
        exercise = comparison.exercise
        suspects = [mistake for mistake in self.bank.mistakes(exercise.name) if comparison.share(mistake.replies)]
        # The public bank has all of a mistake's replies, and no code.
        return [each._replace(replies=self._replies(exercise, each.code)) if each.code else each for each in suspects]

    def _replies(self, exercise: Exercise, code: str) -> dict[int, str]:
        if (exercise.name, code) not in self._in_full:
            checks, end = self.bank.checks(exercise.name), len(self._lines(exercise.unit)) + 1
            below = [Splice(exercise.unit, end, end, 0, 0, code)]
            start = partial(self._start_for_stored_calls, exercise, below)
            tried = attempt(exercise.unit, [check.calls for check in checks], start, Skips())
            self._in_full[exercise.name, code] = {} if tried.stop else Comparison(exercise, checks, tried).differences()
        return self._in_full[exercise.name, code]


class StandIn:
    """Answers one attempt's calls of wrong helpers. Only values and the kinds of exceptions go back, never source."""

    def __init__(self, reference: ConfinedReference) -> None:
        self._reference = reference
        self._sessions: dict[ExerciseId, Confined | None] = {}
        self.answered: set[ExerciseId] = set()
        self.too_slow: Stop | None = None

    def __call__(self, helper: ExerciseId, call: str) -> str:
        if helper not in self._sessions:
            self._sessions[helper] = started = self._reference.start(self._reference.exercises[helper])
            try:
                started.load()
            except Stop as stop:
                raise GraderFault(f"the reference of {helper} would not load") from stop
        kinds = ["Exception"]
        if _is_call_of(helper, call) and (session := self._sessions[helper]):
            try:
                [line] = session.answer([_watching(self._reference.exercises[helper], call)])
            except Stop as stop:  # the student's arguments were too much for it
                self._sessions[helper] = None
                self.too_slow = stop if stop.doubt else self.too_slow
            else:
                if replies.is_clean_return(line):
                    self.answered.add(helper)
                    return line
                if isinstance(reply := replies.decode(line), Raised):
                    kinds = reply.kinds
        return replies.encode(Raised(kinds, "", []))

    def close(self) -> None:
        for session in filter(None, self._sessions.values()):
            session.close()


def _watching(helper: Exercise, call: str) -> str:
    """So that the reference reports what it is meant to change."""
    if not helper.changes:
        return call
    step = calls.CallStep(*codec.loads(call))
    return calls.watching(call, effects.watched(helper, [step]))


def _is_call_of(helper: ExerciseId, call: str) -> bool:
    """Whether a student's text is a well-formed call of this exercise, and not of an adapter."""
    try:
        match codec.loads(call):
            case list([str(target), list(), dict()]):
                return target == helper.function
    except codec.NotPlain:
        pass
    return False
