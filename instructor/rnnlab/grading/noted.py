"""What the marking desk has saved and not yet published: whose marks, and how things stood when each row was written.

So a row is about the work that its marker saw, even if `grade` brings other work before the row is first applied.
"""

from pathlib import Path

import msgspec

from autograder.judge import from_json, to_json
from rnnlab.files import write_file
from rnnlab.grading.history import Basis, History
from rnnlab.grading.overrides import Overrides

FILE = ".rnnlab-noted.json"


class Noted(msgspec.Struct):
    change: int  # the last one that concerns this student, by its number in the desk's log
    rows: dict[str, Basis] = {}


def read_noted(folder: Path) -> dict[str, Noted]:
    try:
        return from_json((folder / FILE).read_bytes(), dict[str, Noted])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}


def write_noted(folder: Path, noted: dict[str, Noted]) -> None:
    if noted:
        write_file(folder / FILE, to_json(noted))
    else:
        (folder / FILE).unlink(missing_ok=True)


def apply_noted(history: History, noted: dict[str, Noted], overrides: Overrides) -> None:
    """Give the history what the desk noted of each row, unless the row has been edited since."""
    for name, basis in noted[history.student].rows.items() if history.student in noted else ():
        given = overrides.get(basis.whose or history.student)
        if given and given.rows.get(name) == basis.row:
            history.rows[name] = basis
