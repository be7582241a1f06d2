"""Shows an exercise's hints, one more each time that the student asks."""

import argparse
import hashlib
import json
import re
import shutil
import sys
import textwrap
import zipfile
from collections.abc import Iterator
from pathlib import Path

from autograder.data.ids import ExerciseId
from autograder.data.names import find_exercise, short_name
from autograder.errors import Unusable
from autograder.kit import HINTS, ROOT
from autograder.kit.bank import KitBank
from autograder.kit.checking import Kit, silenced
from autograder.kit.scoreboard import Line, next_exercise

WIDEST = 88
NONE_UNSOLVED = "All public checks pass. To see an exercise's hints anyway, give its name."
_KEPT_WHOLE = re.compile(r"`[^`]{1,40}`|\([^()]{1,24}\)|\[[^\[\]]{1,40}\]")  # a shape or a row stays on one line
_seen_here: dict[str, int] = {}  # enough for a notebook, where nothing can be saved


def hint(name: object = None, number: int | None = None, *, root: Path = ROOT, again: str = 'hint("{}")') -> None:
    """Print the next hint for an exercise, after those that you have seen. Hints cost no points.

    hint("sigmoid") shows one more each time. hint("sigmoid", 1) shows the first again.
    """
    try:
        _show(root, Path.cwd(), name, number, again)  # a notebook may unpack its kit anew for each kernel
    except Unusable as error:
        print(error, file=sys.stderr)


def has_hints(exercise: ExerciseId, root: Path = ROOT) -> bool:
    return bool(_hints(root, exercise))


def main(root: Path) -> None:
    parser = argparse.ArgumentParser(description="Shows one more hint each time. Hints cost no points.")
    parser.add_argument("name", nargs="?", help="an exercise; without it, the one that the scoreboard names next")
    parser.add_argument("number", nargs="?", type=int, help="show the hints up to this one, and no further")
    asked = parser.parse_args()
    try:
        _show(root, root, asked.name, asked.number, "python hint.py {}")
    except Unusable as error:
        sys.exit(Line(str(error)).fit_for(sys.stderr.encoding))


def _show(root: Path, workplace: Path, name: object, number: int | None, again: str) -> None:
    exercises = [each.name for each in KitBank(root).exercises]
    exercise = _next_unsolved(root) if name is None else find_exercise(str(getattr(name, "__name__", name)), exercises)
    if exercise is None:
        print(NONE_UNSOLVED)
        return
    short = short_name(exercise, exercises)
    hints = _hints(root, exercise)
    if not hints:
        print(f"{short} has no hints. Its docstring states all that is graded.")
        return
    if number is not None and number not in range(1, len(hints) + 1):
        raise Unusable(f"{short} has no hint {number!r}: the last is number {len(hints)}.")
    # Work in another folder, or with new hints, starts from the first.
    key = hashlib.sha256(ascii([str(workplace.resolve()), exercise, hints]).encode()).hexdigest()[:16]
    seen = _recall(key)
    shown = int(number or min(seen + 1, len(hints)))
    saved = _remember(key, max(seen, shown))
    if shown == len(hints):
        ending = "That was the last hint."
    elif saved:
        ending = f"Try it first. For {'the next hint' if shown >= seen else 'the others'}: {again.format(short)}"
    else:
        ending = f"Try it first. For the next hint, ask again with the number {shown + 1} after the name."
    for line in [*_page(short, hints, shown), ending]:
        print(Line(line).fit_for(getattr(sys.stdout, "encoding", None) or "utf-8"))


def _next_unsolved(root: Path) -> ExerciseId | None:
    with silenced():
        kit = Kit(root)
        return next_exercise([kit.mark(name) for name in kit.exercises])


def _hints(root: Path, exercise: ExerciseId) -> list[str]:
    """Each has its title on the first line."""
    if not (root / HINTS).is_file():
        return []
    with zipfile.ZipFile(root / HINTS) as archive:
        return json.loads(archive.read("hints.json")).get(exercise, [])


def _page(name: str, hints: list[str], shown: int) -> Iterator[str]:
    width = min(max(shutil.get_terminal_size().columns - 1, 40), WIDEST)
    for position, text in enumerate(hints[:shown], 1):
        title, *lines = text.split("\n")
        yield f"{name}, hint {position} of {len(hints)}: {title}"
        for line in lines:
            yield from _wrapped(line, width)
        yield ""


def _wrapped(line: str, width: int) -> list[str]:
    if not line or line.startswith(("    ", "|")):  # laid out by its author
        return [f"  {line}".rstrip()]
    bullet = re.match(r" *(?:[-*+]|\d+[.)]) +|", line)
    hanging = " " * (2 + (bullet.end() if bullet else 0))
    glued = _KEPT_WHOLE.sub(lambda found: found[0].replace(" ", "\xa0"), line)
    lines = textwrap.wrap(
        glued, width, initial_indent="  ", subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
    return [each.replace("\xa0", " ") for each in lines]


def _progress_file(key: str) -> Path:
    """Outside the kit, which may be read-only, and which some students hand in whole."""
    return Path.home() / ".cache" / "rnnlab" / f"hints-{key}"


def _recall(key: str) -> int:
    try:
        return max(int(_progress_file(key).read_text()), _seen_here.get(key, 0))
    except (OSError, RuntimeError, ValueError):
        return _seen_here.get(key, 0)


def _remember(key: str, seen: int) -> bool:
    _seen_here[key] = seen
    try:
        _progress_file(key).parent.mkdir(parents=True, exist_ok=True)
        _progress_file(key).write_text(str(seen))
    except (OSError, RuntimeError):  # the latter if there is no home folder
        return False
    return True
