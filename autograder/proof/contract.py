"""Holds a reference to what its stub tells students."""

import ast
import re
from collections.abc import Collection, Iterator

from autograder.checks.findings import returned
from autograder.data import calls, codec, effects, replies
from autograder.data.bank import Exercise, StoredCheck
from autograder.data.calls import GET
from autograder.data.course import Course
from autograder.data.generators import is_seeded
from autograder.data.replies import Raised
from autograder.data.source_files import definitions, parse
from autograder.errors import Unusable
from autograder.proof.places import place

_IN_PLACE = re.compile(r"\bin[- ]?place\b|\bmutat|\boverwrit", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|never|without|no)\b|n't", re.IGNORECASE)
_CHOICE = re.compile(
    r"\bany (?!shape|size|length|number|dim|rank|real|axis)|more than one|arbitrar|whichever|(?:not|n't) matter|a valid"
    r"|random|your choice|up to (?:a |its |the )?(?:sign|order|scale|rotation)",
    re.IGNORECASE,
)


class Contract:
    def __init__(self, course: Course, exercise: Exercise) -> None:
        self._course, self._exercise = course, exercise
        unit, function = exercise.unit, exercise.function
        module = parse(course.stub(unit))
        self._stub, reference = definitions(module)[function], definitions(parse(course.solution(unit))).get(function)
        self.at_stub = place(course.root, course.stub(unit), self._stub.lineno)
        if not reference:
            raise Unusable(f"{self.at_stub}: {function} has no reference. Define it in solutions/{unit}.py.")
        self._reference, self.at_reference = reference, place(course.root, course.solution(unit), reference.lineno)
        parts = (node for node in ast.walk(self._stub) if isinstance(node, (ast.FunctionDef, ast.ClassDef)))
        self._told = "\n\n".join(ast.get_docstring(node) or "" for node in parts)
        self._preamble = ast.get_docstring(module) or ""

    @property
    def leaves_a_choice(self) -> bool:
        """Whether the stub or the reference suggests that right results differ. In doubt it does."""
        return bool(_CHOICE.search(self._told) or re.search(r"random|rng|seed", ast.unparse(self._reference)))

    def refuse_other_defaults(self) -> None:
        """Students keep the stub's, and would lose marks for it."""
        theirs = dict(_defaults(self._reference))
        for key, node in _defaults(self._stub):
            other = theirs.get(key)
            if isinstance(node, ast.Constant) and isinstance(other, ast.Constant) and node.value != other.value:
                raise Unusable(
                    f"{place(self._course.root, self._course.stub(self._exercise.unit), node.lineno)}: `{key[1]}` has "
                    f"the default {node.value!r} here, and {other.value!r} in the reference. Make them the same."
                )

    def allow_change(self, names: list[str], known: Collection[str], reply: str) -> None:
        """A reference may change an argument if it returns nothing, or if the stub says so."""
        result = returned(reply)
        result = result[effects.RESULT] if effects.has_effects(result) else result
        clauses = re.split(r"[.;,]\s|\n\s*\n", self._told)
        is_told = any((said := _IN_PLACE.search(each)) and not _DENIAL.search(each[: said.start()]) for each in clauses)
        if names[0] in (*known, "*args") or not (is_told or result is None):
            raise Unusable(
                f"{self.at_reference}: the reference changes its argument `{names[0]}`. If it should not, work on a "
                'copy: `x = x - 1`, and not `x -= 1`. If it should, give it a name and write "in place" in the '
                "stub's docstring."
            )

    def remarks(self, checks: list[StoredCheck]) -> Iterator[str]:
        """On what the checks ask for and the stub may not state."""
        agreeing = [trial for check in checks for trial in check.trials if trial.agrees_only]
        lines = {line for trial in agreeing for line in trial.expected if replies.is_exception(line)}
        raised = (reply for reply in map(replies.decode, sorted(lines)) if isinstance(reply, Raised))
        if unstated := next((each for each in raised if each.kinds[0] not in self._told + self._preamble), None):
            yield (
                f"{self.at_stub}: on some cases the reference raises {unstated.kinds[0]} ({unstated.message}), so "
                "students must too. Say so in the docstring, or mend the reference or the cases."
            )
        made = {call for check in checks for call in check.trials[-1].calls if codec.target_of(call).endswith(GET)}
        words = re.findall(r"\w+", ast.unparse(self._stub) + self._preamble)
        if unnamed := sorted({calls.last_step(call).args[0] for call in made}.difference(words)):
            yield f"{self.at_stub}: a check reads the attribute `{unnamed[0]}`. Name it in the docstring."
        if any(_depends_on_draws(call, line) for each in agreeing for call, line in zip(*each[1:3], strict=True)):
            yield (
                f"{self.at_stub}: `assert_agrees` holds students to the reference's very draws. Unless the docstring "
                "says exactly how to draw, assert the result's properties instead."
            )


def _depends_on_draws(call: str, line: str) -> bool:
    """It got a generator, and did not just give an argument back."""
    arguments = calls.last_step(call).arguments.values() if "np.random." in call else ()
    return any(map(is_seeded, arguments)) and replies.returns(line) and line[1:] not in call


def _defaults(definition: ast.AST) -> Iterator[tuple[tuple[str, str], ast.expr | None]]:
    for node in ast.walk(definition):
        if isinstance(node, ast.FunctionDef):
            pairs = [*zip(node.args.args[::-1], node.args.defaults[::-1], strict=False)]
            for argument, default in [*pairs, *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)]:
                yield (node.name, argument.arg), default
