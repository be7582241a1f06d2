"""Gives each student of a class a name."""

import re
import threading
import unicodedata
from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from pathlib import Path

from rnnlab.intake.bundles import Bundle, bundles_of
from rnnlab.intake.downloads import open_class
from rnnlab.intake.handed_in import HandedIn
from rnnlab.intake.kinds import Kind
from rnnlab.intake.reading import read_bundle
from rnnlab.intake.sizes import Sizes

_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f/\\]|^\.")
_LONGEST_NAME = 200  # in bytes, which leaves room for a number and an extension


@dataclass(frozen=True)
class Submission:
    student: str  # unique, and fit to be a file's name
    read: Callable[[], HandedIn]  # raises Unreadable
    late: bool | None = None
    lms_id: str | None = None
    lms_folder: str | None = None
    doubts: tuple[str, ...] = ()  # for the instructor
    lms_files: tuple[str, ...] = ()  # as Canvas's download names them


def name_key(name: str) -> str:
    """Equal for names that some file system, or a reader, takes for the same."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_submissions(
    source: Path, sizes: Sizes, ignored: Collection[Path] = (), known: Collection[str] = (), kind: Kind | None = None
) -> tuple[Kind, list[Submission]]:
    """The kind of class, and its students sorted by name.

    `ignored` are the release and the output folder, should they lie in `source`. Where two names clash, the one that
    is `known` from an earlier run stays as it is.
    """
    kind, entries = open_class(source, ignored, kind)
    # All threads share a download's one open zip.
    lock = nullcontext() if all(node.path for node in entries) else threading.Lock()
    submissions = [
        Submission(
            name,
            partial(read_bundle, each, sizes, lock),
            each.late,
            each.lms_id,
            each.lms_folder,
            tuple(each.doubts),
            tuple(sorted(each.lms_files)),
        )
        for name, each in _named(bundles_of(kind, entries), set(known)).items()
    ]
    return kind, sorted(submissions, key=lambda submission: name_key(submission.student))


def _named(bundles: list[Bundle], known: set[str]) -> dict[str, Bundle]:
    named, taken = {}, set()
    wishes = [(safe_name(bundle.name), bundle) for bundle in bundles]
    for wish, bundle in sorted(wishes, key=lambda pair: (pair[0] != pair[1].name, pair[0] not in known)):
        names = chain([wish], (f"{wish} ({number})" for number in count(2)))
        name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(name))
        named[name] = bundle
    return named


def safe_name(name: str) -> str:
    return _UNSAFE.sub("_", name).encode()[:_LONGEST_NAME].decode(errors="ignore") or "_"
