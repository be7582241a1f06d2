"""Reads one submission's Python files, notebooks and small files, in bounded time and memory whatever it holds."""

import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.judge import is_data, is_junk, is_python
from rnnlab.intake import documents, notebook_files
from rnnlab.intake.archives import DAMAGE, Archives, Damaged, blaming
from rnnlab.intake.bundles import Bundle, plain_bundle
from rnnlab.intake.handed_in import HandedIn, Unread
from rnnlab.intake.nodes import FILE, FOLDER, Node, Unreadable, is_environment, on_disk
from rnnlab.intake.sizes import MEGABYTE, Sizes
from rnnlab.intake.small_files import SmallFiles

MOST_ARCHIVES_DEEP = 3
MOST_FOLDERS_DEEP = 40
MOST_DOCUMENT_MEGABYTES = 100
MOST_GUESSES = 200  # of files that may be notebooks under another name
MOST_ARCHIVES_OVER_A_LIMIT = 3  # each may have cost as much time as a whole submission

_ENVIRONMENT_PARTS = {"bin", "conda-meta", "dlls", "etc", "include", "lib", "lib64", "library", "libs", "man"}
_ENVIRONMENT_PARTS |= {"sbin", "scripts", "share", "ssl", "tools"}
# Archives and documents that nothing here opens. One packed file of data, such as words.csv.gz, is none.
_CLOSED = re.compile(
    r"(\.(7z|rar|zipx|z01|001|cab|dmg|iso|sitx?|tbz|tzst|doc|rtf|pages)"
    r"|(^[^.]*|\.(tar|py|ipynb|zip))\.(gz|bz2|xz|zst|lz4?|lzma|z))$",
    re.IGNORECASE,
)


def read_submission(path: Path, sizes: Sizes) -> HandedIn:
    """The files of one student's folder or archive. Raises Unreadable."""
    if not path.exists():
        raise Unreadable(f"{path} does not exist")
    return read_bundle(plain_bundle(on_disk(path.resolve())), sizes, nullcontext())


def read_bundle(bundle: Bundle, sizes: Sizes, lock: AbstractContextManager[object]) -> HandedIn:
    reader = _BundleReader(sizes)
    with lock:
        try:
            nodes = [each for node in bundle.nodes for each in ([node] if node.name else node.children())]
        except OSError as error:
            raise Unreadable(f"its folder cannot be read: {error.strerror}") from None
        reader.take_all(nodes, "", 0)
        reader.require_python()
        reader.small.choose()
    # So that an archive and the folder that it was made from read the same.
    around = f"{nodes[0].name}/" if len(nodes) == 1 and nodes[0].is_archive else ""
    reader.found.update({path.removeprefix(around): data for path, data in (reader.python | reader.small.kept).items()})
    return reader.found


@dataclass
class _Tally:
    files: int = 0
    bytes: int = 0
    python_bytes: int = 0


class _BundleReader:
    """An archive counts as a folder."""

    def __init__(self, sizes: Sizes) -> None:
        self.sizes, self.archives = sizes, Archives(sizes)
        self.found, self.small = HandedIn(), SmallFiles()
        self.python: dict[str, bytes] = {}  # and notebooks
        self._skipped: list[str] = []
        self._tally = _Tally()
        self._room_for_documents = MOST_DOCUMENT_MEGABYTES * MEGABYTE
        self._over_a_limit = self._guesses = 0

    def require_python(self) -> None:
        if self.python:
            return
        if unread := self.found.unread or self.found.links:
            raise Unreadable(unread[0].cause)
        names = [path.rpartition("/")[2] for path in self.found.others[:4]] + self._skipped
        seen = ", ".join(names[:3]) + (" and more" if len(names) > 3 else "")
        raise Unreadable(f"it holds no .py files, only {seen}" if seen else "it is empty")

    def take_all(self, nodes: list[Node], folder: str, depth: int) -> None:
        if folder.count("/") > MOST_FOLDERS_DEEP:
            raise Unreadable(f"its folders are nested more than {MOST_FOLDERS_DEEP} deep")
        environment = is_environment(nodes)
        for node in nodes:
            if node.name == "..":
                raise Unreadable("it holds a path that leads out of it, through ../")
            if not is_junk(node.name) and not (environment and node.name.lower() in _ENVIRONMENT_PARTS):
                self._take(node, folder + node.name, depth)
            elif len(self._skipped) < 4:
                self._skipped.append(node.name)

    def _take(self, node: Node, path: str, depth: int) -> None:
        self._tally.files += 1
        if self._tally.files > self.sizes.files:
            raise Unreadable(f"it holds more than {self.sizes.files:,} files (--max-files)")
        if node.kind == FOLDER:
            with blaming(path):
                children = node.children()
            self.take_all(children, f"{path}/", depth)
        elif node.kind != FILE:
            self.found.links.append(Unread(f"{path} is a {node.kind}, and only plain files are read", (node.name,)))
        elif node.is_archive:
            self._take_archive(node, path, depth + 1)
        elif _CLOSED.search(node.name):
            cause = f"{path} is a kind of file that cannot be read; hand in the .py files, loose or in a zip"
            self.found.unread.append(Unread(cause, (node.name,)))
        else:
            self._tally.bytes += node.size
            if self._tally.bytes > self.sizes.megabytes * MEGABYTE:
                raise Unreadable(f"it holds more than {self.sizes.megabytes:,} MB (--max-size)")
            if is_python(node.name):
                self._take_python(node, path)
            elif self._is_notebook(node):
                self._take_notebook(node, path)
            else:
                self._take_other(node, path)

    def _is_notebook(self, node: Node) -> bool:
        if notebook_files.is_named_notebook(node.name):
            return True
        if PurePosixPath(node.name).suffix.lower() not in ("", ".json", ".txt") or self._guesses >= MOST_GUESSES:
            return False
        self._guesses += 1
        return notebook_files.starts_as_notebook(_content_or_none(replace(node, size=min(node.size, 4096))) or b"")

    def _take_notebook(self, node: Node, path: str) -> None:
        try:
            with blaming(path):
                self._make_room(node.size)
                data = notebook_files.slimmed(_content(node), self.sizes.python_megabytes)
                self._make_room(100 * (data.count(b"\n") + data.count(b"\\n")))  # a line costs more than its bytes
        except Damaged as damage:
            self.found.unread.append(Unread(str(damage), ()))
            self.found.unread_notebooks.append(str(damage))
        else:
            path = path.removesuffix(notebook_files.SUFFIX) + notebook_files.SUFFIX
            while self.python.setdefault(path, data) != data:  # as for hw.txt beside hw.txt.ipynb
                path += notebook_files.SUFFIX

    def _make_room(self, size: int) -> None:
        if size > self._room_for_documents:
            raise Unreadable(
                f"a submission's notebooks and documents may hold {MOST_DOCUMENT_MEGABYTES} MB; clear the outputs"
            )
        self._room_for_documents -= size

    def _take_python(self, node: Node, path: str) -> None:
        self._tally.python_bytes += node.size
        if self._tally.python_bytes > self.sizes.python_megabytes * MEGABYTE:
            raise Unreadable(f"its .py files hold more than {self.sizes.python_megabytes:,} MB (--max-python-size)")
        with blaming(path):
            data = _content(node)
        if notebook_files.starts_as_notebook(data):  # it was renamed, and not exported
            self._take_notebook(node, path)
        elif self.python.setdefault(path, data) != data:
            raise Unreadable(f"it holds two different files called {path}")

    def _take_other(self, node: Node, path: str) -> None:
        self.found.others.append(path)
        if is_data(node.name, node.size):
            self.small.offer(path, node.size, partial(_content_or_none, node))
        if (suffix := PurePosixPath(node.name).suffix.lower()) in documents.SUFFIXES and node.size:
            try:
                with blaming(path):
                    self._make_room(node.size + MEGABYTE)  # packed, it may be tiny
                    self.found.texts[path] = documents.text_of(suffix, _content(node))
                    self._room_for_documents -= len(self.found.texts[path])
            except Damaged as damage:
                self.found.unread.append(Unread(str(damage), ()))

    def _take_archive(self, node: Node, path: str, depth: int) -> None:
        tally, known = replace(self._tally), len(self.python)
        listed: list[str] = []
        try:
            if depth > MOST_ARCHIVES_DEEP:
                raise Damaged(f"{path} lies in more than {MOST_ARCHIVES_DEEP - 1} other zips or tars")
            with self.archives.opened(node, path) as (nodes, listed):
                self.take_all(nodes, f"{path}/", depth)
                self.small.choose()
        except Unreadable as cause:
            if not isinstance(cause, Damaged):
                self._over_a_limit += 1
                if self._over_a_limit > MOST_ARCHIVES_OVER_A_LIMIT:
                    raise
                self._tally, cause = tally, Damaged(f"{path} cannot be read: {cause}")
            # What was read before the trouble must not pass for the whole of it.
            while len(self.python) > known:
                self.python.popitem()
            self.small.drop(f"{path}/")
            names = (name.replace("\\", "/").rpartition("/")[2] for name in listed if is_python(name))
            self.found.unread.append(Unread(str(cause), (node.name, *names)))


def _content(node: Node) -> bytes:
    assert node.open
    with node.open() as file:
        return file.read(node.size + 1)  # never more than it declared; a zip that lied fails its checksum


def _content_or_none(node: Node) -> bytes | None:
    try:
        return _content(node)
    except (Unreadable, *DAMAGE):
        return None
