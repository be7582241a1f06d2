"""`nbgrader autograde`: the engine grades our assignments, and nbgrader any others."""

import glob
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import ClearOutputPreprocessor, ExecutePreprocessor
from nbgrader import preprocessors as stock
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.utils import rmtree, setenv

from autograder.errors import GraderFault, Unconfined, Unusable
from autograder.judge import (
    EARLIER_RELEASE,
    Ground,
    Hold,
    LaterFormat,
    LocalJudges,
    Result,
    Setup,
    cores,
    dump_result,
    harmless,
    load_result,
    open_release,
    result_of,
    ungraded,
)
from rnnlab.built_in import installed_answers
from rnnlab.files import write_file
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.reading import read_submission, require_modules
from rnnlab.nbgrader.assignment import Assignment, asked_for
from rnnlab.nbgrader.cells import Notebook, require_points
from rnnlab.nbgrader.generate import read_notebooks
from rnnlab.nbgrader.gradebook import Book
from rnnlab.nbgrader.handed_in import own_files
from rnnlab.nbgrader.marked import marked
from rnnlab.nbgrader.rebuild import Workbook, rebuild_all
from rnnlab.releasing.workbooks import notebook_bytes

# The steps whose work is done by the engine, by rebuilding the notebooks, or by `Book`.
_REPLACED = (
    *(ExecutePreprocessor, ClearOutputPreprocessor, stock.DeduplicateIds, stock.OverwriteKernelspec),
    *(stock.OverwriteCells, stock.CheckCellMetadata, stock.SaveAutoGrades),
)
# Formgrader serves whatever lies beside an autograded notebook, so no HTML or SVG goes there.
_COPIED = {".py", ".txt", ".md", ".csv", ".png", ".jpg", ".jpeg", ".gif", ".pdf"}


class EngineAutograde(Autograde):
    def init_notebooks(self) -> None:
        self._ours = {assignment: _students(assignment) for assignment in asked_for(self.coursedir)}
        folders = {each.folder("submitted", student) for each, students in self._ours.items() for student in students}
        asked = glob.glob(self._format_source(self.coursedir.assignment_id, self.coursedir.student_id))  # noqa: PTH207
        self.assignments: dict[str, list[str]] = {}
        if not folders or set(map(Path, asked)) - folders:
            with suppress(*[NbGraderException] * bool(folders)):
                super().init_notebooks()
            self.assignments = {path: found for path, found in self.assignments.items() if Path(path) not in folders}

    def convert_notebooks(self) -> None:
        faults: list[str] = []
        warnings: list[str] = []
        try:
            for assignment, students in self._ours.items():
                try:
                    if students:
                        _AssignmentRun(self, assignment, faults, warnings).mark_all(students)
                except Unconfined as cause:
                    faults.append(f"{cause} That is an option of `rnnlab nbgrader`.")
                except Unusable as cause:
                    faults.append(str(cause))
            super().convert_notebooks()
        finally:  # last, so that they are seen
            for warning in warnings:
                self.log.warning("%s", harmless(warning))
            for fault in faults:
                self.log.error("%s", harmless(fault))
        if faults:
            raise NbGraderException("\n".join(map(harmless, faults)))

    def own_steps(self) -> list[Any]:
        """The course's preprocessors that still have work to do."""
        self.exporter._preprocessors = []
        for step in (*self.sanitize_preprocessors, *self.autograde_preprocessors):
            self.exporter.register_preprocessor(step)
        return [step for step in self.exporter._preprocessors if not isinstance(step, _REPLACED)]


def _students(assignment: Assignment) -> list[str]:
    """All who were asked for and have a folder, with or without a notebook in it."""
    course = assignment.course
    pattern = course.format_path(course.submitted_directory, "(?P<student>.*)", re.escape(assignment.name), escape=True)
    paths = glob.glob(course.format_path(course.submitted_directory, course.student_id, assignment.name))  # noqa: PTH207
    return sorted(match["student"] for path in paths if Path(path).is_dir() and (match := re.fullmatch(pattern, path)))


class _AssignmentRun:
    """One pass over the submissions of one assignment."""

    def __init__(
        self, converter: EngineAutograde, assignment: Assignment, faults: list[str], warnings: list[str]
    ) -> None:
        self.converter, self.assignment, self.course = converter, assignment, assignment.course
        self.faults, self.warnings = faults, warnings
        self.release = open_release(assignment.private)
        self.remedy = f"Run: nbgrader generate_assignment '{assignment.name}' --force"
        released = assignment.folder("release")
        self.workbooks = {name: Workbook(name, notebook) for name, notebook in read_notebooks(released).items()}
        if not self.workbooks:
            raise Unusable(f"{released} holds no workbooks. {self.remedy}")
        cells = (cell for workbook in self.workbooks.values() for cell in workbook.cells)
        require_points(cells, self.release.manifest.points, released, self.remedy)
        self.names = [name for name in self.workbooks if fnmatchcase(name, self.course.notebook_id)]
        if not self.names:
            raise Unusable(f"No workbook is called {self.course.notebook_id}. There are {', '.join(self.workbooks)}.")
        self.steps, self.settings = converter.own_steps(), assignment.settings()

    def mark_all(self, students: list[str]) -> None:
        excluded = self.course.student_id_exclude.split(",")
        due = [student for student in students if student not in excluded and self._is_due(student)]
        if not due:
            return
        settings = self.settings
        setup = Setup(str(self.assignment.private), settings.limits, settings.trust, secrets=self._secrets(due[0]))
        pool = ThreadPoolExecutor(cores() + 1)  # one more than the judges, so that none waits while files are read
        with (
            Gradebook(self.course.db_url, self.course.course_id) as gradebook,
            closing(LocalJudges(setup, min(cores(), len(due)))) as judges,
        ):
            book = Book(gradebook, self.assignment.name, self.workbooks, self.remedy)
            try:
                # The judges work ahead on the other cores, while this thread writes notebooks and the gradebook.
                # They cannot where the course has a hook that may change a submission just before its turn.
                early = [] if self.converter.pre_convert_hook else due
                ahead = {student: pool.submit(self._mark, student, judges) for student in early}
                for student in due:
                    try:
                        self._begin(student)
                        self._finish(ahead.pop(student).result() if early else self._mark(student, judges), book)
                    except Unconfined:
                        raise
                    except Exception as error:
                        gradebook.db.rollback()
                        self._fail(student, error)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def _outputs(self, student: str) -> dict[str, Path]:
        return {name: self.assignment.folder("autograded", student) / f"{name}.ipynb" for name in self.names}

    def _is_due(self, student: str) -> bool:
        """nbgrader's rule: with --force, if a notebook is not autograded yet, or if the submission is newer."""
        if self.converter.force or not all(map(Path.exists, self._outputs(student).values())):
            return True
        try:
            new, old = (self._timestamp(step, student) for step in ("submitted", "autograded"))
        except Unusable:
            return True  # to fail in its turn
        if new and old and new > old:
            return True
        self.converter.log.info("Skipping existing assignment: %s", self.assignment.folder("autograded", student))
        with suppress(OSError, LaterFormat):
            if stored := load_result(self.assignment.result_file(student).read_bytes()):
                stale = [f"{EARLIER_RELEASE.cause}; regrade it with --force"] * (stored.release != self.release.id)
                self._warn(student, stored.attention + stale)
        return False

    def _timestamp(self, step: str, student: str) -> Any:
        try:
            return self.course.get_existing_timestamp(str(self.assignment.folder(step, student)))
        except (AttributeError, ValueError, OverflowError):  # nbgrader's own report of it raises AttributeError
            raise Unusable(f"its timestamp.txt in {step}/ holds no date") from None

    def _secrets(self, student: str) -> tuple[str, ...]:
        """A file of each kind that no student's code may be able to read: marks, model answers, others' work."""
        database = Path(self.course.db_url.removeprefix("sqlite:///"))
        answers = list(self.assignment.folder("source").glob("*.ipynb"))[:1]
        work = list(self.assignment.folder("submitted", student).glob("exercises/*.py"))[:1]
        return (
            tuple(str(path.resolve()) for path in (database, *answers, *work) if path.is_file()) + installed_answers()
        )

    def _mark(self, student: str, judges: LocalJudges) -> Result:
        try:
            files = read_submission(self.assignment.folder("submitted", student), self.settings.sizes)
            modules = require_modules(self.release, files)
        except Unreadable as cause:
            return ungraded(student, self.release, Hold(Ground.UNREADABLE, str(cause)))
        return result_of(student, self.release, modules, judges)

    def _begin(self, student: str) -> None:
        notebooks = self.assignment.folder("submitted", student).glob(f"{self.course.notebook_id}.ipynb")
        self.converter.notebooks = sorted(map(str, notebooks))
        self.converter.run_pre_convert_hook()

    def _finish(self, result: Result, book: Book) -> None:
        student, converter = result.student, self.converter
        submitted, autograded = (self.assignment.folder(step, student) for step in ("submitted", "autograded"))
        files = own_files(submitted)
        rebuilt = rebuild_all(self.workbooks, submitted, files)
        pages = {name: rebuilt[name] for name in self.names}
        timestamp = self._timestamp("submitted", student)
        self._clear(student)  # first, so that an interrupted run leaves no old page beside new marks
        late = book.store(result, pages, timestamp, converter.create_student)
        write_file(self.assignment.result_file(student), dump_result(result))
        notebooks = {name: marked(self.workbooks[name], page, result) for name, page in pages.items()}
        texts = {name: self._processed(name, notebook, student, late) for name, notebook in notebooks.items()}
        for path in files:
            name = path.relative_to(submitted).as_posix()
            if path.suffix.lower() in _COPIED and (name.startswith("exercises/") or name not in self.settings.files):
                _copy(path, autograded / name)
        for name, path in self._outputs(student).items():
            write_file(path, texts[name])
        converter.set_permissions(self.assignment.name, student)
        converter.run_post_convert_hook()
        mark = f"{result.score:g} of {result.max_score:g} points for the code" if result.graded else "no mark"
        converter.log.info("Autograded %s of %s: %s", self.assignment.name, harmless(student), mark)
        self._warn(student, [*result.attention, *(note for page in pages.values() for note in page.notes)])

    def _processed(self, name: str, notebook: Notebook, student: str, late: bool) -> bytes:
        """The notebook's file, after the course's other preprocessors, late penalties among them."""
        path = self.assignment.folder("submitted", student) / f"{name}.ipynb"
        names = {"student": student, "assignment": self.assignment.name, "notebook": name}
        resources = {
            "unique_key": name,
            "output_files_dir": f"{name}_files",
            "metadata": {"name": name, "path": str(path.parent)},
            "nbgrader": names | {"db_url": self.course.db_url},
        }
        with setenv(NBGRADER_EXECUTION="autograde"):
            for step in self.steps:
                # For work on time it would only connect to the gradebook, which takes longer than all the rest.
                if late or type(step) is not stock.AssignLatePenalties:
                    notebook, resources = step(notebook, resources)
        return notebook_bytes(notebook)

    def _clear(self, student: str) -> None:
        folder = self.assignment.folder("autograded", student)
        if self.course.notebook_id == "*" and folder.exists():
            rmtree(str(folder))
        for path in self._outputs(student).values():
            path.unlink(missing_ok=True)

    def _warn(self, student: str, causes: list[str]) -> None:
        self.warnings += [f"Look at {self.assignment.name} of {student}: {cause}" for cause in causes]

    def _fail(self, student: str, error: Exception) -> None:
        cause = f"the grader failed, not the student: {error}" if isinstance(error, GraderFault) else str(error)
        if not isinstance(error, GraderFault | Unusable | OSError):
            self.converter.log.error("There was an error processing %s", harmless(student), exc_info=error)
            cause = repr(error)
        self._clear(student)  # so that the next run tries again, and no feedback is made meanwhile
        self.faults.append(
            f"{self.assignment.name} of {student} is NOT graded: {cause}. Do not use what the gradebook has for it."
        )


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # an earlier copy is read-only
    shutil.copyfile(source, target)
