"""Notices that a module has been saved, however the editor does it."""

import os
from pathlib import Path

from autograder.kit.checking import own_files
from autograder.runner.finding import is_junk, is_python

_LOOKS_AT_A_GAP = 20  # an editor may take a file away, or empty it, a moment before it writes the new one


class Saves:
    """It opens no file until the editor is done, since Windows cannot replace one that is open."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._taken = self._seen = self._stamps()
        self._looks = 0

    def new_files(self) -> dict[str, bytes] | None:
        """The student's files, once they have changed and then stayed as they are."""
        try:
            stamps = self._stamps()
            self._looks, self._seen = self._looks + 1 if stamps == self._seen else 0, stamps
            has_gap = any(size and not stamps.get(path, (0,))[0] for path, (size, *_) in self._taken.items())
            if stamps == self._taken or self._looks < (_LOOKS_AT_A_GAP if has_gap else 1):
                return None
            files = own_files(self._root)
        except OSError:  # in the middle of a save
            return None
        self._taken = stamps
        return files

    def _stamps(self) -> dict[Path, tuple[int, ...]]:
        """Of modules alone: the checks write a receipt, and the student's code may write a log."""
        stamps: dict[Path, tuple[int, ...]] = {}
        for folder, folders, names in os.walk(self._root / "exercises"):
            folders[:] = [name for name in folders if not is_junk(name)]
            for path in (Path(folder, name) for name in names if is_python(name) and not is_junk(name)):
                if path.is_file():
                    status = path.stat()
                    stamps[path] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        return stamps
