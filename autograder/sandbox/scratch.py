"""The folder that a student's code may write to: measuring it and emptying it, however deeply it is nested."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

MAX_FILES = 5000
MAX_BYTES = 200 * 2**20


def is_overfull(scratch: str) -> bool:
    folders, count, size = [scratch], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):  # the code is still running
                        count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                        folders += [entry.path] * entry.is_dir(follow_symlinks=False)
                    if count > MAX_FILES or size > MAX_BYTES:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:  # a folder too deep to name, or closed, could hide anything
            return True
    return False


def empty(scratch: Path) -> None:
    """Inner folders are first moved to the top, since `shutil.rmtree` gives up on deep ones."""
    numbers, pending = itertools.count(), [scratch]
    while pending:
        folder = pending.pop()
        for entry in list(os.scandir(folder)):
            path = Path(entry.path)
            if not entry.is_dir(follow_symlinks=False):
                path.unlink()
                continue
            path.chmod(0o700)
            if folder != scratch:
                free = (name for number in numbers if not (name := scratch / f"emptying-{number}").exists())
                path = path.rename(next(free))
            pending.append(path)
        if folder != scratch:
            folder.rmdir()
