"""What the judge and a confined child say to each other.

The child gets one job as a line of JSON, and answers in lines. A line is a reply, or starts with one of the tags.
"""

import binascii
import functools
import json
import marshal
from collections.abc import Mapping

from autograder.runner.statements import Program, Statement
from autograder.sandbox.plainness import names_if_plain

READY, DONE, STOPPED, USES_HELPER, ASKS_HELPER, REFUSED, DISK_FULL = "R", "D", "S", "U", "?", "X", "F"
NEXT_JOB = "N"  # in place of a number of calls: the child is to load its modules anew, for another exercise
# Places in the page that the child shares with its parent. They tell where it was, even after a crash.
CALL, MODULE, LINE = 0, 1, 2


def pack(program: Program) -> str:
    data = marshal.dumps((program.filename, program.lines, list(map(tuple, program.statements))))
    return f"{json.dumps(names_if_plain(program))} {binascii.b2a_base64(data, newline=False).decode()}"


def plain_names(text: str) -> list[str] | None:
    """What `names_if_plain` said of a packed program."""
    return json.loads(text.rpartition(" ")[0])


def are_plain(programs: Mapping[str, str]) -> bool:
    return not any(text.startswith("null") for text in programs.values())


@functools.lru_cache(maxsize=20)  # a child that takes several jobs gets the same modules for each
def unpack(text: str) -> Program:
    """Only in a confined process."""
    filename, lines, statements = marshal.loads(binascii.a2b_base64(text.rpartition(" ")[2]))
    return Program(filename, lines, [Statement(*statement) for statement in statements])
