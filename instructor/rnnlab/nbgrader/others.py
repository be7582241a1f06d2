"""The course's other assignments: nbgrader runs their notebooks as ever, in a kernel that cannot read our answers."""

import errno
import json
import os
import tempfile
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import ExecutePreprocessor
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.exchange.default import Exchange

from autograder.errors import Unconfined
from rnnlab.nbgrader.access import Access, course_access, holders, require_landlock, restrict
from rnnlab.nbgrader.assignment import ours
from rnnlab.nbgrader.collect import links_in

_KEYS = ("JUPYTER_TOKEN", "JUPYTERHUB_API_TOKEN", "JPY_API_TOKEN")  # the instructor's server would fetch any file
_IN_HOME = (".cache", ".config", ".ipython", ".local")  # libraries make these on first use
_REFUSALS = (os.strerror(errno.EACCES), os.strerror(errno.EXDEV))


class ConfinedAutograde(Autograde):
    faults: list[str]
    warnings: list[str]

    @cached_property
    def _trusted(self) -> bool:
        return all(assignment.settings().trust for assignment in ours(self.coursedir))

    def convert_notebooks(self) -> None:
        with tempfile.TemporaryDirectory(prefix="kernels-", ignore_cleanup_errors=True) as self._scratch:
            super().convert_notebooks()

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        """Before anything is removed or stored, see that this submission can be run."""
        if not self._trusted:
            try:
                require_landlock()
            except Unconfined as cause:
                self.faults += [str(cause)] * (str(cause) not in self.faults)
                return False
            if link := self._link_to_answers(Path(self._format_source(assignment_id, student_id))):
                self.faults.append(
                    f"{assignment_id} of {student_id} is NOT graded: {link} is a link to files that students may not "
                    "read. Delete the link, and run this again."
                )
                return False
        return super().init_destination(assignment_id, student_id)

    def _access(self) -> dict[Path, Access]:
        return course_access(self.coursedir, Path(Exchange(self.coursedir, parent=self).root))

    def _link_to_answers(self, submitted: Path) -> Path | None:
        """nbgrader would copy what it leads to, for the kernel and for the student's feedback."""
        links = links_in(submitted)
        closed = {path for path, level in self._access().items() if level is Access.NONE} if links else set()
        targets = {link: Path(os.path.realpath(link)) for link in links}
        return next((link for link, target in targets.items() if closed & {target, *target.parents}), None)

    def _init_preprocessors(self) -> None:
        super()._init_preprocessors()
        for step in self.exporter._preprocessors:
            if isinstance(step, ExecutePreprocessor) and not self._trusted:
                step.kernel_manager_class = self._confining(step.kernel_manager_class)

    def _confining(self, manager: Any) -> Any:
        """The course's kernel manager, whose kernels confine themselves as they start."""
        options = self._launch_options

        class Confining(manager):
            async def _async_launch_kernel(self, command: list[str], **given: Any) -> None:
                await super()._async_launch_kernel(command, **given | options(Path(given["cwd"]), given["env"]))

        return Confining

    def _launch_options(self, folder: Path, environment: dict[str, str]) -> dict[str, Any]:
        access = self._access() | {folder.resolve(): Access.ALL}
        environment = {name: value for name, value in environment.items() if name not in _KEYS}
        above = holders(access)
        if Path(tempfile.gettempdir()).resolve() in above:
            environment["TMPDIR"] = self._scratch
        if Path.home().resolve() in above:
            for name in _IN_HOME:
                with suppress(OSError):
                    (Path.home() / name).mkdir(exist_ok=True)
        return {"env": environment, "preexec_fn": partial(restrict, access)}

    def write_single_notebook(self, output: str, resources: dict[str, Any]) -> None:
        names = resources["nbgrader"]
        if not self._trusted and not self._sanitizing:
            folder = Path(self._format_dest(names["assignment"], names["student"]))
            _take_back(folder)
            for link in filter(Path.is_symlink, folder.glob("*.ipynb")):
                link.unlink()
            self._flag_refusals(output, names["assignment"], names["student"], names["notebook"])
        super().write_single_notebook(output, resources)

    def _flag_refusals(self, output: str, assignment: str, student: str, notebook: str) -> None:
        """Points that were lost after a file was refused may be our doing, not the student's."""
        printed = json.dumps([cell.get("outputs") for cell in json.loads(output)["cells"]])
        if not any(refusal in printed for refusal in _REFUSALS):
            return
        with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
            grades = gradebook.find_submission_notebook(notebook, assignment, student).grades
            for grade in grades:
                grade.needs_manual_grade |= grade.score < grade.max_score
            gradebook.db.commit()
        self.warnings.append(
            f"Look at {assignment} of {student}: {notebook}.ipynb was refused a file, perhaps because its kernel is "
            "kept from rnnlab's answers"
        )

    def set_permissions(self, assignment_id: str, student_id: str) -> None:
        """The last step for each submission. `generate_feedback` would follow the links that a kernel left."""
        if not self._trusted:
            for link in links_in(Path(self._format_dest(assignment_id, student_id))):
                link.unlink()
        super().set_permissions(assignment_id, student_id)


def _take_back(folder: Path) -> None:
    """Move all into a new folder of the same name. A process that outlived its kernel has rights to the old one."""
    old = Path(tempfile.mkdtemp(prefix=".", dir=folder.parent))
    folder.replace(old)
    folder.mkdir()
    for entry in list(old.iterdir()):
        if entry.is_dir() and not entry.is_symlink():
            entry.chmod(entry.stat().st_mode | 0o200)  # or it could not be moved
        entry.rename(folder / entry.name)
    old.rmdir()
