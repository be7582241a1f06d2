"""Which of a course's files a release of some of its units holds."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.data.bank import HIDDEN, PUBLIC
from autograder.data.course import PACKAGES, Course
from autograder.data.source_files import Import, imports, parse

WITHHELD = "grading_tests/withheld.txt"


def withheld(course: Course) -> list[str]:
    """The exercises that an assignment took out of this course. Their hidden checks and mistakes are passed over."""
    path = course.root / WITHHELD
    return path.read_text("utf-8").split() if path.is_file() else []


def left_out(course: Course, units: list[str]) -> set[str]:
    """The files of the other units, by their path in the course, but for those that these units import."""
    others = {path for unit in course.units() if unit.name not in units for path in _files_of(course, unit.name)}
    code = [path for unit in units for path in _files_of(course, unit) if path.suffix == ".py" and path.is_file()]
    return {path.relative_to(course.root).as_posix() for path in others - set(with_imported(course.root, code))}


def _files_of(course: Course, unit: str) -> list[Path]:
    named = ["grading_tests/strategies/{}.py", "grading_tests/mistakes/{}.py"]
    named += ["exercises/workbooks/{}.md", "exercises/hints/{}.md", "solutions/answers/{}.md"]
    checks = [course.checks(kind, unit) for kind in (HIDDEN, PUBLIC)]
    own = [course.stub(unit), course.solution(unit), course.adapters(unit), *checks]
    return own + [course.root / name.format(unit) for name in named]


def with_imported(root: Path, paths: Iterable[Path]) -> list[Path]:
    """These files, and all of the course's that they import, directly or through others."""
    found = list(paths)
    for path in found:
        for each in imports(parse(path)):
            found += [file for file in dict.fromkeys(files_named(root, path, each)) if file not in found]
    return found


def files_named(root: Path, importer: Path, found: Import) -> Iterator[Path]:
    """The course's files that one import runs."""
    dots = len(found.module) - len(found.module.lstrip("."))
    folder = importer.parents[min(dots, len(importer.parents)) - 1] if dots else root
    if importer.parent.name == "solutions":  # the loader finds a neighbour by its bare name, and under `exercises`
        yield from filter(Path.is_file, (importer.with_name(f"{part}.py") for part in found.parts))
    if (dots and folder.is_relative_to(root)) or found.package in PACKAGES:
        for part in found.parts:
            yield from filter(Path.is_file, (folder / f"{part}.py", folder / part / "__init__.py"))
            folder /= part
