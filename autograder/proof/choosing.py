"""Leaves out the drawn cases that show nothing new, since every student's code is run on all that stay."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import closing, suppress

from autograder.checks.marking import body_of, fails_a_check
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import HIDDEN, Exercise, StoredCheck, Trial
from autograder.explain.traits import traits_of
from autograder.proof.mistaken import Mistaken
from autograder.proof.recording import smallest_first
from autograder.proof.wrong_replies import can_fail
from autograder.runner.in_process import InProcess

FEWEST_MISTAKES = 15  # a shorter catalogue says too little about which cases matter, so all of them stay
FEWEST_DRAWN = 10  # that stay, beside a check's explicit examples
TIMES = 3  # that each trait is to be seen
_FIRST_CALLS = 3  # of a case, whose traits count


def telling_cases(checks: list[StoredCheck], drawn: Mapping[str, list[Trial]], mistaken: Mistaken) -> list[StoredCheck]:
    """`drawn` are the cases that may go, by their check. Each known mistake fails the same checks without them."""
    exercise = mistaken.exercise
    if len(mistaken.codes) < FEWEST_MISTAKES:
        return checks
    spare = {check.name: _alike(exercise, check.trials, drawn.get(check.name, [])) for check in checks}
    for _, code in mistaken.codes:
        with closing(InProcess(mistaken.programs_with(code), exercise)) as session, suppress(Stop):
            session.load()
            for check in checks:
                _keep_a_catching_case(session, check, spare[check.name])
    shorter = [check._replace(trials=_without(check.trials, spare[check.name])) for check in checks]
    return [
        short if can_fail(exercise, body_of(exercise, short, HIDDEN), short.trials) else whole
        for short, whole in zip(shorter, checks, strict=True)
    ]


def _alike(exercise: Exercise, trials: list[Trial], drawn: list[Trial]) -> list[Trial]:
    """Those that are left over, once the cases with the rarest traits have been taken one by one."""
    if len(drawn) <= FEWEST_DRAWN:
        return []
    traits = {id(trial): _traits(exercise, trial, rank / (len(trials) - 1)) for rank, trial in enumerate(trials)}
    seen = Counter(trait for trial in _without(trials, drawn) for trait in traits[id(trial)])

    def news(trial: Trial) -> float:
        return sum(0.5 ** seen[trait] for trait in traits[id(trial)] if seen[trait] < TIMES)

    left = list(drawn)
    while left and (news(best := max(left, key=news)) or len(drawn) - len(left) < FEWEST_DRAWN):
        left.remove(best)
        seen.update(traits[id(best)])
    return smallest_first(left)


def _traits(exercise: Exercise, trial: Trial, rank: float) -> set[Hashable]:
    """`rank` goes from 0 for the check's smallest case to 1 for its largest, which thus has a trait of its own."""
    exchanges = enumerate(zip(trial.calls[:_FIRST_CALLS], trial.expected, strict=False))
    own = {
        (place, trait) for place, (call, reply) in exchanges for trait in traits_of(call, reply, exercise.parameters)
    }
    return {*own, int(4 * rank)}


def _keep_a_catching_case(session: InProcess, check: StoredCheck, spare: list[Trial]) -> None:
    """If only `spare` cases catch the session's code, the first of those is spare no longer. Raises Stop."""
    for trial in [*_without(check.trials, spare), *spare] if spare else ():
        is_caught = True  # also if it never returns
        try:
            tried = Attempt([session.answer(trial.calls)])
            is_caught = fails_a_check(session.exercise, [check._replace(trials=[trial])], tried, HIDDEN)
        finally:
            if is_caught:
                spare[:] = _without(spare, [trial])
        if is_caught:
            return


def _without(trials: list[Trial], others: list[Trial]) -> list[Trial]:
    ids = set(map(id, others))
    return [trial for trial in trials if id(trial) not in ids]
