"""Works out which exercises an assignment file sets."""

from dataclasses import dataclass

from autograder.errors import Unusable
from autograder.judge import ExerciseId
from autograder.proof import Course, nearest
from rnnlab.assignment.file import AssignmentFile
from rnnlab.assignment.outline import exercise_names
from rnnlab.releasing.choosing import choose_units

_GROUPS = ("all", "core")


@dataclass
class Choice:
    units: list[str]  # in the course's order
    withheld: list[ExerciseId]  # the exercises of those units that are not set
    points: dict[str, float]  # that the file gives to a unit or an exercise
    remarks: list[str]


def choose(course: Course, file: AssignmentFile, wanted: str | None, default: str | None) -> Choice:
    """`wanted` are the units of the command line. With neither those nor a choice in the file, `default` holds."""
    lines = _lines_by_name(course, file)
    for group in _GROUPS:
        if not isinstance(lines.get(group, True), bool):
            raise file.fault(group, f"{group} is true or false. To set the sum of the points, use `total`.")
    named = [name.partition(".")[0] for name, value in lines.items() if value]
    if named and wanted:
        raise Unusable(f"{file.path} chooses the exercises, so --units cannot. Edit a copy, and give --assignment.")
    core = {unit.name for unit in course.units() if unit.core}
    choice = Choice([], [], {name: value for name, value in lines.items() if not isinstance(value, bool)}, [])
    for unit in choose_units(course, ",".join(named) or wanted or default, choice.remarks):
        by_group = lines["core"] if unit in core and "core" in lines else lines.get("all", not named)
        whole = lines.get(unit, by_group)
        names = exercise_names(course, unit)
        withheld = [name for name in names if not lines.get(name, whole)]
        if withheld != names or (whole and not names):  # the proof says what a unit without exercises lacks
            choice.units.append(unit)
            choice.withheld += withheld
    if not choice.units:
        raise file.fault("exercises", "this leaves no exercise. Set a unit or an exercise to true.")
    return choice


def _lines_by_name(course: Course, file: AssignmentFile) -> dict[str, bool | float]:
    """The lines under [exercises], by the course's own spelling of their names."""
    units = [unit.name for unit in course.units()]
    spoken_of = {typed.lower().partition(".")[0] for typed in file.exercises if "." in typed}
    names = [*_GROUPS, *units]
    for unit in (unit for unit in units if unit.lower() in spoken_of):
        if fault := course.fault(unit):
            raise Unusable(fault)
        names += exercise_names(course, unit)
    spelling = {name.lower(): name for name in names} | {name: name for name in names}
    lines = {}
    for typed, value in file.exercises.items():
        if not (name := spelling.get(typed) or spelling.get(typed.lower())):
            kind = "exercise" if "." in typed else "unit"
            raise file.fault(typed, f"the course has no {kind} `{typed[:80]}`. {_advice(course, units, typed)}")
        lines[name] = value
    return lines


def _advice(course: Course, units: list[str], typed: str) -> str:
    if typed.lower() in ("total", "questions"):
        return "Move this line above [exercises]."
    exercises = [name for unit in units if not course.fault(unit) for name in exercise_names(course, unit)]
    by_function = {name.function: name for name in exercises}
    meant: str | None
    if not (meant := by_function.get(typed.rpartition(".")[2])):
        if "." not in typed:
            meant = nearest(typed, [*units, *by_function])
            meant = by_function[meant] if meant and meant not in units else meant
        elif nearest(typed.partition(".")[0], units):
            meant = nearest(typed, exercises)
    return (
        f'Did you mean "{meant}"?' if meant else "`rnnlab list` shows what there is. If it is your own, give --course."
    )
