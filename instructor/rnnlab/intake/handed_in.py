"""What reading a submission gives."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class Unread:
    """An archive, a document or a link whose content is unknown."""

    cause: str  # a sentence that starts with its path
    names: tuple[str, ...]  # its own, then those that it lists


class HandedIn(dict[str, bytes]):
    """A submission's Python files, slimmed notebooks and small files by path, and what else there was."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}  # of documents, by path
        self.unread: list[Unread] = []
        self.unread_notebooks: list[str] = []  # the causes of those among them
        self.links: list[Unread] = []  # also pipes, sockets and devices
        self.others: list[str] = []  # the paths of all files that are not Python

    @property
    def digest(self) -> str:
        """Equal for two submissions only if grading can see no difference between them."""
        contents = [(path, hashlib.sha256(data).hexdigest()) for path, data in sorted(self.items())]
        return hashlib.sha256(ascii([contents, vars(self)]).encode()).hexdigest()
