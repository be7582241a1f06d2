"""An assignment's instructions, as one text that needs no other file."""

import mimetypes
import re
from base64 import b64encode
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from autograder.proof import nearest
from rnnlab.assignment.file import AssignmentFile, read_small_text

MAX_PICTURE_BYTES = 2 * 2**20

_FILE_NAME = re.compile(r"[\w./\\-]*\w|\S+\.[a-z]{2,8}|.+\.(?:md|markdown|txt)", re.IGNORECASE | re.ASCII)
_TEXT_FILES = (".md", ".markdown", ".txt", "")
# Code, which stays as it is; or what opens a picture, and its path unless that is an address.
_PICTURE = re.compile(r"""(```.*?```|`[^`\n]*`)|(!\[[^]\n]*\]\(|<img\s[^>]*?src=["'])(?!\w+:)([^)"'\n]+)""", re.DOTALL)


def read_instructions(file: AssignmentFile) -> str:
    """The key holds the text itself, or the name of a Markdown file beside the assignment file."""
    given, folder = file.terms.instructions, (file.path or Path()).parent
    may_be_a_name = len(given.encode()) <= 250 and "://" not in given
    if not (may_be_a_name and (_FILE_NAME.fullmatch(given) or (folder / given).is_file())):
        return _with_pictures(file, given, folder)
    path = _existing(file, folder, given)
    if path.suffix.lower() not in _TEXT_FILES:
        raise file.fault("instructions", f"{given} cannot be shown in a README. Save it as Markdown, or link to it.")
    return _with_pictures(file, read_small_text(path).strip(), path.parent)


def _existing(file: AssignmentFile, folder: Path, name: str) -> Path:
    path = folder / PureWindowsPath(name).as_posix()
    beside = {each.name: each for each in path.parent.glob("*") if each.is_file() and each.suffix != ".toml"}
    alike = [each for each in beside.values() if each.name.lower() == path.name.lower()]  # as on Windows and macOS
    if found := beside.get(path.name) or (alike[0] if len(alike) == 1 else None):
        return found
    advice = f" Did you mean {meant}?" if (meant := nearest(path.name, beside)) else ""
    raise file.fault("instructions", f"the instructions need the file {path}, which is not there.{advice}")


def _with_pictures(file: AssignmentFile, text: str, folder: Path) -> str:
    def embedded(found: re.Match[str]) -> str:
        code, opening, name = found.groups()
        if code:
            return code
        path = _existing(file, folder, unquote(name.rstrip()))
        kind = mimetypes.guess_type(path.name)[0] or ""
        if not kind.startswith("image/") or path.stat().st_size > MAX_PICTURE_BYTES:
            raise file.fault("instructions", f"the instructions show {path}, which is no picture of up to 2 MB.")
        return opening + name.replace(name.rstrip(), f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}")

    return _PICTURE.sub(embedded, text)
