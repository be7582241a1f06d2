"""The private half of a release: all that grading needs."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from autograder.errors import Unusable

FORMAT = 1
MANIFEST = "release.json"


class Manifest(msgspec.Struct):
    format: int
    engine: str
    id: str
    seed: int
    points: dict[str, float]  # by exercise, in the course's order
    files: dict[str, str]  # the SHA-256 of each


@dataclass(frozen=True)
class Release:
    private: Path
    manifest: Manifest

    @property
    def id(self) -> str:
        return self.manifest.id

    @cached_property
    def units(self) -> list[str]:
        return list(dict.fromkeys(name.partition(".")[0] for name in self.manifest.points))


def digests(folder: Path) -> dict[str, str]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def open_release(path: Path) -> Release:
    """Open a release by its folder or by its private/ folder, and make sure that it is whole."""
    private = (path if (path / MANIFEST).exists() else path / "private").resolve()
    try:
        text = (private / MANIFEST).read_bytes()
        version = msgspec.json.decode(text, type=dict).get("format")
        if isinstance(version, int) and version > FORMAT:
            raise Unusable(f"The release {path} was made by a later rnnlab (format {version}). Upgrade rnnlab.")
        manifest = msgspec.json.decode(text, type=Manifest)
    except (FileNotFoundError, NotADirectoryError):
        raise Unusable(f"{path} is not a release: it has no private/{MANIFEST}. `rnnlab release` makes one.") from None
    except msgspec.DecodeError as error:
        raise Unusable(f"The release {path} is damaged: {MANIFEST} cannot be read ({error}).") from None
    if manifest.id != identify(manifest.points, manifest.files):
        raise Unusable(f"The release {path} is damaged: {MANIFEST} was edited. Edit the course and release it again.")
    for name, digest in manifest.files.items():
        file = private / name
        if not file.is_file() or hashlib.sha256(file.read_bytes()).hexdigest() != digest:
            what = f"the case bank {name}" if name in ("hidden.zip", "public.zip") else name
            fault = "has changed since it was released" if file.is_file() else "is missing"
            raise Unusable(f"The release {path} is damaged: {what} {fault}. Restore it, or release the course again.")
    return Release(private, manifest)


def identify(points: dict[str, float], files: dict[str, str]) -> str:
    return hashlib.sha256(msgspec.json.encode([points, files])).hexdigest()[:12]
