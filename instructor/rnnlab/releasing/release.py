"""`rnnlab release`: proves a course, and writes the student's kit and the private half."""

import importlib
import secrets
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from autograder.errors import Unusable
from autograder.judge import PUBLIC, ExerciseId, Release, open_release, to_json
from autograder.proof import Course, Plan, Proof, prove, seal
from rnnlab.assignment.choice import Choice, choose
from rnnlab.assignment.file import STORED, AssignmentFile, find_assignment, read_assignment
from rnnlab.assignment.instructions import read_instructions
from rnnlab.assignment.points import assign_points
from rnnlab.assignment.terms import TERMS, Terms, terms_of
from rnnlab.authoring.source import MARKER, CourseSource, is_layered
from rnnlab.built_in import BUILT_IN
from rnnlab.files import new_folder, write_tree, zip_bytes
from rnnlab.releasing.choosing import course_files
from rnnlab.releasing.handing_out import proved_kit
from rnnlab.releasing.withholding import leaning_on_withheld, withholding
from rnnlab.terminal import track

SEED_BITS = 63  # too many to try, for a student who has the course and the kit


@dataclass
class Summary:
    units: list[str]
    seed: int
    points: dict[ExerciseId, float]
    terms: Terms
    checks: int
    examples: int
    mistakes: int
    remarks: list[str]


def make_release(
    target: Path,
    wanted: str | None,
    seed: int | None,
    root: Path | None,
    cases_from: Path | None,
    drop_stale_mistakes: bool = False,
    assignment: Path | None = None,
) -> Summary:
    old = open_release(cases_from) if cases_from else None
    file = _assignment(assignment, old)
    root = root or _own_course(assignment and file.path, old)
    if seed is None:
        seed = old.manifest.seed if old else secrets.randbits(SEED_BITS)
    # The scratch folder is inside the staging folder, which is closed to others and is removed even if we are killed.
    with new_folder(target) as staging, tempfile.TemporaryDirectory(dir=staging) as folder:
        scratch, private = Path(folder).resolve(), staging / "private"
        source = CourseSource(root, scratch / "layered")
        with source.naming_places():
            kept_units = ",".join(old.units) if old and not assignment else None
            choice = choose(source.course, file, wanted, kept_units or source.default_units)
            source.require_whole(choice.units)
            shipped = course_files(source.course, choice.units) | withholding(source.course, choice.withheld)
        course = Course(scratch / "course")  # what is proved is a copy of the very files that grading will have
        write_tree(course.root, shipped)
        with source.naming_places(course), ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(importlib.import_module, "jupytext")  # it is slow to import
            originals = (str(BUILT_IN), *([str(old.course.root)] if old else []))
            plan = Plan(str(course.root), choice.units, seed, str(old.private) if old else "", originals)
            proof = prove(plan, track, scratch)
            remarks = [*proof.remarks, *_stale_mistakes(proof, drop_stale_mistakes), *_lost_exercises(proof, old)]
            remarks += [*choice.remarks, *leaning_on_withheld(course, choice.units)]
            points, terms = _points_and_terms(course, file, choice, proof, remarks)
            private.mkdir(mode=0o700)
            write_tree(private, {f"{kind}.zip": bank for kind, bank in proof.banks(points).items()})
            kit, notebook = proved_kit(course, points, terms, private / f"{PUBLIC}.zip", remarks, scratch)
        write_tree(private, {TERMS: to_json(terms)})
        write_tree(private, {STORED: file.text.encode()} if file.path else {})
        write_tree(private, {MARKER: (source.root / MARKER).read_bytes()} if source.is_layered else {})
        packed = zip_bytes(kit, compresslevel=9)
        write_tree(staging / "student", kit)
        write_tree(staging, {"student.zip": packed, "student.ipynb": notebook, "private/student.zip": packed})
        write_tree(private / "course", shipped)
        seal(private, points, seed, old)
        remarks = [source.relocated(remark, course) for remark in remarks]
    return Summary(choice.units, seed, points, terms, proof.checks, proof.examples, proof.mistakes, remarks)


def _assignment(named: Path | None, old: Release | None) -> AssignmentFile:
    if named:
        file = read_assignment(find_assignment(named))
        instructions = read_instructions(file)
    elif old and STORED in old.manifest.files:
        file, instructions = read_assignment(old.private / STORED), terms_of(old).instructions
    else:
        return AssignmentFile()
    return replace(file, terms=structs.replace(file.terms, instructions=instructions))


def _own_course(assignment: Path | None, old: Release | None) -> Path | None:
    """The instructor's course that the assignment file lies in, if --course names none."""
    above = assignment.absolute().parents if assignment else ()
    root = next((folder for folder in above if is_layered(folder)), None)
    if not root and old and MARKER in old.manifest.files:
        raise Unusable(f"The release {old.private.parent} was made from a course of your own. Name it with --course.")
    return root


def _points_and_terms(
    course: Course, file: AssignmentFile, choice: Choice, proof: Proof, remarks: list[str]
) -> tuple[dict[ExerciseId, float], Terms]:
    from rnnlab.releasing.workbooks import questions_of

    questions = questions_of(course, proof.points)
    points, each = assign_points(file, choice, proof.points, len(questions))
    if file.question_points and not questions:
        remarks.append("No written question goes with these exercises, so `questions` adds no points.")
    if file.terms.late and not file.terms.due:
        remarks.append("The assignment has no `due`, so [late] applies only where roster.csv gives a student one.")
    return points, structs.replace(file.terms, questions=[structs.replace(one, points=each) for one in questions])


def _stale_mistakes(proof: Proof, drop: bool) -> list[str]:
    if proof.stale and not drop:
        others = f", nor do {len(proof.stale) - 1} others" if proof.stale[1:] else ""
        raise Unusable(
            f"Nothing was written. {proof.stale[0]} no longer fits the reference{others}. Update the edits, or release "
            "with --drop-stale-mistakes: the marks stay the same, but feedback will not name those mistakes."
        )
    return [f"{mistake} is left out: its edit no longer fits the reference." for mistake in proof.stale]


def _lost_exercises(proof: Proof, old: Release | None) -> list[str]:
    gone = [name for name in (old.manifest.points if old else ()) if name not in proof.points]
    advice = "If they are to stay, give the same --course, --assignment or --units as then."
    return [f"The earlier release also had {', '.join(gone)}. {advice}"] * bool(gone)
