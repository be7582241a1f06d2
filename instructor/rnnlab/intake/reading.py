"""Reads the Python files and the small files of one submission, in bounded time and memory whatever it holds."""

import io
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

from autograder.judge import Ground, Modules, Release, find_modules, is_data, is_junk, is_python
from rnnlab.intake.bundles import Bundle, plain_bundle
from rnnlab.intake.nodes import FILE, FOLDER, Node, Unreadable, in_zip, is_environment, on_disk
from rnnlab.intake.sizes import Sizes
from rnnlab.intake.small_files import SmallFiles

MEGABYTE = 2**20
MOST_ZIPS_DEEP = 3
MOST_FOLDERS_DEEP = 40

_ENVIRONMENT_PARTS = {"bin", "conda-meta", "dlls", "etc", "include", "lib", "lib64", "library", "libs", "man"}
_ENVIRONMENT_PARTS |= {"sbin", "scripts", "share", "ssl", "tools"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


class _Damaged(Unreadable):
    """A file that will not open. Unlike a limit that was passed, this says nothing about the other files."""


def read_submission(path: Path, sizes: Sizes) -> dict[str, bytes]:
    """The files of one student's folder or zip. Raises Unreadable."""
    if not path.exists():
        raise Unreadable(f"{path} does not exist")
    return read_bundle(plain_bundle(on_disk(path.resolve())), sizes, nullcontext())


def read_bundle(bundle: Bundle, sizes: Sizes, lock: AbstractContextManager[object]) -> dict[str, bytes]:
    with lock:
        try:
            nodes = [each for node in bundle.nodes for each in ([node] if node.name else node.children())]
        except OSError as error:
            raise Unreadable(f"its folder cannot be read: {error.strerror}") from None
        files = _files_under(nodes, sizes)
    if len(nodes) == 1 and nodes[0].is_zip:  # so that a zip and the folder that it was made from read the same
        return {path.partition("/")[2]: data for path, data in files.items()}
    return files


def require_modules(release: Release, files: dict[str, bytes]) -> Modules:
    """Raises Unreadable if there are none: the wrong upload is not a zero."""
    modules = find_modules(files, release.manifest.points)
    if not modules.files and not modules.undecided:
        raise Unreadable(f"it holds none of the modules, such as {release.units[0]}.py")
    if not modules.files and modules.holds and all(hold.ground is Ground.UNREADABLE for hold in modules.holds):
        raise Unreadable("; ".join(hold.cause for hold in modules.holds))
    return modules


def _files_under(nodes: list[Node], sizes: Sizes) -> dict[str, bytes]:
    """The Python files and the small files in and under these nodes, by path. A zip counts as a folder."""
    reader = _Reader(sizes)
    reader.take_all(nodes, "", 0)
    # A broken zip might be the work itself, unless that lies in its proper place beside it.
    if reader.broken_zips and not any("/exercises/" in f"/{path.lower()}" for path in reader.files):
        raise Unreadable(reader.broken_zips[0])
    if not reader.files:
        seen = ", ".join(reader.others[:3]) + (" and more" if len(reader.others) > 3 else "")
        raise Unreadable(f"it holds no .py files, only {seen}" if seen else "it is empty")
    reader.small.choose()
    return reader.files | reader.small.kept


class _Reader:
    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sizes
        self.files: dict[str, bytes] = {}
        self.small = SmallFiles()
        self.others: list[str] = []
        self.broken_zips: list[str] = []
        self._count = self._bytes = self._python_bytes = self._copied_bytes = 0

    def take_all(self, nodes: list[Node], folder: str, zips: int) -> None:
        if folder.count("/") > MOST_FOLDERS_DEEP:
            raise Unreadable(f"its folders are nested more than {MOST_FOLDERS_DEEP} deep")
        environment = is_environment(nodes)
        for node in nodes:
            if node.name == "..":
                raise Unreadable("it holds a path that leads out of it, through ../")
            if not is_junk(node.name) and not (environment and node.name.lower() in _ENVIRONMENT_PARTS):
                self._take(node, folder + node.name, zips)
            elif len(self.others) < 4:
                self.others.append(node.name)

    def _take(self, node: Node, path: str, zips: int) -> None:
        self._count += 1
        if self._count > self.sizes.files:
            raise Unreadable(f"it holds more than {self.sizes.files:,} files (--max-files)")
        if node.kind == FOLDER:
            with _blaming(path):
                children = node.children()
            self.take_all(children, f"{path}/", zips)
        elif node.kind != FILE:
            raise Unreadable(f"{path} is a {node.kind}, and only plain files are read")
        elif node.is_zip:
            self._take_zip(node, path, zips + 1)
        else:
            self._bytes += node.size
            self._require_room(self._bytes)
            if is_python(node.name):
                self._take_python(node, path)
                return
            if is_data(node.name, node.size):
                self.small.offer(path, node.size, partial(_read_or_skip, node))
            if len(self.others) < 4:
                self.others.append(node.name)

    def _require_room(self, size: int) -> None:
        if size > self.sizes.megabytes * MEGABYTE:
            raise Unreadable(f"it holds more than {self.sizes.megabytes:,} MB (--max-size)")

    def _take_python(self, node: Node, path: str) -> None:
        self._python_bytes += node.size
        if self._python_bytes > self.sizes.python_megabytes * MEGABYTE:
            raise Unreadable(f"its .py files hold more than {self.sizes.python_megabytes:,} MB (--max-python-size)")
        assert node.open
        with _blaming(path), node.open() as file:
            data = file.read(node.size + 1)  # never more than it declared; a zip that lied fails its checksum
        if self.files.setdefault(path, data) != data:
            raise Unreadable(f"it holds two different files called {path}")

    def _take_zip(self, node: Node, path: str, zips: int) -> None:
        try:
            if zips > MOST_ZIPS_DEEP:
                raise _Damaged(f"{path} lies in more than {MOST_ZIPS_DEEP - 1} other zips")
            with self._seekable(node, path) as file:
                with _blaming(path):
                    archive = zipfile.ZipFile(_ShortReads(file, self.sizes))
                self.take_all(in_zip(archive), f"{path}/", zips)
                self.small.choose()
        except _Damaged as damage:
            self.small.drop(f"{path}/")
            # What was read before the damage must not pass for the whole of it.
            self.files = {name: data for name, data in self.files.items() if not name.startswith(f"{path}/")}
            self.broken_zips.append(str(damage))

    @contextmanager
    def _seekable(self, node: Node, path: str) -> Iterator[IO[bytes]]:
        assert node.open
        with _blaming(path):
            file = node.open()
        with file:
            if node.path:
                yield file
                return
            self._copied_bytes += node.size
            self._require_room(self._copied_bytes)
            with io.BytesIO() if node.size < 16 * MEGABYTE else tempfile.TemporaryFile() as copy:
                while True:
                    with _blaming(path):
                        piece = file.read(MEGABYTE)
                    if not piece:
                        break
                    copy.write(piece)  # a full disk is not the student's fault
                yield copy


def _read_or_skip(node: Node) -> bytes | None:
    assert node.open
    try:
        with node.open() as file:
            return file.read(node.size + 1)
    except (Unreadable, *_DAMAGE):
        return None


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


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as cause:
        raise _Damaged(f"{path} cannot be read: {cause}") from None
    except _DAMAGE as error:
        cause_text = error.strerror if isinstance(error, PermissionError) else "it is damaged, cut short or no real zip"
        raise _Damaged(f"{path} cannot be read: {cause_text}") from None
