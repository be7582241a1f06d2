"""What is kept of a student under rnnlab-private/: each version that was graded, and what the marks now rest on.

history/<student>/record.json
history/<student>/parts.json  what a regrade need not run again
history/<student>/<number>/   exercises/*.py, answers.json, result.json and, once it is replaced, marks.json
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
from nbgrader.api import Grade

from autograder.errors import Unusable
from autograder.judge import LaterFormat, Modules, Parts, Result, dump_result, from_json, is_python, load_result
from rnnlab.files import write_file
from rnnlab.nbgrader.assignment import Assignment
from rnnlab.nbgrader.cells import Cell, answers_in
from rnnlab.nbgrader.handed_in import own_files
from rnnlab.releasing.workbooks import graded_cell_id

_READ_WHOLE = (".py", ".ipynb", ".zip", ".txt")  # of the other files, the name and the size tell enough
_MARKS = ("auto_score", "manual_score", "extra_credit")


@dataclass(frozen=True)
class Work:
    """A submission as it was graded."""

    result: Result
    code: dict[str, bytes]  # by path, as `code_of` gives it
    answers: dict[str, dict[str, str]]  # by workbook and grade id
    answered: dict[str, list[str]]  # the grade ids of those that are not blank
    timestamp: datetime | None
    handed_in: str  # the folder's fingerprint
    unread: Collection[str] = ()  # the workbooks of which a file cannot be read

    def grounds(self, workbook: str, name: str) -> str:
        """A digest of what a marker who looks at this cell is judging."""
        for exercise in (each for each in self.result.exercises if graded_cell_id(each.name) == name):
            held = any(exercise.name in hold.exercises or not hold.exercises for hold in self.result.holds)
            work = self.handed_in if held else self.code.get(f"exercises/{exercise.name.unit}.py")
            return _fingerprint([float(exercise.score), float(exercise.max_score), work])
        answer = None if workbook in self.unread else self.answers[workbook].get(name)
        return _fingerprint(answer or self.handed_in)  # a task has no answer of its own


class GradedVersion(msgspec.Struct):
    work: str  # a digest of the code, the answers and the time of handing in
    late: bool
    answered: dict[str, list[str]]  # grade ids, by workbook


class CellRecord(msgspec.Struct):
    grounds: str
    doubts: list[str] = []  # why it is before a marker
    manual_score: float | None = None  # as it was when it was put there


class Record(msgspec.Struct):
    handed_in: str = ""  # a digest of the folder in submitted/, once all its workbooks are graded
    seconds_late: float = 0.0
    versions: list[GradedVersion] = []
    cells: dict[str, dict[str, CellRecord]] = {}  # by workbook and grade id


class HistoryFolder:
    def __init__(self, assignment: Assignment, student: str) -> None:
        self.folder = assignment.history(student)
        self._file = self.folder / "record.json"
        try:
            self.record = msgspec.json.decode(self._file.read_bytes(), type=Record)
        except FileNotFoundError:
            self.record = Record()
        except msgspec.DecodeError as error:
            raise Unusable(f"{self._file} is damaged ({error}). Restore it, or move its folder away") from None

    def keep(self, work: Work, late: bool, grades: Mapping[tuple[str, str], Grade]) -> None:
        """Keep this work. `grades` are the gradebook's until now, which stay with the version that earned them."""
        versions = self.record.versions
        version = GradedVersion(_fingerprint([work.code, work.answers, str(work.timestamp)]), late, work.answered)
        if versions and versions[-1].work != version.work:
            marks = {"/".join(key): {kind: getattr(each, kind) for kind in _MARKS} for key, each in grades.items()}
            write_file(self.folder / str(len(versions)) / "marks.json", _json(marks))
        elif versions:
            versions.pop()  # the same work, graded again
        versions.append(version)
        folder = self.folder / str(len(versions))
        for name, data in work.code.items():
            write_file(folder / name, data)
        write_file(folder / "answers.json", _json(work.answers))
        write_file(folder / "result.json", dump_result(work.result))

    def earlier(self) -> list[tuple[int, GradedVersion, Result]]:
        """The versions before the present one, by number."""
        numbered = enumerate(self.record.versions[:-1], 1)
        found = [(number, each, stored_result(self.folder / str(number) / "result.json")) for number, each in numbered]
        return [(number, version, result) for number, version, result in found if result]

    def save(self) -> None:
        write_file(self._file, _json(self.record))


def code_of(modules: Modules, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files to keep. Where a mark is held, the work may lie in any of the Python files that were handed in."""
    marked = {f"{name.replace('.', '/')}.py": data for name, data in modules.files.items()} | modules.data
    others = {f"handed-in/{path}": data for path, data in files.items() if modules.holds and is_python(path)}
    return {f"exercises/{path}": data for path, data in marked.items()} | others


def stored_result(path: Path) -> Result | None:
    try:
        return load_result(path.read_bytes())
    except (OSError, LaterFormat):
        return None


def stored_parts(path: Path) -> Parts:
    """A file that is missing or damaged costs only time."""
    try:
        return from_json(path.read_bytes(), Parts)
    except (OSError, UnicodeError, msgspec.DecodeError):
        return {}


def answer_texts(cells: Iterable[Cell]) -> dict[str, str]:
    return {name: "\n\n".join(cell["source"] for cell in parts) for name, parts in answers_in(list(cells)).items()}


def _fingerprint(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:16]


def folder_fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(own_files(folder)):
        digest.update(repr((path.relative_to(folder).as_posix(), path.stat().st_size)).encode())
        if path.suffix.lower() in _READ_WHOLE:
            with path.open("rb") as file:
                while piece := file.read(2**20):
                    digest.update(piece)
    return digest.hexdigest()[:16]


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, order="sorted")) + b"\n"
