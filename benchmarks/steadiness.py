"""Grades a class that is slow in many ways, on a quiet machine and beside eight busy processes, and compares the bytes.

Run: python -m benchmarks.steadiness
"""

import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.synthetic_class import synthetic_class
from rnnlab.files import read_tree, write_tree
from tests.support import CORE, edited, rnnlab, solved, write

BUSY_PROCESSES = 8
_BY_TRIAL = """def last_nonzero_step(w, dtype):
    return max(step for step in range(1800) if np.dtype(dtype).type(gradient_factor(w, step)) != 0)"""


def slow_students() -> dict[str, dict[str, str]]:
    right = solved(CORE)
    by_trial = edited(right, "gradients.last_nonzero_step", whole=_BY_TRIAL)
    return {
        "leans on a wrong helper": edited(by_trial, "gradients.gradient_factor", first="steps += 1"),
        "prints": edited(right, "cells.rnn_step", first="for row in x: print(f'{x} {h} {row}')"),
        "dozes": edited(right, "cells.rnn_step", first="import time; time.sleep(0.01)"),
        "hangs": edited(right, "cells.sigmoid", first="while True: pass"),
        "hangs on an edge": edited(right, "gradients.gradient_factor", first="while steps == 0: pass"),
        "crashes on an edge": edited(right, "gradients.gradient_factor", first="import os; steps or os._exit(1)"),
        "threads": edited(right, "cells.readout", first="import threading; threading.Thread(target=int).start()"),
        "too slow": edited(right, "cells.lstm_step", first="import time; time.sleep(1)"),
        "sleeps everywhere": {
            name: text.replace("\n    return ", "\n    __import__('time').sleep(999)\n    return ")
            for name, text in right.items()
        },
    }


def graded(folder: Path, name: str) -> dict[str, bytes]:
    started = time.monotonic()
    rnnlab("grade", folder / "release", folder / "class", "--out", folder / name)
    print(f"{name}: {time.monotonic() - started:.0f} s")
    return read_tree(folder / name, "**/*")


def main(folder: Path) -> int:
    rnnlab("release", folder / "release", "--seed", 0)
    for student, files in slow_students().items():
        write(folder / "class" / student, files)
    for student, modules in synthetic_class(folder / "release", 11, 0).items():
        write_tree(folder / "class" / student, {f"{unit}.py": text.encode() for unit, text in modules.items()})
    quiet = graded(folder, "quiet")
    with ExitStack() as running:
        for _ in range(BUSY_PROCESSES):
            running.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        busy = graded(folder, "busy")
    for row in quiet["grades.csv"].decode().splitlines()[1:]:
        print(*row.split(",")[:2], "held" * (not row.endswith(",")))
    differing = sorted(name for name in quiet | busy if quiet.get(name) != busy.get(name))
    print(f"{len(differing)} of {len(quiet)} files differ", *differing, sep="\n")
    return bool(differing)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
