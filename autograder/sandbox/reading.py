"""A confined child that compiles and reads modules. It runs none, so no submission can write its own edits."""

import json
from binascii import b2a_base64
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import TypeVar

from autograder.data.attempts import Stop
from autograder.data.edits import Definition, Edit, Facts, Splice
from autograder.errors import GraderFault
from autograder.runner.statements import Program, Statement
from autograder.sandbox.process import Child, Zygote
from autograder.sandbox.protocol import pack
from autograder.sandbox.session import MAX_PROGRAM_BYTES, decode, start_child

_T = TypeVar("_T")


class Reader:
    """One process serves all that is asked about one submission. It starts when it is first needed."""

    def __init__(self, zygote: Zygote) -> None:
        self._zygote = zygote
        self._child: Child | None = None

    def compile(self, files: Mapping[str, bytes], ours: bool = False) -> dict[str, str]:
        """The programs are opaque here, and are only passed on."""
        compiled: dict[str, str] = {}
        while rest := {name: b2a_base64(data).decode() for name, data in files.items() if name not in compiled}:
            child = self._send({"compile": rest})
            for name in rest:
                try:
                    compiled[name] = child.read(MAX_PROGRAM_BYTES)[1:]
                except Stop as stop:
                    self.close()
                    if ours:
                        raise GraderFault(f"the course's {name}.py could not be compiled") from stop
                    fault = Statement(1, None, ("*",), "it is too large or too deeply nested to compile")
                    compiled[name] = pack(Program(name, [], [fault]))
                    break
        return compiled

    def outline(self, programs: Mapping[str, str]) -> list[Definition]:
        return self._ask(programs, (), None, list[Definition])

    def edits(
        self, programs: Mapping[str, str], in_place: Sequence[Splice], tried: Sequence[Splice], facts: Facts, count: int
    ) -> list[Edit]:
        return self._ask(programs, in_place, [tried, facts, count], list[Edit])

    def _ask(
        self, programs: Mapping[str, str], splices: Sequence[Splice], wanted: object, kind: type[list[_T]]
    ) -> list[_T]:
        job: dict[str, object] = {"read": wanted, "modules": list(programs), "splices": splices}
        try:
            return decode(self._send(job, *programs.values()).read(MAX_PROGRAM_BYTES), kind)
        except Stop:  # the code is too large
            self.close()
            return []

    def _send(self, job: dict[str, object], *lines: str) -> Child:
        if self._child:
            self._child.next_job()
            self._child.send(json.dumps(job), *lines)
        else:
            self._child = start_child(self._zygote, job, *lines, uses_files=False)
        return self._child

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def compile_confined(zygote: Zygote, files: Mapping[str, bytes], ours: bool = False) -> dict[str, str]:
    with closing(Reader(zygote)) as reader:
        return reader.compile(files, ours)
