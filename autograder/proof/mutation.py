"""Marks cosmic-ray's mutants of one unit's reference. Like the proof, it runs in an interpreter of its own."""

import ast
import io
import itertools
import math
import time
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

from autograder.checks.marking import mark_attempt
from autograder.data.attempts import Attempt, Stop
from autograder.data.bank import HIDDEN, Exercise, StoredCheck
from autograder.data.limits import Limits
from autograder.data.status import Status
from autograder.proof.choosing import telling_cases
from autograder.proof.declared import describe_exercises
from autograder.proof.fingerprints import defined
from autograder.proof.recorder import Recorder
from autograder.proof.unit import UnitProof, serve
from autograder.runner.compiling import compile_files
from autograder.runner.in_process import InProcess
from autograder.runner.statements import Program

SLOWER = 10  # a mutant that takes this many times as long as the reference, and a second at least, is taken to loop


class Mutant(NamedTuple):
    definition: str
    line: int
    before: str
    after: str
    module: str


def mutants(source: str) -> Iterator[Mutant]:
    """Each distinct mutant of the module that compiles. Annotations are never run, so their mutants are left out."""
    lines = _without_comments(source)
    kinds = map(plugins.get_operator, plugins.operator_names())
    operators = [kind() for kind in kinds if not kind.arguments()]
    for node in ast.parse(source).body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        text = "".join(lines[start : node.end_lineno])
        parts, seen, repeats = list(ast_nodes(get_ast(text))), {None, _meaning(text)}, Counter[str]()
        for operator in operators:
            for occurrence in range(sum(1 for part in parts for _ in operator.mutation_positions(part))):
                changed = mutate_code(text, operator, occurrence)
                if (meaning := _meaning(changed)) not in seen:
                    seen.add(meaning)
                    offset, before, after = _difference(text, changed)
                    repeats[after] += 1
                    after += f"  # {repeats[after]}" if repeats[after] > 1 else ""
                    module = "".join([*lines[:start], changed, *lines[node.end_lineno :]])
                    yield Mutant(min(defined(node), default="<module>"), start + offset + 1, before, after, module)


def _without_comments(source: str) -> list[str]:
    lines = io.StringIO(source).readlines()
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip() + "\n"
    return lines


def _meaning(text: str) -> str | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "mutant", "exec")
            tree = ast.parse(text)
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        vars(node).update(annotation=None, returns=None)
    return ast.dump(tree)


def _difference(text: str, changed: str) -> tuple[int, str, str]:
    old, new = ([line.strip() for line in each.split("\n")] for each in (text, changed))
    offset = next(index for index, pair in enumerate(itertools.zip_longest(old, new)) if pair[0] != pair[1])
    return (
        offset,
        old[offset],
        f"# without {old[offset]}" if old[offset].startswith("@") and len(new) < len(old) else new[offset],
    )


def users(source: str, name: str) -> set[str]:
    """The module's definitions that use this one, directly or through others, and itself."""
    found, body = [name], ast.parse(source).body
    for used in found:
        for node in body:
            if any(isinstance(part, ast.Name) and part.id == used for part in ast.walk(node)):
                found += set(defined(node)).difference(found)
    return set(found)


class MutationRun(UnitProof):
    """Draws the hidden cases that a release with this seed would hold, and marks each mutant on them."""

    def run(self) -> dict[str, Any]:
        source = "\n".join(self.programs[self.unit].lines)
        recorders = {each.function: self.recorder(each) for each in describe_exercises(self.course, self.unit)}
        checks = {name: self._hidden_checks(recorder) for name, recorder in recorders.items()}
        exercises = {name: recorder.exercise for name, recorder in recorders.items()}
        limits = {name: self._limits(exercise, checks[name]) for name, exercise in exercises.items()}
        outcomes = []
        for mutant in mutants(source):
            # An exercise's own checks have to catch its mutants: a student may not use it in any other exercise.
            reached = {mutant.definition} if mutant.definition in exercises else users(source, mutant.definition)
            programs = self.programs | compile_files({self.unit: mutant.module.encode()})
            names = [name for name in exercises if name in reached or mutant.definition == "<module>"]
            statuses = (_status(programs, exercises[name], checks[name], limits[name]) for name in names)
            status = next((status for status in statuses if status is not Status.PASSED), Status.PASSED)
            outcomes.append([mutant.definition, mutant.line, mutant.before, mutant.after, status])
        return {"mutants": outcomes}

    def _hidden_checks(self, recorder: Recorder) -> list[StoredCheck]:
        checks = recorder.record()[HIDDEN]
        return telling_cases(checks, recorder.optional, self.mistaken(recorder.exercise, checks))

    def _limits(self, exercise: Exercise, checks: list[StoredCheck]) -> Limits:
        started = time.process_time()
        _status(self.programs, exercise, checks, Limits())
        return Limits(seconds=max(1, math.ceil(SLOWER * (time.process_time() - started))))


def _status(programs: dict[str, Program], exercise: Exercise, checks: list[StoredCheck], limits: Limits) -> Status:
    """The status of the first check that fails, if one does."""
    with closing(InProcess(programs, exercise, limits=limits)) as session:
        try:
            session.load()
            for check in checks:
                status = mark_attempt(exercise, [check], Attempt([session.answer(check.calls)]), HIDDEN).status
                if status is not Status.PASSED:
                    return status
        except Stop as stop:
            return stop.status
    return Status.PASSED


if __name__ == "__main__":
    serve(MutationRun)
