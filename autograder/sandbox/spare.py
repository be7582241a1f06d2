"""A child that has done its job and waits for another, since a fork costs about as much as a hundred calls."""

from autograder.sandbox.process import Child, Zygote

_MOST_JOBS = 200


class Spare:
    """Only for plain code, which leaves nothing behind once its modules are loaded anew.

    Unless it `uses_files`, the scratch folder is emptied while the child waits.
    """

    def __init__(self, uses_files: bool = True) -> None:
        self.uses_files = uses_files
        self._child: Child | None = None

    def keep(self, child: Child) -> None:
        self.close()
        self._child = child

    def take(self, zygote: Zygote) -> Child | None:
        child = self._child
        if not child or child.zygote is not zygote or _is_worn(child):
            self.close()
            return None
        self._child = None
        return child

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def _is_worn(child: Child) -> bool:
    """Whether the next job could meet a limit for what earlier ones used. Their modules' arrays stay in memory."""
    limits = child.zygote.limits
    return child.jobs >= _MOST_JOBS or child.cpu > limits.seconds or child.grown_mb > limits.memory_mb / 8
