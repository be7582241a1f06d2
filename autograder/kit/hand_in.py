"""Checks the student's work, warns of all that the grader would have to forgive, and zips it."""

import contextlib
import os
import shutil
import sys
import zipfile
from pathlib import Path

from autograder.data.status import Status
from autograder.kit.checking import Kit
from autograder.kit.scoreboard import scoreboard

ARCHIVE = "exercises.zip"


def main(root: Path) -> None:
    kit = Kit(root)
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, contextlib.redirect_stdout(nowhere):
        verdicts = [kit.check(name) for name in kit.exercises]
    *board, _ = scoreboard(verdicts, kit.notes, complete=True, width=shutil.get_terminal_size().columns)
    print(*(line.fit_for(sys.stdout.encoding) for line in board), sep="\n")
    if kit.modules.undecided:
        sys.exit("Nothing was zipped: keep one file for each unit, under its own name, and run this again.")
    with zipfile.ZipFile(root / ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in kit.files.items():
            archive.writestr(name, data)
    unsolved = sum(verdict.result.status is not Status.PASSED for verdict in verdicts)
    print(f"Wrote {ARCHIVE}. Upload that file" + (f", or keep working: {unsolved} unsolved." if unsolved else "."))
