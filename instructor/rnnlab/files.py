"""Writing files so that nothing is ever half written, and nothing of the user's is overwritten."""

import io
import shutil
import tempfile
import threading
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import Unusable

PARTIAL = ".partial"


def write_file(path: Path, content: str | bytes) -> None:
    """Replace the file in one step. One that already has this content is left alone."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{threading.get_native_id()}{PARTIAL}")
    try:
        partial.write_bytes(data)
        if path.is_file():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def read_tree(root: Path, *patterns: str) -> dict[str, bytes]:
    """The files that match, by their path under `root`."""
    paths = {path for pattern in patterns for path in root.glob(pattern) if path.is_file()}
    names = sorted(path.relative_to(root).as_posix() for path in paths)
    wanted = (name for name in names if not any(part.startswith((".", "__pycache__")) for part in name.split("/")))
    return {name: (root / name).read_bytes() for name in wanted}


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """A zip with no dates in it, so the same files give the same bytes."""
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in sorted(files.items()):
                info = zipfile.ZipInfo(name)
                info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
                archive.writestr(info, data, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Unusable(f"{folder} already holds other work. Name a new or empty folder.")


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """A folder to fill. What is in it goes to `target`, which is new or empty, only if all goes well."""
    require_empty(target)
    nearest = next(folder for folder in target.resolve().parents if folder.exists())
    home = target if target.exists() else nearest
    staging = Path(tempfile.mkdtemp(prefix=".rnnlab-", suffix=PARTIAL, dir=home))
    try:
        yield staging
        target.mkdir(parents=True, exist_ok=True)
        for path in list(staging.iterdir()):
            path.rename(target / path.name)
    finally:
        shutil.rmtree(staging)
