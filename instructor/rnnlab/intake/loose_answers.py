"""Finds a student's writing that is under no question: in a notebook from scratch, a script, or a file of its own."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from autograder.judge import SavedCell, is_python, text_of_script
from rnnlab.intake.handed_in import HandedIn
from rnnlab.intake.released import Released

_LABEL = re.compile(r"^[#*_> \t]{0,20}(?:question|answer|q)[ _.]?(\d{1,3})(?!\w|\.\d)[*_:.) \t-]*", re.I | re.M)
_TEXTS = {".md", ".markdown", ".rst", ".tex", ".txt"}
_PAPERS = {".doc", ".docx", ".heic", ".htm", ".html", ".jpeg", ".jpg", ".odt", ".pages", ".pdf", ".rtf"}
_OF_A_PROJECT = ("license", "readme", "requirements")
_FEWEST_WORDS = 8  # a title or a name has fewer


def numbered(passage: str) -> list[tuple[str, str]]:
    """What follows each label such as `Q2:` or `## Question 2`, with its number."""
    _, *parts = _LABEL.split(passage)
    return [(number, text.strip()) for number, text in zip(parts[::2], parts[1::2], strict=True) if text.strip()]


def may_be_an_answer(passage: str) -> bool:
    return len(passage.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS or bool(numbered(passage))


def passages_in(cells: Iterable[SavedCell], between: str) -> Iterator[str]:
    for is_code, run in itertools.groupby(cells, key=lambda cell: cell.is_code):
        text = between.join(cell.source for cell in run)
        yield from _labelled_remarks(text) if is_code else [text]


def passages_of_files(files: HandedIn, ours: Released) -> Iterator[tuple[str, str]]:
    """Of scripts, text files and documents, each with its path."""
    for path, data in sorted(files.items()):
        name = PurePosixPath(path.lower())
        if is_python(path) and not ours.has(text := text_of_script(data)):
            yield from ((path, passage) for passage in _labelled_remarks(text))
        elif name.suffix in _TEXTS and data not in ours.files:
            text = text_of_script(data)
            if not name.name.startswith(_OF_A_PROJECT) or numbered(text):
                yield path, text
    yield from files.texts.items()


def unread_papers(files: HandedIn, ours: Released) -> list[str]:
    """What may hold writing that only a person can read, each as a clause."""
    papers = (path for path in files.others if PurePosixPath(path.lower()).suffix in _PAPERS)
    unread = [path for path in papers if path not in files.texts and files.get(path) not in ours.files]
    return [*(each.cause for each in files.unread), *(f"{path} is not searched for them" for path in unread)]


def _labelled_remarks(code: str) -> Iterator[str]:
    """Top-level comments and strings. Without a label they are about the code."""
    comments = (re.sub(r"(?m)^#+ ?", "", run) for run in re.findall(r"(?m)(?:^#.*\n?)+", code))
    strings = code.split('"""')
    alone = (text for above, text in zip(strings[::2], strings[1::2], strict=False) if above[-1:] in ("", "\n"))
    return (text for text in itertools.chain(comments, alone) if numbered(text))
