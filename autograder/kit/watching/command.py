"""`python watch.py`: the loop over saves, keys and reports."""

import argparse
import contextlib
import io
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from autograder.data.ids import ExerciseId, by_unit
from autograder.data.names import find_exercise, nearest
from autograder.errors import Unusable
from autograder.kit.checking import Kit
from autograder.kit.hints import hint
from autograder.kit.scoreboard import Line
from autograder.kit.watching.checker import Checker
from autograder.kit.watching.progress import WatchState
from autograder.kit.watching.saves import Saves
from autograder.kit.watching.screen import screen
from autograder.kit.watching.terminal import Terminal, pressed_keys

TICK_SECONDS = 0.015
_QUIT = ("q", "\x03")  # Windows passes Ctrl+C on as a key
_STEPS = {"n": 1, "p": -1}


def main(root: Path, minutes: Mapping[str, int]) -> None:
    parser = argparse.ArgumentParser(description="Checks the exercise that you are on, each time that you save.")
    parser.add_argument("name", nargs="?", help="the exercise or unit to start at; without it, the first unsolved one")
    typed = parser.parse_args().name
    try:
        saves = Saves(root)
        progress = _starting_at(typed, Kit(root))
        with contextlib.suppress(KeyboardInterrupt), contextlib.closing(Checker(root)) as checker:
            _watch(progress, saves, checker, minutes)
    except Unusable as error:
        sys.exit(Line(str(error)).fit_for(sys.stderr.encoding))


def _starting_at(typed: str | None, kit: Kit) -> WatchState:
    units = by_unit(kit.exercises)
    if not typed:
        return WatchState(kit, next(iter(kit.exercises)))
    if (unit := Path(typed).name.removesuffix(".py")) in units:
        return WatchState(kit, units[unit][0])
    if (meant := nearest(typed, [*(name.function for name in kit.exercises), *units])) in units:
        raise Unusable(f"There is no exercise or unit {typed!r}. Did you mean {meant}?")
    progress = WatchState(kit, name := find_exercise(typed, kit.exercises))
    progress.go_to(name)
    return progress


def _watch(progress: WatchState, saves: Saves, checker: Checker, minutes: Mapping[str, int]) -> None:
    terminal, hints, is_news = Terminal(), dict[ExerciseId | None, str](), True
    with pressed_keys() as keys:
        while True:
            if (files := saves.new_files()) is not None:
                progress.saved(Kit(progress.kit.root, files=files))
                is_news = True
            while not keys.empty():
                if (key := keys.get()) in _QUIT:
                    return
                if key in _STEPS:
                    progress.step(_STEPS[key])
                elif key == "h" and progress.current:
                    hints = {progress.current: _next_hint(progress.current, progress.kit.root)}
                is_news = True
            if checker.is_free and (job := progress.next_job()):
                checker.ask(job)
            if report := checker.report(progress.kit, TICK_SECONDS):
                progress.add(report)
            if report or is_news:
                is_news, width = False, shutil.get_terminal_size().columns - 1
                is_on_the_way = progress.next_job() and not (report and report.in_full)
                if terminal.redraws or not is_on_the_way:
                    terminal.show(screen(progress, minutes, hints.get(progress.current, ""), width, terminal.coloured))


def _next_hint(name: ExerciseId, root: Path) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as text:
        hint(name, root=root, again="press h")
    return text.getvalue()
