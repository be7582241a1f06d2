"""Which version of a student's work counts: the latest or, if that loses something, the best until one is chosen."""

from collections.abc import Sequence

from autograder.judge import ExerciseId, Ground, Hold
from rnnlab.grading.history import History, Version, lower_in
from rnnlab.grading.marks import VERSION, has_mark
from rnnlab.grading.student_rules import StudentRules

_MOST_NAMED = 3


def counted_version(history: History, setting: StudentRules) -> Version:
    if choice := setting.rows.get(VERSION):
        return history.version(int(choice.score))
    candidates = [history.version(history.latest), *_rivals(history, setting)]
    return max(candidates, key=lambda each: (_net(history, each, setting), len(_answered(each, setting))))


def doubts_about(counted: Version, history: History, setting: StudentRules) -> list[Hold]:
    """The hold on the choice of version, if there is one. `note_rows` must have run."""
    if VERSION in setting.rows:
        if history.upload in history.rows[VERSION].uploads:
            return []
        others, advice = [], f"Version {counted.number} was chosen before that. Edit the row `version` in overrides.csv"
    else:
        if not (others := _rivals(history, setting)) and not history.failure:
            return []
        advice = f"To choose, add a row such as {history.student},{VERSION},{counted.number},REASON to overrides.csv"
    if history.failure:
        first = history.failure.holds[0]
        earns = _earns(history, counted, setting)
        cause = f"the latest upload has no mark ({first.cause}), and version {counted.number} {earns}"
        if first.ground is Ground.GRADER_FAULT:
            return [Hold(first.ground, f"{cause}. Grade again")]
        return [Hold(Ground.RESUBMITTED, f"{cause}. {advice}")]
    latest = history.version(history.latest)
    differing = {
        name for each in (counted, *others) for name in _lost(latest, each, setting) + _lost(each, latest, setting)
    }
    names = tuple(
        name for name in (*(each.name for each in counted.result.exercises), *setting.counted) if name in differing
    )
    if len({setting.timing.share_kept(history, each) for each in (latest, counted, *others)}) > 1:
        names = ()  # the choice moves the whole mark
    return [Hold(Ground.RESUBMITTED, f"{_comparison(history, counted, others, setting)}. {advice}", names)]


def some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _rivals(history: History, setting: StudentRules) -> list[Version]:
    """The other versions that may deserve to count in place of the latest."""
    latest = history.version(history.latest)
    return [
        each
        for each in history.versions
        if each is not latest
        and (
            latest.among_strangers
            or _lost(latest, each, setting)
            or _net(history, latest, setting) < _net(history, each, setting)
        )
    ]


def _net(history: History, version: Version, setting: StudentRules) -> float:
    return round(version.result.score * setting.timing.share_kept(history, version), 6)


def _answered(version: Version, setting: StudentRules) -> list[ExerciseId]:
    return [name for name in setting.counted if version.to_mark(name).strip()]


def _lost(new: Version, old: Version, setting: StudentRules) -> list[ExerciseId]:
    kept = _answered(new, setting)
    return lower_in(new.result, old.result) + [name for name in _answered(old, setting) if name not in kept]


def _comparison(history: History, counted: Version, others: list[Version], setting: StudentRules) -> str:
    latest = history.version(history.latest)
    other = counted if counted is not latest else max(others or [latest], key=lambda version: version.result.score)
    what = "the latest upload" if latest.number > other.number else "this upload, perhaps from an older download,"
    if (other.code, other.writing) == (latest.code, latest.writing):
        what = "the same code, graded again,"
    earns, other_earns = (_earns(history, each, setting) for each in (latest, other))
    cause = f"{what} is version {latest.number} and {earns}, but version {other.number} {other_earns}"
    if counted is latest and (lower := lower_in(latest.result, other.result)):
        cause += f", with more in {some(lower)}"
    if dropped := [name for name in _lost(latest, other, setting) if name in setting.questions]:
        cause += f", and only that one has writing for {some(dropped)}"
    if latest.among_strangers:
        cause += ". It came with what looks like another class, so it may be another student's of this name"
    return cause


def _earns(history: History, version: Version, setting: StudentRules) -> str:
    if not has_mark(version.result):
        return "has no mark"
    net = _net(history, version, setting)
    return f"earns {net:g}" + " after the late rule" * (net < round(version.result.score, 6))
