"""The folder that `grade` writes: each student's result, feedback and history, and the state of the whole."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from autograder.errors import Unusable
from autograder.judge import LaterFormat, Release, Result, dump_result, from_json, load_result, to_json
from rnnlab import sheets
from rnnlab.assignment.terms import terms_of
from rnnlab.files import locked, remove_partial_files, write_file
from rnnlab.grading.history import HISTORY_FORMAT, NOTHING, History
from rnnlab.grading.marks import SCORE, TOTAL, has_mark, marks_of
from rnnlab.grading.standing import history_from
from rnnlab.grading.state import STATE, Origin, State, origin_of
from rnnlab.grading.work import fingerprint
from rnnlab.intake.students import Submission

PARTS = ("results", "ungraded", "feedback", "versions", "handed-out")

_RESULTS = ("results", "ungraded")
_HISTORY = "history.json"
_SEAL = b"<!-- rnnlab "  # starts a page's last line, which holds a digest of the rest
_FORMAT_1_FOOTER = b"<footer>Graded by rnnlab"


def sealed(page: bytes) -> bytes:
    """With a last line by which an edit shows."""
    return page + _SEAL + fingerprint([page]).encode() + b" -->\n"


def seal_of(result: Result) -> str:
    """A digest of the marks, by which an edit of them shows."""
    scores = [result.score, result.max_score, *(exercise.score for exercise in result.exercises)]
    scores += [question.score for question in result.questions]
    return fingerprint([to_json(list(map(float, scores)))])


class GradedFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def students(self) -> list[str]:
        """Those with a result, even a damaged one. Another JSON file beside the results is not ours."""
        names = {path.name.removesuffix(".json") for part in _RESULTS for path in (self.folder / part).glob("*.json")}
        if not (self.folder / "results").exists():  # to delete one file removes a student; this is a mishap
            names |= {path.parent.name for path in self.folder.glob("versions/*/marks.csv")}
        return sorted(name for name in names if self._has_history(name) or self.load(name) or self._has_page(name))

    def result_files(self, student: str) -> list[Path]:
        return [path for part in _RESULTS if (path := self.folder.joinpath(part, f"{student}.json")).is_file()]

    def load(self, student: str) -> Result | None:
        """The stored result, or None if there is none or it is damaged."""
        for path in self.result_files(student):
            try:
                if (result := load_result(path.read_bytes())) and result.student == student:
                    return result
            except LaterFormat:
                raise self._too_new() from None
        return None

    def history(self, student: str) -> History | None:
        path = self.history_file(student)
        if not self._has_history(student):
            return history_from(result) if (result := self.load(student)) else None
        try:
            history = from_json(path.read_bytes(), History)
        except msgspec.DecodeError:
            advice = "Restore it, or delete it: the result and the kept files stay, but not the other versions' marks"
            raise Unusable(f"{path} is damaged. {advice}.") from None
        if history.format > HISTORY_FORMAT:
            raise self._too_new()
        return history

    def open(self, student: str, state: State) -> History:
        """The student's history, or a new one."""
        upload = "" if student in state.handed_in else NOTHING
        history = self.history(student) or History(student=student, release=state.release, upload=upload)
        history.release = state.release
        return history

    def remove(self, student: str) -> None:
        """All that is kept of someone who handed in nothing."""
        for path in (*self.result_files(student), self.feedback(student), self.history_file(student)):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.versions(student).rmdir()

    def store(self, history: History, result: Result, page: bytes) -> None:
        """A student with no mark gets no file in results/, so that no script takes it for a zero."""
        student = result.student
        here, not_here = _RESULTS if has_mark(result) else _RESULTS[::-1]
        write_file(self.history_file(student), msgspec.json.format(to_json(history), indent=1))
        if history.versions:
            write_file(self.versions(student) / "marks.csv", sheets.authored(_version_rows(history, result)))
        write_file(self.feedback(student), page)
        result.seal = seal_of(result)
        write_file(self.folder / here / f"{student}.json", dump_result(result))
        (self.folder / not_here / f"{student}.json").unlink(missing_ok=True)

    def feedback(self, student: str) -> Path:
        return self.folder / "feedback" / f"{student}.html"

    def page(self, student: str) -> bytes:
        """The stored feedback, which is empty if there is none."""
        return path.read_bytes() if (path := self.feedback(student)).is_file() else b""

    def versions(self, student: str) -> Path:
        return self.folder / "versions" / student

    def history_file(self, student: str) -> Path:
        return self.folder.joinpath("versions", student, _HISTORY)

    def holds_anothers_page(self, student: str) -> bool:
        """Whether someone else wrote or edited the file where this student's feedback goes."""
        if not self.feedback(student).exists():
            return False
        page = self.page(student)
        return page != sealed(page.rpartition(_SEAL)[0]) if _SEAL in page else _FORMAT_1_FOOTER not in page

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Keep every other rnnlab out of the folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with locked(self.folder):
            state = self.state()
            ours = [self.folder, *(self.folder / part for part in PARTS)]
            for folder in (*ours, *self.folder.glob("versions/*/"), *self.folder.glob("versions/*/*/")):
                remove_partial_files(folder, unmarked_too=bool(state and state.listed is None))
            yield

    def state_under(self, release: Release, submissions: Iterable[Submission]) -> State:
        """The state as a run with these will leave it. Nothing is written yet."""
        state = self.state() or State("", {}, whole_family=True)
        if state.release != release.id and not (state.pending and state.earlier):
            stored = filter(None, map(self.load, self.students()))
            state.earlier = {result.student: marks_of(result) for result in stored} or None
        state.family = sorted({*state.family, state.release, release.id, *release.manifest.corrects} - {""})
        state.whole_family &= release.manifest.format > 1
        state.release, state.points, state.terms = release.id, release.manifest.points, terms_of(release)
        # Late work in a plain folder does not make a student unknown to the LMS.
        arrived = {
            each.student: origin_of(each) for each in submissions if each.lms_id or each.student not in state.handed_in
        }
        state.handed_in = dict(sorted((state.handed_in | arrived).items()))
        return state

    def begin(self, state: State, release: Release, students: Collection[str]) -> None:
        state.pending = sorted({*state.pending, *students})
        self.save(state)
        for unit in release.units:
            write_file(self.folder / "handed-out" / f"{unit}.py", release.course.stub(unit).read_bytes())

    def save(self, state: State) -> None:
        write_file(self.folder / STATE, to_json(state))

    def state(self) -> State | None:
        try:
            state: State | None = from_json((self.folder / STATE).read_bytes(), State)
        except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            state = self._recovered_state()
        if state:  # a student leaves when their result is deleted, and 0.1.0 kept no such list
            origins = {student: state.handed_in.get(student) or self._origin(student) for student in self.students()}
            state.handed_in = {student: origin for student, origin in origins.items() if origin}
        return state

    def required_state(self) -> State:
        if state := self.state():
            return state
        raise Unusable(f"{self.folder} holds no marks. Name the folder that `rnnlab grade --out` wrote.")

    def require_finished(self, state: State) -> None:
        if state.pending:
            advice = "Run `rnnlab grade` again if it was interrupted; it carries on."
            raise Unusable(f"Grading into {self.folder} has not ended. {advice}")

    def _origin(self, student: str) -> Origin | None:
        """None for a student who handed in nothing."""
        if not (history := self.history(student)):
            return Origin()
        return None if history.upload == NOTHING else origin_of(history)

    def _recovered_state(self) -> State | None:
        """As much as the results tell, since a hidden file is easily lost in a copy."""
        releases: Counter[str] = Counter()
        points, all_sealed, on_terms = {}, True, []
        for result in filter(None, map(self.load, self.students())):
            releases[result.release] += 1
            points[result.release] = {exercise.name: exercise.max_score for exercise in result.exercises}
            all_sealed &= bool(result.seal)
            if result.questions or result.lateness:  # only the release has the terms, so it must be graded again
                on_terms.append(result.student)
        if not releases:
            return None
        release = releases.most_common(1)[0][0]
        return State(release, points[release], pending=on_terms, family=sorted(releases), whole_family=all_sealed)

    def _has_history(self, student: str) -> bool:
        return self.history_file(student).is_file()

    def _has_page(self, student: str) -> bool:
        return self.feedback(student).is_file() and not self.holds_anothers_page(student)

    def _too_new(self) -> Unusable:
        return Unusable(f"{self.folder} was written by a later rnnlab. Upgrade rnnlab.")


def _version_rows(history: History, counted: Result) -> Iterator[list[str | float]]:
    names = [exercise.name for exercise in counted.exercises]
    yield ["version", "counts", SCORE, *names]
    for version in history.versions:
        marks = marks_of(version.result)
        counts = "yes" if version.number == counted.version and not counted.work_of else "no"
        yield [version.number, counts, *(marks.get(name, "") for name in (TOTAL, *names))]
