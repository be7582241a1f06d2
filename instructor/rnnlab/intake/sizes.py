"""The limits on what is handed in."""

from dataclasses import dataclass

MEGABYTE = 2**20


@dataclass(frozen=True)
class Sizes:
    """The most that one submission may hold, not counting virtual environments and other junk."""

    megabytes: int = 500
    files: int = 50_000
    python_megabytes: int = 10
