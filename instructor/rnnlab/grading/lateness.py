"""When a version of the work was handed in, and what the late rule takes off for that."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.judge import Ground, Hold, Lateness
from rnnlab.assignment.terms import LateRule
from rnnlab.grading.history import History, Version

_ADVICE = "or add a `penalty` row to overrides.csv, which may be 0"


@dataclass(frozen=True)
class HandInTimes:
    """A time comes from the roster alone. A file's date, or one inside a submission, shows nothing for certain."""

    submitted: datetime | None = None  # of the latest upload
    due: datetime | None = None
    extended: bool = False
    rule: LateRule | None = None
    waived: bool = False  # a penalty set by hand takes the rule's place

    @property
    def charges(self) -> bool:
        return bool(self.rule and self.rule.percent_per_day and self.due and not self.waived)

    def note(self, history: History) -> None:
        """A version keeps the time that the roster gave while it was the latest upload."""
        if history.versions and not history.failure:
            history.version(history.latest).submitted = self.submitted

    def of(self, history: History, version: Version | None) -> Lateness | None:
        return self._at(version.submitted if version and _is_earlier(history, version) else self.submitted)

    def share_kept(self, history: History, version: Version) -> float:
        lateness = self.of(history, version)
        return 1 - lateness.percent / 100 if lateness and self.charges else 1.0

    def doubts(self, history: History, version: Version | None, flagged: bool | None) -> list[Hold]:
        """`flagged` is whether Canvas's download calls the work late."""
        if not self.charges:
            return []
        lateness, latest = self.of(history, version), self._at(self.submitted)
        earlier = version is not None and _is_earlier(history, version)
        if lateness and version and (lateness.days or not earlier) and (twin := _same_time(history, version, lateness)):
            cause = (
                f"roster.csv has given the same time for version {twin.number} and version {version.number}. Put the "
                f"time of the latest upload under `submitted`, {_ADVICE}"
            )
        elif lateness or flagged is False:
            return []
        elif version and earlier and (latest.days if latest else flagged):
            cause = f"version {version.number} counts, and its time is not known. Choose the latest, {_ADVICE}"
        elif flagged and not earlier:
            cause = f"Canvas calls it late, but not how late. Put the time under `submitted` in roster.csv, {_ADVICE}"
        else:
            return []
        return [Hold(Ground.TIME_UNKNOWN, cause)]

    def _at(self, submitted: datetime | None) -> Lateness | None:
        if not submitted or not self.due:
            return None
        rule = self.rule or LateRule()
        over = submitted.replace(microsecond=0) - self.due - timedelta(minutes=rule.grace_minutes)
        days = max(0, math.ceil(over / timedelta(days=1)))
        percent = min(100.0, days * rule.percent_per_day)
        return Lateness(submitted.astimezone(self.due.tzinfo), self.due, days, self.extended, percent)


def _is_earlier(history: History, version: Version) -> bool:
    return version.number != history.latest or history.failure is not None


def _same_time(history: History, version: Version, lateness: Lateness) -> Version | None:
    """Other work with this very time. Then the roster was not kept up with the uploads."""
    others = (each for each in history.versions if (each.code, each.writing) != (version.code, version.writing))
    return next((each for each in others if each.submitted == lateness.submitted), None)
