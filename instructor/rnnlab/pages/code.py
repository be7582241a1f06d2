"""A student's code as HTML, for our pages and for nbgrader's. It needs no script, and no style but code.css."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from markupsafe import Markup

from autograder.judge import ListedLine, Listing, Repair, excerpts, part_of, wording
from rnnlab.pages.text import visible

_GAP = '<div class="code-row"><span class="margin">⋮</span></div>'


@functools.cache
def style() -> str:
    return Path(__file__).with_name("templates").joinpath("code.css").read_text("utf-8")


def listings(all_shown: Iterable[Listing]) -> Markup:
    return Markup().join(map(listing, excerpts.by_file(all_shown)))


def listing(shown: Listing, caption: str = "") -> Markup:
    rows, lines = [], shown.lines
    for index, (line, row) in enumerate(zip(lines, excerpts.pieces(lines), strict=True)):
        if index and line.number > lines[index - 1].number + 1:
            rows.append(_GAP)
        rows.append(_row(line.number, row, *(("▶", "at-fault") if line.marked else ())))
    return _figure(caption or wording.caption(shown), rows)


def marked_lines(shown: Listing, student: str) -> Markup:
    lines = [line for line in shown.lines if line.marked]
    rows = [_row(line.number, excerpts.pieces([line])[0], "▶", "at-fault") for line in lines]
    return _figure(f"{part_of(shown.file, shown.cell)} of {student}", rows) if lines else Markup()


def repairs(edits: Sequence[Repair], student: str | None = None) -> Markup:
    """For the instructor alone."""
    rows = []
    for edit in edits:
        start = _in_common(edit.before, edit.after)
        end = _in_common(edit.before[start:][::-1], edit.after[start:][::-1])
        for text, sign, role in ((edit.before, "−", "at-fault"), (edit.after, "+", "mended")):
            lines = _lines_of(text, edit.line, start, len(text) - end)
            rows += [
                _row(line.number, row, sign, role) for line, row in zip(lines, excerpts.pieces(lines), strict=True)
            ]
    files = " and ".join(dict.fromkeys(part_of(edit.file, edit.cell) for edit in edits))
    whose = f"{files} of {student}" if student else f"{files} (students do not see this)"
    return _figure(f"An edit that mends {whose}", rows)


def snippet(lines: Sequence[str]) -> Markup:
    """Folded away. One click selects all of it."""
    markup = Markup('<details class="snippet"><summary>{}</summary><pre class="to-paste">{}\n</pre></details>')
    return markup.format(wording.SEE_IT_AGAIN, "\n".join(lines))


def _in_common(one: str, other: str) -> int:
    """The length of the start that they share, in whole words."""
    pairs = zip(*(re.findall(r"\w+|\W", text) for text in (one, other)), strict=False)
    return sum(len(word) for word, _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))


def _lines_of(text: str, first: int, start: int, end: int) -> list[ListedLine]:
    """With the characters from `start` to `end` marked."""
    lines = []
    for number, line in enumerate(text.split("\n") if text else [], first):
        lines.append(ListedLine(number, line, True, (start, end)))
        start, end = start - len(line) - 1, end - len(line) - 1
    return lines


def _figure(caption: str, rows: Iterable[str]) -> Markup:
    head = f"<figcaption><code>{escape(str(visible(caption)))}</code></figcaption>"
    return Markup(f'<figure class="listing">{head}{"".join(rows)}</figure>')


def _row(number: int, row: excerpts.Row, sign: str = "", role: str = "") -> str:
    """Outside a <pre>, nbconvert would shrink an indent to one space."""
    margin = f'<span class="margin">{f"<b>{sign}</b>" if sign else ""}{number:d}</span>'
    return f'<div class="code-row{f" {role}" if role else ""}">{margin}<pre>{_spans(tuple(row))}</pre></div>'


@functools.lru_cache(maxsize=20_000)
def _spans(row: tuple[excerpts.Piece, ...]) -> str:
    markup = ""
    for text, kind, at_fault in row:
        span = f'<span class="code-{kind}">{escape(text)}</span>' if kind else escape(text)
        markup += f"<mark>{span}</mark>" if at_fault else span
    return markup.replace("</mark><mark>", "")
