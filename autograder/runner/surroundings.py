"""Tells an exception that the code's surroundings caused from one that the code would raise anywhere."""

import errno
import re
import traceback
from types import ModuleType

import numpy as np

from autograder.runner.stand_ins import Inert

OWN_MODULE = "submitted_"  # starts the name of each of the student's modules
RULE = (
    "in grading, your code has its own files from exercises/, of 1 MB at most, and a temporary folder; "
    "it has no other files, network or processes"
)
# The kit's README says that calling these earns nothing.
_FORBIDDEN_LIBRARIES = frozenset({"jax", "keras", "scipy", "sklearn", "tensorflow", "torch"})
_ABOUT_THE_MACHINE = re.compile(
    r"(getpass|locale|multiprocessing|os|pathlib|platform|shutil|signal|sqlite3|subprocess|tempfile|urllib|zoneinfo"
    r"|torch\.(serialization|_dynamo|_inductor))\b"
)
_GONE_FROM_ARRAYS = frozenset({"itemset", "newbyteorder", "ptp", "tostring"})  # in NumPy 2


def text_of(error: BaseException) -> str:
    try:
        text = str(error)[:1000]
    except Exception:  # a student's exception class can fail to describe itself
        return ""
    refused = isinstance(error, OSError) and error.errno in (errno.EPERM, errno.EACCES, errno.ENOENT)
    return f"{text[:120]} ({RULE})" if refused else text


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def may_work_elsewhere(error: BaseException) -> bool:
    """Whether the error, or the one that it came from, may be due to the sandbox, a missing file or a version."""
    return any(map(_due_to_surroundings, (error, error.__cause__, error.__context__)))


def _due_to_surroundings(error: BaseException | None) -> bool:
    if error is None:
        return False
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = [type(error).__module__, *(frame.f_globals.get("__name__") for frame in frames[-1:])]
    if any(_ABOUT_THE_MACHINE.match(str(module)) for module in modules) or Inert.__name__ in text_of(error):
        return True
    match error:
        case ImportError(name=name):
            return name not in _FORBIDDEN_LIBRARIES and not str(name).startswith(OWN_MODULE)
        case AttributeError(obj=ModuleType() as module):  # np.product went, and itertools.batched came
            return not module.__name__.startswith(OWN_MODULE)
        case AttributeError(obj=np.ndarray(), name=name):
            return name in _GONE_FROM_ARRAYS
        case AttributeError():
            return "was removed in the NumPy" in text_of(error)
        case SyntaxError():  # Python 3.12 allows more in them
            return "f-string" in text_of(error)
        case RuntimeError():
            return "can't start new thread" in text_of(error)
    return isinstance(error, OSError)
