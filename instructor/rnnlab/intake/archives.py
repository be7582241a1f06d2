"""Opens the zips and tars within one submission, in bounded time and memory."""

import bz2
import gzip
import io
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any

from rnnlab.intake.nodes import TAR, Node, Unreadable, in_tar, in_zip
from rnnlab.intake.sizes import MEGABYTE, Sizes

MOST_TAR_MEGABYTES = 64  # a tar has no index, so all of it has to be unpacked

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, ValueError, OverflowError, RecursionError, OSError),
)
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {"": nullcontext, "gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}


class Damaged(Unreadable):
    """A file that will not open. Unlike a limit that was passed, this says nothing about the other files."""


@contextmanager
def blaming(path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as cause:
        raise Damaged(f"{path} cannot be read: {cause}") from None
    except PermissionError as error:
        raise Damaged(f"{path} cannot be read: {error.strerror}") from None
    except DAMAGE:
        raise Damaged(f"{path} cannot be read: it is damaged, cut short or not what its name says") from None


class Archives:
    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sizes
        self._room_for_zips = sizes.megabytes * MEGABYTE
        self._room_for_tars = MOST_TAR_MEGABYTES * MEGABYTE

    @contextmanager
    def opened(self, node: Node, path: str) -> Iterator[tuple[list[Node], list[str]]]:
        """What lies at its top, and the paths of all that it holds."""
        assert node.open
        with blaming(path):
            file = node.open()
        with file:
            if tar := TAR.search(node.name):
                with blaming(path):
                    listing = self._tar(file, (tar[1] or "").lower())
                yield listing
                return
            with nullcontext(file) if node.path else self._copy(file, node.size, path) as seekable:
                with blaming(path):
                    archive = zipfile.ZipFile(_ShortReads(seekable, self.sizes))
                yield in_zip(archive), archive.namelist()

    def _tar(self, file: IO[bytes], packing: str) -> tuple[list[Node], list[str]]:
        copy = io.BytesIO()
        with _UNPACKERS[packing](file) as unpacked:
            while self._room_for_tars >= 0 and (piece := unpacked.read(MEGABYTE)):
                self._room_for_tars -= copy.write(piece)
        if self._room_for_tars < 0:
            raise Unreadable(f"a submission's tars may hold {MOST_TAR_MEGABYTES} MB; zip it instead")
        copy.seek(0)
        archive = tarfile.TarFile(fileobj=copy, errors="replace")
        for count, member in enumerate(archive):
            if member.size < 0 or count > max(self.sizes.files, Sizes.files):
                raise Unreadable("it lists too many files (--max-files)")
        copy.seek(archive.offset)
        if copy.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile takes a broken header for the end
            raise EOFError
        return in_tar(archive), archive.getnames()

    @contextmanager
    def _copy(self, file: IO[bytes], size: int, path: str) -> Iterator[IO[bytes]]:
        if size > self._room_for_zips:
            raise Damaged(f"{path} cannot be read: it holds more than {self.sizes.megabytes:,} MB (--max-size)")
        self._room_for_zips -= size
        with io.BytesIO() if size < 16 * MEGABYTE else tempfile.TemporaryFile() as copy:
            while True:
                with blaming(path):
                    piece = file.read(MEGABYTE)
                if not piece:
                    break
                copy.write(piece)  # a full disk is not the student's fault
            yield copy


class _ShortReads:
    """zipfile takes in a zip's whole list of files with one read. This refuses a list of millions before that."""

    def __init__(self, file: IO[bytes], sizes: Sizes) -> None:
        self._file = file
        self._most = max(300 * max(sizes.files, Sizes.files), (sizes.python_megabytes + 1) * MEGABYTE)

    def read(self, size: int = -1) -> bytes:
        if size > self._most:
            raise Unreadable("it lists too many files (--max-files)")
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)
