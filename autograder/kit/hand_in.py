"""Checks the student's work, warns of all that the grader would have to forgive, and zips it."""

import contextlib
import os
import shutil
import sys
import zipfile
from pathlib import Path

from autograder.data.receipt import RECEIPT
from autograder.data.status import Status
from autograder.kit.checking import Kit
from autograder.kit.scoreboard import scoreboard
from autograder.runner.finding import is_python

ARCHIVE = "exercises.zip"


def main(root: Path) -> None:
    kit = Kit(root)
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, contextlib.redirect_stdout(nowhere):
        verdicts = [kit.check(name) for name in kit.exercises]
    *board, _ = scoreboard(verdicts, kit.notes, complete=True, width=shutil.get_terminal_size().columns)
    print(*(line.fit_for(sys.stdout.encoding) for line in board), sep="\n")
    if kit.modules.undecided:
        sys.exit("Nothing was zipped: mend what the notes above say, and run this again.")
    files = {name: data for name, data in kit.files.items() if is_python(name)}
    files |= {f"exercises/{name}": data for name, data in (kit.modules.data | {RECEIPT: kit.write_receipt()}).items()}
    with zipfile.ZipFile(root / ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    unsolved = sum(verdict.result.status is not Status.PASSED for verdict in verdicts)
    print(f"Wrote {ARCHIVE}. Upload that file" + (f", or keep working: {unsolved} unsolved." if unsolved else "."))
