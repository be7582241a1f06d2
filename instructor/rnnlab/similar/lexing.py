"""Cuts any text, however broken, into Python's definitions, statements and tokens, in time in step with its length."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

# Every branch ends at the end of the line or of the text if nothing closes it, so none is ever tried twice.
_TOKEN = re.compile(
    r"""[^\S\n]*(?:
        (?P<string>[rRbBfFuU]{0,2}(?:(?P<three>"{3}|'{3})(?:[^\\"']+|\\.?|.)*?(?:(?P=three)|\Z)
                                    |(?P<one>["'])(?:[^\\\n]|\\.?)*?(?:(?P=one)|(?=\n)|\Z)))
      | (?P<number>\.?\d(?:[eE][+-]|[\w.])*)
      | (?P<name>\w+)
      | (?P<comment>\#[^\n]*)
      | (?P<joint>\\\n)
      | (?P<newline>\n[ \t]*)
      | (?P<sign>(?:\*\*|//|<<|>>|[-+*/%@&|^<>=!:])=?|\S))""",
    re.VERBOSE | re.DOTALL,
)
_OPENS_A_BLOCK = {"if", "elif", "else", "for", "while", "with", "try", "except", "finally", "def", "class"}
OPENING, CLOSING = frozenset("([{"), frozenset(")]}")
PROSE = ("comment", "string")  # kinds of token


class Token(NamedTuple):
    kind: str  # comment, string, number, name or sign
    text: str


_token = functools.lru_cache(maxsize=20_000)(Token)  # a class has few different ones


class LexedStatement(NamedTuple):
    """A simple statement, the head of a block, or a comment."""

    lines: range
    indent: int
    tokens: tuple[Token, ...]

    @property
    def keyword(self) -> str:
        return self.tokens[0].text

    @property
    def is_prose(self) -> bool:
        return self.tokens[0].kind in PROSE and all(token.kind in PROSE for token in self.tokens)


@dataclass
class LexedDefinition:
    """A function or a method, with those nested in it. With no name, all that a file has outside them."""

    name: str = ""
    statements: list[LexedStatement] = field(default_factory=list)


def definitions(text: str) -> list[LexedDefinition]:
    """`text` has Unix line ends."""
    found = [outside := LexedDefinition()]
    depth = None  # the indent of the open definition
    comments: list[LexedStatement] = []
    for statement in _statements(text):
        if statement.tokens[0].kind == "comment":
            inside = depth is not None and statement.indent > depth
            (found[-1].statements if inside else comments).append(statement)
            continue
        if depth is not None and statement.indent <= depth:
            depth = None
        if depth is None and statement.keyword == "def" and statement.tokens[1:]:
            depth = statement.indent
            found.append(LexedDefinition(statement.tokens[1].text))
        (outside if depth is None else found[-1]).statements += [*comments, statement]
        comments = []
    outside.statements += comments
    return [each for each in found if each.statements]


def _statements(text: str) -> Iterator[LexedStatement]:
    tokens: list[Token] = []
    first = line = 1
    indent = margin = brackets = 0
    for match in _TOKEN.finditer(text + "\n"):
        word = match[kind := match.lastgroup or ""]
        if word in ("def", "class") and tokens:  # after a bracket that was never closed
            yield LexedStatement(range(first, max(line, first + 1)), indent, tuple(tokens))
            tokens, brackets, indent = [], 0, margin
        if kind == "newline":
            if tokens and not brackets:
                yield LexedStatement(range(first, line + 1), indent, tuple(tokens))
            line, margin = line + 1, len(word[1:].expandtabs(4))
            if not brackets:
                tokens, indent = [], margin
        elif kind == "joint":
            line += 1
        elif kind == "comment":
            yield LexedStatement(range(line, line + 1), indent, (Token(kind, word),))
        elif (word == ";" or (word == ":" and tokens and tokens[0].text in _OPENS_A_BLOCK)) and not brackets:
            if tokens:
                yield LexedStatement(range(first, line + 1), indent, tuple(tokens))
            tokens, indent = [], indent + (word == ":")
        else:
            first = first if tokens else line
            tokens.append(_token(kind, word))
            if kind == "string":
                line += word.count("\n")
            elif word in OPENING:
                brackets += 1
            elif word in CLOSING and brackets:
                brackets -= 1
    if tokens:
        yield LexedStatement(range(first, line), indent, tuple(tokens))
