"""The kit's bank: the public checks, and a fingerprint of each known mistake in place of its wrong replies."""

from pathlib import Path

from autograder.data.bank import Bank
from autograder.kit import KIT_BANK


class KitBank(Bank):
    def __init__(self, root: Path) -> None:
        super().__init__(root / KIT_BANK)

    def fingerprints(self, exercise: str) -> list[tuple[str, list[int]]]:
        """Each known mistake's advice, and its fingerprint."""
        return self._read("fingerprints")[exercise]
