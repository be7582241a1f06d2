"""Where the built-in course lies: inside the installed package or, in a checkout, at its top."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

_PACKAGED = Path(__file__).resolve().with_name("built-in")  # no `import` statement can name this folder
IN_CHECKOUT = not _PACKAGED.is_dir()
BUILT_IN = _PACKAGED.parents[2] if IN_CHECKOUT else _PACKAGED


def installed_answers() -> tuple[str, ...]:
    """Files of this installation that no student's code may be able to read."""
    patterns = ("solutions/*.py", "solutions/__pycache__/*", "grading_tests/hidden/*.py", ".git/HEAD")
    return tuple(str(path) for pattern in patterns for path in sorted(BUILT_IN.glob(pattern)))


def answer_folders(course: Path) -> list[Path]:
    """The folders of a course of exercises, or of a checkout, that hold answers. The project's own tests do too."""
    return [course / name for name in ("solutions", "grading_tests", "tests", "dist", "rnnlab-demo", ".git")]


def installed_from() -> list[Path]:
    """The answers in the wheel or the checkout that this rnnlab was installed from, as the installer recorded it."""
    records = (each.read_text("direct_url.json") for each in metadata.distributions(name="rnnlab"))
    urls = [urlsplit(json.loads(record)["url"]) for record in records if record]
    origins = [Path(unquote(url.path)) for url in urls if url.scheme == "file"]
    return [path for each in origins for path in ([each] if each.suffix == ".whl" else answer_folders(each))]
