"""`nbgrader collect` and `zip_collect`, for any assignment: stock, but that a link is not followed.

nbgrader copies what a link leads to, with the instructor's rights. `nbgrader submit` itself hands in no links.
"""

import os
import shutil
import stat
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.apps import ZipCollectApp
from nbgrader.exchange.default import ExchangeCollect

from autograder.judge import harmless
from rnnlab.nbgrader.accounts import close_folders
from rnnlab.nbgrader.assignment import asked_for


class CollectWithoutLinks(ExchangeCollect):
    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        with tempfile.TemporaryDirectory() as staging:
            plain = Path(staging, "submission")
            for name in _copy_plain(Path(src), plain, 1000 * self.coursedir.max_dir_size):
                self.log.warning("Left out %s, since it is a link or a special file", harmless(str(name)))
            super().do_copy(str(plain), dest, log)

    def copy_files(self) -> None:
        super().copy_files()
        for assignment in asked_for(self.coursedir):
            close_folders(assignment)


class ZipCollectWithoutLinks(ZipCollectApp):
    def process_extracted_files(self) -> None:
        for link in links_in(Path(self._format_collect_path(self.extracted_directory))):
            self.log.warning("Left out %s, since it is a link", harmless(str(link)))
            link.unlink()
        super().process_extracted_files()


def links_in(folder: Path) -> list[Path]:
    paths = (Path(parent, name) for parent, folders, files in os.walk(folder) for name in (*folders, *files))
    return sorted(path for path in paths if path.is_symlink())


def _copy_plain(source: Path, target: Path, room: int) -> list[Path]:
    """Copy folders and plain files, and return the rest. By descriptor, since the student can still change them."""
    target.mkdir()
    left_out = [source] * source.is_symlink()
    for parent, folders, files, descriptor in os.fwalk(source, onerror=_raise):
        copy = target / Path(parent).relative_to(source)
        copy.mkdir(exist_ok=True)
        for name in (*folders, *files):
            status = os.lstat(name, dir_fd=descriptor)
            if stat.S_ISREG(status.st_mode):
                if (room := room - status.st_size) < 0:
                    raise RuntimeError(f"{source} is larger than CourseDirectory.max_dir_size allows")
                opened = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
                with os.fdopen(opened, "rb") as original, (copy / name).open("wb") as file:
                    shutil.copyfileobj(original, file)
                (copy / name).chmod(status.st_mode & 0o777)
                os.utime(copy / name, ns=(status.st_atime_ns, status.st_mtime_ns))
            elif not stat.S_ISDIR(status.st_mode):
                left_out.append(Path(parent, name))
    return left_out


def _raise(error: OSError) -> None:
    raise error
