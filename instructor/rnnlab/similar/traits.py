"""What a copy keeps: the shape of the code whatever its names and layout, the names, the words, and the mistakes."""

import builtins
import functools
import keyword
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from rnnlab.similar.lexing import CLOSING, OPENING, PROSE, LexedDefinition, LexedStatement, Token, definitions

RUN = 6  # tokens in a fingerprint
FEWEST_WORDS = 3  # in a comment or a message that counts

_KEYWORDS = frozenset(keyword.kwlist)
_LANGUAGE = _KEYWORDS | {"self", *vars(builtins)}
_NOT_CODE = ("def", "class", "import", "from", "pass")
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+")  # Chinese and Japanese put no spaces between words

Trait = str  # its first character keeps the sorts apart


class Sort(Enum):
    WHOLE = "whole"  # all of a function's statements, in any order
    SHAPE = "shape"  # of one statement
    NAMES = "names"  # a statement with the student's own names in it
    WORDS = "words"  # a comment, a line of a docstring, or a message
    MISTAKE = "mistake"


class Clue(NamedTuple):
    sort: Sort
    traits: tuple[Trait, ...]
    lines: range = range(0)
    text: str = ""  # of a mistake, for people


@dataclass
class Part:
    """A function with its helpers. Students choose anew how to write each, so each is a separate piece of evidence."""

    file: str
    name: str
    lines: list[range]  # to show: all but its docstring
    clues: list[Clue]


@dataclass
class ComparedWork:
    student: str
    texts: dict[str, str]  # by file
    team: str  # partners have the same
    parts: list[Part] = field(default_factory=list)
    files: dict[str, Trait] = field(default_factory=dict)  # the shape of each whole file

    @functools.cached_property
    def traits(self) -> frozenset[Trait]:
        of_parts = (trait for part in self.parts for clue in part.clues for trait in clue.traits)
        return frozenset(of_parts).union(self.files.values())


class TraitReader:
    """Reads students' work, and leaves out of it all that the stubs hold."""

    def __init__(self, stubs: Mapping[str, str]) -> None:
        self._names = _LANGUAGE.union(each.name for text in stubs.values() for each in definitions(text))
        self._prose = " ".join(["", *_words_in(" ".join(stubs.values())), ""])
        self._words = functools.lru_cache(maxsize=50_000)(self._own_words)
        self._given: frozenset[Trait] = frozenset()
        self._given = self.read("", stubs, {}).traits

    def read(self, student: str, texts: Mapping[str, str], mistakes: Mapping[tuple[str, str], Clue]) -> ComparedWork:
        """`mistakes` are by file and function."""
        work = ComparedWork(student, dict(texts), team=student)
        for file, text in texts.items():
            found = definitions(text)
            known = self._names.union(_imported(found)) - _assigned(found)
            parts = [self._part(file, each, known) for each in found]
            wholes = [clue.traits[0] for part in parts for clue in part.clues if clue.sort is Sort.WHOLE]
            if wholes:
                work.files[file] = _together("F", wholes)
            for name, part in {part.name: part for part in parts}.items():  # of two definitions, the last counts
                part.clues += filter(None, [mistakes.get((file, name))])
            work.parts += [part for part in self._with_helpers(found, parts) if part.clues]
        return work

    def _with_helpers(self, found: list[LexedDefinition], parts: list[Part]) -> list[Part]:
        """A helper was written along with the first exercise that names it, so the two are one part."""
        helpers = {part.name for part in parts} - self._names
        callers: dict[str, Part] = {}
        for definition, part in zip(found, parts, strict=True):
            if helpers and part.name and part.name in self._names:
                for name in helpers & {token.text for each in definition.statements for token in each.tokens}:
                    callers.setdefault(name, part)
        for helper in (part for part in parts if part.name in callers):
            callers[helper.name].clues += helper.clues
            callers[helper.name].lines += helper.lines
        return [part for part in parts if part.name not in callers]

    def _part(self, file: str, definition: LexedDefinition, known: frozenset[str]) -> Part:
        head = next((each for each in definition.statements if each.keyword == "def"), None)
        parameters = _parameters(head) if head else {}
        clues, shapes = [], []
        for statement in definition.statements:
            if statement.is_prose and statement.tokens[0].kind == "string" and definition.name in self._names:
                continue  # the stub's docstring, perhaps as an earlier release worded it
            for token in statement.tokens:
                if token.kind in PROSE:
                    start = statement.lines.start
                    for below, words in self._words(token.text):
                        lines = range(start + below, start + below + 1) if statement.is_prose else statement.lines
                        clues.append(Clue(Sort.WORDS, (words,), lines))
            if statement.is_prose or statement.keyword in _NOT_CODE:
                continue
            shape, names = _shape(statement.tokens, parameters, known)
            if runs := tuple(run for run in _runs(shape) if run not in self._given):
                shapes.append(" ".join(shape))
                clues.append(Clue(Sort.SHAPE, runs, statement.lines))
                if names:
                    clues.append(Clue(Sort.NAMES, (_together("N", [shapes[-1], " ".join(names)]),), statement.lines))
        if shapes:
            clues.append(Clue(Sort.WHOLE, (_together("W", shapes),)))
        shown = [each.lines for each in definition.statements if not each.is_prose or each.keyword.startswith("#")]
        return Part(file, definition.name, shown, clues)

    def _own_words(self, text: str) -> list[tuple[int, Trait]]:
        """Each line of a comment or a string that is long enough to tell, with how far down it stands."""
        lines = enumerate(map(_words_in, _unquoted(text).split("\n")))
        sentences = ((below, " ".join(words)) for below, words in lines if len(words) >= FEWEST_WORDS)
        return [(below, f"C{words}") for below, words in sentences if f" {words} " not in self._prose]


def mistake(key: str, text: str) -> Clue:
    """`key` is the same for everyone who makes it."""
    return Clue(Sort.MISTAKE, (f"M{key}",), text=text)


def _together(sort: str, parts: Iterable[str]) -> Trait:
    return sys.intern(sort + "\n".join(sorted(parts)))


def _words_in(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _unquoted(text: str) -> str:
    return text.lstrip("rRbBfFuU").strip("\"'")


def _imported(found: list[LexedDefinition]) -> Iterator[str]:
    """The names that come from elsewhere, which nobody can change. A module's short name can be."""
    imports = (each for definition in found for each in definition.statements if each.keyword == "from")
    return (token.text for each in imports for before, token in pairwise(each.tokens) if before.text != "as")


def _assigned(found: list[LexedDefinition]) -> set[str]:
    """A variable is the student's own even if it is called sum or input."""
    tokens = (each.tokens for definition in found for each in definition.statements)
    return {own[0].text for own in tokens if len(own) > 1 and own[1].text == "="}


def _parameters(head: LexedStatement) -> dict[str, str]:
    """Each is known by its place."""
    names, depth = [], 0
    for before, token in pairwise(head.tokens):
        depth += (before.text in OPENING) - (before.text in CLOSING)
        if before.text == ")" and not depth:
            break
        if depth == 1 and token.kind == "name" and before.text in ("(", ",", "*", "**") and token.text != "self":
            names.append(token.text)
    return {name: f"${place}" for place, name in enumerate(names)}


def _shape(
    tokens: tuple[Token, ...], parameters: Mapping[str, str], known: frozenset[str]
) -> tuple[tuple[str, ...], list[str]]:
    """The statement without what is easily changed, and the names that were taken out of it.

    Those are the student's own names, the wording of messages, the way a number is written, a last comma, and the
    brackets that only group.
    """
    shape: list[str] = []
    names = []
    is_kept: list[bool] = []  # for each open bracket
    before = Token("", "")
    for token, after in pairwise([*tokens, before]):
        kind, text = token
        if kind == "name":
            is_attribute = before.text == "." and shape[-2:-1] != ["self"]
            if not (is_attribute or (is_kept and after.text == "=")):
                if text in parameters:
                    text = parameters[text]
                elif text not in known:
                    names.append(text)
                    text = "_"
        elif kind == "string":
            text = repr(inner) if (inner := _unquoted(text)).isalnum() else "''"
        elif kind == "number":
            text = _number(text)
        elif text in OPENING:
            is_call = before.text in CLOSING or (before.kind == "name" and before.text not in _KEYWORDS)
            is_kept.append(text != "(" or is_call)
            text *= is_kept[-1]
        elif text in CLOSING and is_kept:
            text *= is_kept.pop()
        elif text == "," and after.text in CLOSING:
            text = ""
        if text:
            shape.append(text)
        before = token
    return tuple(shape), names


def _number(text: str) -> str:
    try:
        return f"{float(text):.12g}"
    except ValueError:
        return text.lower()


@functools.lru_cache(maxsize=50_000)
def _runs(shape: tuple[str, ...]) -> tuple[Trait, ...]:
    """All its fingerprints. Winnowing would keep a sample of them, and a function of three lines has none to spare."""
    starts = range(max(len(shape) - RUN, 0) + 1)
    return tuple(dict.fromkeys(sys.intern("S" + " ".join(shape[start : start + RUN])) for start in starts))
