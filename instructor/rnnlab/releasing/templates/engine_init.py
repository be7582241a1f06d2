"""The code that runs the public checks. Its source is in engine.zip, which keeps the download small.

Python would compile a zip's modules again on every run, so they are unpacked into __pycache__, which you may delete.
"""

import tempfile
import zipfile
import zlib
from pathlib import Path


def _unpacked(packed: Path) -> Path:
    """Each file is looked for, since a sync or a copy that was cut short leaves only some."""
    folder = packed.with_name("__pycache__") / f"{zlib.crc32(packed.read_bytes()):08x}"
    with zipfile.ZipFile(packed) as archive:
        for member in archive.infolist():
            path = folder / member.filename
            if not path.exists() or path.stat().st_size != member.file_size:
                path.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=folder) as scratch:  # so that no other run reads half a file
                    Path(archive.extract(member, scratch)).replace(path)
    return folder


_PACKED = Path(__file__).with_name("engine.zip")
try:
    __path__ = [str(_unpacked(_PACKED))]
except OSError:  # the kit is read-only
    __path__ = [str(_PACKED)]
