"""Experiments that run on a set of exercise modules, and what they share: tables, plots and progress."""

import importlib
import os
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T")

QUICK = os.environ.get("RNNLAB_QUICK") == "1"  # keeps training tiny, to see only that everything runs

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"
GREY = "#666666"
CELL_COLOURS = {"rnn": ORANGE, "gru": GREEN, "lstm": BLUE}

_BAR = 20
_SECONDS_BETWEEN_UPDATES = 0.25


class CannotRun(Exception):
    """An input, a download or a library is missing or unusable. The message says which, and what to do."""


def load(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")


def how_to_install(error: ModuleNotFoundError) -> str:
    module = (error.name or "").partition(".")[0]
    package = {"sklearn": "scikit-learn"}.get(module, module)
    return f"needs {package}, which is not installed: python -m pip install {package}" if module else f"stops: {error}"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. Floats get four decimals, and a column that starts with a number is set to the right."""
    body = [[_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    sides = [">" if body and body[0][column].lstrip("+-")[:1].isdigit() else "<" for column in range(len(header))]
    print(title)
    for row in (header, ["-" * width for width in widths], *body):
        cells = (f"{text:{side}{width}}" for text, side, width in zip(row, sides, widths, strict=True))
        print("  " + "  ".join(cells).rstrip())
    print()


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    text = f"{value:,}" if type(value) is int else str(value)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def progress(items: Collection[T], label: str) -> Iterator[T]:
    """Go through the items under a bar that is wiped at the end. A log file gets one line instead. Do not nest bars."""
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # a notebook paints stderr red
    if stream is sys.stderr and not stream.isatty():
        print(f"{label} ...", file=stream, flush=True)
        yield from items
        return
    started = shown = time.monotonic()
    width = 0
    try:
        for done, item in enumerate(items):
            now = time.monotonic()
            if not done or now - shown > _SECONDS_BETWEEN_UPDATES:
                left = f", about {(now - started) * (len(items) - done) / done:.0f} s left" if done else ""
                line = f"{label} [{'#' * (_BAR * done // len(items)):-<{_BAR}}] {done} of {len(items)}{left}"
                shown, width = now, max(width, len(line))
                print(f"\r{line:<{width}}", end="", file=stream, flush=True)
            yield item
    finally:
        print(f"\r{'':<{width}}\r", end="", file=stream, flush=True)


def panels(columns: int = 1, rows: int = 1, *, width: float | None = None, height: float = 3.6, **options: Any) -> Any:
    """A new figure in the course's style. Returns its axes as `plt.subplots` does. Its sizes are in inches."""
    from matplotlib import pyplot

    pyplot.rcParams.update(
        {
            "axes.prop_cycle": pyplot.cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "figure.facecolor": "white",
            "legend.fontsize": 9,
            "legend.frameon": False,
            "lines.linewidth": 1.8,
        }
    )
    size = (width or (7.5 if columns == 1 else 10.5), height)
    return pyplot.subplots(rows, columns, figsize=size, layout="constrained", **options)[1]
