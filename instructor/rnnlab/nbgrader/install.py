"""`rnnlab nbgrader`: adds a release to a course, or brings one of our assignments up to a corrected release."""

import hashlib
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

import msgspec
import nbformat
from msgspec import structs
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory

from autograder.errors import Unusable
from autograder.judge import MANIFEST, Release, from_json, open_release
from rnnlab.assignment.terms import TERMS, Terms, terms_of
from rnnlab.files import PARTIAL, kit_around, write_file, write_tree
from rnnlab.nbgrader.accounts import close_folders, close_installation, close_release
from rnnlab.nbgrader.assignment import Assignment, AssignmentSettings
from rnnlab.nbgrader.cells import grade_id
from rnnlab.nbgrader.configuration import plug_into, read_course
from rnnlab.nbgrader.source import source_files
from rnnlab.pages.text import counted
from rnnlab.terminal import say

_NAME = re.compile(r"\w([\w .-]*\w)?")


def install(
    release_path: Path, folder: Path, name: str, limits: dict[str, int], questions: bool | None, trust: bool
) -> None:
    """Limits that are not given, and `questions` if it is None, stay as an earlier run set them."""
    if not _NAME.fullmatch(name):
        raise Unusable(f"{name!r} cannot name an assignment. Use letters and digits, with spaces, . or - between them.")
    release, folder = open_release(release_path), folder.resolve()
    if folder.is_file() or folder.is_relative_to(release.private):
        raise Unusable(f"{folder} cannot hold a course: it is {'a file' if folder.is_file() else 'in the release'}.")
    folder.mkdir(parents=True, exist_ok=True)
    assignment = Assignment(read_course(folder), name)
    new = not Path(assignment.course.root, assignment.course.source_directory).exists()
    again = assignment.settings_file.exists()
    old = assignment.settings() if again else AssignmentSettings()
    questions = old.questions if questions is None else questions
    files = source_files(release, questions)
    _require_room(assignment, files)
    _require_handed_out(assignment.course, files)
    _require_same_work(assignment, release, files)
    closed = close_installation(assignment.course)

    _set_due_date(assignment, release)
    _copy_private(release, assignment)
    assignment.folder("source").mkdir(parents=True, exist_ok=True)
    close_folders(assignment)  # before the model answers arrive
    closed += close_release(release.private, assignment.course)
    kept = _update_source(assignment, files, old.files)
    digests = {path: _digest(data) for path, data in files.items()}
    of_code = {key: value for key, value in limits.items() if hasattr(old.limits, key)}
    of_files = {key: value for key, value in limits.items() if key not in of_code}
    origins = sorted({*old.origins, str(release.private)})
    settings = AssignmentSettings(
        replace(old.limits, **of_code), trust, questions, digests, replace(old.sizes, **of_files), origins
    )
    write_file(assignment.settings_file, msgspec.json.format(msgspec.json.encode(settings)))
    for path in plug_into(folder, assignment.course, new):
        say(f"Updated the lines that an earlier rnnlab wrote in {path}.")
    for sentence in closed:
        say(sentence, "yellow")
    _report(assignment, release, settings, kept, folder, again)


def _require_room(assignment: Assignment, files: Mapping[str, bytes]) -> None:
    source = assignment.folder("source")
    if not assignment.home.exists() and source.exists() and any(source.iterdir()):
        workbooks = [name for name in files if name.endswith(".ipynb")]
        if not kit_around(source) or not all((source / name).exists() for name in workbooks):
            raise Unusable(
                f"The course has an assignment {assignment.name} of its own. Name another with --assignment."
            )


def _require_handed_out(course: CourseDirectory, files: Mapping[str, bytes]) -> None:
    for path in (name for name in files if name.endswith((".py", ".zip", ".ipynb"))):
        parts = path.split("/")
        if any(fnmatch(part, pattern) for part in parts for pattern in course.ignore):
            raise Unusable(f"CourseDirectory.ignore would keep {path} from the students. Change that setting.")
        if not any(fnmatch(parts[-1], pattern) for pattern in course.include):
            raise Unusable(f"CourseDirectory.include would keep {path} from the students. Change that setting.")


def _require_same_work(assignment: Assignment, release: Release, files: Mapping[str, bytes]) -> None:
    """An assignment that students may have can be corrected, but not replaced."""
    if not assignment.settings_file.exists():
        return
    try:
        earlier = open_release(assignment.private)
    except Unusable:
        return  # the course's copy is damaged, and this run mends it
    handed_out = assignment.folder("release").exists() or assignment.students("submitted")
    if handed_out and not set(earlier.manifest.points) & set(release.manifest.points):
        raise Unusable(
            f"The course's {assignment.name} has none of this release's exercises, and students may have it already. "
            "Name another assignment with --assignment."
        )
    _require_same_cells(assignment, source_files(earlier, assignment.settings().questions), files)


def _require_same_cells(assignment: Assignment, earlier: Mapping[str, bytes], files: Mapping[str, bytes]) -> None:
    """nbgrader cannot add or remove graded cells once it has marks for them, and would drop release/ in trying."""
    url = assignment.course.db_url
    if url.startswith("sqlite:///") and not Path(url.removeprefix("sqlite:///")).exists():
        return
    with Gradebook(url, assignment.course.course_id) as gradebook:
        try:
            graded = bool(gradebook.find_assignment(assignment.name).submissions)
        except MissingEntry:
            graded = False
    if graded and (changed := sorted(set(_grade_ids(earlier)) ^ set(_grade_ids(files)))):
        raise Unusable(
            f"{assignment.name} has graded submissions, so nbgrader cannot add or remove its cell {changed[0]}. "
            "Keep the exercises and questions as they were, or name another assignment with --assignment."
        )


def _grade_ids(files: Mapping[str, bytes]) -> Iterator[str]:
    notebooks = [nbformat.reads(data.decode(), 4) for name, data in files.items() if name.endswith(".ipynb")]
    return (grade_id(cell) for notebook in notebooks for cell in notebook["cells"])


def _set_due_date(assignment: Assignment, release: Release) -> None:
    """Only a new one: the instructor may have moved the earlier release's in formgrader."""
    due = terms_of(release).due
    with suppress(OSError, msgspec.DecodeError):
        due = None if due == from_json((assignment.private / TERMS).read_bytes(), Terms).due else due
    if due:
        with Gradebook(assignment.course.db_url, assignment.course.course_id) as gradebook:
            gradebook.update_or_create_assignment(assignment.name, duedate=due.isoformat())


def _copy_private(release: Release, assignment: Assignment) -> None:
    assignment.results.mkdir(parents=True, exist_ok=True)
    _restrict(assignment)  # before the answers arrive
    staging = assignment.private.with_suffix(PARTIAL)
    shutil.rmtree(staging, ignore_errors=True)
    write_tree(staging, {name: (release.private / name).read_bytes() for name in (*release.manifest.files, MANIFEST)})
    shutil.rmtree(assignment.private, ignore_errors=True)
    staging.rename(assignment.private)
    _restrict(assignment)


def _restrict(assignment: Assignment) -> None:
    """Open the private folders to their owner alone or, in a shared course, to the instructors' group."""
    mode = 0o2770 if assignment.course.groupshared else 0o700
    for folder in (assignment.home.parent, *assignment.home.glob("**/")):
        if folder.stat().st_mode & 0o7777 != mode:  # only its owner may set a mode, even to the same
            folder.chmod(mode)


def _update_source(assignment: Assignment, files: Mapping[str, bytes], earlier: Mapping[str, str]) -> list[str]:
    """Write the files that the instructor has not edited. Return those edited ones that the release changes too."""
    source, kept = assignment.folder("source"), []
    for name in sorted({*files, *earlier}):
        path, data = source / name, files.get(name)
        if not path.exists() or _digest(path.read_bytes()) in (earlier.get(name), data is not None and _digest(data)):
            if data is None:
                path.unlink(missing_ok=True)
            else:
                write_file(path, data)
        elif data is None or _digest(data) != earlier.get(name):
            kept.append(name)
    return kept


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _report(
    assignment: Assignment, release: Release, settings: AssignmentSettings, kept: list[str], folder: Path, again: bool
) -> None:
    points, limits, source = release.manifest.points, settings.limits, assignment.folder("source")
    say(
        f"{'Updated' if again else 'Added'} {assignment.name}: {counted(len(points), 'exercise')}, "
        f"{sum(points.values()):g} points, {'and' if settings.questions else 'without'} the written questions. "
        f"Each call of a student's function gets {limits.seconds} s and {limits.memory_mb} MB."
    )
    terms = terms_of(release)
    in_force = structs.replace(terms, late=None, questions=terms.questions * settings.questions)
    for line in in_force.in_brief(sum(points.values())):
        say(line)
    if terms.late:
        say("The assignment's [late] rule is not applied here: nbgrader has its own, in AssignLatePenalties.", "yellow")
    say(f"Workbooks, with model answers  {source}\nKeep back                      {assignment.home}")
    if settings.trust:
        say("Submissions will run unconfined, until you run this again without --trust-submissions.", "yellow")
    for name in kept:
        advice = "To take the release's version, move yours away and run this again."
        say(f"Kept your edited {source / name}, though the release has changed it. {advice}", "yellow")
    quoted = f"'{assignment.name}'" if " " in assignment.name else assignment.name
    steps = ("generate_assignment", "release_assignment")
    say(f"Next, in {folder}:")
    for step in (*steps, "autograde", "generate_feedback") if again else steps:
        say(f"    nbgrader {step} {quoted}{' --force' * again}")
