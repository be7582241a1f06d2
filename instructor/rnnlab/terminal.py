"""The terminal: messages, in which users' text stays text, and progress bars."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console

from autograder.judge import harmless

T = TypeVar("T")

console = Console(markup=False, highlight=False, emoji=False)
errors = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(text: str, style: str | None = None, to: Console = console) -> None:
    to.print("\n".join(map(harmless, text.split("\n"))), style=style, soft_wrap=True)


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    if not errors.is_terminal:
        yield from items
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=errors, transient=True) as progress:
        yield from progress.track(items, total, description=description)
