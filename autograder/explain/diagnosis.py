"""Names a mistake from outputs alone, if it explains the output of every call: hidden in grading, public in a kit."""

import functools
import hashlib
import re
from typing import Any

import numpy as np

from autograder.checks.compare import alike
from autograder.checks.marking import changed_names
from autograder.data import replies
from autograder.data.attempts import Attempt
from autograder.data.bank import Exercise, StoredCheck, StoredMistake, Tolerance
from autograder.data.calls import name_of, read
from autograder.data.effects import has_effects
from autograder.data.replies import Raised, Returned
from autograder.explain import slips
from autograder.explain.slips import Slip


class Comparison:
    """An attempt's replies to all of an exercise's calls, beside the reference's."""

    def __init__(self, exercise: Exercise, checks: list[StoredCheck], attempt: Attempt) -> None:
        self.exercise = exercise
        self.calls = [call for check in checks for call in check.calls]
        self.expected = [line for check in checks for line in check.expected]
        self.lines, self._open = attempt.lines, open_positions(exercise, checks)
        pairs = enumerate(zip(self.lines, self.expected, strict=True))
        self.wrong = [index for index, pair in pairs if not same(*pair, exercise.tolerance)]

    def differences(self) -> dict[int, str]:
        """The wrong replies or, if every value is right, those with a changed argument or another dtype."""
        return {index: self.lines[index] for index in self.wrong or self._odd_ones()}

    def share(self, replies: dict[int, str]) -> bool:
        """Whether the attempt gives these replies, by their positions."""
        return all(same(self.lines[index], line, self.exercise.tolerance) for index, line in replies.items())

    def known_mistake(self, mistakes: list[StoredMistake]) -> StoredMistake | None:
        """None also if several match equally well, and their advice differs."""
        matching = [mistake for mistake in mistakes if self.match(mistake)]
        closer = [mistake for mistake in matching if self._share_traits(mistake)]
        by_advice = {mistake.advice: mistake for mistake in reversed(closer or matching)}
        return by_advice.popitem()[1] if len(by_advice) == 1 else None

    def _share_traits(self, mistake: StoredMistake) -> bool:
        return all(traits_of(self.lines[index]) == traits_of(line) for index, line in mistake.replies.items())

    def match(self, mistake: StoredMistake) -> bool:
        """Whether the attempt goes wrong on just this mistake's calls, and in the same way."""
        if not mistake.replies or not mistake.replies.keys() & set(self.wrong or mistake.replies):
            return False
        if not self.share({index: self.expected[index] for index in self.wrong} | mistake.replies):
            return False
        if not self.wrong:  # the values are right, so only a changed argument or a dtype can set the two apart
            return self.differences().keys() == mistake.replies.keys() and self._share_traits(mistake)
        if all(replies.is_exception(self.lines[index]) for index in self.wrong):
            # Many faults raise the same exception, so it must be for the same reason, and not on every call.
            return len(self.wrong) < len(self.lines) and all(
                reason_of(self.lines[index]) == reason_of(mistake.replies.get(index, "")) for index in self.wrong
            )
        return True

    def behaviour(self) -> str:
        """A short digest that is equal for attempts that go wrong in the same way."""
        sample = [(index, _outline(replies.decode(self.lines[index]))) for index in self.wrong[:12]]
        return hashlib.sha256(ascii([len(self.wrong), sample]).encode()).hexdigest()[:12]

    def _odd_ones(self) -> list[int]:
        pairs = enumerate(zip(self.lines, self.expected, strict=True))
        return [
            index for index, (line, expected) in pairs if line != expected and traits_of(line) != traits_of(expected)
        ]

    def general_mistake(self) -> Slip | None:
        if self.wrong:
            return self._left_unchanged() or self._slip_in_values()
        for call, line in zip(self.calls, self.lines, strict=True):
            if replies.changed_an_argument(line) and isinstance(reply := replies.decode(line), Returned):
                names = changed_names(self.exercise, call, reply)
                return Slip(f"Your values are right, but the caller's {names} is changed in place; build a new one.")
        if any(traits_of(line)[1] and not traits_of(self.expected[index])[1] for index, line in enumerate(self.lines)):
            return Slip("Your values are right, but the result is not always an array of integers.")
        return None

    def _slip_in_values(self) -> Slip | None:
        """Only where a check wants the reference's result is a difference from it a fault."""
        tolerance, held = self.exercise.tolerance, [at for at in range(len(self.lines)) if at not in self._open]
        if self.exercise.several_results or self._open.issuperset(self.wrong):
            slip = slips.recognise(self.lines, self.expected, self.wrong, tolerance)
            return None if slip and slip.is_near else slip
        wrong = set(self.wrong)
        lines, expected = ([each[at] for at in held] for each in (self.lines, self.expected))
        return slips.recognise(lines, expected, [index for index, at in enumerate(held) if at in wrong], tolerance)

    def _left_unchanged(self) -> Slip | None:
        """For a function that is meant to change its arguments, and never does."""
        names = set()
        for index in self.wrong if self.exercise.changes and not self.exercise.is_class else ():
            made, reply = read(self.calls[index]), replies.decode(self.lines[index])
            if not made.watched or not isinstance(reply, Returned) or not has_effects(reply.value):
                return None
            [step] = made.steps
            if not all(alike(reply.value.get(at), step.arguments[at[1]], Tolerance(0, 0)) for at in made.watched):
                return None
            names |= {f"`{name_of(self.exercise.parameters, step, key)}`" for _, key in made.watched}
        said = f"Where it is wrong, the caller's {' and '.join(sorted(names))} is left as it was; change it in place."
        return Slip(said, False) if names else None


def open_positions(exercise: Exercise, checks: list[StoredCheck]) -> set[int]:
    """Of the calls whose check may accept other results than the reference's."""
    names = (check.name for check in checks for _ in check.calls) if exercise.open_checks else ()
    return {position for position, name in enumerate(names) if name in exercise.open_checks}


@functools.lru_cache(maxsize=1000)  # each method of explaining asks about the same replies
def same(line: str, other: str, tolerance: Tolerance, remember: bool = True) -> bool:
    """`other` is trusted."""
    if line == other:
        return True
    if replies.is_exception(line) != replies.is_exception(other):
        return False
    reply, model = replies.decode(line), (replies.decode_expected if remember else replies.decode)(other)
    if isinstance(reply, Returned) and isinstance(model, Returned):
        return alike(reply.value, model.value, tolerance)
    return isinstance(reply, Raised) and isinstance(model, Raised) and model.kinds[0] in reply.kinds


def traits_of(line: str) -> tuple[Any, bool]:
    """What a reply shows beside its values: the changed arguments, and whether it is anything but an integer array."""
    reply = replies.decode(line)
    if not isinstance(reply, Returned):
        return (), False
    return reply.changed, not (isinstance(reply.value, np.ndarray) and reply.value.dtype.kind in "iu")


def reason_of(line: str) -> str:
    """Why a reply raised, less what depends on the call or on the student's own words."""
    reply = replies.decode(line)
    if not isinstance(reply, Raised):
        return ""
    raised_on_purpose = bool(reply.frames) and reply.frames[-1].code.startswith("raise ")  # the words are the student's
    message = re.sub(r"'\w+'", "", reply.message) if "NameError" in reply.kinds else reply.message  # so is the name
    return "raise" if raised_on_purpose else re.sub(r"[\d\s,()]+", "", message)


def _outline(value: Any) -> Any:
    if isinstance(value, Raised):
        return value.kinds[0], re.sub(r"\d+", "", value.message)
    if isinstance(value, Returned):
        return _outline(value.value)
    if isinstance(value, np.ndarray):
        return value.shape, _outline(value.ravel()[:50].tolist())
    if isinstance(value, dict):
        return sorted(ascii(_outline(item)) for item in list(value.items())[:50])
    if isinstance(value, (list, tuple)):
        return [_outline(item) for item in value[:50]]
    return f"{round(value, 9) + 0.0:.5g}" if isinstance(value, (int, float)) and abs(value) < 1e300 else ascii(value)
