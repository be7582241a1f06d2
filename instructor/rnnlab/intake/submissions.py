"""Finds the students in a folder of submissions or in an LMS's download, and gives each a name."""

import re
import threading
import unicodedata
import zipfile
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count
from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import Modules, Release, find_modules, is_python
from rnnlab.intake.downloads import Bundle, lms_bundles
from rnnlab.intake.nodes import FILE, FOLDER, Node, Unreadable, in_zip, on_disk
from rnnlab.intake.python_files import is_environment, python_files
from rnnlab.intake.sizes import Sizes

_EXPECTED = "SUBMISSIONS holds one folder or zip for each student, or is a Canvas or Moodle download"
_SYSTEM_FILES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_EXTENSION = re.compile(r"(?<=.)(\.tar)?\.\w{1,5}$", re.IGNORECASE)
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f/\\]|^\.")
_LONGEST_NAME = 200  # in bytes, which leaves room for a number and an extension


@dataclass(frozen=True)
class Submission:
    student: str  # unique, and fit to be a file's name
    read: Callable[[], dict[str, bytes]]  # the Python files, by their path within it; raises Unreadable
    late: bool | None = None
    lms_id: str | None = None
    lms_folder: str | None = None
    doubts: tuple[str, ...] = ()  # for the instructor


def name_key(name: str) -> str:
    """Equal for names that some file system, or a reader, takes for the same."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_submission(path: Path, sizes: Sizes) -> dict[str, bytes]:
    """The Python files of one student's folder or zip. Raises Unreadable."""
    if not path.exists():
        raise Unreadable(f"{path} does not exist")
    return _read(_plain_bundle(on_disk(path.resolve())), sizes, nullcontext())


def require_modules(release: Release, files: dict[str, bytes]) -> Modules:
    """Raises Unreadable if there are none: the wrong upload is not a zero."""
    modules = find_modules(files, release.manifest.points)
    if not modules.files and not modules.undecided:
        raise Unreadable(f"it holds none of the modules, such as {release.units[0]}.py")
    return modules


def find_submissions(
    source: Path, sizes: Sizes, ignored: Collection[Path] = (), known: Collection[str] = ()
) -> list[Submission]:
    """The class, sorted by name.

    `ignored` are the release and the output folder, should they lie in `source`. Where two names clash, the one that
    is `known` from an earlier run stays as it is.
    """
    entries = _class_entries(source, ignored)
    bundles, rest = lms_bundles(entries)
    if not bundles and _is_one_students(entries):
        raise Unusable(f"{source} looks like one student's work. {_EXPECTED}: put it in a folder, and name that.")
    if not bundles and not any(node.kind == FOLDER or node.is_zip for node in entries):
        raise Unusable(f"{source} holds no submissions. {_EXPECTED}.")
    bundles += _plain_bundles(rest)
    # All threads share a download's one open zip.
    lock = nullcontext() if all(node.path for node in entries) else threading.Lock()
    submissions = [
        Submission(name, partial(_read, each, sizes, lock), each.late, each.lms_id, each.lms_folder, tuple(each.doubts))
        for name, each in _named(bundles, set(known)).items()
    ]
    return sorted(submissions, key=lambda submission: name_key(submission.student))


def _class_entries(source: Path, ignored: Collection[Path]) -> list[Node]:
    if not source.exists():
        raise Unusable(f"{source} does not exist. {_EXPECTED}.")
    top = on_disk(source.resolve())
    entries = _inside(top, ignored)
    if entries is None:
        raise Unusable(f"{source} is neither a folder nor a whole zip. If it is a download, fetch it again.")
    inner: list[Node] | None = entries
    for _ in range(3):  # a download may have been put in a folder, and a class zipped with the folder around it
        if not inner or len(inner) > 1 or lms_bundles(inner)[0]:
            break
        inner = _inside(inner[0], ignored)
        if inner and (lms_bundles(inner)[0] or (top.kind == FILE and len(inner) > 1 and not _holds_work(inner))):
            return inner
    return entries


def _inside(node: Node, ignored: Collection[Path]) -> list[Node] | None:
    if node.kind == FOLDER:
        nodes = node.children()
    elif node.kind == FILE and node.path and node.size:
        try:
            nodes = in_zip(zipfile.ZipFile(node.path))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            return None
    else:
        return None
    return [
        each
        for each in nodes
        if each.path not in ignored and each.name.lower() not in _SYSTEM_FILES
        if not each.name.startswith(".") or each.name == ".."
    ]


def _holds_work(nodes: list[Node]) -> bool:
    return any(node.name.lower() == "exercises" or is_python(node.name) for node in nodes)


def _is_one_students(nodes: list[Node]) -> bool:
    if not _holds_work(nodes):
        return False
    folders = {node.name.lower() for node in nodes if node.kind == FOLDER and not _is_only_environment(node)}
    others = (folders | {node.name.lower() for node in nodes if node.is_zip}) - {"exercises", "exercises.zip"}
    if "exercises" in folders and ("grading_tests" in folders or not others):
        return True
    return sum(node.kind == FILE and is_python(node.name) for node in nodes) > len(others)


def _is_only_environment(folder: Node) -> bool:
    try:
        return is_environment(inside := folder.children()) and not _holds_work(inside)
    except OSError:  # one student's trouble, which is told when their turn comes
        return False


def _plain_bundle(node: Node) -> Bundle:
    if node.kind == FOLDER:
        return Bundle(node.name, [node if node.name == ".." else replace(node, name="")])
    return Bundle(_EXTENSION.sub("", node.name) if node.kind == FILE else node.name, [node])


def _plain_bundles(nodes: list[Node]) -> list[Bundle]:
    """A file whose name is taken, as ada.zip's is beside ada/, keeps its extension."""
    bundles: list[Bundle] = []
    first: dict[str, Bundle] = {}
    for node in sorted(nodes, key=lambda node: (node.kind != FOLDER, not node.is_zip)):
        bundles.append(bundle := _plain_bundle(node))
        if (twin := first.setdefault(bundle.name, bundle)) is not bundle:
            bundle.name = node.name
            if node.is_zip:
                doubt = f"{twin.name} and {node.name} may be one student's; keep only the one that counts"
                twin.doubts.append(doubt)
                bundle.doubts.append(doubt)
    return bundles


def _named(bundles: list[Bundle], known: set[str]) -> dict[str, Bundle]:
    named, taken = {}, set()
    wishes = [(_safe(bundle.name), bundle) for bundle in bundles]
    for wish, bundle in sorted(wishes, key=lambda pair: (pair[0] != pair[1].name, pair[0] not in known)):
        names = chain([wish], (f"{wish} ({number})" for number in count(2)))
        name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(name))
        named[name] = bundle
    return named


def _safe(name: str) -> str:
    return _UNSAFE.sub("_", name).encode()[:_LONGEST_NAME].decode(errors="ignore") or "_"


def _read(bundle: Bundle, sizes: Sizes, lock: AbstractContextManager[object]) -> dict[str, bytes]:
    """A folder with no name stands for what is in it."""
    with lock:
        try:
            nodes = [each for node in bundle.nodes for each in ([node] if node.name else node.children())]
        except OSError as error:
            raise Unreadable(f"its folder cannot be read: {error.strerror}") from None
        files = python_files(nodes, sizes)
    if len(nodes) == 1 and nodes[0].is_zip:  # so that a zip and the folder that it was made from read the same
        return {path.partition("/")[2]: data for path, data in files.items()}
    return files
