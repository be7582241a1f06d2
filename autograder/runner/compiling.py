"""Turns a module's bytes into a program."""

import ast
import textwrap
import warnings
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import decode_source

from autograder.runner.salvage import Salvage
from autograder.runner.statements import MAX_STATEMENT_CHARS, UNCOMPILABLE, Program, compile_lines


def file_of(module: str) -> str:
    """Its path within the folder of exercises."""
    return f"{module.replace('.', '/')}.py"


def module_of(file: str) -> str:
    return file.removesuffix(".py").replace("/", ".")


def compile_files(files: Mapping[str, bytes]) -> dict[str, Program]:
    return {name: compile_module(f"exercises/{file_of(name)}", data) for name, data in files.items()}


def compile_module(filename: str, data: bytes) -> Program:
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):  # a stray byte in a comment should cost nothing
        text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    program = Program(filename, text.replace("\0", "\ufffd").split("\n"), [])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if len(text) <= MAX_STATEMENT_CHARS:
            if "\t" in text and _mixes_indents(text):  # so that its lines can be edited as they are compiled
                program = program._replace(lines=[line.expandtabs(4) for line in program.lines])
            with suppress(*UNCOMPILABLE):
                return program._replace(statements=compile_lines(filename, 0, program.lines))
        program = program._replace(lines=textwrap.dedent("\n".join(program.lines)).split("\n"))  # if all is indented
        statements = list(Salvage(program).statements())
    return Program(filename, [line[:2000] for line in program.lines], statements)


def _mixes_indents(text: str) -> bool:
    try:
        ast.parse(text)
    except UNCOMPILABLE as error:
        return isinstance(error, IndentationError)
    return False
