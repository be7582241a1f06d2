"""The code that runs the public checks. Its source is in engine.zip, which keeps the download small.

Python would compile a zip's modules again on every run, so they are unpacked into __pycache__, which you may delete.
"""

import contextlib
import tempfile
import zipfile
import zlib
from pathlib import Path

_PACKED = Path(__file__).with_name("engine.zip")
_UNPACKED = _PACKED.with_name("__pycache__") / f"{zlib.crc32(_PACKED.read_bytes()):08x}"

if not _UNPACKED.exists():
    with contextlib.suppress(OSError):  # the kit is read-only, or another process was quicker
        _UNPACKED.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_UNPACKED.parent) as _scratch, zipfile.ZipFile(_PACKED) as _archive:
            _archive.extractall(Path(_scratch, "whole"))
            Path(_scratch, "whole").rename(_UNPACKED)

__path__ = [str(_UNPACKED), str(_PACKED)]
