"""Made format1.tar.xz and format1.json. It runs in a checkout of commit 13b7156 that is installed with its test extras.

The archive holds a release, a synthetic class with its graded folder, and an nbgrader course. It is never made again:
it stands for what users have stored.
"""

import csv
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.nbgrader_course.course import QUESTION, Course, answer, edit_cells
from tests.support import edited, rnnlab, solved, write

UNITS = ["cells", "parameters", "generation"]
RIGHT = solved(UNITS)
GATES = edited(
    edited(RIGHT, "cells.sigmoid", "z >= 0", "z < 0"), "cells.gru_step", "(1 - z) * h + z * g", "z * h + (1 - z) * g"
)
RAISES = edited(RIGHT, "cells.readout", first="raise KeyError('oops')")
RIVALS = {"a/parameters.py": RIGHT["parameters.py"], "b/parameters.py": "x = 1", "cells.py": RIGHT["cells.py"]}
CLASS = {
    "right": RIGHT,
    "gates": GATES,
    "raises": edited(RAISES, "parameters.recurrent_parameters", "raise ValueError", "raise KeyError"),
    "torch": edited(RIGHT, "generation.generate", "scores / temperature", "scores * temperature"),
    "untouched": solved(UNITS, "exercises"),
    "rivals": RIVALS,
    "rivals-settled": RIVALS,
    "essay": {"essay.pdf": "%PDF"},
    "on-paper": {"essay.pdf": "%PDF"},
}
OVERRIDES = """student,exercise,score,reason
gates,cells.gru_step,6,That convention was allowed.
raises,total,40,A day late.
on-paper,total,30,Marked on paper.
rivals-settled,parameters.recurrent_parameters,4,The first copy counts.
rivals-settled,parameters.model_parameters,4,The first copy counts.
"""
GRADEBOOK = "Student,ID,SIS Login ID,RNNs (8)\nPoints Possible,,,100\n" + "".join(
    f"Student {number},{number},{name},\n" for number, name in enumerate(CLASS, 1)
)


def column(path, key, value):
    with path.open() as file:
        return {row[key]: row[value] for row in csv.DictReader(file) if row[key]}


def graded_folder(top):
    for student, files in CLASS.items():
        write(top / "class" / student, files)
    write(top, {"gradebook.csv": GRADEBOOK})
    rnnlab("grade", "release", "class", "--out", "graded", cwd=top)
    write(top / "graded", {"overrides.csv": OVERRIDES})
    rnnlab("export", "graded", "--to=canvas", "--gradebook=gradebook.csv", "--out=upload.csv", cwd=top, status=1)
    with (top / "graded/grades.csv").open() as file:
        marks = {row["student"]: row for row in csv.DictReader(file)}
    return {"grades": marks, "canvas": column(top / "upload.csv", "SIS Login ID", "RNNs (8)")}


def nbgrader_course(top):
    rnnlab("nbgrader", "release", "course", cwd=top)
    course = Course(top / "course")
    edit_cells(course.root / "source/rnn/cells.ipynb", lambda cells, _: cells[0].update(source="# My own title"))
    course.run("generate_assignment", "rnn")
    students = ("right", "gates", "torch")
    for student in students:
        answer(course.hand_in(student, CLASS[student]) / "cells.ipynb", "Because the gates add.")
    course.run("autograde", "rnn")
    with course.gradebook() as gradebook:
        gradebook.find_grade(QUESTION, "cells", "rnn", "gates").manual_score = 1.5
        gradebook.db.commit()
    course.run("export", "--to", top / "exported.csv")
    return {
        "nbgrader": {student: course.marks(student) for student in students},
        "nbgrader export": column(top / "exported.csv", "student_id", "score"),
    }


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


if __name__ == "__main__":
    target = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        rnnlab("release", top / "release", "--units", ",".join(UNITS))
        expected = graded_folder(top) | nbgrader_course(top)
        for cache in list(top.rglob("__pycache__")):
            shutil.rmtree(cache)
        with tarfile.open(target / "format1.tar", "w") as archive:
            for path in sorted(top.iterdir()):
                archive.add(path, path.name, filter=anonymous)
    subprocess.run(["xz", "-9", "--force", target / "format1.tar"], check=True)
    (target / "format1.json").write_text(json.dumps(expected, indent=1) + "\n")
