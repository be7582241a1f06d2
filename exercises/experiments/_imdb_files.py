"""Reads the IMDb reviews of Maas et al. (2011) from a folder or an archive, which is never unpacked."""

import os
import re
import sys
import tarfile
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Annotated

from . import CannotRun, progress

URL = "https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz"
LAYOUT = "Name aclImdb_v1.tar.gz, or a folder or archive with .txt reviews in train/pos, train/neg, test/pos, test/neg."
CHUNK = 2**20

_REVIEW = re.compile(r"(?:^|/)(?:(train|test)/)?(neg|pos)/([^./][^/]*\.txt)$")  # macOS adds files that start with a dot
_LINE_BREAK = re.compile(r"<br\s*/?>")
_WORD = re.compile(r"\w+(?:'\w+)*")

Labelled = list[tuple[str, int]]
Data = Annotated[Path | None, "The aclImdb folder or its archive. Without it, the official archive (84 MB) is fetched."]
Download = Annotated[bool, "Whether the official archive may be fetched, once, into the user's cache folder."]


def words_of(review: str) -> list[str]:
    # Interned, or the 12 million words of the whole set would take most of a gigabyte.
    return list(map(sys.intern, _WORD.findall(_LINE_BREAK.sub(" ", review).lower())))


def cached_archive() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rnnlab" / "aclImdb_v1.tar.gz"


def load(source: Path | None, download: bool) -> tuple[Labelled, Labelled]:
    """The training and the test reviews. With no source they come from the cache, which is filled once."""
    if source is not None:
        return read(Path(source).expanduser())
    archive = cached_archive()
    if archive.exists():
        try:
            return read(archive)
        except CannotRun as error:
            raise CannotRun(f"{error} Delete that file to have it downloaded again.") from None
    if not download:
        raise CannotRun(f"This run downloads nothing, so it needs the IMDb reviews as its `data` option. {LAYOUT}")
    try:
        archive.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=archive.parent) as folder:  # only a whole, readable archive is kept
            fetched = Path(folder, archive.name)
            _download(fetched)
            reviews = read(fetched)
            fetched.replace(archive)
    except (OSError, HTTPException, CannotRun) as error:
        cause = "what arrived is not the whole archive" if isinstance(error, CannotRun) else error
        advice = "Fetch it some other way, and give the file as the `data` option."
        raise CannotRun(f"Could not download {URL} to {archive.parent}: {cause}. {advice}") from None
    return reviews


def _download(target: Path) -> None:
    with urllib.request.urlopen(URL, timeout=30) as response, target.open("wb") as file:
        announced = response.length or 0
        for _ in progress(range(0, announced, CHUNK), "Downloading the IMDb reviews (84 MB, once)"):
            file.write(response.read(CHUNK))
        if not announced:
            file.write(response.read())
        if file.tell() < announced:  # reading in chunks does not notice this
            raise ConnectionError("the connection ended early")


def read(source: Path) -> tuple[Labelled, Labelled]:
    found: dict[tuple[str, str], dict[str, str]] = {}
    try:
        for name, data in _files(source):
            if match := _REVIEW.search(name):
                found.setdefault((match[1] or "train", match[2]), {})[match[3]] = data.decode(errors="replace")
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise CannotRun(f"{source} is not a tar or zip archive that can be read to its end. {LAYOUT}") from None
    except OSError as error:
        raise CannotRun(f"Cannot read {error.filename or source}: {error.strerror or error}.") from None
    parts = {part for part, _ in found}
    for part in parts or ["train"]:
        for label in ("pos", "neg"):
            if (part, label) not in found:
                raise CannotRun(f"{source} holds no reviews in {part}/{label}. {LAYOUT}")
    texts = {key: [files[name] for name in sorted(files)] for key, files in found.items()}
    if len(parts) == 1:
        texts = _hold_out(source, texts)
    train, test = (
        [(text, label) for label, name in enumerate(("neg", "pos")) for text in texts[part, name]]
        for part in ("train", "test")
    )
    return train, test


def _hold_out(source: Path, texts: dict[tuple[str, str], list[str]]) -> dict[tuple[str, str], list[str]]:
    """Split off the end, not a random share: the reviews of one film have neighbouring numbers."""
    split = {}
    for (_, label), reviews in texts.items():
        if len(reviews) < 2:
            raise CannotRun(f"{source} holds too few reviews to set some aside for testing.")
        cut = len(reviews) * 4 // 5
        split["train", label], split["test", label] = reviews[:cut], reviews[cut:]
    print("These reviews are not split into train and test, so the last fifth of each label is held out.\n")
    return split


def _files(source: Path) -> Iterator[tuple[str, bytes]]:
    if source.is_dir():
        roots = [root for root in (source / "aclImdb" / "aclImdb", source / "aclImdb") if root.is_dir()]
        root = roots[0] if roots else source
        paths = [path for part in ("train/", "test/", "") for path in root.glob(f"{part}*/*.txt")]
        for path in progress([path for path in paths if _REVIEW.search(path.as_posix())], "Reading the reviews"):
            yield path.relative_to(root).as_posix(), path.read_bytes()
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as zipped:
            for name in progress(zipped.namelist(), "Reading the reviews"):
                if _REVIEW.search(portable := name.replace("\\", "/")):
                    yield portable, zipped.read(name)
    else:
        with tarfile.open(source) as tar:
            for member in progress(tar.getmembers(), "Reading the reviews"):
                if member.isfile() and _REVIEW.search(member.name) and (file := tar.extractfile(member)):
                    yield member.name, file.read()
