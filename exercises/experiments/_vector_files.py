"""Reads word vectors from a GloVe, word2vec or fastText text file, which may be gzipped or alone in a zip."""

import codecs
import gzip
import zipfile
import zlib
from collections.abc import Collection, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from exercises.given import Array

from . import CannotRun

FORMAT = "Each line of a vector file holds a word and then its numbers, as in glove.6B.50d.txt."


def read(path: Path, wanted: Collection[str]) -> dict[str, Array]:
    """The vectors of the wanted words, which are in lower case. "Paris" serves only if "paris" is missing."""
    try:
        with closing(_lines(Path(path).expanduser())) as lines:
            return _parse(path, lines, wanted)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError):
        raise CannotRun(f"{path} cannot be unpacked to its end. Fetch it again.") from None
    except OSError as error:
        raise CannotRun(f"Cannot read {path}: {error.strerror or error}.") from None


def _lines(path: Path) -> Generator[bytes, None, None]:
    """Bytes, since real files hold words that Unicode counts as spaces or line breaks."""
    with path.open("rb") as file:
        start = file.peek(4)[:4]
        if start == b"PK\x03\x04":
            with zipfile.ZipFile(file) as archive:
                names = [name for name in archive.namelist() if name[-1] != "/" and not name.startswith("__MACOSX")]
                if len(names) != 1:
                    raise CannotRun(f"{path} holds {len(names)} files. Unpack it and name one: {', '.join(names[:6])}")
                yield from archive.open(names[0])
        elif start[:2] == b"\x1f\x8b":
            yield from gzip.GzipFile(fileobj=file)
        else:
            yield from file


def _parse(path: Path, lines: Iterator[bytes], wanted: Collection[str]) -> dict[str, Array]:
    vectors: dict[str, Array] = {}
    exact: set[str] = set()
    width = 0
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        if not width:
            line = line.removeprefix(codecs.BOM_UTF8)
            first = line.split()
            if len(first) == 2 and all(map(bytes.isdigit, first)):  # word2vec begins with its two sizes
                width = int(first[1])
                continue
            width = len(first) - 1
            _numbers(path, number, first[1:], width)
        # From the right, because a few of GloVe's words hold spaces.
        spelling, *values = line.rsplit(None, width)
        word = spelling.decode(errors="replace")
        if len(values) < width and not line[:1].isspace():  # a blank word is passed over
            _numbers(path, number, values, width)
        if (lower := word.lower()) in wanted and lower not in exact and (word == lower or lower not in vectors):
            vectors[lower] = _numbers(path, number, values, width)
            exact.add(word)
    if not vectors:
        raise CannotRun(f"{path} holds a vector for none of the reviews' words. {FORMAT}")
    return vectors


def _numbers(path: Path, number: int, values: list[bytes], width: int) -> Array:
    with suppress(ValueError):
        vector = np.array([float(value) for value in values])
        if len(vector) == width > 0 and (abs(vector) <= np.finfo(np.float32).max).all():
            return vector
    raise CannotRun(
        f"Line {number} of {path} is not a word and its vector. {FORMAT} "
        "A binary word2vec file must first be saved as text, as gensim's save_word2vec_format does."
    )
