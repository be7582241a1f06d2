"""Reads a course's nbgrader_config.py as nbgrader does, and adds our lines to it."""

import io
import logging
import re
from contextlib import redirect_stdout
from pathlib import Path

from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import chdir

from autograder.errors import Unusable
from rnnlab.files import write_file

CONFIG = "nbgrader_config.py"

_PLUG = re.compile(rb"^([ \t]*from )\w+(\.nbgrader import plug_in\b)", re.MULTILINE)  # format 1 named another package
_FORMAT_1_MESSAGE = b'print(f"rnnlab is not installed beside nbgrader, so its assignments cannot be graded: {error}")'
_MESSAGE = """\
print(f"rnnlab cannot be loaded, so its assignments cannot be graded: {error}")
    print("Install rnnlab beside nbgrader if it is missing, and run `rnnlab nbgrader` again.")"""
_LINES = f"""
# Added by `rnnlab nbgrader`: rnnlab grades the assignments in rnnlab-private/, and keeps all others from their answers.
try:
    from rnnlab.nbgrader import plug_in
except ImportError as error:
    {_MESSAGE}
else:
    plug_in(get_config())
"""
_NEW = """\
import os

c = get_config()

c.CourseDirectory.course_id = {course_id!r}
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
"""


def read_course(folder: Path) -> CourseDirectory:
    """The course that nbgrader works on when it is run in this folder, once the folder has a configuration."""
    folder = folder.resolve()  # since the working folder changes below
    app = NbGrader(raise_config_file_errors=True)
    app.log = logging.Logger("silent", logging.CRITICAL + 1)
    with chdir(str(folder)), redirect_stdout(io.StringIO()):  # old lines of ours would say that we are absent
        try:
            app.initialize([])
        except (Exception, SystemExit) as error:  # the configuration is code, and may raise anything
            cause = error.__context__ if isinstance(error, SystemExit) and error.__context__ else error
            raise Unusable(f"nbgrader cannot load the {CONFIG} of {folder}: {type(cause).__name__}: {cause}") from None
        course = app.coursedir
        course.root = course.root if (folder / CONFIG).exists() else str(folder)  # the default is the working folder
    return course


def plug_into(folder: Path, course: CourseDirectory, new: bool) -> list[Path]:
    """Add our lines where the commands are run, and in the course's root. Return the files that had older lines."""
    updated = []
    if not (folder / CONFIG).exists():
        course_id = course.course_id or (re.sub(r"[^\w.-]+", "-", folder.name) if new else "")
        (folder / CONFIG).write_text(_NEW.format(course_id=course_id), encoding="utf-8")
    for path in sorted({(folder / CONFIG).resolve(), Path(course.root, CONFIG).resolve()}):
        before = path.read_bytes() if path.exists() else b""
        after, found = _PLUG.subn(rb"\1rnnlab\2", before)
        if not found:
            with path.open("ab") as file:
                file.write(_LINES.encode())
        elif after != before:
            write_file(path, after.replace(b"\n    " + _FORMAT_1_MESSAGE, b"\n    " + _MESSAGE.encode()))
            updated.append(path)
    return updated
