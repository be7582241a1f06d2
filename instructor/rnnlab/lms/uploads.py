"""Where an export goes. It is written over nothing but an earlier export that nobody has changed since."""

import hashlib
import re
import zipfile
from pathlib import Path

from autograder.errors import Unusable
from rnnlab.files import kit_around, write_file, zip_bytes

_PAGE = re.compile(r"/feedback\.html$|^[^/]*_\d+_[^/]*$")  # Moodle's name for one, or Canvas's


class Upload:
    def __init__(self, path: Path, gradebook: Path) -> None:
        if path.exists() and path.samefile(gradebook):
            raise Unusable("--out is the gradebook itself. Name a new file, so that you keep the one you downloaded.")
        if path.exists() and not path.is_file():
            raise Unusable(f"{path} is not a plain file. Name a new file with --out.")
        if kit := kit_around(path):
            raise Unusable(f"{path} lies in the students' kit, {kit}. Name a new file elsewhere with --out.")
        self.path = path
        self.feedback = path.with_name(f"{path.stem}-feedback.zip")
        # A hand-kept file can look just like an export, so the digest of each is noted beside it.
        self._note = path.with_name(f".{path.name}.rnnlab")

    def write(self, data: bytes, whole_gradebook: bytes, pages: dict[str, bytes]) -> None:
        """`whole_gradebook` has the same marks, so it may be replaced too: rnnlab 0.1 exported that, with no note."""
        noted = set(self._note.read_bytes().split()) if self._note.exists() else set()
        ours = noted | set(map(_digest, (b"", data, whole_gradebook)))
        if self.path.exists() and _digest(self.path.read_bytes()) not in ours:
            raise Unusable(f"{self.path} exists, and is not an export as rnnlab wrote it. Name a new file with --out.")
        is_ours = self.feedback.exists() and _is_our_feedback(self.feedback)
        if pages and self.feedback.exists() and not is_ours:
            raise Unusable(
                f"{self.feedback} exists, and is not a zip of feedback from rnnlab. Name a new file with --out."
            )
        write_file(self._note, b"\n".join(sorted(noted | {_digest(data)})) + b"\n")  # first, in case we are stopped
        write_file(self.path, data)
        if pages:
            write_file(self.feedback, zip_bytes(pages))
        elif is_ours:  # it goes with marks that are no longer in the upload
            self.feedback.unlink()


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _is_our_feedback(path: Path) -> bool:
    """Ours holds no dates. A page that was edited or added by hand has one."""
    try:
        with zipfile.ZipFile(path) as archive:
            undated = zipfile.ZipInfo().date_time
            return all(_PAGE.search(each.filename) and each.date_time == undated for each in archive.filelist)
    except (zipfile.BadZipFile, IsADirectoryError):
        return False
