"""Lists the small edits that might mend a student's code. It reads the code, and runs none of it."""

import ast
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from autograder.data.edits import Edit, EditKind, Facts, Splice
from autograder.runner.editing.expressions import edits_of_expression
from autograder.runner.editing.source import Option, Source
from autograder.runner.editing.statements import edits_of_statement
from autograder.runner.outline import spliced
from autograder.runner.statements import UNCOMPILABLE, Program

MAX_CHARS = 20_000  # of a definition that is edited
_WORD = re.compile(r"\w+")


def small_edits(programs: Mapping[str, Program], splices: Sequence[Splice], facts: Facts, count: int) -> list[Edit]:
    """The likeliest further edits of each definition that has a splice, be it an empty one."""
    words = set(_WORD.findall("\n".join(line for program in programs.values() for line in program.lines)))
    options: list[tuple[float, int, Source, Option]] = []
    order, dearest = itertools.count(), math.inf  # no option that costs more is among the first `count`
    for (module, first, last), text in spliced(programs, splices).items():
        with suppress(*UNCOMPILABLE):
            if len(text) <= MAX_CHARS:
                source = Source(module, first, last, text, programs[module], words, facts)
                for node, doubt in source.nodes_that_ran():
                    source.affordable = dearest - doubt
                    options += ((each.cost + doubt, next(order), source, each) for each in _options(source, node))
                    if len(options) > 3 * count > 0:
                        options = sorted(options)[: 2 * count]  # some are repeats
                        dearest = options[-1][0]
    edits = (source.edit(option, cost) for cost, _, source, option in sorted(options))
    return list(itertools.islice(filter(None, edits), count))


def _options(source: Source, node: Any) -> Iterator[Option]:
    edits_of: Any = edits_of_statement if isinstance(node, ast.stmt) else edits_of_expression
    for option in edits_of(source, node):
        if option.cost <= source.affordable:
            yield _as_shown(source, node, option)
            yield from source.throughout(node, option)


def _as_shown(source: Source, node: Any, option: Option) -> Option:
    """A bound or a counter has slack, so another sign or operator may pass where neither was the slip."""
    if option.kind not in (EditKind.SIGN, EditKind.OPERATOR):
        return option
    is_whole = source.kind(node.value if isinstance(node, ast.AugAssign) else node)[:1] == ["int"]
    return option._replace(kind=EditKind.ARITHMETIC) if is_whole else option
