"""The files of the student's kit. Each is named here: nothing is made by stripping answers out of a file."""

from pathlib import Path

import jinja2

from autograder.proof import Course, kit_engine
from rnnlab.experiment import experiment_files
from rnnlab.files import read_tree

_TEMPLATES = Path(__file__).with_name("templates")


def kit_files(course: Course, units: list[str]) -> dict[str, bytes]:
    per_unit = ("exercises/{}.py", "grading_tests/public/test_{}.py", "grading_tests/adapters/{}.py")
    files = read_tree(
        course.root,
        *(
            "exercises/__init__.py",
            "exercises/given.py",
            "grading_tests/__init__.py",
            "grading_tests/public/__init__.py",
        ),
        *(pattern.format(unit) for pattern in per_unit for unit in units),
    )
    files |= kit_engine()
    files |= experiment_files(course, units)
    for unit in units:  # pytest finds a unit by this file
        files.setdefault(f"grading_tests/public/test_{unit}.py", b'"""This unit has recorded examples only."""\n')
    if "exercises/given.py" in files:  # the checks use this copy, as grading uses the release's
        files["grading_tests/given.py"] = files["exercises/given.py"]
    torch_units = [unit for unit in units if "torch" in course.libraries(unit)]
    for name, data in read_tree(_TEMPLATES, "*.jinja").items():
        template = jinja2.Template(data.decode(), keep_trailing_newline=True, trim_blocks=True)
        files[name.removesuffix(".jinja")] = template.render(units=units, torch_units=torch_units).encode()
    return files
