"""Reads what is worth showing from a student's notebooks, and trusts none of it."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
from nbformat import NotebookNode
from nbformat.v4 import new_output

from autograder.judge import is_junk

_MAX_BYTES = 50_000_000
_MAX_NOTEBOOKS = 100
_MAX_CELLS = 1000
_MAX_TEXT = 50_000
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")
_CHECKING = re.compile(
    r"(?<![\w.])check\s*\(|\b(standing|workbook\.check)\s*\(|\b(pytest|py\.test|hand_in|validate\s+\S+\.ipynb)\b"
)
_LEFT_OUT = "(The saved output of the public checks is left out. The marks on this page are the ones that count.)"

Text = str | list[str]


class _Output(msgspec.Struct):
    output_type: str
    text: Text = ""
    data: dict[str, Any] = {}
    ename: str = ""
    evalue: str = ""


class StudentCell(msgspec.Struct):
    cell_type: str
    source: Text
    id: str = ""
    metadata: dict[str, Any] = {}
    outputs: list[_Output] = []
    attachments: dict[str, dict[str, Text]] = {}

    @property
    def grade_id(self) -> str:
        role = self.metadata.get("nbgrader")
        return str(role.get("grade_id", "")) if isinstance(role, dict) else ""

    @property
    def text(self) -> str:
        return shortened("".join(self.source))

    def pictures(self) -> dict[str, dict[str, str]]:
        return {name: _pictures(kinds) for name, kinds in self.attachments.items()}

    def plain_outputs(self, released_source: str = "") -> list[NotebookNode]:
        """Its pictures and its plain text. A saved verdict is left out: it would stand under another mark."""
        kept, verdict = [], _CHECKING.search(f"{self.text}\n{released_source}")
        for output in self.outputs:
            error = output.ename and f"{output.ename}: {output.evalue}"
            if pictures := _pictures(output.data):
                kept.append(new_output("display_data", pictures))
            elif verdict:
                continue
            elif text := "".join(output.text) or _joined(output.data.get("text/plain")) or error:
                kept.append(new_output("stream", text=shortened(text)))
        return kept + [new_output("stream", text=_LEFT_OUT)] * bool(verdict and len(kept) < len(self.outputs))


def shortened(text: str) -> str:
    whole = text[:_MAX_TEXT].encode(errors="replace").decode()  # JSON can hold half a surrogate pair
    return whole + "\n… (cut short)" * (len(text) > _MAX_TEXT)


def notebook_paths(files: list[Path]) -> list[Path]:
    """The notebooks among a submission's files, the outermost first."""
    paths = [path for path in files if path.suffix.lower() == ".ipynb"]
    return sorted(paths, key=lambda path: (len(path.parts), path))[:_MAX_NOTEBOOKS]


def own_files(folder: Path) -> list[Path]:
    """A submission's files, without links, caches and the kit's machinery."""
    files = []
    for path in folder.iterdir():
        if not is_junk(path.name) and not path.is_symlink():
            files += own_files(path) if path.is_dir() else [path] * path.is_file()
    return files


def read_cells(path: Path) -> list[StudentCell] | None:
    """The cells that are well formed. None if the file is no notebook."""
    try:
        entries = json.loads(path.read_bytes())["cells"][:_MAX_CELLS] if path.stat().st_size <= _MAX_BYTES else None
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return None
    return [cell for cell in map(_cell, entries) if cell] if isinstance(entries, list) else None


def _cell(entry: Any) -> StudentCell | None:
    try:
        return msgspec.convert(entry, StudentCell)
    except (msgspec.ValidationError, UnicodeError):
        return None


def _joined(value: Any) -> str:
    return "".join(map(str, value)) if isinstance(value, str | list) else ""


def _pictures(data: dict[str, Any]) -> dict[str, str]:
    found = {kind: data.get(kind) for kind in ("image/png", "image/jpeg", "image/gif")}
    texts = {kind: value if isinstance(value, str) else _joined(value) for kind, value in found.items()}
    return {kind: text.replace("\n", "") for kind, text in texts.items() if _BASE64.fullmatch(text)}
