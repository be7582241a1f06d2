"""Has one submission attempt an exercise in the sandbox, and marks what comes back."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

from autograder.checks.marking import mark_attempt
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import Exercise, StoredCheck
from autograder.data.edits import Definition, Edit, Facts, Splice
from autograder.data.failures import FailureKind
from autograder.data.holds import Ground
from autograder.data.ids import ExerciseId
from autograder.data.results import ExerciseResult, total
from autograder.data.status import Status
from autograder.judge.messages import Job
from autograder.judge.reference import ConfinedReference, StandIn
from autograder.judge.time_bank import TimeBank, returned_nothing
from autograder.judge.together import attempt_together, bounded
from autograder.runner.attempting import Skips, attempt
from autograder.runner.finding import reachable
from autograder.sandbox.protocol import are_plain, plain_names
from autograder.sandbox.reading import Reader
from autograder.sandbox.session import Confined, Timing
from autograder.sandbox.spare import Spare
from autograder.sandbox.stopwatch import too_slow


@dataclass
class Marked:
    result: ExerciseResult
    attempt: Attempt  # up to the first stop
    own_doing: bool  # no wrong helper had a part in its replies
    stops: list[Stop]
    helped: bool  # the reference answered for the helpers that it used
    splices: list[Splice]  # the edits that were in place
    as_written: "Marked | None" = None  # the attempt without them
    tried_with: list[ExerciseId] = field(default_factory=list)  # those whose edits have been tried on it


class Attempter:
    def __init__(self, job: Job, reference: ConfinedReference) -> None:
        self._job, self._reference, self._sandboxes = job, reference, reference.sandboxes
        self._reader = Reader(self._sandboxes.zygote(["numpy"]))
        self._programs = self._reader.compile(job.files)
        self._skips = Skips(lost={unit: Stop(Status.ERROR, cause) for unit, cause in job.undecided.items()})
        # Follow-through, and a second run on the public cases, are not the student's time.
        self._banks = {is_students: TimeBank(self._sandboxes.limits) for is_students in (True, False)}
        self._search_bank = TimeBank(self._sandboxes.limits)
        names = {module: plain_names(program) for module, program in self._programs.items()}
        self._code = job.files | {module: " ".join(each).encode() for module, each in names.items() if each is not None}
        self._was_stopped = False  # in a run that no bank pays for
        self._modules: dict[str, list[str]] = {}
        self._spare, self._spare_has_seen_edits = Spare(), False

    def close(self) -> None:
        self._reader.close()
        self._spare.close()

    def modules_of(self, unit: str) -> list[str]:
        """Those that may run for it. A name in the comments or strings of plain code leads to none."""
        if unit not in self._modules:
            named, imported = reachable([unit], self._job.files), reachable([unit], self._code)
            # A module in a folder is also found by its bare name, and code that is not plain may import by a string.
            others = {part for name in named if name not in imported for part in name.split(".")}
            programs = [*(self._programs[name] for name in imported), *self._reference.given(unit).values()]
            needs_no_more = all(
                names is not None and others.isdisjoint(map(str.lower, names)) for names in map(plain_names, programs)
            )
            self._modules[unit] = imported if needs_no_more else named
        return self._modules[unit]

    def attempt_plain(self, exercises: list[Exercise]) -> dict[ExerciseId, Attempt]:
        """Attempts that share a process, of those exercises whose code is plain and quick."""
        programs = {each.unit: self._programs_of(each) for each in exercises if each.libraries == ["numpy"]}
        plain = {
            unit: own
            for unit, own in programs.items()
            if unit in own and unit not in self._skips.lost and are_plain(own)
        }
        chosen = [each for each in exercises if each.unit in plain]
        return attempt_together(self._sandboxes.zygote(["numpy"]), plain, chosen, self._reference.bank)

    def mark(
        self,
        exercise: Exercise,
        checks: list[StoredCheck],
        kind: str,
        helpers: Mapping[ExerciseId, str],
        helped: bool = False,
        counts: bool = True,
        splices: Sequence[Splice] = (),
    ) -> Marked:
        """`helpers` are watched and, if `helped`, answered by the reference.

        After a hang or a crash the later checks get a fresh process, so that one edge case costs one check.
        """
        bank = self._banks[counts and not helped]

        def once(some: list[StoredCheck], never_returned: bool) -> Marked:
            tried, stand_in = self._attempt(exercise, some, helpers, helped, bank, never_returned, splices)
            own_doing, stops = stand_in.answered >= set(tried.used_helpers), [tried.stop, stand_in.too_slow]
            result = mark_attempt(exercise, some, tried, kind)
            return Marked(result, tried, own_doing, list(filter(None, stops)), helped, list(splices))

        whole = part = once(checks, False)
        rest, never_returned = checks, True
        while (stop := part.attempt.stop) and stop.call is not None and stop.doubt is not Ground.TOO_SLOW:
            if not (rest := rest[len(part.attempt.replies) + 1 :]):
                break
            never_returned &= returned_nothing(part.attempt)
            part = once(rest, never_returned)
            _join(whole, part)
        return whole

    @property
    def skips_a_line(self) -> bool:
        return bool(self._skips.places)

    @property
    def was_held_up(self) -> bool:
        """Whether any run so far has changed the terms of later ones."""
        banks = [*self._banks.values(), self._search_bank]
        return self._was_stopped or self.skips_a_line or not all(bank.is_untouched for bank in banks)

    def answer(self, exercise: Exercise, calls: list[str], helpers: Mapping[ExerciseId, str]) -> list[str] | None:
        """The replies of freshly loaded code, for which the reference answers `helpers`. No time bank pays for it."""
        if self._spare_has_seen_edits:  # these replies are shown to the student
            self._spare.close()
            self._spare_has_seen_edits = False
        timing = TimeBank(self._sandboxes.limits).timing(False)
        with (
            closing(self._reference.stand_in()) as stand_in,
            closing(self._start(exercise, helpers, stand_in, timing, ())) as session,
            suppress(Stop),
        ):
            session.load()
            return session.answer(calls)
        self._was_stopped = True
        return None

    def _attempt(
        self,
        exercise: Exercise,
        checks: list[StoredCheck],
        helpers: Mapping[ExerciseId, str],
        helped: bool,
        bank: TimeBank,
        never_returned: bool,
        splices: Sequence[Splice],
    ) -> tuple[Attempt, StandIn]:
        if not self.modules_of(exercise.unit):
            self._skips.lost.setdefault(exercise.unit, Stop(Status.NOT_STARTED, f"there is no file {exercise.unit}.py"))
        with closing(self._reference.stand_in()) as stand_in:

            def start() -> Confined:
                self._spare.close()  # what earns a mark runs in a fresh process, and in an empty folder
                timing = bank.timing(never_returned)
                return self._start(exercise, helpers, stand_in if helped else None, timing, splices)

            tried = attempt(exercise.unit, [check.calls for check in checks], start, self._skips)
        if tried.stop and (tried.stop.doubt is Ground.TOO_SLOW or (tried.stop.hung and bank.is_spent)):
            tried = replace(tried, replies=[], stop=too_slow())  # how far it got depends on the machine
        bank.pay(tried, never_returned)
        return bounded(tried, checks), stand_in

    def _programs_of(self, exercise: Exercise) -> dict[str, str]:
        own = {name: self._programs[name] for name in self.modules_of(exercise.unit)}
        return own | self._reference.given(exercise.unit)

    def _start(
        self,
        exercise: Exercise,
        helpers: Mapping[ExerciseId, str],
        stand_in: StandIn | None,
        timing: Timing,
        splices: Sequence[Splice],
        bench: bool = False,
    ) -> Confined:
        zygote, programs = self._sandboxes.zygote(exercise.libraries), self._programs_of(exercise)
        skipped, data = self._skips.places, {**self._job.data, **self._reference.given_data(exercise.unit)}
        self._spare_has_seen_edits |= bench or bool(splices)
        if not (spare := self._spare if are_plain(programs) else None):
            self._spare.close()
        return Confined(
            zygote, programs, exercise, skipped, helpers, stand_in, timing, data, splices, bench, spare=spare
        )

    def outline(self, exercises: list[Exercise]) -> list[Definition]:
        own = (name for each in exercises for name in self.modules_of(each.unit) if name not in each.given_modules)
        return self._reader.outline({name: self._programs[name] for name in own})

    def edits(
        self, exercise: Exercise, in_place: Sequence[Splice], tried: Sequence[Splice], facts: Facts, count: int
    ) -> list[Edit]:
        return self._reader.edits(self._programs_of(exercise), in_place, tried, facts, count)

    def bench(self, exercise: Exercise, helpers: Mapping[ExerciseId, str], splices: Sequence[Splice]) -> Confined:
        """Raises Stop once the submission's searches have used up their time."""
        stand_in, bank = self._reference.stand_in(), self._search_bank
        if bank.is_spent:
            raise too_slow()
        session = self._start(exercise, helpers, stand_in, bank.timing(False), splices, bench=True)

        def on_close() -> None:
            stand_in.close()
            bank.pay(Attempt(seconds=session.seconds), False)

        session.on_close = on_close
        return session

    def confirm(self, exercise: Exercise, helpers: Mapping[ExerciseId, str], splices: Sequence[Splice]) -> Attempt:
        checks = self._reference.bank.checks(exercise.name)
        return self._attempt(exercise, checks, helpers, True, self._search_bank, False, splices)[0]


def _join(whole: Marked, later: Marked) -> None:
    result, rest = whole.result, later.result.checks
    kinds = {check.failure.kind for check in result.checks if check.failure}
    for check in rest:  # a changed argument is charged once
        if check.failure and check.failure.kind is FailureKind.CHANGED_ARGUMENT and check.failure.kind in kinds:
            check.failure = None
    result.checks[-len(rest) :] = rest
    result.score = total([check.points for check in result.checks if check.passed])
    whole.attempt.used_helpers = list(dict.fromkeys(whole.attempt.used_helpers + later.attempt.used_helpers))
    whole.attempt.refusal = whole.attempt.refusal or later.attempt.refusal
    whole.stops += later.stops
