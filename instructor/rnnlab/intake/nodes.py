"""Files and folders that look the same on disk and in an archive. Nothing is listed or opened until it is asked for."""

import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, cast

FOLDER, FILE, LINK, SPECIAL = "folder", "file", "link", "device or pipe"
TAR = re.compile(r"\.(?:tar|(?:tar\.|t)(gz|bz2|xz))$", re.IGNORECASE)
_ENCRYPTED, _UTF_8_NAME, _DEFLATE64 = 0x1, 0x800, 9


class Unreadable(Exception):
    """One student's submission cannot be read. The message names the cause."""


@dataclass(frozen=True)
class Node:
    name: str
    kind: str
    size: int = 0
    children: Callable[[], list["Node"]] = list
    open: Callable[[], IO[bytes]] | None = None
    path: Path | None = None  # None within an archive

    @property
    def is_zip(self) -> bool:
        return self.kind == FILE and self.name.lower().endswith(".zip")

    @property
    def is_archive(self) -> bool:
        return self.is_zip or (self.kind == FILE and bool(TAR.search(self.name)))


def is_environment(nodes: list[Node]) -> bool:
    """Whether these are the entries of a virtual environment."""
    return any(node.name in ("pyvenv.cfg", "conda-meta") for node in nodes)


def on_disk(path: Path) -> Node:
    name = os.fsencode(path.name).decode(errors="replace")
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Node(name, FOLDER, children=lambda: list(map(on_disk, sorted(path.iterdir()))), path=path)
    if stat.S_ISREG(status.st_mode):
        return Node(name, FILE, status.st_size, open=partial(_open_plainly, path), path=path)
    return Node(name, LINK if stat.S_ISLNK(status.st_mode) else SPECIAL, path=path)


def _open_plainly(path: Path) -> IO[bytes]:
    """Should the file have become a link or a pipe since it was listed, it is neither followed nor waited for."""
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def in_zip(archive: zipfile.ZipFile) -> list[Node]:
    """What lies at the top of the zip."""
    members = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF_8_NAME:
            with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so
                name = name.encode("cp437").decode()
        kind = LINK if stat.S_ISLNK(info.external_attr >> 16) else FILE
        size = max(info.file_size, info.compress_size)
        members.append((_tidy(name), Node("", kind, size, open=partial(open_member, archive, info))))
    return _level(members)


def in_tar(archive: tarfile.TarFile) -> list[Node]:
    members = []
    for info in archive.getmembers():
        kind = FILE if info.isfile() else LINK if info.issym() or info.islnk() else SPECIAL
        opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
        members.append((_tidy(info.name + "/" * info.isdir()), Node("", kind, info.size, open=opener)))
    return _level(members)


def _tidy(path: str) -> str:
    *folders, last = path.replace("\\", "/").split("/")
    return "/".join([*(part for part in folders if part not in ("", ".")), last])


def _level(members: list[tuple[str, Node]]) -> list[Node]:
    nodes: list[Node] = []
    folders: dict[str, list[tuple[str, Node]]] = {}
    for path, node in members:
        name, slash, rest = path.partition("/")
        if name and slash:
            folders.setdefault(name, []).append((rest, node))
        elif name:
            nodes.append(replace(node, name=name))
    nodes += [Node(name, FOLDER, children=partial(_level, inside)) for name, inside in folders.items()]
    return sorted(nodes, key=lambda node: node.name)


def open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise Unreadable("it is encrypted; zip it without a password")
    # Only these two can be unpacked a bounded piece at a time.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = "Deflate64" if info.compress_type == _DEFLATE64 else "an unusual method"
        raise Unreadable(f"it is packed by {method}; zip it with the usual one, Deflate")
    return archive.open(info)
