"""The units that a command works on, and their files."""

from autograder.errors import Unusable
from autograder.proof import Course, left_out, nearest
from rnnlab.extras import require_extra
from rnnlab.files import read_tree


def choose_units(course: Course, wanted: str | None, remarks: list[str] | None = None) -> list[str]:
    """An unfinished unit is refused if it is named or core. Among `all`, it is left out with a remark."""
    units = course.units()
    known = [unit.name for unit in units]
    names = {name.strip() for name in (wanted or "").lower().split(",")} - {""}
    if unknown := sorted(names - {"all", "core", *map(str.lower, known)}):
        advice = f"Did you mean {meant}?" if (meant := nearest(unknown[0], known)) else ""
        advice = "To choose single exercises, use --assignment." if "." in unknown[0] else advice
        raise Unusable(f"There is no unit {unknown[0]!r}. {advice or 'The units are ' + ', '.join(known) + '.'}")
    has_core = any(unit.core for unit in units)
    names, chosen = names or {"core" if has_core else "all"}, []
    for unit in units:
        is_named = unit.name.lower() in names or (unit.core and "core" in names)
        if (is_named or "all" in names) and (fault := course.fault(unit.name)):
            if is_named or all(course.fault(name) for name in known):
                raise Unusable(fault)
            if remarks is not None:
                remarks.append(f"The unit {unit.name} is unfinished, and left out. {fault}")
        elif is_named or "all" in names:
            chosen.append(unit.name)
    if not chosen:
        raise Unusable(f"The course {course.root} has no {'core ' * bool(units)}unit. `rnnlab list` shows its units.")
    return chosen


def require_torch(course: Course, units: list[str]) -> None:
    for unit in units:
        if "torch" in course.libraries(unit):
            require_extra("torch", "torch", f"The unit {unit}")


def course_files(course: Course, units: list[str] | None = None) -> dict[str, bytes]:
    """The course's own files: all, or all that these units need."""
    files = read_tree(course.root, "exercises/**/*", "solutions/**/*", "grading_tests/**/*")
    others = left_out(course, units) if units else set()
    return {name: data for name, data in files.items() if name not in others}
