"""How an exercise ended."""

from enum import Enum


class Status(str, Enum):
    """The worst comes first: an exercise has the worst status among its checks."""

    LIMIT = "limit"
    ERROR = "error"
    FAILED = "failed"
    NOT_STARTED = "not_started"
    PASSED = "passed"

    @property
    def went_wrong(self) -> bool:
        """It was attempted, and did not pass."""
        return self not in (Status.PASSED, Status.NOT_STARTED)
