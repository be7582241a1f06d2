"""Records one exercise: its checks' cases, what it is meant to change, and the checks that its kit gets."""

import inspect
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from autograder.checks.declarations import Check
from autograder.data import replies
from autograder.data.attempts import Stop
from autograder.data.bank import HIDDEN, PUBLIC, SHARED, Exercise, StoredCheck, Trial
from autograder.data.course import Course
from autograder.data.limits import MAX_REPLY_BYTES, Limits
from autograder.data.replies import Raised
from autograder.errors import Unusable
from autograder.proof import recording
from autograder.proof.contract import Contract
from autograder.proof.declared import declared_checks, describe_check, options_of
from autograder.proof.examples import example_calls
from autograder.proof.fingerprints import EarlierCases
from autograder.proof.places import cause_of, place_of_error, raised_by_the_reference
from autograder.proof.samples import Samples
from autograder.runner.in_process import InProcess
from autograder.runner.statements import Program

MORE_DRAWS = 20  # in search of a case that catches a known mistake, so that bad luck fails no release
MAX_RESULT_BYTES = 2_200_000  # 200,000 floats
MAX_EXERCISE_BYTES = 6_000_000

Checks = dict[str, list[StoredCheck]]  # the hidden ones and the public ones


@contextmanager
def blaming(course: Course, check: Check) -> Iterator[None]:
    try:
        yield
    except recording.ChangesArguments:
        raise
    except Exception as error:
        which, cause = describe_check(course, check, place_of_error(course.root, error)), cause_of(error).rstrip(".")
        if isinstance(error, Unusable):
            raise Unusable(f"{which} cannot be recorded: {cause}{'.' * (not cause.endswith('?'))}") from error
        advice = "Correct the check, or the reference."
        if "random.seed(" in inspect.getsource(check.body):
            advice += " A seed that it sets does not reach the student's code: pass a seed or a generator."
        raise Unusable(f"{which} fails on the reference: {cause}. {advice}") from error


class Recorder:
    def __init__(
        self,
        course: Course,
        programs: Mapping[str, Program],
        exercise: Exercise,
        seed: str,
        earlier: EarlierCases | None,
    ) -> None:
        self._course, self._programs, self._seed, self._earlier = course, programs, seed, earlier
        self.contract, self._one_result = Contract(course, exercise), options_of(exercise.name).one_result
        self.contract.refuse_other_defaults()
        several = self.contract.leaves_a_choice if self._one_result is None else not self._one_result
        self.exercise = exercise._replace(several_results=several, largest_reply=MAX_RESULT_BYTES)
        self.remarks: list[str] = []
        self.shows_a_hidden_call = False
        self.optional: dict[str, list[Trial]] = {}  # the cases that each hidden check could do without
        self._set_aside: dict[tuple[str, str], list[Trial]] = {}  # of each check's drawn cases, for the kit

    def record(self) -> Checks:
        """The author's own checks."""
        name = self.exercise.name
        while True:
            try:
                with self._reference() as reference:
                    stored = {
                        kind: [self._record(each, kind, reference) for each in declared_checks(kind, name)]
                        for kind in (HIDDEN, PUBLIC)
                    }
            except recording.ChangesArguments as found:
                self.contract.allow_change(found.names, self.exercise.changes, found.reply)
                self.exercise = self.exercise._replace(changes=[*self.exercise.changes, *found.names])
            else:
                self._refuse_results([check for checks in stored.values() for check in checks])
                return stored

    def _record(self, check: Check, kind: str, reference: recording.Answer) -> StoredCheck:
        with blaming(self._course, check):
            trials, public, optional = recording.draw(check, self.exercise, reference, self._seed)
            if kind == HIDDEN and (kept := self._kept(check)):
                trials = recording.record_again(check, self.exercise, reference, kept)
                public = [each for each in public if all(each.calls != old.calls for old in trials)]
            elif kind == HIDDEN:
                self.optional[check.body.__name__] = optional
        self._set_aside[kind, check.body.__name__] = public
        return StoredCheck(check.body.__name__, check.title, check.points, trials)

    def _refuse_results(self, checks: list[StoredCheck]) -> None:
        lines = [line for check in checks for line in check.expected]
        if all(map(replies.is_exception, lines)) and isinstance(reply := replies.decode(lines[0]), Raised):
            raise Unusable(
                f"{self.contract.at_reference}: in every check {raised_by_the_reference(reply)}. "
                "Correct the reference, or the checks' arguments."
            )
        if sum(map(len, lines)) > MAX_EXERCISE_BYTES:
            largest = max(checks, key=lambda check: sum(map(len, check.expected)))
            raise Unusable(
                f"{self.contract.at_reference}: the results take more than 6 MB in all. "
                f"Use smaller arrays in {largest.name}; 10,000 entries are enough for a statistic."
            )
        # As a list, a right result is longer than the reference's array.
        self.exercise = self.exercise._replace(largest_reply=max(MAX_REPLY_BYTES, 3 * max(map(len, lines))))

    def add_kits_checks(self, stored: Checks) -> Exercise:
        """To the author's public ones. Returns the exercise, with all that recording has shown of it."""
        name, samples, shared = self.exercise.name, Samples(self.exercise, bool(self._one_result)), []
        for kind, checks in stored.items():
            for declared, check in zip(declared_checks(kind, name), checks, strict=True):
                public = self._set_aside[kind, check.name]
                samples.look_at(check.name, declared.body, check.trials, [] if declared.public else public)
                if declared.public:
                    trials = recording.smallest_first(public or check.trials)
                    shared.append(StoredCheck(SHARED + check.name, check.title, 0.0, trials))
                    samples.open_checks += [shared[-1].name] * (check.name in samples.open_checks)
        stored[PUBLIC] += shared
        if not stored[PUBLIC] and not samples.exact:
            self._fill_an_empty_kit(samples, stored[HIDDEN])
        stored[PUBLIC] += samples.checks()
        self.remarks += self.contract.remarks(stored[HIDDEN]) if not self._one_result else []
        self.exercise = self.exercise._replace(open_checks=samples.open_checks)
        return self.exercise

    def _fill_an_empty_kit(self, samples: Samples, hidden: list[StoredCheck]) -> None:
        """With the docstring's examples, which students have anyway, or else with the shape of one result."""
        with self._reference() as reference:
            for call, within in example_calls(self._course, self._programs, self.exercise):
                if replies.is_clean_return(line := reference(call)):
                    samples.add(call, line, None if self.exercise.several_results else within)
        if not samples.exact and not samples.shapes:
            samples.add_shape_of(hidden)
            self.shows_a_hidden_call = True
        if not samples.exact:
            self.remarks.append(
                f"The kit checks only the shape of what {self.exercise.name} gives. "
                "To let students try one of its checks, add `public=True` to that @check."
            )

    def _kept(self, check: Check) -> list[Trial] | None:
        return self._earlier.of(self.exercise.name, check.body.__name__) if self._earlier else None

    @contextmanager
    def _reference(self) -> Iterator[recording.Answer]:
        with closing(InProcess(self._programs, self.exercise, limits=Limits(seconds=30))) as session:
            try:
                session.load()
            except Stop as stop:
                raise Unusable(f"{self.contract.at_reference}: the reference does not load: {stop}.") from None

            def answer(call: str) -> str:
                return session.answer([call])[0]

            is_random = any("random" in line for line in self._programs[self.exercise.unit].lines)
            yield _with_own_global_draws(answer) if is_random else answer

    def add_catching_case(self, checks: list[StoredCheck], fails: Callable[[StoredCheck], bool]) -> bool:
        """Draws again until a case `fails`, and says whether one did."""
        pairs = zip(declared_checks(HIDDEN, self.exercise.name), checks, strict=True)
        drawn = [(one, stored) for one, stored in pairs if one.test is not one.body and not self._kept(one)]
        for draw in range(MORE_DRAWS):
            for declared, check in drawn:
                with self._reference() as reference, blaming(self._course, declared):
                    trials = recording.draw(declared, self.exercise, reference, f"{self._seed} {draw}").trials
                fresh = [trial for trial in trials if trial not in check.trials]
                if fresh and fails(check._replace(trials=fresh)):
                    catching = [trial for trial in fresh if fails(check._replace(trials=[trial]))]
                    if catching:
                        check.trials[:] = recording.smallest_first([*check.trials, catching[0]])
                        return True
        return False


def _with_own_global_draws(answer: recording.Answer) -> recording.Answer:
    """In grading, a check and the code that it calls share no process, and so no global generator."""
    waiting: list[Any] = [np.random.get_state(), random.getstate()]

    def swap() -> None:
        numpys, pythons = waiting
        waiting[:] = np.random.get_state(), random.getstate()
        np.random.set_state(numpys)
        random.setstate(pythons)

    def apart(call: str) -> str:
        swap()
        try:
            return answer(call)
        finally:
            swap()

    return apart
