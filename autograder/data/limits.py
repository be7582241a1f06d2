"""What a student's code may use."""

from dataclasses import dataclass

MAX_REPLY_BYTES = 256_000
OUT_OF_MEMORY = "it used more memory than the limit allows"


@dataclass(frozen=True)
class Limits:
    seconds: int = 3  # of CPU time, for loading a module and for each call
    memory_mb: int = 512

    @property
    def idle_seconds(self) -> int:
        """The same, for code that waits and so uses no CPU time."""
        return self.seconds + 2

    @property
    def submission_seconds(self) -> int:
        """What a submission's slow exercises may take together, before their marks are held for a look."""
        return 20 * self.seconds


def out_of_time(seconds: float) -> str:
    return f"it did not finish within the limit of {seconds:g} s; look for an endless loop or a wait"
