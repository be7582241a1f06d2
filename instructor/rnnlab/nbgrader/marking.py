"""Marks the submissions of one of our assignments, and writes the gradebook and autograded/."""

import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader import preprocessors as stock
from nbgrader.api import Grade, Gradebook
from nbgrader.utils import rmtree, setenv

from autograder.errors import GraderFault, Unconfined, Unusable
from autograder.judge import (
    EARLIER_RELEASE,
    Ground,
    Hold,
    LocalJudges,
    Modules,
    Result,
    Setup,
    cores,
    dump_result,
    harmless,
    open_release,
    prove_installation,
    result_of,
    to_json,
    ungraded,
)
from rnnlab.built_in import installed_answers
from rnnlab.files import write_file
from rnnlab.intake.finding_work import require_modules
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.reading import read_submission
from rnnlab.nbgrader.assignment import Assignment
from rnnlab.nbgrader.cells import Notebook, require_points
from rnnlab.nbgrader.generate import read_notebooks
from rnnlab.nbgrader.gradebook import Book, grades_of
from rnnlab.nbgrader.handed_in import own_files
from rnnlab.nbgrader.history import (
    HistoryFolder,
    Record,
    Work,
    answer_texts,
    code_of,
    folder_fingerprint,
    stored_parts,
    stored_result,
)
from rnnlab.nbgrader.marked import marked
from rnnlab.nbgrader.others import ConfinedAutograde
from rnnlab.nbgrader.rebuild import Workbook, rebuild_all
from rnnlab.nbgrader.review import open_doubts, out_of_date, review_all, timestamp
from rnnlab.nbgrader.unrecorded import keep_unrecorded
from rnnlab.releasing.workbooks import notebook_bytes

# Formgrader serves whatever lies beside an autograded notebook, so no HTML or SVG goes there.
_COPIED = {".py", ".txt", ".md", ".csv", ".png", ".jpg", ".jpeg", ".gif", ".pdf"}


class AssignmentRun:
    """One pass over the submissions of one assignment."""

    def __init__(self, converter: ConfinedAutograde, assignment: Assignment, steps: list[Any]) -> None:
        self.converter, self.assignment, self.course = converter, assignment, assignment.course
        self.faults, self.warnings = converter.faults, converter.warnings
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
        self.steps, self.settings = steps, assignment.settings()

    def mark_all(self, students: list[str]) -> None:
        excluded = self.course.student_id_exclude.split(",")
        with Gradebook(self.course.db_url, self.course.course_id) as gradebook:
            book = Book(gradebook, self.assignment.name, self.workbooks, self.remedy)
            if due := [student for student in students if student not in excluded and self._is_due(student, gradebook)]:
                self._mark_class(due, book)

    def _mark_class(self, due: list[str], book: Book) -> None:
        settings = self.settings
        setup = Setup(str(self.assignment.private), settings.limits, settings.trust, secrets=self._secrets(due[0]))
        pool = ThreadPoolExecutor(cores() + 1)  # one more than the judges, so that none waits while files are read
        with closing(LocalJudges(setup, min(cores(), len(due)))) as judges:
            prove_installation(self.release, judges)
            try:
                # The judges work ahead on the other cores, while this thread writes notebooks and the gradebook.
                # They cannot where the course has a hook that may change a submission just before its turn.
                early = [] if self.converter.pre_convert_hook else due
                ahead = {student: pool.submit(self._mark, student, judges) for student in early}
                for student in due:
                    try:
                        self._begin(student, book)
                        self._finish(*ahead.pop(student).result() if early else self._mark(student, judges), book)
                    except Unconfined:
                        raise
                    except Exception as error:
                        book.gradebook.db.rollback()
                        self._fail(student, error)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def _outputs(self, student: str) -> dict[str, Path]:
        return {name: self.assignment.folder("autograded", student) / f"{name}.ipynb" for name in self.names}

    def _is_due(self, student: str, gradebook: Gradebook) -> bool:
        """With --force, if a notebook is not autograded yet, or if anything has changed that the marks rest on."""
        if self.converter.force or not all(map(Path.exists, self._outputs(student).values())):
            return True
        try:
            record = HistoryFolder(self.assignment, student).record
            if out_of_date(self.assignment, student, record, gradebook):
                return True
        except (Unusable, OSError):
            return True  # to fail in its turn
        self.converter.log.info("Skipping existing assignment: %s", self.assignment.folder("autograded", student))
        if stored := stored_result(self.assignment.result_file(student)):
            self._warn(student, self._causes(stored, record, grades_of(gradebook, self.assignment.name, student)))
            self._warn(
                student, [f"{EARLIER_RELEASE.cause}; regrade it with --force"] * (stored.release != self.release.id)
            )
        return False

    def _causes(self, result: Result, record: Record, grades: Mapping[tuple[str, str], Grade]) -> list[str]:
        """All that still waits for a marker, but for the written answers."""
        return result.attention * (not result.graded or not record.cells) + open_doubts(record.cells, grades)

    def _secrets(self, student: str) -> tuple[str, ...]:
        """A file of each kind that no student's code may be able to read: marks, model answers, others' work."""
        database = Path(self.course.db_url.removeprefix("sqlite:///"))
        answers = list(self.assignment.folder("source").glob("*.ipynb"))[:1]
        work = list(self.assignment.folder("submitted", student).glob("exercises/*.py"))[:1]
        return (
            tuple(str(path.resolve()) for path in (database, *answers, *work) if path.is_file()) + installed_answers()
        )

    def _mark(self, student: str, judges: LocalJudges) -> tuple[Result, dict[str, bytes]]:
        try:
            files = read_submission(self.assignment.folder("submitted", student), self.settings.sizes)
            modules = require_modules(self.release, files, judges)
        except Unreadable as cause:
            return ungraded(student, self.release, Hold(Ground.UNREADABLE, str(cause))), {}
        modules.holds = [hold for hold in modules.holds if hold.exercises]  # a damaged workbook holds its own cells
        return self._result(student, modules, judges), code_of(modules, files)

    def _result(self, student: str, modules: Modules, judges: LocalJudges) -> Result:
        """Parts of the work that are unchanged are not run again."""
        afresh = self.converter.force and self.course.student_id == student  # as formgrader's button asks
        kept = self.assignment.history(student) / "parts.json"
        parts = {} if afresh else stored_parts(kept)
        result = result_of(student, self.release, modules, judges, parts)
        write_file(kept, to_json(parts))
        return result

    def _begin(self, student: str, book: Book) -> None:
        keep_unrecorded(self.assignment, student, self.release, self.workbooks, book.gradebook)
        notebooks = self.assignment.folder("submitted", student).glob(f"{self.course.notebook_id}.ipynb")
        self.converter.notebooks = sorted(map(str, notebooks))
        self.converter.run_pre_convert_hook()

    def _finish(self, result: Result, code: dict[str, bytes], book: Book) -> None:
        student, converter = result.student, self.converter
        submitted, autograded = (self.assignment.folder(step, student) for step in ("submitted", "autograded"))
        files, history = own_files(submitted), HistoryFolder(self.assignment, student)
        rebuilt = rebuild_all(self.workbooks, submitted, files)
        pages = {name: rebuilt[name] for name in self.names}
        answers = {name: answer_texts(page.cells) for name, page in rebuilt.items()}
        answered = {name: sorted(page.answered) for name, page in rebuilt.items()}
        when, unread = timestamp(self.assignment, "submitted", student), [name for name in pages if pages[name].unread]
        work = Work(result, code, answers, answered, when, folder_fingerprint(submitted), unread)
        self._clear(student)  # first, so that an interrupted run leaves no old page beside new marks
        record = history.record
        record.seconds_late = book.enter(student, work.timestamp, converter.create_student)
        record.handed_in = work.handed_in if len(pages) == len(rebuilt) else ""
        late, grades = record.seconds_late > 0, grades_of(book.gradebook, self.assignment.name, student)
        history.keep(work, late, grades)
        book.store(result, pages)
        review_all(
            work, history, {key: each for key, each in grades.items() if key[0] in pages}, late and self._penalises()
        )
        causes = self._causes(result, record, grades)
        book.gradebook.db.commit()
        history.save()
        write_file(self.assignment.result_file(student), dump_result(result))
        notebooks = {
            name: marked(
                self.workbooks[name],
                page,
                result,
                {cell: each.doubts for cell, each in record.cells.get(name, {}).items()},
            )
            for name, page in pages.items()
        }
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
        self._warn(student, [*causes, *(note for page in pages.values() for note in page.notes)])

    def _penalises(self) -> bool:
        """Whether the course takes points off for late work."""
        config = self.converter.config
        return (
            config.LateSubmissionPlugin.get("penalty_method", "none") != "none"
            or "plugin_class" in config.AssignLatePenalties
        )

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
