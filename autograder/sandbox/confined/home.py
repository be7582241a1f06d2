"""Makes the scratch folder look like the student's kit: their files are in exercises/, and /tmp leads there too."""

import builtins
import functools
import io
import os
import pwd
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

_IN_TMP = re.compile(r"(?:/var)?/tmp/+([^/]+)(/.*)?", re.DOTALL)
_WITH_A_PATH = ("open", "mkdir", "rmdir", "remove", "unlink", "stat", "lstat", "listdir", "scandir", "chdir")
_WITH_TWO_PATHS = ("rename", "replace")


def lay_out(files: Mapping[str, bytes], on_error: Callable[[OSError], None]) -> None:
    for name, data in files.items():
        try:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(data)
        except OSError as error:  # a name that this file system refuses costs that file alone
            on_error(error)


def redirect_tmp() -> None:
    """This allows nothing: it turns a path that the kernel would refuse into one within the scratch folder."""
    scratch, exists = os.getcwd(), functools.partial(os.access, mode=os.F_OK)  # noqa: PTH109

    def moved(path: Any) -> Any:
        match = _IN_TMP.fullmatch(str(path)) if isinstance(path, (str, os.PathLike)) else None
        if not match or match[0].startswith(scratch) or scratch.startswith(f"{match[0]}/"):
            return path
        inside = f"{scratch}/{match[1]}"
        is_anothers = match[2] and not exists(inside) and exists(match[0][: match.end(1)])
        return path if is_anothers else inside + (match[2] or "")

    def redirected(function: Callable[..., Any], paths: int = 1) -> Any:
        return lambda *args, **kwargs: function(*map(moved, args[:paths]), *args[paths:], **kwargs)

    builtins.open = io.open = redirected(io.open)
    for name in (*_WITH_A_PATH, *_WITH_TWO_PATHS):
        setattr(os, name, redirected(getattr(os, name), 1 + (name in _WITH_TWO_PATHS)))


def be_a_user() -> None:
    """The list of users cannot be read, so `Path.home()` and `getpass.getuser()` would raise."""
    entry = pwd.struct_passwd(("student", "", 0, 0, "", str(Path.cwd()), ""))
    pwd.getpwuid = lambda uid: entry
