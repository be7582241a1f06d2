"""What nbgrader would hand out of a model answer, since it strips only the text of a notebook's cells."""

import html
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from nbgrader.utils import find_all_files

from autograder.errors import Unusable
from rnnlab.nbgrader.assignment import Assignment
from rnnlab.nbgrader.cells import Notebook, is_answer

_KEPT_METADATA = ("nbgrader", "deletable", "editable", "tags")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".pdf")
_EXPORTS = (".html", ".pdf", ".tex", ".docx")  # a notebook's text cannot be searched for in these
_MAX_TEXT_BYTES = 20_000_000  # a larger file is data


def drop_leftovers(notebook: Notebook) -> None:
    """Take out of a stripped notebook the pictures, outputs and metadata that belonged to what was stripped."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        pasted = {name: data for name, data in cell.pop("attachments", {}).items() if _names(cell.source, name)}
        if pasted:
            cell.attachments = pasted
        if is_answer(cell):
            cell.metadata = {key: cell.metadata[key] for key in _KEPT_METADATA if key in cell.metadata}
            if cell.cell_type == "code":
                cell.outputs = []


def hidden_pictures(release: Path, sources: Iterable[Notebook], released: Iterable[Notebook]) -> list[Path]:
    """The picture files that the source shows in its prose, and that the released notebooks never name."""
    prose = "\n".join(cell.source for each in sources for cell in each.cells if cell.cell_type == "markdown")
    left = "\n".join(cell.source for each in released for cell in each.cells)
    pictures = sorted(path for path in release.rglob("*") if path.suffix.lower() in _PICTURES and path.is_file())
    return [path for path in pictures if _names(prose, path.name) and not _names(left, path.name)]


def _names(text: str, file: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(file)}(?![\w-])", f"{text}\n{unquote(html.unescape(text))}"))


def added_texts(assignment: Assignment) -> dict[str, bytes]:
    """The instructor's own files that nbgrader hands out as they are, with those in zips. An export is refused."""
    source, given = assignment.folder("source"), assignment.settings().files
    texts: dict[str, bytes] = {}
    for path in sorted(map(Path, find_all_files(str(source), [*assignment.course.ignore, "*.ipynb"]))):
        name = path.relative_to(source).as_posix()
        if path.suffix.lower() in _EXPORTS and f"{path.name.partition('.')[0]}.ipynb" in given:
            raise Unusable(
                f"{path} looks like an export of a workbook, model answers and all, and nbgrader would hand it out. "
                "Move it away or, if it holds no answers, rename it."
            )
        if name in given:
            continue
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                members = [each for each in archive.infolist() if each.filename.endswith((".py", ".md", ".ipynb"))]
                texts |= {f"{each.filename} (in {name})": _unescaped(archive.read(each)) for each in members}
        elif path.stat().st_size <= _MAX_TEXT_BYTES:
            texts[name] = _unescaped(path.read_bytes()) if ".ipynb" in name else path.read_bytes()
    return texts


def _unescaped(data: bytes) -> bytes:
    """Without the marks between the lines of a notebook's JSON, so that a sentence can be found in a backup of one."""
    return re.sub(rb'\\n(",)?', b" ", data)
