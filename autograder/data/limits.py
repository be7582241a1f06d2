"""What a student's code may use."""

from dataclasses import dataclass

OUT_OF_MEMORY = "it used more memory than the limit allows"


@dataclass(frozen=True)
class Limits:
    """What one attempt at one exercise may use."""

    seconds: int = 3
    memory_mb: int = 512

    @property
    def idle_seconds(self) -> int:
        """The wall-clock backstop, for code that waits and so uses no CPU time."""
        return self.seconds + 2

    @property
    def out_of_time(self) -> str:
        return f"it did not finish within the limit of {self.seconds} s; look for an endless loop or a wait"
