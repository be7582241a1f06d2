"""Synthetic submissions for the unit `parameters`."""

import csv
import html
import io
import json
import re
import warnings
import zipfile

from autograder.errors import GraderFault
from autograder.proof.edits import split
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.publishing import publish_all
from tests.support import edited, solved

LAYER, MODEL = "parameters.recurrent_parameters", "parameters.model_parameters"
FIRST, SECOND = "parameters.question_1", "parameters.question_2"

RIGHT = solved(["parameters"])["parameters.py"]
STUB = solved(["parameters"], "exercises")["parameters.py"]
HALF = edited({"parameters.py": RIGHT}, MODEL, whole=split(STUB, "model_parameters")[1].rstrip())["parameters.py"]
CARELESS = edited({"parameters.py": HALF}, LAYER, "raise ValueError", "raise KeyError")["parameters.py"]  # 3.5 of 8


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` is a dict, or pairs if a name comes twice."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return buffer.getvalue()


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def grades(out):
    return {row["student"]: row for row in rows(out / "grades.csv")}


def scores(out):
    return {student: float(row["score"]) if row["score"] else None for student, row in grades(out).items()}


def override(out, *lines):
    (out / "overrides.csv").write_text("\n".join(["student,exercise,score,reason", *lines, ""]), encoding="utf-8")


def roster(out, *lines):
    (out / "roster.csv").write_text("\n".join([*lines, ""]), encoding="utf-8")


def workbook(release, *answers):
    """The kit's own, with its first questions answered."""
    notebook = json.loads((release / "student/parameters.ipynb").read_text())
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for number, answer in enumerate(answers, 1):
        cells[f"parameters-question-{number}"]["source"] = answer
    return json.dumps(notebook)


def held(out):
    """Why `export` would keep each mark back."""
    return {each.student: "; ".join(each.attention) for each in publish_all(GradedFolder(out))[1] if each.holds}


def page_text(out, student):
    """What a reader sees of the feedback."""
    body = (out / "feedback" / f"{student}.html").read_text().partition("<main>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", "", body)).split())


def failing_on(module):
    """For `alter` of the fixture `grade`."""

    def alter(job, judgement):
        if job.files.get("parameters") == module.encode():
            raise GraderFault("a line of a hidden check")
        return judgement

    return alter
