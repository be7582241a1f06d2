"""Compiles what can be compiled of a faulty module, so that one bad line costs no more than its own function."""

import bisect
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.runner.statements import MAX_STATEMENT_CHARS, UNCOMPILABLE, Program, Statement, compile_lines

MAX_BLOCKS_IN_A_STATEMENT = 200
MAX_PARSED_CHARS = 4_000_000  # over all tries. A count, so that no machine's speed decides what is salvaged

_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r" {0,3}(?:def|class)\s+(\w+)")
_METHOD = re.compile(r"([ \t]+)def\s+(\w+)")
_GOES_ON_WITH_IT = re.compile(r"\s*([-+*/@.,&|)\]]|(if|else|and|or|for)\b)")
_GOES_ON = re.compile("triple-quoted|never closed|unexpected EOF")  # in Python's own messages


class Salvage:
    """The module is cut into blocks, each of which starts at an unindented line."""

    def __init__(self, program: Program) -> None:
        self._filename, self._lines = program.filename, list(program.lines)
        self._parsed = 0
        self._broken_methods: list[Statement] = []

    def statements(self) -> Iterator[Statement]:
        lines = self._lines
        ends = [index for index, line in enumerate(lines) if _STARTS_BLOCK.match(line)] + [len(lines)]
        start, in_a_string = 0, False
        defined: set[str] = set()
        while start < len(lines):
            if self._parsed > MAX_PARSED_CHARS:
                yield Statement(start + 1, None, ("*",), "from here on, the module is too long or too faulty to read")
                break
            first = bisect.bisect_right(ends, start)
            statements, start = self._next_block(start, ends[first : first + MAX_BLOCKS_IN_A_STATEMENT])
            for statement in statements:
                # Neither a broken draft nor one in a string that was never closed replaces a function above it.
                if not defined.intersection(statement.names) or not (statement.fault or in_a_string):
                    defined.update(statement.names)
                    yield statement
                elif statement.fault:
                    yield statement._replace(names=())
                in_a_string |= "triple-quoted" in statement.fault and not statement.names
        yield from self._broken_methods

    def _compile(self, start: int, end: int, lines: list[str] | None = None) -> list[Statement]:
        lines = lines or self._lines[start:end]
        size = sum(map(len, lines))
        if size > MAX_STATEMENT_CHARS:
            raise SyntaxError(f"it is longer than {MAX_STATEMENT_CHARS:,} characters")
        self._parsed += size + end
        return compile_lines(self._filename, start, lines)

    def _next_block(self, start: int, ends: list[int]) -> tuple[list[Statement], int]:
        lines = self._lines
        faults: list[tuple[int, str, int]] = []
        for end in ends:
            try:
                return self._compile(start, end), end
            except UNCOMPILABLE as error:
                reported = min(getattr(error, "lineno", None) or 0, end)
                line = next((line for line in range(reported, start, -1) if lines[line - 1].strip()), start + 1)
                reason = getattr(error, "msg", "it is nested too deeply")
                if isinstance(error, IndentationError) and (mended := self._around_indent(start, line, end)):
                    return mended
                is_decorator = lines[start].startswith("@") and not any(map(_DEFINITION.match, lines[start:end]))
                if is_decorator and end != ends[-1]:
                    continue
                faults.append((line, reason, end))
                # Brackets that open one after another are not going to be closed.
                is_hopeless = len(faults) > 3 and line > faults[-2][0] > faults[-3][0]
                if not _GOES_ON.search(reason) or is_hopeless or self._parsed > MAX_PARSED_CHARS:
                    break
        line, fault, end = faults[0]
        defined = next(filter(None, map(_DEFINITION.match, lines[start:end])), None)
        if defined and defined[0].startswith("class") and self._cut_out_method(start, line, end, fault):
            return self._next_block(start, ends)
        if defined and (whole := self._up_to_its_return(start, line)):
            return [*whole, Statement(line, None, (), fault)], end
        return [Statement(line, None, (defined[1],) if defined else (), fault)], end

    def _around_indent(self, start: int, line: int, end: int) -> tuple[list[Statement], int] | None:
        """For a line that was indented by a slip, and so is no part of the statement above it."""
        above, rest = self._lines[start : line - 1], self._lines[line - 1 : end]
        if not above or above[0].startswith("class "):
            return None
        if rest[0].lstrip().startswith("def "):
            return self._next_block(start, [line - 1])
        if any(map(_DEFINITION.match, above)):
            return None
        try:
            whole = self._compile(start, line - 1)
        except UNCOMPILABLE:
            return None
        try:
            moved = self._compile(line - 1, end, textwrap.dedent("\n".join(rest)).split("\n"))
        except UNCOMPILABLE:
            moved = []
        return [*whole, Statement(line, None, (), "unexpected indent"), *moved], end

    def _up_to_its_return(self, start: int, line: int) -> list[Statement]:
        """The function, if the fault lies in what follows its closing `return`, and is not meant to go on with it."""
        lines = self._lines
        indent = next((text[: -len(text.lstrip())] for text in lines[start + 1 : line] if text.strip()), "")
        first = next((index for index in range(start, line - 1) if lines[index].startswith(f"{indent}return ")), line)
        for end in range(first + 1, min(first + 20, line)):
            with suppress(*UNCOMPILABLE):
                whole = self._compile(start, end)
                return [] if _GOES_ON_WITH_IT.match(lines[end]) else whole
        return []

    def _cut_out_method(self, start: int, line: int, end: int, fault: str) -> bool:
        """Put a method that raises the fault in the place of the one that holds this line."""
        found = [(index, match) for index in range(start, end) if (match := _METHOD.match(self._lines[index]))]
        methods = [(index, match) for index, match in found if match[1] == found[0][1][1]]
        if not (above := [each for each in methods if each[0] < line]) or len(self._broken_methods) >= 20:
            return False
        first, match = above[-1]
        last = next((index for index, _ in methods if index > first), end)
        while self._lines[last - 1].lstrip().startswith("@"):
            last -= 1
        note = f"{Path(self._filename).name}, line {line}: {fault}"
        raising = f"{match[1]}def {match[2]}(*args, **kwargs): raise SyntaxError({note!r})"
        if self._lines[first] == raising:
            return False
        self._lines[first:last] = [raising, *[""] * (last - first - 1)]
        self._broken_methods.append(Statement(line, None, (), fault))
        return True
