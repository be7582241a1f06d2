"""Attempts several exercises in one process, since a fork costs about as much as all of an exercise's calls.

It is for plain code, and each exercise still gets its modules and seeds anew. The limits are short, and cost no mark:
an exercise that meets one is left for a process of its own.
"""

from collections.abc import Mapping
from contextlib import closing

from autograder.data import replies
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import Bank, Exercise, StoredCheck
from autograder.data.ids import ExerciseId
from autograder.judge.time_bank import BRIEF
from autograder.sandbox.process import Zygote
from autograder.sandbox.session import Confined, Timing
from autograder.sandbox.spare import Spare
from autograder.sandbox.stopwatch import CallLimit

_QUICK = CallLimit(0.1, 0.4)


def attempt_together(
    zygote: Zygote, programs: Mapping[str, Mapping[str, str]], exercises: list[Exercise], bank: Bank
) -> dict[ExerciseId, Attempt]:
    """`programs` are by unit. After a stop the rest of that unit is left out, since it may call what hung."""
    # Well under one time limit, so that the time bank would have taken nothing for the same run.
    timing = Timing(_QUICK, _QUICK, allowance=zygote.limits.seconds / 2, seconds_to_load=BRIEF.seconds)
    attempts, stopped = {}, set()
    with closing(Spare()) as spare:
        for exercise in (each for each in exercises if each.unit not in stopped):
            checks = bank.checks(exercise.name)
            try:
                with closing(
                    Confined(zygote, programs[exercise.unit], exercise, timing=timing, spare=spare)
                ) as session:
                    session.load()
                    answers = [session.answer(check.calls) for check in checks]
            except Stop:
                stopped.add(exercise.unit)
            else:
                tried = Attempt(answers, notes=session.notes, refusal=session.refusal)
                attempts[exercise.name] = bounded(tried, checks)
    return attempts


def bounded(tried: Attempt, checks: list[StoredCheck]) -> Attempt:
    for answers, check in zip(tried.replies, checks, strict=False):
        if answers != (expected := check.expected):
            answers[:] = map(replies.bounded, answers, expected)
    return tried
