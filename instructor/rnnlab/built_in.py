"""Where the built-in course lies: inside the installed package or, in a checkout, at its top."""

from pathlib import Path

_PACKAGED = Path(__file__).resolve().with_name("built-in")  # no `import` statement can name this folder
BUILT_IN = _PACKAGED if _PACKAGED.is_dir() else _PACKAGED.parents[2]


def installed_answers() -> tuple[str, ...]:
    """Files of this installation that no student's code may be able to read."""
    patterns = ("solutions/*.py", "solutions/__pycache__/*", "grading_tests/hidden/*.py", ".git/HEAD")
    return tuple(str(path) for pattern in patterns for path in sorted(BUILT_IN.glob(pattern)))
