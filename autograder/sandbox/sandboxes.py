"""One clean parent for each set of libraries, started when first needed and proved before it is used."""

from pathlib import Path

from autograder.data.limits import Limits
from autograder.sandbox.process import Zygote


class Sandboxes:
    def __init__(self, limits: Limits, trust: bool, secrets: list[Path]) -> None:
        self.limits, self.trust = limits, trust
        self._secrets = secrets
        self._zygotes: dict[tuple[str, ...], Zygote] = {}
        self._proved: set[Zygote] = set()
        self.start(["numpy"])  # it loads NumPy while the judge does

    def zygote(self, libraries: list[str]) -> Zygote:
        from autograder.sandbox.session import prove_confinement

        zygote = self.start(libraries)
        if not self.trust and zygote not in self._proved:
            prove_confinement(zygote, self._secrets)
            self._proved.add(zygote)
        return zygote

    def start(self, libraries: list[str]) -> Zygote:
        """It loads them in the background, and is not yet proved."""
        if tuple(libraries) not in self._zygotes:
            self._zygotes[tuple(libraries)] = Zygote(self.limits, libraries, self.trust)
        return self._zygotes[tuple(libraries)]

    def has(self, libraries: list[str]) -> bool:
        return tuple(libraries) in self._zygotes

    def close(self) -> None:
        while self._zygotes:
            self._zygotes.popitem()[1].close()
