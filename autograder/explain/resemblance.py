"""How much each line of a student's reads like the lines that a known mistake changes."""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import TypeVar

Key = TypeVar("Key")
Phrase = tuple[str, ...]

_TOKEN = re.compile(r"\.?[A-Za-z_]\w*|\d[\w.]*|[=!<>+\-*/@]=|\*\*|//|\S")
_SHARED_WITH_RIGHT_CODE, _THE_VERY_LINE = 0.3, 3.0


def resemblances(lines: Mapping[Key, str], right: str, mistaken: str, parameters: Collection[str]) -> dict[Key, float]:
    """A phrase counts for less the more of the student's lines have it."""

    def phrases(texts: Collection[str]) -> set[Phrase]:
        return {phrase for text in texts for phrase in _phrases(text, parameters)}

    usual, changed = phrases(right.split("\n")), phrases(set(right.split("\n")) ^ set(mistaken.split("\n")))
    own = {key: phrases([text]) for key, text in lines.items() if not text.lstrip().startswith(("def ", "class "))}
    counts = Counter(phrase for each in own.values() for phrase in each)
    new = set(map(str.strip, mistaken.split("\n"))) - set(map(str.strip, right.split("\n")))
    return {
        key: _THE_VERY_LINE * (new == {lines[key].strip()})
        + sum((_SHARED_WITH_RIGHT_CODE if one in usual else 1) / counts[one] for one in sorted(each & changed))
        for key, each in own.items()
    }


def _phrases(line: str, parameters: Collection[str]) -> set[Phrase]:
    """Runs of up to three tokens, in which all variables look alike."""

    def is_variable(token: str) -> bool:
        is_fixed = token in parameters or keyword.iskeyword(token) or hasattr(builtins, token)
        return token.isidentifier() and not is_fixed and not (token.isupper() and len(token) > 1)

    found = (token for token in _TOKEN.findall(line.partition("#")[0]) if token != "np")
    tokens = ["_" if is_variable(token) else token.lstrip(".") for token in found]
    runs = (tuple(tokens[start : start + size]) for size in (1, 2, 3) for start in range(len(tokens) - size + 1))
    return {run for run in runs if not all(token in "_()[],:=" for token in run)}
