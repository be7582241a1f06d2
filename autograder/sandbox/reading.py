"""A confined child that reads compiled modules and runs none of them, so a submission cannot write its own edits."""

import json
from collections.abc import Mapping, Sequence
from typing import TypeVar

from autograder.data.attempts import Stop
from autograder.data.edits import Definition, Edit, Facts, Splice
from autograder.sandbox.process import Child, Zygote
from autograder.sandbox.session import MAX_PROGRAM_BYTES, decode, start_child

_T = TypeVar("_T")


class Reader:
    """One process serves all that is asked about one submission. It starts when it is first needed."""

    def __init__(self, zygote: Zygote) -> None:
        self._zygote = zygote
        self._child: Child | None = None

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
            if self._child:
                self._child.next_job()
                self._child.send(json.dumps(job), *programs.values())
            else:
                self._child = start_child(self._zygote, job, *programs.values(), uses_files=False)
            return decode(self._child.read(MAX_PROGRAM_BYTES), kind)
        except Stop:  # the code is too large
            self.close()
            return []

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None
