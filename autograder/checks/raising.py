"""Turns the report of a student's exception into a real one, for `pytest.raises` and `except` in a check."""

import sys
from collections.abc import Iterator

from autograder.data.replies import Raised

# The report is hostile, so it can name no exception of the engine's, pytest's or Hypothesis's.
_PACKAGES = {*sys.stdlib_module_names, "numpy", "exercises", "grading_tests", "solutions"}


def as_exception(raised: Raised) -> BaseException:
    """An exception with the report's message, and of each of its classes that a check could name."""
    known = [kind for root in (Exception, SystemExit) for kind in _family(root) if kind.__name__ in raised.kinds]
    known = [kind for kind in dict.fromkeys(known) if kind.__module__.partition(".")[0] in _PACKAGES]
    bases = [kind for kind in known if not any(other is not kind and issubclass(other, kind) for other in known)]
    if [kind.__name__ for kind in bases] == raised.kinds[:1] and bases[0].__str__ is BaseException.__str__:
        return _instance(bases[0], raised.message)  # the very class, for `excinfo.type is ValueError`
    members = {"__str__": lambda self: raised.message, "__module__": __name__}
    try:
        return _instance(type(raised.kinds[0], tuple(bases) or (Exception,), members), raised.message)
    except TypeError:  # no class has all these bases
        return Exception(raised.message)


def _instance(kind: type[BaseException], message: str) -> BaseException:
    return kind.__new__(kind, message)  # the arguments of its __init__ are not known


def _family(kind: type[BaseException]) -> Iterator[type[BaseException]]:
    yield kind
    for child in kind.__subclasses__():
        yield from _family(child)
