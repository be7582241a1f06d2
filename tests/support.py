"""What the tests and the benchmarks share: the real command, and submissions made from the reference."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.proof import edits

ROOT = Path(__file__).resolve().parent.parent
CORE = ("cells", "parameters", "gradients", "embeddings", "padding", "sampling")
SMALL = ("cells", "parameters")


def rnnlab(*arguments: object, status: int | None = 0, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run the command. `status=None` accepts any exit status."""
    command = [sys.executable, "-m", "rnnlab", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def solved(units: Iterable[str] = SMALL, folder: str = "solutions") -> dict[str, str]:
    """Module texts by file name."""
    return {f"{unit}.py": (ROOT / folder / f"{unit}.py").read_text() for unit in units}


def edited(
    files: dict[str, str],
    exercise: str,
    old: str = "",
    new: str = "",
    *,
    first: str | None = None,
    whole: str | None = None,
) -> dict[str, str]:
    """The files with one exercise changed: some text replaced, code put `first` in its body, or the `whole` of it."""
    unit, function = exercise.split(".")
    before, text, after = edits.split(files[f"{unit}.py"], function)
    if whole is not None:
        text = whole + "\n"
    elif first is not None:
        head, body = text.split(":\n", 1)
        text = head + ":\n" + "".join(f"    {line}\n" for line in first.splitlines()) + body
    else:
        assert old and old in text
        text = text.replace(old, new)
    return files | {f"{unit}.py": before + text + after}


def write(folder: Path, files: Mapping[str, str | bytes]) -> Path:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_result(out: Path, student: str) -> dict[str, Any]:
    return json.loads((out / "results" / f"{student}.json").read_text())


def lost(result: dict[str, Any]) -> dict[str, Any]:
    """The exercises that did not get full marks, by name."""
    return {each["name"]: each for each in result["exercises"] if each["score"] < each["max_score"]}


def snapshot(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_for(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def processes_marked(mark: str | Path) -> list[str]:
    """The processes whose environment holds this text."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            found += [environment.parent.name] * (os.fsencode(mark) in environment.read_bytes())
    return found
