"""Gathers a submission's written answers from all its notebooks and exports, with their pictures."""

import base64
import binascii
import hashlib
import itertools
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from autograder.judge import (
    PICTURE,
    ExerciseId,
    Ground,
    Hold,
    Release,
    SavedCell,
    as_markdown,
    cells_of_export,
    is_export,
    is_python,
    text_of_script,
    without_setup,
)
from rnnlab.intake.handed_in import HandedIn
from rnnlab.intake.loose_answers import may_be_an_answer, numbered, passages_in, passages_of_files, unread_papers
from rnnlab.intake.notebook_files import MOST_LINES, SUFFIX, cells_in
from rnnlab.intake.released import Released, released

MOST_CHARACTERS, MOST_PICTURES, MOST_LOOSE_FILES = 50_000, 100, 20
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif", b"RIFF": "webp"}


@dataclass
class WrittenAnswers:
    texts: dict[ExerciseId, str] = field(default_factory=dict)  # Markdown, in the course's order
    holds: list[Hold] = field(default_factory=list)  # on questions, so they matter only where those count
    files: dict[str, bytes] = field(default_factory=dict)  # that they came from, and their pictures
    loose: dict[str, str] = field(default_factory=dict)  # writing that is under no question, by path


def read_answers(release: Release, files: HandedIn) -> WrittenAnswers:
    reader = _AnswerReader(released(release), files)
    reader.read_under_questions()
    if reader.blank:
        reader.read_elsewhere()
    return reader.gathered()


class _AnswerReader:
    def __init__(self, ours: Released, files: HandedIn) -> None:
        self._ours, self._files, self._answers = ours, files, WrittenAnswers()
        self._found: dict[ExerciseId, dict[str, str]] = {question: {} for question in ours.questionnaire.prompts}
        self._loose: list[tuple[str, str]] = []  # passages under no question, each with its path
        self._placed: set[str] = set()  # the parts of those that a label tied to a question
        self._read: set[str] = set()
        self._strays: list[str] = []  # why a question with no answer may have one
        if files.unread_notebooks:
            cause = f"written answers may be unread, since {files.unread_notebooks[0]}"
            self._hold(Ground.UNREADABLE, cause, list(self._found))

    @property
    def blank(self) -> list[ExerciseId]:
        return [question for question, texts in self._found.items() if not texts]

    def read_under_questions(self) -> None:
        for path, cells, between in _papers(self._files):
            written = self._ours.questionnaire.read(cells)
            self._read.add(path)
            self._strays += [
                f"{path} has a heading {each[:60]!r} that fits none of the questions" for each in written.strays
            ]
            for question, parts in written.answers.items():
                self._take(question, path, parts, between)
            is_own = path.endswith(SUFFIX) or not written.asked  # an export runs the course's text into the student's
            self._loose += [(path, each) for each in passages_in(written.loose, between) if is_own or numbered(each)]

    def read_elsewhere(self) -> None:
        """A question that is blank earns 0 unread, so first look wherever else its answer may be."""
        blank, files = self.blank, self._files
        self._loose += (each for each in passages_of_files(files, self._ours) if each[0] not in self._read)
        for (question, path), parts in _by_number(self._loose, list(self._found)).items():
            if question in blank:
                self._take(question, path, parts, "\n\n")
                self._placed.update(part.source for part in parts)
        unplaced = [path for path, passage in self._loose if may_be_an_answer(passage)] if self.blank else []
        self._answers.files |= {path: files[path] for path in unplaced if path in files}
        self._strays += [f"written answers may be in {path}, though not under their questions" for path in unplaced]
        if not files.unread_notebooks:  # those hold every question already
            self._strays += [
                f"written answers may be unread, since {each}" for each in unread_papers(files, self._ours)
            ]

    def gathered(self) -> WrittenAnswers:
        for question, texts in self._found.items():
            if len(rivals := _distinct(texts)) > 1:
                self._answers.texts[question] = "\n\n".join(f"[From {path}]\n\n{text}" for path, text in rivals.items())
                cause = f"{question} has different answers in {' and '.join(list(rivals)[:4])}"
                self._hold(Ground.RIVAL_FILES, cause, [question])
            elif rivals:
                [self._answers.texts[question]] = rivals.values()
        if self._strays:
            self._hold(Ground.UNREADABLE, self._strays[0], self.blank)
        self._answers.loose = self._still_loose()
        return self._answers

    def _still_loose(self) -> dict[str, str]:
        placed = {*self._placed, *self._answers.texts.values()}
        by_path: dict[str, list[str]] = {}
        for path, passage in self._loose:
            parts = numbered(passage)
            if may_be_an_answer(passage) and not (parts and all(text in placed for _, text in parts)):
                by_path.setdefault(path, []).append(passage)
        return {
            path: PICTURE.sub("[A picture]", "\n\n".join(passages)).strip()[:MOST_CHARACTERS]
            for path, passages in itertools.islice(by_path.items(), MOST_LOOSE_FILES)
        }

    def _take(self, question: ExerciseId, path: str, parts: list[SavedCell], between: str) -> None:
        pictures = _Pictures(path, self._files, self._answers.files)
        if text := as_markdown([each for part in parts for each in pictures.taken_out(part)], between):
            if len(text) > MOST_CHARACTERS:
                text = f"{text[:MOST_CHARACTERS]}\n\n[It goes on in {path}]"
            self._found[question][path] = text
            if path in self._files:
                self._answers.files[path] = self._files[path]
        if pictures.lost:
            self._hold(Ground.UNREADABLE, f"{path} has a picture in {question} that could not be kept", [question])

    def _hold(self, ground: Ground, cause: str, questions: list[ExerciseId]) -> None:
        if questions:
            self._answers.holds.append(Hold(ground, cause, tuple(questions)))


def _by_number(
    loose: list[tuple[str, str]], questions: list[ExerciseId]
) -> dict[tuple[ExerciseId, str], list[SavedCell]]:
    """By question and path. Each unit counts its questions from 1, so a number that several have tells nothing."""
    placed: dict[tuple[ExerciseId, str], list[SavedCell]] = {}
    for path, passage in loose:
        for number, text in numbered(passage):
            if len(meant := [each for each in questions if each.function == f"question_{int(number)}"]) == 1:
                placed.setdefault((meant[0], path), []).append(SavedCell(text))
    return placed


def _papers(files: Mapping[str, bytes]) -> Iterator[tuple[str, list[SavedCell], str]]:
    """The notebooks come first, since an export has lost their pictures."""
    for path in sorted(files, key=lambda path: (not path.endswith(SUFFIX), len(path), path)):
        if path.endswith(SUFFIX):
            yield path, cells_in(files[path]), "\n\n"
        elif is_python(path) and is_export(text := without_setup(text_of_script(files[path]))):
            yield path, list(itertools.islice(cells_of_export(text), MOST_LINES)), "\n"


def _distinct(texts: dict[str, str]) -> dict[str, str]:
    """An export of a notebook has the same answer, though it is laid out otherwise."""
    first: dict[str, str] = {}
    for path, text in texts.items():
        first.setdefault(re.sub(r"[\s#`]", "", text), path)
    return {path: texts[path] for path in first.values()}


class _Pictures:
    """Puts a line that names its file in the place of each picture."""

    def __init__(self, path: str, files: Mapping[str, bytes], kept: dict[str, bytes]) -> None:
        self._path, self._files, self._kept = path, files, kept
        self.lost = False

    def taken_out(self, part: SavedCell) -> Iterator[SavedCell]:
        unused = dict(part.pictures)

        def named(match: re.Match[str]) -> str:
            link = match[1] or match[2]
            name = unquote(link.removeprefix("attachment:"))
            unused.pop(name, None)
            return self._line(part.pictures.get(name, link))

        yield part if part.is_code else replace(part, source=PICTURE.sub(named, part.source))
        yield from (SavedCell(self._line(link)) for link in unused.values())

    def _line(self, link: str) -> str:
        if re.match(r"https?://", link):
            return f"[Picture on the web: {link[:500]}]"
        data = self._content(link)
        kind = next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)
        if kind and len(self._kept) < MOST_PICTURES:
            name = f"picture-{hashlib.sha256(data).hexdigest()[:12]}.{kind}"
            self._kept[name] = data
            return f"[Picture: {name}]"
        self.lost = True
        what = "A picture" if link.startswith("data:") else f"The picture {link[:200]}"
        return f"[{what} could not be kept; look for it in {self._path} as it was handed in]"

    def _content(self, link: str) -> bytes:
        if not link.startswith("data:"):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(self._path), unquote(link)))
            return self._files.get(beside, b"")
        try:
            return base64.b64decode(link.partition(",")[2])
        except (binascii.Error, ValueError):
            return b""
