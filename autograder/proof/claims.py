"""Reads what a stub's docstring claims: `f(x) is 3`, `with x = 1 the result is about 0.33`, or a doctest."""

import ast
import copy
import doctest
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

Definition = ast.FunctionDef | ast.ClassDef

_VERB = r"\s(?:is|are|gives|returns|==|->)\s+(?P<about>(?:about|roughly|approximately)\s)?"
_BREAK = re.compile(
    rf"(?P<verb>{_VERB})|(?P<equals>\s?(?<![=<>!])=(?!=)\s?)|[,;.]\s|\.?\Z|\n\s*\n|\s(?:and|because|since|so|but)\s"
)
# After other words a call may not be the subject: "the length of f(x) is 3".
_LEADS_IN = re.compile(r"\b(?:and|but|call|hence|here|now|so|that|then|thus|whereas|while)\s+", re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_ARRAY = re.compile(r"(?:Array|(?:np\.|numpy\.)?ndarray|(?:[\w.]+\.)?NDArray(?:\[.*\])?)(?: \| None)?")


class Claim(NamedTuple):
    line: int
    subject: str  # as the docstring has it
    code: str  # that computes it
    value: str  # as it is written, since its digits say how exact it is
    about: bool
    setup: tuple[str, ...] = ()  # the statements before it, if they may have changed a value


class _Clause(NamedTuple):
    start: int
    text: str
    end: re.Match[str]


def claims(stub: Definition, records: Mapping[str, Definition]) -> Iterator[Claim]:
    """`records` are the given code's definitions, of which an example may build the named tuples."""
    for node in ast.walk(stub):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and (text := ast.get_docstring(node, clean=False)):
            yield from _Example(stub, records, node.body[0].lineno).read(text)


class _Example:
    def __init__(self, stub: Definition, records: Mapping[str, Definition], first_line: int) -> None:
        self.stub, self.first_line = stub, first_line
        self.parameters = {name: _parameters(node) for name, node in {**records, stub.name: stub}.items()}
        self.values: dict[str, ast.expr] = {}

    def read(self, text: str) -> Iterator[Claim]:
        if ">>>" in text:
            yield from self._doctest(text)
        elif heading := re.search(r"\bExamples?:|\b[Ff]or example\b[,:]?", text):
            yield from self._prose(text, list(_clauses(text, heading.end())))

    def _doctest(self, text: str) -> Iterator[Claim]:
        done: list[str] = []
        has_state = isinstance(self.stub, ast.ClassDef)
        with suppress(ValueError, SyntaxError):
            for example in doctest.DocTestParser().get_examples(text):
                body = ast.parse(example.source).body
                match body:
                    case [ast.Expr(subject)] if _expression(wanted := _one_line(example.want)):
                        if has_state and self.stub.name in "".join([*done, example.source]):
                            code, line = ast.unparse(subject), self.first_line + example.lineno
                            yield Claim(line, code, code, wanted, False, tuple(done))
                        elif self._calls_stub(subject):
                            yield self._claim(example.lineno, subject, wanted, about=False)
                    case [ast.Assign([ast.Name(name)], value)]:
                        self.values[name] = self._filled(value)
                    case [ast.Import() | ast.ImportFrom()]:
                        continue
                    case _ if all(isinstance(node, (ast.Expr, ast.Assign, ast.AugAssign)) for node in body):
                        has_state |= not example.want
                    case _:
                        return
                if not example.want.startswith("Traceback"):
                    done += map(ast.unparse, body)

    def _prose(self, text: str, clauses: list[_Clause]) -> Iterator[Claim]:
        for index, clause in enumerate(clauses[:-1]):
            following = clauses[index + 1 :]
            if clause.end["equals"] and (name := re.search(r"(?:^|\s)([A-Za-z_]\w*)$", clause.text)):
                self.values.pop(name[1], None)
                if value := _expression(following[0].text):
                    self.values[name[1]] = self._filled(value)
            elif clause.end["verb"] and (subject := self._subject(clause.text, text[: clause.start])):
                while following[0].end["equals"] and _stated(following[:1]):  # 2 + 3 = 5
                    following = following[1:]
                if stated := _stated(following):
                    line = text.count("\n", 0, clause.end.end())
                    yield self._claim(line, subject, stated, bool(clause.end["about"]))

    def _subject(self, clause: str, before: str) -> ast.expr | None:
        starts = [0, *(word.end() for word in _LEADS_IN.finditer(clause))]
        for start in starts:
            if (subject := _expression(clause[start:])) and self._calls_stub(subject):
                return subject
        if re.search(r"\b[Tt]he\s+result$", clause) and f"{self.stub.name}(" not in before:
            return self._call_from_values(self.stub.name)
        return None

    def _call_from_values(self, function: str) -> ast.Call | None:
        """If the example has given each parameter a value, or each field of a parameter that is a named tuple."""
        keywords = []
        kinds = [kind for kind, _ in self.parameters[function].values()]
        for name, (kind, needed) in self.parameters[function].items():
            if name in self.values:
                keywords.append(ast.keyword(name, ast.Name(name, ast.Load())))
            elif kind in self.parameters and kinds.count(kind) == 1 and (record := self._call_from_values(kind)):
                keywords.append(ast.keyword(name, record))
            elif needed:
                return None
        return ast.Call(ast.Name(function, ast.Load()), [], keywords) if keywords else None

    def _calls_stub(self, code: ast.expr) -> bool:
        calls = (node for node in ast.walk(self._filled(code)) if isinstance(node, ast.Call))
        ellipsis = any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(code))
        return not ellipsis and any(getattr(call.func, "id", "") == self.stub.name for call in calls)

    def _claim(self, line: int, subject: ast.expr, value: str, about: bool) -> Claim:
        code = self._filled(subject)
        for call in [node for node in ast.walk(code) if isinstance(node, ast.Call)]:
            kinds = {name: kind for name, (kind, _) in self.parameters.get(getattr(call.func, "id", ""), {}).items()}
            call.args[: len(kinds)] = map(_as_annotated, call.args, kinds.values())
            for keyword in call.keywords:
                keyword.value = _as_annotated(keyword.value, kinds.get(keyword.arg or "", ""))
        return Claim(self.first_line + line, ast.unparse(subject), ast.unparse(code), value, about)

    def _filled(self, code: ast.expr) -> ast.expr:
        return _Filling(self.values).visit(copy.deepcopy(code))


class _Filling(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, ast.expr]) -> None:
        self.values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return copy.deepcopy(self.values.get(node.id, node)) if isinstance(node.ctx, ast.Load) else node


def _parameters(node: Definition) -> dict[str, tuple[str, bool]]:
    """Of a function, or the fields of a named tuple: each with its annotation, and whether it lacks a default."""
    if isinstance(node, ast.ClassDef):
        fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
        return {ast.unparse(each.target): (ast.unparse(each.annotation), not each.value) for each in fields}
    needed = len(node.args.args) - len(node.args.defaults)
    return {
        each.arg: (ast.unparse(each.annotation) if each.annotation else "", position < needed)
        for position, each in enumerate([*node.args.args, *node.args.kwonlyargs])
    }


def _as_annotated(argument: ast.expr, annotation: str) -> ast.expr:
    """An example may write an array as a list."""
    if isinstance(argument, ast.List) and _ARRAY.fullmatch(annotation):
        return ast.Call(ast.Name("array", ast.Load()), [argument], [])
    return argument


def _clauses(text: str, start: int) -> Iterator[_Clause]:
    """The text, cut at each break that is outside brackets and double quotes."""
    depth, quoted, position = 0, False, start
    while position <= len(text):
        if not depth and not quoted and (end := _BREAK.match(text, position)):
            yield _Clause(start, text[start:position].strip(), end)
            start = position = max(end.end(), position + 1)
        else:
            char = text[position : position + 1]
            quoted ^= char == '"'
            depth = max(0, depth + (not quoted) * ((char in ("(", "[", "{")) - (char in (")", "]", "}"))))
            position += 1


def _stated(clauses: list[_Clause]) -> str | None:
    """The value in the first clause, unless it only starts a row such as `1, 2 and 3`."""
    text = clauses[0].text
    goes_on = clauses[0].end[0].strip() in (",", "and") and clauses[1:] and not clauses[1].end["verb"]
    if goes_on and not clauses[1].end["equals"] and _expression(clauses[1].text):
        return None
    if text.startswith("not "):
        return None
    text = _one_line(text if re.search(r"[(\[{]", text) else _THOUSANDS.sub("", text))
    return text if _expression(text) else None


def _one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.strip("` \n").split("\n"))


def _expression(text: str) -> ast.expr | None:
    with suppress(SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(_one_line(text), mode="eval").body
    return None
