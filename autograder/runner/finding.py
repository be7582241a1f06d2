"""Finds a student's modules among the files that were handed in, whatever they are called and wherever they lie."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath

from autograder.data.holds import Ground, Hold
from autograder.data.ids import ExerciseId, by_unit
from autograder.data.notebooks import NotebookCode, Reading
from autograder.data.receipt import RECEIPT
from autograder.data.stubs import count_stubs
from autograder.runner.compiling import file_of

MAX_DATA_BYTES = 2**20
MAX_DATA_FILES, MAX_ALL_DATA_BYTES = 100, 5 * 2**20

_NEVER_DATA = {".ipynb", ".pdf", ".pyc", ".zip"}
_JUNK_FOLDERS = {"__macosx", "__pycache__", "site-packages", "node_modules", "autograder", "grading_tests"}
_NOT_THE_STUDENTS = {"given", "__init__", "conftest", "sitecustomize"}
_EXTENSION = re.compile(r"(\.py)+(\.txt)?$", re.IGNORECASE)
_COPY_MARK = re.compile(r"( ?\(\d+\)|[- ]\d+|[- ]+copy)+$")


@dataclass
class Modules:
    files: dict[str, bytes] = field(default_factory=dict)  # by module name, such as cells or tools.lin
    data: dict[str, bytes] = field(default_factory=dict)  # the small files that they name, by their path beside them
    receipt: bytes = b""
    notes: list[str] = field(default_factory=list)  # for the student
    undecided: dict[str, str] = field(default_factory=dict)  # units that cannot be marked, and why
    holds: list[Hold] = field(default_factory=list)
    notebooks: list[NotebookCode] = field(default_factory=list)  # and scripts, that have code for an exercise
    reading: Reading = field(default_factory=Reading)  # which of the files were made of those, and how


def is_junk(part: str) -> bool:
    """Whether a file or folder of this name never holds a student's work."""
    return part.startswith(".") or part.lower() in _JUNK_FOLDERS


def is_python(name: str) -> bool:
    return bool(_EXTENSION.search(name))


def is_data(name: str, size: int) -> bool:
    """Whether a file that is no module may be one that the student's code reads, or the kit's receipt."""
    return size <= MAX_DATA_BYTES and PurePosixPath(name).suffix.lower() not in _NEVER_DATA and not is_python(name)


def module_name(path: str) -> str:
    return _COPY_MARK.sub("", _EXTENSION.sub("", path.rpartition("/")[2]).lower()).strip()


def find_modules(
    files: Mapping[str, bytes], exercises: Iterable[ExerciseId], reading: Reading | None = None
) -> Modules:
    """Choose a file for each unit of these exercises, and the files beside them that they name.

    The modules of a `reading`, which were made of notebooks, take the place of files.
    """
    paths = sorted(path for path in files if is_python(path) and not any(map(is_junk, path.split("/"))))
    named = {path: module_name(path) for path in paths}
    units = by_unit(exercises)
    reading = reading or Reading()
    found = Modules(notes=reading.notes, holds=list(reading.holds), reading=reading)
    made = {name: data for name, data in reading.files.items() if name not in _NOT_THE_STUDENTS}
    folders: set[PurePosixPath] = set()
    for unit, names in units.items():
        if unit in made:
            folder = PurePosixPath(reading.modules[unit].path).parent
            found.files[unit] = made[unit]
            folders |= {folder, folder / "exercises"}
            continue
        alike = [path for path in paths if unit in named[path]]
        alike = [path for path in alike if _defines(files[path], names) or _is_wide(files[path])]
        rivals = [path for path in paths if named[path] == unit] or alike
        if chosen := _choose(unit, rivals, files, found):
            doubts = _doubts(unit, chosen, rivals + alike, files)
            found.holds += [Hold(Ground.RIVAL_FILES, doubt, tuple(names)) for doubt in doubts]
            found.files[unit] = files[chosen]
            folders.add(PurePosixPath(chosen).parent)
        elif unit in found.undecided:
            found.holds.append(Hold(Ground.RIVAL_FILES, f"{unit} is not marked: {found.undecided[unit]}", tuple(names)))
    beside = _beside(files, folders)
    available = {name: data for name, data in _helpers(beside).items() if name not in units} | made | found.files
    for unit in list(found.files):
        if wide := next((name for name in reachable([unit], available) if _is_wide(available[name])), None):
            del found.files[unit]
            found.undecided[unit] = f"{file_of(wide)} is not UTF-8 text, perhaps UTF-16; save it as UTF-8"
            cause = f"{unit} is not marked: {found.undecided[unit]}"
            found.holds.append(Hold(Ground.UNREADABLE, cause, tuple(units[unit])))
    found.files = {name: available[name] for name in reachable(found.files, available)}
    found.receipt, found.data = beside.pop(RECEIPT, b""), _named_data(beside, found.files)
    return found


def _beside(files: Mapping[str, bytes], folders: set[PurePosixPath]) -> dict[str, bytes]:
    """The files in and under these folders, by their path from there. The shortest path comes last."""
    prefixes = sorted(f"{folder}/".removeprefix("./") for folder in folders)
    return {
        path.removeprefix(prefix): files[path]
        for path in sorted(sorted(files), key=len, reverse=True)
        for prefix in prefixes
        if path.startswith(prefix) and not any(map(is_junk, path.split("/")))
    }


def _helpers(beside: Mapping[str, bytes]) -> dict[str, bytes]:
    helpers = {}
    for path in filter(is_python, beside):
        parts = [*path.lower().split("/")[:-1], module_name(path)]
        if all(map(str.isidentifier, parts)) and ".".join(parts) not in _NOT_THE_STUDENTS:
            helpers[".".join(parts)] = beside[path]
    return helpers


def _named_data(beside: Mapping[str, bytes], modules: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files whose name, or whose extension, the code holds. Those that it names in full come first."""
    if not (paths := [path for path in beside if is_data(path, len(beside[path]))]):
        return {}
    words = frozenset().union(*map(_words, modules.values()))
    ranks = {}
    for path in paths:
        if words & (own := _words(PurePosixPath(path).name.encode(errors="replace"))):
            ranks[path] = not own <= words, len(beside[path]), path
    data, room = {}, MAX_ALL_DATA_BYTES
    for path in sorted(ranks, key=ranks.__getitem__)[:MAX_DATA_FILES]:
        if len(beside[path]) <= room:
            data[path], room = beside[path], room - len(beside[path])
    return data


def reachable(start: Iterable[str], files: Mapping[str, bytes]) -> list[str]:
    """These modules, and all that they may import: those whose names occur in their text."""
    names = [name for name in start if name in files]
    unreached = {name: set(name.split(".")) - {"__init__"} for name in sorted(files) if name not in names}
    for name in names:
        words = _words(files[name]).union(name.split(".")[:-1])
        for other in [other for other, parts in unreached.items() if parts <= words]:
            names.append(other)
            del unreached[other]
    return names


@lru_cache(maxsize=64)
def _words(data: bytes) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]\w*", data.decode(errors="replace").lower()))


def _is_wide(data: bytes) -> bool:
    """In UTF-16 and UTF-32, much of any program is NUL bytes."""
    return 4 * data.count(b"\0") > len(data) > 0


def _defines(data: bytes, names: list[ExerciseId]) -> bool:
    return any(f"{keyword} {name.function}".encode() in data for name in names for keyword in ("def", "class"))


def _text(data: bytes) -> bytes:
    return b"\n".join(data.removeprefix(b"\xef\xbb\xbf").splitlines()).strip()


def _choose(unit: str, rivals: list[str], files: Mapping[str, bytes], found: Modules) -> str | None:
    if not rivals:
        return None
    best = _at_proper_path(unit, rivals) or rivals
    if len({_text(files[path]) for path in best}) > 1:
        found.undecided[unit] = f"{' and '.join(best[:4])} differ, and nothing tells which is meant"
        return None
    chosen = best[0]
    if PurePosixPath(chosen).name != f"{unit}.py":
        found.notes.append(f"{PurePosixPath(chosen).name} was read as {unit}.py")
    text = _text(files[chosen])
    if others := [path for path in rivals if _text(files[path]) != text]:
        found.notes.append(f"{chosen} was used, not {' or '.join(others[:3])}")
    return chosen


def _doubts(unit: str, chosen: str, rivals: list[str], files: Mapping[str, bytes]) -> list[str]:
    """Whether the student may well have meant another file than the one at the proper path."""

    def stubs(path: str) -> int:
        return count_stubs(files[path])

    text = _text(files[chosen])
    worked = [path for path in rivals if stubs(path) <= stubs(chosen) and _text(files[path]) != text]
    if further := [path for path in worked if stubs(path) < stubs(chosen)]:
        return [f"{unit} was marked from {chosen}, but it has more untouched stubs than {further[0]}"]
    archive, zipped, _ = chosen.lower().rpartition(".zip/")
    if zipped and (outside := [path for path in worked if not path.lower().startswith(archive + zipped)]):
        return [f"{unit} was marked from {chosen}, but {outside[0]} differs and may be the later one"]
    return []


def _at_proper_path(unit: str, rivals: list[str]) -> list[str]:
    """Those called <unit>.py in a folder `exercises` or, among loose files, above all the others."""
    paths = [PurePosixPath(path) for path in rivals]
    named = [path for path in paths if path.name.lower() == f"{unit}.py"]
    proper = [path for path in named if path.parent.name.lower() == "exercises"]
    if proper:
        common = _above_all(proper)
        proper = [path for path in proper if path.parent.parent in common] or proper
    else:
        common = _above_all(paths)
        proper = [path for path in named if path.parent in common]
    return [str(path) for path in [path for path in proper if path.name == f"{unit}.py"] or proper]


def _above_all(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    return set.intersection(*(set(path.parents) for path in paths))
