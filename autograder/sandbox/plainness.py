"""Tells, without running it, that a module is plain: it computes, and leaves nothing behind outside its own names.

It sets no attribute, opens no file, changes no library's settings, and finds other modules by `import` alone.
"""

import dis
import re
import sys
from collections.abc import Iterator
from types import CodeType

from autograder.runner.statements import Program

_HARMLESS_MODULE = re.compile(
    "__future__|bisect|collections|copy|dataclasses|enum|fractions|functools|heapq|itertools|math|numbers|operator"
    "|random|re|statistics|string|typing"
)
_WAY_OUT = re.compile(
    r"__(?!(annotations|contains|doc|future|getitem|len|module|name|qualname)__)\w+|submitted_\w+|_?(builtins|core|lib|os|sys)"
    r"|eval|exec|globals|locals|vars|(get|del)attr|attrgetter|methodcaller|update_wrapper|(ag|cr|f|gi|tb)_(frame|back)"
    r"|set(?!default$|diff1d$|xor1d$)\w+|register|ctypes\w*|f2py|testing|matlib|warnings"
    r"|open|load\w*|save\w*|dump|(from|to)file|fromregex|genfromtxt|memmap"
)
_SETS_AN_ATTRIBUTE = frozenset({dis.opmap["STORE_ATTR"], dis.opmap["DELETE_ATTR"]})
_IMPORTS = dis.opmap["IMPORT_NAME"]


def names_if_plain(program: Program) -> list[str] | None:
    """The global names, attributes and modules that its code uses, or None unless it is plain."""
    names: set[str] = set()
    for statement in program.statements:
        if not statement.code:
            return None
        for code in _with_inner(statement.code):
            operations = code.co_code[::2]
            if not _SETS_AN_ATTRIBUTE.isdisjoint(operations) or (_IMPORTS in operations and _imports_a_tool(code)):
                return None
            names.update(part for name in code.co_names for part in name.split("."))
    return None if any(map(_WAY_OUT.fullmatch, names)) else sorted(names)


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def _imports_a_tool(code: CodeType) -> bool:
    packages = (step.argval.partition(".")[0] for step in dis.get_instructions(code) if step.opcode == _IMPORTS)
    return any(name in sys.stdlib_module_names and not _HARMLESS_MODULE.fullmatch(name) for name in packages)
