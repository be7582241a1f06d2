"""`rnnlab release`: proves a course, and writes the student's kit and the private half."""

from dataclasses import dataclass
from importlib import util
from pathlib import Path

from autograder.errors import Unusable
from autograder.judge import HIDDEN, PUBLIC, ExerciseId, open_release
from autograder.proof import Course, prove, seal
from rnnlab.built_in import BUILT_IN
from rnnlab.files import new_folder, read_tree, require_empty, write_tree, zip_bytes
from rnnlab.releasing.kit import kit_files
from rnnlab.releasing.leaks import prove_no_leak
from rnnlab.releasing.workbooks import notebooks
from rnnlab.terminal import track


@dataclass
class Summary:
    units: list[str]
    points: dict[ExerciseId, float]
    mistakes: int
    remarks: list[str]


def make_release(target: Path, wanted: str | None, seed: int, root: Path | None, cases_from: Path | None) -> Summary:
    course = Course((root or BUILT_IN).resolve())
    old = open_release(cases_from) if cases_from else None
    units = choose_units(course, wanted or (",".join(old.units) if old else None))
    require_empty(target)
    proof = prove(course, units, seed, old.private if old else None, track)
    points, remarks = proof.points, proof.remarks
    if gone := [name for name in (old.manifest.points if old else ()) if name not in points]:
        remarks.append(f"The earlier release also had {', '.join(gone)}. Did you mean to give --course or --units?")
    kit = kit_files(course, units) | notebooks(course, points, remarks)
    prove_no_leak(course, units, kit)
    with new_folder(target) as staging:
        private = staging / "private"
        private.mkdir(mode=0o700)
        write_tree(private, {f"{kind}.zip": bank for kind, bank in proof.banks.items()})
        kit["grading_tests/recorded.zip"] = proof.banks[PUBLIC]
        packed = zip_bytes(kit)
        write_tree(staging / "student", kit)
        write_tree(staging, {"student.zip": packed, "private/student.zip": packed})
        write_tree(private / "course", course_files(course, units))
        seal(private, points, seed, old)
    return Summary(units, points, proof.mistakes, remarks)


def choose_units(course: Course, wanted: str | None) -> list[str]:
    units = course.units()
    names = {name.strip() for name in (wanted or "").lower().split(",")} - {""}
    if unknown := sorted(names - {"all", "core", *(unit.name for unit in units)}):
        if course.stub(unknown[0]).is_file():
            raise Unusable(f"The unit {unknown[0]} has no checks: {course.checks(HIDDEN, unknown[0])} is missing.")
        raise Unusable(f"There is no unit {unknown[0]!r}. The units are {', '.join(unit.name for unit in units)}.")
    names = names or {"core"}
    chosen = [unit.name for unit in units if names & {unit.name, "all"} or (unit.core and "core" in names)]
    if not chosen:
        raise Unusable(f"The course {course.root} has no core unit. Name the units with --units.")
    for unit in chosen:
        if "torch" in course.libraries(unit) and not util.find_spec("torch"):
            raise Unusable(f"The unit {unit} needs torch. Install rnnlab with its extra `torch`.")
    return chosen


def course_files(course: Course, units: list[str] | None = None) -> dict[str, bytes]:
    """The course's own files, without those of the units that are not named."""
    files = read_tree(course.root, "exercises/**/*", "solutions/**/*", "grading_tests/**/*")
    others = {unit.name for unit in course.units()} - set(units) if units else set()
    return {name: data for name, data in files.items() if Path(name).stem.removeprefix("test_") not in others}
