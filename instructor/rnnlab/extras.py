"""The optional parts of an installation."""

from importlib import util

from autograder.errors import Unusable


def require_extra(extra: str, module: str, needed_by: str) -> None:
    """Raises Unusable, with the command that installs the extra, if its `module` is missing."""
    if not util.find_spec(module):
        raise Unusable(f"{needed_by} needs {module}. In rnnlab's clone, run: pip install '.[{extra}]'")
