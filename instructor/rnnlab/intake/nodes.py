"""Files and folders that look the same on disk and in a zip. Nothing is listed or opened until it is asked for."""

import os
import stat
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

FOLDER, FILE, LINK, SPECIAL = "folder", "file", "link", "device or pipe"
_ENCRYPTED, _UTF_8_NAME = 0x1, 0x800


class Unreadable(Exception):
    """One student's submission cannot be read. The message names the cause."""


@dataclass(frozen=True)
class Node:
    name: str
    kind: str
    size: int = 0
    children: Callable[[], list["Node"]] = list
    open: Callable[[], IO[bytes]] | None = None
    path: Path | None = None  # None within a zip

    @property
    def is_zip(self) -> bool:
        return self.kind == FILE and self.name.lower().endswith(".zip")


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
    return _level(archive, [(_path_of(info), info) for info in archive.infolist()])


def _path_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF_8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so
            name = name.encode("cp437").decode()
    *folders, last = name.replace("\\", "/").split("/")
    return "/".join([*(part for part in folders if part not in ("", ".")), last])


def _level(archive: zipfile.ZipFile, members: list[tuple[str, zipfile.ZipInfo]]) -> list[Node]:
    nodes: list[Node] = []
    folders: dict[str, list[tuple[str, zipfile.ZipInfo]]] = {}
    for path, info in members:
        name, slash, rest = path.partition("/")
        if name and slash:
            folders.setdefault(name, []).append((rest, info))
        elif name:
            kind = LINK if stat.S_ISLNK(info.external_attr >> 16) else FILE
            size = max(info.file_size, info.compress_size)
            nodes.append(Node(name, kind, size, open=partial(_open_member, archive, info)))
    nodes += [Node(name, FOLDER, children=partial(_level, archive, inside)) for name, inside in folders.items()]
    return sorted(nodes, key=lambda node: node.name)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise Unreadable("it is encrypted; zip it without a password")
    # Only these two can be unpacked a bounded piece at a time.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("it is packed by an unusual method; zip it with the default one, Deflate")
    return archive.open(info)
