"""The files of the student's kit. Each is named here: nothing is made by stripping answers out of a file."""

import re
import zipfile
from pathlib import Path

import jinja2

from autograder.proof import KIT_BANK, Course, distribution, kit_bank, kit_engine, original_of, shared_checks
from rnnlab.files import read_tree, zip_bytes
from rnnlab.releasing.experiments import experiment_files

_PUBLIC = "grading_tests/public"
_TEMPLATES = Path(__file__).with_name("templates")
_JINJA = jinja2.Environment(loader=jinja2.FileSystemLoader(_TEMPLATES), keep_trailing_newline=True, trim_blocks=True)


def kit_files(course: Course, units: list[str], **for_templates: object) -> dict[str, bytes]:
    per_unit = ("exercises/{}.py", "grading_tests/public/test_{}.py", "grading_tests/adapters/{}.py")
    packages = [f"{folder}/__init__.py" for folder in ("exercises", "grading_tests", _PUBLIC)]
    files = dict.fromkeys(packages, b"")
    files |= read_tree(course.root, *packages, *(pattern.format(unit) for pattern in per_unit for unit in units))
    for name, data in (item for unit in units for item in course.given(unit).items()):
        # The checks use the second copy, as grading uses the release's.
        files[f"exercises/{name}"] = files[original_of(name)] = data
    for unit in units:
        files |= shared_checks(course, unit)
    files |= _public_helpers(course, files)
    files |= experiment_files(course, units)
    for unit in units:  # pytest finds a unit by this file
        files.setdefault(f"grading_tests/public/test_{unit}.py", b'"""This unit has recorded examples only."""\n')
    libraries = libraries_of(course, units)
    for_templates |= {"units": units, "libraries": libraries, "torch_units": libraries.get("torch", [])}
    given = list(dict.fromkeys(f"`{name}`" for unit in units for name in course.given(unit)))
    for name in read_tree(_TEMPLATES, "*.jinja"):
        files[name.removesuffix(".jinja")] = rendered(name, given=given, **for_templates).encode()
    return files


def engine_files(public_bank: Path) -> dict[str, bytes]:
    """The two archives are not compressed, so that student.zip packs each as a whole, which is far smaller."""
    return {
        "autograder/__init__.py": (_TEMPLATES / "engine_init.py").read_bytes(),
        "autograder/engine.zip": zip_bytes(kit_engine(), zipfile.ZIP_STORED),
        KIT_BANK: zip_bytes(kit_bank(public_bank), zipfile.ZIP_STORED),
    }


def rendered(template: str, **values: object) -> str:
    return _JINJA.get_template(template).render(**values)


def libraries_of(course: Course, units: list[str]) -> dict[str, list[str]]:
    """Beside NumPy, by the name that pip knows: the units in which each may be imported."""
    found: dict[str, list[str]] = {}
    for unit in units:
        for library in course.libraries(unit)[1:]:
            found.setdefault(distribution(library), []).append(unit)
    return found


def _public_helpers(course: Course, kit: dict[str, bytes]) -> dict[str, bytes]:
    """The modules and data beside the public checks that those name, directly or through one another."""
    beside = read_tree(course.root, f"{_PUBLIC}/**/*")
    chosen = [name for name in kit if name in beside]
    for name in chosen:
        words = set(re.findall(r"[\w-]+", beside[name].decode(errors="replace"))) if name.endswith(".py") else set()
        for other, path in ((other, Path(other)) for other in beside if other not in chosen):
            called = path.parent.name if path.stem == "__init__" else path.name.partition(".")[0]
            if called in words and not path.name.startswith("test_"):
                chosen.append(other)
    return {name: beside[name] for name in chosen}
